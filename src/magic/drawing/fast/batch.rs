//! A batch of tries in progress, one in each lane.
//!
//! Numbers count from 0 here, so each starts at the place in the pool that it names. A fault is a
//! byte that is not 0 in the lanes whose try has broken a rule.
//!
//! No pool is kept. Taking a number leaves a hole that the last unused number fills, so the holes
//! so far tell what is where, at one comparison each.

use super::table::WordRow;
use super::unroll::unroll;
use crate::magic::drawing::draws::MAX_BLOCK_SIZE;
use crate::magic::magic_sum;
use crate::random::block::WordDraws;
use crate::simd::bytes::{Bytes, Lanes, MAX_BATCH, Words};

pub(super) const MAX_CELLS: usize = MAX_BLOCK_SIZE * MAX_BLOCK_SIZE;

/// The values that most head words reject, so that their margins take no subtraction. A word that
/// rejects fewer only sends a few more tries to the second stage.
pub(super) const FEWEST_REJECTED: u16 = 16;

/// The words of a batch: the columns of a table from `first` on.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) table: &'a [WordRow],
    pub(super) first: usize,
}

/// Where `n` is a constant, every loop here unrolls and the slices become registers. They are
/// borrowed because an array inside the struct would keep its other fields from being constants.
pub(super) struct Batch<'a, L: Lanes> {
    simd: L,
    pub(super) n: usize,
    pub(super) cells: &'a mut [Bytes<L>],
    /// The place in the pool of each number drawn so far. For a number that was taken by its value,
    /// this holds the number that filled its place.
    pub(super) holes: &'a mut [Bytes<L>],
    /// The word in use, and the draws that it has served. Following the rule of the plan here,
    /// in place of reading the plan, lets the compiler work it out.
    word: usize,
    drawn: WordDraws,
    /// The least margin of the words that are used up.
    margin: Words<L>,
}

impl<'a, L: Lanes> Batch<'a, L> {
    #[inline(always)]
    pub(super) fn new(
        simd: L,
        n: usize,
        cells: &'a mut [Bytes<L>],
        holes: &'a mut [Bytes<L>],
    ) -> Self {
        Self {
            simd,
            n,
            cells,
            holes,
            word: 0,
            drawn: WordDraws::EMPTY,
            margin: Words::load(simd, &[u16::MAX; MAX_BATCH]),
        }
    }

    #[inline(always)]
    pub(super) fn splat(&self, byte: usize) -> Bytes<L> {
        Bytes::splat(self.simd, byte as u8)
    }

    /// The magic sum of numbers that count from 0.
    #[inline(always)]
    pub(super) fn magic_sum(&self) -> Bytes<L> {
        self.splat(magic_sum(self.n) as usize - self.n)
    }

    /// Each try's next draw.
    #[inline(always)]
    pub(super) fn below(&mut self, source: Source<'_>, bound: usize) -> Bytes<L> {
        if self.drawn.and(bound as u8).is_none() {
            self.margin = self.least_margin(source);
            (self.word, self.drawn) = (self.word + 1, WordDraws::EMPTY);
        }
        let words = Words::load(self.simd, &source.table[self.word].0[source.first..]);
        let drawn = self.drawn.product;
        self.drawn = self.drawn.and(bound as u8).expect("one draw always fits");
        words.draw(drawn, bound as u8)
    }

    /// 0 in the lanes that have drawn from a rejected word. The test of the word in use depends on
    /// the draws that it has yet to serve, so this takes the bounds of the next draws.
    #[inline(always)]
    pub(super) fn accepted(
        &mut self,
        source: Source<'_>,
        mut next_bounds: impl Iterator<Item = usize>,
    ) -> Bytes<L> {
        let mut longer = Some(self.drawn);
        // Left as a loop, this would divide at run time.
        unroll!(_draw in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] if < 2 * self.n, {
            longer = match (longer, next_bounds.next()) {
                (Some(drawn), Some(bound)) => drawn.and(bound as u8),
                _ => None,
            };
            self.drawn = longer.unwrap_or(self.drawn);
        });
        let margin = self.least_margin(source).narrow();
        margin.saturating_sub(self.splat(usize::from(FEWEST_REJECTED) - 1))
    }

    #[inline(always)]
    fn least_margin(&self, source: Source<'_>) -> Words<L> {
        let margin =
            source.table[self.word].margin(self.simd, source.first, self.drawn, FEWEST_REJECTED);
        if self.word == 0 {
            return margin;
        }
        self.margin.min(margin)
    }

    /// Draws the place in a pool of `size` from which turn `turn` takes its number.
    #[inline(always)]
    pub(super) fn draw(&mut self, source: Source<'_>, size: usize, turn: usize) -> Bytes<L> {
        self.holes[turn] = self.below(source, size - turn);
        self.holes[turn]
    }

    /// Follows whatever is at these places just after a turn back to where it was before.
    #[inline(always)]
    pub(super) fn undo(&self, size: usize, turn: usize, places: &mut [Bytes<L>]) {
        let (hole, last) = (self.holes[turn], self.splat(size - 1 - turn));
        for place in places {
            *place = place.if_equal(hole, last, *place);
        }
    }

    /// Turns the places of a row's turns into the numbers that began there.
    #[inline(always)]
    pub(super) fn trace(&self, size: usize, row: usize, draws: usize, places: &mut [Bytes<L>]) {
        let turns = places.len();
        for column in (0..turns - 1).rev() {
            self.undo(size, row * turns + column, &mut places[column + 1..]);
        }
        unroll!(back in [0, 1, 2, 3, 4] if < row, {
            for column in (0..draws).rev() {
                self.undo(size, (row - 1 - back) * turns + column, places);
            }
        });
    }

    /// With all but the last row filled: each bottom corner must complete both its column and its
    /// diagonal, so the two must have the same sum.
    #[inline(always)]
    pub(super) fn corner_fault(&self) -> Bytes<L> {
        let (n, rows) = (self.n, self.n - 1);
        let left = self.sum(0, n, rows) - self.sum(n - 1, n - 1, rows);
        let right = if n == 4 {
            // Given the left corner and magic rows, this is the same, and it needs fewer cells.
            self.sum(5, 1, 2) + self.sum(9, 1, 2) - self.magic_sum()
        } else {
            self.sum(n - 1, n, rows) - self.sum(0, n + 1, rows)
        };
        left | right
    }

    /// With every row filled. If the corners had no fault, magic columns make magic diagonals.
    #[inline(always)]
    pub(super) fn column_fault(&self) -> Bytes<L> {
        let mut fault = self.splat(0);
        for column in 0..self.n {
            fault = fault | (self.sum(column, self.n, self.n) - self.magic_sum());
        }
        fault
    }

    #[inline(always)]
    fn sum(&self, first: usize, stride: usize, count: usize) -> Bytes<L> {
        let mut sum = self.cells[first];
        for at in 1..count {
            sum = sum + self.cells[first + at * stride];
        }
        sum
    }
}
