//! All the cases of a problem across its sizes: who is best where, and one table of them.

use std::collections::{BTreeMap, HashMap};

use super::matrix::{self, COLUMNS, Cell, Header};
use crate::analysis::report::{Contest, Entrant, Report, Standing};
use crate::report::document::{Document, Statement};
use crate::report::link::Anchor;
use crate::report::overview::{remarks, tone, word};
use crate::report::quality::wording::values;
use crate::report::ranking::{self, is_by_quality, measure};
use crate::report::results::interval;
use crate::report::table::Extra;
use crate::report::words::{ground, list, names, share};
use crate::text::{figure, grouped};

/// The verdict names at most so many winners.
const WINNERS: usize = 4;

/// Contests that differ only in n, and have a case in common.
pub(super) struct Sweep<'a> {
    report: &'a Report,
    /// What they share, like `queens`.
    ground: String,
    /// By size, each with its place in the overview.
    pub(super) contests: Vec<(usize, &'a Contest)>,
    /// Each name, with its place in the ranking of each size. The best at the largest come first.
    lines: Vec<(String, Vec<Option<usize>>)>,
}

pub(super) fn sweeps(report: &Report) -> Vec<Sweep<'_>> {
    let mut grounds = BTreeMap::<_, Vec<_>>::new();
    for (at, contest) in report.overview.iter().enumerate() {
        if let Some(n) = contest.n.filter(|_| contest.instances.is_empty()) {
            let ground = ground(contest).replacen(&format!(", n={n}"), "", 1);
            grounds.entry(ground).or_default().push((at, contest));
        }
    }
    let sweeps = grounds
        .into_iter()
        .map(|(ground, contests)| Sweep::new(report, ground, contests));
    let recurs = |(_, places): &(String, Vec<Option<usize>>)| places.iter().flatten().count() > 1;
    sweeps
        .filter(|sweep| sweep.lines.iter().any(recurs))
        .collect()
}

/// An entrant's cost or mean value, and the interval.
fn figures(report: &Report, entrant: &Entrant) -> [String; 2] {
    let cost = entrant.cost.unwrap_or_default();
    match cost.value {
        _ if is_by_quality(report) => values(entrant.merit.value),
        Some(value) => [figure(value), interval(&cost)],
        None if cost.low > Some(0.0) => [interval(&cost), String::new()],
        None => Default::default(),
    }
}

/// The same, like `31 (30 to 34)`.
pub(super) fn amount(report: &Report, entrant: &Entrant) -> Option<String> {
    match figures(report, entrant) {
        [value, _] if value.is_empty() => None,
        [value, ends] if ends.is_empty() || ends == "-" => Some(value),
        [value, ends] => Some(format!("{value} ({ends})")),
    }
}

/// What an entrant of a contest comes to, like `costs 31 (30 to 34) steps per solution`.
pub(super) fn measured(report: &Report, contest: &Contest, entrant: &Entrant) -> String {
    let measure = measure(report, contest);
    let Some(amount) = amount(report, entrant) else {
        return format!("has no figure in {measure}");
    };
    match is_by_quality(report) {
        true => format!("has a {measure} of {amount}"),
        false => format!("costs {amount} {measure} per solution"),
    }
}

impl<'a> Sweep<'a> {
    fn new(report: &'a Report, ground: String, contests: Vec<(usize, &'a Contest)>) -> Self {
        let (mut lines, mut known) = (Vec::new(), HashMap::new());
        for (size, (_, contest)) in contests.iter().enumerate().rev() {
            for (place, name) in names(report, contest).into_iter().enumerate() {
                let line = *known.entry(name.clone()).or_insert(lines.len());
                if line == lines.len() {
                    lines.push((name, vec![None; contests.len()]));
                }
                lines[line].1[size] = Some(place);
            }
        }
        Self {
            report,
            ground,
            contests,
            lines,
        }
    }

    fn n(&self, size: usize) -> String {
        grouped(self.contests[size].1.n.unwrap_or_default() as u64)
    }

    /// The sizes at which the first of the ranking passes a test.
    fn sizes_where(&self, test: impl Fn(usize, Standing) -> bool) -> Vec<usize> {
        let firsts = self
            .contests
            .iter()
            .map(|(_, it)| it.ranking[0].standing)
            .enumerate();
        firsts
            .filter(|&(size, first)| test(size, first))
            .map(|(size, _)| size)
            .collect()
    }

    /// `n=6 and 10 to 32`, where a range has every size that was run between its ends.
    fn named(&self, sizes: &[usize]) -> String {
        if sizes.len() == self.contests.len() {
            return format!(
                "every size, from n={} to {}",
                self.n(0),
                self.n(sizes.len() - 1)
            );
        }
        let runs = sizes
            .chunk_by(|a, b| a + 1 == *b)
            .flat_map(|run| match *run {
                [first, _, .., last] => vec![format!("{} to {}", self.n(first), self.n(last))],
                _ => run.iter().map(|&size| self.n(size)).collect(),
            });
        format!("n={}", list(runs))
    }

    pub(super) fn statement(&self) -> Statement {
        let link = ("All sizes", Anchor::Sweeps);
        let contested = |(_, contest): &&(usize, &Contest)| contest.ranking.len() > 1;
        let Some(&(at, largest)) = self.contests.iter().rfind(contested) else {
            return Statement::new(self.growth(), link);
        };
        let mut statement = Statement::new(self.winners(), link);
        let mut sentences = ranking::sentences(self.report, largest);
        let n = grouped(largest.n.unwrap_or_default() as u64);
        sentences[0].insert_str(0, &format!("At n={n}, "));
        statement.details = sentences;
        if self.lines.iter().any(|(_, places)| places.contains(&None)) {
            statement
                .details
                .push("Not every case was run at every size.".to_owned());
        }
        statement
            .links
            .push((format!("The ranking at n={n}"), Anchor::Ranking(at)));
        statement
    }

    /// The figures at both ends, where no case has a rival.
    fn growth(&self) -> String {
        let ends = [0, self.contests.len() - 1].map(|size| {
            let contest = self.contests[size].1;
            let name = names(self.report, contest).swap_remove(0);
            (
                name,
                format!(
                    "{} at n={}",
                    measured(self.report, contest, &contest.ranking[0]),
                    self.n(size)
                ),
            )
        });
        let [(name, first), (other, last)] = ends;
        match name == other {
            true => format!("{name} {first}, and {last}."),
            false => format!("{name} {first}, and {other} {last}."),
        }
    }

    fn winners(&self) -> String {
        let wins = self.lines.iter().map(|(name, places)| {
            let is_won = |size: usize, first| first == Standing::Best && places[size] == Some(0);
            (name, self.sizes_where(is_won))
        });
        let wins = Vec::from_iter(wins.filter(|(_, sizes)| !sizes.is_empty()));
        let mut parts = Vec::new();
        for (name, sizes) in wins.iter().take(WINNERS) {
            parts.push(format!("{name} is best at {}", self.named(sizes)));
        }
        let mut others = Vec::from_iter(wins.iter().skip(WINNERS).flat_map(|it| it.1.clone()));
        others.sort_unstable();
        let is_open = |_, first| !matches!(first, Standing::Best | Standing::Alone);
        for (words, sizes) in [
            ("others are best", others),
            ("no case is clearly best", self.sizes_where(is_open)),
            (
                "only one is ranked",
                self.sizes_where(|_, first| first == Standing::Alone),
            ),
        ] {
            if sizes.len() == self.contests.len() {
                parts.push(format!("{words} at any size"));
            } else if !sizes.is_empty() {
                parts.push(format!("{words} at {}", self.named(&sizes)));
            }
        }
        format!(
            "{}, in {}: {}.",
            self.ground,
            self.measure(),
            parts.join("; ")
        )
    }

    fn measure(&self) -> String {
        let measure = measure(self.report, self.contests[0].1);
        match is_by_quality(self.report) {
            true => measure,
            false => measure + " per solution",
        }
    }

    /// The sizes are its columns, unless they are too many for that and the cases are fewer.
    pub(super) fn write(&self, page: &mut Document) {
        page.lead(format!(
            "{}: {}, with 95% intervals",
            self.ground,
            self.measure()
        ));
        let lines = Vec::from_iter(self.lines.iter().map(|(name, _)| (name.clone(), None)));
        let sizes = self
            .contests
            .iter()
            .enumerate()
            .map(|(size, &(at, _))| -> Header {
                (format!("n={}", self.n(size)), Some(Anchor::Ranking(at)))
            });
        let sizes = Vec::from_iter(sizes);
        let bases = Vec::from_iter(self.contests.iter().map(|(_, contest)| contest.bases()));
        let cell = |line: usize, size: usize| match self.lines[line].1[size] {
            Some(place) => self.cell(
                &self.contests[size].1.ranking[place],
                bases[size].contains(&place),
            ),
            None => Cell::default(),
        };
        if sizes.len() > COLUMNS && sizes.len() > lines.len() {
            matrix::write(page, "size", [&sizes, &lines], |size, line| {
                cell(line, size)
            });
        } else {
            matrix::write(page, "case", [&lines, &sizes], cell);
        }
    }

    fn cell(&self, entrant: &Entrant, is_base: bool) -> Cell {
        let [value, ends] = figures(self.report, entrant);
        let word = word(self.report, entrant, is_base);
        let mut notes = vec![ends];
        match entrant.merit.without_value {
            Some(lacking @ 1..) => {
                notes.push(format!("{} no value", share(lacking, entrant.trials)))
            }
            None if entrant.solved < entrant.trials => {
                notes.push(format!("{} solved", share(entrant.solved, entrant.trials)))
            }
            _ => {}
        }
        notes.extend(
            remarks(self.report, entrant, word)
                .split(", ")
                .map(String::from),
        );
        notes.retain(|note| !matches!(&**note, "" | "-"));
        let extra = Extra {
            link: Some(Anchor::of(entrant)),
            tone: tone(word),
            notes,
            anchor: None,
        };
        (
            if value.is_empty() {
                "none".to_owned()
            } else {
                value
            },
            extra,
        )
    }
}
