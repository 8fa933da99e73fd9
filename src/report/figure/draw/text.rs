//! Text for an SVG, which can neither measure it nor wrap it.

use unicode_width::UnicodeWidthChar;

use crate::text::printable;

/// In pixels.
pub(super) const FONT_SIZE: f64 = 13.0;
/// Bold letters are this much wider.
pub(super) const BOLD: f64 = 1.13;
/// A word of more pixels is cut into pieces of [`PIECE`] characters.
const WIDEST_WORD: f64 = 170.0;
const PIECE: usize = 4;
/// The characters that end a word.
pub(super) const SEPARATORS: [char; 5] = [' ', '+', '-', '_', '/'];

/// Spells out the characters that XML forbids: the control characters, U+FFFE and U+FFFF.
pub(super) fn legible(text: &str) -> String {
    printable(text)
        .replace('\u{fffe}', "\\u{fffe}")
        .replace('\u{ffff}', "\\u{ffff}")
}

/// About the pixels that it takes in DejaVu Sans. That is wider than Helvetica and Arial, and
/// stands in for them on a Linux that has neither.
pub(super) fn width(text: &str) -> f64 {
    let ems = text.chars().map(|c| match c {
        'i' | 'j' | 'l' | 'I' => 0.29,
        ' ' | '.' | ',' | ':' | '/' => 0.33,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.39,
        'c' | 's' | 'z' | '_' => 0.54,
        'w' | '+' | '=' | '<' | '>' | '#' | '&' | '^' | '~' | '×' => 0.84,
        'm' | 'M' | 'W' | '%' | '@' | '…' | 'ж' | 'ш' | 'щ' | 'ю' => 1.0,
        _ if c.is_uppercase() => 0.78,
        _ if c.is_ascii() => 0.64,
        _ => [0.0, 0.68, 1.1][c.width().unwrap_or(1).min(2)],
    });
    FONT_SIZE * ems.sum::<f64>()
}

/// The text in pieces, between which it may be wrapped or shortened.
pub(super) fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for word in text.split_inclusive(SEPARATORS) {
        let mut start = 0;
        if width(word) > WIDEST_WORD {
            // An accent stays with its letter.
            let letters = word.char_indices().filter(|it| it.1.width() != Some(0));
            for (at, _) in letters.step_by(PIECE).skip(1) {
                words.push(&word[start..at]);
                start = at;
            }
        }
        words.push(&word[start..]);
    }
    words
}

/// Lines of at most `room` pixels.
pub(super) fn wrapped(text: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    // A line ends after a space or a `+` if it can, so that a name or a setting stays whole.
    for phrase in text.split_inclusive([' ', '+']) {
        let pieces = match width(phrase) <= room {
            true => vec![phrase],
            false => words(phrase),
        };
        for piece in pieces {
            match lines.last_mut() {
                Some(line) if width(line) + width(piece.trim_end()) <= room => *line += piece,
                _ => lines.push(piece.to_owned()),
            }
        }
    }
    lines
}
