//! The figures of one problem and size, or of one set of instances.

use super::case::{line, share, trial_cost};
use super::chart::{Axis, COLOURS, Chart, Point, Row, Series, Stroke};
use super::instances;
use super::palette::Palette;
use super::plotter::{MOST_ROWS, Named, Plotter, mark};
use crate::analysis::report::{Contest, Report, Standing};

pub(super) fn charts(report: &Report, palette: &Palette, contest: &Contest) -> Vec<Chart> {
    let plotter = Plotter::new(report, palette, contest, |entrant| entrant.cost.is_some());
    let mut charts = Vec::new();
    let is_contested = plotter.entrants.len() > 1;
    if is_contested {
        charts.push(ranking(&plotter));
    }
    if contest.is_paired() {
        charts.push(instances::cactus(&plotter));
        // With one trial an instance, the cactus plot is the same curve.
        let is_repeated = |(entrant, _): &Named<'_>| entrant.trials > entrant.places.len() as u64;
        if plotter.entrants.iter().any(is_repeated) {
            charts.push(distributions(&plotter));
        }
        charts.extend(instances::scatters(&plotter));
    } else if is_contested {
        charts.push(distributions(&plotter));
    }
    charts
}

fn ranking(plotter: &Plotter<'_>) -> Chart {
    let (mut rows, mut series) = (Vec::new(), Vec::new());
    for (entrant, name) in plotter.entrants.iter().take(MOST_ROWS) {
        let mark = Some(mark(plotter.report, entrant));
        let Some(cost) = entrant.cost.and_then(|it| Point::estimate(0.0, &it, mark)) else {
            continue;
        };
        let standing = match entrant.standing {
            Standing::Best => "best: ",
            Standing::Tied => "tied: ",
            Standing::Alone | Standing::Behind => "",
            _ => "not ranked: ",
        };
        let result = format!("{standing}{}", cost.value());
        let point = Point {
            x: cost.y,
            y: rows.len() as f64,
            ..cost.named(name)
        };
        let ink = plotter.palette.of(entrant);
        series.push(Series::new("", ink, Stroke::None, vec![point]));
        rows.push(Row {
            name: name.clone(),
            result,
        });
    }
    let axes = [Axis::Amount(plotter.cost_label()), Axis::Rows(rows)];
    let about = "The cost of each case, with its 95% interval";
    plotter.chart("ranking", about, MOST_ROWS, axes, series)
}

fn distributions(plotter: &Plotter<'_>) -> Chart {
    let series = plotter.lines(|(entrant, _)| {
        let mut families = plotter.report.families.iter().map(|family| &family.item);
        match families.find(|family| family.places == entrant.places) {
            Some(family) => line(&family.costs),
            None => line(&plotter.report.cases[entrant.places[0]].item.curves.costs),
        }
    });
    let axes = [trial_cost(plotter.report.pricing), share()];
    let about = "The share of trials solved within each cost";
    plotter.chart("run-lengths", about, COLOURS, axes, series)
}
