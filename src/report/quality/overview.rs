//! The tables of a report by quality: whose answers are best, and by how much.

use super::verdict::difference;
use super::wording::{budget, gaps, meaning_of_gap, objective, values};
use crate::analysis::report::{Contest, Entrant, Report, Standing};
use crate::report::link::Anchor;
use crate::report::notes::on_flaws;
use crate::report::overview::{remarks, standing, tally, tone, word};
use crate::report::table::{Grouped, left, numbers};
use crate::report::words::{in_source, names, plural, share};
use crate::stats::ENOUGH_TO_TELL;
use crate::text::grouped;

/// A row for the only entrant of each of these contests.
pub(in crate::report) fn without_rivals(report: &Report, contests: &[&Contest]) -> Grouped {
    let mut table = table(report, "case without a rival");
    for contest in contests {
        let only = &contest.ranking[0];
        let name = in_source(report, only.case.clone(), &only.source);
        table.row(row(report, contest, only, name, standing(only)));
        table.link_row(Anchor::of(only), tone(standing(only)));
    }
    table
}

pub(in crate::report) fn ranking(report: &Report, contest: &Contest) -> Grouped {
    let (mut table, bases) = (table(report, "case"), contest.bases());
    for (at, name) in names(report, contest).into_iter().enumerate() {
        let entrant = &contest.ranking[at];
        let word = word(report, entrant, bases.contains(&at));
        table.row(row(report, contest, entrant, name, word));
        table.link_row(Anchor::of(entrant), tone(word));
    }
    table
}

/// The columns that do not apply stay empty, and so are left out.
fn table(report: &Report, first: &str) -> Grouped {
    let headings = [
        "no value",
        &format!("mean {}", objective(&report.goal)),
        "95% interval",
        "gap",
        "95% interval",
        "worse by",
        "joint interval",
        "W/T/L",
    ];
    Grouped::new([numbers(first, &headings), vec![left("")]].concat())
}

fn row(
    report: &Report,
    contest: &Contest,
    entrant: &Entrant,
    name: String,
    word: &str,
) -> Vec<String> {
    let merit = &entrant.merit;
    let lacking = merit.without_value.filter(|&trials| trials > 0);
    let (mut value, mut gap) = (values(merit.value), gaps(report, merit.gap));
    if contest.is_paired() {
        value = Default::default();
    } else if report.qualities(entrant).all(|it| it.best_known.is_some()) {
        gap[1].clear();
    } else {
        gap = Default::default();
    }
    let lacking = lacking.map(|trials| share(trials, entrant.trials));
    let last = [tally(entrant), remarks(report, entrant, word)];
    let difference = difference(report, contest, entrant);
    [
        [name, lacking.unwrap_or_default()],
        value,
        gap,
        difference,
        last,
    ]
    .concat()
}

pub(in crate::report) fn notes(report: &Report) -> Vec<String> {
    let goal = &report.goal;
    let entrants = || report.overview.iter().flat_map(|contest| &contest.ranking);
    let qualities = || entrants().flat_map(|entrant| report.qualities(entrant));
    let is_paired = report.overview.iter().any(Contest::is_paired);
    let direction = match &goal.objective {
        Some(objective) if objective.maximize => "greatest",
        _ => "least",
    };
    let mut notes = vec![format!(
        "A trial's value is the {direction} {} that it reached{}, whether or not it met its limit. Only cases with the same limits meet. --at ranks by the value within a budget, and --target by the cost of reaching one.",
        objective(goal),
        budget(goal, report.pricing.unit)
    )];
    if is_paired || qualities().any(|it| it.best_known.is_some()) {
        notes.push(meaning_of_gap(goal));
    }
    if is_paired {
        notes.push("Over instances, each that all have run counts once, with the mean of its trials, and the intervals are those of a sample of such instances. W/T/L counts those on which the case wins, ties and loses.".to_owned());
    }
    if report.corrected_for > 0 {
        let (other, all) = match report.baseline {
            Some(_) => ("its baseline", plural(report.corrected_for, "difference")),
            None => (
                "the first",
                format!("{} pairs of cases", grouped(report.corrected_for)),
            ),
        };
        let mut note = format!(
            "\"Worse by\" sets a case against {other}. If its interval holds 0, the two are tied."
        );
        if report.corrected_for > 1 {
            note += &format!(
                " The intervals are widened so that those of all {all} hold together 95 times in 100."
            );
        }
        notes.push(note);
    }
    if entrants().any(|it| {
        it.versus
            .difference
            .is_some_and(|found| found.low.is_none())
    }) {
        notes.push(format!(
            "To be told apart, cases need {ENOUGH_TO_TELL} trials each, or {ENOUGH_TO_TELL} instances."
        ));
    }
    if qualities().any(|it| it.without_value > 0)
        || entrants().any(|it| it.standing == Standing::NoValue)
    {
        notes.push("A trial without a value counts as the worst that any reached on its instance. Its case never leads or ties with one whose trials all have values: it is behind if the trials show that, and else not ranked.".to_owned());
    }
    notes.extend(on_flaws(report));
    notes
}
