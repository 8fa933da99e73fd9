//! The look of every table.

use comfy_table::presets::NOTHING;
use comfy_table::{CellAlignment, ContentArrangement, LineStyle, Table};

/// No table is wider, whatever the terminal, so that output is the same in a file.
pub(super) const WIDTH: u16 = 100;

/// A table with a rule under its header. A heading that starts with `>` is aligned right.
pub(super) fn table(headings: &[&str]) -> Table {
    let mut table = Table::new();
    table
        .load_style(NOTHING.header_separator(LineStyle::none().fill('-')))
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(WIDTH)
        .set_header(
            headings
                .iter()
                .map(|heading| heading.trim_start_matches('>')),
        );
    for (at, (column, heading)) in table.column_iter_mut().zip(headings).enumerate() {
        column.set_padding((if at == 0 { 0 } else { 2 }, 0));
        if heading.starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table
}

/// A table whose rows stand in groups, each under a title that may run across all columns: a
/// case's label is too long for a column of its own.
pub(super) struct Grouped {
    table: Table,
    /// Each title, with the number of rows before it.
    titles: Vec<(usize, String)>,
}

impl Grouped {
    pub(super) fn new(headings: &[&str]) -> Self {
        let mut table = table(headings);
        // Titles are placed by counting lines, so no row may wrap.
        table.set_content_arrangement(ContentArrangement::Disabled);
        Self {
            table,
            titles: Vec::new(),
        }
    }

    /// Starts a group, unless the last one has this title.
    pub(super) fn title(&mut self, title: &str) {
        if self.titles.last().is_none_or(|last| last.1 != title) {
            self.titles.push((self.table.row_count(), title.to_owned()));
        }
    }

    pub(super) fn row(&mut self, mut cells: Vec<String>) {
        cells[0].insert_str(0, "  ");
        self.table.add_row(cells);
    }

    pub(super) fn text(&self) -> String {
        const HEADER_LINES: usize = 2;
        let mut titles = self.titles.iter().peekable();
        let mut lines = Vec::new();
        for (at, line) in self.table.lines().enumerate() {
            while let Some((_, title)) = titles.next_if(|title| title.0 + HEADER_LINES == at) {
                lines.push(title.clone());
            }
            lines.push(line.trim_end().to_owned());
        }
        lines.extend(titles.map(|title| title.1.clone()));
        lines.join("\n")
    }
}
