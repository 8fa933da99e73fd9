//! The best and the worst value of each instance, by which its cases' values are measured.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::case::CaseReport;
use super::sourced::Sourced;
use crate::algorithm::Objective;
use crate::error::Result;
use crate::experiment::label::setting;
use crate::runner::Listener;
use crate::workflow::best_known_in;

/// What all the cases on one instance show, whatever their limits and their sources.
#[derive(Clone, Copy, Default)]
struct Extremes {
    best_known: Option<f64>,
    best_seen: Option<f64>,
    worst: Option<f64>,
}

/// Gives each case its mean value and its gap. Returns whether gaps are shares of the best value.
pub(super) fn measure(cases: &mut [Sourced<CaseReport>], objective: &Objective) -> bool {
    let ground = |case: &CaseReport| {
        let instance = setting(&case.case, "instance").map(str::to_owned);
        (case.problem.clone(), case.origin.n, instance)
    };
    let opposite = Objective {
        maximize: !objective.maximize,
        ..objective.clone()
    };
    let mut instances = HashMap::<_, Extremes>::new();
    for Sourced { item: case, .. } in cases.iter() {
        let Some(own) = &case.quality else { continue };
        let all = instances.entry(ground(case)).or_default();
        let worst = opposite.better_of(own.values.least(), own.values.most());
        all.best_known = objective.better_of(all.best_known, own.best_known);
        all.best_seen = objective.better_of(all.best_seen, own.best_seen);
        all.worst = opposite.better_of(all.worst, worst);
    }
    let best = |all: &Extremes| all.best_known.or(all.best_seen);
    let is_relative = !instances.values().any(|all| best(all) == Some(0.0));
    for Sourced { item: case, .. } in cases {
        let all = instances.get(&ground(case));
        if let Some((own, all)) = case.quality.as_mut().zip(all) {
            own.best_known = all.best_known;
            if let Some((best, worst)) = best(all).zip(all.worst) {
                own.measure([best, worst], objective, is_relative);
            }
        }
    }
    is_relative
}

/// Replaces the folders' best known values with those of a CSV.
pub(super) fn read_best_known(
    cases: &mut [Sourced<CaseReport>],
    file: &Path,
    listener: &mut dyn Listener,
) -> Result<()> {
    // Two folders may have one instance at different paths.
    let mut names = HashMap::new();
    for Sourced { item: case, .. } in cases.iter() {
        if let Some(tag) = setting(&case.case, "instance") {
            let program = case
                .origin
                .plan
                .as_ref()
                .and_then(|plan| plan.program.as_ref());
            let path = program.and_then(|program| program.instance.as_deref());
            let name = path.unwrap_or_else(|| without_hash(tag));
            names
                .entry(tag.to_owned())
                .or_insert_with(|| name.to_owned());
        }
    }
    let instances = BTreeSet::from_iter(names.values().map(String::as_str));
    let known = best_known_in(file, &instances, listener)?;
    for Sourced { item: case, .. } in cases {
        let name = setting(&case.case, "instance").map(|tag| &names[tag]);
        if let Some(own) = &mut case.quality {
            own.best_known = name.and_then(|name| known.get(name)).copied();
        }
    }
    Ok(())
}

/// In our own labels, eight digits of its hash follow an instance's name.
fn without_hash(tag: &str) -> &str {
    match tag.rsplit_once('-') {
        Some((name, hash)) if hash.len() == 8 && hash.bytes().all(|c| c.is_ascii_hexdigit()) => {
            name
        }
        _ => tag,
    }
}
