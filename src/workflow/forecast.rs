//! What a run would do, and what that should cost.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::Run;
use crate::algorithm::Outcome;
use crate::error::Result;
use crate::experiment::{Case, Plan};
use crate::runner::{Assignment, Listener, Task, Work, rate};
use crate::store::{self, TrialFile};

/// The time spent on measuring rates: for one case, at most and at least, and for all together.
const SAMPLE: Duration = Duration::from_millis(30);
const SHORTEST_SAMPLE: Duration = Duration::from_millis(2);
const ALL_SAMPLES: Duration = Duration::from_secs(2);

pub(crate) struct Forecast {
    /// For each case: the trials still to run, the mean tries of one, and the seconds of all.
    pub(crate) cases: Vec<(u64, Option<f64>, Option<f64>)>,
    /// The kernel that would run, as run.json would name it.
    pub(crate) kernel: String,
    /// The trials that the folder already holds.
    pub(crate) found: u64,
    /// The results that would first be deleted, in a few words.
    pub(crate) deleted: Option<String>,
}

impl Run<'_> {
    /// What [`perform`](Self::perform) would do. It writes nothing.
    pub(crate) fn forecast(&self, listener: &mut dyn Listener) -> Result<Forecast> {
        let (plan, runner, cases) = (self.plan, self.fitted_runner()?.0, &self.experiment.cases);
        self.check_cases()?;
        let held = store::admit(self.out, plan, self.force)?;
        let expected: Vec<_> = cases
            .iter()
            .map(|(case, _)| case.algorithm()?.expected_tries())
            .collect();
        let sample = SAMPLE.min(ALL_SAMPLES / expected.iter().flatten().count().max(1) as u32);
        let (mut jobs, mut left, mut found) = (Vec::new(), Vec::new(), 0);
        let kept = held.as_ref().filter(|_| !self.force).map(|held| &held.plan);
        let labels: HashSet<&str> = kept.into_iter().flat_map(Plan::labels).collect();
        for (place, ((case, _), planned)) in cases.iter().zip(&plan.cases).enumerate() {
            let mut trials = plan.shard.share(planned.trials);
            if let Some(held) = kept
                && labels.contains(&*planned.label)
            {
                let mut done = 0;
                TrialFile::new(self.out, held, planned).each_row(trials, |row| {
                    done +=
                        u64::from(!self.retries_crashed || row.trial.outcome != Outcome::Crashed);
                })?;
                (found, trials) = (found + done, trials - done);
            }
            left.push(trials);
            let todo = Vec::from_iter(Some(0..trials));
            jobs.extend(case.algorithm().map(|case| Assignment {
                task: Task::Trials(case),
                place,
                todo,
                rivals: None,
            }));
        }
        let work = Work {
            seed: plan.seed,
            shard: plan.shard,
            columns: plan.columns.clone(),
            keeps_output: false,
            jobs,
        };
        let (on_cards, kernel) = runner.probe_cards(&work, listener)?;
        // Setting a kernel up takes time too, so a long sweep's later cases borrow an earlier rate.
        let (started, mut rates) = (Instant::now(), HashMap::new());
        let mut on_cores = |case: &'_ Case| {
            let kind = (case.entry.name.clone(), case.n);
            if started.elapsed() < ALL_SAMPLES / 2 || !rates.contains_key(&kind) {
                rates.insert(
                    kind.clone(),
                    rate(case, runner.kernel, sample.max(SHORTEST_SAMPLE)),
                );
            }
            rates[&kind] * runner.threads as f64
        };
        let mut costs = Vec::new();
        for (place, (trials, tries)) in left.into_iter().zip(expected).enumerate() {
            let seconds = match (cases[place].0.algorithm(), tries) {
                _ if trials == 0 => Some(0.0),
                (Some(case), Some(tries)) => {
                    let rate = on_cards.get(&place).copied();
                    Some(trials as f64 * tries / rate.unwrap_or_else(|| on_cores(case)))
                }
                _ => None,
            };
            costs.push((trials, tries, seconds));
        }
        Ok(Forecast {
            cases: costs,
            kernel,
            found,
            deleted: held.filter(|_| self.force).map(|held| held.plan.contents()),
        })
    }
}
