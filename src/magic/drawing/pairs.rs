//! `magic-pairs`: fill each row with random pairs of numbers that sum to n² + 1.

use std::ops::RangeInclusive;

use super::draws::{Draws, Schedule};
use super::exact;
use super::pool::Pool;
use super::square::Square;
use crate::algorithm::{Algorithm, Exact, Params, Refusal, Stop, Try};
use crate::magic::Magic;

pub(crate) struct Pairs {
    n: usize,
    draws: Draws,
    /// Numbers are used in pairs, so the pool holds only the lower number of each.
    pairs: Pool,
    /// The open cells of the row, from 1.
    open: Pool,
    square: Square,
}

impl Algorithm for Pairs {
    type Problem = Magic;

    const NAME: &str = "magic-pairs";
    const ABOUT: &str = "fills each row with complementary pairs; even n only";
    const SIZES: RangeInclusive<usize> = 2..=*super::SIZES.end();
    const TAKES_STEPS: bool = false;

    fn new(n: usize, _: &Params) -> Self {
        Self {
            n,
            draws: Draws::new::<Self>(n),
            pairs: Pool::new(n * n / 2),
            open: Pool::new(n),
            square: Square::new(n),
        }
    }

    fn memory(n: usize, _: &Params) -> u64 {
        super::memory(n)
    }

    fn attempt(&mut self, cx: &mut Try<'_>) -> Result<&[u32], Stop> {
        let pair_sum = (self.n * self.n + 1) as u32;
        self.draws.begin(cx);
        self.pairs.refill();
        self.square.clear();
        for _ in 0..self.n {
            let row = self.square.push_row();
            self.open.refill();
            while self.open.unused() > 0 {
                // A random unused number is a random one of a random unused pair.
                let place = self.draws.below(cx, self.pairs.unused());
                let lower = self.pairs.take_at(place);
                let drawn = [lower, pair_sum - lower][self.draws.below(cx, 2)];
                for number in [drawn, pair_sum - drawn] {
                    let place = self.draws.below(cx, self.open.unused());
                    row[self.open.take_at(place) as usize - 1] = number;
                }
            }
            cx.poll()?;
        }
        self.square.check(cx)
    }

    fn validate(n: usize, _: &Params) -> Result<(), Refusal> {
        if n.is_multiple_of(2) {
            return Ok(());
        }
        Err(Refusal::new(format!(
            "magic-pairs fills each row with pairs, so n must be even, not {n}; \
             choose an even n, or magic-end-of-row"
        )))
    }

    fn out_of_reach(n: usize, _: &Params) -> bool {
        n >= 8
    }

    fn exact(n: usize, _: &Params) -> Option<Exact> {
        let squares = exact::paired_squares(n)?;
        // A row's pairs may be drawn in any order, and each by either of its numbers.
        let ways_to_a_row: u64 = (1..=n as u64 / 2).map(|pair| 2 * pair).product();
        Some(exact::chance::<Self>(
            n,
            squares * ways_to_a_row.pow(n as u32),
        ))
    }
}

impl Schedule for Pairs {
    fn bounds(n: usize, row: usize) -> impl Iterator<Item = usize> {
        (0..2 * n).map(move |draw| {
            let (pair, open) = (draw / 4, n - draw / 4 * 2);
            [n / 2 * (n - row) - pair, 2, open, open - 1][draw % 4]
        })
    }

    /// Every row is magic, so no rule can break before the last row but one.
    fn head_rows(n: usize) -> usize {
        n - 1
    }
}
