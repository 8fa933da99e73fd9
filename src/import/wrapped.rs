//! Lists that a program wrapped over several lines, as NumPy, Node and indented JSON do.

use super::text::{LONGEST_LINE, Text};
use crate::algorithm::Form;
use crate::error::Result;
use crate::text::typed::cells;

const CLOSING: [char; 3] = [']', ')', '}'];

/// [`Text::each_line`], but a list of numbers in brackets is one line, however it is wrapped.
pub(super) fn each_joined_line(
    text: Text,
    form: Form,
    mut visit: impl FnMut(u64, &str) -> Result<()>,
) -> Result<()> {
    // The lines of a list that is still open, and the number of the first.
    let (mut open, mut first) = (String::new(), 0);
    text.each_line(|line, text| {
        if !open.is_empty() {
            let rest = text.trim_start_matches(is_in_list);
            if rest.starts_with(CLOSING) {
                let list = std::mem::take(&mut open) + text;
                let is_table = is_table(&list[..list.len() - rest.len()], form);
                let lines = if is_table {
                    list
                } else {
                    list.replace('\n', " ")
                };
                return each_of(&lines, first, &mut visit);
            } else if !rest.is_empty() || open.len() > LONGEST_LINE {
                each_of(&std::mem::take(&mut open), first, &mut visit)?;
            }
        }
        if open.is_empty() {
            let opening = memchr::memrchr3(b'[', b'(', b'{', text.as_bytes());
            let stays_open = opening.is_some_and(|at| text[at + 1..].chars().all(is_in_list));
            // In `0][0][1][0`, the brackets only stand between the cells.
            let starts_by_closing = text.trim_start_matches(is_in_list).starts_with(CLOSING);
            if !stays_open || starts_by_closing {
                return visit(line, text);
            }
            first = line;
        }
        open.extend([text, "\n"]);
        Ok(())
    })?;
    each_of(&open, first, &mut visit)
}

fn each_of(lines: &str, first: u64, visit: &mut impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
    (first..)
        .zip(lines.lines())
        .try_for_each(|(line, text)| visit(line, text))
}

fn is_in_list(c: char) -> bool {
    matches!(c, '0'..='9' | ',' | ' ' | '\t')
}

/// Whether the lines of `list`, after its opening bracket, are whole grids or each a whole list.
fn is_table(list: &str, form: Form) -> bool {
    let inside = list.rsplit(['[', '(', '{']).next().unwrap_or_default();
    let lines = inside.lines().filter_map(|line| cells(line).ok());
    let mut lines = lines.filter(|line| !line.is_empty());
    let (count, width) = (
        lines.clone().count(),
        lines.clone().next().map_or(0, |line| line.len()),
    );
    let is_row = |line: Vec<u32>| {
        line.len() == width && (form == Form::Square || line.iter().all(|&cell| cell <= 1))
    };
    let is_list = |mut line: Vec<u32>| {
        line.sort_unstable();
        line.len() > 3 && line[0] <= 1 && line.windows(2).all(|two| two[1] - two[0] == 1)
    };
    width > 1 && count.is_multiple_of(width) && lines.clone().all(is_row) || lines.all(is_list)
}
