//! What a folder's trials and counts come to.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::family::{self, Family};
use super::files::{self, TRIALS};
use super::{Manifest, Marks, TrialFile, counts, remains};
use crate::algorithm::{Mark, Outcome};
use crate::error::{Error, Result};
use crate::experiment::{CasePlan, Claim, Plan};
use crate::pool::{cores, with_pool};
use crate::stats::{Accumulator, Estimate, Reported, Summary, Verdict};

pub(crate) struct Results {
    pub(crate) plan: Plan,
    /// For each case of the plan, the summary of its trials before the first gap.
    pub(crate) summaries: Vec<Arc<Summary>>,
    /// For each enumeration of the plan that is finished, its counts by first cell.
    pub(crate) counts: Vec<Option<Vec<u64>>>,
    pub(crate) marks: Marks,
    /// All families; but [`read_with`](Self::read_with) reads only those that a claim names.
    pub(crate) families: Vec<Family>,
}

type Summarise<'a, T> = dyn Fn(&Plan, &CasePlan, &TrialFile) -> Result<(Summary, T)> + Sync + 'a;

/// A claim beside what was measured.
#[derive(serde::Serialize)]
pub(crate) struct Finding {
    pub(crate) case: String,
    pub(crate) statistic: String,
    pub(crate) reported: Reported,
    pub(crate) reported_by: String,
    pub(crate) measured: Estimate,
    pub(crate) verdict: Verdict,
}

/// An enumeration's solutions, once they are counted.
#[derive(serde::Serialize)]
pub(crate) struct Count {
    pub(crate) enumeration: String,
    pub(crate) count: Option<u64>,
    /// Whether this is only one shard's part of the count.
    pub(crate) partial: bool,
}

impl Results {
    /// Summarises a folder from its trials, whether or not it is finished. It writes nothing.
    pub(crate) fn read(dir: &Path) -> Result<Self> {
        let read = Self::read_with(dir, &|plan, case, file| {
            let mut accumulator = Accumulator::with_columns(&plan.columns);
            file.each_row(u64::MAX, |row| accumulator.push_row(&row))?;
            let again = &mut file.first(accumulator.trials());
            Ok((accumulator.summary(&case.basis(), again)?, ()))
        });
        read?.0.with_families(dir, |_| true)
    }

    /// [`read`](Self::read), for whoever learns more from the same pass over each case's rows.
    /// The cases are read in parallel, and what is learnt of each is returned in their order.
    pub(crate) fn read_with<T: Send>(
        dir: &Path,
        summarise: &Summarise<'_, T>,
    ) -> Result<(Self, Vec<T>)> {
        let Manifest {
            plan,
            marks,
            sittings,
            ..
        } = Manifest::read(dir)?;
        let has_ended = sittings.iter().any(|run| run.wall_seconds.is_some());
        refuse_lost_files(dir, &plan, has_ended)?;
        let read = plan.cases.par_iter().map(|case| {
            let (summary, more) = summarise(&plan, case, &TrialFile::new(dir, &plan, case))?;
            Ok((Arc::new(summary), more))
        });
        // Rayon would stop at any error. The first in order is the same on every run.
        let threads = cores().min(plan.cases.len());
        let read: Vec<Result<_>> = with_pool(threads, |pool| pool.install(|| read.collect()))?;
        let (summaries, learnt) = read.into_iter().collect::<Result<_>>()?;
        let results = Self {
            summaries,
            counts: plan
                .enumerations
                .iter()
                .map(|e| counts::read(dir, e))
                .collect::<Result<_>>()?,
            plan,
            marks,
            families: Vec::new(),
        };
        let claimed =
            BTreeSet::from_iter(results.plan.claims.iter().map(|claim| claim.case.clone()));
        Ok((
            results.with_families(dir, |label| claimed.contains(label))?,
            learnt,
        ))
    }

    pub(super) fn with_families(
        self,
        dir: &Path,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let families = family::read(dir, &self.plan, &self.summaries, is_wanted)?;
        Ok(Self { families, ..self })
    }

    /// Whether the case at this place in the plan has all its trials.
    pub(crate) fn is_complete(&self, case: usize) -> bool {
        self.summaries[case].trials >= self.plan.shard.share(self.plan.cases[case].trials)
    }

    pub(crate) fn totals(&self) -> Vec<Count> {
        let sum = |counts: &Vec<u64>| counts.iter().copied().fold(0, u64::saturating_add);
        let enumerations = self.plan.enumerations.iter().zip(&self.counts);
        let totals = enumerations.map(|(enumeration, counts)| Count {
            enumeration: enumeration.label.clone(),
            count: counts.as_ref().map(sum),
            partial: self.plan.shard.of > 1,
        });
        totals.collect()
    }

    pub(crate) fn findings(&self) -> Vec<Finding> {
        let labels = self.plan.cases.iter().map(|case| &case.label);
        let of_cases = labels.zip(self.summaries.iter().map(Arc::as_ref));
        let of_families = self.families.iter().map(|it| (&it.label, &it.summary));
        let summaries: HashMap<&String, &Summary> = of_cases.chain(of_families).collect();
        let totals = self.totals();
        let estimate = |claim: &Claim| {
            if let Some(summary) = summaries.get(&claim.case) {
                return summary.named(&claim.statistic);
            }
            let is_whole = |total: &&Count| total.enumeration == claim.case && !total.partial;
            let count = Some(totals.iter().find(is_whole)?.count? as f64);
            Some(Estimate {
                value: count,
                low: count,
                high: count,
                exact: count,
                too_few: false,
            })
        };
        let findings = self.plan.claims.iter().map(|claim| {
            let measured = estimate(claim).unwrap_or_default();
            Finding {
                case: claim.case.clone(),
                statistic: claim.statistic.clone(),
                reported: claim.reported,
                reported_by: claim.source.clone(),
                measured,
                verdict: claim.reported.verdict(&measured),
            }
        });
        findings.collect()
    }

    /// Whether the case at this place in the plan has solved trials that no checker has seen.
    pub(crate) fn has_unchecked(&self, case: usize) -> bool {
        let planned = &self.plan.cases[case];
        let has_checker = (planned.program.iter()).any(|it| !it.definition.check.is_empty());
        let is_marked = self.marks.has(&planned.label, Mark::Unchecked);
        self.summaries[case].solved > 0 && !has_checker && (planned.problem.is_none() || is_marked)
    }
}

/// Whether there is a result folder here, and it has a crashed trial before any gap.
pub(crate) fn has_crashed(dir: &Path) -> Result<bool> {
    let is_faulty = |case: &Arc<Summary>| case.count(Outcome::Crashed) > 0;
    Ok(Manifest::find(dir)?.is_some() && Results::read(dir)?.summaries.iter().any(is_faulty))
}

/// A run that was stopped as it began may not have made a case's CSV yet. Any other is lost. A run
/// that was killed later has left its first summary, which it wrote once it had made them all.
fn refuse_lost_files(dir: &Path, plan: &Plan, has_a_run_ended: bool) -> Result<()> {
    let path = |label: &String| files::csv(dir, TRIALS, label);
    let labels = plan.cases.iter().map(|case| &case.label);
    let mut lost: BTreeSet<&String> = labels.filter(|label| !path(label).exists()).collect();
    if !lost.is_empty() {
        match remains::summarised(dir) {
            Some(cases) => lost.retain(|label| {
                cases
                    .get(*label)
                    .is_some_and(|&has_rows| has_rows || !has_a_run_ended)
            }),
            None => lost.retain(|_| has_a_run_ended),
        }
    }
    let others = match lost.len() {
        0 => return Ok(()),
        1 => "is".to_owned(),
        all => format!("and {} more files of trials are", all - 1),
    };
    let first = lost.first().map(|label| path(label)).unwrap_or_default();
    Err(Error::Input(format!(
        "{} {others} gone; restore them, or run the experiment again to make them anew",
        first.display()
    )))
}
