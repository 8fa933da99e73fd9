//! The data inside the frame: lines, bands, intervals, marks and the names of points.

use svg::Node;
use svg::node::element::{Group, Text};

use super::frame::Frame;
use super::pen::{self, Pen, Pixel};
use super::shorten::all_shortened;
use super::text::width;
use crate::report::figure::chart::{Chart, Mark, Series, Stroke};

/// A line with more marks has dots, but for a few.
const MOST_MARKS: usize = 16;
/// The least pixels between two arrows on a band.
const ARROW_SPACING: f64 = 24.0;
/// The most pixels for the name of a point, and its size beside other text.
const LABEL_ROOM: f64 = 150.0;
const LABEL_SIZE: f64 = 0.85;

pub(super) fn series(series: &Series, frame: &Frame) -> Group {
    let pen = Pen(series.ink);
    let mut group = pen.group();
    draw_intervals(&mut group, series, frame);
    let measured = (series.points.iter()).filter(|point| point.mark != Some(Mark::Bound));
    let places = measured.map(|point| frame.pixel(point)).collect();
    if let Some(line) = pen.line(places, series.stroke) {
        group.append(line);
    }
    let marked = series.points.iter().filter_map(|it| Some((it, it.mark?)));
    let shape_every = match marked.clone().count() {
        count if count > MOST_MARKS && series.stroke != Stroke::None => count / 4,
        _ => 1,
    };
    for (at, (point, mark)) in marked.enumerate() {
        let is_dot = at % shape_every != shape_every / 2;
        let mut mark = pen.mark(mark, frame.pixel(point), frame.onward, is_dot);
        if let Some(text) = &point.tooltip {
            mark.append(pen::tooltip(text));
        }
        group.append(mark);
    }
    group
}

/// An interval with too few trials is a dotted line, even where the others make a band.
fn draw_intervals(group: &mut Group, series: &Series, frame: &Frame) {
    let (mut lower, mut upper) = (Vec::new(), Vec::new());
    let mut last_arrows = [f64::NEG_INFINITY; 2];
    for point in &series.points {
        let Some(ends) = frame.interval(point) else {
            continue;
        };
        let is_in_band = series.stroke == Stroke::Banded && !point.too_few;
        if is_in_band {
            lower.push(ends[0].at);
            upper.push(ends[1].at);
        } else {
            group.append(pen::interval(ends.map(|end| end.at), point.too_few));
        }
        for (end, last_arrow) in ends.into_iter().zip(&mut last_arrows) {
            if let Some(way) = end.beyond
                && (!is_in_band || end.at.0 >= *last_arrow + ARROW_SPACING)
            {
                group.append(pen::arrow(end.at, way));
                *last_arrow = end.at.0;
            }
        }
    }
    if !lower.is_empty() {
        lower.extend(upper.into_iter().rev());
        group.append(pen::band(lower));
    }
}

/// A rectangle, by its middle and half its width and height.
#[derive(Clone, Copy)]
struct Area {
    middle: Pixel,
    reach: Pixel,
}

impl Area {
    fn overlaps(self, other: Self) -> bool {
        (self.middle.0 - other.middle.0).abs() < self.reach.0 + other.reach.0
            && (self.middle.1 - other.middle.1).abs() < self.reach.1 + other.reach.1
    }

    fn is_inside(self, frame: &Frame) -> bool {
        let ((x, y), (dx, dy)) = (self.middle, self.reach);
        x - dx > frame.left && x + dx < frame.right && y + dy < frame.bottom && y > frame.top
    }
}

/// The labels of points, each where it covers no mark, no guide and no other label.
pub(super) fn labels(chart: &Chart, frame: &Frame) -> Vec<Text> {
    let labelled = (chart.points()).filter_map(|it| Some((frame.pixel(it), it.label.as_deref()?)));
    let (places, names): (Vec<Pixel>, Vec<&str>) = labelled.unzip();
    if names.is_empty() {
        return Vec::new();
    }
    let mut taken = obstacles(chart, frame);
    let mut labels = Vec::new();
    for ((x, y), name) in places.into_iter().zip(all_shortened(&names, LABEL_ROOM)) {
        let reach = (LABEL_SIZE * width(&name) / 2.0, 6.0);
        let (beside, over) = (reach.0 + 7.0, reach.1 + 5.0);
        let sides = [(beside, 0.0), (-beside, 0.0), (0.0, -over), (0.0, over)];
        let corners = [-over, over].map(|dy| [(reach.0, dy), (-reach.0, dy)]);
        let offsets = sides.into_iter().chain(corners.into_iter().flatten());
        let mut areas = offsets.map(|(dx, dy)| Area {
            middle: (x + dx, y + dy),
            reach,
        });
        let is_free = |area: &Area| !taken.iter().any(|other| area.overlaps(*other));
        if let Some(area) = areas.find(|area| area.is_inside(frame) && is_free(area)) {
            taken.push(area);
            let text = pen::words(&name, (area.middle.0, area.middle.1 - 1.0));
            let size = format!("{}%", 100.0 * LABEL_SIZE);
            labels.push(text.set("text-anchor", "middle").set("font-size", size));
        }
    }
    labels
}

/// The marks, and small squares along each line.
fn obstacles(chart: &Chart, frame: &Frame) -> Vec<Area> {
    let square = |middle, reach| Area {
        middle,
        reach: (reach, reach),
    };
    let mut areas = Vec::from_iter(chart.points().map(|it| square(frame.pixel(it), 4.0)));
    for line in chart.series.iter().filter(|it| it.stroke != Stroke::None) {
        for pair in line.points.windows(2) {
            let (from, to) = (frame.pixel(&pair[0]), frame.pixel(&pair[1]));
            for share in (0..64).map(|step| f64::from(step) / 64.0) {
                let between = |from: f64, to: f64| from + share * (to - from);
                areas.push(square((between(from.0, to.0), between(from.1, to.1)), 1.0));
            }
        }
    }
    areas
}
