//! The formats of a table: each says how it writes a text, a title and a row.

use std::fmt::{self, Write};

use comfy_table::CellAlignment::{self, Right};
use unicode_width::UnicodeWidthStr;

use crate::text::printable;

/// A column's heading, and the side that its cells keep to.
pub(crate) type Column = (String, CellAlignment);

#[derive(Clone, PartialEq)]
pub(super) enum Line {
    /// It runs across all columns: a case's label is too long for a column of its own.
    Title(String),
    Row(Vec<String>),
}

impl Line {
    pub(super) fn has(&self, sign: &str) -> bool {
        matches!(self, Self::Row(cells) if cells.iter().any(|cell| cell.contains(sign)))
    }
}

/// Which columns have anything to show. The first always has.
pub(super) struct Filled(Vec<bool>);

impl Filled {
    pub(super) fn among(columns: &[Column], lines: impl IntoIterator<Item = Line>) -> Self {
        let mut filled = Vec::from_iter((0..columns.len()).map(|at| at == 0));
        for line in lines {
            if let Line::Row(cells) = line {
                for (is_filled, cell) in filled.iter_mut().zip(cells) {
                    *is_filled |= !matches!(&*cell, "" | "-");
                }
            }
            if !filled.contains(&false) {
                break;
            }
        }
        Self(filled)
    }

    pub(super) fn of<T>(&self, cells: Vec<T>) -> Vec<T> {
        let kept = cells.into_iter().zip(&self.0).filter(|cell| *cell.1);
        kept.map(|cell| cell.0).collect()
    }

    pub(super) fn line(&self, line: Line) -> Line {
        match line {
            Line::Row(cells) => Line::Row(self.of(cells)),
            title @ Line::Title(_) => title,
        }
    }
}

/// Only `text` and `number` take plain text: all else that a format is given is in it already.
/// The defaults are those of a terminal.
pub(super) trait Markup {
    /// What a note calls the look of [`strong`](Self::strong).
    const STRONG: &str = "*";

    /// Text that the format shows as it is.
    fn text(text: &str) -> String {
        printable(text)
    }
    /// A number like `-1,200` or `3.2e9`.
    fn number(digits: &str) -> String {
        digits.to_owned()
    }
    fn strong(text: &str) -> String {
        format!("*{text}")
    }
    /// All that comes before the first line.
    fn head(&self, columns: &[Column]) -> String;
    fn row(&self, columns: &[Column], cells: &[String]) -> String;
    fn title(&self, _columns: &[Column], title: &str) -> String {
        title.to_owned()
    }
    /// All that follows the last line.
    fn foot(&self, _columns: &[Column]) -> String {
        String::new()
    }

    /// Holds only one line at a time.
    fn write(
        &self,
        out: &mut impl Write,
        columns: &[Column],
        lines: impl IntoIterator<Item = Line>,
    ) -> fmt::Result {
        out.write_str(&self.head(columns))?;
        for line in lines {
            match line {
                Line::Title(title) => write!(out, "\n{}", self.title(columns, &title))?,
                Line::Row(cells) => write!(out, "\n{}", self.row(columns, &cells))?,
            }
        }
        out.write_str(&self.foot(columns))
    }

    fn table(&self, columns: &[Column], lines: impl IntoIterator<Item = Line>) -> String {
        let mut table = String::new();
        self.write(&mut table, columns, lines)
            .expect("memory takes any text");
        table
    }
}

pub(super) fn by_side<T>(column: &Column, left: T, right: T) -> T {
    if column.1 == Right { right } else { left }
}

fn headings(columns: &[Column]) -> Vec<String> {
    columns.iter().map(|column| column.0.clone()).collect()
}

/// For a terminal.
pub(super) struct Plain {
    pub(super) widths: Vec<usize>,
    /// Before each row, if the table has titles.
    indent: &'static str,
}

impl Plain {
    pub(super) const GAP: &str = "  ";

    pub(super) fn fitting(columns: &[Column], lines: impl IntoIterator<Item = Line>) -> Self {
        let (mut widths, mut indent) = (vec![1; columns.len()], "");
        for line in lines {
            match line {
                Line::Title(_) => indent = "  ",
                Line::Row(cells) => {
                    for (width, cell) in widths.iter_mut().zip(cells) {
                        *width = cell.width().max(*width);
                    }
                }
            }
        }
        widths[0] += indent.len();
        for (width, (heading, _)) in widths.iter_mut().zip(columns) {
            *width = heading.width().max(*width);
        }
        Self { widths, indent }
    }

    fn padded(&self, columns: &[Column], indent: &str, cells: &[String]) -> String {
        let mut line = indent.to_owned();
        for (at, cell) in cells.iter().enumerate() {
            let taken = cell.width() + if at == 0 { indent.len() } else { 0 };
            let room = " ".repeat(self.widths[at] - taken);
            line.extend(by_side(&columns[at], [cell, &room], [&room, cell]).map(String::as_str));
            line += Self::GAP;
        }
        line.trim_end().to_owned()
    }
}

impl Markup for Plain {
    fn head(&self, columns: &[Column]) -> String {
        let width = self.widths.iter().sum::<usize>() + Self::GAP.len() * (columns.len() - 1);
        self.padded(columns, "", &headings(columns)) + "\n" + &"-".repeat(width)
    }

    fn row(&self, columns: &[Column], cells: &[String]) -> String {
        self.padded(columns, self.indent, cells)
    }
}

pub(super) struct Markdown;

impl Markup for Markdown {
    const STRONG: &str = "Bold:";

    /// An underscore inside a word means nothing in Markdown.
    fn text(text: &str) -> String {
        let (text, mut shown) = (printable(text), String::new());
        for (at, c) in text.char_indices() {
            let is_inside = text[..at].ends_with(char::is_alphanumeric)
                && text[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
            if "\\`*[]<|~$&#".contains(c) || c == '_' && !is_inside {
                shown.push('\\');
            }
            shown.push(c);
        }
        shown
    }

    fn strong(text: &str) -> String {
        format!("**{text}**")
    }

    fn head(&self, columns: &[Column]) -> String {
        let rule = Vec::from_iter(columns.iter().map(|c| by_side(c, "---", "---:").into()));
        self.row(columns, &headings(columns)) + "\n" + &self.row(columns, &rule)
    }

    fn row(&self, _: &[Column], cells: &[String]) -> String {
        format!("| {} |", cells.join(" | "))
    }

    fn title(&self, columns: &[Column], title: &str) -> String {
        format!("| {}{}", Self::strong(title), " |".repeat(columns.len()))
    }
}
