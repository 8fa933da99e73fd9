//! The rankings on a page, each with its figures.

use super::instances;
use crate::analysis::report::Report;
use crate::report::document::{Document, Section, Statement};
use crate::report::figure::{Figures, Subject};
use crate::report::link::Anchor;
use crate::report::ranking::{self, Scope, explain_mark, has_headline};
use crate::report::words::ground;

/// So many of a ranking's figures come before its table of instances.
const FIRST_FIGURES: usize = 2;

/// A ranking starts open if a statement of the `answer` is its verdict.
pub(super) fn section(report: &Report, figures: &Figures, answer: &[Statement]) -> Section {
    let (mut inside, mut lone_figures) = (Document::default(), Vec::new());
    for (at, contest) in report.overview.iter().enumerate() {
        let (anchor, mut figures) = (Anchor::Ranking(at), figures.of(Subject::Contest(at)));
        if !has_headline(report, contest) {
            lone_figures.extend(figures);
            continue;
        }
        let mut body = Document::default();
        body.table(ranking::table(report, contest));
        let later = figures.split_off(figures.len().min(FIRST_FIGURES));
        body.figures(figures);
        if contest.is_paired() {
            let mut by_instance = instances::section(report, at, contest);
            by_instance.inside.figures(later);
            body.section(by_instance);
        } else {
            body.figures(later);
        }
        let is_answer = answer.iter().any(|it| it.links[0].1 == anchor);
        let mut section = Section::new(anchor, ground(contest), body).folded(is_answer);
        if !is_answer {
            section.gist = ranking::sentences(report, contest).join(" ");
        }
        inside.section(section);
    }
    let has_rivals = !inside.blocks().is_empty();
    let mut alone = Document::default();
    alone.table(ranking::without_rivals(report));
    alone.figures(lone_figures);

    inside.section(
        Section::new(Anchor::WithoutRivals, "Cases without a rival", alone).folded(!has_rivals),
    );
    if !report.cases.is_empty() {
        let mut notes = Document::default();
        ranking::notes(report)
            .into_iter()
            .for_each(|note| notes.prose(note));
        inside.section(Section::new(Anchor::Notes, "How to read them", notes));
        explain_mark(&mut inside, report, Scope::Rankings);
    }
    Section::new(Anchor::Rankings, "Rankings", inside)
}
