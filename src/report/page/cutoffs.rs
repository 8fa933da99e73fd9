//! The best cutoffs on a page.

use std::collections::HashSet;

use crate::analysis::report::{CaseReport, Report};
use crate::experiment::label::without;
use crate::report::cutoff::way_to_cut_off;
use crate::report::document::{Document, Section, Statement};
use crate::report::figure::{Figure, Figures, Subject};
use crate::report::headline::times;
use crate::report::link::Anchor;
use crate::report::ranking::is_by_quality;
use crate::report::results::interval;
use crate::report::table::{Grouped, Tone, left, numbers};
use crate::report::words::{in_source, plural, unit_of};
use crate::stats::{Advice, Pricing, Unit};
use crate::text::{figure, grouped, optional};

/// The answer spells out at most so many cutoffs.
const MOST: usize = 3;
/// So many have their figure in this section, and the rest with their cases.
const ILLUSTRATED: usize = 4;

/// A case or a family that has advice.
pub(super) struct Advised<'a> {
    pub(super) advice: Advice,
    name: String,
    pub(super) anchor: Anchor,
    subject: Subject,
    /// The case, or one of the family.
    case: &'a CaseReport,
}

/// A family has one cutoff for all its instances.
pub(super) fn advised(report: &Report) -> Vec<Advised<'_>> {
    if is_by_quality(report) {
        return Vec::new();
    }
    let name = |label, source| in_source(report, without(label, &["max_tries"]), source);
    let families = report
        .families
        .iter()
        .enumerate()
        .filter_map(|(at, family)| {
            let (first, instances) = (family.item.places[0], family.item.instances_solved);
            Some(Advised {
                advice: family.item.advice?,
                name: format!(
                    "{} on {}",
                    name(&family.item.case, &family.source),
                    plural(instances as u64, "instance")
                ),
                anchor: Anchor::Family(first),
                subject: Subject::Family(at),
                case: &report.cases[first].item,
            })
        });
    let in_families =
        HashSet::<&usize>::from_iter(report.families.iter().flat_map(|it| &it.item.places));
    let cases = report
        .cases
        .iter()
        .enumerate()
        .filter(|(at, _)| !in_families.contains(at));
    let cases = cases.filter_map(|(at, case)| {
        Some(Advised {
            advice: case.item.advice?,
            name: name(&case.item.case, &case.source),
            anchor: Anchor::Case(at),
            subject: Subject::Case(at),
            case: &case.item,
        })
    });
    families.chain(cases).collect()
}

/// Advice is in steps, whatever the report's cost.
fn unit(report: &Report) -> String {
    unit_of(Pricing {
        unit: Unit::Steps,
        ..report.pricing
    })
}

fn at_least(advice: &Advice) -> &'static str {
    if advice.at_least { "at least " } else { "" }
}

pub(super) fn statements(report: &Report, advised: &[&Advised<'_>]) -> Vec<Statement> {
    let statement = |&Advised {
                         advice,
                         name,
                         anchor,
                         case,
                         ..
                     }: &&Advised<'_>| {
        let (unit, at_least) = (unit(report), at_least(advice));
        let uncut = format!("{at_least}{}", figure(advice.cost_without));
        let (verdict, details) = if advice.helps {
            let cost = if advice.cost.high.is_some() {
                times(&advice.cost)
            } else {
                optional(advice.cost.value)
            };
            (
                format!(
                    "the best fixed cutoff is {}, a gain of {at_least}{:.2} times",
                    plural(advice.cutoff, "step"),
                    advice.gain
                ),
                vec![
                    format!(
                        "A solution then costs {cost} in {unit}, against {uncut} without a cutoff."
                    ),
                    way_to_cut_off(advice.cutoff, case),
                ],
            )
        } else {
            let mut details = vec![format!("Without one, a solution costs {uncut} in {unit}.")];
            if advice.at_least {
                details.push("The longest tries were cut short, so a later cutoff may help; raise the limit.".to_owned());
            }
            ("no fixed cutoff clearly helps".to_owned(), details)
        };
        Statement {
            details,
            ..Statement::new(format!("{name}: {verdict}."), ("The case", *anchor))
        }
    };
    let mut all = Vec::from_iter(advised.iter().take(MOST).map(statement));
    if let (Some(last), more @ 1..) = (all.last_mut(), advised.len().saturating_sub(MOST)) {
        last.links
            .push((plural(more as u64, "more cutoff"), Anchor::Cutoffs));
    }
    all
}

/// Whether this figure of a case or a family stands in the section of cutoffs.
pub(super) fn shows(advised: &[Advised<'_>], subject: Subject, figure: &Figure) -> bool {
    figure.file_name.starts_with("cost-by-cutoff_")
        && advised
            .iter()
            .take(ILLUSTRATED)
            .any(|it| it.subject == subject)
}

pub(super) fn section(report: &Report, figures: &Figures, advised: &[Advised<'_>]) -> Section {
    let headings = [
        "best cutoff",
        "cost with it",
        "95% interval",
        "cost without",
        "gain",
    ];
    let mut table = Grouped::new([numbers("case", &headings), vec![left("verdict")]].concat());
    for Advised {
        advice,
        name,
        anchor,
        ..
    } in advised
    {
        let (verdict, tone) = match advice.helps {
            true => ("helps", Tone::Good),
            false => ("no clear gain", Tone::Plain),
        };
        table.row(vec![
            name.clone(),
            grouped(advice.cutoff),
            optional(advice.cost.value),
            advice
                .cost
                .high
                .map(|_| interval(&advice.cost))
                .unwrap_or_default(),
            format!("{}{}", at_least(advice), figure(advice.cost_without)),
            format!("{}{:.2}", at_least(advice), advice.gain),
            verdict.to_owned(),
        ]);
        table.link_row(*anchor, tone);
    }
    let mut inside = Document::default();
    if !table.is_empty() {
        inside.prose(format!(
            "A cutoff is the number of steps after which a try starts afresh. These are worked out from single tries, with costs in {} per solution (--start-cost). The best is picked from the same tries that give its cost, so that cost tends to be low: confirm it with another seed.",
            unit(report)
        ));
        inside.table(table);
    }
    let drawn = advised.iter().take(ILLUSTRATED).flat_map(|it| {
        let own = figures.of(it.subject).into_iter();
        own.filter(|figure| shows(advised, it.subject, figure))
    });
    inside.figures(drawn.collect());
    Section::new(Anchor::Cutoffs, "Best cutoff", inside)
}
