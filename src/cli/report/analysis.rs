//! The findings of a report, before they take any form.

use std::collections::BTreeMap;

use crate::experiment::{CasePlan, Shard};
use crate::stats::{
    Advice, Class, Estimate, Profile, Quantity, Statistic, Summary, geometric_speed_ups,
};
use crate::store::Results;

/// One folder, or all the CSVs.
pub(super) struct Section {
    pub(super) source: String,
    pub(super) results: Results,
    /// For each case of the results.
    pub(super) analyses: Vec<Analysis>,
}

pub(super) struct Analysis {
    /// Per solution: steps, and the start cost for each try. `None` if a file lacks either.
    pub(super) cost: Option<Estimate>,
    /// By [`Quantity`].
    pub(super) histograms: [Vec<Class>; 2],
    pub(super) speed_ups: [Option<f64>; 6],
    pub(super) cutoff: Cutoff,
}

pub(super) enum Cutoff {
    /// A row shows a whole try only under `max_tries=1`.
    NoWholeTries,
    TooFewSolved,
    Found(Advice),
}

/// One case of a section.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) source: &'a str,
    pub(super) case: &'a CasePlan,
    pub(super) summary: &'a Summary,
    pub(super) analysis: &'a Analysis,
    pub(super) is_complete: bool,
    seed: u64,
    shard: Shard,
}

/// Cases of one problem and n, cheapest first.
pub(super) struct Comparison<'a> {
    pub(super) cases: Vec<Compared<'a>>,
}

pub(super) struct Compared<'a> {
    pub(super) subject: Subject<'a>,
    pub(super) cost: Estimate,
    /// To the cheapest, which has none.
    pub(super) ratio: Option<Estimate>,
    /// It differs from the cheapest only in limits, so the two are not independent samples.
    pub(super) shares_streams: bool,
}

impl Analysis {
    pub(super) fn of(case: &CasePlan, summary: &Summary, profile: &Profile) -> Self {
        let chance = summary.estimate(Statistic::TrySuccessRate).value;
        let is_drawing = !case.takes_steps && case.exact.is_some();
        let has_whole_tries = case.takes_steps && case.limits.max_tries == Some(1);
        Self {
            cost: (summary.trials > 0).then(|| profile.cost_per_solution()),
            histograms: Quantity::ALL.map(|quantity| match quantity {
                Quantity::Steps if !case.takes_steps => Vec::new(),
                _ => profile.histogram(quantity),
            }),
            speed_ups: match chance {
                Some(chance) if is_drawing => geometric_speed_ups(chance),
                _ => profile.speed_ups(),
            },
            cutoff: match has_whole_tries.then(|| profile.advice()) {
                None => Cutoff::NoWholeTries,
                Some(advice) => advice.map_or(Cutoff::TooFewSolved, Cutoff::Found),
            },
        }
    }
}

impl Section {
    pub(super) fn subjects(&self) -> impl Iterator<Item = Subject<'_>> {
        let Results {
            plan, summaries, ..
        } = &self.results;
        plan.cases.iter().enumerate().map(|(at, case)| Subject {
            source: &self.source,
            case,
            summary: &summaries[at],
            analysis: &self.analyses[at],
            is_complete: self.results.is_complete(at),
            seed: plan.seed,
            shard: plan.shard,
        })
    }
}

impl Subject<'_> {
    fn shares_streams(&self, other: &Self) -> bool {
        let (a, b) = (self.case, other.case);
        let is_same = (&a.algorithm, &a.parameters) == (&b.algorithm, &b.parameters);
        let are_apart = self.shard.of == other.shard.of && self.shard != other.shard;
        self.seed == other.seed && !are_apart && !a.problem.is_empty() && is_same
    }
}

pub(super) fn compare(sections: &[Section]) -> Vec<Comparison<'_>> {
    let mut groups = BTreeMap::<_, Vec<(Subject<'_>, Estimate, f64)>>::new();
    for subject in sections.iter().flat_map(Section::subjects) {
        if let Some(cost) = subject.analysis.cost
            && let Some(value) = cost.value.filter(|&value| value > 0.0)
        {
            let group = groups.entry((&subject.case.problem, subject.case.n));
            group.or_default().push((subject, cost, value));
        }
    }
    let several = groups.into_values().filter(|group| group.len() > 1);
    let comparisons = several.map(|mut group| {
        group.sort_by(|a, b| a.2.total_cmp(&b.2));
        let (cheapest, least, _) = group[0];
        let cases = group
            .into_iter()
            .enumerate()
            .map(|(at, (subject, cost, _))| Compared {
                subject,
                cost,
                ratio: (at > 0).then(|| cost.over(least)),
                shares_streams: at > 0 && subject.shares_streams(&cheapest),
            });
        Comparison {
            cases: cases.collect(),
        }
    });
    comparisons.collect()
}
