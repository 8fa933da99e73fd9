//! The rows of a table, one at a time.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Display;

use super::layout::{Layout, NONE};
use super::names::{Counted, is_among, key};
use super::notes::{Notes, listed, quote};
use super::records::Records;
use super::text::{Place, Text, decode, uncoloured};
use super::totals::Totals;
use crate::error::{Error, Result};
use crate::text::count::{self, Thousands};
use crate::text::is_decoration;

pub(super) struct Table<'a> {
    pub(super) place: Place,
    /// The columns' names, as the header spells them. Bare numbers have one column, named "".
    pub(super) names: Vec<String>,
    /// The columns that only number the rows.
    pub(super) numberings: Vec<usize>,
    pub(super) notes: &'a mut Notes,
    row: Records,
    /// The rows at the start of the file.
    pub(super) first: Vec<Vec<String>>,
    totals: Totals,
    /// The line that `row` starts on, from 1.
    pub(super) line: u64,
    /// The last line where a count had lost digits.
    rounded: u64,
    has_header: bool,
    separator: u8,
    pub(super) thousands: Thousands,
}

impl<'a> Table<'a> {
    pub(super) fn new(text: Text, layout: Layout, notes: &'a mut Notes) -> Self {
        let titles = layout
            .above
            .split_last()
            .map_or(&[][..], |(_, titles)| titles);
        for (line, title) in (1..).zip(titles) {
            if !key(title).is_empty() && !is_decoration(title) && !title.starts_with("sep=") {
                notes.add(line, title, "is above the header, and was skipped");
            }
        }
        let lines_above = layout.above.len();
        Self {
            place: text.place.clone(),
            names: layout.names,
            first: layout.first,
            totals: Totals::default(),
            numberings: layout.numberings,
            notes,
            row: Records::new(
                text.after(lines_above),
                layout.separator,
                lines_above as u64,
            ),
            line: lines_above.max(1) as u64,
            rounded: 0,
            has_header: lines_above > 0,
            separator: layout.separator,
            thousands: layout.thousands,
        }
    }

    /// The column whose name is `name`, in any letter case and with any punctuation.
    pub(super) fn column(&self, name: &str) -> Result<Option<usize>> {
        let wanted = key(name);
        let mut found = (0..self.names.len()).filter(|&at| key(&self.names[at]) == wanted);
        match (found.next(), found.next()) {
            (Some(_), Some(_)) => Err(self.error(format_args!(
                "two columns are named {}; rename one",
                quote(name)
            ))),
            (first, _) => Ok(first),
        }
    }

    /// The column that a flag names.
    pub(super) fn named(&self, name: &str, flag: &str) -> Result<usize> {
        if self.names == [""] && name == "1" {
            return Ok(0);
        }
        self.column(name)?.ok_or_else(|| {
            let (name, names) = (quote(name), self.listed_names());
            self.error(format_args!(
                "no column is named {name}: {names}; correct {flag}"
            ))
        })
    }

    /// The one column that could be `wanted`. Its name could be a damaged row, so that is noted.
    pub(super) fn only_column(&mut self, wanted: &str, remedy: &str) -> Result<usize> {
        match &self.names[..] {
            [name] if name.is_empty() => {}
            [name] if self.numberings.is_empty() || Counted::suggested_by(name).is_some() => self
                .notes
                .add(self.line, name, "was taken for the name of the column"),
            [_, _] if !self.has_header && self.numberings == [0] => {
                self.notes
                    .add(1, &self.first[0][0], "was taken for the number of its row");
                self.names[1].clear();
            }
            _ => {
                let names = self.listed_names();
                return Err(self.error(format_args!(
                    "no column is named {wanted}: {names}; {remedy}"
                )));
            }
        }
        Ok(self.names.len() - 1)
    }

    /// The names of the columns, for a message.
    pub(super) fn listed_names(&self) -> String {
        match listed(self.names.iter().filter(|name| !name.is_empty())) {
            names if names.is_empty() => "the file has no header".into(),
            names if !self.has_header => format!("its columns are {names}"),
            names => format!("the header has {names}"),
        }
    }

    /// The cells of a column at the start of the file, but for empty ones.
    pub(super) fn first(&self, column: usize) -> impl Iterator<Item = &str> {
        let cells = self.first.iter().filter_map(move |row| row.get(column));
        cells.map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// The number of distinct values among those first cells, and the number of cells.
    pub(super) fn variety(&self, column: usize) -> (usize, usize) {
        let values: HashSet<String> = self.first(column).map(str::to_lowercase).collect();
        (values.len(), self.first(column).count())
    }

    /// `none` turns a flag's search off, unless a column has that name.
    pub(super) fn is_none(&self, name: &str) -> bool {
        key(name) == "none" && matches!(self.column(name), Ok(None))
    }

    /// From now on, skips the rows that hold a total of this column of counts, or of any.
    pub(super) fn watch_totals_of(&mut self, column: Option<usize>) {
        let numbering = self.numberings.iter().find(|&&at| Some(at) != column);
        // Words among its numbers, and not only below them, are its own values.
        let below = || self.first(0).skip_while(|cell| count::is_number(cell));
        let has_numbers = column.is_some_and(|at| at != 0)
            && self.first(0).take(2).all(count::is_number)
            && !below().any(count::is_number);
        // In `8, again, 10`, the word stands for a trial's number.
        let has_only_totals = |at| {
            let numbers = Vec::from_iter(self.first(at).map(|cell| cell.parse::<u64>().ok()));
            !(numbers.windows(3))
                .any(|three| matches!(*three, [Some(a), None, Some(b)] if b.wrapping_sub(a) == 2))
        };
        self.totals.label = numbering
            .map(|&at| (at, has_only_totals(at)))
            .or(has_numbers.then_some((0, false)));
        self.totals.column = column;
    }

    /// Moves to the next row of data. False at the end of the file.
    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool> {
        loop {
            let before = self.row.line;
            if !self.place.reading(self.row.advance())? {
                return Ok(false);
            }
            self.line = self.row.line;
            if self.line != before + 1 {
                self.allow_line_breaks()?;
            }
            if self.is_data() {
                if self.row.width() != self.names.len() {
                    self.check_width()?;
                }
                return Ok(true);
            }
        }
    }

    /// A cell in quotation marks may hold line breaks, but a stray mark swallows rows.
    #[cold]
    fn allow_line_breaks(&mut self) -> Result<()> {
        let Some(row) = self.row.quoted() else {
            return Ok(());
        };
        let breaks = memchr::memchr_iter(b'\n', row.as_slice()).count() as u64;
        let is_open = row.as_slice().ends_with(b"\n");
        self.line -= breaks - u64::from(is_open);
        if is_open {
            return Err(self.error("a quotation mark opens here and never closes; remove it"));
        }
        if let Some(cell) = row.iter().find(|cell| cell.contains(&b'\n')) {
            let kind = "runs over several lines, and was read as one cell";
            self.notes.add(self.line, &decode(cell), kind);
        }
        Ok(())
    }

    #[inline]
    fn is_data(&mut self) -> bool {
        let Some((at, first)) = self
            .row
            .cells()
            .enumerate()
            .find(|(_, cell)| !cell.is_empty())
        else {
            return false;
        };
        // Files that were joined repeat their header, and perhaps their byte-order mark.
        let first = first.strip_prefix("\u{feff}".as_bytes()).unwrap_or(first);
        let could_be = |name: &String| first.eq_ignore_ascii_case(name.as_bytes());
        let is_name = |(cell, name): (&[u8], &String)| key(&decode(cell)) == key(name);
        let is_header = self.has_header
            && self.names.get(at).is_some_and(could_be)
            && self.row.cells().zip(&self.names).all(is_name);
        let kind = if first.starts_with(b"# ") {
            "is a comment, and was skipped"
        } else if is_header
            || !first.first().is_some_and(u8::is_ascii_alphanumeric)
                && is_decoration(&String::from_iter(self.row.cells().map(decode)))
        {
            return false;
        } else if self.totals.is_total(&self.row, first, self.thousands) {
            "sums up other rows, and was skipped"
        } else {
            return true;
        };
        self.notes.add(self.line, &decode(first), kind);
        false
    }

    #[cold]
    fn check_width(&self) -> Result<()> {
        let (cells, names) = (self.row.width(), self.names.len());
        if cells > names && (names..cells).all(|at| self.bytes(at).is_empty()) {
            return Ok(());
        }
        let remedy = match self.separator {
            _ if cells < names => "complete the row, or delete it",
            b',' => "if a number has commas, put it in quotation marks",
            _ => "give each column a name",
        };
        Err(self.error(format_args!(
            "the row has {cells} cells, but the header has {names}; {remedy}"
        )))
    }

    #[inline]
    pub(super) fn bytes(&self, column: usize) -> &[u8] {
        self.row.cell(column)
    }

    pub(super) fn text(&self, column: usize) -> Cow<'_, str> {
        uncoloured(self.bytes(column))
    }

    /// Seconds from 0 up, with either decimal mark.
    #[inline]
    pub(super) fn nanos(&self, column: usize) -> Option<u64> {
        count::billionths(self.bytes(column)).or_else(|| {
            let seconds = count::real(&self.text(column), Thousands::UNKNOWN)?;
            (seconds >= 0.0).then(|| (seconds * 1e9).round() as u64)
        })
    }

    /// A number of any sign and size, or `None` where the cell says that there is none.
    pub(super) fn real(&self, column: usize) -> Result<Option<f64>> {
        let text = self.text(column);
        let is_unclear = |cell: &str| count::is_grouped(cell.trim_start_matches(['-', '−']), '.');
        let shows_decimals = |cell: &str| cell.matches('.').count() == 1 && !is_unclear(cell);
        match count::real(&text, self.thousands) {
            // Spreadsheets that write semicolons may also put points between thousands.
            Some(value)
                if self.separator == b';'
                    && is_unclear(&text)
                    && value.abs() < 1000.0
                    && !self.first(column).any(shows_decimals) =>
            {
                let cause = "could have decimals or thousands; save it with a decimal comma, and no thousands separator";
                Err(self.cell_error(column, cause))
            }
            Some(value) => Ok(Some(value)),
            None if is_among(&key(&text), " na nan none null unknown inf infinity") => Ok(None),
            None => Err(self.cell_error(column, "is not a number; correct it, or leave it empty")),
        }
    }

    pub(super) fn count(&mut self, column: usize) -> Result<u64> {
        let text = uncoloured(self.row.cell(column));
        let cause = match count::parse(&text, self.thousands) {
            Ok(count) => {
                if count.rounded {
                    let kind = "has probably lost digits; save the column as plain numbers";
                    self.notes.add(self.line, &text, kind);
                    self.rounded = self.line;
                }
                return Ok(count.value);
            }
            Err(_) if text.trim().is_empty() => "is empty; fill it in, or delete the row",
            Err(_) if self.separator == NONE && text.trim().contains([',', ';', '\t', ' ']) => {
                "is not one count; give one number a line, a header that names each column, or --pattern"
            }
            Err(cause) => &cause.to_string(),
        };
        Err(self.cell_error(column, cause))
    }

    /// Whether a count read from this row had lost digits.
    pub(super) fn has_rounded(&self) -> bool {
        self.rounded == self.line
    }

    /// An error in this row, or before the first row in the header.
    pub(super) fn error(&self, cause: impl Display) -> Error {
        self.place.error_at(self.line, cause)
    }

    /// `cause` ends a sentence that starts with the cell.
    pub(super) fn cell_error(&self, column: usize, cause: &str) -> Error {
        let cell = match self.text(column) {
            text if text.is_empty() => "the cell".into(),
            text => quote(&text),
        };
        match &self.names[column] {
            name if name.is_empty() => self.error(format_args!("{cell} {cause}")),
            name => self.error(format_args!("{cell} under {} {cause}", quote(name))),
        }
    }
}
