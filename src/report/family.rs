//! The details of the cases that differ only in their instance.

use super::cutoff::advise;
use super::document::Document;
use super::figure::Figure;
use super::link::Anchor;
use super::results::interval;
use super::table::{Grouped, left, numbers};
use super::words::{plural, unit_of};
use crate::analysis::report::{CaseReport, Family, Report};
use crate::experiment::label::setting;
use crate::stats::LEAST_SOLVED;
use crate::text::{grouped, optional};

pub(super) fn write(report: &Report, family: &Family, figures: Vec<Figure>) -> Document {
    let cases = Vec::from_iter(family.places.iter().map(|&place| &report.cases[place].item));
    let mut page = Document::default();
    if family.solved_within.iter().any(|within| within.1.is_some()) {
        let shares = Family::PERCENTS.map(|percent| format!("{percent}%"));
        let mut table = Grouped::new(numbers("trials solved, of all instances", &shares));
        let costs = family.solved_within.iter().map(|within| optional(within.1));
        let name = format!("within these {}", unit_of(report.pricing));
        table.row([name].into_iter().chain(costs).collect());
        page.table(table);
    }
    if let Some(advice) = &family.advice {
        page.prose(format!(
            "One cutoff in steps, for the mean cost on the {} with a solved try. {}",
            plural(family.instances_solved as u64, "instance"),
            advise(advice, report.pricing.start_cost, cases[0])
        ));
    } else if cases.iter().all(|case| case.has_whole_tries) {
        page.prose(format!(
            "Advice on a cutoff needs {LEAST_SOLVED} solved tries; run more trials."
        ));
    }
    page.figures(figures);
    page.table(by_instance(&cases, &family.places));
    page
}

fn by_instance(cases: &[&CaseReport], places: &[usize]) -> Grouped {
    let headings = numbers(
        "instance",
        &["trials", "penalised", "per solution", "95% interval"],
    );
    let mut table = Grouped::new([headings, vec![left("outcomes")]].concat());
    let has_misses = cases.iter().any(|case| case.solved < case.trials);
    for (case, &place) in cases.iter().zip(places) {
        let outcomes = case.outcomes.iter();
        let mut outcomes =
            Vec::from_iter(outcomes.map(|&(name, count)| format!("{} {name}", grouped(count))));
        if !case.complete {
            outcomes.push("unfinished".into());
        }
        let cost = case.cost.unwrap_or_default();
        table.row(vec![
            setting(&case.case, "instance").unwrap_or_default().into(),
            grouped(case.trials),
            if has_misses {
                optional(case.penalised())
            } else {
                String::new()
            },
            optional(cost.value),
            // One trial says nothing of its spread.
            if case.trials > 1 {
                interval(&cost)
            } else {
                String::new()
            },
            outcomes.join(", "),
        ]);
        table.extra(0).link = Some(Anchor::Case(place));
    }
    table
}
