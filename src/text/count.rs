//! A whole number as programs, spreadsheets and people write it: in a file, a flag or a report.

use std::borrow::Cow;

/// Marks that only ever group digits.
const GROUPERS: [char; 7] = [' ', '_', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}'];

/// Why a text is no count, as the end of a sentence that starts with the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NoCount {
    #[error("is not a number; correct it, or delete the row")]
    NotANumber,
    #[error("is not a whole number; give each trial's own count, not an average")]
    NotWhole,
    #[error("is negative; correct it, or delete the row")]
    Negative,
    #[error("is too large for a count; correct it, or delete the row")]
    TooLarge,
    #[error(
        "could have decimals or thousands; save the numbers without a thousands separator or decimals"
    )]
    Ambiguous,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Count {
    pub(crate) value: u64,
    /// An exponent stands for digits that the text does not give.
    pub(crate) rounded: bool,
}

/// Which of `,` and `.` a file is known to put between thousands. It decides `45.360`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thousands(Option<char>);

impl Thousands {
    pub(crate) const COMMA: Self = Self(Some(','));
    pub(crate) const UNKNOWN: Self = Self(None);

    /// A cell like `1.234.567` or `1.234,5` settles it. Failing that it is the comma,
    /// except between semicolons, which spreadsheets write where the comma is the decimal mark.
    pub(crate) fn of<'a>(mut cells: impl Iterator<Item = &'a str>, semicolons: bool) -> Self {
        let shown = cells.find_map(|cell| {
            let groups = |&mark: &char| match cell.split_once(if mark == ',' { '.' } else { ',' }) {
                Some((whole, fraction)) => has_thousands(whole, mark) && is_digits(fraction),
                None => cell.matches(mark).count() > 1 && has_thousands(cell, mark),
            };
            [',', '.'].into_iter().find(groups)
        });
        Self(shown.or((!semicolons).then_some(',')))
    }
}

/// Whether the text is some kind of number, even one that is no count.
pub(crate) fn is_number(text: &str) -> bool {
    parse(text, Thousands::UNKNOWN) != Err(NoCount::NotANumber)
}

/// Plain digits, as programs write them. Up to 19 cannot overflow.
#[inline]
pub(crate) fn digits(bytes: &[u8]) -> Option<u64> {
    if bytes.is_empty() || bytes.len() > 19 {
        return None;
    }
    bytes.iter().try_fold(0, |value, byte| {
        let digit = byte.wrapping_sub(b'0');
        (digit < 10).then(|| value * 10 + u64::from(digit))
    })
}

/// Plain digits with up to nine decimals, the usual form of a time.
#[inline]
pub(crate) fn billionths(bytes: &[u8]) -> Option<u64> {
    let (whole, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'.')?);
    let unit = 10_u64.pow(10_usize.checked_sub(rest.len())? as u32);
    let fraction = digits(&rest[1..])? * unit;
    digits(whole)?
        .checked_mul(1_000_000_000)?
        .checked_add(fraction)
}

/// `5080320`, `5,080,320`, `5 080 320`, `45360.0` or `4.536e4`, exactly: no float is involved.
pub(crate) fn parse(text: &str, thousands: Thousands) -> Result<Count, NoCount> {
    let text = text.trim();
    if let Some(value) = digits(text.as_bytes()) {
        return Ok(Count {
            value,
            rounded: false,
        });
    }
    let text = &*narrowed(text);
    let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
        Some((mantissa, power)) => (
            mantissa,
            Some(power.parse::<i16>().or(Err(NoCount::NotANumber))?),
        ),
        None => (unsigned, None),
    };
    let (whole, fraction) = split(mantissa, exponent.is_some(), thousands)?;
    let grouped = |mark| has_thousands(whole, mark);
    let is_whole = is_digits(whole) || GROUPERS.into_iter().chain([',', '.']).any(grouped);
    if !is_whole || !(fraction.is_empty() || is_digits(fraction)) {
        return Err(NoCount::NotANumber);
    }
    if text.starts_with(['-', '−']) && mantissa.contains(|c| matches!(c, '1'..='9')) {
        return Err(NoCount::Negative);
    }
    let mut figures = whole.replace(|c: char| !c.is_ascii_digit(), "") + fraction;
    let zeros = i64::from(exponent.unwrap_or(0)) - fraction.len() as i64;
    for _ in zeros..0 {
        if figures.pop().is_some_and(|last| last != '0') {
            return Err(NoCount::NotWhole);
        }
    }
    let padded = figures.bytes().chain((0..zeros).map(|_| b'0'));
    let value = { padded }.try_fold(0_u64, |value, digit| {
        value.checked_mul(10)?.checked_add(u64::from(digit - b'0'))
    });
    Ok(Count {
        value: value.ok_or(NoCount::TooLarge)?,
        rounded: zeros > 0,
    })
}

/// The value of a count, where it does not matter why a text is none.
#[inline]
pub(crate) fn value(text: &str, thousands: Thousands) -> Option<u64> {
    parse(text, thousands).ok().map(|count| count.value)
}

/// Any finite number, with either decimal mark. `1.250` has decimals unless the file is known to
/// put points between thousands.
pub(crate) fn real(text: &str, thousands: Thousands) -> Option<f64> {
    let mut text = narrowed(text.trim()).replace('−', "-");
    let is_grouping = |&mark: &char| {
        let mut parts = text
            .trim_start_matches('-')
            .split(|c| c != mark && ".,".contains(c));
        parts.next().is_some_and(|whole| has_thousands(whole, mark))
    };
    // Of a point and a comma, the first can only stand between thousands.
    let marks = || text.chars().filter(|c| ".,".contains(*c));
    let first = marks().next().filter(|&first| marks().any(|c| c != first));
    if let Some(mark) = first
        .or(thousands.0)
        .into_iter()
        .chain(GROUPERS)
        .find(is_grouping)
    {
        text = text.replace(mark, "");
    }
    text.replace(',', ".")
        .parse()
        .ok()
        .filter(|x: &f64| x.is_finite())
}

/// The text with ASCII for the full-width digits and marks of East Asian keyboards.
fn narrowed(text: &str) -> Cow<'_, str> {
    let narrow = |c: char| match c {
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        _ => c,
    };
    match text.is_ascii() {
        true => text.into(),
        false => text.chars().map(narrow).collect(),
    }
}

/// The parts before and after the decimal mark.
fn split(text: &str, exponent: bool, thousands: Thousands) -> Result<(&str, &str), NoCount> {
    let Some(at) = text.rfind([',', '.']) else {
        return Ok((text, ""));
    };
    let mark = char::from(text.as_bytes()[at]);
    let (whole, fraction) = (&text[..at], &text[at + 1..]);
    if whole.contains(mark) {
        return Ok((text, ""));
    }
    match thousands.0 {
        _ if exponent || !has_thousands(text, mark) => Ok((whole, fraction)),
        Some(known) if known == mark => Ok((text, "")),
        _ => Err(NoCount::Ambiguous),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Digits in threes as in 5,080,320, or as India writes it, 50,80,320.
fn has_thousands(text: &str, mark: char) -> bool {
    is_grouped_by(text.trim(), mark, 3) || mark == ',' && is_grouped_by(text.trim(), mark, 2)
}

/// Whether the text is digits in threes, like `1,000,000`.
pub(crate) fn is_grouped(text: &str, mark: char) -> bool {
    is_grouped_by(text, mark, 3)
}

/// Like [`is_grouped`], with `size` digits in every group but the last: India writes 10,00,000.
fn is_grouped_by(text: &str, mark: char, size: usize) -> bool {
    let groups: Vec<&str> = text.split(mark).collect();
    let [first, middle @ .., last] = &groups[..] else {
        return false;
    };
    (groups.iter()).all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && (1..=size).contains(&first.len())
        && !first.starts_with('0')
        && middle.iter().all(|group| group.len() == size)
        && last.len() == 3
}
