//! The tables of a report by cost: which case is best, and by how much.

use super::headline::{Field, has_par2_for_cost, side};
use super::link::Anchor;
use super::results::interval;
use super::table::{Grouped, Tone, left, numbers};
use super::words::{in_source, names, share, shares_streams, unit_of};
use crate::analysis::report::{CaseReport, Contest, Entrant, Report, Standing, Versus};
use crate::text::{grouped, optional};

/// A row for the only entrant of each of these contests.
pub(super) fn without_rivals(report: &Report, contests: &[&Contest]) -> Grouped {
    let headings = numbers("case without a rival", &["solved", "cost", "95% interval"]);
    let mut table = Grouped::new([headings, vec![left("")]].concat());
    table.extra(2).notes.push(unit_of(report.pricing));
    for entrant in contests.iter().map(|contest| &contest.ranking[0]) {
        table.row(vec![
            in_source(report, entrant.case.clone(), &entrant.source),
            share(entrant.solved, entrant.trials),
            cost(entrant),
            entrant.cost.as_ref().map(interval).unwrap_or_default(),
            remarks(report, entrant, standing(entrant)),
        ]);
        table.link_row(Anchor::of(entrant), tone(standing(entrant)));
    }
    table
}

/// The columns that do not apply are empty, and so are left out.
pub(super) fn ranking(report: &Report, contest: &Contest) -> Grouped {
    let is_par2 = contest.is_paired() && has_par2_for_cost(report, contest);
    let measure = if is_par2 { "PAR-2" } else { "cost" };
    let headings = [
        "instances",
        "solved",
        measure,
        "factor",
        "joint interval",
        "geomean",
        "W/T/L",
    ];
    let mut table = Grouped::new([numbers("case", &headings), vec![left("")]].concat());
    table.extra(3).notes.push(match is_par2 {
        true => "seconds".to_owned(),
        false => Field::new(report, contest).unit,
    });
    let bases = contest.bases();
    for (at, name) in names(report, contest).into_iter().enumerate() {
        let (entrant, is_base) = (&contest.ranking[at], bases.contains(&at));
        let versus = &entrant.versus;
        let word = word(report, entrant, is_base);
        let factor = versus.factor.and_then(|factor| factor.value);
        table.row(vec![
            name + if shares_streams(report, contest, entrant) {
                " *"
            } else {
                ""
            },
            optional(entrant.instances_solved.map(|count| count as f64)),
            share(entrant.solved, entrant.trials),
            cost(entrant),
            if is_base && entrant.is_ranked() {
                "1".into()
            } else {
                optional(factor)
            },
            versus.factor.as_ref().map(interval).unwrap_or_default(),
            versus
                .geometric_mean
                .map(|mean| optional(Some(mean)))
                .unwrap_or_default(),
            tally(entrant),
            remarks(report, entrant, word),
        ]);
        table.link_row(Anchor::of(entrant), tone(word));
    }
    table
}

/// How an entrant stands to its baseline if the report has one, and else to its rivals.
pub(super) fn word(report: &Report, entrant: &Entrant, is_base: bool) -> &'static str {
    match report.baseline {
        Some(_) if entrant.is_ranked() && is_base => "baseline",
        Some(_) if entrant.is_ranked() => side(entrant).unwrap_or_default(),
        _ => standing(entrant),
    }
}

/// That of a [`word`].
pub(super) fn tone(word: &str) -> Tone {
    match word {
        "best" | "costs less" | "better" => Tone::Good,
        "faulty" | "costs more" | "worse" => Tone::Bad,
        "none solved" | "no cost" | "not ranked" => Tone::Doubtful,
        _ => Tone::Plain,
    }
}

/// Its wins, ties and losses, if it has them.
pub(super) fn tally(entrant: &Entrant) -> String {
    let Versus {
        wins, ties, losses, ..
    } = entrant.versus;
    let counts = [wins, ties, losses].into_iter().flatten();
    Vec::from_iter(counts.map(|count| grouped(count as u64))).join("/")
}

fn cost(entrant: &Entrant) -> String {
    optional(entrant.cost.and_then(|cost| cost.value))
}

pub(super) fn standing(entrant: &Entrant) -> &'static str {
    match entrant.standing {
        Standing::Best => "best",
        Standing::Alone | Standing::Behind => "",
        Standing::Tied => "tied",
        Standing::Unsolved => "none solved",
        Standing::NoCost => "no cost",
        Standing::NoValue => "not ranked",
        Standing::Faulty => "faulty",
    }
}

/// `standing`, and what may be amiss with the entrant.
pub(super) fn remarks(report: &Report, entrant: &Entrant, standing: &str) -> String {
    let has = |test: fn(&CaseReport) -> bool| report.cases_of(entrant).any(test);
    let dominant = entrant.dominant_instance.as_ref();
    let dominant = dominant.map(|one| format!("{:.0}% on one instance", 100.0 * one.share));
    let retried = report.retried(entrant);
    let remarks = [
        (standing, !standing.is_empty()),
        ("unfinished", has(|case| !case.complete)),
        ("unchecked", has(|case| case.unchecked)),
        (&format!("{} retried", grouped(retried)), retried > 0),
        ("overtime", has(|case| case.overtime)),
        ("unflushed", has(|case| case.is_read_late)),
        ("timed apart", entrant.versus.timed_apart),
    ];
    let remarks = remarks
        .into_iter()
        .filter(|remark| remark.1)
        .map(|remark| remark.0);
    Vec::from_iter(remarks.chain(dominant.as_deref())).join(", ")
}
