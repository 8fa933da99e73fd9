//! The cells of `solve --start`.

use crate::algorithm::Refusal;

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
