//! `magic-random`: fill the cells in row order, each with a random unused number.

use std::ops::RangeInclusive;

use super::dice::{Dice, Schedule};
use super::exact;
use super::pool::Pool;
use super::square::Square;
use crate::algorithm::{Algorithm, Exact, Params, Stop, Try};
use crate::magic::Magic;

pub(super) struct Random {
    n: usize,
    dice: Dice,
    pool: Pool,
    square: Square,
}

impl Algorithm for Random {
    type Problem = Magic;

    const NAME: &str = "magic-random";
    const ABOUT: &str = "fills the square with random unused numbers";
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
            for _ in 0..self.n {
                let place = self.dice.below(cx, self.pool.unused());
                self.square.push(self.pool.take_at(place));
            }
            if self.square.row_lacks(row) != 0 {
                return Err(self.square.fail(cx));
            }
            cx.poll()?;
        }
        self.square.check(cx)
    }

    fn out_of_reach(n: usize, _: &Params) -> bool {
        n >= 5
    }

    fn exact(n: usize, _: &Params) -> Option<Exact> {
        Some(exact::chance::<Self>(n, exact::squares(n)?))
    }
}

impl Schedule for Random {
    fn bounds(n: usize, row: usize) -> impl Iterator<Item = usize> {
        (0..n).map(move |column| n * (n - row) - column)
    }

    /// Over nine tries in ten end at the first row.
    fn head_rows(_: usize) -> usize {
        1
    }
}
