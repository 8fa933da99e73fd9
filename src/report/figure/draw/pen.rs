//! Lines, marks and words as SVG elements, at places given in pixels.

use svg::node::element::{Group, Path, Text, Title};

use super::text::legible;
use crate::report::figure::chart::{COLOURS, Ink, Mark, Stroke};

pub(super) type Pixel = (f64, f64);

pub(super) const UP: Pixel = (0.0, -1.0);
pub(super) const RIGHT: Pixel = (1.0, 0.0);

/// The colour of the text, which a dark page changes.
pub(super) const NEUTRAL: &str = "currentColor";

/// Six of Okabe and Ito's colours, which the colour-blind can tell apart, a brown and a grey. Each
/// shows on white and on a dark page.
const PAINTS: [&str; COLOURS] = [
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8C5A3C", "#909090",
];

/// Path data that start at the middle of the mark.
const SHAPES: [&str; COLOURS] = [
    CIRCLE,
    "m-3.3-3.3h6.6v6.6h-6.6z",
    TRIANGLE_UP,
    "m0-5 4.4 5-4.4 5-4.4-5z",
    TRIANGLE_DOWN,
    // A star, a thick cross and an hourglass.
    "m0-5.8 1.6 3.6 3.9.4-2.9 2.6.8 3.9-3.4-2-3.4 2 .8-3.9-2.9-2.6 3.9-.4z",
    "m-1.7-4.8h3.4v3.1h3.1v3.4h-3.1v3.1h-3.4v-3.1h-3.1v-3.4h3.1z",
    "m-4.2-4h8.4l-2.8 4 2.8 4h-8.4l2.8-4z",
];
const CIRCLE: &str = "m-3.7 0a3.7 3.7 0 1 0 7.4 0a3.7 3.7 0 1 0-7.4 0z";
const TRIANGLE_UP: &str = "m0-5 4.6 8h-9.2z";
const TRIANGLE_DOWN: &str = "m0 5 4.6-8h-9.2z";
const DOT: &str = "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0z";
const RING: &str = "m-7.5 0a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0z";

/// For each further round of the colours.
const DASHES: [&str; 3] = ["9 3", "9 3 2 3", "4 2"];

/// A tenth of a pixel is finer than print shows.
pub(super) fn rounded(x: f64) -> f64 {
    (10.0 * x).round() / 10.0 + 0.0
}

/// Path data for a line through these places, less those that add nothing.
pub(super) fn through(places: impl IntoIterator<Item = Pixel>) -> String {
    let mut corners: Vec<Pixel> = Vec::new();
    for (x, y) in places {
        let (x, y) = (rounded(x), rounded(y));
        if let [.., a, b] = corners[..]
            && (a.1, b.1) == (y, y)
            && (a.0..=x).contains(&b.0)
        {
            corners.pop();
        }
        corners.push((x, y));
    }
    corners.dedup();
    let steps = corners.iter().enumerate().map(|(at, &(x, y))| {
        match at.checked_sub(1).map(|before| corners[before]) {
            None => format!("M{x} {y}"),
            Some(before) if before.1 == y => format!("H{x}"),
            Some(before) if before.0 == x => format!("V{y}"),
            Some(_) => format!("L{x} {y}"),
        }
    });
    steps.collect()
}

/// One line of text, whose start is at this x and whose middle is at this y.
pub(super) fn words(text: &str, (x, y): Pixel) -> Text {
    Text::new(legible(text.trim_end()))
        .set("x", rounded(x))
        .set("y", rounded(y + 4.5))
}

/// Like [`words`], with the whole name as a tooltip if the text is less than that.
pub(super) fn name(short: &str, whole: &str, at: Pixel) -> Text {
    if short == legible(whole) {
        words(short, at)
    } else {
        words(short, at).add(tooltip(whole))
    }
}

pub(super) fn tooltip(text: &str) -> Title {
    Title::new(legible(text))
}

/// A thin line of the grid or the axes.
pub(super) fn rule(data: String, opacity: f64) -> Path {
    outline(data)
        .set("stroke", NEUTRAL)
        .set("stroke-opacity", opacity)
}

fn outline(data: String) -> Path {
    Path::new().set("d", data).set("fill", "none")
}

/// What it draws belongs in its [`group`](Self::group), which has the colour.
#[derive(Clone, Copy)]
pub(super) struct Pen(pub(super) Ink);

impl Pen {
    pub(super) fn group(self) -> Group {
        let paint = match self.0 {
            Ink::Look(look) => PAINTS[look % COLOURS],
            Ink::Neutral => NEUTRAL,
        };
        Group::new()
            .set("fill", paint)
            .set("stroke", paint)
            .set("stroke-width", 1.4)
    }

    fn shape(self) -> &'static str {
        match self.0 {
            Ink::Look(look) => SHAPES[(look + look / COLOURS) % COLOURS],
            Ink::Neutral => CIRCLE,
        }
    }

    pub(super) fn line(self, places: Vec<Pixel>, stroke: Stroke) -> Option<Path> {
        if stroke == Stroke::None || places.len() < 2 {
            return None;
        }
        let line = outline(through(places));
        Some(match self.0 {
            _ if stroke == Stroke::Dashed => line.set("stroke-dasharray", "6 4"),
            Ink::Neutral => line,
            Ink::Look(look) if look < COLOURS => line.set("stroke-width", 1.9),
            Ink::Look(look) => line.set("stroke-width", 1.9).set(
                "stroke-dasharray",
                DASHES[(look / COLOURS - 1) % DASHES.len()],
            ),
        })
    }

    /// A bound points `onward`, the way in which the cost grows. A mark in a crowd is a mere dot.
    pub(super) fn mark(self, mark: Mark, at: Pixel, onward: Pixel, is_crowded: bool) -> Path {
        let from_middle = |steps: &str| through([at]) + steps;
        let solid = |shape| {
            Path::new()
                .set("d", from_middle(shape))
                .set("stroke", "none")
        };
        match mark {
            Mark::Plain if is_crowded => solid(DOT),
            Mark::Plain => solid(self.shape()),
            Mark::AtLeast => solid(TRIANGLE_UP),
            Mark::AtMost => solid(TRIANGLE_DOWN),
            Mark::Censored | Mark::Lacking => paper(from_middle(self.shape())),
            Mark::Unfinished => outline(from_middle(RING) + &from_middle(DOT)),
            Mark::Bound => {
                let (dx, dy) = onward;
                let tip = (at.0 + 11.0 * dx, at.1 + 11.0 * dy);
                let base = [-4.5, 4.5].map(|side| (at.0 + side * dy, at.1 + side * dx));
                outline(through(base) + &through([at, tip]) + &head(tip, onward))
            }
            Mark::Faulty => outline(from_middle("m-5-5 10 10m0-10-10 10")).set("stroke-width", 2),
            Mark::Stopped | Mark::Extreme => outline(from_middle("m0-6v12")),
        }
    }
}

/// A shape filled with the colour of the background.
pub(super) fn paper(data: String) -> Path {
    let shape = Path::new().set("d", data);
    shape.set("class", "paper").set("fill", "#fff")
}

pub(super) fn interval(ends: [Pixel; 2], too_few: bool) -> Path {
    let line = outline(through(ends));
    if too_few {
        line.set("stroke-dasharray", "1.6 3")
    } else {
        line
    }
}

pub(super) fn band(outline: Vec<Pixel>) -> Path {
    let shape = Path::new().set("d", through(outline) + "z");
    shape.set("stroke", "none").set("fill-opacity", 0.17)
}

/// The head of an arrow, for an interval that goes on this way.
pub(super) fn arrow(tip: Pixel, way: Pixel) -> Path {
    outline(head(tip, way)).set("class", "arrow")
}

fn head((x, y): Pixel, (dx, dy): Pixel) -> String {
    let barb = |side: f64| (x - 5.0 * dx + side * dy, y - 5.0 * dy + side * dx);
    through([barb(-3.5), (x, y), barb(3.5)])
}
