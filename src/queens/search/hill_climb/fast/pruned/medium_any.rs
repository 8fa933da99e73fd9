//! A [`Medium`] board for `pick=any`. It counts the lower neighbours of all columns at once, a row
//! at a time, in a loop whose length never changes.

use super::LineBytes;
use super::locate::{GROUP, locate_in_groups};
use super::medium::{LARGEST_SIDE, MANY, Medium};
use crate::algorithm::{Stop, Try};
use crate::simd::boards::{Boards, Grid};

pub(super) struct MediumAny<const SIDE: usize> {
    board: Medium<SIDE>,
    /// The costs of the falling diagonals, in the order in which a row meets them.
    falling: [[u8; SIDE]; 2],
    /// For each column, its lower neighbours.
    lower: Grid<SIDE>,
    /// The sum of each group of those.
    sums: [u32; LARGEST_SIDE / GROUP],
    /// The gain just counted. The level neighbours are left to the board.
    gain: u8,
}

impl<const SIDE: usize> MediumAny<SIDE> {
    pub(super) fn new(n: usize, dearest: u8) -> Self {
        Self {
            board: Medium::new(n, dearest),
            falling: [[0; SIDE]; 2],
            lower: Grid::ZERO,
            sums: [0; _],
            gain: 0,
        }
    }

    /// The place in `falling` of a cell's diagonal.
    #[inline(always)]
    fn place(column: usize, row: usize) -> usize {
        SIDE + column % SIDE - row % SIDE
    }

    /// The cost of each cell of a row.
    #[inline(always)]
    fn costs_in(&self, simd: impl Boards, row: usize) -> Grid<SIDE> {
        let [level, rising, _] = Medium::<SIDE>::lines(0, row);
        let falling = &self.falling.as_flattened()[Self::place(0, row)..];
        let falling = Grid(*falling.first_chunk().expect("room for a grid"));
        let diagonals = simd.add(self.board.costs_from(rising), falling);
        simd.add(simd.splat(self.board.cost(level)), diagonals)
    }

    #[inline(always)]
    fn copy_cost(&mut self, column: usize, row: usize) {
        let [.., line] = Medium::<SIDE>::lines(column, row);
        self.falling.as_flattened_mut()[Self::place(column, row)] = self.board.cost(line);
    }
}

impl<const SIDE: usize> LineBytes for MediumAny<SIDE> {
    #[inline(always)]
    fn start(&mut self, row_of: impl FnMut(usize) -> usize) {
        self.board.start(row_of);
        self.falling = [[0; SIDE]; 2];
        for column in 0..self.rows().len() {
            self.copy_cost(column, self.rows()[column] as usize);
        }
    }

    #[inline(always)]
    fn rows(&self) -> &[u32] {
        self.board.rows()
    }

    #[inline(always)]
    fn is_crowded(&self) -> bool {
        self.board.is_crowded()
    }

    #[inline(always)]
    fn most_conflicts(&self, simd: impl Boards) -> u8 {
        self.board.most_conflicts(simd)
    }

    #[inline(always)]
    fn count(&mut self, simd: impl Boards, gain: u8, cx: &Try<'_>) -> Result<usize, Stop> {
        self.gain = gain;
        if gain != 1 {
            return self.board.count(simd, gain, cx);
        }
        let many = simd.splat(MANY);
        let conflicts = simd.sub(many, simd.min(self.board.calm, many));
        // Two rows a turn, so that neither sum waits for the other. One beyond the board adds nothing.
        let [mut even, mut odd] = [simd.splat(0); 2];
        for pair in 0..self.rows().len().div_ceil(2).min(SIDE / 2) {
            even = simd.count_below(even, self.costs_in(simd, 2 * pair), conflicts);
            odd = simd.count_below(odd, self.costs_in(simd, 2 * pair + 1), conflicts);
        }
        self.lower = simd.add(even, odd);
        let mut count = 0;
        let sums = simd.sum_eights(self.lower).0;
        for (sum, &bytes) in self.sums.iter_mut().zip(sums.as_chunks().0) {
            *sum = u64::from_le_bytes(bytes) as u32;
            count += *sum as usize;
        }
        Ok(count)
    }

    #[inline(always)]
    fn find(&self, simd: impl Boards, index: usize) -> (usize, usize) {
        if self.gain != 1 {
            return self.board.find(simd, index);
        }
        let (column, index) = locate_in_groups(&self.lower.0, &self.sums, index);
        (
            column,
            simd.nth_bit(self.board.gaining(simd, column, 1), index),
        )
    }

    #[inline(always)]
    fn move_to(&mut self, simd: impl Boards, column: usize, row: usize) {
        let from = self.rows()[column] as usize;
        self.board.move_to(simd, column, row);
        self.copy_cost(column, from);
        self.copy_cost(column, row);
    }
}
