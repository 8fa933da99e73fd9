//! What a figure shows, with no word on how it is drawn.

use crate::stats::Estimate;
use crate::text::figure;

/// The number of colours, and so the most lines that a figure usually has.
pub(super) const COLOURS: usize = 8;

pub(super) struct Chart {
    /// Its kind and its subject, from which its file is named.
    pub(super) name: String,
    /// The heading: a case's label, or a problem and its size.
    pub(super) subject: String,
    /// The line under the heading, which says what is plotted.
    pub(super) about: String,
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) series: Vec<Series>,
}

/// Each but the last has a label, with its unit.
#[derive(Clone)]
pub(super) enum Axis {
    Amount(String),
    /// Of whole numbers.
    Count(String),
    /// Of whole numbers, from 0 and never logarithmic.
    Tally(String),
    /// From 0 to 1.
    Share(String),
    /// With a tick at each value that was run, unless there are many.
    Setting(String),
    /// A row for each of y = 0, 1, 2, …, from the top. Intervals then run across.
    Rows(Vec<Row>),
}

#[derive(Clone)]
pub(super) struct Row {
    pub(super) name: String,
    /// A few words at the right, such as its value.
    pub(super) result: String,
}

pub(super) struct Series {
    /// Empty for one that the legend leaves out.
    pub(super) label: String,
    pub(super) ink: Ink,
    pub(super) stroke: Stroke,
    pub(super) points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ink {
    /// A case's colour, shape of mark and dashes. Colours come round again after [`COLOURS`], with
    /// other shapes and dashes.
    Look(usize),
    /// The colour of the text, for all that is not a case.
    Neutral,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stroke {
    None,
    Solid,
    Dashed,
    /// Solid, with the intervals as a band.
    Banded,
}

#[derive(Clone, Default)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
    /// Its upper end may be infinite.
    pub(super) interval: Option<(f64, f64)>,
    pub(super) too_few: bool,
    pub(super) mark: Option<Mark>,
    /// Shown when the pointer rests on the mark.
    pub(super) tooltip: Option<String>,
    /// Written beside the mark, if there is room.
    pub(super) label: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Plain,
    Censored,
    Unfinished,
    Bound,
    Faulty,
    Stopped,
    Lacking,
    Extreme,
    /// These two point to the side that a claim allows.
    AtLeast,
    AtMost,
}

impl Axis {
    pub(super) fn label(&self) -> &str {
        match self {
            Self::Amount(label)
            | Self::Count(label)
            | Self::Tally(label)
            | Self::Share(label)
            | Self::Setting(label) => label,
            Self::Rows(_) => "",
        }
    }
}

impl Chart {
    pub(super) fn title(&self) -> String {
        format!("{}. {}", self.subject, self.about)
    }

    pub(super) fn rows(&self) -> Option<&[Row]> {
        match &self.y {
            Axis::Rows(rows) => Some(rows),
            _ => None,
        }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.series.iter().flat_map(|series| &series.points)
    }
}

impl Mark {
    /// Its words in the legend, if it has a line of its own there.
    pub(super) fn meaning(self) -> Option<&'static str> {
        Some(match self {
            Self::Plain | Self::AtLeast | Self::AtMost => return None,
            Self::Censored => "has unsolved trials",
            Self::Unfinished => "unfinished",
            Self::Bound => "none solved: at least this",
            Self::Faulty => "has wrong or crashed trials",
            Self::Lacking => "has trials without a value",
            Self::Extreme => "least and greatest",
            Self::Stopped => "longest unsolved trial",
        })
    }
}

impl Point {
    pub(super) fn at((x, y): (f64, f64)) -> Self {
        Self {
            x,
            y,
            ..Self::default()
        }
    }

    /// An estimate without a value stands at its lower end.
    pub(super) fn estimate(x: f64, estimate: &Estimate, mark: Option<Mark>) -> Option<Self> {
        let high = estimate.high.unwrap_or(f64::INFINITY);
        Some(Self {
            interval: estimate.value.and(estimate.low).map(|low| (low, high)),
            too_few: estimate.too_few,
            mark,
            ..Self::at((x, estimate.value.or(estimate.low)?))
        })
    }

    /// The y of an estimate in words, like `31.80` or `at least 500`.
    pub(super) fn value(&self) -> String {
        match self.mark {
            Some(Mark::Bound) => format!("at least {}", figure(self.y)),
            _ => figure(self.y),
        }
    }

    /// Gives an estimate a tooltip with this name, its value and its interval.
    pub(super) fn named(mut self, name: &str) -> Self {
        let interval = match self.interval {
            Some((low, f64::INFINITY)) => format!(" (over {})", figure(low)),
            Some((low, high)) if low < high => format!(" ({} to {})", figure(low), figure(high)),
            _ => String::new(),
        };
        self.tooltip = Some(format!("{name}: {}{interval}", self.value()));
        self
    }
}

impl Series {
    pub(super) fn new(
        label: impl Into<String>,
        ink: Ink,
        stroke: Stroke,
        points: Vec<Point>,
    ) -> Self {
        Self {
            label: label.into(),
            ink,
            stroke,
            points,
        }
    }

    /// A dashed line to hold the data against.
    pub(super) fn guide(
        label: impl Into<String>,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let points = points.into_iter().map(Point::at).collect();
        Self::new(label, Ink::Neutral, Stroke::Dashed, points)
    }
}

/// Marks a few points of a curve, so that it can be followed without its colour. `turn` counts the
/// curves of the figure, whose marks are staggered.
pub(super) fn mark_along(points: &mut [Point], turn: usize, mark: Mark) {
    const MARKS: usize = 3;
    for round in 0..MARKS {
        let slot = round * COLOURS + (3 * turn + 4) % COLOURS;
        let at = points.len() * (slot + 1) / (MARKS * COLOURS + 1);
        if let Some(point) = points.get_mut(at) {
            point.mark.get_or_insert(mark);
        }
    }
}

/// The least and the greatest.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let widened = |(least, most): (f64, f64), value: f64| (least.min(value), most.max(value));
    values
        .into_iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), widened)
}
