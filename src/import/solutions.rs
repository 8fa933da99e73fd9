//! Squares and boards from a file: in a table's columns, as a program printed them, or at the
//! end of a trace.

use super::grids::{self, Item};
use super::layout::Layout;
use super::names::{is_among, key};
use super::notes::Notes;
use super::solution_columns;
use super::table::Table;
use super::text::Text;
use super::trace::{is_trace, read_traces};
use crate::algorithm::Form;
use crate::algorithm::printed::Shape;
use crate::error::Result;
use crate::text::count::is_number;
use crate::text::digits;

const SKIPPED: &str = "is no part of a solution, and was skipped";
const BESIDE: &str = "has numbers beside its list, which were skipped";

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

struct Solutions<'a> {
    form: Form,
    /// The size that was asked for.
    n: Option<usize>,
    from_trial: bool,
    visit: &'a mut dyn FnMut(Printed) -> Result<()>,
}

/// Shows `visit` each solution, and stops at its first error. Returns the count that the file
/// gives as its last line, if it does.
pub(crate) fn read_solutions(
    text: Text,
    (form, n): (Form, Option<usize>),
    column: Option<&str>,
    notes: &mut Notes,
    visit: &mut dyn FnMut(Printed) -> Result<()>,
) -> Result<Option<u64>> {
    let mut solutions = Solutions {
        form,
        n,
        from_trial: false,
        visit,
    };
    if let Some(name) = column {
        let layout = Layout::of(&text, &|other| key(other) == key(name))?;
        let table = Table::new(text, layout, notes);
        let at = table.named(name, "--column")?;
        return solutions.in_table(table, vec![at]).map(|()| None);
    }
    if let Some((layout, lists)) = solution_columns::layout(&text, form) {
        let mut table = Table::new(text, layout, notes);
        let columns = solution_columns::columns(&mut table, &lists)?;
        return solutions.in_table(table, columns).map(|()| None);
    }
    if !is_trace(&text) {
        return solutions.in_text(text, notes);
    }
    solutions.from_trial = true;
    notes.reading.push(format!(
        "took it for a trace, and judged only the {} that ends it",
        form.noun()
    ));
    for mut trace in read_traces(text, form, false)? {
        let last = trace.states.pop().expect("a trace has a state");
        solutions.show(last.line, last.shape, notes)?;
    }
    Ok(None)
}

impl Solutions<'_> {
    fn in_table(&mut self, mut table: Table<'_>, columns: Vec<usize>) -> Result<()> {
        self.from_trial = table.column("trial")?.is_some();
        while table.advance()? {
            // Plain digits, a cell each, are the usual case.
            let cell = |&at: &usize| digits(table.bytes(at))?.try_into().ok();
            if let Some(cells) = columns.iter().map(cell).collect() {
                self.show(
                    table.line,
                    self.form.shape_of_list(cells, None),
                    table.notes,
                )?;
                continue;
            }
            let cells = Vec::from_iter(columns.iter().map(|&at| table.text(at))).join(" ");
            if cells.trim().is_empty() {
                table
                    .notes
                    .add(table.line, "solution", "is empty, so the row was skipped");
                continue;
            }
            let shape = self.form.shape_of_line(&cells, None);
            self.show(table.line, shape, table.notes)?;
        }
        Ok(())
    }

    fn in_text(&mut self, text: Text, notes: &mut Notes) -> Result<Option<u64>> {
        // Numbers that stand alone: labels, a count at the end, or the solution of size 1.
        let (mut lone, mut found, mut has_words) = (Vec::<(u64, u64)>::new(), false, false);
        let skip = |lone: &mut Vec<(u64, u64)>, notes: &mut Notes| {
            (lone.drain(..)).for_each(|(line, value)| notes.add(line, &value.to_string(), SKIPPED));
        };
        grids::read(text, self.form, false, &mut |line, item| {
            match item {
                Item::Words(text) if !is_label(text) => {
                    has_words = true;
                    notes.add(line, text, SKIPPED);
                }
                Item::Beside(text, true) => notes.add(line, text, BESIDE),
                Item::Words(_) | Item::Beside(..) => {}
                Item::Lone(value) => {
                    if lone.len() > 1 {
                        skip(&mut lone, notes);
                    }
                    lone.push((line, value));
                }
                Item::Shape(shape) | Item::Stray(_, shape) => {
                    skip(&mut lone, notes);
                    found = true;
                    self.show(line, shape, notes)?;
                }
            }
            Ok(())
        })?;
        // A 1 could also be a count, or the start of a board that was cut off. It is a solution if
        // that size was asked for, its count follows, or the file starts with it and says no more.
        if let Some(&(line, 1)) = lone.first().filter(|_| !found)
            && (self.n == Some(1) || matches!(lone[..], [_, (_, 1)]) || line == 1 && !has_words)
        {
            lone.remove(0);
            self.show(line, Shape::Grid(vec![vec![1]]), notes)?;
        }
        let count = lone.pop().map(|(_, value)| value);
        skip(&mut lone, notes);
        Ok(count)
    }

    fn show(&mut self, line: u64, shape: Shape, notes: &mut Notes) -> Result<()> {
        if let Some(n) = shape.size().filter(|_| shape.counts_from_one(self.form)) {
            let kind = "is a row here, so the rows were taken to count from 1";
            notes.add(line, &n.to_string(), kind);
        }
        let is_square = self.form == Form::Square;
        let cells = self.form.cells(shape).and_then(|cells| {
            let count = cells.len();
            match (if is_square { count.isqrt() } else { count }, self.n) {
                (n, _) if is_square && n * n != count => {
                    Err(format!("its {count} numbers do not fill a square"))
                }
                (n, Some(asked)) if n != asked => Err(format!("its size is {n}, not {asked}")),
                (n, _) => Ok((n, cells)),
            }
        });
        (self.visit)(Printed {
            line,
            cells,
            from_trial: self.from_trial,
        })
    }
}

/// A line that `enumerate --display` puts above a solution, or `solve` below it.
fn is_label(text: &str) -> bool {
    text.trim()
        .split_once(':')
        .is_some_and(|parts| match parts {
            ("case", label) => label.contains("+n="),
            ("outcome", outcome) => outcome == " solved",
            (name, value) => {
                is_among(name, "Solution seed trial tries restarts steps") && is_number(value)
            }
        })
}
