//! Counts solutions by their border: the queens in the first and last column and row.
//!
//! Rotating or reflecting a border does the same to the solutions that have it. So one border of
//! each class is searched, and its count goes to the first cell of each of its images.

use std::ops::RangeInclusive;

use super::columns::ColumnSearch;
use super::symmetry::{Square, Symmetry};
use crate::algorithm::enumeration::{Counter, Keep, set_of};
use crate::algorithm::{Interrupted, Watch};
use crate::simd::Isa;

/// The queens of the left, top, bottom and right edge. One in a corner appears twice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Border([Square; 4]);

impl Border {
    fn is_peaceful(self) -> bool {
        let agree = |a, b| a == b || !in_line(a, b);
        (1..4).all(|at| self.0[..at].iter().all(|&other| agree(self.0[at], other)))
    }

    fn first_cell(self) -> usize {
        self.0[0].1 as usize
    }

    fn image(self, n: usize, symmetry: Symmetry) -> Self {
        let last = n as u32 - 1;
        let mut image = self;
        for queen in self.0 {
            let (column, row) = symmetry.apply(n, queen);
            let edges = [column == 0, row == 0, row == last, column == last];
            for (place, on_edge) in image.0.iter_mut().zip(edges) {
                if on_edge {
                    *place = (column, row);
                }
            }
        }
        image
    }

    /// The row of the border's queen in this column, or else the rows that it leaves in peace.
    fn allowed(self, n: usize, column: u32) -> u32 {
        if let Some(queen) = self.0.iter().find(|queen| queen.0 == column) {
            return 1 << queen.1;
        }
        let attacked = self.0.iter().fold(0, |attacked, queen| {
            let (row, distance) = (1 << queen.1, queen.0.abs_diff(column));
            attacked | row | row << distance | row >> distance
        });
        set_of(0..n as u32) & !attacked
    }
}

fn in_line(a: Square, b: Square) -> bool {
    let (across, down) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
    across == 0 || down == 0 || across == down
}

/// A piece is the least border of a class.
pub(super) struct Borders {
    n: usize,
    keep: Keep,
    isa: Isa,
    borders: Vec<Border>,
}

impl Borders {
    pub(super) fn new(n: usize, keep: Keep, isa: Isa) -> Self {
        let last = n as u32 - 1;
        let mut borders = Vec::new();
        for left in 0..=last / 2 {
            // A queen nearer to a corner than the left one would make a lesser image.
            let places = || left..=last - left;
            for top in places() {
                for bottom in places() {
                    let border =
                        |right| Border([(0, left), (top, 0), (bottom, last), (last, right)]);
                    borders.extend(places().map(border).filter(|&border| {
                        border.is_peaceful()
                            && Symmetry::all().all(|symmetry| border <= border.image(n, symmetry))
                    }));
                }
            }
        }
        Self {
            n,
            keep,
            isa,
            borders,
        }
    }
}

impl Counter for Borders {
    fn first_cells(&self) -> RangeInclusive<u32> {
        0..=self.n as u32 - 1
    }

    fn pieces(&self) -> u64 {
        self.borders.len() as u64
    }

    fn count(&self, piece: u64, counts: &mut [u64], watch: &Watch<'_>) -> Result<(), Interrupted> {
        let (n, border) = (self.n, self.borders[piece as usize]);
        let mut images: Vec<Border> = Symmetry::all().map(|s| border.image(n, s)).collect();
        images.sort_unstable();
        images.dedup();
        let search = ColumnSearch::new(n, |column| border.allowed(n, column));
        let own: Vec<_> = Symmetry::all()
            .filter(|&s| border.image(n, s) == border)
            .collect();
        let mut found = 0;
        let _ = self.isa;
        search.run(&[], watch, |board| {
            found += u64::from(self.keep == Keep::All || !own.iter().any(|s| s.lowers(board)))
        })?;
        if self.keep == Keep::Distinct {
            images.truncate(1);
        }
        for image in images {
            counts[image.first_cell()] += found;
        }
        Ok(())
    }
}
