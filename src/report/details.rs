//! A section for each case, or for each family of cases that differ only in their instance.

use super::document::Section;
use super::figure::{Figure, Subject};
use super::link::Anchor;
use super::ranking::is_by_quality;
use super::words::heading_of;
use super::{case, family, quality};
use crate::analysis::report::{Report, Sourced};
use crate::stats::ENOUGH_TO_FIT;

/// The figures of a case or a family. Without this, bars of text stand in for them.
pub(super) type Illustrator<'a> = Option<&'a dyn Fn(Subject) -> Vec<Figure>>;

/// Those of one source. Each is written only when it is asked for.
pub(super) fn sections<'a>(
    report: &'a Report,
    source: &'a str,
    illustrator: Illustrator<'a>,
) -> Box<dyn Iterator<Item = Section> + 'a> {
    match is_by_quality(report) {
        true => Box::new(by_quality(report, source)),
        false => Box::new(by_cost(report, source, illustrator)),
    }
}

fn by_quality<'a>(report: &'a Report, source: &'a str) -> impl Iterator<Item = Section> {
    let entrants = report.overview.iter().flat_map(|contest| &contest.ranking);
    let mut own = Vec::from_iter(entrants.filter(|entrant| entrant.source == source));
    own.sort_by_key(|entrant| entrant.places.iter().min());
    own.into_iter().filter_map(|entrant| {
        let (title, inside) = quality::details::section(report, entrant)?;
        Some(Section::new(Anchor::of(entrant), title, inside))
    })
}

/// A family's table has all that a few trials on an instance can tell.
fn by_cost<'a>(
    report: &'a Report,
    source: &'a str,
    illustrator: Illustrator<'a>,
) -> impl Iterator<Item = Section> {
    let figures = move |subject| illustrator.map(|of| of(subject)).unwrap_or_default();
    let families = report.families.iter().enumerate();
    let families = families.filter(move |(_, family)| family.source == source);
    let mut is_tabled = vec![false; report.cases.len()];
    for &place in families.clone().flat_map(|(_, family)| &family.item.places) {
        is_tabled[place] = true;
    }
    let tables = families.map(move |(at, Sourced { item, .. })| {
        let inside = family::write(report, item, figures(Subject::Family(at)));
        let title = format!("{}, by instance", item.case);
        Section::new(Anchor::Family(item.places[0]), title, inside)
    });
    let cases = report.cases.iter().enumerate().filter(move |&(at, case)| {
        case.source == source && (!is_tabled[at] || case.item.solved >= ENOUGH_TO_FIT)
    });
    tables.chain(cases.map(move |(at, Sourced { item, .. })| {
        let figures = figures(Subject::Case(at));
        let inside = case::write(item, report.pricing, figures, illustrator.is_none());
        Section::new(Anchor::Case(at), heading_of(item), inside)
    }))
}
