//! Lists magic squares in order, and counts the small ones by visiting each.

use std::ops::RangeInclusive;

use super::cells::{Allowed, CellSearch, Square};
use crate::algorithm::enumeration::{Counter, Keep, Lister};
use crate::algorithm::{Interrupted, Watch};

pub(super) struct Squares {
    n: usize,
    keep: Keep,
    search: CellSearch,
}

impl Squares {
    pub(super) fn new(n: usize, keep: Keep) -> Self {
        let search = CellSearch::new(n, prefix_length(n));
        Self { n, keep, search }
    }

    /// What each cell of a kept square that begins with `start` may hold.
    ///
    /// No two cells are equal, so a square is the least of its class when its first cell is its
    /// least corner, and the cell right of that is less than the cell below it.
    fn allowed(&self, start: &[u32]) -> Allowed {
        let n = self.n;
        let mut allowed: Allowed = std::array::from_fn(|_| u32::MAX);
        if self.keep == Keep::Distinct && n > 1 {
            for (less, greater) in [(0, n - 1), (0, n * n - n), (0, n * n - 1), (1, n)] {
                if let Some(value) = start.get(less) {
                    allowed[greater] &= u32::MAX << (value + 1);
                }
            }
        }
        for (allowed, value) in allowed.iter_mut().zip(start) {
            *allowed &= 1 << value;
        }
        allowed
    }

    fn visit(
        &self,
        prefix: &[u32],
        watch: &Watch<'_>,
        mut visit: impl FnMut(&Square),
    ) -> Result<(), Interrupted> {
        self.search.run(&self.allowed(prefix), watch, |square| {
            // A prefix of one cell leaves this half of the rule to be tested here.
            if self.keep == Keep::All || square[1] <= square[self.n] {
                visit(square);
            }
        })
    }
}

/// At order 5, the first row and the cell below its start leave about 700 squares to sort.
fn prefix_length(n: usize) -> usize {
    if n < 5 { 1 } else { n + 1 }
}

impl Lister for Squares {
    fn cells(&self) -> usize {
        self.n * self.n
    }

    fn prefix_length(&self) -> usize {
        prefix_length(self.n)
    }

    fn next_values(&self, start: &[u32]) -> u32 {
        self.search.next_in_row(start) & self.allowed(start)[start.len()]
    }

    fn list(&self, prefix: &[u32], watch: &Watch<'_>) -> Result<Vec<u32>, Interrupted> {
        let mut squares = Vec::new();
        self.visit(prefix, watch, |square| squares.push(*square))?;
        squares.sort_unstable();
        let cells = squares.iter().flat_map(|square| &square[..self.cells()]);
        Ok(cells.copied().collect())
    }
}

/// A piece is a first cell.
impl Counter for Squares {
    fn first_cells(&self) -> RangeInclusive<u32> {
        1..=self.cells() as u32
    }

    fn pieces(&self) -> u64 {
        self.cells() as u64
    }

    fn count(&self, piece: u64, counts: &mut [u64], watch: &Watch<'_>) -> Result<(), Interrupted> {
        let mut found = 0;
        self.visit(&[piece as u32 + 1], watch, |_| found += 1)?;
        counts[piece as usize] += found;
        Ok(())
    }
}
