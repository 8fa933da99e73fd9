//! The state of a try: the square, the error of each line, and the frozen cells.

use std::collections::VecDeque;

use crate::algorithm::{Stop, Try};
use crate::magic::magic_sum;
use crate::magic::search::grid::{Cell, Grid};

pub(super) const MAX_N: usize = 1000;
// No line's error is larger than the magic sum, and at most four lines pass through a cell.
const _: () = assert!(4 * magic_sum(MAX_N) <= i32::MAX as u64);

pub(super) struct Square {
    pub(super) grid: Grid,
    pub(super) row_errors: Vec<i32>,
    pub(super) column_errors: Vec<i32>,
    /// From the top left, and from the top right.
    pub(super) diagonal_errors: [i32; 2],
    /// The sum of the sizes of all those errors.
    pub(super) h: i64,
    /// In row order.
    pub(super) frozen: Vec<bool>,
    /// The frozen cells, oldest first, each with the count of swaps at which it thaws.
    thaws: VecDeque<(Cell, u64)>,
    /// Since the last time that all cells thawed.
    swaps: u64,
}

/// All that the effect of a swap depends on, for one of its two cells.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) value: i32,
    pub(super) row: i32,
    pub(super) column: i32,
    pub(super) row_error: i32,
    pub(super) column_error: i32,
}

impl Square {
    pub(super) fn new(n: usize) -> Self {
        Self {
            grid: Grid::new(n),
            row_errors: vec![0; n],
            column_errors: vec![0; n],
            diagonal_errors: [0; 2],
            h: 0,
            frozen: vec![false; n * n],
            thaws: VecDeque::new(),
            swaps: 0,
        }
    }

    /// Begins a try.
    pub(super) fn deal(&mut self, cx: &mut Try<'_>) -> Result<(), Stop> {
        self.grid.deal(cx)?;
        self.thaw_all();
        let n = self.grid.n();
        let empty = -(magic_sum(n) as i32);
        self.row_errors.fill(empty);
        self.column_errors.fill(empty);
        self.diagonal_errors.fill(empty);
        self.h = (2 * n as i64 + 2) * i64::from(-empty);
        for cell in self.cells() {
            self.add(cell, self.grid.value(cell) as i32);
        }
        Ok(())
    }

    /// Every cell, in row order.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let n = self.grid.n();
        (0..n).flat_map(move |row| (0..n).map(move |column| Cell::new(row, column)))
    }

    #[inline(always)]
    pub(super) fn site(&self, cell: Cell) -> Site {
        Site {
            value: self.grid.value(cell) as i32,
            row: cell.row() as i32,
            column: cell.column() as i32,
            row_error: self.row_errors[cell.row()],
            column_error: self.column_errors[cell.column()],
        }
    }

    /// Whether each diagonal passes through the cell in this row and column.
    #[inline(always)]
    fn on_diagonals(&self, row: i32, column: i32) -> [bool; 2] {
        [row == column, row + column + 1 == self.grid.n() as i32]
    }

    /// A cell's error: the sum of the sizes of the errors of its lines.
    #[inline(always)]
    pub(super) fn error(&self, site: Site) -> i32 {
        let on = self.on_diagonals(site.row, site.column);
        site.row_error.abs()
            + site.column_error.abs()
            + only_if(on[0], self.diagonal_errors[0].abs())
            + only_if(on[1], self.diagonal_errors[1].abs())
    }

    /// What swapping two cells would add to h. It has no branch, so that a loop of it vectorises.
    #[inline(always)]
    pub(super) fn change(&self, a: Site, b: Site) -> i32 {
        let gain = b.value - a.value;
        // A line through both cells keeps its sum.
        let across_rows = only_if(a.row != b.row, gain);
        let across_columns = only_if(a.column != b.column, gain);
        let a_on = self.on_diagonals(a.row, a.column);
        let b_on = self.on_diagonals(b.row, b.column);
        let [main, other] = self.diagonal_errors;
        growth(a.row_error, across_rows)
            + growth(b.row_error, -across_rows)
            + growth(a.column_error, across_columns)
            + growth(b.column_error, -across_columns)
            + growth(main, only_if(a_on[0], gain) - only_if(b_on[0], gain))
            + growth(other, only_if(a_on[1], gain) - only_if(b_on[1], gain))
    }

    /// Swaps two cells, and thaws those whose time is up.
    #[inline(always)]
    pub(super) fn swap(&mut self, a: Cell, b: Cell) {
        let gain = self.grid.value(b) as i32 - self.grid.value(a) as i32;
        self.add(a, gain);
        self.add(b, -gain);
        self.grid.swap(a, b);
        self.swaps += 1;
        self.thaw_until(self.swaps);
    }

    /// Adds `amount` to the lines through `cell`.
    #[inline(always)]
    fn add(&mut self, cell: Cell, amount: i32) {
        let on = self.on_diagonals(cell.row() as i32, cell.column() as i32);
        let [main, other] = &mut self.diagonal_errors;
        for (error, amount) in [
            (&mut self.row_errors[cell.row()], amount),
            (&mut self.column_errors[cell.column()], amount),
            (main, only_if(on[0], amount)),
            (other, only_if(on[1], amount)),
        ] {
            self.h += i64::from(growth(*error, amount));
            *error += amount;
        }
    }

    #[inline(always)]
    pub(super) fn is_frozen(&self, cell: Cell) -> bool {
        self.frozen[self.grid.index(cell)]
    }

    #[inline(always)]
    pub(super) fn frozen_count(&self) -> usize {
        self.thaws.len()
    }

    /// Freezes a cell that is not frozen, for the next `tenure` swaps.
    #[inline(always)]
    pub(super) fn freeze(&mut self, cell: Cell, tenure: u64) {
        self.frozen[self.grid.index(cell)] = true;
        self.thaws.push_back((cell, self.swaps + tenure));
    }

    pub(super) fn thaw_all(&mut self) {
        self.thaw_until(u64::MAX);
        self.swaps = 0;
    }

    #[inline(always)]
    fn thaw_until(&mut self, swaps: u64) {
        while let Some(&(cell, at)) = self.thaws.front()
            && at <= swaps
        {
            self.frozen[self.grid.index(cell)] = false;
            self.thaws.pop_front();
        }
    }
}

/// How much larger the size of a line's error gets when the line gains `amount`.
#[inline(always)]
fn growth(error: i32, amount: i32) -> i32 {
    (error + amount).abs() - error.abs()
}

#[inline(always)]
fn only_if(condition: bool, amount: i32) -> i32 {
    if condition { amount } else { 0 }
}
