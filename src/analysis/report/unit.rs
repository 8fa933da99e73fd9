//! Which unit a report's costs are in, and whether its cases can be charged in it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::case::CaseReport;
use super::lineup::Cases;
use crate::algorithm::Columns;
use crate::error::{Error, Result};
use crate::import::name_of;
use crate::runner::Listener;
use crate::stats::{Pricing, Statistic, Unit};
use crate::store::{Manifest, Results};
use crate::text::{quoted, same_name, typed};

/// The unit that was typed, or else the one that the folders state. `None` leaves it to the rows.
pub(super) fn stated(
    typed: Option<&str>,
    folders: &[&Path],
    has_files: bool,
    listener: &mut dyn Listener,
) -> Result<Option<Unit>> {
    let (mut names, mut stated) = (BTreeSet::new(), Vec::<(String, &Path)>::new());
    for dir in folders {
        let plan = Manifest::read(dir)?.plan;
        match plan.cost {
            Some(cost) if has_column(&plan.columns, &cost) => stated.push((cost, dir)),
            Some(cost) if typed.is_none() => listener.warn(format!(
                "{} states its cost in {cost}, but was begun without that column; run it into a new folder",
                name_of(dir)
            )),
            _ => {}
        }
        names.extend(plan.columns.metrics);
    }
    if let Some(typed) = typed {
        names.extend(Unit::STANDARD.map(|unit| unit.name().to_owned()));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        // A CSV may have a column of any name.
        if has_files && !names.iter().any(|name| same_name(name, typed)) {
            return Ok(Some(Unit::named(typed)));
        }
        let at = typed::name("cost", typed, &names).map_err(Error::Input)?;
        return Ok(Some(Unit::named(names[at])));
    }
    if let Some((other, there)) = stated.iter().find(|other| other.0 != stated[0].0) {
        let (cost, here) = &stated[0];
        return Err(Error::Input(format!(
            "{} states its cost in {cost}, and {} in {other}; choose one with --cost",
            name_of(here),
            name_of(there)
        )));
    }
    Ok(stated.first().map(|(cost, _)| Unit::named(cost)))
}

fn has_column(columns: &Columns, cost: &str) -> bool {
    cost == "steps"
        || cost == "seconds" && columns.seconds
        || columns.numbers().any(|name| name == cost)
}

/// Steps, unless a folder has instances or a program whose counts are not known. Only a folder with
/// programs is read for this, and they make few rows.
pub(super) fn usual(folders: &[&Path]) -> Result<Unit> {
    for dir in folders {
        let plan = Manifest::read(dir)?.plan;
        let has_instances = plan
            .programs()
            .any(|(_, program)| program.instance.is_some());
        if has_instances || plan.columns.usage && lacks_counts(&Results::read(dir)?) {
            return Ok(Unit::Seconds);
        }
    }
    Ok(Unit::Steps)
}

fn lacks_counts(results: &Results) -> bool {
    let mut cases = results.plan.cases.iter().zip(&results.summaries);
    cases.any(|(case, summary)| {
        let lacks = |statistic| summary.trials > 0 && summary.estimate(statistic).low.is_none();
        case.program.is_some() && (lacks(Statistic::MeanTries) || lacks(Statistic::MeanSteps))
    })
}

/// The pricing that all rivals can be held to, now that their rows have been seen.
pub(super) fn common(cases: &Cases, pricing: Pricing, is_stated: bool) -> Pricing {
    if pricing.unit != Unit::Steps {
        return pricing;
    }
    let cases = || {
        cases
            .iter()
            .map(|case| &case.item)
            .filter(|case| case.trials > 0)
    };
    let mut rivals = HashMap::<_, usize>::new();
    for case in cases() {
        *rivals.entry((&case.problem, case.origin.n)).or_default() += 1;
    }
    // A case that meets no other is no reason to charge the others differently.
    let decides = |lacks: fn(&CaseReport) -> bool| {
        let has_rival = |case: &CaseReport| rivals[&(&case.problem, case.origin.n)] > 1;
        cases().any(lacks) && cases().all(|case| lacks(case) || !case.counted.tries)
            || cases().any(|case| lacks(case) && has_rival(case))
    };
    let is_timed = |case: &CaseReport| case.counted.seconds;
    let has_only_seconds = |case: &CaseReport| !case.counted.tries && !case.counted.steps;
    if !is_stated && cases().all(is_timed) && decides(has_only_seconds) {
        Pricing {
            unit: Unit::Seconds,
            ..pricing
        }
    } else if decides(|case| case.counted.steps_alone) {
        Pricing {
            start_cost: 0,
            ..pricing
        }
    } else {
        pricing
    }
}

/// Refuses a unit that was stated, and that no case was measured in.
pub(super) fn check(cases: &Cases, unit: Unit) -> Result<()> {
    let mut run = cases
        .iter()
        .map(|case| &case.item)
        .filter(|case| case.trials > 0)
        .peekable();
    let is_of_folder = cases.iter().any(|case| case.item.is_of_folder());
    let is_measured = |case: &CaseReport| case.cost.is_some() || case.spending.most.is_some();
    if unit == Unit::Steps || run.peek().is_none() || run.any(is_measured) {
        return Ok(());
    }
    let remedy = match (unit, is_of_folder) {
        (Unit::Seconds, true) => "run into a new folder with --timing".to_owned(),
        (Unit::Seconds, false) => "name their column with --seconds COLUMN".to_owned(),
        (Unit::CpuSeconds, true) => "only programs have them: use --cost seconds".to_owned(),
        (_, true) => "run into a new folder with --metrics, have each program report it".to_owned(),
        (_, false) => format!("give the file a column {}", quoted(unit.name())),
    };
    Err(Error::Input(format!(
        "no case has {} in its rows, as numbers of 0 or more; {remedy}, or choose another --cost",
        unit.name()
    )))
}
