//! Each algorithm's way to fill one row, in lanes.

use super::batch::{Batch, Source};
use super::two_pairs;
use super::unroll::unroll;
use crate::magic::drawing::draws::{MAX_BLOCK_SIZE, Schedule};
use crate::magic::drawing::{end_of_row::EndOfRow, pairs::Pairs, random::Random};
use crate::simd::bytes::{Bytes, Lanes};

pub(super) trait Rows: Schedule {
    /// Whether a row's only rule is its sum. Other rules cost more than they save in a screen that
    /// also tests the corners.
    const RULES_ARE_SUMS: bool = false;

    /// Fills `row` of every try, and returns the fault.
    fn fill_row<L: Lanes>(batch: &mut Batch<'_, L>, source: Source<'_>, row: usize) -> Bytes<L>;
}

/// Draws the places of the first `count` cells of a row.
#[inline(always)]
fn draw_places<L: Lanes>(
    batch: &mut Batch<'_, L>,
    source: Source<'_>,
    row: usize,
    count: usize,
) -> [Bytes<L>; MAX_BLOCK_SIZE] {
    let (n, mut places) = (batch.n, [batch.splat(0); MAX_BLOCK_SIZE]);
    unroll!(column in [0, 1, 2, 3, 4, 5] if < count, {
        places[column] = batch.draw(source, n * n, row * n + column);
    });
    places
}

/// Puts numbers in the first cells of a row, and returns what they lack of the magic sum.
#[inline(always)]
fn put<L: Lanes>(batch: &mut Batch<'_, L>, row: usize, numbers: &[Bytes<L>]) -> Bytes<L> {
    let mut lack = batch.magic_sum();
    for (column, &number) in numbers.iter().enumerate() {
        batch.cells[row * batch.n + column] = number;
        lack = lack - number;
    }
    lack
}

impl Rows for Random {
    const RULES_ARE_SUMS: bool = true;

    #[inline(always)]
    fn fill_row<L: Lanes>(batch: &mut Batch<'_, L>, source: Source<'_>, row: usize) -> Bytes<L> {
        let n = batch.n;
        let numbers = &mut draw_places(batch, source, row, n)[..n];
        batch.trace(n * n, row, n, numbers);
        put(batch, row, numbers)
    }
}

impl Rows for EndOfRow {
    #[inline(always)]
    fn fill_row<L: Lanes>(batch: &mut Batch<'_, L>, source: Source<'_>, row: usize) -> Bytes<L> {
        let (n, end) = (batch.n, (row + 1) * batch.n - 1);
        let numbers = &mut draw_places(batch, source, row, n - 1)[..n];
        // The row's last number is not drawn, so its place is unknown. Trace instead the last place
        // of the pool, whose number fills the hole: later rows read that number for the one taken.
        numbers[n - 1] = batch.splat(n * n - 1 - end);
        batch.trace(n * n, row, n - 1, numbers);
        for earlier in 1..row + 1 {
            let (taken, filler) = (batch.cells[earlier * n - 1], batch.holes[earlier * n - 1]);
            for number in &mut *numbers {
                *number = number.if_equal(taken, filler, *number);
            }
        }
        batch.holes[end] = numbers[n - 1];
        let lack = put(batch, row, &numbers[..n - 1]);
        batch.cells[end] = lack;
        let mut unused = batch.splat(1);
        for &cell in &batch.cells[..end] {
            unused = unused.min(lack - cell);
        }
        lack.saturating_sub(batch.splat(n * n - 1)) | (batch.splat(1) - unused)
    }
}

impl Rows for Pairs {
    #[inline(always)]
    fn fill_row<L: Lanes>(batch: &mut Batch<'_, L>, source: Source<'_>, row: usize) -> Bytes<L> {
        let (n, zero) = (batch.n, batch.splat(0));
        if L::HAS_LOOK_UP && n == 4 && row < 3 {
            two_pairs::fill_row(batch, source, row);
            return zero;
        }
        let pair_sum = batch.splat(n * n - 1);
        // Entry k is the number that found k + 1 cells open, and which of them it drew.
        let (mut numbers, mut openings) = ([zero; MAX_BLOCK_SIZE], [zero; MAX_BLOCK_SIZE]);
        let [mut lowers, mut sides] = [[zero; MAX_BLOCK_SIZE / 2]; 2];
        unroll!(pair in [0, 1, 2] if < n / 2, {
            lowers[pair] = batch.draw(source, n * n / 2, row * n / 2 + pair);
            sides[pair] = batch.below(source, 2);
            let open = n - 2 * pair;
            openings[open - 1] = batch.below(source, open);
            openings[open - 2] = batch.below(source, open - 1);
        });
        batch.trace(n * n / 2, row, n / 2, &mut lowers[..n / 2]);
        for pair in 0..n / 2 {
            let drawn = sides[pair].if_equal(zero, lowers[pair], pair_sum - lowers[pair]);
            let open = n - 2 * pair;
            (numbers[open - 1], numbers[open - 2]) = (drawn, pair_sum - drawn);
        }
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
