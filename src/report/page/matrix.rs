//! A table with a name for each row and each column, in parts that fit a sheet of paper.

use crate::report::document::Document;
use crate::report::link::Anchor;
use crate::report::table::{Extra, Grouped, numbers};

/// So many columns of figures fit beside the names.
pub(super) const COLUMNS: usize = 7;

/// The name of a row or a column, and where it leads.
pub(super) type Header = (String, Option<Anchor>);
pub(super) type Cell = (String, Extra);

/// `cell` takes the places of a row and a column. `corner` says what the rows are.
pub(super) fn write(
    page: &mut Document,
    corner: &str,
    [rows, columns]: [&[Header]; 2],
    cell: impl Fn(usize, usize) -> Cell,
) {
    let parts = columns.len().div_ceil(COLUMNS);
    let width = columns.len().div_ceil(parts.max(1)).max(1);
    for (part, columns) in columns.chunks(width).enumerate() {
        let names = Vec::from_iter(columns.iter().map(|(name, _)| name));
        let mut table = Grouped::new(numbers(corner, &names));
        for (at, (_, link)) in (1..).zip(columns) {
            table.extra(at).link = *link;
        }
        for (row, (name, link)) in rows.iter().enumerate() {
            let cells = (0..columns.len()).map(|at| cell(row, part * width + at));
            let (texts, extras): (Vec<_>, Vec<_>) = cells.unzip();
            if texts.iter().all(String::is_empty) {
                continue;
            }
            table.row([vec![name.clone()], texts].concat());
            table.extra(0).link = *link;
            for (at, extra) in (1..).zip(extras) {
                *table.extra(at) = extra;
            }
        }
        page.table(table);
    }
}
