//! The cases of a folder that differ only in their instance, summed up as one.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::TrialFile;
use crate::error::Result;
use crate::experiment::Plan;
use crate::stats::{Accumulator, Summary};

pub(crate) struct Family {
    /// The label of its cases, without the instance.
    pub(crate) label: String,
    /// The indices of its cases in the plan.
    pub(crate) places: Vec<usize>,
    /// The summary of all their trials, pooled.
    pub(crate) summary: Summary,
}

/// The families whose label is wanted, of the trials that `summaries` has. Their rows are read once
/// more, which is little beside the running of a program for each.
pub(super) fn read(
    dir: &Path,
    plan: &Plan,
    summaries: &[Arc<Summary>],
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Family>> {
    let mut members = HashMap::<String, Vec<usize>>::new();
    for (at, case) in plan.cases.iter().enumerate() {
        if let Some(label) = case.family().filter(|label| is_wanted(label)) {
            members.entry(label).or_default().push(at);
        }
    }
    let mut members = Vec::from_iter(members);
    members.sort_unstable_by_key(|(_, places)| places[0]);
    let families = members.into_iter().map(|(label, places)| {
        let mut all = Accumulator::with_columns(&plan.columns);
        for &at in places.iter().filter(|&&at| summaries[at].trials > 0) {
            let file = TrialFile::new(dir, plan, &plan.cases[at]);
            file.each_row(summaries[at].trials, |row| all.push_row(&row))?;
        }
        let summary = all.summary_so_far(&plan.cases[places[0]].basis());
        Ok(Family {
            label,
            places,
            summary,
        })
    });
    families.collect()
}
