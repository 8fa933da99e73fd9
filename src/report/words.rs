//! The names and labels that tables and figures share.

use std::collections::HashSet;

use super::results::heading;
use crate::analysis::report::{CaseReport, Contest, Entrant, Report};
use crate::experiment::label::{setting, without};
use crate::stats::{Pricing, Unit};
use crate::text::grouped;

/// A list in a sentence names at most this many.
const LISTED: usize = 3;

/// `a, b and c`, or `a, b and 7 more`.
pub(super) fn list(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<String> = names.collect();
    if names.len() > LISTED {
        let more = names.split_off(LISTED - 1).len();
        names.push(format!("{} more", grouped(more as u64)));
    }
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// `1 instance`, `2 instances`.
pub(super) fn plural(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// In percent, and never 100% or 0% unless it is.
pub(super) fn share(part: u64, all: u64) -> String {
    match part {
        _ if all == 0 => "-".into(),
        0 => "0%".into(),
        _ if part == all => "100%".into(),
        _ => format!(
            "{:.1}%",
            (100.0 * part as f64 / all as f64).clamp(0.1, 99.9)
        ),
    }
}

pub(super) fn heading_of(case: &CaseReport) -> String {
    heading(
        &case.case,
        case.trials,
        |outcome| case.count(outcome),
        case.complete,
    )
}

pub(super) fn unit_of(pricing: Pricing) -> String {
    match (pricing.unit, pricing.start_cost) {
        (Unit::Steps, 1) => "steps + tries".into(),
        (Unit::Steps, each @ 2..) => format!("steps + {} × tries", grouped(each)),
        (unit, _) => unit.name().into(),
    }
}

/// What a contest is held on: `queens, n=8`.
pub(super) fn ground(contest: &Contest) -> String {
    let instances = match &contest.instances[..] {
        [] => None,
        [only] => Some(only.clone()),
        all => Some(format!("{} instances", grouped(all.len() as u64))),
    };
    let unknown = || instances.is_none().then(|| "an unknown problem".into());
    let parts = [
        contest.problem.clone().or_else(unknown),
        contest.n.map(|n| format!("n={n}")),
        instances,
    ];
    let limits = shared_limits(contest).map(|(key, limit)| format!("{key}={limit}"));
    Vec::from_iter(parts.into_iter().flatten().chain(limits)).join(", ")
}

/// The time limit that all the entrants have, and in a ranking by quality their other limits.
fn shared_limits(contest: &Contest) -> impl Iterator<Item = (&str, &str)> {
    let is_by_quality = contest.ranking[0].merit.without_value.is_some();
    let keys = ["max_seconds", "max_steps", "max_tries"].into_iter();
    keys.take(if is_by_quality { 3 } else { 1 })
        .filter_map(|key| {
            let mut limits = contest.ranking.iter().map(|own| setting(&own.case, key));
            let first = limits.next()??;
            limits
                .all(|limit| limit == Some(first))
                .then_some((key, first))
        })
}

pub(super) fn in_source(report: &Report, name: String, source: &str) -> String {
    if report.sources.len() > 1 {
        format!("{name} in {source}")
    } else {
        name
    }
}

/// The entrants' labels, less what [`ground`] says.
pub(super) fn names(report: &Report, contest: &Contest) -> Vec<String> {
    let mut said = vec!["n", "instance"];
    said.extend(shared_limits(contest).map(|(key, _)| key));
    let names = contest
        .ranking
        .iter()
        .map(|entrant| in_source(report, without(&entrant.case, &said), &entrant.source));
    names.collect()
}

/// The parts that all the labels have, and what is left of each.
pub(super) fn shared_and_own<'a>(
    labels: impl Iterator<Item = &'a str> + Clone,
) -> (String, Vec<String>) {
    let sets = labels
        .clone()
        .map(|label| label.split('+').collect::<HashSet<_>>());
    let shared = sets.reduce(|a, b| &a & &b).unwrap_or_default();
    let parts = |label: &str, is_shared: bool| {
        let kept = label
            .split('+')
            .filter(|part| shared.contains(part) == is_shared);
        kept.collect::<Vec<_>>().join("+")
    };
    let own = labels.clone().map(|label| parts(label, false));
    let own = own.map(|own| {
        if own.is_empty() {
            "defaults".into()
        } else {
            own
        }
    });
    (
        labels.take(1).map(|label| parts(label, true)).collect(),
        own.collect(),
    )
}

/// Whether an entrant has the random streams of the one that its factor is over.
pub(super) fn shares_streams(report: &Report, contest: &Contest, entrant: &Entrant) -> bool {
    let case = |entrant: &Entrant| &report.cases[entrant.places[0]].item;
    let is_shared = |over: usize| case(entrant).shares_streams(case(&contest.ranking[over]));
    entrant.versus.factor.is_some()
        && !contest.is_paired()
        && entrant.versus.over.is_some_and(is_shared)
}
