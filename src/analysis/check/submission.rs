//! The rows of a file or a program, as samples that can be held against cases.

use super::rows::SampleRows;
use crate::algorithm::Outcome;
use crate::analysis::with_notes;
use crate::error::{Error, Result};
use crate::experiment::Case;
use crate::import::{Counted, Selection, Text, TrialRow, read_trials};
use crate::runner::Listener;
use crate::stats::Sample;

/// Stands for the count of a trial that gave up without telling it.
pub(super) const AT_LIMIT: u64 = u64::MAX;

/// A file or a program, and one group of its rows if it has groups.
#[derive(Clone, serde::Serialize)]
pub(crate) struct Name {
    pub(crate) file: String,
    pub(crate) group: Option<String>,
}

/// A sample that gets no verdict, and why.
pub(crate) type Unjudged = (Name, Error);

impl From<String> for Name {
    fn from(file: String) -> Self {
        Self { file, group: None }
    }
}

impl Name {
    fn says(&self, text: &str) -> String {
        let group = self.group.iter().map(|group| format!("{group}: "));
        format!("{}: {}{text}", self.file, String::from_iter(group))
    }

    pub(super) fn refused(&self, cause: &str) -> Unjudged {
        (self.clone(), Error::Input(self.says(cause)))
    }
}

pub(super) struct Submission {
    pub(super) name: Name,
    pub(super) counted: Counted,
    /// The count of every row, if they are three or more, all solved, and all the same.
    pub(super) constant: Option<u64>,
    /// The place of each case that it can be held against, and its rows under that case's limit.
    /// Never empty.
    pub(super) candidates: Vec<(usize, Sample)>,
}

#[derive(Default)]
struct Group {
    label: String,
    rows: SampleRows,
    /// The first row that no law of ours has a place for.
    obstacle: Option<String>,
}

pub(super) fn read(
    text: Text,
    selection: &Selection,
    cases: &[Case],
    listener: &mut dyn Listener,
) -> Result<Vec<Result<Submission, Unjudged>>> {
    let (file, mut groups) = (text.name(), Vec::<Group>::new());
    let (mut counted, mut has_outcome) = (Counted::Tries, false);
    let mut visit = |row: &TrialRow<'_>| {
        if row.place == groups.len() {
            groups.push(Group {
                label: row.case.into(),
                ..Group::default()
            });
            (counted, has_outcome) = (row.count.0, row.has_outcome);
        }
        groups[row.place].push(row);
        Ok(())
    };
    with_notes(&file, listener, |notes| {
        read_trials(text, selection, notes, &mut visit)
    })?;
    let are_named = groups.len() > 1 || !selection.by.is_empty();
    let submission = |group: Group| {
        let name = Name {
            file: file.clone(),
            group: Some(group.label).filter(|label| are_named && !label.is_empty()),
        };
        if let Some(cause) = group.obstacle {
            return Err(name.refused(&cause));
        }
        Submission::new(name, (counted, has_outcome), group.rows, cases, listener)
    };
    Ok(groups.into_iter().map(submission).collect())
}

impl Group {
    #[inline]
    fn push(&mut self, row: &TrialRow<'_>) {
        let ((counted, count), outcome) = (row.count, row.trial.outcome);
        let is_fit = match outcome {
            Outcome::MaxTries | Outcome::MaxSteps | Outcome::GaveUp => true,
            Outcome::Solved | Outcome::MaxSeconds => count.is_some(),
            Outcome::Wrong | Outcome::Crashed | Outcome::MaxMemory => false,
        };
        if !is_fit && self.obstacle.is_none() {
            let (line, outcome) = (row.line, outcome.name());
            let lacking = count.map_or(format!(" and no count of {}", counted.name()), |_| {
                String::new()
            });
            self.obstacle = Some(format!(
                "line {line} has the outcome {outcome}{lacking}, and the other rows alone would mislead; mend the program or its limit"
            ));
        }
        self.rows.push(
            count.unwrap_or(AT_LIMIT),
            outcome == Outcome::Solved,
            row.identity,
        );
    }
}

impl Submission {
    pub(super) fn new(
        name: Name,
        (counted, has_outcome): (Counted, bool),
        mut rows: SampleRows,
        cases: &[Case],
        listener: &mut dyn Listener,
    ) -> Result<Self, Unjudged> {
        if let Some((first, copies)) = rows.drop_copies() {
            listener.warn(name.says(&format!(
                "{copies} of its rows repeat earlier trials, from row {} on; each trial was counted once",
                first + 1
            )));
        }
        if name.group.is_some() && rows.counts.len() == 1 {
            listener.warn(
                name.says("it has only one row; if that is a slip for another name, correct it"),
            );
        }
        let SampleRows {
            mut counts, solved, ..
        } = rows;
        let unsolved = solved.iter().filter(|solved| !**solved).count() as u64;
        let is_constant =
            counts.len() > 2 && unsolved == 0 && counts.iter().all(|&count| count == counts[0]);
        let (constant, has_untold) = (is_constant.then_some(counts[0]), counts.contains(&AT_LIMIT));
        let limits = cases
            .iter()
            .map(|case| limit(case, counted, unsolved > 0, has_untold));
        let limits: Vec<Result<u64, String>> = limits.collect();
        let Some(last) = limits.iter().rposition(Result::is_ok) else {
            return Err(name.refused(limits[0].as_ref().expect_err("none is fit")));
        };
        let sample = |(place, limit): (usize, Result<u64, String>)| {
            let limit = limit.ok()?;
            let mut counts = if place == last {
                std::mem::take(&mut counts)
            } else {
                counts.clone()
            };
            counts
                .iter_mut()
                .filter(|count| **count == AT_LIMIT)
                .for_each(|count| *count = limit);
            Some((
                place,
                Sample::new(counts, (has_outcome || has_untold).then_some(unsolved)),
            ))
        };
        let candidates = limits.into_iter().enumerate().filter_map(sample).collect();
        Ok(Self {
            name,
            counted,
            constant,
            candidates,
        })
    }
}

/// [`Selection::is_only_limit`] under all these cases.
pub(super) fn is_only_limit(cases: &[Case]) -> [bool; 3] {
    let other = |case: &Case, counted| match counted {
        Counted::Tries | Counted::Restarts => case.limits.max_steps,
        Counted::Steps => case.limits.max_tries,
    };
    Counted::ALL.map(|counted| cases.iter().all(|case| other(case, counted).is_none()))
}

/// The count of a trial that gave up under this case, or why the sample cannot be held against it.
fn limit(
    case: &Case,
    counted: Counted,
    has_unsolved: bool,
    has_untold: bool,
) -> Result<u64, String> {
    let Case { label, limits, .. } = case;
    match (counted, limits.max_tries, limits.max_steps) {
        (Counted::Steps, ..) if !case.entry.takes_steps => Err(format!(
            "it counts steps, but {label} takes none; if they are tries, add --counts tries"
        )),
        (_, None, None) if has_unsolved => Err(format!(
            "it has unsolved rows, but {label} has no limit; add yours, like +max_tries=1000"
        )),
        (Counted::Tries, Some(limit), None) | (Counted::Steps, None, Some(limit)) => Ok(limit),
        (Counted::Restarts, Some(limit), None) => Ok(limit - 1),
        _ if has_untold => Err(format!(
            "its unsolved rows have no {}, and the limits of {label} do not tell them; print them, with a column `solved`",
            counted.name()
        )),
        _ => Ok(AT_LIMIT),
    }
}
