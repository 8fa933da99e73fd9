//! A board that counts the queens on each line, so that a cell's attackers are three look-ups.

use super::diagonals::Diagonals;
use crate::algorithm::Refusal;

/// At most one queen in each column. A line is a row or a diagonal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Board {
    /// The row of each column's queen. It means nothing while that queen is off the board.
    rows: Vec<u32>,
    /// The number of queens in each row.
    row_counts: Vec<u32>,
    diagonals: Diagonals,
}

impl Board {
    /// An empty n×n board.
    pub(super) fn new(n: usize) -> Self {
        Self {
            rows: vec![0; n],
            row_counts: vec![0; n],
            diagonals: Diagonals::new(n),
        }
    }

    pub(super) fn n(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn rows(&self) -> &[u32] {
        &self.rows
    }

    pub(super) fn row(&self, column: usize) -> usize {
        self.rows[column] as usize
    }

    pub(super) fn is_row_empty(&self, row: usize) -> bool {
        self.row_counts[row] == 0
    }

    pub(super) fn diagonals(&self) -> &Diagonals {
        &self.diagonals
    }

    pub(super) fn clear(&mut self) {
        self.row_counts.fill(0);
        self.diagonals.clear();
    }

    /// The queens on each line through a cell.
    #[inline]
    pub(super) fn counts(&self, column: usize, row: usize) -> [u32; 3] {
        let [rising, falling] = self.diagonals.counts(column, row);
        [self.row_counts[row], rising, falling]
    }

    /// The other queens on each line through this column's queen.
    #[inline]
    pub(super) fn others(&self, column: usize) -> [u32; 3] {
        self.counts(column, self.row(column)).map(|count| count - 1)
    }

    /// The [`counts`](Self::counts) of each cell of a column, from row 0.
    #[inline]
    pub(super) fn column_counts(&self, column: usize) -> impl Iterator<Item = [u32; 3]> {
        let [rising, falling] = self.diagonals.column_counts(column);
        let cells = self.row_counts.iter().zip(rising).zip(falling);
        cells.map(|((&row, &rising), &falling)| [row, rising, falling])
    }

    /// Puts a queen in a column that has none.
    #[inline]
    pub(super) fn put(&mut self, column: usize, row: usize) {
        self.rows[column] = row as u32;
        self.row_counts[row] += 1;
        self.diagonals.add(column, row);
    }

    /// Takes a column's queen off the board.
    #[inline]
    pub(super) fn lift(&mut self, column: usize) {
        let row = self.row(column);
        self.row_counts[row] -= 1;
        self.diagonals.remove(column, row);
    }
}

/// Accepts a start that gives each column's queen a row.
pub(super) fn validate_rows(n: usize, cells: &[u32]) -> Result<(), Refusal> {
    if cells.len() != n {
        return Err(Refusal::new(format!(
            "the start has {} rows but n is {n}; give one row for each column",
            cells.len()
        )));
    }
    match cells.iter().find(|&&row| row as usize >= n) {
        Some(row) => Err(Refusal::new(format!(
            "the start's row {row} is off the board; give rows from 0 to {}",
            n - 1
        ))),
        None => Ok(()),
    }
}
