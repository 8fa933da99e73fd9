//! Gives each case one look, which it keeps at every size, on every instance and in every figure.

use std::collections::{HashMap, HashSet};

use super::chart::{COLOURS, Ink};
use crate::analysis::report::{Entrant, Report};
use crate::experiment::label::without;

/// The ink of each of the report's cases.
pub(super) struct Palette(Vec<Ink>);

impl Palette {
    /// Each problem starts again at the first colour, and its cases take their looks in the report's
    /// order, so that another `--cost` gives the same colours. If it has more cases than there are
    /// colours, the plain looks go to those that are most often drawn together.
    pub(super) fn new(report: &Report) -> Self {
        // Each case is known by the first place that has its label, less the size and instance.
        let mut known = HashMap::new();
        let firsts = report.cases.iter().enumerate().map(|(place, case)| {
            let label = without(&case.item.case, &["n", "instance"]);
            let identity = (&case.item.problem, &case.source, label);
            *known.entry(identity).or_insert(place)
        });
        let firsts = Vec::from_iter(firsts);
        let (mut by_problem, mut seen) = (HashMap::<_, Vec<usize>>::new(), HashSet::new());
        for place in leaders(report).into_iter().chain(0..firsts.len()) {
            if seen.insert(firsts[place]) {
                let problem = &report.cases[place].item.problem;
                by_problem.entry(problem).or_default().push(firsts[place]);
            }
        }
        let mut looks = HashMap::new();
        for mut places in by_problem.into_values() {
            places.chunks_mut(COLOURS).for_each(<[_]>::sort_unstable);
            looks.extend(places.into_iter().zip(0..));
        }
        Self(firsts.iter().map(|first| Ink::Look(looks[first])).collect())
    }

    pub(super) fn of_case(&self, place: usize) -> Ink {
        self.0[place]
    }

    pub(super) fn of(&self, entrant: &Entrant) -> Ink {
        self.of_case(entrant.places[0])
    }
}

/// The places of the best case of each algorithm in each ranking, and then of the best of all.
fn leaders(report: &Report) -> Vec<usize> {
    let (mut of_algorithms, mut of_all) = (Vec::new(), Vec::new());
    for contest in &report.overview {
        let places = contest.ranking.iter().map(|entrant| entrant.places[0]);
        of_all.extend(places.clone().take(COLOURS));
        let mut algorithms = HashSet::new();
        let is_first = |&place: &usize| algorithms.insert(report.cases[place].item.algorithm());
        of_algorithms.extend(places.filter(is_first));
    }
    [of_algorithms, of_all].concat()
}
