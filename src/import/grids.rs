//! Squares and boards as programs print them: grids, or a list a line, with words in between.

use super::text::Text;
use super::wrapped::each_joined_line;
use crate::algorithm::Form;
use crate::algorithm::printed::{Drawing, Piece, Shape, ends_in_its_sum, pieces};
use crate::error::Result;
use crate::text::digits;

pub(super) enum Item<'a> {
    Shape(Shape),
    Words(&'a str),
    /// The line of the shape just shown, and whether it has other numbers too.
    Beside(&'a str, bool),
    /// A line that is mostly numbers, and why it is no list.
    Stray(&'a str, Shape),
    Lone(u64),
}

type Visit<'a> = &'a mut dyn FnMut(u64, Item<'_>) -> Result<()>;

/// The rows of a grid that is not yet finished.
struct Grids<'a> {
    form: Form,
    visit: Visit<'a>,
    rows: Vec<(u64, Vec<u32>)>,
    /// What is wrong with a cell, and its line.
    damage: Option<(u64, String)>,
    /// How many of `rows` came before the last gap among them.
    before_gap: usize,
}

/// Shows `visit` each item and the line that it starts on, and stops at its first error. Only a
/// trace is expected to have rows without a queen.
pub(super) fn read(text: Text, form: Form, is_trace: bool, visit: Visit<'_>) -> Result<()> {
    let drawing = match form {
        Form::Board => text.head().find_map(|line| Drawing::shown_by(&line)),
        _ => None,
    };
    let joins_digits = joins_digits(&text, form);
    let mut grids = Grids {
        form,
        visit,
        rows: Vec::new(),
        damage: None,
        before_gap: 0,
    };
    each_joined_line(text, form, |line, text| {
        match &drawing {
            Some(drawing) if drawing.is_heading(text) => return grids.finish(grids.rows.len()),
            Some(drawing) if is_trace => {
                if let Some(cells) = drawing.empty_row(text) {
                    return grids.push(line, cells);
                }
            }
            _ => {}
        }
        let (pieces, has_more) = if joins_digits && is_joined(text, form) {
            pieces(&text.replace("", " "), form)
        } else {
            pieces(text, form)
        };
        let mut is_shown = false;
        for piece in pieces {
            is_shown = matches!(
                piece,
                Piece::Gap | Piece::Words | Piece::Lone(_) | Piece::Damaged(..)
            );
            grids.take(line, text, piece)?;
        }
        if is_shown || !has_more && !text.contains(char::is_alphabetic) {
            return Ok(());
        }
        (grids.visit)(line, Item::Beside(text, has_more))
    })?;
    grids.finish(grids.rows.len())
}

/// Whether the line could be cells of one digit with nothing between them: `672` or `04752613`.
fn is_joined(line: &str, form: Form) -> bool {
    let line = line.trim();
    let fits = matches!(
        (form, line.len()),
        (Form::Square, 3 | 9) | (Form::Board, 4..=10)
    );
    fits && digits(line.as_bytes()).is_some()
}

/// Such lines are cells if the file shows no others, and has more of them than a count has digits.
fn joins_digits(text: &Text, form: Form) -> bool {
    let is_cells = |piece: &Piece| matches!(piece, Piece::List(_) | Piece::Row(_));
    let mut joined = 0;
    for line in text.head() {
        if pieces(&line, form).0.iter().any(is_cells) {
            return false;
        } else if is_joined(&line, form) {
            joined += line.trim().len();
        }
    }
    joined > 5
}

impl Grids<'_> {
    fn take(&mut self, line: u64, text: &str, piece: Piece) -> Result<()> {
        let width = self.rows.first().map(|(_, first)| first.len());
        let item = match piece {
            // A gap may lie inside a grid, as when every line is followed by an empty one.
            Piece::Gap if !self.is_full() => {
                self.before_gap = self.rows.len();
                return Ok(());
            }
            Piece::Gap => return self.finish(self.rows.len()),
            Piece::Row(cells) => return self.push(line, cells),
            // The line keeps its place in an unfinished grid of its width. Any other stands alone.
            Piece::Damaged(count, cause) if !self.is_full() && width == Some(count) => {
                self.damage.get_or_insert((line, cause));
                return self.push(line, vec![0; count]);
            }
            Piece::Damaged(_, cause) => Item::Stray(text, Shape::Damaged(cause)),
            Piece::List(cells) => Item::Shape(Shape::List(cells)),
            Piece::Words => Item::Words(text),
            Piece::Lone(value) => Item::Lone(value),
        };
        self.finish(self.rows.len())?;
        (self.visit)(line, item)
    }

    fn is_full(&self) -> bool {
        (self.rows.first()).is_some_and(|(_, first)| self.rows.len() >= first.len())
    }

    /// Whether the rows are those of a whole square, each followed by its sum.
    fn has_sums_beside(&self) -> bool {
        let fits = |row: &[u32]| row.len() == self.rows.len() + 1 && ends_in_its_sum(row);
        self.form == Form::Square && self.rows.iter().all(|(_, row)| fits(row))
    }

    fn push(&mut self, line: u64, cells: Vec<u32>) -> Result<()> {
        let is_other_size =
            (self.rows.first()).is_some_and(|(_, first)| first.len() != cells.len());
        // Rows run on past the end, or change their length, so the gap had ended a short grid.
        if self.is_full() || is_other_size && self.before_gap == self.rows.len() {
            self.finish(self.before_gap)?;
        }
        self.rows.push((line, cells));
        if self.has_sums_beside() {
            self.rows.iter_mut().for_each(|(_, row)| _ = row.pop());
        }
        if self.is_full() && self.before_gap == 0 {
            self.finish(self.rows.len())?;
        }
        Ok(())
    }

    /// Makes a shape of the first `count` rows.
    fn finish(&mut self, count: usize) -> Result<()> {
        self.before_gap = 0;
        let (lines, rows): (Vec<u64>, Vec<Vec<u32>>) = self.rows.drain(..count).unzip();
        let Some(&line) = lines.first() else {
            return Ok(());
        };
        let shape = match self.damage.take_if(|(at, _)| lines.contains(at)) {
            Some((_, cause)) => Shape::Damaged(cause),
            None => self
                .form
                .shape_of_rows(rows, |at| format!("line {}", lines[at])),
        };
        (self.visit)(line, Item::Shape(shape))
    }
}
