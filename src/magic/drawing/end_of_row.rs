//! `magic-end-of-row`: as `magic-random`, but each row's last cell completes the magic sum.

use std::ops::RangeInclusive;

use super::dice::{Dice, Schedule};
use super::exact;
use super::pool::Pool;
use super::square::Square;
use crate::algorithm::{Algorithm, Exact, Params, Stop, Try};
use crate::magic::Magic;

pub(super) struct EndOfRow {
    n: usize,
    dice: Dice,
    pool: Pool,
    square: Square,
}

impl Algorithm for EndOfRow {
    type Problem = Magic;

    const NAME: &str = "magic-end-of-row";
    const ABOUT: &str = "draws each row; its last cell completes the sum";
    const SIZES: RangeInclusive<usize> = super::SIZES;
    const TAKES_STEPS: bool = false;

    fn new(n: usize, _: &Params) -> Self {
        Self {
            n,
            dice: Dice::new::<Self>(n),
            pool: Pool::new(n * n),
            square: Square::new(n),
        }
    }

    fn attempt(&mut self, cx: &mut Try<'_>) -> Result<&[u32], Stop> {
        self.dice.begin(cx);
        self.pool.refill();
        self.square.clear();
        for row in 0..self.n {
            for _ in 0..self.n - 1 {
                let place = self.dice.below(cx, self.pool.unused());
                self.square.push(self.pool.take_at(place));
            }
            match self.pool.take(self.square.row_lacks(row)) {
                Some(number) => self.square.push(number),
                None => return Err(self.square.fail(cx)),
            }
            cx.poll()?;
        }
        self.square.check(cx)
    }

    fn out_of_reach(n: usize, _: &Params) -> bool {
        n >= 6
    }

    fn exact(n: usize, _: &Params) -> Option<Exact> {
        Some(exact::chance::<Self>(n, exact::squares(n)?))
    }
}

impl Schedule for EndOfRow {
    fn bounds(n: usize, row: usize) -> impl Iterator<Item = usize> {
        (0..n - 1).map(move |column| n * (n - row) - column)
    }

    /// About half of the tries outlive each row, so it takes three rows to thin them out.
    fn head_rows(n: usize) -> usize {
        (n - 1).min(3)
    }
}
