//! The cells of a row, as they are written and read: numbers, its curve and its solution.

use std::io::Write;

use crate::algorithm::{Point, Solution};
use crate::text::count::digits;
use crate::text::spreadsheet_safe;

const BILLION: u64 = 1_000_000_000;

/// A count, and the byte that follows it.
#[inline(always)]
pub(super) fn push_count(text: &mut Vec<u8>, count: u64, end: u8) {
    // Most counts have a digit or two, which a call to copy them would dwarf.
    match count as u8 {
        one if count < 10 => text.extend_from_slice(&[b'0' + one, end]),
        two if count < 100 => text.extend_from_slice(&[b'0' + two / 10, b'0' + two % 10, end]),
        _ => {
            text.extend_from_slice(itoa::Buffer::new().format(count).as_bytes());
            text.push(end);
        }
    }
}

/// Like [`push_count`], but an unknown count is an empty cell.
#[inline(always)]
pub(super) fn push_known(text: &mut Vec<u8>, count: Option<u64>, end: u8) {
    match count {
        Some(count) => push_count(text, count, end),
        None => text.push(end),
    }
}

/// Writes nanoseconds as seconds, with nine decimals.
pub(super) fn push_nanos(text: &mut Vec<u8>, nanos: u64) {
    let _ = write!(text, "{}.{:09}", nanos / BILLION, nanos % BILLION);
}

pub(super) fn nanos(field: &[u8]) -> Option<u64> {
    let (seconds, fraction) = field.split_at(field.len().checked_sub(10)?);
    let nanos = digits(fraction.strip_prefix(b".")?)?;
    whole(seconds)?.checked_mul(BILLION)?.checked_add(nanos)
}

/// Each point is `SECONDS:STEPS:EVALUATIONS:VALUE`, and a space stands between two.
pub(super) fn push_curve(text: &mut Vec<u8>, points: &[Point]) {
    for point in points {
        if let Some(nanos) = point.nanos {
            push_nanos(text, nanos);
        }
        text.push(b':');
        push_known(text, point.steps, b':');
        push_known(text, point.evaluations, b':');
        push_real(text, Some(point.value), b' ');
    }
    text.pop_if(|_| !points.is_empty());
}

/// Writes the shortest plain form. Most values are whole, and those are several times as fast.
#[inline(always)]
pub(super) fn push_real(text: &mut Vec<u8>, value: Option<f64>, end: u8) {
    match value {
        Some(real) if real < 1e15 && (real as u64 as f64).to_bits() == real.to_bits() => {
            push_count(text, real as u64, end);
        }
        Some(real) => drop(write!(text, "{real}{}", char::from(end))),
        None => text.push(end),
    }
}

pub(super) fn curve(field: &[u8]) -> Option<Vec<Point>> {
    let point = |text: &[u8]| {
        let mut parts = text.split(|&byte| byte == b':');
        let point = Point {
            nanos: known(parts.next()?, nanos)?,
            steps: known(parts.next()?, whole)?,
            evaluations: known(parts.next()?, whole)?,
            value: real(parts.next()?)?,
        };
        parts.next().is_none().then_some(point)
    };
    match field {
        [] => Some(Vec::new()),
        _ => field.split(|&byte| byte == b' ').map(point).collect(),
    }
}

/// Text always stands in quotation marks, and so is told from cells.
pub(super) fn push_solution(text: &mut Vec<u8>, solution: &Solution) {
    match solution {
        Solution::Cells(cells) => {
            cells
                .iter()
                .for_each(|&cell| push_count(text, cell.into(), b' '));
            text.pop_if(|_| !cells.is_empty());
        }
        Solution::Text(printed) => {
            let _ = write!(
                text,
                "\"{}\"",
                spreadsheet_safe(printed).replace('"', "\"\"")
            );
        }
    }
}

pub(super) fn solution(field: &[u8]) -> Option<Solution> {
    Some(match field {
        [] => Solution::default(),
        [b'"', inner @ .., b'"'] => {
            Solution::Text(str::from_utf8(inner).ok()?.replace("\"\"", "\""))
        }
        _ => {
            let cells = field.split(|&byte| byte == b' ');
            Solution::Cells(Option::from_iter(
                cells.map(|cell| whole(cell)?.try_into().ok()),
            )?)
        }
    })
}

pub(super) fn real(field: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(field).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}

/// A field that is empty if its value is not known.
pub(super) fn known<T>(field: &[u8], read: impl Fn(&[u8]) -> Option<T>) -> Option<Option<T>> {
    if field.is_empty() {
        Some(None)
    } else {
        read(field).map(Some)
    }
}

/// A number as the writer writes it: no sign, and no 0 in front.
pub(super) fn whole(field: &[u8]) -> Option<u64> {
    // No count reaches 19 digits.
    let is_ours = !matches!(field, [b'0', _, ..]) && field.len() < 19;
    digits(field).filter(|_| is_ours)
}
