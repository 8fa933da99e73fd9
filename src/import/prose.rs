//! A file of sentences, made into a table with a column for each name.

use super::layout::{Layout, NONE};
use super::names::{Counted, Phrase, TALLIES, has_residual, is_among, is_residual, key};
use super::notes::Notes;
use super::selection::Selection;
use super::sentences::{counts, is_failure, is_plural, mentions, stem};
use super::text::Text;
use crate::error::Result;

const MOST_COLUMNS: usize = 100;
const NOT_TAKEN: &str = "was not taken for a trial's count; if it is, add --column or --pattern";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Count,
    /// A flag names it.
    Asked,
    /// Like the `h=2` beside a count, it may tell that the trial is unsolved.
    Residual,
}

/// The numbers that have one name.
struct Column {
    name: String,
    stem: String,
    role: Role,
    cells: Vec<Cell>,
}

struct Cell {
    line: u64,
    number: String,
    /// Its line tells of a failure.
    failed: bool,
    /// A singular stands before it, as in `Step 3`.
    is_ordinal: bool,
}

/// Each number in the line that belongs in the table, after its role and its name.
pub(super) fn numbers<'a>(
    line: &'a str,
    selection: &'a Selection,
) -> Vec<(Role, &'a str, &'a str)> {
    let counts = counts(line, selection).into_iter();
    let mut found = Vec::from_iter(counts.map(|(name, number)| (Role::Count, name, number)));
    let may_be_unsolved = selection.outcome.is_none() && !found.is_empty() && {
        let phrase = Phrase::new(line);
        has_residual(&phrase) && !phrase.has("solved success")
    };
    if selection.pattern.is_some() || !may_be_unsolved && selection.named().next().is_none() {
        return found;
    }
    let is_other = |name: &str| selection.names(name) || may_be_unsolved && is_residual(name);
    let mut others = mentions(line, &|name| is_other(name) || selection.wants(name));
    others.retain(|&(name, number)| {
        is_other(name) && !found.iter().any(|count| std::ptr::eq(count.2, number))
    });
    let (asked, mut residuals): (Vec<_>, Vec<_>) = others
        .into_iter()
        .partition(|(name, _)| selection.names(name));
    for (name, number) in asked {
        found.push((Role::Asked, name, number));
    }
    // In `h=7 to h=0`, the last is what was left.
    if let Some((name, number)) = residuals.pop() {
        found.push((Role::Residual, name, number));
    }
    found
}

/// Rewrites the sentences as a table. Each row stays on its line, so that messages are right.
pub(super) fn table(
    text: Text,
    selection: &Selection,
    notes: &mut Notes,
) -> Result<(Text, Layout)> {
    let place = text.place.clone();
    let (mut columns, verdicts) = collect(text, selection, notes)?;
    columns
        .iter_mut()
        .for_each(|column| column.drop_progress(notes));
    let is_outdone = Vec::from_iter(columns.iter().map(|a| columns.iter().any(|b| b.outdoes(a))));
    let mut is_outdone = is_outdone.into_iter();
    for other in columns.extract_if(.., |_| is_outdone.next() == Some(true)) {
        notes.add(other.cells[0].line, &other.name, NOT_TAKEN);
    }
    if columns.is_empty() {
        return Err(place.error("no line has a match for --pattern; correct it"));
    }
    // A residual belongs to the trial on its line, so it comes last there and starts no row.
    columns.sort_by_key(|column| column.role == Role::Residual);
    let cells = (columns.iter().enumerate())
        .flat_map(|(at, column)| column.cells.iter().map(move |cell| (at, cell)));
    let mut cells = Vec::from_iter(cells);
    cells.sort_by_key(|(_, cell)| cell.line);
    // Each row's line, its numbers, and whether it failed.
    let (mut rows, mut last_line) = (Vec::<(u64, Vec<&str>, bool)>::new(), 0);
    for (at, cell) in cells {
        if columns[at].role != Role::Residual {
            if rows.last().is_none_or(|(_, row, _)| !row[at].is_empty()) {
                rows.push((cell.line, vec![""; columns.len()], false));
            }
            last_line = cell.line;
        }
        if let Some((_, row, failed)) = rows.last_mut().filter(|_| cell.line == last_line) {
            row[at] = &cell.number;
            *failed |= cell.failed;
        }
    }
    // They may stand before the counts or after them, so only one for each trial tells whose is which.
    if verdicts.len() == rows.len() {
        (rows.iter_mut().zip(verdicts)).for_each(|(row, (_, failed))| row.2 |= failed);
    } else if let Some(&(line, _)) = verdicts.iter().find(|(_, failed)| *failed) {
        let cause = "this could tell of the trial before it or of the next; print `solved` for every trial, or on the line of its count";
        return Err(place.error_at(line, cause));
    }
    let has_failures = rows.iter().any(|(.., failed)| *failed);
    let (mut text, mut lines) = (String::new(), 1);
    for (line, mut row, failed) in rows {
        if has_failures {
            row.push(if failed { "unsolved" } else { "solved" });
        }
        text.extend((lines..line).map(|_| '\n'));
        text += &(row.join(&char::from(NONE).to_string()) + "\n");
        lines = lines.max(line) + 1;
    }
    let mut names = Vec::from_iter(columns.into_iter().map(|column| column.name));
    if has_failures {
        names.push("outcome".into());
    }
    let text = Text::in_memory(place, text);
    let layout = Layout::named(&text, names, NONE);
    Ok((text, layout))
}

/// A line like `solved: false` that holds no count: its number, and whether it tells of a failure.
type Verdict = (u64, bool);

fn collect(
    text: Text,
    selection: &Selection,
    notes: &mut Notes,
) -> Result<(Vec<Column>, Vec<Verdict>)> {
    let mut verdicts = Vec::new();
    let (place, mut columns, mut skipped) = (text.place.clone(), Vec::<Column>::new(), 0);
    text.each_line(|line, text| {
        let (found, failed) = (numbers(text, selection), is_failure(text));
        if found.is_empty() && is_among(&key(text), "solvedtrue solvedyes solvedfalse solvedno") {
            verdicts.push((line, failed));
        } else if found.is_empty() && failed {
            let kind = "has no count, and was skipped; print -1 for a trial that gave up";
            notes.add(line, text, kind);
        } else if found.is_empty() && !key(text).is_empty() {
            skipped += 1;
        }
        for (role, name, number) in found {
            let stem = stem(name);
            let at = columns
                .iter()
                .position(|column| column.stem == stem)
                .unwrap_or(columns.len());
            if at == MOST_COLUMNS {
                let cause = "too many names could be a count's; choose one with --pattern";
                return Err(place.error_at(line, cause));
            } else if at == columns.len() {
                columns.push(Column {
                    name: String::new(),
                    stem,
                    role,
                    cells: Vec::new(),
                });
            }
            if name.len() > columns[at].name.len() {
                columns[at].name = name.into();
            }
            let is_ordinal = !is_plural(name) && name.as_ptr() < number.as_ptr();
            let number = number.replace(['"', NONE.into()], " ");
            columns[at].cells.push(Cell {
                line,
                number,
                failed,
                is_ordinal,
            });
        }
        Ok(())
    })?;
    if skipped > 0 {
        notes
            .reading
            .push(format!("skipped the lines without a count: {skipped}"));
    }
    Ok((columns, verdicts))
}

impl Column {
    /// Beside `Steps: 22`, a `Step 3` only tells how far a trial is.
    fn drop_progress(&mut self, notes: &mut Notes) {
        let is_progress = |cell: &&Cell| cell.is_ordinal && !is_among(&cell.number, "0 1");
        if let Some(cell) = self
            .cells
            .iter()
            .find(is_progress)
            .filter(|_| is_plural(&self.name))
        {
            notes.add(
                cell.line,
                &format!("{} {}", self.stem, cell.number),
                NOT_TAKEN,
            );
            self.cells.retain(|cell| !cell.is_ordinal);
        }
    }

    /// Whether `other` is left out in favour of this one.
    fn outdoes(&self, other: &Self) -> bool {
        let kinds = [self, other].map(|column| Counted::suggested_by(&column.name));
        let merit = |column: &Self| (is_plural(&column.name), column.cells.len());
        let solved = |column: &Self| column.cells.iter().filter(|cell| !cell.failed).count();
        match kinds {
            // A `Total steps` that comes once sums up the file.
            [Some(own), Some(theirs)] if own == theirs => merit(self) > merit(other),
            // A `Restart 3` that comes more often than the trials end only tells how far one is.
            [Some(_), Some(_)] => {
                !is_plural(&other.name)
                    && !Phrase::new(&other.name).has_word(TALLIES)
                    && (2..solved(other)).contains(&solved(self))
            }
            _ => false,
        }
    }
}
