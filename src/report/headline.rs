//! The sentences that open a ranking: who wins, over whom, in what unit, and with what caveat.

use std::collections::BTreeSet;

use super::results::interval;
use super::words::{list, names, plural, unit_of};
use crate::analysis::report::{Baseline, CaseReport, Contest, Entrant, Report, Standing};
use crate::stats::{Estimate, Unit};
use crate::text::{figure, grouped};

/// The entrants of one contest, by their places in its ranking.
pub(super) struct Field<'a> {
    pub(super) report: &'a Report,
    pub(super) contest: &'a Contest,
    pub(super) names: Vec<String>,
    pub(super) unit: String,
}

/// The verdict, and then each caveat.
pub(super) fn sentences(report: &Report, contest: &Contest) -> Vec<String> {
    let field = Field::new(report, contest);
    let (verdict, compared) = match &report.baseline {
        Some(baseline) => field.against_baseline(baseline),
        None => field.winner(),
    };
    [vec![verdict], field.caveats(&compared)].concat()
}

/// Without a time limit an unsolved trial has a penalty, but its case has no PAR-2.
pub(super) fn has_par2_for_cost(report: &Report, contest: &Contest) -> bool {
    let mut priced = contest
        .ranking
        .iter()
        .filter(|entrant| entrant.cost.is_some());
    report.pricing.unit == Unit::Seconds && priced.all(|entrant| entrant.par2.is_some())
}

fn has_unsolved(contest: &Contest) -> bool {
    let mut ranked = contest.ranking.iter().filter(|entrant| entrant.is_ranked());
    ranked.any(|entrant| entrant.solved < entrant.trials)
}

/// `2.1 (1.8 to 2.4)`, or as much of that as is known.
pub(super) fn times(factor: &Estimate) -> String {
    match (factor.value, factor.low) {
        (Some(value), Some(_)) => format!("{} ({})", figure(value), interval(factor)),
        (Some(value), None) => figure(value),
        (None, _) => interval(factor).replace("over", "at least"),
    }
}

/// How an entrant stands to its baseline, if it has a factor or a difference.
pub(super) fn side(entrant: &Entrant) -> Option<&'static str> {
    let (found, par, [above, below]) = match entrant.versus.difference {
        Some(difference) => (difference, 0.0, ["worse", "better"]),
        None => (entrant.versus.factor?, 1.0, ["costs more", "costs less"]),
    };
    Some(if found.low > Some(par) {
        above
    } else if found.high.is_some_and(|high| high < par) {
        below
    } else {
        "tied"
    })
}

impl<'a> Field<'a> {
    pub(super) fn new(report: &'a Report, contest: &'a Contest) -> Self {
        let is_par2 = contest.is_paired() && has_par2_for_cost(report, contest);
        Self {
            report,
            contest,
            names: names(report, contest),
            unit: match (is_par2, contest.is_paired() && has_unsolved(contest)) {
                (true, _) => "PAR-2 seconds".to_owned(),
                (false, true) => format!("penalised {}", unit_of(report.pricing)),
                (false, false) => unit_of(report.pricing),
            },
        }
    }

    pub(super) fn those(&self, test: impl Fn(&Entrant) -> bool) -> Vec<usize> {
        let ranking = &self.contest.ranking;
        (0..ranking.len())
            .filter(|&at| test(&ranking[at]))
            .collect()
    }

    pub(super) fn listed(&self, places: &[usize]) -> String {
        list(places.iter().map(|&at| self.names[at].clone()))
    }

    /// The verdict, and the entrants that it speaks of.
    fn winner(&self) -> (String, Vec<usize>) {
        let (ranking, name, unit) = (&self.contest.ranking, &self.names[0], &self.unit);
        match ranking[0].standing {
            Standing::Best => {
                let (factor, next) = (ranking[1].versus.factor.unwrap_or_default(), &self.names[1]);
                let factor = times(&factor);
                let verdict =
                    format!("{name} is best, by a factor of {factor} over {next}, in {unit}.");
                (verdict, vec![0, 1])
            }
            Standing::Tied => {
                let tied = self.those(|entrant| entrant.standing == Standing::Tied);
                let others = self.listed(&tied[1..]);
                let verdict = match tied.len() {
                    1 => format!("{name} is cheapest in {unit}, but is not called best."),
                    _ => format!(
                        "{name} is cheapest, but cannot be told apart from {others}, in {unit}."
                    ),
                };
                (verdict, tied)
            }
            Standing::Alone => (
                format!("{name} has no rival to be ranked against in {unit}."),
                vec![0],
            ),
            _ => (format!("no case can be ranked in {unit}."), Vec::new()),
        }
    }

    fn against_baseline(&self, baseline: &Baseline) -> (String, Vec<usize>) {
        let (ranking, unit) = (&self.contest.ranking, &self.unit);
        let compared = self.those(|entrant| entrant.versus.factor.is_some());
        let bases = BTreeSet::from_iter(compared.iter().filter_map(|&at| ranking[at].versus.over));
        let bases = Vec::from_iter(bases);
        let base = match (baseline, &bases[..]) {
            (_, []) => {
                let verdict = format!("no case here has a baseline to be held against in {unit}.");
                return (verdict, Vec::new());
            }
            (_, &[only]) => format!("the baseline {}", self.names[only]),
            (Baseline::Source(folder), _) => format!("the same case in {folder}"),
            (Baseline::Case(label), _) => format!("the baseline {label}"),
        };
        let verdict = if let [only] = compared[..] {
            let factor = times(&ranking[only].versus.factor.unwrap_or_default());
            let name = &self.names[only];
            match side(&ranking[only]) {
                Some("tied") | None => {
                    format!(
                        "{name} cannot be told apart from {base} in {unit}: its factor is {factor}."
                    )
                }
                Some(side) => {
                    format!("{name} {side} than {base} in {unit}: its factor is {factor}.")
                }
            }
        } else {
            let groups = [
                ("costs more", ["costs more", "cost more"]),
                ("costs less", ["costs less", "cost less"]),
                ("tied", ["cannot be told apart"; 2]),
            ];
            let parts = groups.into_iter().filter_map(|(word, verbs)| {
                let group = self.those(|entrant| side(entrant) == Some(word));
                let verb = verbs[usize::from(group.len() > 1)];
                (!group.is_empty()).then(|| format!("{} {verb}", self.listed(&group)))
            });
            format!(
                "against {base}, in {unit}, {}.",
                Vec::from_iter(parts).join("; ")
            )
        };
        let mut spoken_of = [compared, bases].concat();
        spoken_of.sort_unstable();
        (verdict, spoken_of)
    }

    /// What a reader must know before quoting the verdict on the `compared` entrants.
    fn caveats(&self, compared: &[usize]) -> Vec<String> {
        let (report, ranking) = (self.report, &self.contest.ranking);
        let among = |test: &dyn Fn(&Entrant) -> bool| {
            Vec::from_iter(compared.iter().copied().filter(|&at| test(&ranking[at])))
        };
        let mut caveats = Vec::new();
        let algorithm = |at: usize| report.cases[ranking[at].places[0]].item.algorithm();
        let are_unlike = |&at: &usize| {
            ranking[at]
                .versus
                .over
                .is_some_and(|over| algorithm(over) != algorithm(at))
        };
        if report.pricing.unit == Unit::Steps && compared.iter().any(are_unlike) {
            caveats.push("Their steps are not the same work.".to_owned());
        }
        if !among(&|entrant| entrant.versus.timed_apart).is_empty() {
            caveats.push(
                "Their times come from different runs, or were not taken in turns, and the machine may have changed meanwhile."
                    .to_owned(),
            );
        }
        let first = &ranking[0];
        if report.baseline.is_none() && compared.len() > 1 && first.solved < first.trials {
            let (solved, trials) = (grouped(first.solved), grouped(first.trials));
            caveats.push(format!(
                "The cheapest solved {solved} of its {trials} trials."
            ));
        }
        if let [at, ..] = among(&|entrant| entrant.dominant_instance.is_some())[..]
            && let Some(dominant) = &ranking[at].dominant_instance
        {
            caveats.push(format!(
                "One instance, {}, makes {:.0}% of the cost of {}.",
                dominant.instance,
                100.0 * dominant.share,
                self.names[at]
            ));
        }
        if let left_out @ [_, ..] = &self.contest.left_out[..] {
            caveats.push(format!(
                "Left out, since no trial there has a count: {} ({}).",
                plural(left_out.len() as u64, "instance"),
                list(left_out.iter().cloned())
            ));
        }
        caveats.extend(self.flaws(compared));
        caveats
    }

    /// What is amiss with the `compared` entrants and with those that are not ranked, whatever the measure.
    pub(super) fn flaws(&self, compared: &[usize]) -> Vec<String> {
        let has = |entrant: &Entrant, test: fn(&CaseReport) -> bool| {
            self.report.cases_of(entrant).any(test)
        };
        let with_case = |test| {
            let places = compared.iter().copied();
            Vec::from_iter(places.filter(|&at| has(&self.contest.ranking[at], test)))
        };
        let mut caveats = Vec::new();
        for (what, places) in [
            (
                "Worked on past the limit",
                self.those(|entrant| has(entrant, |case| case.overtime)),
            ),
            (
                "Unflushed, so that values came late",
                self.those(|entrant| has(entrant, |case| case.is_read_late)),
            ),
            ("Unfinished", with_case(|case| !case.complete)),
            (
                "Crashed trials were retried",
                with_case(|case| case.retried > 0),
            ),
            ("Not checked", with_case(|case| case.unchecked)),
            (
                "Faulty, and not ranked",
                self.those(|entrant| entrant.standing == Standing::Faulty),
            ),
            (
                "Without a cost, and not ranked",
                self.those(|entrant| entrant.standing == Standing::NoCost),
            ),
        ] {
            if !places.is_empty() {
                caveats.push(format!("{what}: {}.", self.listed(&places)));
            }
        }
        caveats
    }
}
