//! The values of one case, or of the cases that differ only in their instance.

use super::wording::{exactly, gaps, objective, values};
use crate::analysis::report::{CaseReport, Entrant, Quality, Report};
use crate::experiment::label::setting;
use crate::report::document::Document;
use crate::report::results::{
    ESTIMATE, contradiction, heading_of_values, statistic_row, suits_values,
};
use crate::report::table::{Grouped, numbers};
use crate::stats::Estimate;
use crate::text::{grouped, optional};

/// The title and contents of an entrant's section.
pub(in crate::report) fn section(report: &Report, entrant: &Entrant) -> Option<(String, Document)> {
    let (first, mut page) = (report.cases_of(entrant).next()?, Document::default());
    if entrant.instances_solved.is_some() {
        page.table(by_instance(report, entrant));
        return Some((format!("{}, by instance", entrant.case), page));
    }
    let quality = first.quality.as_ref()?;
    one_case(&mut page, report, first, quality);
    let counts = [quality.without_value, first.trials];
    let title = heading_of_values(&first.case, counts, |end| first.count(end), first.complete);
    Some((title, page))
}

fn one_case(page: &mut Document, report: &Report, case: &CaseReport, quality: &Quality) {
    let mut statistics = Grouped::new(numbers("statistic", &ESTIMATE));
    let ranked_by = format!("mean_{}", objective(&report.goal));
    for (name, estimate) in &case.statistics {
        if suits_values(name, case.solved == case.trials)
            && let Some(mut row) = statistic_row(name, *estimate)
        {
            // Other digits than the ranking's would look like another interval.
            if *name == ranked_by {
                row.splice(1..3, values(Some(*estimate)));
            }
            statistics.row(row);
        }
    }
    page.table(statistics);
    if let Some(line) = contradiction(&case.case, case.contradiction) {
        page.prose(line + ".");
    }
    if quality.spread.min.is_some() {
        let mut spread = Grouped::new(numbers("value", &["min", "median", "max", "sd"]));
        let name = vec![objective(&report.goal)];
        spread.row(
            [
                name,
                extremes(quality).into(),
                vec![optional(quality.spread.sd)],
            ]
            .concat(),
        );
        page.table(spread);
    }
}

/// The least value, the median and the greatest.
fn extremes(quality: &Quality) -> [String; 3] {
    let spread = quality.spread;
    [spread.min, spread.p50, spread.max].map(|value| value.map(exactly).unwrap_or_default())
}

/// A mean that is shown without its interval gets one digit more than that would bear.
fn finer(mean: Estimate) -> Estimate {
    mean.map(|x| mean.value.map_or(x, |value| value + (x - value) / 10.0))
}

fn by_instance(report: &Report, entrant: &Entrant) -> Grouped {
    let mean = format!("mean {}", objective(&report.goal));
    let headings = [
        "trials",
        "no value",
        "best known",
        "best seen",
        &mean,
        "gap",
        "min",
        "median",
        "max",
    ];
    let mut table = Grouped::new(numbers("instance", &headings));
    for (case, quality) in report.cases_of(entrant).zip(report.qualities(entrant)) {
        let shown = |value: Option<f64>| value.map(exactly).unwrap_or_default();
        let [mean, _] = values(Some(finer(quality.value)));
        let [gap, _] = gaps(report, Some(Estimate::bare(quality.gap.value)));
        let mut row = vec![
            setting(&case.case, "instance").unwrap_or_default().into(),
            grouped(case.trials),
            shown(Some(quality.without_value as f64).filter(|&trials| trials > 0.0)),
            shown(quality.best_known),
            shown(quality.best.filter(|_| quality.best_known.is_none())),
            mean,
            gap,
        ];
        row.extend(extremes(quality));
        table.row(row);
    }
    table
}
