//! What the figures of a ranking share: their entrants, headings, marks and lines.

use super::chart::{Axis, COLOURS, Chart, Mark, Point, Series, Stroke, mark_along};
use super::palette::Palette;
use crate::analysis::report::{Contest, Entrant, Report, Standing};
use crate::report::words::{ground, names, unit_of};
use crate::stats::{Pricing, Unit};

pub(super) const MOST_ROWS: usize = 40;

/// An entrant, and its label less what the heading says.
pub(super) type Named<'a> = (&'a Entrant, String);

pub(super) struct Plotter<'a> {
    pub(super) report: &'a Report,
    pub(super) palette: &'a Palette,
    pub(super) contest: &'a Contest,
    /// The entrants that can be drawn, best first.
    pub(super) entrants: Vec<Named<'a>>,
}

/// How an entrant's cost or value is marked.
pub(super) fn mark(report: &Report, entrant: &Entrant) -> Mark {
    let is_by_cost = report.goal.ranking().is_none();
    if entrant.standing == Standing::Faulty {
        Mark::Faulty
    } else if is_by_cost && entrant.cost.is_some_and(|cost| cost.value.is_none()) {
        Mark::Bound
    } else if report.cases_of(entrant).any(|case| !case.complete) {
        Mark::Unfinished
    } else if entrant.merit.without_value > Some(0) {
        Mark::Lacking
    } else if is_by_cost && entrant.solved < entrant.trials {
        Mark::Censored
    } else {
        Mark::Plain
    }
}

/// What the cost of these entrants is, with its unit. It is PAR-2 only if each has a time limit.
pub(super) fn cost_label<'a>(
    pricing: Pricing,
    entrants: impl IntoIterator<Item = &'a Entrant>,
) -> String {
    let entrants = Vec::from_iter(entrants);
    if entrants.iter().all(|it| it.instances_solved.is_none()) {
        format!("cost per solution ({})", unit_of(pricing))
    } else if pricing.unit == Unit::Seconds && entrants.iter().all(|it| it.par2.is_some()) {
        "PAR-2 (seconds)".into()
    } else {
        format!("penalised cost ({})", unit_of(pricing))
    }
}

impl<'a> Plotter<'a> {
    pub(super) fn new(
        report: &'a Report,
        palette: &'a Palette,
        contest: &'a Contest,
        is_drawn: impl Fn(&Entrant) -> bool,
    ) -> Self {
        let named = contest.ranking.iter().zip(names(report, contest));
        Self {
            report,
            palette,
            contest,
            entrants: named.filter(|named| is_drawn(named.0)).collect(),
        }
    }

    /// A chart of the first `most` entrants.
    pub(super) fn chart(
        &self,
        kind: &str,
        about: &str,
        most: usize,
        [x, y]: [Axis; 2],
        series: Vec<Series>,
    ) -> Chart {
        let (ground, all) = (ground(self.contest), self.entrants.len());
        let part = if all > most {
            format!(" (the best {most} of {all} cases)")
        } else {
            String::new()
        };
        Chart {
            name: format!("{kind}_{}", ground.replace(", ", "+")),
            subject: ground,
            about: format!("{about}{part}"),
            x,
            y,
            series,
        }
    }

    pub(super) fn cost_label(&self) -> String {
        let entrants = self.entrants.iter().map(|named| named.0);
        cost_label(self.report.pricing, entrants)
    }

    /// A line for each of the first entrants.
    pub(super) fn lines(&self, points: impl Fn(&Named<'_>) -> Vec<Point>) -> Vec<Series> {
        let lines = (0..COLOURS).zip(&self.entrants).map(|(turn, named)| {
            let (entrant, name) = named;
            let (mark, remark) = match mark(self.report, entrant) {
                Mark::Faulty => (Mark::Faulty, " (wrong or crashed)"),
                Mark::Unfinished => (Mark::Unfinished, " (unfinished)"),
                _ => (Mark::Plain, ""),
            };
            let mut points = points(named);
            mark_along(&mut points, turn, mark);
            let (label, ink) = (format!("{name}{remark}"), self.palette.of(entrant));
            Series::new(label, ink, Stroke::Solid, points)
        });
        lines.collect()
    }
}
