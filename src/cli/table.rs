//! The look of every table, in a terminal and in Markdown.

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

/// A table whose rows may stand in groups, each under a title that may run across all columns: a
/// case's label is too long for a column of its own.
pub(super) struct Grouped {
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    /// Each title, with the number of rows before it.
    titles: Vec<(usize, String)>,
}

impl Grouped {
    pub(super) fn new(headings: &[&str]) -> Self {
        Self {
            headings: headings.iter().map(|&heading| heading.to_owned()).collect(),
            rows: Vec::new(),
            titles: Vec::new(),
        }
    }

    /// Starts a group, unless the last one has this title.
    pub(super) fn title(&mut self, title: &str) {
        if self.titles.last().is_none_or(|last| last.1 != title) {
            self.titles.push((self.rows.len(), title.to_owned()));
        }
    }

    pub(super) fn row(&mut self, cells: Vec<String>) {
        self.rows.push(cells);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.titles.is_empty()
    }

    pub(super) fn text(&self) -> String {
        let headings: Vec<&str> = self.headings.iter().map(String::as_str).collect();
        let mut table = table(&headings);
        // Titles are placed by counting lines, so no row may wrap.
        table.set_content_arrangement(ContentArrangement::Disabled);
        for mut cells in self.rows.iter().cloned() {
            cells[0].insert_str(0, if self.titles.is_empty() { "" } else { "  " });
            table.add_row(cells);
        }
        let lines = table.lines().map(|line| line.trim_end().to_owned());
        self.with_titles(lines, str::to_owned)
    }

    pub(super) fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let names = self
            .headings
            .iter()
            .map(|h| h.trim_start_matches('>').to_owned());
        let rule = |h: &String| if h.starts_with('>') { "---:" } else { "---" }.to_owned();
        let header = [
            line(names.collect()),
            line(self.headings.iter().map(rule).collect()),
        ];
        let rows = self
            .rows
            .iter()
            .map(|row| line(row.iter().map(|c| escaped(c)).collect()));
        let empty = " |".repeat(self.headings.len() - 1);
        let title = |title: &str| format!("| **{}** |{empty}", escaped(title));
        self.with_titles(header.into_iter().chain(rows), title)
    }

    /// `table` has two lines of header, then a line a row.
    fn with_titles(
        &self,
        table: impl Iterator<Item = String>,
        show: impl Fn(&str) -> String,
    ) -> String {
        const HEADER_LINES: usize = 2;
        let mut titles = self.titles.iter().peekable();
        let mut lines = Vec::new();
        for (at, line) in table.enumerate() {
            while let Some((_, title)) = titles.next_if(|title| title.0 + HEADER_LINES == at) {
                lines.push(show(title));
            }
            lines.push(line);
        }
        lines.extend(titles.map(|title| show(&title.1)));
        lines.join("\n")
    }
}

/// Text that Markdown shows as it is. An underscore inside a word means nothing there.
pub(super) fn escaped(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_inside = text[..at].ends_with(char::is_alphanumeric)
            && text[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
        if "\\`*[]<|~$&#".contains(c) || c == '_' && !is_inside {
            shown.push('\\');
        }
        shown.push(c);
    }
    shown
}

/// Prose broken at spaces to fit [`WIDTH`].
pub(super) fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < WIDTH.into() => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_the_same_rows_in_both_forms_and_its_text_stays_text() {
        let mut table = Grouped::new(&["name", ">count"]);
        table.title("<b>_x_</b>");
        table.row(vec!["mean_tries|*".into(), "7".into()]);
        let text =
            "name            count\n---------------------\n<b>_x_</b>\n  mean_tries|*      7";
        assert_eq!(table.text(), text);
        let lines = [
            "| name | count |",
            "| --- | ---: |",
            r"| **\<b>\_x\_\</b>** | |",
            r"| mean_tries\|\* | 7 |",
        ];
        assert_eq!(table.markdown(), lines.join("\n"));
    }
}
