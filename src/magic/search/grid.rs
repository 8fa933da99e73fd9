//! A square that holds each of 1..n² once, and knows where each value is.

use crate::algorithm::{Refusal, State, Stop, Try};
use crate::magic::{check_numbers, magic_sum};

/// A row and a column, each below 2¹⁶. Cells compare in row order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell(u32);

impl Cell {
    #[inline(always)]
    pub(super) fn new(row: usize, column: usize) -> Self {
        Self((row << 16 | column) as u32)
    }

    #[inline(always)]
    pub(super) fn row(self) -> usize {
        (self.0 >> 16) as usize
    }

    #[inline(always)]
    pub(super) fn column(self) -> usize {
        (self.0 & 0xffff) as usize
    }
}

pub(super) struct Grid {
    n: usize,
    /// In row order.
    values: Vec<u32>,
    /// The [`Cell`] of each value. Entry 0 belongs to no value.
    table: Vec<u32>,
}

impl Grid {
    pub(super) fn new(n: usize) -> Self {
        Self {
            n,
            values: vec![0; n * n],
            table: vec![0; n * n + 1],
        }
    }

    /// Begins a try: at the given start if there is one, or else in a uniformly random order.
    pub(super) fn deal(&mut self, cx: &mut Try<'_>) -> Result<(), Stop> {
        let n = self.n;
        if let Some(start) = cx.start() {
            self.values.copy_from_slice(start);
        } else {
            for row in 0..n {
                cx.poll()?;
                // Fisher and Yates's shuffle, inside out: it keeps nothing of the last try.
                for last in row * n..(row + 1) * n {
                    let at = cx.below(last + 1);
                    self.values[last] = self.values[at];
                    self.values[at] = last as u32 + 1;
                }
            }
        }
        for (row, values) in self.values.chunks_exact(n).enumerate() {
            cx.poll()?;
            for (column, &value) in values.iter().enumerate() {
                self.table[value as usize] = Cell::new(row, column).0;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn n(&self) -> usize {
        self.n
    }

    #[inline(always)]
    pub(super) fn values(&self) -> &[u32] {
        &self.values
    }

    /// The place of `cell` in row order.
    #[inline(always)]
    pub(super) fn index(&self, cell: Cell) -> usize {
        cell.row() * self.n + cell.column()
    }

    #[inline(always)]
    pub(super) fn value(&self, cell: Cell) -> u32 {
        self.values[self.index(cell)]
    }

    /// The cell that holds `value`, one of 1..n².
    #[inline(always)]
    pub(super) fn cell_of(&self, value: u32) -> Cell {
        Cell(self.table[value as usize])
    }

    #[inline(always)]
    pub(super) fn swap(&mut self, a: Cell, b: Cell) {
        let (at_a, at_b) = (self.index(a), self.index(b));
        self.table[self.values[at_a] as usize] = b.0;
        self.table[self.values[at_b] as usize] = a.0;
        self.values.swap(at_a, at_b);
    }

    /// Ends a try with its rows and columns in these orders. The result is written over the table,
    /// which saves a third of the memory: only [`deal`](Self::deal) may follow.
    pub(super) fn rearranged(
        &mut self,
        rows: &[usize],
        columns: &[usize],
        cx: &Try<'_>,
    ) -> Result<&[u32], Stop> {
        let n = self.n;
        for (target, row) in self.table[1..].chunks_exact_mut(n).zip(rows) {
            cx.poll()?;
            let source = &self.values[row * n..][..n];
            for (value, &column) in target.iter_mut().zip(columns) {
                *value = source[column];
            }
        }
        Ok(&self.table[1..])
    }
}

/// The sum of the distances of all 2n + 2 lines from the magic sum, worked out from scratch.
pub(super) fn h(n: usize, values: &[u32]) -> u64 {
    let line = |first: usize, stride: usize| {
        let values = (0..n).map(|at| u64::from(values[first + at * stride]));
        values.sum::<u64>().abs_diff(magic_sum(n))
    };
    let rows_and_columns: u64 = (0..n).map(|at| line(at * n, 1) + line(at, n)).sum();
    rows_and_columns + line(0, n + 1) + line(n - 1, n - 1)
}

/// A square as a trace shows it.
pub(super) fn state(n: usize, values: Vec<u32>) -> State {
    let h = h(n, &values);
    State::new(values, h)
}

/// Accepts any order of 1..n².
pub(super) fn validate_start(n: usize, values: &[u32]) -> Result<(), Refusal> {
    check_numbers(n, values).map_err(|fault| {
        let size = n * n;
        Refusal::new(format!(
            "{fault}; give each of 1 to {size} once, row by row"
        ))
    })
}
