//! A report as a web page: the answer first, then what bears it out, then how to make it again.

mod again;
mod answer;
mod cases;
mod claims;
mod cutoffs;
mod instances;
mod matrix;
mod rankings;
mod sizes;

use super::document::{Block, Document, Section};
use super::figure::{Figures, Subject};
use super::html;
use super::link::Anchor;
use super::ranking::{Scope, explain_mark};
use super::results::count;
use super::words::{in_source, plural};
use crate::analysis::report::Report;
use crate::catalog::Catalog;
use crate::error::Result;
use again::Again;

/// The details of cases get what the rest leaves of these bytes.
const PAGE: usize = 2_950_000;

/// `command` has the words of the command that asked for the page.
pub(crate) fn html(
    report: &Report,
    figures: &Figures,
    catalog: &Catalog,
    command: &[String],
) -> Result<String> {
    let again = Again::read(report, catalog, command)?;
    let (sweeps, advised) = (sizes::sweeps(report), cutoffs::advised(report));
    let answer = answer::statements(report, &sweeps, &advised);
    let rankings = rankings::section(report, figures, &answer);

    let mut page = Document::default();
    page.push(Block::Answer(answer));
    page.push(Block::Contents);
    page.section(claims::section(report));
    page.section(cutoffs::section(report, figures, &advised));
    let mut across = Document::default();
    sweeps.iter().for_each(|sweep| sweep.write(&mut across));
    across.figures(figures.of(Subject::Sweep));
    let mut comparisons = [rankings, Section::new(Anchor::Sweeps, "Sweeps", across)];
    if !sweeps.is_empty() {
        comparisons.reverse();
    }
    comparisons.into_iter().for_each(|it| page.section(it));
    page.section(enumerations(report));

    let mut last = again.section();
    let room = PAGE.saturating_sub(html::size(&page) + html::size(&last.inside));
    let (cases, are_all_shown) = cases::section(report, figures, &advised, &again, room);
    page.section(cases);
    explain_mark(&mut page, report, Scope::Whole);
    if figures.is_cut || !are_all_shown {
        let parts = if are_all_shown {
            "figures"
        } else {
            "figures and details"
        };
        last.inside.prose(format!(
            "To keep the page small, the later {parts} are left out: report on fewer cases to see them."
        ));
    }
    page.section(last);
    let names = Vec::from_iter(report.sources.iter().map(|source| &*source.name));
    let title = format!("Report on {}", names.join(", "));
    Ok(html::page(&title, &facts(report), &page))
}

fn facts(report: &Report) -> String {
    let trials = report.cases.iter().map(|case| case.item.trials);
    let counts = [
        (report.cases.len() as u64, "case"),
        (trials.fold(0, u64::saturating_add), "trial"),
        (report.claims.len() as u64, "claim"),
        (report.enumerations.len() as u64, "enumeration"),
    ];
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    let mut facts = Vec::from_iter(counts.map(|(count, noun)| plural(count, noun)));
    facts.push(format!("lasvegas {}", env!("CARGO_PKG_VERSION")));
    facts.join(" · ")
}

fn enumerations(report: &Report) -> Section {
    let mut inside = Document::default();
    for total in &report.enumerations {
        inside.prose(in_source(report, count(&total.item), &total.source));
    }
    Section::new(Anchor::Enumerations, "Enumerations", inside)
}
