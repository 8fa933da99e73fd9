//! Objectives, values and gaps in words.

use crate::analysis::report::{Goal, Report, Target};
use crate::report::results::mark;
use crate::report::rounding::rounded;
use crate::stats::{Estimate, Unit, number};
use crate::text::{grouped, printable};

/// The objective's name.
pub(in crate::report) fn objective(goal: &Goal) -> String {
    printable(goal.followed.as_ref().map_or("value", |it| &it.name))
}

/// ` within 100 steps`, if there is a budget.
pub(in crate::report) fn budget(goal: &Goal, unit: Unit) -> String {
    (goal.at).map_or_else(String::new, |at| {
        format!(" within {} {}", exactly(at), unit.name())
    })
}

/// What `--target` makes of a trial.
pub(in crate::report) fn target(goal: &Goal) -> Option<String> {
    let better = if goal.objective.as_ref()?.maximize {
        "more"
    } else {
        "less"
    };
    let reached = match goal.target? {
        Target::Value(value) => format!("is {} or {better}", exactly(value)),
        Target::Gap(gap) => format!(
            "is within {}% of the best known for its instance, or else of the best seen",
            number(100.0 * gap)
        ),
    };
    Some(format!(
        "A trial counts as solved, and is charged no more, once its {} {reached}.",
        objective(goal)
    ))
}

/// What a gap is.
pub(in crate::report) fn meaning_of_gap(goal: &Goal) -> String {
    let measure = match goal.relative_gaps {
        Some(false) => "as a plain difference, since one of those is 0",
        _ => "as a share of that",
    };
    format!(
        "A gap is how much worse a value is than the best known for its instance, or else the best seen, {measure}."
    )
}

/// A value that a trial reached, with all its digits.
pub(in crate::report) fn exactly(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        let sign = if value < 0.0 { "-" } else { "" };
        format!("{sign}{}", grouped(value.abs() as u64))
    } else {
        number(value)
    }
}

/// The value and its interval, or nothing for either.
pub(in crate::report) fn values(estimate: Option<Estimate>) -> [String; 2] {
    with_suffix(estimate, "", exactly)
}

/// The same, in percent where gaps are shares.
pub(in crate::report) fn gaps(report: &Report, estimate: Option<Estimate>) -> [String; 2] {
    if report.goal.relative_gaps == Some(false) {
        return values(estimate);
    }
    let percent = estimate.map(|gap| gap.map(|share| 100.0 * share));
    with_suffix(percent, "%", crate::text::figure)
}

fn with_suffix(estimate: Option<Estimate>, suffix: &str, bare: fn(f64) -> String) -> [String; 2] {
    let estimate = estimate.unwrap_or_default();
    match (rounded(&estimate), estimate.value) {
        ([Some(value), Some(low), Some(high)], _) => [
            value + suffix,
            format!("{low}{suffix} to {high}{suffix}{}", mark(&estimate)),
        ],
        (_, Some(value)) => [bare(value) + suffix, String::new()],
        (_, None) => Default::default(),
    }
}
