//! The figures with a point for each instance: the cactus plot and the scatter plots.

use super::chart::{Axis, COLOURS, Chart, Mark, Point, Series, Stroke, extent};
use super::plotter::{Named, Plotter};
use crate::analysis::report::CaseReport;
use crate::experiment::label::setting;
use crate::report::words::{ground, shared_and_own, unit_of};
use crate::text::figure;

/// Of more instances, a figure shows a sample.
const MOST_INSTANCES: usize = 500;
/// So many rivals get a scatter plot against the cheapest.
const RIVALS: usize = 3;
/// So many points of a scatter plot have their instance written beside them.
const LABELLED: usize = 5;

fn instance(case: &CaseReport) -> &str {
    setting(&case.case, "instance").unwrap_or_default()
}

pub(super) fn cactus(plotter: &Plotter<'_>) -> Chart {
    let unit = unit_of(plotter.report.pricing);
    let series = plotter.lines(|(entrant, _)| {
        let cases = plotter.report.cases_of(entrant);
        let medians = cases.filter_map(|case| Some((case.curves.costs.median()?, case)));
        let mut medians = Vec::from_iter(medians);
        medians.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (solved, stride) = (medians.len(), 1 + medians.len() / MOST_INSTANCES);
        let ranked = (1..)
            .zip(medians)
            .filter(|(rank, _)| (solved - rank).is_multiple_of(stride));
        let points = ranked.map(|(rank, (cost, case))| Point {
            mark: Some(match case {
                _ if case.faults > 0 => Mark::Faulty,
                _ if !case.complete => Mark::Unfinished,
                _ => Mark::Plain,
            }),
            tooltip: Some(format!("{}: {} {unit}", instance(case), figure(cost))),
            ..Point::at((cost, rank as f64))
        });
        points.collect()
    });
    let axes = [
        Axis::Amount(format!("cost of the median trial ({unit})")),
        Axis::Tally("instances solved".into()),
    ];
    let about = "The number of instances solved within each cost";
    plotter.chart("cactus", about, COLOURS, axes, series)
}

/// A chart for each of the next few entrants, against the cheapest.
pub(super) fn scatters(plotter: &Plotter<'_>) -> Vec<Chart> {
    let rivals = plotter.entrants.iter().skip(1).take(RIVALS);
    let charts = rivals.map(|rival| scatter(plotter, &plotter.entrants[0], rival));
    charts.collect()
}

fn scatter(plotter: &Plotter<'_>, (first, across): &Named<'_>, (rival, up): &Named<'_>) -> Chart {
    let report = plotter.report;
    // An axis has room only for what sets its case apart.
    let (shared, own) = shared_and_own([&**across, &**up].into_iter());
    let costs = first
        .scores
        .iter()
        .copied()
        .zip(rival.scores.iter().copied());
    let costs = Vec::from_iter(costs);
    let (stride, outliers) = (1 + costs.len() / MOST_INSTANCES, outliers(&costs));
    let cases = report.cases_of(first).zip(report.cases_of(rival));
    let mut points = Vec::new();
    for (at, (&(x, y), (a, b))) in costs.iter().zip(cases).enumerate() {
        let is_outlier = outliers.contains(&at);
        if !is_outlier && !at.is_multiple_of(stride) {
            continue;
        }
        let mark = if a.faults + b.faults > 0 {
            Mark::Faulty
        } else if !(a.complete && b.complete) {
            Mark::Unfinished
        } else if a.solved + b.solved < a.trials + b.trials {
            Mark::Censored
        } else {
            Mark::Plain
        };
        let (name, x_text, y_text) = (instance(a), figure(x), figure(y));
        let tooltip = format!("{name}: {y_text} for {}, {x_text} for {}", own[1], own[0]);
        points.push(Point {
            mark: Some(mark),
            tooltip: Some(tooltip),
            label: is_outlier.then(|| name.rsplit('/').next().unwrap_or(name).to_owned()),
            ..Point::at((x, y))
        });
    }
    let (least, most) = extent(first.scores.iter().chain(&rival.scores).copied());
    let each = match stride {
        1 => "an instance".into(),
        _ => format!("one instance in {stride}"),
    };
    let series = vec![
        Series::guide("equal cost", [(least, least), (most, most)]),
        Series::new(each, plotter.palette.of(rival), Stroke::None, points),
    ];
    let of = match &*shared {
        "" => String::new(),
        shared => format!(", for {shared}"),
    };
    let about = format!("The {} on each instance{of}", plotter.cost_label());
    let axes = [0, 1].map(|at| Axis::Amount(format!("{} ({})", own[at], unit_of(report.pricing))));
    let ground = ground(plotter.contest).replace(", ", "+");
    Chart {
        name: format!("scatter_{up}_{ground}"),
        ..plotter.chart("scatter", &about, usize::MAX, axes, series)
    }
}

/// The places of the pairs whose two costs differ by the greatest factors.
fn outliers(costs: &[(f64, f64)]) -> Vec<usize> {
    let factor = |at: usize| (costs[at].0 / costs[at].1).ln().abs();
    let mut places = Vec::from_iter((0..costs.len()).filter(|&at| factor(at) > 0.0));
    places.sort_by(|&a, &b| factor(b).total_cmp(&factor(a)));
    places.truncate(LABELLED);
    places
}
