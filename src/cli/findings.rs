//! The tables of a result: the summary of each case, and the claims.

use super::figures::{as_typed, figure, optional};
use super::table::Grouped;
use crate::experiment::typed::{grouped, printable};
use crate::stats::{Estimate, Reported, Statistic, Summary};
use crate::store::{Finding, Results};

/// The 95% interval.
pub(super) fn interval(estimate: &Estimate) -> String {
    // Two long ends would not fit the table, and their last digits say nothing.
    let end = |x: f64| {
        if x >= 1e8 {
            format!("{x:.3e}")
        } else {
            figure(x)
        }
    };
    match (estimate.low, estimate.high) {
        (Some(low), Some(high)) if low == high => String::new(),
        (Some(low), Some(high)) => format!("{} to {}", end(low), end(high)),
        (Some(low), None) => format!("over {}", end(low)),
        (None, _) => "-".to_owned(),
    }
}

/// A case's label and how many of its trials there are.
pub(super) fn heading(label: &str, summary: &Summary, is_complete: bool) -> String {
    let (solved, trials) = (grouped(summary.solved), grouped(summary.trials));
    let unfinished = if is_complete { "" } else { " (unfinished)" };
    format!("{label}: {solved} of {trials} trials solved{unfinished}")
}

/// A statistic's name, value, interval and exact value, if it was measured.
pub(super) fn statistic_row(summary: &Summary, statistic: Statistic) -> Option<Vec<String>> {
    let estimate = summary.estimate(statistic);
    estimate.low.or(estimate.value)?;
    Some(vec![
        statistic.name().to_owned(),
        optional(estimate.value),
        interval(&estimate),
        optional(estimate.exact),
    ])
}

pub(super) fn summary_table(results: &Results) -> String {
    let mut table = Grouped::new(&["case and statistic", ">measured", ">95% interval", ">exact"]);
    let cases = results.plan.cases.iter().zip(&results.summaries);
    for (at, (case, summary)) in cases.enumerate() {
        table.title(&heading(&case.label, summary, results.is_complete(at)));
        let says_something = |statistic: &Statistic| match statistic {
            Statistic::SolvedRate => summary.solved < summary.trials,
            Statistic::MeanTries => true,
            _ => case.takes_steps,
        };
        let shown = Statistic::ALL.into_iter().filter(says_something);
        for row in shown.filter_map(|statistic| statistic_row(summary, statistic)) {
            table.row(row);
        }
    }
    enumerations(results).for_each(|line| table.title(&line));
    table.text()
}

/// A line for each enumeration.
pub(super) fn enumerations(results: &Results) -> impl Iterator<Item = String> {
    let part = if results.plan.shard.of > 1 {
        " in this shard"
    } else {
        ""
    };
    let labels = results.plan.enumerations.iter().map(|e| &e.label);
    labels
        .enumerate()
        .map(move |(at, label)| match results.count(at) {
            Some(count) => format!("{label}: {} solutions{part}", grouped(count)),
            None => format!("{label}: unfinished"),
        })
}

pub(super) fn claims_table(results: &Results) -> String {
    claims(results).text()
}

/// The difference is that of the measured from the reported value.
pub(super) fn claims(results: &Results) -> Grouped {
    let mut table = Grouped::new(&[
        "case and statistic",
        ">reported",
        ">measured",
        ">95% interval",
        ">exact",
        ">diff.",
        "verdict",
    ]);
    for Finding {
        claim,
        estimate,
        verdict,
    } in results.findings()
    {
        let (reported, difference) = match claim.reported {
            Reported::Value { value, .. } => {
                let change = estimate
                    .value
                    .map(|measured| 100.0 * (measured / value - 1.0));
                (as_typed(value), change.filter(|change| change.is_finite()))
            }
            Reported::AtLeast(least) => (format!(">= {}", as_typed(least)), None),
            Reported::AtMost(most) => (format!("<= {}", as_typed(most)), None),
        };
        table.title(&printable(&claim.case));
        table.row(vec![
            printable(&claim.statistic),
            reported,
            optional(estimate.value),
            interval(&estimate),
            optional(estimate.exact),
            difference.map_or_else(
                || "-".to_owned(),
                |percent| match percent.abs() {
                    0.0..999.5 => format!("{percent:+.0}%")
                        .replace("-0%", "0%")
                        .replace("+0%", "0%"),
                    _ => "huge".to_owned(),
                },
            ),
            verdict.name().to_owned(),
        ]);
    }
    table
}

/// What says that the program or an exact value is wrong: trials that contradict it at p < 10⁻⁶.
pub(super) fn contradiction(label: &str, summary: &Summary) -> Option<String> {
    let (statistic, p) = summary.contradiction()?;
    let estimate = summary.estimate(statistic);
    Some(format!(
        "{label} has {} = {}, which contradicts the exact {} (p < {:.0e})",
        statistic.name(),
        optional(estimate.value),
        optional(estimate.exact),
        10_f64.powf(p.max(1e-99).log10().ceil())
    ))
}

/// Each case's [`contradiction`], and what to do.
pub(super) fn contradictions(results: &Results) -> Option<String> {
    let cases = results.plan.cases.iter().zip(&results.summaries);
    let lines = cases.filter_map(|(case, summary)| contradiction(&case.label, summary));
    let lines: Vec<String> = lines.collect();
    let remedy = "\nThe algorithm or its exact value is wrong; tell its author, with the seed";
    (!lines.is_empty()).then(|| lines.join("\n") + remedy)
}
