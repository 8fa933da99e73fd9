//! Lists the solutions in order.

use super::columns::ColumnSearch;
use super::symmetry::Symmetry;
use crate::algorithm::enumeration::{Keep, Lister, set_of};
use crate::algorithm::{Interrupted, Watch};

pub(super) struct Boards {
    n: usize,
    keep: Keep,
    /// A search for each first cell that a kept solution can have, from 0.
    searches: Vec<ColumnSearch>,
}

impl Boards {
    pub(super) fn new(n: usize, keep: Keep) -> Self {
        let size = n as u32;
        let searches = match keep {
            Keep::All => (0..n).map(|_| ColumnSearch::new(n, |_| !0)).collect(),
            // The first cell is the distance from a corner to a queen on the edge, and the least of
            // a class has the least such distance. Two queens in mid-edge attack each other.
            Keep::Distinct => (0..(size / 2).max(1))
                .map(|first| ColumnSearch::new(n, |column| away_from_corners(size, first, column)))
                .collect(),
        };
        Self { n, keep, searches }
    }
}

/// The rows of a column that are off the edge, or at least `distance` from every corner.
fn away_from_corners(n: u32, distance: u32, column: u32) -> u32 {
    let middle = distance..n - distance;
    if column == 0 || column == n - 1 {
        set_of(middle)
    } else if middle.contains(&column) {
        set_of(0..n)
    } else {
        set_of(1..n - 1)
    }
}

impl Lister for Boards {
    fn cells(&self) -> usize {
        self.n
    }

    /// From n = 16 on, this leaves an average piece a few thousand solutions or fewer.
    fn prefix_length(&self) -> usize {
        (2 * self.n.saturating_sub(10) / 3).max(1)
    }

    fn next_values(&self, start: &[u32]) -> u32 {
        match start.first() {
            None => set_of(0..self.searches.len() as u32),
            Some(&first) => self.searches[first as usize].next_rows(start),
        }
    }

    fn list(&self, prefix: &[u32], watch: &Watch<'_>) -> Result<Vec<u32>, Interrupted> {
        let mut boards = Vec::new();
        self.searches[prefix[0] as usize].run(prefix, watch, |board| {
            if self.keep == Keep::All || !Symmetry::all().any(|symmetry| symmetry.lowers(board)) {
                boards.extend_from_slice(board);
            }
        })?;
        Ok(boards)
    }
}
