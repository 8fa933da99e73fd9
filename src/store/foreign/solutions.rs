//! Squares and boards from a file: in a table's columns, or as a program printed them.

use std::path::Path;

use super::grids::{self, numbers};
use super::layout::{Layout, NONE};
use super::notes::Notes;
use super::table::Table;
use super::text::Text;
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Puzzle {
    Magic,
    Queens,
}

/// What stands in a file as one solution.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Printed {
    /// Where it starts.
    pub(crate) line: u64,
    /// n and the cells as the problem's checker takes them, or why it has no such form.
    pub(crate) cells: Result<(usize, Vec<u32>), String>,
    /// It is the result of a trial, which another trial may well find again.
    pub(crate) from_trial: bool,
}

impl Puzzle {
    /// A solution given as one list: a square in row order, or the row of each column's queen.
    pub(super) fn listed(self, line: u64, mut cells: Vec<u32>, notes: &mut Notes) -> Printed {
        let (count, side) = (cells.len(), cells.len().isqrt());
        let cells = match self {
            Self::Magic if side * side == count => Ok((side, cells)),
            Self::Magic => Err(format!("its {count} numbers do not fill a square")),
            Self::Queens => {
                if !cells.contains(&0) && cells.iter().any(|&row| row as usize == count) {
                    let kind = "is a row here, so the rows were taken to count from 1";
                    notes.add(line, &count.to_string(), kind);
                    cells.iter_mut().for_each(|row| *row -= 1);
                }
                Ok((count, cells))
            }
        };
        Printed {
            line,
            cells,
            from_trial: false,
        }
    }
}

/// Shows `visit` each solution, and stops at its first error. Returns the count that the file
/// gives as its last line, if it does.
pub(crate) fn read_solutions(
    path: &Path,
    puzzle: Puzzle,
    notes: &mut Notes,
    visit: &mut dyn FnMut(Printed) -> Result<()>,
) -> Result<Option<u64>> {
    let text = Text::open(path)?;
    let layout = Layout::with_column(&text, &|name| {
        ["c1", "solution", "lasttrysteps"].contains(&name)
    });
    // Grids of numbers under a line of words can look like a table that is ambiguous.
    let Some(layout) = layout
        .ok()
        .flatten()
        .filter(|layout| layout.separator != NONE)
    else {
        return grids::read(text, puzzle, notes, visit);
    };
    let mut table = Table::new(text, layout, notes);
    let mut columns = Vec::new();
    while let Some(column) = table.column(&format!("c{}", columns.len() + 1))? {
        columns.push(column);
    }
    let solution = table.column("solution")?.filter(|_| columns.is_empty());
    if columns.is_empty() && solution.is_none() {
        return Err(table.error("these trials have no solution column; run them with --solutions"));
    }
    let from_trial = table.column("trial")?.is_some();
    while table.advance()? {
        let line = table.line();
        let cells = match solution {
            Some(column) if table.bytes(column).is_empty() => {
                table
                    .notes
                    .add(line, "solution", "is empty, so the row was skipped");
                continue;
            }
            Some(column) => numbers(&table.text(column)),
            None => {
                let counts = columns.iter().map(|&column| table.count(column));
                let counts = counts.collect::<Result<Vec<u64>>>()?;
                counts.into_iter().map(grids::cell).collect()
            }
        };
        let printed = match cells {
            Ok(cells) => puzzle.listed(line, cells, table.notes),
            Err(cause) => Printed::broken(line, cause),
        };
        visit(Printed {
            from_trial,
            ..printed
        })?;
    }
    Ok(None)
}

impl Printed {
    pub(super) fn broken(line: u64, cause: String) -> Self {
        Self {
            line,
            cells: Err(cause),
            from_trial: false,
        }
    }
}
