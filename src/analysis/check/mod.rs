//! Does somebody's own program behave like one of our algorithms?

mod command;
mod reference;
mod rows;
mod runs;
mod submission;

use std::path::PathBuf;

pub(crate) use command::{Command, Commands};
use reference::References;
use submission::Submission;
pub(crate) use submission::{Name, Unjudged};

use crate::error::Result;
use crate::experiment::Case;
use crate::import::{Selection, Text, name_of};
use crate::runner::{Listener, Runner};
use crate::stats::{Estimate, FALSE_ALARMS, Fit, adjusted_for_many};

pub(crate) struct Check<'a> {
    /// Matching one is enough.
    pub(crate) cases: &'a [Case],
    pub(crate) selection: Selection,
    /// The runner, seed and number of the reference trials that `check` makes itself.
    pub(crate) runner: &'a Runner,
    pub(crate) seed: u64,
    pub(crate) trials: Option<u64>,
}

/// How a submission compares with the case that it fits best.
#[derive(serde::Serialize)]
pub(crate) struct Judgement {
    #[serde(flatten)]
    pub(crate) name: Name,
    pub(crate) counts: &'static str,
    pub(crate) rows: u64,
    pub(crate) against: String,
    pub(crate) verdict: &'static str,
    /// Corrected for the number of submissions.
    pub(crate) p: f64,
    pub(crate) mean: Estimate,
    pub(crate) expected: Estimate,
    pub(crate) ratio: Estimate,
    /// `None` where the law is exact.
    pub(crate) own_trials: Option<u64>,
    /// The ratios, below and above 1, that so many rows would show four times in five.
    pub(crate) detectable: Option<(f64, f64)>,
    /// −1 if every count seems one too low, 1 if one too high.
    pub(crate) miscount: Option<i64>,
    pub(crate) tests: Fit,
    /// The count of every row, where so many equal ones mean a fixed seed.
    #[serde(skip)]
    pub(crate) fixed_count: Option<u64>,
}

impl Judgement {
    pub(crate) fn differs(&self) -> bool {
        self.p < FALSE_ALARMS
    }
}

impl Check<'_> {
    pub(crate) fn judge(
        &self,
        paths: &[PathBuf],
        commands: &Commands,
        listener: &mut dyn Listener,
    ) -> Result<(Vec<Judgement>, Vec<Unjudged>)> {
        let selection = Selection {
            one_count: true,
            is_only_limit: submission::is_only_limit(self.cases),
            ..self.selection.clone()
        };
        let (mut submissions, mut unjudged) = (Vec::new(), Vec::new());
        for path in paths {
            let read = Text::open(path)
                .and_then(|text| submission::read(text, &selection, self.cases, listener));
            for found in read.unwrap_or_else(|error| vec![Err((name_of(path).into(), error))]) {
                match found {
                    Ok(submission) => submissions.push(submission),
                    Err(refusal) => unjudged.push(refusal),
                }
            }
        }
        let of_files = submissions.len();
        for (command, found) in commands
            .all
            .iter()
            .zip(commands.submissions(self, listener)?)
        {
            match found {
                Ok(submission) => submissions.push(submission),
                Err(error) => unjudged.push((command.name().to_owned().into(), error)),
            }
        }
        let references = References::make(self, &submissions, listener)?;
        // A program with a fixed seed has made one trial. A file is judged by what it holds.
        let is_fixed = |found: &mut Submission| references.fixed_count(found).is_some();
        let fixed = submissions.extract_if(of_files.., is_fixed);
        unjudged
            .extend(fixed.filter_map(|found| Some(has_fixed_seed(&found.name, found.constant?))));
        let judge = |submission| references.judge(submission, submissions.len());
        let mut judgements: Vec<Judgement> = submissions.iter().map(judge).collect();
        let alone: Vec<f64> = judgements.iter().map(|judgement| judgement.p).collect();
        for (judgement, p) in judgements.iter_mut().zip(adjusted_for_many(&alone)) {
            judgement.p = p;
            if judgement.differs() {
                judgement.verdict = "different";
            } else {
                judgement.miscount = None;
            }
        }
        // But a fixed seed never passes.
        judgements.retain(|judgement| {
            let count = judgement.fixed_count.filter(|_| !judgement.differs());
            unjudged.extend(count.map(|count| has_fixed_seed(&judgement.name, count)));
            count.is_none()
        });
        Ok((judgements, unjudged))
    }
}

fn has_fixed_seed(name: &Name, count: u64) -> Unjudged {
    name.refused(&format!(
        "every trial has the same count, {count}, so the program has a fixed seed; seed it from the system, not by a constant; if its seed is the clock, run it with --command and --spacing 1"
    ))
}
