//! Whole trials, from our own per-trial CSVs or from anything like them.

use std::path::Path;

use super::layout::{Layout, key};
use super::notes::Notes;
use super::sample::Counted;
use super::table::Table;
use super::text::Text;
use crate::algorithm::{Outcome, Trial};
use crate::error::Result;
use crate::experiment::typed::printable;

/// What a file's columns tell of its trials. A row holds 1 try and 0 steps where they do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Known {
    pub(crate) tries: bool,
    pub(crate) steps: bool,
    pub(crate) last_try_steps: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TrialRow<'a> {
    /// The label, or else `ALGORITHM+n=N` from those columns, or else empty.
    pub(crate) case: &'a str,
    /// The seed and the trial's number.
    pub(crate) identity: Option<(u64, u64)>,
    pub(crate) trial: Trial,
    pub(crate) known: Known,
    pub(crate) line: u64,
}

/// The column that says how each trial ended. Without one, every trial was solved.
#[derive(Clone, Copy)]
pub(super) struct Outcomes(Option<usize>);

impl Outcomes {
    pub(super) fn of(table: &Table<'_>) -> Result<Self> {
        let mut column = None;
        for name in ["success", "solved", "outcome"] {
            column = table.column(name)?.or(column);
        }
        Ok(Self(column))
    }

    pub(super) fn are_given(self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub(super) fn read(self, table: &Table<'_>) -> Result<Outcome> {
        let Some(column) = self.0 else {
            return Ok(Outcome::Solved);
        };
        let is_ours = |outcome: &Outcome| outcome.name().as_bytes() == table.bytes(column);
        if let Some(outcome) = Outcome::ALL.into_iter().find(is_ours) {
            return Ok(outcome);
        }
        Ok(match key(&table.text(column)).as_str() {
            "solved" | "success" | "true" | "yes" | "1" => Outcome::Solved,
            "maxtries" | "unsolved" | "stuck" | "failed" | "failure" | "fail" => Outcome::MaxTries,
            "false" | "no" | "0" => Outcome::MaxTries,
            "maxsteps" => Outcome::MaxSteps,
            "maxseconds" | "timeout" => Outcome::MaxSeconds,
            _ => {
                let cause = "is no outcome; write solved, max_tries, max_steps or max_seconds";
                return Err(table.cell_error(column, cause));
            }
        })
    }
}

struct Columns {
    tries: Option<usize>,
    restarts: Option<usize>,
    steps: Option<usize>,
    last_try_steps: Option<usize>,
    outcomes: Outcomes,
}

/// Shows `visit` each row, and stops at its first error.
pub(crate) fn read_trials(
    path: &Path,
    notes: &mut Notes,
    visit: &mut dyn FnMut(TrialRow<'_>) -> Result<()>,
) -> Result<()> {
    let text = Text::open(path)?;
    let layout = Layout::of(&text, &|name| Counted::suggested_by(name).is_some())?;
    let mut table = Table::new(text, layout, notes);
    let columns = Columns::of(&mut table)?;
    let known = Known {
        tries: columns.tries.or(columns.restarts).is_some(),
        steps: columns.steps.is_some(),
        last_try_steps: columns.steps.and(columns.last_try_steps).is_some(),
    };
    let naming: Vec<usize> = match (table.column("case")?, table.column("algorithm")?) {
        (Some(case), _) => vec![case],
        (None, algorithm) => algorithm.into_iter().chain(table.column("n")?).collect(),
    };
    let size = table.column("n")?;
    let identity = table.column("seed")?.zip(table.column("trial")?);
    let (mut cells, mut case) = (vec![None; naming.len()], String::new());
    let mut rows = 0_u64;
    while table.advance()? {
        let is_same = |(cell, &at): (&Option<Vec<u8>>, _)| cell.as_deref() == Some(table.bytes(at));
        if !cells.iter().zip(&naming).all(is_same) {
            cells = naming
                .iter()
                .map(|&at| Some(table.bytes(at).to_vec()))
                .collect();
            case = label(&mut table, &naming, size)?;
        }
        let number = |column| super::count::digits(table.bytes(column));
        let identity = identity.and_then(|(seed, trial)| number(seed).zip(number(trial)));
        visit(TrialRow {
            case: &case,
            identity,
            trial: columns.trial(&mut table)?,
            known,
            line: table.line(),
        })?;
        rows += 1;
    }
    if rows == 0 {
        return Err(table.no_rows());
    }
    Ok(())
}

fn label(table: &mut Table<'_>, naming: &[usize], size: Option<usize>) -> Result<String> {
    let mut parts = Vec::new();
    for &column in naming {
        parts.push(if Some(column) == size {
            format!("n={}", table.count(column)?)
        } else if table.bytes(column).is_empty() {
            return Err(table.cell_error(column, "is empty; fill it in, or delete the column"));
        } else {
            printable(&table.text(column))
        });
    }
    Ok(parts.join("+"))
}

impl Columns {
    fn of(table: &mut Table<'_>) -> Result<Self> {
        table.refuse_summary()?;
        let mut columns = Self {
            tries: Counted::Tries.column(table)?,
            restarts: Counted::Restarts.column(table)?,
            steps: Counted::Steps.column(table)?,
            last_try_steps: table.column("last_try_steps")?,
            outcomes: Outcomes::of(table)?,
        };
        if columns
            .tries
            .or(columns.restarts)
            .or(columns.steps)
            .is_none()
        {
            columns.tries = table.only_column();
            if columns.tries.is_none() {
                return Err(table.error(format_args!(
                    "no column is named tries, restarts or steps: {}; rename one",
                    table.listed_names()
                )));
            }
        }
        Ok(columns)
    }

    #[inline]
    fn trial(&self, table: &mut Table<'_>) -> Result<Trial> {
        let mut count = |column: Option<usize>| column.map(|at| table.count(at)).transpose();
        let (tries, restarts) = (count(self.tries)?, count(self.restarts)?);
        let (steps, last_try_steps) = (count(self.steps)?, count(self.last_try_steps)?);
        let from_restarts = restarts.map(|restarts| restarts.saturating_add(1));
        let trial = Trial {
            outcome: self.outcomes.read(table)?,
            tries: tries.or(from_restarts).unwrap_or(1),
            steps: steps.unwrap_or(0),
            last_try_steps: steps.and(last_try_steps).or(steps).unwrap_or(0),
        };
        let cause = if trial.tries == 0 {
            "tries is 0, but the last try counts too; if these are restarts, name the column so"
        } else if from_restarts.is_some_and(|tries| tries != trial.tries) && !table.has_rounded() {
            "restarts is not tries - 1; correct the row, or delete one of the two columns"
        } else if trial.last_try_steps > trial.steps {
            "last_try_steps is more than steps; correct the row, or delete it"
        } else {
            return Ok(trial);
        };
        Err(table.error(cause))
    }
}
