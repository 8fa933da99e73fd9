//! Each algorithm's way to fill one row, in lanes.

use super::batch::{Batch, Source};
use super::first::{FirstStage, first_stage};
use super::screen::SecondScreen;
use crate::magic::drawing::dice::{MAX_BLOCK_SIZE, Schedule};
use crate::magic::drawing::{end_of_row::EndOfRow, pairs::Pairs, random::Random};
use crate::simd::bytes::{Bytes, Lanes};

/// A loop from 0 to a small end, written out: the compiler will not unroll a long body by itself.
macro_rules! unroll {
    ($at:ident in [$($index:literal),*] if < $end:expr, $body:block) => {$(
        let $at: usize = $index;
        if $at < $end $body
    )*};
}
pub(super) use unroll;

pub(super) trait Rows: Schedule {
    /// Whether a row's only rule is its sum. That is cheap to check, and leaves so many survivors
    /// that a few more cost nothing.
    const MOST_END_AT_A_SUM: bool = false;

    /// The code for a size that has a fast kernel. A second screen pays where the first stage lets
    /// many tries through.
    ///
    /// The constants of a first stage are the size, the head rows, the head words and the usual
    /// survivors in 64 tries. Those of a second screen are the size and its rows.
    fn stages(n: usize) -> Option<(FirstStage, Option<SecondScreen>)>;

    /// Fills `row` of every try, and returns the fault.
    fn fill_row<L: Lanes>(batch: &mut Batch<'_, L>, source: Source<'_>, row: usize) -> Bytes<L>;
}

/// Draws the first `count` cells of a row, and returns what they lack of the magic sum.
#[inline(always)]
fn draw_cells<L: Lanes>(
    batch: &mut Batch<'_, L>,
    source: Source<'_>,
    row: usize,
    count: usize,
) -> Bytes<L> {
    let (n, mut lack) = (batch.n, batch.magic_sum());
    unroll!(column in [0, 1, 2, 3, 4, 5] if < count, {
        let cell = row * n + column;
        batch.cells[cell] = batch.draw(source, n * n, cell);
        lack = lack - batch.cells[cell];
    });
    lack
}

impl Rows for Random {
    const MOST_END_AT_A_SUM: bool = true;

    #[rustfmt::skip]
    fn stages(n: usize) -> Option<(FirstStage, Option<SecondScreen>)> {
        Some(match n {
            3 => (first_stage::<Self, 3, 1, 1, 10>(), Some(SecondScreen::of::<Self, 3, 2>())),
            4 => (first_stage::<Self, 4, 1, 2, 6>(), Some(SecondScreen::of::<Self, 4, 3>())),
            5 => (first_stage::<Self, 5, 1, 3, 4>(), Some(SecondScreen::of::<Self, 5, 3>())),
            6 => (first_stage::<Self, 6, 1, 3, 3>(), Some(SecondScreen::of::<Self, 6, 3>())),
            _ => return None,
        })
    }

    #[inline(always)]
    fn fill_row<L: Lanes>(batch: &mut Batch<'_, L>, source: Source<'_>, row: usize) -> Bytes<L> {
        draw_cells(batch, source, row, batch.n)
    }
}

impl Rows for EndOfRow {
    #[rustfmt::skip]
    fn stages(n: usize) -> Option<(FirstStage, Option<SecondScreen>)> {
        Some(match n {
            3 => (first_stage::<Self, 3, 2, 2, 3>(), None),
            4 => (first_stage::<Self, 4, 3, 4, 2>(), None),
            5 => (first_stage::<Self, 5, 3, 5, 8>(), Some(SecondScreen::of::<Self, 5, 4>())),
            6 => (first_stage::<Self, 6, 3, 9, 8>(), None),
            _ => return None,
        })
    }

    #[inline(always)]
    fn fill_row<L: Lanes>(batch: &mut Batch<'_, L>, source: Source<'_>, row: usize) -> Bytes<L> {
        let n = batch.n;
        let lack = draw_cells(batch, source, row, n - 1);
        batch.take(row * n + n - 1, lack)
    }
}

impl Rows for Pairs {
    #[rustfmt::skip]
    fn stages(n: usize) -> Option<(FirstStage, Option<SecondScreen>)> {
        Some(match n {
            4 => (first_stage::<Self, 4, 3, 4, 2>(), None),
            6 => (first_stage::<Self, 6, 5, 12, 1>(), None),
            _ => return None,
        })
    }

    #[inline(always)]
    fn fill_row<L: Lanes>(batch: &mut Batch<'_, L>, source: Source<'_>, row: usize) -> Bytes<L> {
        let (n, zero) = (batch.n, batch.splat(0));
        let pair_sum = batch.splat(n * n - 1);
        // Entry k is the number that found k + 1 cells open, and which of them it drew.
        let (mut numbers, mut openings) = ([zero; MAX_BLOCK_SIZE], [zero; MAX_BLOCK_SIZE]);
        unroll!(pair in [0, 1, 2] if < n / 2, {
            let lower = batch.draw(source, n * n / 2, row * n / 2 + pair);
            let drawn = batch.below(source, 2).if_equal(zero, lower, pair_sum - lower);
            let open = n - 2 * pair;
            (numbers[open - 1], openings[open - 1]) = (drawn, batch.below(source, open));
            (numbers[open - 2], openings[open - 2]) = (pair_sum - drawn, batch.below(source, open - 1));
        });
        // Undoing the swaps of the pool of open cells, last first, takes each number to its cell.
        for last in 1..n {
            let number = numbers[last];
            for column in 0..last {
                let (here, old) = (batch.splat(column), numbers[column]);
                numbers[column] = openings[last].if_equal(here, number, old);
                numbers[last] = openings[last].if_equal(here, old, numbers[last]);
            }
        }
        for (column, &number) in numbers[..n].iter().enumerate() {
            batch.cells[row * n + column] = number;
        }
        zero
    }
}
