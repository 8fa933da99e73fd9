//! Rows that sum up the others: known in English by their word, and in any language by arithmetic.

use super::records::Records;
use super::text::decode;
use crate::text::count::{self, Thousands};
use crate::text::digits;

const WORDS: [&str; 9] = [
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "average",
    "avg",
    "mean",
    "median",
];

#[derive(Default)]
pub(super) struct Totals {
    /// The column of counts that is summed here.
    pub(super) column: Option<usize>,
    /// Another column of numbers, where a total has a word or nothing; and if it numbers the rows.
    pub(super) label: Option<(usize, bool)>,
    sum: u64,
    rows: u32,
    nonzero: i32,
    follows_a_total: bool,
}

impl Totals {
    /// Call it for every row in turn. `first` is the row's first cell that is not empty.
    #[inline]
    pub(super) fn is_total(&mut self, row: &Records, first: &[u8], thousands: Thousands) -> bool {
        let cell = |at: usize| row.cell(at);
        let text = self.column.map_or(&b"0"[..], cell);
        let count = digits(text).or_else(|| count::value(&decode(text), thousands));
        let label = self
            .label
            .map(|(at, is_numbering)| (cell(at), is_numbering));
        let is_usual = count.is_some_and(|count| count != self.sum)
            && label.is_none_or(|(cell, _)| starts_with_digit(cell));
        self.follows_a_total = has_word(first)
            || self.column.is_none()
                && label.is_some_and(|(cell, is_numbering)| {
                    is_numbering && !cell.is_empty() && !starts_with_digit(cell)
                })
            || !is_usual
                && self.column.is_some()
                && self.rows > 1
                && self.adds_up(row, label, text, count);
        if let Some(count) = count.filter(|_| !self.follows_a_total) {
            self.sum = self.sum.saturating_add(count);
            self.rows = self.rows.saturating_add(1);
            self.nonzero = self.nonzero.saturating_add((count > 0).into());
        }
        self.follows_a_total
    }

    /// `text` is the row's cell in the column of counts.
    #[cold]
    fn adds_up(
        &self,
        row: &Records,
        label: Option<(&[u8], bool)>,
        text: &[u8],
        count: Option<u64>,
    ) -> bool {
        let fraction = || count::real(&decode(text), Thousands::UNKNOWN);
        let value: Option<f64> = count.map(|count| count as f64).or_else(fraction);
        let mean = self.sum as f64 / f64::from(self.rows);
        let is_mean = value.is_some_and(|value| (value - mean).abs() < 1.0);
        let is_sum = count == Some(self.sum);
        match label {
            Some((cell, is_numbering)) if !starts_with_digit(cell) => {
                let is_named = is_numbering && !cell.is_empty();
                is_named
                    || is_sum
                    || is_mean
                    || self.follows_a_total
                    || count.is_none() && starts_with_digit(text)
            }
            Some((_, true)) => false,
            // Each row above halves the chance that a trial is as long as all of them.
            _ if is_sum => self.nonzero > 1 && self.sum as f64 * 2_f64.powi(self.nonzero) > 1e6,
            _ if count.is_some() => false,
            _ if starts_with_digit(text) => self.follows_a_total || is_mean,
            // As in `Summe: 15` under a list.
            _ => {
                row.width() == 1
                    && text.contains(&b':')
                    && text.last().is_some_and(u8::is_ascii_digit)
            }
        }
    }
}

/// A digit may be full-width.
fn starts_with_digit(cell: &[u8]) -> bool {
    matches!(cell, [b'0'..=b'9', ..] | [0xEF, 0xBC, 0x90..=0x99, ..])
}

#[inline]
fn has_word(cell: &[u8]) -> bool {
    let starts_with = |word: &&str| {
        (cell.split_at_checked(word.len())).is_some_and(|(start, rest)| {
            matches!(rest, [] | [b' ' | b':' | b'=', ..])
                && start.eq_ignore_ascii_case(word.as_bytes())
        })
    };
    !starts_with_digit(cell) && WORDS.iter().any(starts_with)
}
