//! What one line of a program's output holds of a square or a board.

use std::sync::LazyLock;

use regex::Regex;

use super::drawn::drawn_row;
use crate::algorithm::problem::Form;
use crate::text::count::is_number;
use crate::text::is_decoration;
use crate::text::typed::{cell, words};

pub(crate) enum Piece {
    /// Empty, or drawn across the page.
    Gap,
    /// Words, or numbers that are no cells.
    Words,
    Lone(u64),
    /// A whole solution.
    List(Vec<u32>),
    /// One row of a grid.
    Row(Vec<u32>),
    /// A row or a list of so many words, some of them no numbers.
    Damaged(usize, String),
}

/// The line's pieces, and whether it has other numbers beside them.
pub(crate) fn pieces(text: &str, form: Form) -> (Vec<Piece>, bool) {
    static AROUND: LazyLock<Regex> = LazyLock::new(|| {
        // As in `1) 2 4 1 3 score: 6` or `h=0 2 4 1 3 (5 steps)`.
        let before = r"#?[0-9]+[.)]\s|(?:[A-Za-z_]+=[^\s,]+,?\s+)+";
        let after = r"\(?[A-Za-z][A-Za-z_ ]*[:=].*|\(.*[A-Za-z].*\)\s*";
        let around = &format!(r"^\s*(?:{before})?([0-9,;\s]*[0-9])[,;\s]*(?:{after})?$");
        Regex::new(around).expect("the expression is valid")
    });
    let plain = || (text.contains([')', '.', ':', '='])).then(|| AROUND.captures(text));
    let inner = |groups: regex::Captures<'_>| {
        let list = groups
            .get(1)
            .filter(|list| words(list.as_str()).count() > 3)?;
        Some((vec![piece(list.as_str(), form)], list.range()))
    };
    if form == Form::Square
        && let Some(row) = before_its_sum(text)
    {
        return (vec![piece(row, form)], false);
    }
    match bracketed(text, form).or_else(|| plain().flatten().and_then(inner)) {
        Some((pieces, span)) => {
            let label = text[..span.start]
                .split_once(':')
                .map_or(0, |(label, _)| label.len());
            let mut beside = text[label..span.start]
                .chars()
                .chain(text[span.end..].chars());
            (pieces, beside.any(|c| c.is_ascii_digit()))
        }
        None => (vec![piece(text, form)], false),
    }
}

/// The last run of innermost lists that only punctuation sets apart, and where it stands.
fn bracketed(text: &str, form: Form) -> Option<(Vec<Piece>, std::ops::Range<usize>)> {
    let is_bracketed = text.contains(['[', '(', '{']);
    let marks: &[char] = if is_bracketed {
        &['[', '(', '{', ']', ')', '}']
    } else {
        &['"']
    };
    let (mut lists, mut span, mut start) = (Vec::new(), 0..0, None);
    for (at, mark) in text.match_indices(marks) {
        let from = match start.take() {
            Some(from) if !"[({".contains(mark) => from,
            _ => {
                start = Some(at + 1).filter(|_| "[({\"".contains(mark));
                continue;
            }
        };
        let list = &text[from..at];
        let is_sound = |piece| matches!(piece, Piece::Row(_) | Piece::List(_));
        if !is_number(list) && is_sound(piece(&list.replace(':', " "), form)) {
            let is_apart = lists.is_empty() || text[span.end..from].contains(char::is_alphabetic);
            // A pair, like `(h, steps)`, does not displace a list.
            if words(list).count() < 3
                && lists
                    .last()
                    .is_some_and(|last: &&str| words(last).count() > 2)
            {
                continue;
            }
            if is_apart {
                (lists, span) = (Vec::new(), from..at);
            }
            lists.push(list);
            span.end = at;
        }
    }
    let is_pair = |list: &&str| words(list).count() == 2;
    if lists.iter().all(is_pair) && lists.len() > 3 || lists.len() == 1 && lists[0].contains(':') {
        let places = numbers(&lists.join(" ").replace(':', " ")).ok()?;
        return (form == Form::Board && places.len() >= 8)
            .then(|| (vec![from_places(&places)], span));
    }
    lists.retain(|list| !is_pair(list));
    let rows = |list: &&str| {
        let rows: Option<Vec<_>> = words(list)
            .map(|word| drawn_row(word).map(Piece::Row))
            .collect();
        rows.filter(|_| form == Form::Board)
            .unwrap_or_else(|| vec![piece(list, form)])
    };
    (lists.len() == 1 || lists.len() > 1 && form != Form::List)
        .then(|| (lists.iter().flat_map(rows).collect(), span))
}

/// From pairs like `{0: 1, 1: 3}` or `(1, 0), (3, 1)`, one side of which names each place once.
fn from_places(numbers: &[u32]) -> Piece {
    let mut pairs: Vec<&[u32]> = numbers.chunks_exact(2).collect();
    for side in [0, 1] {
        pairs.sort_by_key(|pair| pair[side]);
        if pairs.windows(2).all(|two| two[1][side] - two[0][side] == 1) {
            return Piece::List(pairs.iter().map(|pair| pair[1 - side]).collect());
        }
    }
    Piece::Damaged(0, "its pairs do not name each column once".into())
}

/// A list of whole numbers, with any punctuation between them. A date like 1/5/2026 is none.
fn numbers(text: &str) -> Result<Vec<u32>, String> {
    words(text).map(cell).collect()
}

fn piece(text: &str, form: Form) -> Piece {
    if form == Form::Board
        && let Some(row) = drawn_row(text)
    {
        return Piece::Row(row);
    }
    if words(text).next().is_none() || is_decoration(text) {
        return Piece::Gap;
    }
    // As in `Solution 3: 1 3 0 2`.
    let (is_labelled, text) = text
        .rsplit_once(':')
        .map_or((false, text), |(_, rest)| (true, rest));
    let cells = match numbers(text) {
        Ok(cells) if cells.len() < 3 && is_labelled => return Piece::Words,
        Ok(cells) if form == Form::Square && are_sums(&cells) => return Piece::Words,
        Ok(cells) => cells,
        Err(cause) => {
            let (all, numeric) = (
                words(text).count(),
                words(text).filter(|w| is_number(w)).count(),
            );
            // As in `Square 1 (45,360 tries)`.
            let is_title = text
                .split_once('(')
                .is_some_and(|(start, _)| start.contains(char::is_alphabetic));
            let is_damaged = all > 2 && 2 * numeric > all && !is_title;
            return if is_damaged {
                Piece::Damaged(all, cause)
            } else {
                Piece::Words
            };
        }
    };
    let is_list = match form {
        // A square's row averages about half the square of its length; a whole square, half its length.
        Form::Square => {
            let total: u64 = cells.iter().map(|&cell| u64::from(cell)).sum();
            cells.len() >= 8 && total <= (cells.len() as u64).pow(2)
        }
        Form::Board => cells.iter().any(|&cell| cell > 1),
        Form::List => true,
    };
    match cells[..] {
        [value] => Piece::Lone(value.into()),
        _ if is_list => Piece::List(cells),
        _ => Piece::Row(cells),
    }
}

/// The `2 7 6` of `2 7 6 = 15`, `2 7 6 -> 15` or `2 7 6 (sum: 15)`.
fn before_its_sum(text: &str) -> Option<&str> {
    let (row, rest) = text.split_at(text.find(|c: char| c.is_alphabetic() || "=:->→".contains(c))?);
    let sum = cell(rest.trim_matches(|c: char| !c.is_ascii_digit())).ok()?;
    let mut cells = numbers(row).ok()?;
    cells.push(sum);
    ends_in_its_sum(&cells).then_some(row)
}

/// Whether the last number is the sum of three or more before it. No row of a magic square is so.
pub(crate) fn ends_in_its_sum(cells: &[u32]) -> bool {
    cells.split_last().is_some_and(|(&last, row)| {
        row.len() > 2 && row.iter().map(|&cell| u64::from(cell)).sum::<u64>() == u64::from(last)
    })
}

/// Whether the numbers are sums of the lines of a magic square, as a program prints them beside it.
fn are_sums(cells: &[u32]) -> bool {
    let is_sum_of =
        |n: u64| n * (n * n + 1) / 2 == u64::from(cells[0]) && cells.len() as u64 <= 2 * n + 2;
    // The sum of a larger order is no u32.
    cells.len() > 1 && cells.iter().all(|&cell| cell == cells[0]) && (3..2048).any(is_sum_of)
}
