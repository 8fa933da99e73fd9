//! A chart as SVG: its heading, then the plot, then a legend that hides no data.

mod frame;
mod legend;
mod pen;
mod plot;
mod scale;
mod shorten;
mod text;

use svg::node::element::{Description, Group, Style};
use svg::{Document, Node};

use super::chart::Chart;
use frame::Frame;
use pen::{NEUTRAL, paper, tooltip, words};
use shorten::shortened;
use text::{BOLD, FONT_SIZE, legible, wrapped};

/// In pixels. Shrunk to a phone, or to one column of a paper, its text can still be read.
const WIDTH: f64 = 440.0;
const MARGIN: f64 = 8.0;
const ROOM: f64 = WIDTH - 2.0 * MARGIN;
/// From one line of text to the next.
const LINE: f64 = 18.0;

/// It applies only inside the `<figure>` of a page. A file on its own, and print, stay white.
const DARK_MODE: &str = "@media screen and (prefers-color-scheme:dark){figure svg.chart{color:#e4e6eb}figure svg.chart .paper{fill:#16181d}}";

/// A heading that is too long keeps what sets it apart from its `rivals`.
pub(super) fn svg(chart: &Chart, rivals: &[&str]) -> String {
    let (heading, top) = heading(chart, rivals);
    let frame = Frame::new(chart, top);
    let (legend, bottom) = legend::draw(chart, &frame);
    let height = (bottom + MARGIN).ceil();
    let description = svg::node::Text::new(description(chart));
    let mut document = Document::new()
        .set("class", "chart")
        .set("role", "img")
        .set("width", WIDTH)
        .set("height", height)
        .set("viewBox", (0, 0, WIDTH, height))
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("font-size", FONT_SIZE)
        .set("color", "#1c1e21")
        .set("fill", NEUTRAL)
        .set("stroke-linejoin", "round")
        .add(tooltip(&chart.title()))
        .add(Description::new().add(description))
        .add(Style::new(DARK_MODE))
        .add(paper(format!("M0 0H{WIDTH}V{height}H0z")))
        .add(heading)
        .add(frame.draw(chart));
    for series in &chart.series {
        document.append(plot::series(series, &frame));
    }
    for label in plot::labels(chart, &frame) {
        document.append(label);
    }
    document.add(legend).to_string()
}

/// The subject in bold and what is plotted, and the y at which they end.
fn heading(chart: &Chart, rivals: &[&str]) -> (Group, f64) {
    let subject = shortened(&chart.subject, rivals, 1.7 * ROOM / BOLD);
    let about = shortened(&chart.about, &[], 3.0 * ROOM);
    let (mut group, mut y) = (Group::new(), MARGIN);
    for line in wrapped(&subject, ROOM / BOLD) {
        group.append(words(&line, (MARGIN, y + LINE / 2.0)).set("font-weight", "bold"));
        y += LINE;
    }
    for line in wrapped(&about, ROOM) {
        group.append(words(&line, (MARGIN, y + LINE / 2.0)));
        y += LINE;
    }
    (group, y)
}

/// The figure for somebody who cannot see it.
fn description(chart: &Chart) -> String {
    let text = match chart.rows() {
        Some(rows) => {
            let rows = rows
                .iter()
                .map(|row| format!("{}: {}", row.name, row.result));
            format!("{}. {}.", chart.x.label(), Vec::from_iter(rows).join("; "))
        }
        None => {
            let mut text = format!("{} against {}", chart.y.label(), chart.x.label());
            for series in chart.series.iter().filter(|it| !it.label.is_empty()) {
                text += &format!("; {}", series.label);
            }
            text + "."
        }
    };
    legible(&text)
}
