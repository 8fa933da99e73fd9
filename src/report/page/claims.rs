//! The claims on a page: those that do not hold come first, with who reported them.

use std::collections::{BTreeSet, HashMap};

use crate::analysis::report::{Report, Sourced};
use crate::report::document::{Document, Section, Statement};
use crate::report::findings::faults_in_claims;
use crate::report::link::Anchor;
use crate::report::results::{claim_columns, claim_row, interval};
use crate::report::table::{Grouped, Tone, right};
use crate::report::words::{in_source, plural};
use crate::stats::{Reported, Verdict, number};
use crate::store::Finding;
use crate::text::{as_typed, figure, grouped};

/// The answer spells out at most so many claims.
const MOST: usize = 3;

/// A claim's place among the report's, and the claim.
type Placed<'a> = (usize, &'a Sourced<Finding>);

fn worst_first(report: &Report) -> Vec<Placed<'_>> {
    let mut claims = Vec::from_iter(report.claims.iter().enumerate());
    claims.sort_by_key(|(_, claim)| match claim.item.verdict {
        Verdict::NotReproduced => 0,
        Verdict::Inconclusive => 1,
        Verdict::Reproduced => 2,
    });
    claims
}

fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Reproduced => Tone::Good,
        Verdict::Inconclusive => Tone::Doubtful,
        Verdict::NotReproduced => Tone::Bad,
    }
}

/// For each claim, the section of its case, family or enumeration.
pub(super) fn subjects(report: &Report) -> Vec<Anchor> {
    let mut anchors = HashMap::new();
    for (at, case) in report.cases.iter().enumerate() {
        anchors.insert((&case.source, &case.item.case), Anchor::Case(at));
    }
    for entrant in report.overview.iter().flat_map(|contest| &contest.ranking) {
        // An instance of a family may have no section of its own.
        let labels = report.cases_of(entrant).map(|case| &case.case);
        for label in labels.chain([&entrant.case]) {
            anchors.insert((&entrant.source, label), Anchor::of(entrant));
        }
    }
    let subject = |claim: &Sourced<Finding>| match anchors.get(&(&claim.source, &claim.item.case)) {
        Some(&anchor) => anchor,
        None if claim.item.statistic == "count" => Anchor::Enumerations,
        None => Anchor::Cases,
    };
    report.claims.iter().map(subject).collect()
}

/// One for each of the first claims that are not reproduced, and one that counts them all.
pub(super) fn statements(report: &Report) -> Vec<Statement> {
    let (claims, subjects) = (worst_first(report), subjects(report));
    let count = |verdict| {
        claims
            .iter()
            .filter(|it| it.1.item.verdict == verdict)
            .count()
    };
    let (held, all) = (count(Verdict::Reproduced), claims.len());
    let spelled_out = if all == 1 { 1 } else { MOST.min(all - held) };
    let mut statements = Vec::from_iter(claims[..spelled_out].iter().map(|&(at, claim)| {
        let mut statement = statement(report, at, claim);
        statement.links.push(("Its case".to_owned(), subjects[at]));
        statement
    }));
    if all > 1 {
        let mut verdict = match held == all {
            true => format!("All {} claims are reproduced", grouped(all as u64)),
            false => format!(
                "Reproduced: {} of {}",
                grouped(held as u64),
                plural(all as u64, "claim")
            ),
        };
        for (heading, kind) in [
            ("Not reproduced", Verdict::NotReproduced),
            ("Inconclusive", Verdict::Inconclusive),
        ] {
            if count(kind) > 0 {
                verdict += &format!(". {heading}: {}", grouped(count(kind) as u64));
            }
        }
        statements.push(Statement {
            details: vec![meaning(report)],
            tone: if held == all { Tone::Good } else { Tone::Plain },
            ..Statement::new(verdict + ".", ("All claims", Anchor::Claims))
        });
    } else if let Some(only) = statements.first_mut() {
        only.details.push(meaning(report));
    }
    if let Some(last) = statements.last_mut() {
        let faults = report
            .sources
            .iter()
            .flat_map(|it| faults_in_claims(report, &it.name));
        last.details.extend(faults.take(MOST));
    }
    statements
}

fn statement(report: &Report, at: usize, claim: &Sourced<Finding>) -> Statement {
    let Finding {
        case,
        statistic,
        reported,
        reported_by,
        measured,
        verdict,
    } = &claim.item;
    let opening = match verdict {
        Verdict::Reproduced => "The claim is reproduced",
        Verdict::Inconclusive => "A claim is inconclusive",
        Verdict::NotReproduced => "A claim does not hold",
    };
    let reported_figure = match *reported {
        Reported::Value { value, .. } => as_typed(value),
        Reported::AtLeast(_) | Reported::AtMost(_) => allowed(*reported),
    };
    let (verb, unit) = wording(statistic);
    let found = match (measured.value, measured.low) {
        (Some(value), _) => format!("{verb} {}{unit}", figure(value)),
        (None, Some(low)) => format!("{verb} over {}{unit}", figure(low)),
        (None, None) => format!("has no measured {statistic}"),
    };
    let case = in_source(report, case.clone(), &claim.source);
    let mut details = Vec::new();
    if !reported_by.is_empty() {
        details.push(format!(
            "Reported by: {}.",
            reported_by.trim_end_matches('.')
        ));
    }
    if measured.high.is_some() && measured.low != measured.high {
        details.push(format!(
            "The 95% interval is {}, and the claim allows {}.",
            interval(measured),
            allowed(*reported)
        ));
    }
    if let Some(exact) = measured
        .exact
        .filter(|&exact| Some(exact) != measured.value)
    {
        details.push(format!("The exact value is {}.", figure(exact)));
    }
    if *verdict == Verdict::Inconclusive && measured.low.is_some() {
        details.push("More trials may decide it.".to_owned());
    }
    Statement {
        details,
        tone: tone(*verdict),
        ..Statement::new(
            format!("{opening}: {case} {found}, where {reported_figure} was reported."),
            ("The claim", Anchor::Claim(at)),
        )
    }
}

/// The words before and after the value of a statistic.
fn wording(statistic: &str) -> (String, String) {
    let (verb, unit) = match statistic {
        "count" => ("has", " solutions"),
        "solved_rate" => ("solves a share of", " of its trials"),
        "try_success_rate" => ("succeeds in a share of", " of its tries"),
        "steps_when_solved" => ("takes", " steps in a try that succeeds"),
        "steps_when_stuck" => ("takes", " steps in a try that gets stuck"),
        "mean_tries" | "mean_restarts" | "mean_steps" | "mean_seconds" | "mean_evaluations" => {
            let unit = statistic.trim_start_matches("mean_");
            return ("takes".to_owned(), format!(" {unit} per solution"));
        }
        _ => {
            return (
                format!("has a {} of", statistic.replacen("mean_", "mean ", 1)),
                String::new(),
            );
        }
    };
    (verb.to_owned(), unit.to_owned())
}

/// The values that a claim allows.
fn allowed(reported: Reported) -> String {
    // A product has a rounding error in its last digits.
    let shown = |x: f64| as_typed(number(x).parse().unwrap_or(x));
    match reported {
        Reported::Value { value, tolerance } if value * tolerance == 0.0 => {
            format!("only {}", as_typed(value))
        }
        Reported::Value { value, tolerance } => {
            let margin = value.abs() * tolerance;
            format!("{} to {}", shown(value - margin), shown(value + margin))
        }
        Reported::AtLeast(least) => format!("at least {}", as_typed(least)),
        Reported::AtMost(most) => format!("at most {}", as_typed(most)),
    }
}

/// What "reproduced" allows in this report.
fn meaning(report: &Report) -> String {
    let (mut tolerances, mut has_bounds, mut has_exact) = (BTreeSet::new(), false, false);
    for claim in &report.claims {
        match claim.item.reported {
            Reported::Value { tolerance: 0.0, .. } => has_exact = true,
            Reported::Value { tolerance, .. } => {
                tolerances.insert(number(100.0 * tolerance));
            }
            Reported::AtLeast(_) | Reported::AtMost(_) => has_bounds = true,
        }
    }
    let mut ways = Vec::new();
    match &Vec::from_iter(tolerances)[..] {
        [] => {}
        [only] => ways.push(format!("within {only}% of the reported figure")),
        _ => ways.push("within the claim's own tolerance of the reported figure".to_owned()),
    }
    if has_bounds {
        ways.push("on the right side of a reported bound".to_owned());
    }
    let mut sentences = Vec::new();
    if !ways.is_empty() {
        sentences.push(format!(
            "“Reproduced” means that the whole 95% interval lies {}.",
            ways.join(", or ")
        ));
    }
    if has_exact {
        sentences.push("A figure without a tolerance must match exactly.".to_owned());
    }
    sentences.join(" ")
}

pub(super) fn section(report: &Report) -> Section {
    let mut columns = claim_columns();
    columns.insert(2, right("allows"));
    let (last, subjects) = (columns.len() - 1, subjects(report));
    let (mut table, mut group) = (Grouped::new(columns), None);
    for (at, Sourced { source, item }) in worst_first(report) {
        let own = (source, &item.case, &item.reported_by);
        if group.replace(own) != Some(own) {
            table.start_group(&in_source(report, item.case.clone(), source));
            table.extra(0).link = Some(subjects[at]);
            if !item.reported_by.is_empty() {
                table.extra(0).notes.push(item.reported_by.clone());
            }
        }
        let mut row = claim_row(item);
        row.insert(2, allowed(item.reported));
        table.row(row);
        table.extra(0).anchor = Some(Anchor::Claim(at));
        table.extra(last).tone = tone(item.verdict);
    }
    let mut inside = Document::default();
    if !table.is_empty() {
        inside.table(table);
        inside.prose("A claim is reproduced if the whole interval lies inside what it allows, not reproduced if it lies wholly outside, and otherwise inconclusive. “diff.” is how far the measured figure is from the reported one.");
    }
    for source in &report.sources {
        faults_in_claims(report, &source.name).for_each(|note| inside.prose(note));
    }
    Section::new(Anchor::Claims, "Claims", inside)
}
