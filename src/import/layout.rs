//! Where a table's header is and what separates its cells, judged from the start of the file.

use std::borrow::Cow;

use super::names::key;
use super::records::csv_reader;
use super::text::Text;
use crate::error::Result;
use crate::text::count::{self, Thousands, is_number};
use crate::text::is_decoration;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The separator of a table with one column, where a comma is part of a number.
pub(super) const NONE: u8 = 0x1F;
/// The header is among this many lines.
const LINES: usize = 200;
/// Measured counts do not rise by one so often in a dozen rows. Row numbers do, even with a gap.
const NUMBERING_RISES: usize = 8;

pub(super) struct Layout {
    /// The lines that are not rows: the header and all above it.
    pub(super) above: Vec<String>,
    /// The columns' names, as the header spells them. Bare numbers have one column, named "".
    pub(super) names: Vec<String>,
    pub(super) separator: u8,
    pub(super) thousands: Thousands,
    /// The columns that only number the rows.
    pub(super) numberings: Vec<usize>,
    /// The rows at the start of the file.
    pub(super) first: Vec<Vec<String>>,
}

fn rows(text: &str, separator: u8) -> Vec<Vec<String>> {
    let cells = |record: csv::StringRecord| {
        let kept = record
            .iter()
            .filter(|cell| separator != b' ' || !cell.is_empty());
        kept.map(|cell| cell.trim().to_owned()).collect()
    };
    let records = csv_reader(text.as_bytes(), separator).into_records();
    records.flatten().map(cells).collect()
}

fn split(line: &str, separator: u8) -> Vec<String> {
    rows(line, separator).pop().unwrap_or_default()
}

/// The separator that the line has most of outside quotation marks.
fn separator_of(line: &str) -> u8 {
    let unquoted: String = line.split('"').step_by(2).collect();
    let count = |separator: &u8| unquoted.matches(char::from(*separator)).count();
    let found = SEPARATORS
        .into_iter()
        .filter(|separator| count(separator) > 0);
    found.max_by_key(count).unwrap_or(NONE)
}

impl Layout {
    /// The header is the last line above the rows that has no number and a name that is `wanted`.
    pub(super) fn with_column(text: &Text, wanted: &dyn Fn(&str) -> bool) -> Result<Option<Self>> {
        let lines: Vec<Cow<'_, str>> = text.head().take(LINES).collect();
        let mut found = None;
        for (at, line) in lines.iter().enumerate() {
            if let Some((_, separator, column)) = found
                && split(line, separator)
                    .get(column)
                    .is_some_and(|cell: &String| is_number(cell))
            {
                break;
            }
            if !line.contains(char::is_alphabetic) || is_decoration(line) {
                continue;
            }
            let separator = match separator_of(line) {
                NONE if is_spaced(text, &lines[at..], at)? => b' ',
                separator => separator,
            };
            let names = split(line, separator);
            if !names.iter().any(|name| is_number(name))
                && let Some(column) = names.iter().position(|name| wanted(name))
            {
                found = Some((at, separator, column));
            }
        }
        let new = |(at, separator, _): (usize, _, _)| {
            Self::new(text, at + 1, split(&lines[at], separator), separator)
        };
        Ok(found.map(new))
    }

    /// Finds any header. Without one, the file is bare numbers: one a line, or after a row number.
    pub(super) fn of(text: &Text, wanted: &dyn Fn(&str) -> bool) -> Result<Self> {
        let line = text
            .head()
            .find(|line| !line.trim().is_empty())
            .unwrap_or_default();
        let separator = Some(separator_of(&line))
            .filter(|&found| found != NONE)
            .unwrap_or(b' ');
        let cells = split(&line, separator);
        if cells.len() > 1 && cells.iter().all(|cell| is_number(cell)) {
            let names = (1..=cells.len()).map(|place| place.to_string());
            let layout = Self::named(text, names.collect(), separator);
            if layout.numberings.contains(&0) && layout.first.len() > 2 {
                return Ok(layout);
            }
        }
        // Words at the foot of a list of numbers are no header.
        let numbers = |line: &String| split(line, separator_of(line)).iter().all(|c| is_number(c));
        let is_above_rows = |layout: &Self| {
            !layout
                .above
                .iter()
                .any(|line| !line.trim().is_empty() && numbers(line))
        };
        if !is_number(&line) {
            for wanted in [wanted, &|name| !key(name).is_empty()] {
                if let Some(layout) = Self::with_column(text, wanted)?.filter(is_above_rows) {
                    return Ok(layout);
                }
            }
        }
        Ok(Self::named(text, Vec::new(), NONE))
    }

    /// The layout of a file without a header.
    pub(super) fn named(text: &Text, names: Vec<String>, separator: u8) -> Self {
        Self::new(text, 0, names, separator)
    }

    fn new(text: &Text, above: usize, mut names: Vec<String>, separator: u8) -> Self {
        let lines = text.head().skip(above).filter(|line| !is_decoration(line));
        let mut first = rows(&Vec::from_iter(lines).join("\n"), separator);
        first.retain(|row| *row != names);
        let cells = first.iter().take(LINES).flatten().map(String::as_str);
        let thousands = Thousands::of(cells, separator == b';');
        let named = names.iter().rposition(|name| !name.is_empty());
        names.resize(named.map_or(1, |last| last + 1), String::new());
        let is_numbering = |&column: &usize| {
            let cells = first.iter().filter_map(|row| row.get(column));
            let counts = cells.filter_map(|cell| count::value(cell, thousands));
            let counts: Vec<u64> = counts.take(12).collect();
            let rises = counts
                .windows(2)
                .filter(|two| two[1].wrapping_sub(two[0]) == 1)
                .count();
            let is_short = column == 0
                && names.len() > 1
                && rises > 0
                && rises + 1 == counts.len()
                && counts[0] < 2;
            rises >= NUMBERING_RISES || is_short
        };
        Self {
            above: text.head().take(above).map(String::from).collect(),
            numberings: (0..names.len()).filter(is_numbering).collect(),
            names,
            separator,
            thousands,
            first,
        }
    }
}

/// Whether `lines` are a header and rows whose cells are set apart by spaces alone.
fn is_spaced(text: &Text, lines: &[Cow<'_, str>], at: usize) -> Result<bool> {
    let names = split(&lines[0], b' ');
    if names.len() < 2 || names.iter().any(|name| is_number(name)) {
        return Ok(false);
    }
    let filled = lines[1..]
        .iter()
        .filter(|line| !line.trim().is_empty() && !is_decoration(line));
    let rows: Vec<&str> = filled.take(20).map(|line| &**line).collect();
    let fits = |row: &&str| {
        let cells = split(row, b' ');
        separator_of(row) == NONE
            && cells.len() == names.len()
            && cells.iter().any(|c| is_number(c))
    };
    if !rows.first().is_some_and(fits) {
        return Ok(false);
    }
    match rows.iter().find(|row| !is_number(row)) {
        Some(row) => Ok(fits(row)),
        None if rows.iter().all(fits) => Err(text.place.error_at(
            at as u64 + 2,
            "the spaces could separate columns or thousands; put commas between the columns",
        )),
        None => Ok(false),
    }
}
