//! What makes a folder's rows again: its experiment file, and the arguments of `run`.

use std::collections::HashMap;
use std::path::Path;

use super::experiment::{entries, experiment, flags, with_a_question_for_all};
use crate::algorithm::{Entry, Metric, Objective};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::experiment::{CasePlan, Plan, Shard};
use crate::program::Template;
use crate::store::Manifest;

pub(crate) struct Recipe {
    /// The text of the experiment file.
    pub(crate) file: String,
    /// The words that `run` needs beside that file.
    pub(crate) flags: Vec<String>,
    pub(crate) has_programs: bool,
    /// Whether any is a function given to Python's `lasvegas.run`, which only that can start.
    pub(crate) has_functions: bool,
    seed: u64,
    shard: Shard,
    /// For each algorithm that the catalog has, the flags that give it the folder's columns.
    column_flags: HashMap<String, Vec<String>>,
}

impl Recipe {
    pub(crate) fn read(dir: &Path, catalog: &Catalog) -> Result<Self> {
        let plan = with_a_question_for_all(Manifest::read(dir)?.plan, catalog);
        let flags = flags(&plan, catalog);
        let words = flags.iter().flat_map(|flag| flag.split(' '));
        Ok(Self {
            // The file's comments repeat the warnings.
            file: experiment(dir, catalog, &mut ())?,
            flags: words.map(str::to_owned).collect(),
            has_programs: plan.programs().next().is_some(),
            has_functions: plan
                .programs()
                .any(|(_, it)| is_function(&it.definition.command)),
            seed: plan.seed,
            shard: plan.shard,
            column_flags: entries(&plan, catalog)
                .map(|entry| (entry.name.to_string(), column_flags(&plan, entry)))
                .collect(),
        })
    }

    /// The arguments of `run` that make one case again, which has so many `rows`. A program needs
    /// the file.
    pub(crate) fn of_case(&self, case: &CasePlan, rows: u64) -> Option<Vec<String>> {
        if case.program.is_some() {
            return None;
        }
        let mut words = vec!["--algorithm".to_owned(), case.algorithm.clone()];
        for setting in case.label.split('+').skip(1) {
            words.extend(match setting.strip_prefix("n=") {
                Some(n) => ["-n", n].map(String::from),
                None => ["--set", setting].map(String::from),
            });
        }
        // A later run may have asked for fewer trials than the folder holds.
        let held = rows
            .checked_sub(1)
            .map_or(0, |last| self.shard.number(last) + 1);
        words.extend(["--trials".to_owned(), case.trials.max(held).to_string()]);
        words.extend(["--seed".to_owned(), self.seed.to_string()]);
        words.extend_from_slice(self.column_flags.get(&case.algorithm)?);
        if self.shard != Shard::WHOLE {
            words.extend(["--shard".to_owned(), self.shard.to_string()]);
        }
        Some(words)
    }
}

/// Such a worker is given `NAME@HASH`, where that of an experiment file is given `MODULE:FUNCTION`.
fn is_function(command: &[Template]) -> bool {
    let mut pairs = command.windows(2);
    pairs.any(|pair| pair[0].source() == "lasvegas.worker" && pair[1].source().contains('@'))
}

/// A column that only other cases fill needs no flag, and `run` would refuse `--curves` for it.
fn column_flags(plan: &Plan, entry: &Entry) -> Vec<String> {
    let columns = &plan.columns;
    let is_tracked = |objective: &&_| {
        let mut metrics = entry.metrics.iter();
        metrics.any(|metric| Objective::is_tracked_by(objective, metric))
    };
    let curve = columns.curve.as_ref().filter(is_tracked);
    let comes_with_curve = |metric: &Metric| {
        curve.is_some_and(|it| it.name == metric.name || *metric == Metric::EVALUATIONS)
    };
    let needs_flag =
        |metric: &Metric| columns.metric(metric.name).is_some() && !comes_with_curve(metric);
    let mut flags = Vec::new();
    if columns.seconds {
        flags.push("--timing".to_owned());
    }
    if entry.metrics.iter().any(needs_flag) {
        flags.push("--metrics".to_owned());
    }
    match (curve, &plan.objective) {
        (Some(_), Some(it)) => flags.extend([format!("--{}", it.verb()), it.name.clone()]),
        (Some(_), None) => flags.push("--curves".to_owned()),
        (None, _) => {}
    }
    if columns.solution {
        flags.push("--solutions".to_owned());
    }
    flags
}
