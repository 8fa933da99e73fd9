//! Lists magic squares in order, and counts the small ones with the same search.

use std::ops::RangeInclusive;

use super::cells::{Allowed, CellSearch, Square};
use crate::algorithm::enumeration::{Counter, Keep, Lister};
use crate::algorithm::{Interrupted, Watch};

pub(super) struct Squares<const N: usize> {
    keep: Keep,
    search: CellSearch<N>,
}

impl<const N: usize> Squares<N> {
    pub(super) fn new(keep: Keep) -> Self {
        let search = CellSearch::new();
        Self { keep, search }
    }

    /// What each cell of a kept square that begins with `start` may hold.
    ///
    /// No two cells are equal, so a square is the least of its class when its first cell is its
    /// least corner, and the cell right of that is less than the cell below it.
    fn allowed(&self, start: &[u32]) -> Allowed<N> {
        let mut allowed = [[u32::MAX; N]; N];
        let cells = allowed.as_flattened_mut();
        if self.keep == Keep::Distinct && N > 1 {
            for (less, greater) in [(0, N - 1), (0, N * N - N), (0, N * N - 1), (1, N)] {
                if let Some(value) = start.get(less) {
                    cells[greater] &= u32::MAX << (value + 1);
                }
            }
        }
        for (cell, value) in cells.iter_mut().zip(start) {
            *cell &= 1 << value;
        }
        allowed
    }

    fn visit(
        &self,
        prefix: &[u32],
        watch: &Watch<'_>,
        mut visit: impl FnMut(&Square<N>),
    ) -> Result<(), Interrupted> {
        self.search.run(&self.allowed(prefix), watch, |square| {
            // A prefix of one cell leaves this half of the rule to be tested here.
            if self.keep == Keep::All || square[0].get(1) <= square.get(1).map(|row| &row[0]) {
                visit(square);
            }
        })
    }
}

impl<const N: usize> Lister for Squares<N> {
    fn cells(&self) -> usize {
        N * N
    }

    /// At order 5, the first row and the cell below its start leave about 700 squares to sort.
    fn prefix_length(&self) -> usize {
        if N < 5 { 1 } else { N + 1 }
    }

    fn next_values(&self, start: &[u32]) -> u32 {
        self.search.next_in_row(start) & self.allowed(start).as_flattened()[start.len()]
    }

    fn list(&self, prefix: &[u32], watch: &Watch<'_>) -> Result<Vec<u32>, Interrupted> {
        let mut squares = Vec::new();
        self.visit(prefix, watch, |square| squares.push(*square))?;
        squares.sort_unstable();
        Ok(squares.into_flattened().into_flattened())
    }
}

/// A piece is a first cell.
impl<const N: usize> Counter for Squares<N> {
    fn first_cells(&self) -> RangeInclusive<u32> {
        1..=self.cells() as u32
    }

    fn pieces(&self) -> u64 {
        self.cells() as u64
    }

    fn count(&self, piece: u64, counts: &mut [u64], watch: &Watch<'_>) -> Result<(), Interrupted> {
        let (prefix, count) = ([piece as u32 + 1], &mut counts[piece as usize]);
        if self.keep == Keep::Distinct || N == 1 {
            return self.visit(&prefix, watch, |_| *count += 1);
        }
        // Transposing keeps the first cell and swaps two corners, so one order of those will do.
        let mut allowed = self.allowed(&prefix);
        for top_right in self.first_cells() {
            allowed[0][N - 1] = 1 << top_right;
            allowed[N - 1][0] = u32::MAX << top_right;
            self.search.run(&allowed, watch, |_| *count += 2)?;
        }
        Ok(())
    }
}
