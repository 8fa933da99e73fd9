//! The figures of one case: how long its trials ran, and how its mean settled.

use super::chart::{Axis, Chart, Ink, Mark, Point, Series, Stroke, extent};
use super::plotter::cost_label;
use crate::analysis::report::{CaseReport, Report, Sourced};
use crate::report::words::{heading_of, unit_of};
use crate::stats::{Advice, Distribution, Pricing, Reported, Statistic, Unit};
use crate::text::{as_typed, figure, grouped};

/// A smooth curve has this many points.
const POINTS: u8 = 60;
/// A running mean starts at this many trials.
const FIRST: u64 = 10;
/// A distribution of fewer different lengths says no more than its percentiles.
const LENGTHS: usize = 5;

/// Each chart, and whether it says enough to stand on a page.
pub(super) fn charts(
    report: &Report,
    place: usize,
    ink: Ink,
) -> impl Iterator<Item = (Chart, bool)> {
    let (Sourced { source, item: case }, pricing) = (&report.cases[place], report.pricing);
    // The cost of an algorithm that only draws is its tries.
    let is_tries = !case.takes_steps && pricing.unit == Unit::Steps;
    let has_restarts = case
        .curves
        .tries
        .points
        .last()
        .is_some_and(|last| last.0 > 1.0);
    // A claim is drawn where its statistic is the cost.
    let statistic = match (is_tries, pricing.unit, pricing.start_cost) {
        (true, _, 1) => Some(Statistic::MeanTries.name().to_owned()),
        (true, ..) | (false, Unit::Steps, 1..) | (false, Unit::Metric(_), _) => None,
        (false, unit, _) => Some(format!("mean_{}", unit.name())),
    };
    let claims = report
        .claims
        .iter()
        .filter(|claim| claim.source == *source)
        .map(|claim| &claim.item);
    let claims = claims
        .filter(|claim| claim.case == case.case && Some(&claim.statistic) == statistic.as_ref());
    let claims = Vec::from_iter(claims.map(|claim| claim.reported));
    let chance = case.statistic(Statistic::TrySuccessRate.name());
    let has_exact_tries = chance.is_some_and(|rate| rate.exact.is_some());
    let shows_tries = has_shape(&case.curves.tries) && (is_tries || has_exact_tries);
    let shows_running = !claims.is_empty() || case.curves.exact_cost.is_some() || has_drifted(case);
    let by_cutoff = |advice| cutoffs(&case.case, ink, advice, &case.by_cutoff, pricing);
    let charts = [
        (
            has_restarts.then(|| tries(case, ink)).flatten(),
            shows_tries,
        ),
        (
            (!is_tries).then(|| costs(case, ink, pricing)).flatten(),
            has_shape(&case.curves.costs),
        ),
        (running(case, ink, pricing, claims), shows_running),
        (case.advice.and_then(by_cutoff), true),
    ];
    charts
        .into_iter()
        .filter_map(|(chart, is_shown)| Some((chart?, is_shown)))
}

fn has_shape(distribution: &Distribution) -> bool {
    distribution.points.chunk_by(|a, b| a.0 == b.0).count() >= LENGTHS
}

/// Whether the cost lies outside the interval that it had after a quarter of the trials, as it may
/// under a heavy tail.
fn has_drifted(case: &CaseReport) -> bool {
    let mut means = case.curves.running.iter();
    let early = means.rfind(|(trials, _)| *trials <= case.trials / 4);
    early.zip(case.cost).is_some_and(|((_, early), cost)| {
        !early.too_few && early.high.is_some() && !(early.low..=early.high).contains(&cost.value)
    })
}

/// A distribution as a line that runs on to its longest unsolved trial.
pub(super) fn line(distribution: &Distribution) -> Vec<Point> {
    let mut points: Vec<Point> = distribution.points.iter().copied().map(Point::at).collect();
    if let Some(x) = distribution.stopped {
        let before = points.partition_point(|point| point.x <= x);
        let y = points[..before].last().map_or(0.0, |point| point.y);
        let mark = Some(Mark::Stopped);
        points.insert(
            before,
            Point {
                mark,
                ..Point::at((x, y))
            },
        );
    }
    points
}

pub(super) fn share() -> Axis {
    Axis::Share("share of trials solved".into())
}

pub(super) fn trial_cost(pricing: Pricing) -> Axis {
    Axis::Amount(format!("cost of a trial ({})", unit_of(pricing)))
}

/// What is plotted, and then how the case's trials ended.
fn about(what: &str, case: &CaseReport) -> String {
    let heading = heading_of(case);
    let endings = heading.strip_prefix(&format!("{}: ", case.case));
    format!("{what} ({})", endings.unwrap_or(&heading))
}

fn distribution(
    (kind, length): (&str, &str),
    case: &CaseReport,
    ink: Ink,
    x: Axis,
    of: &Distribution,
) -> Option<Chart> {
    (!of.points.is_empty()).then(|| Chart {
        name: format!("{kind}_{}", case.case),
        subject: case.case.clone(),
        about: about(&format!("The share solved within each {length}"), case),
        x,
        y: share(),
        series: vec![Series::new("measured", ink, Stroke::Solid, line(of))],
    })
}

/// Lengths that span the chart's first line.
fn lengths(chart: &Chart) -> impl Iterator<Item = f64> + use<> {
    let (least, most) = extent(chart.series[0].points.iter().map(|point| point.x));
    let least = least.max(most / 1e15);
    (0..=POINTS).map(move |at| least * (most / least).powf(f64::from(at) / f64::from(POINTS)))
}

fn tries(case: &CaseReport, ink: Ink) -> Option<Chart> {
    let (names, x) = (("tries", "number of tries"), Axis::Count("tries".into()));
    let mut chart = distribution(names, case, ink, x, &case.curves.tries)?;
    if let Some(chance) = case
        .statistic(Statistic::TrySuccessRate.name())
        .and_then(|rate| rate.exact)
    {
        let within = |tries: f64| -(tries * (-chance).ln_1p()).exp_m1();
        let mut whole: Vec<f64> = lengths(&chart).map(f64::round).collect();
        whole.dedup();
        let steps = whole
            .into_iter()
            .flat_map(|x| [(x, within(x - 1.0)), (x, within(x))]);
        chart.series.push(Series::guide("exact", steps));
    }
    Some(chart)
}

fn costs(case: &CaseReport, ink: Ink, pricing: Pricing) -> Option<Chart> {
    let (names, x) = (("run-lengths", "cost"), trial_cost(pricing));
    let mut chart = distribution(names, case, ink, x, &case.curves.costs)?;
    if let Some(law) = case.fits.as_ref().and_then(|fits| fits.best()) {
        let curve = lengths(&chart).map(|x| (x, 1.0 - law.beyond(x)));
        chart
            .series
            .push(Series::guide(format!("{} fit", law.law.name()), curve));
    }
    Some(chart)
}

pub(super) fn cutoffs(
    label: &str,
    ink: Ink,
    advice: Advice,
    costs: &[(u64, f64)],
    pricing: Pricing,
) -> Option<Chart> {
    let points: Vec<Point> = costs
        .iter()
        .map(|&(cutoff, cost)| Point::at((cutoff as f64, cost)))
        .collect();
    let ends = [points.first()?.x, points.get(1..)?.last()?.x];
    let best = Point::estimate(advice.cutoff as f64, &advice.cost, Some(Mark::Plain))?;
    let at_least = if advice.at_least { "at least " } else { "" };
    let without = format!("no cutoff: {at_least}{}", figure(advice.cost_without));
    let best_label = format!("best cutoff: {}", grouped(advice.cutoff));
    let best = best.named(&best_label);
    let in_steps = Pricing {
        unit: Unit::Steps,
        ..pricing
    };
    Some(Chart {
        name: format!("cost-by-cutoff_{label}"),
        subject: label.to_owned(),
        about: "The cost that each fixed cutoff would give".into(),
        x: Axis::Count("cutoff (steps)".into()),
        y: Axis::Amount(cost_label(in_steps, [])),
        series: vec![
            Series::new("from single tries", ink, Stroke::Solid, points),
            Series::guide(without, ends.map(|x| (x, advice.cost_without))),
            Series::new(
                format!("{best_label}, with 95% interval"),
                Ink::Neutral,
                Stroke::None,
                vec![best],
            ),
        ],
    })
}

/// A bound has triangles that point to the side that it allows.
fn claimed(reported: Reported, ends: [f64; 2]) -> Series {
    let (words, y, mark) = match reported {
        Reported::Value { value, .. } => ("", value, None),
        Reported::AtLeast(y) => ("at least ", y, Some(Mark::AtLeast)),
        Reported::AtMost(y) => ("at most ", y, Some(Mark::AtMost)),
    };
    let label = format!("reported: {words}{}", as_typed(y));
    let points = ends.map(|x| Point {
        mark,
        ..Point::at((x, y))
    });
    Series::new(label, Ink::Neutral, Stroke::Solid, points.into())
}

fn running(case: &CaseReport, ink: Ink, pricing: Pricing, claims: Vec<Reported>) -> Option<Chart> {
    let means = case.curves.running.iter().filter(|mean| mean.0 >= FIRST);
    let points = means.filter_map(|(trials, mean)| Point::estimate(*trials as f64, mean, None));
    let points: Vec<Point> = points.collect();
    let ends = [points.first()?.x, points.get(1..)?.last()?.x];
    let mut series = vec![Series::new(
        "measured, with 95% band",
        ink,
        Stroke::Banded,
        points,
    )];
    if let Some(y) = case.curves.exact_cost {
        let label = format!("exact: {}", figure(y));
        series.push(Series::guide(label, ends.map(|x| (x, y))));
    }
    series.extend(claims.into_iter().map(|reported| claimed(reported, ends)));
    Some(Chart {
        name: format!("running-mean_{}", case.case),
        subject: case.case.clone(),
        about: about("The cost as trials accumulate", case),
        x: Axis::Count("trials so far".into()),
        y: Axis::Amount(cost_label(pricing, [])),
        series,
    })
}
