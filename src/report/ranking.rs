//! The parts of a report's overview, whether it ranks by cost or by quality.

use super::document::Document;
use super::headline::{self, Field};
use super::results::{TOO_FEW, meaning_of_mark_for};
use super::table::Grouped;
use super::words::ground;
use super::{notes, overview, quality};
use crate::analysis::report::{Contest, Report};

pub(super) fn is_by_quality(report: &Report) -> bool {
    report.goal.ranking().is_some()
}

/// Whether a contest has a headline and a table of its own. The others share one table.
pub(super) fn has_headline(report: &Report, contest: &Contest) -> bool {
    // A value better than the best known needs a headline to point it out.
    let mut qualities = report.qualities(&contest.ranking[0]);
    let has_record = is_by_quality(report) && qualities.any(|it| it.beats_best_known.is_some());
    contest.ranking.len() > 1 || contest.is_paired() || has_record
}

/// The verdict, and then each caveat.
pub(super) fn sentences(report: &Report, contest: &Contest) -> Vec<String> {
    match is_by_quality(report) {
        true => quality::verdict::sentences(report, contest),
        false => headline::sentences(report, contest),
    }
}

pub(super) fn headline(report: &Report, contest: &Contest) -> String {
    let sentences = sentences(report, contest);
    format!("{}: {}", ground(contest), sentences.join(" "))
}

/// What a contest is ranked in, like `steps + tries` or `mean length`.
pub(super) fn measure(report: &Report, contest: &Contest) -> String {
    match is_by_quality(report) {
        true => quality::verdict::measure(report, contest),
        false => Field::new(report, contest).unit,
    }
}

pub(super) fn table(report: &Report, contest: &Contest) -> Grouped {
    match is_by_quality(report) {
        true => quality::overview::ranking(report, contest),
        false => overview::ranking(report, contest),
    }
}

/// The table of all the contests that have no headline.
pub(super) fn without_rivals(report: &Report) -> Grouped {
    let contests = Vec::from_iter(
        report
            .overview
            .iter()
            .filter(|it| !has_headline(report, it)),
    );
    match is_by_quality(report) {
        true => quality::overview::without_rivals(report, &contests),
        false => overview::without_rivals(report, &contests),
    }
}

/// What the tables' columns and words mean.
pub(super) fn notes(report: &Report) -> Vec<String> {
    match is_by_quality(report) {
        true => quality::overview::notes(report),
        false => notes::notes(report),
    }
}

/// How much of a report a text holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Rankings,
    Whole,
}

/// Says what the mark of too small a sample means, if any interval on the page has it. A ranking
/// over instances samples those, and every other interval samples trials.
pub(super) fn explain_mark(page: &mut Document, report: &Report, scope: Scope) {
    if !page.has(TOO_FEW) {
        return;
    }
    let paired = report.overview.iter().filter(|it| it.is_paired()).count();
    let has_other_intervals = !report.claims.is_empty() || !is_by_quality(report);
    let counts_trials =
        paired < report.overview.len() || scope == Scope::Whole && has_other_intervals;
    page.prose(meaning_of_mark_for(match (paired, counts_trials) {
        (0, _) => "trials",
        (_, false) => "instances",
        (_, true) => "trials (in a ranking over instances, instances)",
    }));
}
