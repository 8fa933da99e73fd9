//! Advice on a cutoff, in words that its reader can follow.

use super::results::interval;
use crate::analysis::report::CaseReport;
use crate::experiment::label::setting;
use crate::stats::Advice;
use crate::text::{figure, grouped, optional};

/// `case` is the one that is advised, or one of the family.
pub(super) fn advise(advice: &Advice, start_cost: u64, case: &CaseReport) -> String {
    let Advice { cutoff, cost, .. } = *advice;
    let at_least = if advice.at_least { "at least " } else { "" };
    let charge = format!("With a start cost of {}", grouped(start_cost));
    let without = format!("{at_least}{} without one", figure(advice.cost_without));
    let range = cost
        .high
        .map(|_| format!(" ({})", interval(&cost)))
        .unwrap_or_default();
    let best = format!(
        "the best fixed cutoff is {}. A solution then costs {}{range}, against {without}",
        grouped(cutoff),
        optional(cost.value)
    );
    if advice.helps {
        format!(
            "{charge}, {best}: a gain of {at_least}{:.2} times. {}",
            advice.gain,
            way_to_cut_off(cutoff, case)
        )
    } else if advice.at_least {
        format!(
            "{charge}, {best}. The longest tries were cut short, so a later cutoff may be better; raise the limit."
        )
    } else {
        format!("{charge}, no fixed cutoff clearly helps: a solution costs {without}.")
    }
}

/// Only a built-in algorithm has a restart policy.
pub(super) fn way_to_cut_off(cutoff: u64, case: &CaseReport) -> String {
    if case.is_built_in() {
        format!("Use --set restart=fixed --set cutoff={cutoff}. Leave out --max-tries.")
    } else {
        format!(
            "Have the program start afresh after {} steps of a try.",
            grouped(cutoff)
        )
    }
}

/// How a case can get advice, unless it has that already or takes no steps.
pub(super) fn way_to_advice(case: &CaseReport) -> Option<&'static str> {
    Some(if case.has_whole_tries || !case.takes_steps {
        return None;
    } else if case.is_built_in() {
        "To learn whether a cutoff helps, run single tries with --max-tries 1."
    } else if case.is_of_folder() && setting(&case.case, "max_tries") != Some("1") {
        "To learn whether a cutoff helps, have the program take a limit on its tries and report its steps; then put {max_tries} in its command, and run with --max-tries 1."
    } else {
        "To learn whether a cutoff helps, each row must be of a single try, and have its steps."
    })
}
