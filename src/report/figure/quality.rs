//! The figures of quality: how values improve with cost, and where they end.

use super::chart::{Axis, COLOURS, Chart, Mark, Point, Row, Series, Stroke, extent, mark_along};
use super::palette::Palette;
use super::plotter::{MOST_ROWS, Plotter, mark};
use crate::analysis::report::{Contest, Entrant, Quality, Report, Standing, unit_of_curves};
use crate::report::quality::wording::{budget, objective};
use crate::stats::{Unit, Values};
use crate::text::figure;

/// A line has at most so many costs.
const MOST_COSTS: f64 = 160.0;

pub(super) fn charts(report: &Report, palette: &Palette, contest: &Contest) -> Vec<Chart> {
    let has_values = |entrant: &Entrant| report.qualities(entrant).any(|it| it.best.is_some());
    let plotter = Plotter::new(report, palette, contest, has_values);
    let mut charts = vec![progress(&plotter)];
    if report.goal.ranking().is_some() {
        charts.push(spread(&plotter));
    }
    charts
}

/// The axis of a value, or over instances of a gap. `before` starts its label.
pub(super) fn axis(report: &Report, is_over_instances: bool, before: &str) -> Axis {
    let name = objective(&report.goal);
    Axis::Amount(match (is_over_instances, report.goal.relative_gaps) {
        (false, _) => format!("{before}{name}"),
        (true, Some(false)) => format!("{before}gap of {name}"),
        (true, _) => format!("{before}gap of {name} (%)"),
    })
}

/// What turns a gap into a place on that axis.
pub(super) fn gap_scale(report: &Report) -> f64 {
    if report.goal.relative_gaps == Some(false) {
        1.0
    } else {
        100.0
    }
}

/// A value's place on that axis.
fn height(plotter: &Plotter<'_>, quality: &Quality, value: f64) -> f64 {
    match plotter.contest.is_paired() {
        true => quality.yardstick.gap(value) * gap_scale(plotter.report),
        false => value,
    }
}

fn progress(plotter: &Plotter<'_>) -> Chart {
    let (report, is_paired) = (plotter.report, plotter.contest.is_paired());
    let unit = unit_of_curves(report.pricing.unit);
    let entrants = || plotter.entrants.iter().take(COLOURS);
    let qualities = entrants().flat_map(|named| report.qualities(named.0));
    let costs = qualities
        .flat_map(|it| it.courses.iter().flatten())
        .map(|point| point.0);
    let costs = grid(costs.collect(), unit);
    let series = entrants().enumerate().map(|(turn, (entrant, name))| {
        let is_late = unit == Unit::Seconds && report.cases_of(entrant).any(|it| it.unflushed);
        let points = costs
            .iter()
            .filter_map(|&cost| quartiles(plotter, entrant, cost));
        let mut points = Vec::from_iter(points);
        let is_faulty = entrant.standing == Standing::Faulty;
        let mark = if is_faulty { Mark::Faulty } else { Mark::Plain };
        mark_along(&mut points, turn, mark);
        let label = format!("{name}{}", if is_late { " (unflushed)" } else { "" });
        let ink = plotter.palette.of(entrant);
        Series::new(label, ink, Stroke::Banded, in_steps(points))
    });
    let mut series = Vec::from_iter(series);
    let first = entrants()
        .flat_map(|named| report.qualities(named.0))
        .next();
    let known = first.and_then(|it| it.best_known).filter(|_| !is_paired);
    if let Some((best, (&from, &to))) = known.zip(costs.first().zip(costs.last())) {
        series.push(Series::guide(
            format!("best known: {}", figure(best)),
            [(from, best), (to, best)],
        ));
    }
    let axes = [
        Axis::Amount(unit.name().into()),
        axis(report, is_paired, ""),
    ];
    let about = "The best so far, as the median and quartiles of trials";
    plotter.chart("quality", about, COLOURS, axes, series)
}

/// A value holds until the next point.
fn in_steps(points: Vec<Point>) -> Vec<Point> {
    let mut steps: Vec<Point> = Vec::new();
    for point in points {
        if let Some(last) = steps.last() {
            let interval = last.interval;
            steps.push(Point {
                interval,
                ..Point::at((point.x, last.y))
            });
        }
        steps.push(point);
    }
    steps
}

/// Costs at which some curve changes, from the least above 0, which a logarithmic axis can show.
/// Of those that lie close together on such an axis, only the last is kept.
fn grid(mut costs: Vec<f64>, unit: Unit) -> Vec<f64> {
    if unit != Unit::Seconds && costs.contains(&0.0) {
        costs.push(1.0);
    }
    costs.retain(|&cost| cost > 0.0);
    costs.sort_by(f64::total_cmp);
    costs.dedup();
    let (least, most) = extent(costs.iter().copied());
    let step = |cost: &mut f64| (MOST_COSTS * (*cost / least).ln() / (most / least).ln()).ceil();
    costs.reverse();
    costs.dedup_by_key(step);
    costs.reverse();
    costs
}

/// Of the entrant's trials at this cost. One without a value yet is worse than any other, so there
/// is a median only once half have one, and a band once three quarters have.
fn quartiles(plotter: &Plotter<'_>, entrant: &Entrant, cost: f64) -> Option<Point> {
    let maximizes = plotter.report.goal.followed.as_ref()?.maximize;
    let worst = if maximizes && !plotter.contest.is_paired() {
        f64::NEG_INFINITY
    } else {
        f64::INFINITY
    };
    let mut heights = Values::default();
    for quality in plotter.report.qualities(entrant) {
        for course in &quality.courses {
            let reached = course[..course.partition_point(|point| point.0 <= cost)].last();
            heights.push(
                reached.map_or(worst, |point| height(plotter, quality, point.1)),
                1,
            );
        }
    }
    let [low, median, high] =
        [25, 50, 75].map(|percent| heights.percentile(percent).filter(|y| y.is_finite()));
    Some(Point {
        interval: low.zip(high),
        ..Point::at((cost, median?))
    })
}

/// For each entrant: its median, a bar between its quartiles, and a tick at each extreme.
fn spread(plotter: &Plotter<'_>) -> Chart {
    let report = plotter.report;
    let (mut rows, mut series) = (Vec::new(), Vec::new());
    for (entrant, name) in plotter.entrants.iter().take(MOST_ROWS) {
        let mut heights = Values::default();
        for quality in report.qualities(entrant) {
            for (value, times) in quality.values.iter() {
                heights.push(height(plotter, quality, value), times);
            }
        }
        let found = [0, 25, 50, 75, 100]
            .map(|percent| heights.percentile(percent).filter(|x| x.is_finite()));
        let [Some(least), Some(low), Some(median), Some(high), Some(most)] = found else {
            continue;
        };
        let at = |x, mark| Point {
            mark: Some(mark),
            ..Point::at((x, rows.len() as f64))
        };
        let middle = Point {
            interval: Some((low, high)),
            tooltip: Some(format!(
                "{name}: median {}, quartiles {} and {}, from {} to {}",
                figure(median),
                figure(low),
                figure(high),
                figure(least),
                figure(most)
            )),
            ..at(median, mark(report, entrant))
        };
        let points = vec![at(least, Mark::Extreme), at(most, Mark::Extreme), middle];
        series.push(Series::new(
            "",
            plotter.palette.of(entrant),
            Stroke::None,
            points,
        ));
        rows.push(Row {
            name: name.clone(),
            result: format!("median {}", figure(median)),
        });
    }
    let axes = [
        axis(report, plotter.contest.is_paired(), ""),
        Axis::Rows(rows),
    ];
    let about = format!(
        "The median and quartiles of the trials' values{}",
        budget(&report.goal, report.pricing.unit)
    );
    plotter.chart("values", &about, MOST_ROWS, axes, series)
}
