//! The legend: the series, and then what each kind of mark and interval means.

use std::collections::BTreeSet;

use svg::Node;
use svg::node::element::Group;

use super::frame::Frame;
use super::pen::{self, Pen, Pixel, RIGHT};
use super::shorten::all_shortened;
use super::text::width;
use super::{LINE, MARGIN, ROOM};
use crate::report::figure::chart::{Chart, Ink, Mark, Series, Stroke};

/// In pixels: the length of a sample, that with the gap to its words, and the gap between columns.
const SAMPLE: f64 = 26.0;
const INDENT: f64 = 32.0;
const GAP: f64 = 12.0;

enum Key<'a> {
    Series(&'a Series),
    Mark(Mark),
    TooFew,
    Beyond,
}

/// The legend under this frame, and the y at which it ends.
pub(super) fn draw(chart: &Chart, frame: &Frame) -> (Group, f64) {
    let (mut group, mut top) = (Group::new(), frame.foot() + 4.0);
    let series = chart.series.iter().filter(|it| !it.label.is_empty());
    let series = series.map(|series| (Key::Series(series), &*series.label));
    for keys in [series.collect(), signs(chart, frame)] {
        let labels = Vec::from_iter(keys.iter().map(|key| key.1));
        let labels = all_shortened(&labels, ROOM - INDENT);
        let (columns, starts) = columns(&labels);
        for (at, ((key, whole), short)) in keys.iter().zip(&labels).enumerate() {
            let x = MARGIN + starts[at % columns];
            let y = top + LINE * ((at / columns) as f64 + 0.5);
            group.append(sample(key, (x, y), frame.onward));
            group.append(pen::name(short, whole, (x + INDENT, y)));
        }
        top += LINE * keys.len().div_ceil(columns) as f64;
    }
    (group, top)
}

/// The most columns that fit, and the x at which each starts.
fn columns(labels: &[String]) -> (usize, Vec<f64>) {
    for count in (2..=labels.len().min(4)).rev() {
        let mut starts = vec![0.0];
        for column in 0..count {
            let widths = labels[column..].iter().step_by(count).map(|it| width(it));
            starts.push(starts[column] + INDENT + widths.fold(0.0, f64::max) + GAP);
        }
        if starts[count] - GAP <= ROOM {
            return (count, starts);
        }
    }
    (1, vec![0.0])
}

/// The kinds of mark and interval that the chart has, with their meanings.
fn signs<'a>(chart: &Chart, frame: &Frame) -> Vec<(Key<'a>, &'a str)> {
    let marks: BTreeSet<Mark> = chart.points().filter_map(|point| point.mark).collect();
    let marks = marks.into_iter();
    let mut keys = Vec::from_iter(marks.filter_map(|it| Some((Key::Mark(it), it.meaning()?))));
    if (chart.points()).any(|point| point.too_few && point.interval.is_some()) {
        keys.push((Key::TooFew, "sample too small for 95%"));
    }
    let ends = chart.points().filter_map(|point| frame.interval(point));
    if ends.flatten().any(|end| end.beyond.is_some()) {
        keys.push((Key::Beyond, "goes on beyond the axis"));
    }
    keys
}

fn sample(key: &Key<'_>, (x, y): Pixel, onward: Pixel) -> Group {
    let (ends, middle) = ([(x, y), (x + SAMPLE, y)], (x + SAMPLE / 2.0, y));
    let pen = Pen(match key {
        Key::Series(series) => series.ink,
        _ => Ink::Neutral,
    });
    let mut group = pen.group();
    match *key {
        Key::Series(series) => {
            if series.stroke == Stroke::Banded {
                let corners = [(0.0, -5.0), (SAMPLE, -5.0), (SAMPLE, 5.0), (0.0, 5.0)];
                group.append(pen::band(corners.map(|(dx, dy)| (x + dx, y + dy)).into()));
            }
            if let Some(line) = pen.line(ends.into(), series.stroke) {
                group.append(line);
            }
            let mut marks = series.points.iter().filter_map(|point| point.mark);
            if let Some(mark) = marks.find(|&mark| mark != Mark::Stopped) {
                let mark = mark.meaning().map_or(mark, |_| Mark::Plain);
                group.append(pen.mark(mark, middle, onward, false));
            }
        }
        Key::Mark(Mark::Bound) => {
            let base = (middle.0 - 5.5 * onward.0, middle.1 - 5.5 * onward.1);
            group.append(pen.mark(Mark::Bound, base, onward, false));
        }
        Key::Mark(mark) => group.append(pen.mark(mark, middle, onward, false)),
        Key::TooFew => group.append(pen::interval(ends, true)),
        Key::Beyond => {
            group.append(pen::interval(ends, false));
            group.append(pen::arrow(ends[1], RIGHT));
        }
    }
    group
}
