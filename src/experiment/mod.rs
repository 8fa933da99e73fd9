//! TOML or flags in, validated cases, enumerations and claims out.

mod best_known;
mod case;
mod choice;
mod claim;
mod command;
mod document;
mod file;
pub(crate) mod label;
mod located;
mod plan;
mod program;
mod programs;
mod question;
mod shard;
mod sweep;
#[cfg(test)]
mod tests;
mod wildcards;

use std::collections::HashMap;

pub(crate) use best_known::{BestKnown, KnownValue, KnownValues};
pub(crate) use case::{AnyCase, Case};
pub(crate) use command::CommandText;
pub(crate) use document::{LARGEST_FILE, read_text};
pub(crate) use located::Located;
pub(crate) use plan::{CasePlan, Claim, EnumerationPlan, Plan, ProgramPlan, as_map};
pub(crate) use program::ProgramText;
pub(crate) use programs::Programs;
pub(crate) use question::{Wanted, objective};
pub(crate) use shard::Shard;
pub(crate) use sweep::Sweep;

use crate::algorithm::enumeration::{Counter, Enumerable};
use crate::algorithm::{Objective, Param};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::simd::Isa;

pub(crate) const MAX_CASES: usize = 100_000;
pub(crate) const MAX_TRIALS: u64 = 1_000_000_000_000;
pub(crate) const MAX_SEED: u64 = Param::MAX_COUNT;
const DEFAULT_TRIALS: u64 = 1000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Experiment {
    pub(crate) seed: u64,
    /// Each case with its number of trials. No two have the same label.
    pub(crate) cases: Vec<(AnyCase, u64)>,
    pub(crate) enumerations: Vec<Enumeration>,
    pub(crate) claims: Vec<Claim>,
    pub(crate) programs: Programs,
    /// What its cases are ranked by: the name of a cost, and the quality of their answers.
    pub(crate) cost: Option<String>,
    pub(crate) objective: Option<Objective>,
    pub(crate) best_known: Option<BestKnown>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Enumeration {
    pub(crate) enumerable: Enumerable,
    pub(crate) n: usize,
}

impl Experiment {
    /// The cases of one sweep, with the default seed and number of trials.
    pub(crate) fn from_sweep(sweep: &Sweep, programs: Programs, catalog: &Catalog) -> Result<Self> {
        let cases = sweep.cases(catalog, &programs, MAX_CASES)?;
        Ok(Self {
            cases: collapse(cases.into_iter().map(|case| (case, DEFAULT_TRIALS))),
            programs,
            ..Self::default()
        })
    }

    pub(crate) fn each_case(&self) -> impl Iterator<Item = &AnyCase> {
        self.cases.iter().map(|(case, _)| case)
    }

    pub(crate) fn check_seeds(&self) -> Result<()> {
        (self.cases.iter()).try_for_each(|(case, trials)| case.check_trials(*trials))
    }

    /// Applies `--seed` and `--trials`.
    pub(crate) fn overridden(mut self, seed: Option<u64>, trials: Option<u64>) -> Self {
        self.seed = seed.unwrap_or(self.seed);
        for (_, own) in &mut self.cases {
            *own = trials.unwrap_or(*own);
        }
        self
    }
}

/// Duplicates become one case, in the place of the first, with the most trials of any.
fn collapse(cases: impl IntoIterator<Item = (AnyCase, u64)>) -> Vec<(AnyCase, u64)> {
    let mut places = HashMap::new();
    let mut distinct: Vec<(AnyCase, u64)> = Vec::new();
    for (case, trials) in cases {
        let place = *places
            .entry(case.label().to_owned())
            .or_insert(distinct.len());
        match distinct.get_mut(place) {
            Some((_, most)) => *most = trials.max(*most),
            None => distinct.push((case, trials)),
        }
    }
    distinct
}

impl Enumeration {
    pub(crate) fn label(&self) -> String {
        format!("{}+n={}", self.enumerable.problem.name, self.n)
    }

    pub(crate) fn counter(&self, isa: Isa) -> Box<dyn Counter> {
        (self.enumerable.counter)(self.n, isa)
    }
}
