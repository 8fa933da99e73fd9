//! The column that says how each trial ended. Without one, every trial was solved.

use std::collections::HashSet;

use super::names::{Phrase, is_measure, is_residual, key};
use super::notes::quote;
use super::table::Table;
use crate::algorithm::Outcome;
use crate::error::Result;
use crate::text::count;

#[derive(Default)]
pub(super) struct Outcomes {
    pub(super) column: Option<usize>,
    /// The one value that means solved, if the user named it.
    solved: Option<String>,
    /// If no column has outcomes, the columns in which anything but 0 may mean unsolved.
    residuals: Vec<usize>,
}

impl Outcomes {
    /// Finds the column by the `flag`, by a name of ours, or else among the `free` columns.
    /// `limited` is the column of counts, if only a limit on them leaves a trial unsolved.
    pub(super) fn of(
        table: &Table<'_>,
        flag: Option<&str>,
        free: &[usize],
        limited: Option<usize>,
    ) -> Result<Self> {
        let (name, value) = flag.and_then(|flag| flag.split_once('=')).unzip();
        let ours = ["outcome", "solved", "success"].map(|name| table.column(name).transpose());
        let column = match name.or(flag) {
            Some(name) if table.is_none(name) => None,
            Some(name) => Some(table.named(name, "--outcome")?),
            None => match ours.into_iter().flatten().next() {
                Some(found) => Some(found?),
                None => suggested(table, free, limited)?,
            },
        };
        let may_tell =
            |&at: &usize| column.is_none() && flag.is_none() && may_be_residual(table, at);
        Ok(Self {
            column,
            residuals: free.iter().copied().filter(may_tell).collect(),
            solved: value.map(|value| value.trim().to_lowercase()),
        })
    }

    #[inline]
    pub(super) fn read(&self, table: &Table<'_>) -> Result<Outcome> {
        match self.column {
            None if self.residuals.is_empty() => Ok(Outcome::Solved),
            None => self.unless_in_doubt(table),
            Some(at) if self.solved.is_none() && table.bytes(at) == b"solved" => {
                Ok(Outcome::Solved)
            }
            Some(at) => self.read_any(table, at),
        }
    }

    fn unless_in_doubt(&self, table: &Table<'_>) -> Result<Outcome> {
        let is_left = |&&at: &&usize| {
            count::real(&table.text(at), table.thousands).is_some_and(|left| left != 0.0)
        };
        let Some(&at) = self.residuals.iter().find(is_left) else {
            return Ok(Outcome::Solved);
        };
        let flag = quote(&format!("--outcome {}=0", table.names[at]));
        Err(table.cell_error(
            at,
            &format!(
                "may mean that the trial is unsolved; if so add {flag}, and if not --outcome none"
            ),
        ))
    }

    fn read_any(&self, table: &Table<'_>, at: usize) -> Result<Outcome> {
        let is_ours = |outcome: &Outcome| outcome.name().as_bytes() == table.bytes(at);
        let spelled = || answer(&table.text(at)).or_else(|| worded(&table.text(at)));
        // A spreadsheet may save 0 as 0.0.
        let number = |text: &str| count::real(text, table.thousands);
        let is_same = |a: &str, b: &str| a == b || number(a).is_some_and(|a| number(b) == Some(a));
        let found = match &self.solved {
            Some(solved) if is_same(solved, &table.text(at).to_lowercase()) => {
                Some(Outcome::Solved)
            }
            Some(_) => Some(Outcome::MaxTries),
            None => Outcome::ALL.into_iter().find(is_ours).or_else(spelled),
        };
        let cause = "is no outcome; name the value that means solved, with --outcome COLUMN=VALUE";
        found.ok_or_else(|| table.cell_error(at, cause))
    }
}

/// The column whose cells or name say that it is the one. Any other that splits the rows in two
/// could be, and either way round.
fn suggested(table: &Table<'_>, free: &[usize], limited: Option<usize>) -> Result<Option<usize>> {
    let (mut sure, mut doubtful) = (Vec::new(), Vec::new());
    for &at in free {
        let (name, (values, _)) = (Phrase::new(&table.names[at]), table.variety(at));
        let all = |read: fn(&str) -> Option<Outcome>| {
            values > 0 && table.first(at).all(|cell| read(cell).is_some())
        };
        let are_answers = all(answer) && !is_measure(&table.names[at]);
        let are_words = !table.first(at).any(|cell| cell.contains(char::is_numeric));
        let endings = "solved success successful succeeded found solution goal reached converged";
        let asks = endings.split(' ').any(|word| name.key.ends_with(word));
        let is_denied = name.key.starts_with("no") || name.has("unsolved unsucce notfound");
        let is_telling = asks
            || name.has(
                "solved succe found solution goal status result outcome fail stuck timeout gaveup",
            );
        // A column of remarks may say `ok` now and then.
        let has_failures = table
            .first(at)
            .any(|cell| worded(cell) != Some(Outcome::Solved));
        if all(worded) && has_failures || are_answers && asks && !is_denied {
            sure.push(at);
        } else if values == 2
            && (are_answers && are_words || is_telling && (are_answers || are_words))
            && limited.is_none_or(|counts| marks_a_limit(table, at, counts))
        {
            doubtful.push(at);
        }
    }
    let readings = |at: usize| {
        table
            .first(at)
            .map(|cell| answer(cell).or_else(|| worded(cell)))
    };
    sure.dedup_by(|a, b| readings(*a).eq(readings(*b)));
    match (&sure[..], sure.first().or(doubtful.first())) {
        (&[only], _) => Ok(Some(only)),
        (_, None) => Ok(None),
        (_, Some(&at)) => Err(table.error(format_args!(
            "{} may say which trials were solved; add {} with the value that means solved, or --outcome none",
            quote(&table.names[at]),
            quote(&format!("--outcome {}=VALUE", table.names[at]))
        ))),
    }
}

/// A name like `conflicts` could also count work, but then it is hardly ever 0.
fn may_be_residual(table: &Table<'_>, column: usize) -> bool {
    let name = Phrase::new(&table.names[column]);
    let is_zero = |cell| count::real(cell, table.thousands) == Some(0.0);
    is_residual(&table.names[column])
        && (name.key == "h"
            || name.has_word("final end left remaining")
            || table.first(column).any(is_zero))
}

/// Whether some value of the column comes only with the greatest of the `counts`, or with none.
fn marks_a_limit(table: &Table<'_>, column: usize, counts: usize) -> bool {
    let rows = table.first.iter().filter_map(|row| {
        let count = count::value(row.get(counts)?, table.thousands);
        Some((row.get(column)?.to_lowercase(), count))
    });
    let rows: Vec<_> = rows.filter(|row| !row.0.is_empty()).collect();
    let most = rows.iter().filter_map(|row| row.1).max();
    let short = rows.iter().filter(|row| row.1.is_some() && row.1 < most);
    let short: HashSet<&String> = short.map(|row| &row.0).collect();
    rows.iter().any(|row| !short.contains(&row.0))
}

/// An outcome in words that need no heading.
fn worded(cell: &str) -> Option<Outcome> {
    match &*key(cell) {
        "success" | "succeeded" | "found" | "ok" => Some(Outcome::Solved),
        "unsolved" | "stuck" | "failed" | "failure" | "fail" => Some(Outcome::MaxTries),
        "notfound" | "notsolved" | "nosolution" => Some(Outcome::MaxTries),
        "timeout" => Some(Outcome::MaxSeconds),
        other => Outcome::ALL
            .into_iter()
            .find(|ours| key(ours.name()) == other),
    }
}

/// An answer to "was it solved?".
fn answer(cell: &str) -> Option<Outcome> {
    match cell.to_lowercase().trim_end_matches(['.', '!']) {
        "true" | "yes" | "y" | "1" | "1.0" => Some(Outcome::Solved),
        "false" | "no" | "n" | "0" | "0.0" => Some(Outcome::MaxTries),
        _ => None,
    }
}
