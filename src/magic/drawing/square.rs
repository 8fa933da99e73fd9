//! The square that a plain kernel fills.

use crate::algorithm::{State, Stop, Try};
use crate::magic::magic_sum;

/// The cells filled so far, in row order.
pub(super) struct Square {
    n: usize,
    cells: Vec<u32>,
}

impl Square {
    pub(super) fn new(n: usize) -> Self {
        let cells = Vec::with_capacity(n * n);
        Self { n, cells }
    }

    pub(super) fn clear(&mut self) {
        self.cells.clear();
    }

    /// Fills the next cell.
    #[inline]
    pub(super) fn push(&mut self, number: u32) {
        self.cells.push(number);
    }

    /// Starts the next row, to be filled in any order.
    #[inline]
    pub(super) fn push_row(&mut self) -> &mut [u32] {
        let start = self.cells.len();
        self.cells.resize(start + self.n, 0);
        &mut self.cells[start..]
    }

    /// How far the filled cells of `row` fall short of the magic sum.
    #[inline]
    pub(super) fn row_lacks(&self, row: usize) -> i64 {
        self.lacks(row * self.n, 1)
    }

    /// Ends the try with the full square, if it is magic.
    #[inline]
    pub(super) fn check(&self, cx: &Try<'_>) -> Result<&[u32], Stop> {
        if self.lines_lack().all(|lack| lack == 0) {
            Ok(&self.cells)
        } else {
            Err(self.fail(cx))
        }
    }

    /// Gives the try up. A trace shows 0 in the cells not filled, and as h the number of lines
    /// that lack the magic sum.
    #[inline]
    pub(super) fn fail(&self, cx: &Try<'_>) -> Stop {
        cx.observe(|| {
            let mut cells = self.cells.clone();
            cells.resize(self.n * self.n, 0);
            let h = self.lines_lack().filter(|&lack| lack != 0).count();
            State::new(cells, h as u64)
        });
        cx.stuck()
    }

    /// What each column, diagonal and row lacks.
    #[inline]
    fn lines_lack(&self) -> impl Iterator<Item = i64> {
        let n = self.n;
        let columns = (0..n).map(move |column| (column, n));
        let diagonals = [(0, n + 1), (n - 1, n - 1)];
        let rows = (0..n).map(move |row| (row * n, 1));
        let lines = columns.chain(diagonals).chain(rows);
        lines.map(|(first, stride)| self.lacks(first, stride))
    }

    #[inline]
    fn lacks(&self, first: usize, stride: usize) -> i64 {
        let line = (0..self.n).filter_map(|at| self.cells.get(first + at * stride));
        magic_sum(self.n) as i64 - line.map(|&number| i64::from(number)).sum::<i64>()
    }
}
