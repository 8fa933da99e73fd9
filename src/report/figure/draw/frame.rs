//! The rectangle that holds the data, with its grid, its axes and their labels.

use svg::Node;
use svg::node::element::{Group, Path};

use super::pen::{Pixel, RIGHT, UP, name, rounded, rule, through, words};
use super::scale::Scale;
use super::shorten::{all_shortened, shortened};
use super::text::width;
use super::{LINE, MARGIN, ROOM, WIDTH};
use crate::report::figure::chart::{Chart, Point, Row};

/// In pixels, of a plot without rows.
const HEIGHT: f64 = 240.0;
/// A row has its name, and under that a strip with its point.
const ROW: f64 = 36.0;
const STRIP: f64 = 16.0;
const TICK: f64 = 4.0;
const GRID_OPACITY: f64 = 0.13;
const AXIS_OPACITY: f64 = 0.6;

pub(super) struct Frame {
    x: Scale,
    y: Scale,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) top: f64,
    pub(super) bottom: f64,
    /// The way in which intervals run: up, or across a chart of rows.
    pub(super) onward: Pixel,
}

/// One end of an interval, as it is drawn.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub(super) at: Pixel,
    /// The way in which it goes on, if it is cut off at the edge.
    pub(super) beyond: Option<Pixel>,
}

impl Frame {
    /// The frame of a chart whose heading ends at this y.
    pub(super) fn new(chart: &Chart, above: f64) -> Self {
        let intervals = chart.points().filter_map(|point| point.interval);
        let ends: Vec<f64> = intervals.flat_map(<[f64; 2]>::from).collect();
        let (xs, ys): (Vec<f64>, Vec<f64>) = chart.points().map(|it| (it.x, it.y)).unzip();
        let (x_ends, y_ends, height, onward) = match chart.rows() {
            Some(rows) => (&ends[..], &[][..], ROW * rows.len() as f64, RIGHT),
            None => (&[][..], &ends[..], HEIGHT, UP),
        };
        let x = Scale::new(&chart.x, &xs, x_ends);
        let y = Scale::new(&chart.y, &ys, y_ends);
        let widths = y.ticks.iter().map(|&tick| width(&y.label(tick)));
        let (left, right, top) = match chart.rows() {
            Some(_) => (MARGIN, WIDTH - MARGIN, above + 4.0),
            None => {
                let labels = widths.fold(0.0, f64::max).ceil();
                let left = MARGIN + LINE + labels + 3.0 * TICK;
                (left, WIDTH - 2.0 * MARGIN, above + 14.0)
            }
        };
        Self {
            x,
            y,
            left,
            right,
            top,
            bottom: top + height,
            onward,
        }
    }

    /// The y at which the label of the x axis ends.
    pub(super) fn foot(&self) -> f64 {
        self.bottom + 2.0 * LINE + 2.0 * TICK
    }

    fn across(&self, share: f64) -> f64 {
        self.left + share.clamp(0.0, 1.0) * (self.right - self.left)
    }

    fn up(&self, share: f64) -> f64 {
        self.bottom - share.clamp(0.0, 1.0) * (self.bottom - self.top)
    }

    pub(super) fn pixel(&self, point: &Point) -> Pixel {
        let (x, y) = (self.x.share(point.x), self.y.share(point.y));
        (self.across(x), self.up(y))
    }

    pub(super) fn interval(&self, point: &Point) -> Option<[End; 2]> {
        let ((x, y), (dx, dy)) = (self.pixel(point), self.onward);
        let end = |value| {
            let (share, at) = if self.onward == RIGHT {
                let share = self.x.share(value);
                (share, (self.across(share), y))
            } else {
                let share = self.y.share(value);
                (share, (x, self.up(share)))
            };
            let beyond = match share {
                ..0.0 => Some((-dx, -dy)),
                0.0..=1.0 => None,
                _ => Some((dx, dy)),
            };
            End { at, beyond }
        };
        Some(<[f64; 2]>::from(point.interval?).map(end))
    }

    pub(super) fn draw(&self, chart: &Chart) -> Group {
        let mut group = Group::new();
        let spans = match chart.rows() {
            Some(rows) => self.draw_rows(&mut group, rows),
            None => {
                self.draw_y_axis(&mut group, chart);
                vec![(self.top, self.bottom)]
            }
        };
        self.draw_x_axis(&mut group, chart, &spans);
        group
    }

    /// Returns the top and bottom of each row's strip.
    fn draw_rows(&self, group: &mut Group, rows: &[Row]) -> Vec<(f64, f64)> {
        let results = rows.iter().map(|row| width(&row.result));
        let room = ROOM - results.fold(0.0, f64::max) - MARGIN;
        let names = Vec::from_iter(rows.iter().map(|row| &*row.name));
        let (mut strips, mut shade) = (Vec::new(), String::new());
        for (at, (row, short)) in rows.iter().zip(all_shortened(&names, room)).enumerate() {
            let middle = self.up(self.y.share(at as f64));
            let (top, bottom) = (middle - STRIP / 2.0, middle + STRIP / 2.0);
            let y = top - LINE / 2.0;
            group.append(name(&short, &row.name, (self.left, y)));
            group.append(words(&row.result, (self.right, y)).set("text-anchor", "end"));
            shade += &through([(self.left, top), (self.right, top), (self.right, bottom)]);
            shade += &format!("H{}z", self.left);
            strips.push((top, bottom));
        }
        group.append(Path::new().set("d", shade).set("fill-opacity", 0.05));
        strips
    }

    /// The grid runs up each of the `spans`.
    fn draw_x_axis(&self, group: &mut Group, chart: &Chart, spans: &[(f64, f64)]) {
        let (left, right, bottom) = (self.left, self.right, self.bottom);
        let (mut grid, mut axis) = (String::new(), through([(left, bottom), (right, bottom)]));
        let mut labels = Group::new().set("text-anchor", "middle");
        let mut free_from = 0.0;
        for &tick in &self.x.ticks {
            let (x, label) = (self.across(self.x.share(tick)), self.x.label(tick));
            grid.extend(spans.iter().map(|span| through([(x, span.0), (x, span.1)])));
            axis += &through([(x, bottom), (x, bottom + TICK)]);
            // A label that would leave the figure or touch its neighbour is left out.
            let half = width(&label) / 2.0;
            if x - half >= free_from && x + half <= WIDTH {
                labels.append(words(&label, (x, bottom + TICK + LINE / 2.0)));
                free_from = x + half + 5.0;
            }
        }
        if let Some(share) = self.x.break_at() {
            axis += &(through([(self.across(share), bottom)]) + "m-4 4 4-8m0 8 4-8");
        }
        let middle = (left + right) / 2.0;
        let title = title(
            chart.x.label(),
            &self.x,
            chart,
            2.0 * (WIDTH - middle) - MARGIN,
        );
        labels.append(words(&title, (middle, self.foot() - LINE / 2.0 - 2.0)));
        group.append(rule(grid, GRID_OPACITY));
        group.append(rule(axis, AXIS_OPACITY));
        group.append(labels);
    }

    fn draw_y_axis(&self, group: &mut Group, chart: &Chart) {
        let (left, top, bottom) = (self.left, self.top, self.bottom);
        let (mut grid, mut axis) = (String::new(), through([(left, top), (left, bottom)]));
        let mut labels = Group::new().set("text-anchor", "end");
        for &tick in &self.y.ticks {
            let y = self.up(self.y.share(tick));
            grid += &through([(left, y), (self.right, y)]);
            axis += &through([(left - TICK, y), (left, y)]);
            labels.append(words(&self.y.label(tick), (left - 2.0 * TICK + 1.0, y)));
        }
        if let Some(share) = self.y.break_at() {
            axis += &(through([(left, self.up(share))]) + "m-4 4 8-4m-8 0 8-4");
        }
        // It may reach down beside the labels of the x axis.
        let room = self.foot() - top;
        let title = title(chart.y.label(), &self.y, chart, room);
        let middle = ((top + bottom) / 2.0).max(top + width(&title) / 2.0);
        let upright = words(&title, (-rounded(middle), MARGIN + LINE / 2.0 - 2.0));
        group.append(rule(grid, GRID_OPACITY));
        group.append(rule(axis, AXIS_OPACITY));
        group.append(labels);
        group.append(
            upright
                .set("transform", "rotate(-90)")
                .set("text-anchor", "middle"),
        );
    }
}

/// An axis's label within `room` pixels. It names a logarithmic scale, if that fits too.
fn title(label: &str, scale: &Scale, chart: &Chart, room: f64) -> String {
    let short = shortened(label, &[chart.x.label(), chart.y.label()], room);
    let with_scale = format!("{short}, log scale");
    if scale.is_logarithmic() && width(&with_scale) <= room {
        with_scale
    } else {
        short
    }
}
