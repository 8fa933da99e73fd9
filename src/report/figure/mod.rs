//! The figures of a report, as SVG. Each is drawn from the `Report` alone.

mod case;
mod chart;
mod contest;
mod draw;
mod instances;
mod palette;
mod plotter;
mod quality;
mod sweep;

use std::collections::HashSet;

use crate::analysis::report::{Family, Report};
use chart::Chart;
use palette::Palette;

/// A page should be small enough to send, so figures get what its tables leave of these bytes.
const PAGE: usize = 2_800_000;
/// About what the tables of a case take.
const CASE: usize = 3500;
/// The figures across cases matter most where there are most cases.
const LEAST: usize = 600_000;

/// What a figure belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Sweep,
    /// By its place in the overview.
    Contest(usize),
    /// By its place among the families.
    Family(usize),
    /// By its place among the cases.
    Case(usize),
}

#[derive(Clone)]
pub(crate) struct Figure {
    /// `None` for one that is only written as a file, since it would add nothing to the page.
    subject: Option<Subject>,
    /// Safe on any system, and unlike that of any other figure.
    pub(crate) file_name: String,
    pub(crate) svg: String,
}

#[derive(Default)]
pub(crate) struct Figures {
    pub(crate) drawn: Vec<Figure>,
    /// Whether some were left out for their size.
    pub(crate) is_cut: bool,
}

impl Figures {
    /// Those across cases come first.
    pub(crate) fn draw(report: &Report) -> Self {
        let palette = Palette::new(report);
        let labels = Vec::from_iter(report.cases.iter().map(|case| &*case.item.case));
        let budget = PAGE.saturating_sub(CASE * report.cases.len()).max(LEAST);
        let (mut figures, mut bytes, mut taken) = (Self::default(), 0, HashSet::new());
        for (subject, mut chart) in charts(report, &palette) {
            chart.series.retain(|series| !series.points.is_empty());
            if chart.series.is_empty() {
                continue;
            } else if bytes > budget {
                figures.is_cut = true;
                break;
            }
            let svg = draw::svg(&chart, &labels);
            bytes += svg.len();
            figures.drawn.push(Figure {
                subject,
                file_name: file_name(&chart.name, &mut taken),
                svg,
            });
        }
        figures
    }

    pub(super) fn of(&self, subject: Subject) -> Vec<Figure> {
        let own = self
            .drawn
            .iter()
            .filter(|figure| figure.subject == Some(subject));
        own.cloned().collect()
    }
}

fn charts<'a>(
    report: &'a Report,
    palette: &'a Palette,
) -> impl Iterator<Item = (Option<Subject>, Chart)> + 'a {
    let is_by_cost = report.goal.ranking().is_none();
    let sweeps = sweep::charts(report, palette).into_iter();
    let sweeps = sweeps.map(|(chart, is_shown)| (is_shown.then_some(Subject::Sweep), chart));
    let contests = report
        .overview
        .iter()
        .enumerate()
        .flat_map(move |(at, contest)| {
            let mut charts = Vec::new();
            if is_by_cost {
                charts = contest::charts(report, palette, contest);
            }
            charts.extend(quality::charts(report, palette, contest));
            charts
                .into_iter()
                .map(move |chart| (Some(Subject::Contest(at)), chart))
        });
    let families = report
        .families
        .iter()
        .enumerate()
        .filter_map(|(at, family)| {
            let Family {
                case,
                advice,
                by_cutoff,
                places,
                ..
            } = &family.item;
            let ink = palette.of_case(places[0]);
            let chart = case::cutoffs(case, ink, (*advice)?, by_cutoff, report.pricing)?;
            Some((Some(Subject::Family(at)), chart))
        });
    let single = report
        .overview
        .iter()
        .filter(|contest| is_by_cost && !contest.is_paired());
    let single = single.flat_map(|contest| &contest.ranking);
    let mut places: Vec<usize> = single.map(|entrant| entrant.places[0]).collect();
    places.sort_unstable();
    let cases = places.into_iter().flat_map(|at| {
        let charts = case::charts(report, at, palette.of_case(at));
        charts.map(move |(chart, is_shown)| (is_shown.then_some(Subject::Case(at)), chart))
    });
    sweeps.chain(contests).chain(families).chain(cases)
}

/// Some file systems ignore letter case, so `taken` does too.
fn file_name(name: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| {
        if c.is_ascii_alphanumeric() || "+=.-".contains(c) {
            c
        } else {
            '_'
        }
    };
    let stem: String = name.chars().map(safe).take(200).collect();
    let mut names = (1..).map(|copy| match copy {
        1 => format!("{stem}.svg"),
        _ => format!("{stem}-{copy}.svg"),
    });
    names
        .find(|name| taken.insert(name.to_lowercase()))
        .expect("the names have no end")
}
