//! All that a report finds in one case's trials.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::lengths::{Curves, Lengths, Times};
use super::quality::{Quality, ValueSpread};
use crate::algorithm::Outcome;
use crate::experiment::label::{limits, setting};
use crate::experiment::{CasePlan, Plan, Shard, as_map};
use crate::stats::{
    Advice, Basis, COPIES, Contradiction, Cost, Counted, Estimate, Fits, Pricing, Profile,
    Quantity, Runs, Spending, Statistic, Summary, Unit, geometric_speed_ups,
};

#[derive(Serialize)]
pub(crate) struct CaseReport {
    pub(crate) case: String,
    pub(crate) problem: Option<String>,
    pub(crate) trials: u64,
    pub(crate) solved: u64,
    /// How many trials ended in each way that any did.
    #[serde(serialize_with = "as_map")]
    pub(crate) outcomes: Vec<(&'static str, u64)>,
    pub(crate) complete: bool,
    /// Whether a folder says that some of its solved trials met no checker.
    pub(crate) unchecked: bool,
    /// The crashed trials that `--retry-crashed` has made again.
    pub(crate) retried: u64,
    /// Whether its programs worked on for over a tenth of their limit, where values count.
    pub(crate) overtime: bool,
    /// Whether it did not flush its output, so that the seconds of its points are not their own.
    pub(crate) unflushed: bool,
    /// Whether that makes it look worse than it is in this report.
    #[serde(skip)]
    pub(crate) is_read_late: bool,
    /// Where there is an objective, or a figure of curves.
    pub(crate) quality: Option<Quality>,
    #[serde(skip)]
    pub(crate) is_ranked_by_quality: bool,
    /// By the metric's name. Only those that a table asks for are filled in.
    #[serde(skip)]
    pub(crate) metric_spreads: Vec<(String, ValueSpread)>,
    #[serde(serialize_with = "as_map")]
    pub(crate) statistics: Vec<(String, Estimate)>,
    pub(crate) contradiction: Option<Contradiction>,
    pub(crate) tries: Lengths,
    pub(crate) steps: Lengths,
    pub(crate) seconds: Option<Times>,
    /// Per solution. `None` if a row lacks what it is made of.
    pub(crate) cost: Option<Estimate>,
    pub(crate) par2: Option<f64>,
    pub(crate) racing: [Race; 6],
    pub(crate) fits: Option<Fits>,
    pub(crate) advice: Option<Advice>,
    #[serde(skip)]
    pub(crate) by_cutoff: Vec<(u64, f64)>,
    /// Whether each row shows a whole try, so that a cutoff can be advised.
    #[serde(skip)]
    pub(crate) has_whole_tries: bool,
    #[serde(skip)]
    pub(crate) takes_steps: bool,
    /// Whether some trials failed by themselves, which no law of run length describes.
    #[serde(skip)]
    pub(crate) has_failures: bool,
    /// Its `wrong` and `crashed` trials.
    #[serde(skip)]
    pub(crate) faults: u64,
    #[serde(skip)]
    pub(crate) evidence: Option<Cost>,
    #[serde(skip)]
    pub(crate) counted: Counted,
    #[serde(skip)]
    pub(crate) spending: Spending,
    /// What an unsolved trial is charged over instances. `None` if no rival's trial has a count.
    #[serde(skip)]
    pub(crate) penalty: Option<f64>,
    /// Only the case of an instance keeps them.
    #[serde(skip)]
    pub(crate) runs: Option<Box<Runs>>,
    /// Where the cost is a time, the runs of its folder that made its trials.
    #[serde(skip)]
    pub(crate) timed_in: Option<BTreeSet<usize>>,
    /// Whether it was timed by a version that made all of one case's trials before the next.
    #[serde(skip)]
    pub(crate) took_no_turns: bool,
    #[serde(skip)]
    pub(crate) curves: Curves,
    #[serde(skip)]
    pub(crate) origin: Origin,
}

/// Where a case's trials came from.
pub(crate) struct Origin {
    /// `None` for rows whose label is none of ours.
    pub(crate) plan: Option<CasePlan>,
    pub(crate) n: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) shard: Shard,
}

impl Origin {
    pub(super) fn of(plan: &Plan, case: &CasePlan) -> Self {
        Self {
            plan: Some(case.clone()),
            n: case.n,
            seed: plan.seed,
            shard: plan.shard,
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Race {
    pub(crate) copies: u64,
    pub(crate) speed_up: Option<f64>,
    /// By the law that fits best.
    pub(crate) fitted: Option<f64>,
}

/// A cost that is made of tries alone is `mean_tries` under another name, and so takes its interval.
fn as_mean_tries(cost: Estimate, summary: &Summary, pricing: Pricing) -> Estimate {
    let tries = summary.estimate(Statistic::MeanTries);
    let has_steps = summary.estimate(Statistic::MeanSteps).low.is_some();
    if pricing.unit != Unit::Steps || pricing.start_cost == 0 || has_steps || tries.low.is_none() {
        return cost;
    }
    let tries = tries.map(|tries| tries * pricing.start_cost as f64);
    if cost.value.is_some() && !is_same_mean(&cost, &tries) {
        return cost;
    }
    Estimate {
        low: tries.low,
        high: tries.high,
        too_few: tries.too_few,
        ..cost
    }
}

fn is_same_mean(a: &Estimate, b: &Estimate) -> bool {
    let both = a.value.zip(b.value);
    both.is_some_and(|(a, b)| (a - b).abs() <= 1e-8 * a.abs())
}

impl CaseReport {
    pub(super) fn new(
        label: &str,
        origin: Origin,
        basis: &Basis,
        summary: &Summary,
        profile: &Profile,
    ) -> Self {
        let (evidence, in_steps) = (
            profile.cost(basis.takes_steps),
            profile.pricing.unit == Unit::Steps,
        );
        let has_whole_tries = basis.takes_steps
            && basis.limits.max_tries == Some(1)
            && profile.has_steps_of_one_try();
        let [tries, steps] = Quantity::ALL.map(|quantity| {
            let histogram = match quantity {
                Quantity::Steps if !basis.takes_steps => Vec::new(),
                _ => profile.histogram(quantity),
            };
            Lengths::new(summary, quantity, histogram)
        });
        let speed_ups = match summary.estimate(Statistic::TrySuccessRate).value {
            _ if evidence.is_none() => [None; 6],
            Some(chance) if in_steps && !basis.takes_steps && basis.exact.is_some() => {
                geometric_speed_ups(chance)
            }
            _ => profile.speed_ups(),
        };
        // A limit on tries stops a stepping algorithm when it is stuck, and so not at a random time.
        let censored = summary.count(Outcome::MaxSteps)
            + summary.count(Outcome::MaxSeconds)
            + if basis.takes_steps {
                0
            } else {
                summary.count(Outcome::MaxTries)
            };
        let has_failures = summary.solved + censored < summary.trials;
        let fits = evidence
            .filter(|_| !has_failures)
            .and_then(|_| profile.fits());
        let fitted = fits
            .as_ref()
            .map_or([None; 6], |fits| fits.speed_ups(COPIES));
        let (advice, by_cutoff) = has_whole_tries.then(|| profile.advice()).flatten().unzip();
        let planned = origin
            .plan
            .as_ref()
            .map_or(0, |plan| origin.shard.share(plan.trials));
        let cost = evidence.map(|cost| as_mean_tries(cost.estimate(), summary, profile.pricing));
        let mut curves = Curves::new(basis, summary, profile, evidence);
        if let Some((last, cost)) = curves.running.last_mut().zip(cost) {
            last.1 = cost;
        }
        let outcomes = Outcome::ALL.map(|outcome| (outcome.name(), summary.count(outcome)));
        Self {
            case: label.to_owned(),
            problem: origin.plan.as_ref().and_then(|plan| plan.problem.clone()),
            trials: summary.trials,
            solved: summary.solved,
            outcomes: outcomes.into_iter().filter(|found| found.1 > 0).collect(),
            complete: summary.trials >= planned,
            unchecked: false,
            retried: 0,
            overtime: false,
            unflushed: false,
            is_read_late: false,
            quality: None,
            is_ranked_by_quality: false,
            metric_spreads: Vec::new(),
            statistics: summary
                .estimates()
                .map(|(name, estimate)| (name.to_owned(), estimate))
                .collect(),
            contradiction: summary.contradiction(),
            tries,
            steps,
            seconds: summary.named("mean_seconds").map(|_| Times::new(summary)),
            cost,
            par2: profile.par2(limits(label).max_seconds),
            racing: std::array::from_fn(|at| Race {
                copies: COPIES[at],
                speed_up: speed_ups[at],
                fitted: fitted[at],
            }),
            fits,
            advice,
            by_cutoff: by_cutoff.unwrap_or_default(),
            has_whole_tries,
            takes_steps: basis.takes_steps,
            has_failures,
            faults: summary.count(Outcome::Wrong) + summary.count(Outcome::Crashed),
            evidence,
            counted: profile.counted,
            spending: profile.spending(basis.takes_steps),
            penalty: None,
            runs: setting(label, "instance").map(|_| Box::new(profile.runs())),
            timed_in: profile.pricing.unit.is_time().then(BTreeSet::new),
            took_no_turns: false,
            curves,
            origin,
        }
    }

    /// Takes all that `ended` finds in the rows, and keeps what only the folder and the values tell.
    pub(super) fn replace_lengths(&mut self, ended: Self) {
        *self = Self {
            problem: self.problem.take(),
            unchecked: self.unchecked,
            retried: self.retried,
            overtime: self.overtime,
            unflushed: self.unflushed,
            is_read_late: self.is_read_late,
            quality: self.quality.take(),
            timed_in: self.timed_in.take(),
            ..ended
        };
    }

    /// Whether any trial on its instance has what it is ranked by.
    pub(super) fn has_yardstick(&self) -> bool {
        match &self.quality {
            Some(quality) if self.is_ranked_by_quality => quality.best.is_some(),
            _ => self.penalty.is_some(),
        }
    }

    /// Has it ranked by its values of this objective, which then stand for that metric.
    pub(super) fn rank_by(&mut self, objective: &str) {
        let Some(quality) = &self.quality else { return };
        let mean = format!("mean_{objective}");
        match self.statistics.iter_mut().find(|found| found.0 == mean) {
            Some(found) => found.1 = quality.value,
            None => self.statistics.push((mean, quality.value)),
        }
        self.metric_spreads.retain(|found| found.0 != objective);
        self.metric_spreads
            .push((objective.to_owned(), quality.spread));
        self.is_ranked_by_quality = true;
    }

    /// The mean cost of a trial, with the penalty for each unsolved one.
    pub(crate) fn penalised(&self) -> Option<f64> {
        self.spending.penalised(self.penalty)
    }

    /// Rows from a CSV have a plan only by their label, and it asks for no trials.
    pub(crate) fn is_of_folder(&self) -> bool {
        self.origin
            .plan
            .as_ref()
            .is_some_and(|plan| plan.trials > 0)
    }

    /// Whether `run --algorithm` makes it.
    pub(crate) fn is_built_in(&self) -> bool {
        self.origin
            .plan
            .as_ref()
            .is_some_and(|plan| plan.program.is_none())
    }

    pub(crate) fn count(&self, outcome: Outcome) -> u64 {
        let found = self.outcomes.iter().find(|found| found.0 == outcome.name());
        found.map_or(0, |found| found.1)
    }

    /// The first part of its label.
    pub(crate) fn algorithm(&self) -> &str {
        self.case.split('+').next().unwrap_or_default()
    }

    /// Its n, instance, parameters and limits, with those that the label leaves at their defaults.
    pub(crate) fn settings(&self) -> BTreeMap<&str, String> {
        let parameters = self.origin.plan.iter().flat_map(|plan| &plan.parameters);
        let given =
            parameters.filter_map(|(key, value)| Some((&**key, value.as_ref()?.to_string())));
        let written = self
            .case
            .split('+')
            .skip(1)
            .filter_map(|part| part.split_once('='));
        given
            .chain(written.map(|(key, value)| (key, value.to_owned())))
            .collect()
    }

    pub(crate) fn statistic(&self, name: &str) -> Option<Estimate> {
        Some(self.statistics.iter().find(|found| found.0 == name)?.1)
    }

    /// Its statistics for people to read. The mean of a metric that is also the cost, since every
    /// trial was solved, has the cost's interval.
    pub(crate) fn shown_statistics(&self, unit: Unit) -> impl Iterator<Item = (&str, Estimate)> {
        self.statistics.iter().map(move |(name, estimate)| {
            let is_of_cost = unit != Unit::Steps && name.strip_prefix("mean_") == Some(unit.name());
            match self.cost {
                Some(cost) if is_of_cost && is_same_mean(&cost, estimate) => (&**name, cost),
                _ => (&**name, *estimate),
            }
        })
    }

    /// Each measure's sd, least, median, 90%, 99% and greatest.
    pub(crate) fn spreads(&self) -> [(&'static str, [Option<f64>; 6]); 3] {
        let seconds = self.seconds.as_ref().map_or([None; 6], Times::reals);
        [
            ("tries", self.tries.reals()),
            ("steps", self.steps.reals()),
            ("seconds", seconds),
        ]
    }

    /// Whether the two differ only in limits, or not at all, and have the same seed.
    pub(crate) fn shares_streams(&self, other: &Self) -> bool {
        let (own, other) = (&self.origin, &other.origin);
        let are_apart = own.shard.of == other.shard.of && own.shard != other.shard;
        let mut plans = own.plan.iter().zip(&other.plan);
        let is_same =
            plans.any(|(a, b)| (&a.algorithm, &a.parameters) == (&b.algorithm, &b.parameters));
        own.seed == other.seed && !are_apart && is_same
    }
}
