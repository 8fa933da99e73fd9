//! The queens that may be attacked, so that drawing an attacked one needs no look at the rest.

use super::board::Board;
use crate::algorithm::Try;

/// Columns are tested this many at a time with no branch, which the compiler turns into vectors.
const CHUNK: usize = 64;

/// A list that holds the column of every attacked queen once, and perhaps some others.
pub(super) struct Suspects {
    columns: Vec<u32>,
    listed: Vec<bool>,
}

impl Suspects {
    pub(super) fn new(n: usize) -> Self {
        Self {
            columns: Vec::new(),
            listed: vec![false; n],
        }
    }

    /// Lists just the attacked queens of a full board.
    pub(super) fn reset(&mut self, board: &Board) {
        for column in self.columns.drain(..) {
            self.listed[column as usize] = false;
        }
        for column in (0..board.n()).filter(|&column| board.is_attacked(column)) {
            self.add(column);
        }
    }

    /// Lists every queen that this column's queen attacks, and that queen.
    pub(super) fn add_attacked_by(&mut self, board: &Board, column: usize) {
        let (row, column) = (board.rows()[column], column as u32);
        let (rising, falling) = (row + column, row.wrapping_sub(column));
        let in_line = |&(other_column, &other_row): &(u32, &u32)| {
            (other_row == row)
                | (other_row + other_column == rising)
                | (other_row.wrapping_sub(other_column) == falling)
        };
        for (first, rows) in (0..).step_by(CHUNK).zip(board.rows().chunks(CHUNK)) {
            let queens = (first..first + rows.len() as u32).zip(rows);
            if queens.clone().fold(false, |any, q| any | in_line(&q)) {
                for (other_column, _) in queens.filter(in_line) {
                    self.add(other_column as usize);
                }
            }
        }
    }

    /// The column of a uniformly random attacked queen. The board must have one.
    pub(super) fn draw(&mut self, board: &Board, cx: &mut Try<'_>) -> usize {
        loop {
            let at = cx.below(self.columns.len());
            let column = self.columns[at] as usize;
            if board.is_attacked(column) {
                return column;
            }
            self.columns.swap_remove(at);
            self.listed[column] = false;
        }
    }

    fn add(&mut self, column: usize) {
        if !std::mem::replace(&mut self.listed[column], true) {
            self.columns.push(column as u32);
        }
    }
}
