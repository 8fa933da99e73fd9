//! The details of one case in a report.

use super::cutoff::{advise, way_to_advice};
use super::document::Document;
use super::figure::Figure;
use super::results::{ESTIMATE, contradiction, interval, statistic_row};
use super::table::{Grouped, left, numbers, right};
use crate::analysis::report::{CaseReport, Race};
use crate::stats::{COPIES, Class, ENOUGH_TO_FIT, Fits, LEAST_SOLVED, Pricing, Restarts};
use crate::text::{figure, grouped, optional};

/// The length of a histogram's longest bar.
const BAR: f64 = 32.0;

pub(super) fn write(
    case: &CaseReport,
    pricing: Pricing,
    figures: Vec<Figure>,
    has_bars: bool,
) -> Document {
    let mut page = Document::default();
    if case.unchecked {
        page.prose("Its solutions were not all checked.");
    }
    let mut statistics = Grouped::new(numbers("statistic", &ESTIMATE));
    let rows = case
        .shown_statistics(pricing.unit)
        .filter_map(|(name, estimate)| statistic_row(name, estimate));
    rows.for_each(|row| statistics.row(row));
    page.table(statistics);
    if let Some(line) = contradiction(&case.case, case.contradiction) {
        page.prose(line + ".");
    }
    page.table(spreads(case));
    if has_bars {
        // Where every trial has one try, the steps tell all.
        if case.tries.histogram.len() > 1 || !case.takes_steps {
            page.table(histogram("tries", &case.tries.histogram, case.trials));
        }
        page.table(histogram("steps", &case.steps.histogram, case.trials));
    }
    page.figures(figures);
    if let Some(fits) = &case.fits {
        page.table(laws(fits));
        page.prose(conclusion(fits, pricing, case));
    }
    page.table(races(&case.racing));
    if let Some(advice) = &case.advice {
        page.prose(advise(advice, pricing.start_cost, case));
    } else if case.has_whole_tries {
        page.prose(format!(
            "Advice on a cutoff needs {LEAST_SOLVED} solved tries; run more trials."
        ));
    } else if case.cost.is_some() && case.fits.is_none() && case.has_failures {
        page.prose(
            "No law is fitted, since some trials failed by themselves and were not cut short.",
        );
    } else if case.cost.is_some() && case.fits.is_none() && case.solved < ENOUGH_TO_FIT {
        page.prose(format!(
            "Fitting a law of run length needs {ENOUGH_TO_FIT} solved trials."
        ));
    }
    page
}

fn spreads(case: &CaseReport) -> Grouped {
    let mut table = Grouped::new(numbers(
        "length",
        &["sd", "min", "median", "90%", "99%", "max"],
    ));
    for (name, values) in case.spreads() {
        if values.iter().any(Option::is_some) {
            table.row(
                [name.into()]
                    .into_iter()
                    .chain(values.map(optional))
                    .collect(),
            );
        }
    }
    table
}

fn laws(fits: &Fits) -> Grouped {
    let mut table = Grouped::new(numbers(
        "law of a trial's cost",
        &["scale", "shape", "BIC over least", "widest gap"],
    ));
    let least = fits
        .laws
        .iter()
        .map(|law| law.bic)
        .fold(f64::INFINITY, f64::min);
    for law in &fits.laws {
        table.row(vec![
            law.law.name().into(),
            figure(law.scale),
            figure(law.shape),
            figure((law.bic - least).round()),
            format!("{:.1}%", 100.0 * law.distance),
        ]);
    }
    table
}

fn conclusion(fits: &Fits, pricing: Pricing, case: &CaseReport) -> String {
    let (Some(best), Some(restarts)) = (fits.best, fits.restarts) else {
        let verdict = "The best of these laws is far from the trials, so nothing follows from it.";
        return Vec::from_iter([verdict].into_iter().chain(way_to_advice(case))).join(" ");
    };
    let consequence = match restarts {
        Restarts::Help => "long trials grow less likely to finish, so restarts can help",
        Restarts::NoSign => "there is no sign that restarts help or hurt",
        Restarts::Hurt => {
            "a trial that has run for a while is nearer its end than a fresh one, so more restarts would not help"
        }
    };
    format!(
        "In {}, the {} law fits best. The Weibull shape is {} ({}): {consequence}.",
        pricing.unit.name(),
        best.name(),
        optional(fits.weibull_shape.value),
        interval(&fits.weibull_shape)
    )
}

fn races(racing: &[Race; 6]) -> Grouped {
    let mut table = Grouped::new(numbers("copies racing", &COPIES));
    let (measured, fitted) = (
        racing.each_ref().map(|race| race.speed_up),
        racing.each_ref().map(|race| race.fitted),
    );
    for (name, speed_ups) in [("speed-up", measured), ("by the law", fitted)] {
        if speed_ups.iter().any(Option::is_some) {
            let cells = speed_ups.map(|x| x.map_or_else(|| "-".into(), |x| format!("{x:.1}")));
            table.row([name.into()].into_iter().chain(cells).collect());
        }
    }
    table
}

fn histogram(quantity: &str, bins: &[Class], trials: u64) -> Grouped {
    let mut table = Grouped::new(vec![
        right(quantity),
        right("solved"),
        right("share"),
        left(""),
    ]);
    let tallest = bins.iter().map(|bin| bin.count).max().unwrap_or(1) as f64;
    for &Class { least, most, count } in bins {
        table.row(vec![
            if least == most {
                grouped(least)
            } else {
                format!("{} to {}", grouped(least), grouped(most))
            },
            grouped(count),
            format!("{:.1}%", 100.0 * count as f64 / trials as f64),
            "█".repeat((BAR * count as f64 / tallest).round() as usize),
        ]);
    }
    table
}
