//! A table of instance by case, with the hardest instances first.

use super::matrix::{self, Cell, Header};
use crate::algorithm::Outcome;
use crate::analysis::report::{CaseReport, Contest, Entrant, Report};
use crate::report::document::{Document, Section};
use crate::report::link::Anchor;
use crate::report::quality::wording::gaps;
use crate::report::ranking::{is_by_quality, measure};
use crate::report::table::{Extra, Tone};
use crate::report::words::{names, plural, shared_and_own};
use crate::stats::Estimate;
use crate::text::{grouped, optional};

/// With more instances than twice this, all but so many are folded away.
const HARDEST: usize = 10;
/// The families' own sections have the instances that would pass so many cells.
const CELLS: usize = 2000;

/// What a case is ranked by on its instance, where more is worse.
fn score(report: &Report, case: &CaseReport) -> Option<f64> {
    match is_by_quality(report) {
        true => case.quality.as_ref()?.gap.value,
        false => case.penalised(),
    }
}

/// `at` is the contest's place in the overview.
pub(super) fn section(report: &Report, at: usize, contest: &Contest) -> Section {
    let all = contest.instances.len();
    let entrants = contest.ranking.iter().zip(names(report, contest));
    let (entrants, names): (Vec<&Entrant>, Vec<_>) = entrants
        .filter(|(entrant, _)| entrant.places.len() == all)
        .unzip();
    let case = |instance: usize, entrant: &Entrant| &report.cases[entrant.places[instance]].item;
    // With plain costs, the dearest case alone would decide the order.
    let weight = |score: f64| match is_by_quality(report) {
        true => score,
        false => score.max(f64::MIN_POSITIVE).ln(),
    };
    let hardness = Vec::from_iter((0..all).map(|instance| {
        let ranked = entrants.iter().filter(|entrant| entrant.is_ranked());
        let scores = ranked.filter_map(|it| score(report, case(instance, it)));
        scores.map(weight).sum::<f64>()
    }));
    let mut order = Vec::from_iter(0..all);
    order.sort_by(|&a, &b| hardness[b].total_cmp(&hardness[a]));
    order.truncate((CELLS / entrants.len().max(1)).max(2 * HARDEST));

    let (shared, own) = shared_and_own(names.iter().map(String::as_str));
    let is_shortened = names.len() > 1 && !shared.is_empty();
    let columns = if is_shortened { own } else { names.clone() };
    let columns = columns.into_iter().zip(&entrants);
    let columns = Vec::from_iter(columns.map(|(name, it)| (name, Some(Anchor::of(it)))));
    let write = |page: &mut Document, instances: &[usize]| {
        let rows = instances
            .iter()
            .map(|&at| -> Header { (contest.instances[at].clone(), None) });
        matrix::write(
            page,
            "instance",
            [&Vec::from_iter(rows), &columns],
            |row, column| cell(report, entrants[column].places[instances[row]]),
        );
    };

    let mut inside = Document::default();
    let (what, mean) = match is_by_quality(report) {
        true => (measure(report, contest), "mean"),
        false => (
            format!("the mean cost of a trial, in {}", measure(report, contest)),
            "geometric mean",
        ),
    };
    let of = if is_shortened {
        format!(" of {shared}")
    } else {
        String::new()
    };
    if !order.is_empty() && !entrants.is_empty() {
        inside.prose(format!(
            "For each case{of}, {what}. The hardest instances come first, by the {mean} over the ranked cases."
        ));
    }
    let (hardest, easier) = order.split_at(if all > 2 * HARDEST {
        HARDEST
    } else {
        order.len()
    });
    write(&mut inside, hardest);
    let mut rest = Document::default();
    write(&mut rest, easier);
    if let left_out @ 1.. = all - order.len() {
        rest.prose(format!(
            "The section of each case has the other {}.",
            plural(left_out as u64, "instance")
        ));
    }
    let title = plural(easier.len() as u64, "easier instance");
    inside.section(Section::new(Anchor::EasierInstances(at), title, rest).folded(false));
    Section::new(Anchor::Instances(at), "Instance by case", inside)
}

fn cell(report: &Report, place: usize) -> Cell {
    let case = &report.cases[place].item;
    let (text, missed, what) = match (&case.quality, score(report, case)) {
        (Some(quality), gap) if is_by_quality(report) => {
            let [gap, _] = gaps(report, Some(Estimate::bare(gap)));
            (gap, quality.without_value, "no value")
        }
        (_, cost) => (optional(cost), case.trials - case.solved, "unsolved"),
    };
    let mut extra = Extra {
        link: Some(Anchor::Case(place)),
        ..Extra::default()
    };
    if missed > 0 {
        extra.notes.push(format!(
            "{} of {} {what}",
            grouped(missed),
            grouped(case.trials)
        ));
        extra.tone = Tone::Doubtful;
    }
    for fault in [Outcome::Wrong, Outcome::Crashed] {
        if let count @ 1.. = case.count(fault) {
            extra
                .notes
                .push(format!("{} {}", grouped(count), fault.name()));
            extra.tone = Tone::Bad;
        }
    }
    (text, extra)
}
