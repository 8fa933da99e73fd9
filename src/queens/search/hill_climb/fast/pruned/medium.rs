//! A board whose column fits in `SIDE` lanes, 32 or 64. No line of it can crowd a byte.

use super::LineBytes;
use crate::algorithm::{Stop, Try};
use crate::simd::boards::{Boards, Grid};

pub(super) const LARGEST_SIDE: usize = 64;

/// More than any queen's conflicts. It is also the cost of a row beyond the board.
pub(super) const MANY: u8 = LARGEST_SIDE as u8;

/// Read from the right place, it has all ones for one column and 0 for the others.
static ONE_COLUMN: [u8; 2 * LARGEST_SIDE] = {
    let mut bytes = [0; _];
    bytes[LARGEST_SIDE] = u8::MAX;
    bytes
};

/// A byte for each row, and each rising and falling diagonal.
type Lines<const SIDE: usize> = [[u8; SIDE]; 5];

pub(super) struct Medium<const SIDE: usize> {
    n: usize,
    /// The most that one line adds to a cost.
    dearest: u8,
    rows: [u32; SIDE],
    /// The same rows.
    row_bytes: Grid<SIDE>,
    /// For each column, `MANY` less its queen's conflicts. Beyond the board it stays higher.
    pub(super) calm: Grid<SIDE>,
    /// The queens on each line.
    counts: Lines<SIDE>,
    /// What each line adds to a cost.
    costs: Lines<SIDE>,
    /// For each neighbour just counted, its column.
    columns: [[u8; SIDE]; LARGEST_SIDE + 1],
    /// For each of those columns, its rows as a set, and the neighbours before them.
    counted: [(u64, usize); SIDE],
}

impl<const SIDE: usize> Medium<SIDE> {
    pub(super) fn new(n: usize, dearest: u8) -> Self {
        const { assert!(SIDE <= LARGEST_SIDE) };
        Self {
            n,
            dearest,
            rows: [0; SIDE],
            // No line of the board passes through this row.
            row_bytes: Grid([2 * LARGEST_SIDE as u8; SIDE]),
            calm: Grid([MANY + 1; SIDE]),
            counts: [[0; SIDE]; _],
            costs: [[0; SIDE]; _],
            columns: [[0; SIDE]; _],
            counted: [(0, 0); SIDE],
        }
    }

    /// The row and the two diagonals through a cell. The remainders spare the checks of bounds.
    #[inline(always)]
    pub(super) fn lines(column: usize, row: usize) -> [usize; 3] {
        let (column, row) = (column % SIDE, row % SIDE);
        [row, SIDE + row + column, 4 * SIDE + row - column]
    }

    #[inline(always)]
    fn queens_on(&self, line: usize) -> u8 {
        self.counts.as_flattened()[line]
    }

    #[inline(always)]
    pub(super) fn cost(&self, line: usize) -> u8 {
        self.costs.as_flattened()[line]
    }

    /// The costs from this line on.
    #[inline(always)]
    pub(super) fn costs_from(&self, line: usize) -> Grid<SIDE> {
        let costs = &self.costs.as_flattened()[line..];
        Grid(*costs.first_chunk().expect("room for a grid"))
    }

    /// The rows in which a column's queen, which has at least `gain` conflicts, gains so much.
    #[inline(always)]
    pub(super) fn gaining(&self, simd: impl Boards, column: usize, gain: u8) -> u64 {
        let [rows, rising, falling] = Self::lines(column, 0);
        let diagonals = simd.add(self.costs_from(rising), self.costs_from(falling));
        let costs = simd.add(self.costs_from(rows), diagonals);
        let ceiling = simd.sub(
            simd.splat(MANY - gain),
            simd.splat(self.calm.0[column % SIDE]),
        );
        simd.at_most(costs, ceiling).bits()
    }

    /// Sets the queens on a line.
    #[inline(always)]
    fn set(&mut self, line: usize, count: u8) {
        self.counts.as_flattened_mut()[line] = count;
        self.costs.as_flattened_mut()[line] = count.min(self.dearest);
    }

    /// For each column, 1 if a queen in this cell adds to its queen's conflicts, and else 0.
    /// `others` are the queens that are on the cell's three lines without that one.
    #[inline(always)]
    fn disturbed(&self, column: usize, row: usize, others: [u8; 3]) -> [u8; SIDE] {
        let [level, rising, falling] = others.map(|count| u8::from(count <= self.dearest));
        let mut disturbed = [0; SIDE];
        for (other, disturbed) in disturbed.iter_mut().enumerate() {
            let down = self.row_bytes.0[other].wrapping_sub(row as u8);
            let across = (other as u8).wrapping_sub(column as u8);
            let on = |offset: u8| u8::from(down == offset);
            *disturbed = on(0) & level | on(across.wrapping_neg()) & rising | on(across) & falling;
        }
        disturbed
    }

    /// `calm` for a queen that has so many others on its three lines.
    #[inline(always)]
    fn calm_with(&self, others: [u8; 3]) -> u8 {
        let [level, rising, falling] = others.map(|count| count.min(self.dearest));
        MANY - level - rising - falling
    }
}

impl<const SIDE: usize> LineBytes for Medium<SIDE> {
    #[inline(always)]
    fn start(&mut self, mut row_of: impl FnMut(usize) -> usize) {
        let n = self.n.min(SIDE);
        self.counts = [[0; SIDE]; _];
        for column in 0..n {
            let row = row_of(column);
            (self.rows[column], self.row_bytes.0[column]) = (row as u32, row as u8);
            for line in Self::lines(column, row) {
                self.counts.as_flattened_mut()[line] += 1;
            }
        }
        let costs = self.costs.as_flattened_mut();
        for (cost, &count) in costs.iter_mut().zip(self.counts.as_flattened()) {
            *cost = count.min(self.dearest);
        }
        costs[n..SIDE].fill(MANY);
        for column in 0..n {
            let others = Self::lines(column, self.rows[column] as usize)
                .map(|line| self.queens_on(line) - 1);
            self.calm.0[column] = self.calm_with(others);
        }
    }

    #[inline(always)]
    fn rows(&self) -> &[u32] {
        &self.rows[..self.n]
    }

    #[inline(always)]
    fn is_crowded(&self) -> bool {
        false
    }

    #[inline(always)]
    fn most_conflicts(&self, simd: impl Boards) -> u8 {
        MANY - simd.lowest(self.calm).0[0]
    }

    #[inline(always)]
    fn count(&mut self, simd: impl Boards, gain: u8, _: &Try<'_>) -> Result<usize, Stop> {
        let mut count = 0;
        for column in simd.at_most(self.calm, simd.splat(MANY - gain)).cells() {
            let rows = self.gaining(simd, column, gain);
            self.columns.as_flattened_mut()[count % (SIDE * SIDE)..][..SIDE].fill(column as u8);
            self.counted[column % SIDE] = (rows, count);
            count += rows.count_ones() as usize;
        }
        Ok(count)
    }

    #[inline(always)]
    fn find(&self, simd: impl Boards, index: usize) -> (usize, usize) {
        let column = usize::from(self.columns.as_flattened()[index]) % SIDE;
        let (rows, before) = self.counted[column];
        (column, simd.nth_bit(rows, index - before))
    }

    #[inline(always)]
    fn move_to(&mut self, _: impl Boards, column: usize, row: usize) {
        let from = std::mem::replace(&mut self.rows[column], row as u32) as usize;
        let (left, joined) = (Self::lines(column, from), Self::lines(column, row));
        let staying = left.map(|line| self.queens_on(line) - 1);
        let waiting = joined.map(|line| self.queens_on(line));
        for kind in 0..3 {
            self.set(left[kind], staying[kind]);
            self.set(joined[kind], waiting[kind] + 1);
        }
        let relieved = self.disturbed(column, from, staying);
        let disturbed = self.disturbed(column, row, waiting);
        let own_calm = self.calm_with(waiting);
        // Storing the moved queen's bytes alone would stall the next load of the whole vector.
        let own = &ONE_COLUMN[LARGEST_SIDE - column % SIDE..];
        for other in 0..SIDE {
            let own = own[other];
            let calm = self.calm.0[other]
                .wrapping_add(relieved[other])
                .wrapping_sub(disturbed[other]);
            self.calm.0[other] = calm & !own | own_calm & own;
            self.row_bytes.0[other] = self.row_bytes.0[other] & !own | row as u8 & own;
        }
    }
}
