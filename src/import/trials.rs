//! Trials, a row each, from our own CSVs or from anything like them.

use super::columns::ColumnRoles;
use super::layout::Layout;
use super::names::{Counted, key};
use super::notes::Notes;
use super::prose;
use super::selection::Selection;
use super::table::Table;
use super::text::Text;
use crate::algorithm::{Outcome, Trial};
use crate::error::Result;
use crate::text::count::{self, is_number};
use crate::text::digits;

#[derive(Debug)]
pub(crate) struct TrialRow<'a> {
    /// The label, or else one like `ALGORITHM+n=N` from the columns that name it, or else empty.
    pub(crate) case: &'a str,
    /// The place of that case in the file, from 0 in the order of their first rows.
    pub(crate) place: usize,
    /// The seed and the trial's number.
    pub(crate) identity: Option<(u64, u64)>,
    /// With [`Selection::one_count`], only the outcome is filled in.
    pub(crate) trial: Trial,
    pub(crate) evaluations: Option<u64>,
    /// The number in the column [`Selection::metric`].
    pub(crate) metric: Option<f64>,
    /// The number in the column [`Selection::objective`].
    pub(crate) value: Option<f64>,
    /// The first count that the file has a column for, if this row knows it.
    pub(crate) count: (Counted, Option<u64>),
    /// Whether the file has a column for tries, for steps, and for those of the last try.
    pub(crate) columns: [bool; 3],
    pub(crate) has_outcome: bool,
    pub(crate) line: u64,
}

/// Shows `visit` each row, and stops at its first error.
pub(crate) fn read_trials(
    text: Text,
    selection: &Selection,
    notes: &mut Notes,
    visit: &mut dyn FnMut(&TrialRow<'_>) -> Result<()>,
) -> Result<()> {
    let mut table = open(text, selection, notes)?;
    let mut columns = ColumnRoles::of(&mut table, selection)?;
    let (first, [tries, restarts, steps]) = (columns.first_count(), columns.counts);
    let counted = first.map_or(Counted::Tries, |(counted, _)| counted);
    let given = [tries.or(restarts), steps, columns.last_try_steps].map(|at| at.is_some());
    table.watch_totals_of(first.map(|(_, at)| at));
    while table.advance()? {
        let place = columns.cases.place(&table, selection)?;
        let mut outcome = columns.outcomes.read(&table)?;
        let mut read = |at| count_in(&mut table, at, &columns, &mut outcome);
        let counts = [
            read(tries)?,
            read(restarts)?,
            read(steps)?,
            read(columns.last_try_steps)?,
        ];
        let number = |at| digits(table.bytes(at));
        let mut row = TrialRow {
            case: &columns.cases.labels[place],
            place,
            identity: (columns.identity).and_then(|(seed, trial)| number(seed).zip(number(trial))),
            trial: Trial {
                outcome,
                tries: None,
                steps: None,
                last_try_steps: None,
                nanos: None,
            },
            evaluations: None,
            metric: None,
            value: columns.objective.map_or(Ok(None), |at| table.real(at))?,
            count: (counted, counts[counted as usize]),
            columns: given,
            has_outcome: columns.outcomes.column.is_some(),
            line: table.line,
        };
        if !selection.one_count {
            fill(&mut row.trial, counts, table.has_rounded())
                .map_err(|cause| table.error(cause))?;
            row.trial.nanos = cost_in(&mut table, columns.seconds, Table::nanos);
            row.evaluations = cost_in(&mut table, columns.evaluations, |table, at| {
                digits(table.bytes(at)).or_else(|| count::value(&table.text(at), table.thousands))
            });
            row.metric = cost_in(&mut table, columns.metric, |table, at| {
                table.real(at).ok().flatten()
            });
        }
        visit(&row)?;
    }
    if columns.cases.labels.is_empty() {
        return Err(table.place.error(format_args!(
            "it has no rows ({}); give one number a line, or a table with a row for each trial",
            table.listed_names()
        )));
    }
    Ok(())
}

/// A file is read as sentences if they give more counts than it has rows as a table.
fn open<'a>(text: Text, selection: &Selection, notes: &'a mut Notes) -> Result<Table<'a>> {
    let wants =
        |name: &str| selection.wants(name) || selection.names(name) || key(name) == "seconds";
    let layout = Layout::of(&text, &wants);
    let has_count = |line: &str| !is_number(line) && !prose::numbers(line, selection).is_empty();
    let sentences = text
        .head()
        .take(1000)
        .filter(|line| has_count(line))
        .count();
    let is_table = layout.as_ref().is_ok_and(|layout| {
        let is_wanted = |&at: &usize| layout.names.len() == 1 || wants(&layout.names[at]);
        let counting = Vec::from_iter((0..layout.names.len()).filter(is_wanted));
        let is_row = |row: &&Vec<String>| {
            counting
                .iter()
                .any(|&at| row.get(at).is_some_and(|c| is_number(c)))
        };
        let rows = layout.first.iter().take(1000).filter(is_row).count();
        rows > sentences || rows == sentences && !layout.names.iter().any(|name| has_count(name))
    });
    let (text, layout) = if selection.pattern.is_some() || sentences > 0 && !is_table {
        prose::table(text, selection, notes)?
    } else {
        (text, layout?)
    };
    Ok(Table::new(text, layout, notes))
}

#[inline(always)]
fn count_in(
    table: &mut Table<'_>,
    column: Option<usize>,
    columns: &ColumnRoles,
    outcome: &mut Outcome,
) -> Result<Option<u64>> {
    let Some(at) = column else { return Ok(None) };
    match digits(table.bytes(at)) {
        None => known(table, at, columns, outcome),
        plain => Ok(plain),
    }
}

/// A cost that is not known leaves its case unranked, but the row still counts.
#[inline(always)]
fn cost_in<'a, T>(
    table: &mut Table<'a>,
    column: Option<usize>,
    read: impl Fn(&Table<'a>, usize) -> Option<T>,
) -> Option<T> {
    let at = column?;
    let cost = read(table, at);
    if cost.is_none() && !table.bytes(at).is_empty() {
        let kind = "is no plain number, so its case has no cost in that column";
        let text = table.text(at).into_owned();
        table.notes.add(table.line, &text, kind);
    }
    cost
}

/// A count that is not plain digits, unless it is not known. −1 also says that the trial met its limit.
#[cold]
fn known(
    table: &mut Table<'_>,
    at: usize,
    columns: &ColumnRoles,
    outcome: &mut Outcome,
) -> Result<Option<u64>> {
    let (text, is_solved) = (
        table.text(at).replace('−', "-"),
        *outcome == Outcome::Solved,
    );
    if text.parse() == Ok(-1.0) && !(is_solved && columns.outcomes.column.is_some()) {
        table.notes.add(
            table.line,
            &text,
            "was taken for a trial that gave up at its limit",
        );
        *outcome = if is_solved {
            Outcome::MaxTries
        } else {
            *outcome
        };
    } else if !text.is_empty() || is_solved && !columns.is_ours {
        return table.count(at).map(Some);
    }
    Ok(None)
}

#[inline]
fn fill(trial: &mut Trial, counts: [Option<u64>; 4], is_rounded: bool) -> Result<(), &'static str> {
    let [tries, restarts, steps, last_try_steps] = counts;
    let from_restarts = restarts.map(|restarts| restarts.saturating_add(1));
    let tries = tries.or(from_restarts);
    (trial.tries, trial.steps) = (tries, steps);
    trial.last_try_steps = steps
        .and(last_try_steps)
        .or(steps.filter(|_| tries == Some(1)));
    if tries == Some(0) {
        Err("tries is 0, but the last try counts too; if these are restarts, add --counts restarts")
    } else if from_restarts.is_some() && from_restarts != tries && !is_rounded {
        Err("restarts is not tries - 1; correct the row, or choose one of the two with --column")
    } else if trial.last_try_steps > steps {
        Err("last_try_steps is more than steps; correct the row, or delete it")
    } else {
        Ok(())
    }
}
