//! The sentences that open a page. None names a winner that the ranking does not call best.

use std::collections::BTreeSet;

use super::cutoffs::Advised;
use super::sizes::Sweep;
use super::{claims, cutoffs, sizes};
use crate::analysis::report::{Baseline, Contest, Entrant, Report, Standing};
use crate::report::document::Statement;
use crate::report::headline::{Field, side};
use crate::report::link::Anchor;
use crate::report::overview::tone;
use crate::report::quality;
use crate::report::ranking::{self, has_headline, measure};
use crate::report::results::{contradiction, count};
use crate::report::table::Tone;
use crate::report::words::{ground, in_source, list, plural};
use crate::text::grouped;

/// The answer has at most so many statements of one kind.
const MOST: usize = 3;

/// What is amiss comes first, then what the experiment was most likely run for.
pub(super) fn statements(
    report: &Report,
    sweeps: &[Sweep<'_>],
    advised: &[Advised<'_>],
) -> Vec<Statement> {
    let mut all = contradictions(report);
    all.extend(claims::statements(report));
    let (helpful, others): (Vec<_>, Vec<_>) = advised.iter().partition(|it| it.advice.helps);
    all.extend(cutoffs::statements(report, &helpful));
    all.extend(comparisons(report, sweeps));
    if helpful.is_empty() {
        all.extend(cutoffs::statements(report, &others));
    }
    if all.is_empty() {
        all = without_rivals(report);
    }
    if let Some(target) = quality::wording::target(&report.goal) {
        all[0].details.insert(0, target);
    }
    all
}

fn contradictions(report: &Report) -> Vec<Statement> {
    let found = report.cases.iter().enumerate().filter_map(|(at, case)| {
        let label = in_source(report, case.item.case.clone(), &case.source);
        let verdict = contradiction(&label, case.item.contradiction)? + ".";
        Some(Statement {
            details: vec!["The algorithm or its exact value is wrong.".to_owned()],
            tone: Tone::Bad,
            ..Statement::new(verdict, ("The case", Anchor::Case(at)))
        })
    });
    found.take(MOST).collect()
}

/// The verdicts of the rankings: one by one if they are few, and else summed up.
fn comparisons(report: &Report, sweeps: &[Sweep<'_>]) -> Vec<Statement> {
    let contests = report.overview.iter().enumerate();
    let mut contests = Vec::from_iter(contests.filter(|(_, it)| has_headline(report, it)));
    let mut all = Vec::new();
    if let Some(baseline) = &report.baseline {
        if contests.len() > MOST {
            return vec![against_baseline(report, baseline, &contests)];
        }
    } else {
        for sweep in sweeps.iter().take(MOST) {
            let mut statement = sweep.statement();
            let contests = sweep.contests.iter().map(|(_, contest)| *contest);
            add_flaws(&mut statement, report, contests);
            all.push(statement);
        }
        let swept = BTreeSet::from_iter(sweeps.iter().flat_map(|it| &it.contests).map(|it| it.0));
        contests.retain(|(at, _)| !swept.contains(at));
        // Cases that were run for the claims on them meet only by chance.
        if !report.claims.is_empty() && contests.len() > 1 {
            return all;
        }
    }
    all.extend(
        contests
            .iter()
            .take(MOST)
            .map(|&(at, it)| headline(report, at, it)),
    );
    if let (Some(last), more @ 1..) = (all.last_mut(), contests.len().saturating_sub(MOST)) {
        last.links
            .push((plural(more as u64, "more ranking"), Anchor::Rankings));
    }
    all
}

fn headline(report: &Report, at: usize, contest: &Contest) -> Statement {
    let mut details = ranking::sentences(report, contest);
    let verdict = format!("{}: {}", ground(contest), details.remove(0));
    if let [first, second, ..] = &contest.ranking[..contest.ranked()]
        && report.baseline.is_none()
        && !contest.is_paired()
    {
        let first = sizes::measured(report, contest, first);
        if let Some(second) = sizes::amount(report, second) {
            details.push(format!(
                "The first {first}, and the second {second}, with 95% intervals."
            ));
        }
    }
    let entrants = Vec::from_iter(&contest.ranking);
    Statement {
        details,
        tone: worst_tone(report, &entrants),
        ..Statement::new(verdict, ("The ranking", Anchor::Ranking(at)))
    }
}

/// Bad if any entrant is faulty, or has lost to its baseline.
fn worst_tone(report: &Report, entrants: &[&Entrant]) -> Tone {
    let is_bad = |entrant: &&Entrant| {
        let has_lost = report.baseline.is_some() && side(entrant).map(tone) == Some(Tone::Bad);
        has_lost || entrant.standing == Standing::Faulty
    };
    match entrants.iter().any(is_bad) {
        true => Tone::Bad,
        false => Tone::Plain,
    }
}

fn against_baseline(
    report: &Report,
    baseline: &Baseline,
    contests: &[(usize, &Contest)],
) -> Statement {
    let entrants = Vec::from_iter(contests.iter().flat_map(|(_, contest)| &contest.ranking));
    let (mut parts, mut details) = (Vec::new(), Vec::new());
    for (word, [one, several], heading) in [
        ("costs more", ["costs more", "cost more"], "Dearer"),
        ("worse", ["is worse", "are worse"], "Worse"),
        ("costs less", ["costs less", "cost less"], "Cheaper"),
        ("better", ["is better", "are better"], "Better"),
        ("tied", ["cannot be told apart"; 2], ""),
    ] {
        let group = Vec::from_iter(entrants.iter().filter(|it| side(it) == Some(word)));
        if group.is_empty() {
            continue;
        }
        let verb = if group.len() == 1 { one } else { several };
        parts.push(format!("{} {verb}", plural(group.len() as u64, "case")));
        if !heading.is_empty() {
            let names = group
                .iter()
                .map(|it| in_source(report, it.case.clone(), &it.source));
            details.push(format!("{heading}: {}.", list(names)));
        }
    }
    if parts.is_empty() {
        parts.push("no case can be compared".to_owned());
    }
    if entrants.iter().any(|it| it.versus.timed_apart) {
        details.push(
            "Some times come from different runs, and the machine may have changed meanwhile."
                .to_owned(),
        );
    }
    let (Baseline::Case(name) | Baseline::Source(name)) = baseline;
    let measures = BTreeSet::from_iter(contests.iter().map(|(_, it)| measure(report, it)));
    let verdict = format!(
        "Against the baseline {name}, in {}: {}.",
        list(measures.into_iter()),
        parts.join("; ")
    );
    let mut statement = Statement {
        details,
        tone: worst_tone(report, &entrants),
        ..Statement::new(verdict, ("The rankings", Anchor::Rankings))
    };
    add_flaws(
        &mut statement,
        report,
        contests.iter().map(|(_, contest)| *contest),
    );
    statement
}

/// Adds what is amiss in any of the contests that a statement sums up, unless it says that already.
fn add_flaws<'a>(
    statement: &mut Statement,
    report: &Report,
    contests: impl Iterator<Item = &'a Contest>,
) {
    let mut flaws = BTreeSet::new();
    for contest in contests {
        let ranked = Vec::from_iter(0..contest.ranked());
        flaws.extend(Field::new(report, contest).flaws(&ranked));
        if contest
            .ranking
            .iter()
            .any(|it| it.standing == Standing::Faulty)
        {
            statement.tone = Tone::Bad;
        }
    }
    flaws.retain(|flaw| !statement.details.contains(flaw));
    statement.details.extend(flaws.into_iter().take(2 * MOST));
}

/// Where nothing is compared, the answer is what was measured.
fn without_rivals(report: &Report) -> Vec<Statement> {
    let cases = report.overview.iter().take(MOST).map(|contest| {
        let only = &contest.ranking[0];
        let name = in_source(report, only.case.clone(), &only.source);
        let verdict = format!("{name} {}.", sizes::measured(report, contest, only));
        let mut statement = Statement::new(verdict, ("The case", Anchor::of(only)));
        if !ranking::is_by_quality(report) {
            statement.details.push(format!(
                "It solved {} of {}.",
                grouped(only.solved),
                plural(only.trials, "trial")
            ));
        }
        add_flaws(&mut statement, report, [contest].into_iter());
        statement
    });
    let mut all = Vec::from_iter(cases);
    if let (Some(last), more @ 1..) = (all.last_mut(), report.overview.len().saturating_sub(MOST)) {
        last.links
            .push((plural(more as u64, "more case"), Anchor::WithoutRivals));
    }
    all.extend(report.enumerations.iter().take(MOST).map(|total| {
        let verdict = in_source(report, count(&total.item), &total.source) + ".";
        Statement::new(verdict, ("All enumerations", Anchor::Enumerations))
    }));
    if all.is_empty() {
        all.push(Statement::new(
            "There are no trials to report on.".to_owned(),
            ("The experiment", Anchor::Again),
        ));
    }
    all
}
