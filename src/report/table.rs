//! A table's columns and lines, before they are given a format.

use std::collections::BTreeMap;

use comfy_table::presets::NOTHING;
use comfy_table::{CellAlignment, ContentArrangement, LineStyle, Table};
use textwrap::{Options, WordSplitter};

use super::link::Anchor;
use super::markup::{Column, Filled, Line, Markup, Plain};

/// No table is wider, whatever the terminal, so that output is the same in a file.
pub(crate) const WIDTH: u16 = 100;

pub(crate) fn left(heading: impl ToString) -> Column {
    (heading.to_string(), CellAlignment::Left)
}

pub(crate) fn right(heading: impl ToString) -> Column {
    (heading.to_string(), CellAlignment::Right)
}

/// A column of names, then columns of numbers.
pub(crate) fn numbers(names: &str, headings: &[impl ToString]) -> Vec<Column> {
    let rest = headings.iter().map(|heading| right(heading.to_string()));
    [left(names)].into_iter().chain(rest).collect()
}

/// A table for a terminal, whose cells of prose wrap.
pub(crate) fn table(headings: &[Column]) -> Table {
    let mut table = Table::new();
    table
        .load_style(NOTHING.header_separator(LineStyle::none().fill('-')))
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(WIDTH)
        .set_header(headings.iter().map(|heading| &heading.0));
    for (at, (column, heading)) in table.column_iter_mut().zip(headings).enumerate() {
        column.set_padding((if at == 0 { 0 } else { 2 }, 0));
        column.set_cell_alignment(heading.1);
    }
    table
}

/// A table whose rows may stand in groups, each under a title. A column that is empty throughout
/// is left out.
pub(crate) struct Grouped {
    columns: Vec<Column>,
    lines: Vec<Line>,
    /// By line and column. The headings are line 0.
    extras: BTreeMap<(usize, usize), Extra>,
}

/// What a page adds to the text of a cell.
#[derive(Clone, Default)]
pub(super) struct Extra {
    /// Where the text leads.
    pub(super) link: Option<Anchor>,
    /// What links call the cell.
    pub(super) anchor: Option<Anchor>,
    pub(super) tone: Tone,
    /// Lines in small print, under the text.
    pub(super) notes: Vec<String>,
}

/// How a verdict stands out. Its words say the same, for readers who see no colour.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Tone {
    #[default]
    Plain,
    Good,
    Doubtful,
    Bad,
}

impl Grouped {
    pub(crate) fn new(columns: Vec<Column>) -> Self {
        Self {
            columns,
            lines: Vec::new(),
            extras: BTreeMap::new(),
        }
    }

    /// That of a cell of the last line, or of a heading while there is no line.
    pub(super) fn extra(&mut self, column: usize) -> &mut Extra {
        self.extras.entry((self.lines.len(), column)).or_default()
    }

    /// Makes the last line's name a link, and gives its last cell a tone.
    pub(super) fn link_row(&mut self, link: Anchor, tone: Tone) {
        self.extra(0).link = Some(link);
        self.extra(self.columns.len() - 1).tone = tone;
    }

    pub(super) fn anchors(&self) -> impl Iterator<Item = Anchor> {
        self.extras.values().filter_map(|extra| extra.anchor)
    }

    /// The columns that are shown, each with its place among all.
    pub(super) fn shown_columns(&self) -> Vec<(usize, &Column)> {
        let filled = Filled::among(&self.columns, self.lines.iter().cloned());
        filled.of(self.columns.iter().enumerate().collect())
    }

    pub(super) fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub(super) fn extra_at(&self, line: usize, column: usize) -> Option<&Extra> {
        self.extras.get(&(line, column))
    }

    /// Starts a group, unless the last one has this title.
    pub(crate) fn title(&mut self, title: &str) {
        let title = Line::Title(title.to_owned());
        if self.lines.iter().rfind(|l| matches!(l, Line::Title(_))) != Some(&title) {
            self.lines.push(title);
        }
    }

    /// Starts a group, whatever the title of the last.
    pub(super) fn start_group(&mut self, title: &str) {
        self.lines.push(Line::Title(title.to_owned()));
    }

    pub(crate) fn row(&mut self, cells: Vec<String>) {
        self.lines.push(Line::Row(cells));
    }

    pub(super) fn has(&self, sign: &str) -> bool {
        let mut notes = self.extras.values().flat_map(|extra| &extra.notes);
        self.lines.iter().any(|line| line.has(sign)) || notes.any(|note| note.contains(sign))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    fn filled(&self) -> (Vec<Column>, Vec<Line>) {
        let filled = Filled::among(&self.columns, self.lines.iter().cloned());
        let lines = self
            .lines
            .iter()
            .map(|line| filled.line(line.clone()))
            .collect();
        (filled.of(self.columns.clone()), lines)
    }

    pub(crate) fn text(&self) -> String {
        let (columns, lines) = self.filled();
        Plain::fitting(&columns, lines.iter().cloned()).table(&columns, lines)
    }

    pub(super) fn written_in<M: Markup>(&self, markup: &M) -> String {
        let (columns, lines) = self.filled();
        let columns = columns
            .iter()
            .map(|(heading, side)| (M::text(heading), *side));
        let lines = lines.iter().map(|line| match line {
            Line::Title(title) => Line::Title(M::text(title)),
            Line::Row(cells) => Line::Row(cells.iter().map(|cell| M::text(cell)).collect()),
        });
        markup.table(&Vec::from_iter(columns), lines)
    }
}

/// Prose broken at spaces to fit [`WIDTH`].
pub(crate) fn wrapped(text: &str) -> String {
    let whole_words = Options::new(WIDTH.into()).break_words(false);
    textwrap::fill(text, whole_words.word_splitter(WordSplitter::NoHyphenation))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::markup::Markdown;

    #[test]
    fn a_table_has_the_same_rows_in_both_forms_and_its_text_stays_text() {
        let mut table = Grouped::new(numbers("name", &["count"]));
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
        assert_eq!(table.written_in(&Markdown), lines.join("\n"));
    }
}
