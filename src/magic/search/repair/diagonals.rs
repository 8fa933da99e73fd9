//! The last two phases. They move whole rows and columns, which keeps the sums of those lines.

use crate::algorithm::{Stop, Try};
use crate::magic::magic_sum;
use crate::magic::search::grid::{self, Grid};

/// The two diagonals together are stuck after this many steps, times n².
const STEPS_PER_CELL: u64 = 200;
/// A step looks among this many places for a swap that completes the diagonal. A random swap does
/// so once in about 2n² steps, and each of those waits on reads from all over the square.
const FIRST_PLACES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Diagonal {
    /// From the top left. To swap places i and j is to swap those rows.
    Main,
    /// From the top right. To swap places i and j is to swap those rows and those columns, which
    /// keeps the values of the main diagonal.
    Other,
}

/// An order of the grid's rows and one of its columns. The grid itself stays as it is.
pub(super) struct Order {
    pub(super) rows: Vec<usize>,
    pub(super) columns: Vec<usize>,
    /// Each pair i < j of the first places, by j and then by i.
    pairs: Vec<(usize, usize)>,
    /// The gain of swapping each of those pairs.
    gains: Vec<i32>,
}

impl Order {
    pub(super) fn new(n: usize) -> Self {
        let pairs_with = |j| (0..j).map(move |i| (i, j));
        let pairs: Vec<_> = (0..n.min(FIRST_PLACES)).flat_map(pairs_with).collect();
        Self {
            rows: (0..n).collect(),
            columns: (0..n).collect(),
            gains: vec![0; pairs.len()],
            pairs,
        }
    }

    /// Finds an order that gives both diagonals the magic sum.
    pub(super) fn repair(&mut self, grid: &Grid, cx: &mut Try<'_>) -> Result<(), Stop> {
        for place in 0..grid.n() {
            (self.rows[place], self.columns[place]) = (place, place);
        }
        let last_step = cx.steps() + STEPS_PER_CELL * grid.values().len() as u64;
        self.repair_one(Diagonal::Main, grid, last_step, cx)?;
        self.repair_one(Diagonal::Other, grid, last_step, cx)
    }

    fn repair_one(
        &mut self,
        diagonal: Diagonal,
        grid: &Grid,
        last_step: u64,
        cx: &mut Try<'_>,
    ) -> Result<(), Stop> {
        let n = grid.n();
        let mut error = self.sum(diagonal, grid) - magic_sum(n) as i64;
        self.find_gains(diagonal, grid);
        let mut completing = self.completing_swap(error);
        while error != 0 {
            cx.observe(|| grid::state(n, self.values(grid)));
            if cx.steps() == last_step {
                return Err(cx.stuck());
            }
            cx.step()?;
            let (i, j) = completing.unwrap_or_else(|| {
                let (i, j) = (cx.below(n), cx.below(n - 1));
                (i, j + usize::from(j >= i))
            });
            let new_error = error + self.gain(diagonal, grid, i, j);
            if new_error.abs() <= error.abs().max((n * n / 4) as i64) {
                self.swap(diagonal, i, j);
                error = new_error;
                // The gains depend only on the first places and their mirrors.
                if i.min(j) < FIRST_PLACES || i.max(j) + FIRST_PLACES >= n {
                    self.find_gains(diagonal, grid);
                }
                completing = self.completing_swap(error);
            }
        }
        Ok(())
    }

    fn find_gains(&mut self, diagonal: Diagonal, grid: &Grid) {
        for at in 0..self.pairs.len() {
            let (i, j) = self.pairs[at];
            // Four values come and four go, so the gain is under 4n².
            self.gains[at] = self.gain(diagonal, grid, i, j) as i32;
        }
    }

    fn completing_swap(&self, error: i64) -> Option<(usize, usize)> {
        let wanted = i32::try_from(-error).ok()?;
        // `contains` is vectorised and `position` is not, and the answer is nearly always no.
        if !self.gains.contains(&wanted) {
            return None;
        }
        let at = self.gains.iter().position(|&gain| gain == wanted)?;
        Some(self.pairs[at])
    }

    /// What swapping two different places would add to the diagonal's sum.
    #[inline(always)]
    pub(super) fn gain(&self, diagonal: Diagonal, grid: &Grid, i: usize, j: usize) -> i64 {
        match diagonal {
            Diagonal::Main => {
                self.value(grid, j, i) + self.value(grid, i, j)
                    - self.value(grid, i, i)
                    - self.value(grid, j, j)
            }
            // Two of its cells only change places.
            Diagonal::Other if i + j == grid.n() - 1 => 0,
            Diagonal::Other => {
                self.share(grid, i, j) + self.share(grid, j, i)
                    - self.share(grid, i, i)
                    - self.share(grid, j, j)
            }
        }
    }

    /// What the row and the column at `from` would give to the other diagonal if they were at `place`.
    #[inline(always)]
    fn share(&self, grid: &Grid, place: usize, from: usize) -> i64 {
        let mirror = grid.n() - 1 - place;
        if place == mirror {
            self.value(grid, from, from)
        } else {
            self.value(grid, from, mirror) + self.value(grid, mirror, from)
        }
    }

    pub(super) fn swap(&mut self, diagonal: Diagonal, i: usize, j: usize) {
        self.rows.swap(i, j);
        if diagonal == Diagonal::Other {
            self.columns.swap(i, j);
        }
    }

    pub(super) fn sum(&self, diagonal: Diagonal, grid: &Grid) -> i64 {
        let n = grid.n();
        let value = |row| match diagonal {
            Diagonal::Main => self.value(grid, row, row),
            Diagonal::Other => self.value(grid, row, n - 1 - row),
        };
        (0..n).map(value).sum()
    }

    #[inline(always)]
    fn value(&self, grid: &Grid, row: usize, column: usize) -> i64 {
        grid.values()[self.rows[row] * grid.n() + self.columns[column]].into()
    }

    /// The square in this order.
    fn values(&self, grid: &Grid) -> Vec<u32> {
        let n = grid.n();
        let value = |at| self.value(grid, at / n, at % n) as u32;
        (0..n * n).map(value).collect()
    }
}
