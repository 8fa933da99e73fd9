//! The details of the cases on a page, each with links back and its command.

use std::collections::HashMap;

use super::again::Again;
use super::claims;
use super::cutoffs::{self, Advised};
use crate::analysis::report::Report;
use crate::report::document::{Block, Document, Section};
use crate::report::figure::Figures;
use crate::report::link::{Anchor, Link};
use crate::report::ranking::has_headline;
use crate::report::words::ground;
use crate::report::{details, html};

/// The cases that fit in so many bytes, and whether those are all.
pub(super) fn section(
    report: &Report,
    figures: &Figures,
    advised: &[Advised<'_>],
    again: &Again<'_>,
    mut room: usize,
) -> (Section, bool) {
    let illustrator = |subject| {
        let mut own = figures.of(subject);
        own.retain(|figure| !cutoffs::shows(advised, subject, figure));
        own
    };
    let is_only =
        matches!(&report.overview[..], [only] if only.ranking.len() == 1 && !only.is_paired());
    let mut mentions = mentions(report, advised);
    let (mut inside, mut is_whole) = (Document::default(), true);
    for (at, source) in report.sources.iter().enumerate() {
        let mut own = Document::default();
        for mut section in details::sections(report, &source.name, Some(&illustrator)) {
            let mut body = Document::default();
            let links = mentions.remove(&section.anchor).unwrap_or_default();
            body.push(Block::Links("Back to", links));
            body.append(section.inside);
            if let Anchor::Case(place) | Anchor::Family(place) = section.anchor {
                again.write_case(&mut body, at, &report.cases[place].item);
            }
            section.inside = body;
            let mut fold = Document::default();
            fold.section(section.folded(is_only));
            let Some(rest) = room.checked_sub(html::size(&fold)) else {
                (room, is_whole) = (0, false);
                break;
            };
            room = rest;
            own.append(fold);
        }
        match report.sources.len() {
            1 => inside = own,
            _ => inside.section(Section::new(Anchor::Source(at), &source.name, own)),
        }
    }
    (Section::new(Anchor::Cases, "Cases", inside), is_whole)
}

/// For each case and family, the places that lead to it.
fn mentions(report: &Report, advised: &[Advised<'_>]) -> HashMap<Anchor, Vec<Link>> {
    let mut mentions = HashMap::<_, Vec<Link>>::new();
    let mut add = |subject, words: &str, to| {
        mentions
            .entry(subject)
            .or_default()
            .push((words.to_owned(), to))
    };
    for (at, contest) in report.overview.iter().enumerate() {
        let (words, ranking) = match has_headline(report, contest) {
            true => (
                format!("the ranking of {}", ground(contest)),
                Anchor::Ranking(at),
            ),
            false => (
                "the cases without a rival".to_owned(),
                Anchor::WithoutRivals,
            ),
        };
        for entrant in &contest.ranking {
            add(Anchor::of(entrant), &words, ranking);
            if contest.is_paired() {
                for &place in &entrant.places {
                    add(Anchor::Case(place), &words, ranking);
                    add(
                        Anchor::Case(place),
                        "its other instances",
                        Anchor::of(entrant),
                    );
                }
            }
        }
    }
    for (at, subject) in claims::subjects(report).into_iter().enumerate() {
        let words = format!("the claim on {}", report.claims[at].item.statistic);
        add(subject, &words, Anchor::Claim(at));
    }
    for advised in advised {
        add(advised.anchor, "its best cutoff", Anchor::Cutoffs);
    }
    mentions
}
