//! A table as HTML, with headers for its columns, groups and rows.

use comfy_table::CellAlignment;
use unicode_width::UnicodeWidthStr;

use super::text::{Targets, class_of, classes, escaped};
use crate::report::markup::{Column, Line};
use crate::report::table::{Extra, Grouped};

/// A phone shows about so many characters of a table.
const PHONE: usize = 44;
/// What a cell's padding takes of them.
const PADDING: usize = 2;

/// On a phone, each row of a wide table becomes a few lines, with its heading over each figure.
pub(super) fn table(table: &Grouped, targets: &Targets) -> String {
    let columns = table.shown_columns();
    let is_wide = width(table, &columns) > PHONE;
    let cell = |tag: &str, attributes: &str, side: &str, text: &str, extra: Option<&Extra>| {
        let plain = Extra::default();
        let extra = extra.unwrap_or(&plain);
        let id = (extra.anchor).map_or_else(String::new, |it| format!(r#" id="{it}""#));
        let class = classes(&[side, class_of(extra.tone)]);
        let mut content = escaped(text);
        if tag == "th" {
            // In a narrow window, a label breaks between its settings.
            content = content.replace('+', "<wbr>+");
        }
        content = targets.link(content, extra.link);
        for note in &extra.notes {
            content += &format!("<small>{}</small>", escaped(note));
        }
        format!("<{tag}{id}{attributes}{class}>{content}</{tag}>")
    };

    let mut html = format!(
        "<div class=\"table\"><table{}><thead><tr>",
        classes(&[if is_wide { "wide" } else { "" }])
    );
    for &(at, column) in &columns {
        let heading = heading(column);
        html += &cell(
            "th",
            r#" scope="col""#,
            side(column),
            heading,
            table.extra_at(0, at),
        );
    }
    html += "</tr></thead>\n<tbody>";
    for (number, line) in (1..).zip(table.lines()) {
        let extra = |column| table.extra_at(number, column);
        match line {
            Line::Title(title) => {
                if number > 1 {
                    html += "</tbody><tbody>";
                }
                let span = format!(r#" scope="rowgroup" colspan="{}""#, columns.len());
                html += &format!("<tr>{}", cell("th", &span, "", title, extra(0)));
            }
            Line::Row(cells) => {
                html += &format!(
                    "<tr>{}",
                    cell("th", r#" scope="row""#, "", &cells[0], extra(0))
                );
                for &(at, column) in &columns[1..] {
                    let is_blank = matches!(&*cells[at], "" | "-")
                        && extra(at).is_none_or(|it| it.notes.is_empty());
                    let label = match is_wide && !is_blank {
                        true => format!(r#" data-label="{}""#, escaped(&column.0)),
                        false => String::new(),
                    };
                    html += &cell("td", &label, side(column), &cells[at], extra(at));
                }
            }
        }
        html += "</tr>\n";
    }
    html + "</tbody></table></div>\n"
}

/// A screen reader needs a name for the column that text leaves without one.
fn heading(column: &Column) -> &str {
    match &*column.0 {
        "" => "remarks",
        heading => heading,
    }
}

fn side(column: &Column) -> &'static str {
    match column.1 {
        CellAlignment::Right => "",
        _ => "text",
    }
}

/// In characters, if nothing wraps but the headings and the titles.
fn width(table: &Grouped, columns: &[(usize, &Column)]) -> usize {
    let width_of = |&(at, column): &(usize, &Column)| {
        let mut texts = Vec::from_iter(heading(column).split(' '));
        for (number, line) in (1..).zip(table.lines()) {
            if let Line::Row(cells) = line {
                let notes = table
                    .extra_at(number, at)
                    .into_iter()
                    .flat_map(|it| &it.notes);
                texts.extend(notes.chain([&cells[at]]).map(String::as_str));
            }
        }
        texts
            .into_iter()
            .map(|text| text.width())
            .max()
            .unwrap_or(0)
            + PADDING
    };
    columns.iter().map(width_of).sum()
}
