//! The laws that submissions are held against: exact ones, or trials run for the purpose.

use std::collections::HashMap;

use super::submission::Submission;
use super::{Check, Judgement};
use crate::algorithm::{Outcome, Row, Trial};
use crate::error::Result;
use crate::experiment::Case;
use crate::import::Counted;
use crate::runner::{Listener, Task, Work};
use crate::stats::{FALSE_ALARMS, Law, Sample};

pub(super) struct References<'a> {
    cases: &'a [Case],
    /// The law for each case, by its index, and each kind of count.
    laws: HashMap<(usize, Counted), Law>,
}

impl<'a> References<'a> {
    /// Runs a case only if some submission needs a law of it that is not exact.
    pub(super) fn make(
        check: &Check<'a>,
        submissions: &[Submission],
        listener: &mut dyn Listener,
    ) -> Result<Self> {
        let most_rows = submissions
            .iter()
            .map(|found| found.candidates[0].1.rows())
            .max();
        let enough = (10 * most_rows.unwrap_or(0)).clamp(2000, 200_000);
        let (cases, trials) = (check.cases, check.trials.unwrap_or(enough));
        let mut laws = HashMap::new();
        for (place, case) in cases.iter().enumerate() {
            let mut rows = Vec::new();
            for counted in Counted::ALL {
                let needs = |s: &Submission| {
                    s.counted == counted && s.candidates.iter().any(|(at, _)| *at == place)
                };
                if !submissions.iter().any(needs) {
                    continue;
                }
                let exact = exact_law(case, counted);
                if exact.is_none() && rows.is_empty() {
                    let work = Work::single(check.seed, Task::Trials(case), 0..trials);
                    rows = check.runner.collect(&work, listener)?;
                }
                laws.insert(
                    (place, counted),
                    exact.unwrap_or_else(|| simulated(&rows, counted)),
                );
            }
        }
        Ok(Self { cases, laws })
    }

    /// The count of every row, if no case would give so many equal ones.
    pub(super) fn fixed_count(&self, submission: &Submission) -> Option<u64> {
        let count = submission.constant?;
        let is_unlikely = |(place, sample): &(usize, Sample)| {
            let law = &self.laws[&(*place, submission.counted)];
            let most = self.cases[*place]
                .limits
                .max_tries
                .filter(|_| submission.counted != Counted::Steps);
            // The test sees little in a few rows, but large counts are not equal by chance.
            law.fit(sample).p < FALSE_ALARMS
                || count > 100 && most.is_none_or(|most| count + 1 < most)
        };
        submission
            .candidates
            .iter()
            .all(is_unlikely)
            .then_some(count)
    }

    /// The judgement against the case that fits best, as if `submission` were the only one of `all`
    /// but for the difference that it could show.
    pub(super) fn judge(&self, submission: &Submission, all: usize) -> Judgement {
        let (counted, fixed_count) = (&submission.counted, self.fixed_count(submission));
        let judgements = submission.candidates.iter().map(|&(place, ref sample)| {
            let (rows, mean) = (sample.rows(), sample.mean());
            let law = &self.laws[&(place, *counted)];
            let (tests, expected) = (law.fit(sample), law.mean());
            Judgement {
                name: submission.name.clone(),
                counts: counted.name(),
                rows,
                against: self.cases[place].label.clone(),
                verdict: "consistent",
                p: tests.p,
                mean,
                expected,
                ratio: mean.over(expected),
                own_trials: match law {
                    Law::Geometric { .. } => None,
                    Law::Simulated { trials, .. } => Some(trials.rows()),
                },
                detectable: law.detectable(rows, all),
                miscount: (tests.p < FALSE_ALARMS)
                    .then(|| law.miscount(sample))
                    .flatten(),
                tests,
                fixed_count,
            }
        });
        // Where nothing fits, p is often 0 for all: then the nearest law is the most telling.
        let merit = |j: &Judgement| (j.p, j.miscount.is_some(), -j.tests.distance);
        let best = judgements.reduce(|a, b| if merit(&b) > merit(&a) { b } else { a });
        best.expect("a submission has a candidate")
    }
}

fn least(counted: Counted) -> u64 {
    u64::from(counted == Counted::Tries)
}

fn exact_law(case: &Case, counted: Counted) -> Option<Law> {
    let chance = case.exact()?.try_success_rate;
    let applies = counted != Counted::Steps && case.limits.max_steps.is_none() && chance > 0.0;
    applies.then_some(Law::Geometric {
        chance,
        least: least(counted),
        max_tries: case.limits.max_tries,
    })
}

fn simulated(rows: &[Row], counted: Counted) -> Law {
    let count = |trial: Trial| match counted {
        Counted::Tries => trial.tries,
        Counted::Restarts => trial.restarts(),
        Counted::Steps => trial.steps,
    };
    let unsolved = rows
        .iter()
        .filter(|row| row.trial.outcome != Outcome::Solved)
        .count();
    let counts = rows.iter().filter_map(|row| count(row.trial)).collect();
    Law::Simulated {
        trials: Sample::new(counts, Some(unsolved as u64)),
        least: least(counted),
    }
}
