//! What an experiment asks of its cases, and the columns that its rows need for the answer.

use std::collections::BTreeSet;

use super::{AnyCase, Experiment, Located};
use crate::algorithm::{Columns, Metric, Objective};
use crate::error::{Error, Result};

/// The optional columns that flags ask for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted {
    pub(crate) timing: bool,
    pub(crate) metrics: bool,
    pub(crate) curves: bool,
    pub(crate) solutions: bool,
}

/// The objective that `minimize` or `maximize` states, with the text that stated it.
pub(crate) fn objective<'a>(
    minimize: Option<&'a Located>,
    maximize: Option<&'a Located>,
) -> Result<Option<(Objective, &'a Located)>> {
    let typed = match (minimize, maximize) {
        (Some(_), Some(second)) => {
            return Err(second.error("there is one objective; give minimize or maximize, not both"));
        }
        (None, None) => return Ok(None),
        (Some(typed), None) | (None, Some(typed)) => typed,
    };
    let objective = Objective {
        name: Metric::folded(&typed.text),
        maximize: maximize.is_some(),
    };
    let name = &objective.name;
    if ["steps", "seconds", "cpu_seconds", Metric::EVALUATIONS.name].contains(&&**name) {
        return Err(typed.error(format!(
            "{name} is a cost, not the quality of an answer; write cost = \"{name}\" in the experiment file, or give `report` --cost {name}"
        )));
    }
    Metric::check_name(name).map_err(|why| typed.error(why))?;
    if objective.maximize && name == Metric::BEST_H.name {
        return Err(typed.error("best_h is the lowest h that a trial reached; minimize it"));
    }
    Ok(Some((objective, typed)))
}

impl Experiment {
    /// Refuses an objective that some case cannot tell. Any program can.
    pub(crate) fn set_objective(&mut self, objective: Objective, typed: &Located) -> Result<()> {
        for case in self.each_case().filter_map(AnyCase::algorithm) {
            let (name, algorithm) = (&objective.name, &case.entry.name);
            if !case
                .entry
                .metrics
                .iter()
                .any(|metric| objective.is_tracked_by(metric))
            {
                let verb = objective.verb();
                return Err(typed.error(format!(
                    "{algorithm} has no {name} to {verb}; leave that algorithm out, or choose another objective"
                )));
            }
        }
        // The file's best known values are those of its own objective.
        if self.objective.as_ref().is_some_and(|own| *own != objective) {
            self.best_known = None;
        }
        self.objective = Some(objective);
        Ok(())
    }

    /// Refuses `--curves` where every curve would be empty.
    pub(crate) fn check_has_curves(&self) -> Result<()> {
        let has_best_h = |case: &AnyCase| case.metrics().contains(&Metric::BEST_H.name);
        if self.objective.is_some() || self.each_case().any(has_best_h) {
            return Ok(());
        }
        let cause = "--curves follows best_h, and no case here has that; leave it out, or add a search that has, such as queens-anneal or magic-tabu";
        Err(Error::Input(cause.into()))
    }

    pub(super) fn set_cost(&mut self, typed: &Located) -> Result<()> {
        let mut names = vec!["steps", "seconds", "cpu_seconds"];
        let metrics = BTreeSet::from_iter(self.each_case().flat_map(AnyCase::metrics));
        names.extend(
            metrics
                .into_iter()
                .filter(|name| *name != Metric::BEST_H.name),
        );
        let name = names[typed.name("cost", &names)?].to_owned();
        if name == "cpu_seconds" && !self.each_case().all(AnyCase::is_process) {
            return Err(typed.error(
                "only a program's trials have cpu_seconds; with a built-in algorithm among the cases, write cost = \"seconds\"",
            ));
        }
        self.cost = Some(name);
        Ok(())
    }

    /// The columns that the flags ask for, and those that its cases, claims and objective need.
    pub(crate) fn columns(&self, wanted: Wanted) -> Columns {
        let is_claimed = |name: &str| {
            let mut claims = self.claims.iter();
            claims.any(|claim| claim.statistic.strip_prefix("mean_") == Some(name))
        };
        let curve = (self.objective.clone()).or_else(|| wanted.curves.then(Objective::best_h));
        let mut names = BTreeSet::from_iter(self.each_case().flat_map(AnyCase::metrics));
        names.retain(|name| wanted.metrics || is_claimed(name));
        names.extend(self.each_case().flat_map(AnyCase::declared_metrics));
        if let Some(objective) = &curve {
            names.insert(&objective.name);
            // An algorithm's points have its evaluations, so its rows have the total.
            let mut algorithms = self.each_case().filter_map(AnyCase::algorithm);
            if algorithms.any(|case| case.entry.metrics.contains(&Metric::EVALUATIONS)) {
                names.insert(Metric::EVALUATIONS.name);
            }
        }
        let mut metrics = Vec::from_iter(names.into_iter().map(str::to_owned));
        metrics.sort_by_key(|name| Metric::STANDARD.map(|first| first != name));
        let usage = self.each_case().any(AnyCase::is_process);
        Columns {
            seconds: usage || wanted.timing || is_claimed("seconds"),
            usage,
            metrics,
            curve,
            solution: wanted.solutions,
        }
    }

    /// `wanted`, plus the column that the experiment's `cost` needs.
    pub(crate) fn for_its_cost(&self, wanted: Wanted) -> Wanted {
        let is_declared = |name| {
            self.each_case()
                .flat_map(AnyCase::declared_metrics)
                .any(|own| own == name)
        };
        match self.cost.as_deref() {
            None | Some("steps" | "cpu_seconds") => wanted,
            Some("seconds") => Wanted {
                timing: true,
                ..wanted
            },
            Some(metric) => Wanted {
                metrics: wanted.metrics
                    || metric == Metric::EVALUATIONS.name
                    || !is_declared(metric),
                ..wanted
            },
        }
    }
}
