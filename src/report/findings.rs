//! A report as text or Markdown: the overview, the claims, then each case.

use std::collections::BTreeSet;

use super::document::{Block, Document};
use super::ranking::{self, Scope, explain_mark, has_headline};
use super::results::{claims, count};
use super::words::heading_of;
use super::{details, quality};
use crate::analysis::report::{Contest, Report, Source, Sourced};

pub(crate) fn write(report: &Report) -> Document {
    let mut page = Document::default();
    if !report.cases.is_empty() {
        overview(&mut page, report);
    }
    for Source { name, .. } in &report.sources {
        if report.sources.len() > 1 {
            page.heading(1, name);
        }
        if from(name, &report.claims).next().is_some() {
            page.heading(2, "Claims");
            page.table(claims(from(name, &report.claims)));
            faults_in_claims(report, name).for_each(|note| page.prose(note));
        }
        if from(name, &report.enumerations).next().is_some() {
            page.heading(2, "Enumerations");
            from(name, &report.enumerations).for_each(|total| page.prose(count(total)));
        }
        details::sections(report, name, None).for_each(|it| page.push(Block::Section(it)));
    }
    explain_mark(&mut page, report, Scope::Whole);
    page
}

/// Only the rankings of the cases that have rivals.
pub(crate) fn rankings(report: &Report) -> Document {
    let mut page = Document::default();
    for contest in &report.overview {
        if contest.ranking.len() > 1 || contest.is_paired() {
            add_ranking(&mut page, report, contest);
        }
    }
    explain_mark(&mut page, report, Scope::Rankings);
    page
}

fn overview(page: &mut Document, report: &Report) {
    page.heading(if report.sources.len() > 1 { 1 } else { 2 }, "Overview");
    if let Some(target) = quality::wording::target(&report.goal) {
        page.prose(target);
    }
    for contest in report.overview.iter().filter(|it| has_headline(report, it)) {
        add_ranking(page, report, contest);
    }
    page.table(ranking::without_rivals(report));
    for note in ranking::notes(report) {
        page.prose(note);
    }
    explain_mark(page, report, Scope::Rankings);
}

fn add_ranking(page: &mut Document, report: &Report, contest: &Contest) {
    page.lead(ranking::headline(report, contest));
    page.table(ranking::table(report, contest));
}

/// A sentence for each case of this source that has both a claim and wrong or crashed trials.
pub(super) fn faults_in_claims<'a>(
    report: &'a Report,
    source: &'a str,
) -> impl Iterator<Item = String> {
    let claimed = BTreeSet::from_iter(from(source, &report.claims).map(|claim| &claim.case));
    from(source, &report.cases)
        .filter(move |case| case.faults > 0 && claimed.contains(&case.case))
        .map(|case| {
            format!(
                "{}. Every trial is charged, and only those solved count.",
                heading_of(case)
            )
        })
}

fn from<'a, T>(source: &str, items: &'a [Sourced<T>]) -> impl Iterator<Item = &'a T> {
    let own = items.iter().filter(move |found| found.source == source);
    own.map(|found| &found.item)
}
