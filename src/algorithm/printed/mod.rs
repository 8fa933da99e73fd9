//! A solution as programs print it. `run`, `verify` and `grade` all read it by these rules.

mod drawn;
mod pieces;

pub(crate) use drawn::Drawing;
pub(crate) use pieces::{Piece, ends_in_its_sum, pieces};

use super::problem::Form;
use crate::text::typed;

/// What stands in a text as one square or board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A square in row order, or the row of each column's queen.
    List(Vec<u32>),
    /// As many rows as columns.
    Grid(Vec<Vec<u32>>),
    /// Why it is neither.
    Damaged(String),
}

impl Shape {
    /// The side of the board.
    pub(crate) fn size(&self) -> Option<usize> {
        match self {
            Self::List(cells) => Some(cells.len()),
            Self::Grid(rows) => Some(rows.len()),
            Self::Damaged(_) => None,
        }
    }

    /// Whether it is a board's list that can only count its rows from 1.
    pub(crate) fn counts_from_one(&self, form: Form) -> bool {
        matches!(self, Self::List(rows)
            if form == Form::Board && !rows.contains(&0) && rows.contains(&(rows.len() as u32)))
    }
}

impl Form {
    /// A solution of size n that is printed on one line, as its problem's checker takes it. An
    /// `Err` ends a sentence that starts with "its solution".
    pub(crate) fn read(self, text: &str, n: usize) -> Result<Vec<u32>, String> {
        let cells = self.cells(self.shape_of_line(text, Some(n)));
        cells.map_err(|why| format!("is no {}: {why}", self.noun()))
    }

    /// The shape of a text that is known to be one solution, of size `n` if that is known too.
    pub(crate) fn shape_of_line(self, text: &str, n: Option<usize>) -> Shape {
        let cells = typed::cells(text);
        let fits = |count: usize, n: usize| {
            self == Self::List || count == n || count == n.saturating_mul(n)
        };
        let is_plain = matches!((&cells, n), (Ok(cells), Some(n)) if fits(cells.len(), n));
        if !is_plain && text.contains(['[', '(', '{']) {
            let (mut pieces, _) = pieces(text, self);
            if let [Piece::List(cells)] = &mut pieces[..] {
                return Shape::List(std::mem::take(cells));
            }
            let rows = pieces.into_iter().map(|piece| match piece {
                Piece::Row(cells) => Some(cells),
                _ => None,
            });
            if let Some(rows) = rows
                .collect::<Option<Vec<_>>>()
                .filter(|rows| rows.len() > 1)
            {
                return self.shape_of_rows(rows, |at| format!("list {}", at + 1));
            }
        }
        cells.map_or_else(Shape::Damaged, |cells| self.shape_of_list(cells, n))
    }

    /// The shape of one or more rows. `name` says where the row at an index stands.
    pub(crate) fn shape_of_rows(
        self,
        mut rows: Vec<Vec<u32>>,
        name: impl Fn(usize) -> String,
    ) -> Shape {
        let (count, n) = (rows.len(), rows[0].len());
        if let Some(at) = rows.iter().position(|row| row.len() != n) {
            Shape::Damaged(format!(
                "{} has {} numbers, not {n}",
                name(at),
                rows[at].len()
            ))
        } else if count == 1 && n > 1 && self == Self::Board {
            self.shape_of_list(rows.remove(0), None)
        } else if count != n {
            Shape::Damaged(format!("it has {n} columns, but its rows number {count}"))
        } else {
            Shape::Grid(rows)
        }
    }

    /// A board's list of n² zeros and ones is its grid. Without `n`, it must have n ones.
    pub(crate) fn shape_of_list(self, cells: Vec<u32>, n: Option<usize>) -> Shape {
        if self == Self::Board && cells.iter().all(|&cell| cell <= 1) {
            let ones = cells.iter().filter(|&&cell| cell == 1).count();
            let side = n.unwrap_or(ones);
            if side > 3 && side.saturating_mul(side) == cells.len() {
                return Shape::Grid(cells.chunks(side).map(Vec::from).collect());
            }
        }
        Shape::List(cells)
    }

    /// The cells as the problem's checker takes them, or why the shape has none.
    pub(crate) fn cells(self, shape: Shape) -> Result<Vec<u32>, String> {
        let first = u32::from(shape.counts_from_one(self));
        match shape {
            Shape::Damaged(cause) => Err(cause),
            Shape::Grid(rows) if self == Self::Board => Self::queens(&rows, false),
            Shape::Grid(rows) => Ok(rows.concat()),
            Shape::List(cells) => Ok(cells.into_iter().map(|cell| cell - first).collect()),
        }
    }

    /// The row of each column's queen in a grid, or the column of each row's.
    pub(crate) fn queens(rows: &[Vec<u32>], by_row: bool) -> Result<Vec<u32>, String> {
        let queen = |line: usize| {
            let is_queen = |&at: &usize| {
                let (row, column) = if by_row { (line, at) } else { (at, line) };
                rows[row][column] == 1
            };
            match Vec::from_iter((0..rows.len()).filter(is_queen))[..] {
                [only] => Ok(only as u32),
                ref queens => {
                    let kind = if by_row { "row" } else { "column" };
                    Err(format!("{kind} {line} has {} queens, not 1", queens.len()))
                }
            }
        };
        (0..rows.len()).map(queen).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_on_one_line_is_read_in_every_form() {
        for text in [
            "1 3 0 2",
            "[2, 4, 1, 3]",
            "array([1, 3, 0, 2])",
            "([1, 3, 0, 2], 0)",
            "0 0 1 0/1 0 0 0/0 0 0 1/0 1 0 0",
            "[[0,0,1,0],[1,0,0,0],[0,0,0,1],[0,1,0,0]]",
            "{0: 1, 1: 3, 2: 0, 3: 2}",
            "[(0, 1), (1, 3), (2, 0), (3, 2)]",
            "['..Q.', 'Q...', '...Q', '.Q..']",
        ] {
            assert_eq!(Form::Board.read(text, 4), Ok(vec![1, 3, 0, 2]), "{text}");
        }
    }

    #[test]
    fn a_line_that_is_no_solution_says_why() {
        for (text, why) in [
            ("1 n/a 0 2", "`n/a` is not a whole number from 0 up"),
            ("1 -3 0 2", "`-3` is not a whole number from 0 up"),
            (
                "1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0",
                "column 2 has 0 queens, not 1",
            ),
            (
                "[[0,0,1,0],[1,0,0],[0,0,0,1]]",
                "list 2 has 3 numbers, not 4",
            ),
        ] {
            assert_eq!(
                Form::Board.read(text, 4),
                Err(format!("is no board: {why}"))
            );
        }
    }

    #[test]
    fn another_problem_gets_its_numbers_as_they_stand() {
        assert_eq!(
            Form::List.read("[[3, 1, 2], [5, 4]]", 5),
            Ok(vec![3, 1, 2, 5, 4])
        );
    }
}
