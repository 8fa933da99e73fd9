//! Headings, prose, tables and figures, to be shown as plain text, Markdown or HTML.

use super::figure::Figure;
use super::link::{Anchor, Link};
use super::markup::{Markdown, Markup};
use super::table::{Grouped, Tone, wrapped};

pub(super) enum Block {
    /// The level is 1 or 2.
    Heading(usize, String),
    /// The sentence that a table bears out.
    Lead(String),
    Prose(String),
    Table(Grouped),
    Section(Section),
    // Only a page shows the rest.
    Figures(Vec<Figure>),
    /// Lines to paste into a shell.
    Command(String),
    /// A text that the reader can save.
    File {
        name: String,
        text: String,
    },
    Answer(Vec<Statement>),
    /// Words, and the links that follow them.
    Links(&'static str, Vec<Link>),
    /// A link to each section of the document.
    Contents,
}

/// In text, its title is a heading of level 2.
pub(super) struct Section {
    pub(super) anchor: Anchor,
    pub(super) title: String,
    /// What a page shows beside the title, even of a closed fold.
    pub(super) gist: String,
    pub(super) fold: Fold,
    pub(super) inside: Document,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fold {
    Never,
    Open,
    Closed,
}

/// One finding at the top of a page.
pub(super) struct Statement {
    pub(super) verdict: String,
    /// What a reader must know before quoting it.
    pub(super) details: Vec<String>,
    pub(super) tone: Tone,
    pub(super) links: Vec<Link>,
}

impl Section {
    pub(super) fn new(anchor: Anchor, title: impl Into<String>, inside: Document) -> Self {
        Self {
            anchor,
            title: title.into(),
            gist: String::new(),
            fold: Fold::Never,
            inside,
        }
    }

    pub(super) fn folded(self, is_open: bool) -> Self {
        let fold = if is_open { Fold::Open } else { Fold::Closed };
        Self { fold, ..self }
    }
}

impl Statement {
    pub(super) fn new(verdict: String, link: (&str, Anchor)) -> Self {
        Self {
            verdict,
            details: Vec::new(),
            tone: Tone::Plain,
            links: vec![(link.0.to_owned(), link.1)],
        }
    }
}

#[derive(Default)]
pub(crate) struct Document(Vec<Block>);

impl Document {
    pub(super) fn push(&mut self, block: Block) {
        self.0.push(block);
    }

    pub(super) fn blocks(&self) -> &[Block] {
        &self.0
    }

    pub(crate) fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.push(Block::Heading(level, text.into()));
    }

    pub(super) fn lead(&mut self, text: String) {
        self.push(Block::Lead(text));
    }

    pub(crate) fn prose(&mut self, text: impl Into<String>) {
        self.push(Block::Prose(text.into()));
    }

    /// An empty table is left out.
    pub(crate) fn table(&mut self, table: Grouped) {
        self.0
            .extend((!table.is_empty()).then_some(Block::Table(table)));
    }

    pub(super) fn figures(&mut self, figures: Vec<Figure>) {
        self.0
            .extend((!figures.is_empty()).then_some(Block::Figures(figures)));
    }

    /// An empty section is left out.
    pub(super) fn section(&mut self, section: Section) {
        if !section.inside.0.is_empty() {
            self.push(Block::Section(section));
        }
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Whether any sentence or table has this sign.
    pub(super) fn has(&self, sign: &str) -> bool {
        self.0.iter().any(|block| match block {
            Block::Lead(text) | Block::Prose(text) => text.contains(sign),
            Block::Table(table) => table.has(sign),
            Block::Section(section) => section.gist.contains(sign) || section.inside.has(sign),
            Block::Answer(statements) => statements.iter().any(|it| {
                it.verdict.contains(sign) || it.details.iter().any(|text| text.contains(sign))
            }),
            _ => false,
        })
    }

    pub(crate) fn text(&self) -> String {
        let heading = |level, text: &str| match level {
            1 => format!("==== {text}"),
            _ => wrapped(&format!("== {text}")),
        };
        self.paragraphs(heading, wrapped, Grouped::text)
            .join("\n\n")
    }

    pub(crate) fn markdown(&self) -> String {
        let heading = |level, text: &str| format!("{} {}", "#".repeat(level), Markdown::text(text));
        let table = |table: &Grouped| table.written_in(&Markdown);
        self.paragraphs(heading, Markdown::text, table).join("\n\n")
    }

    fn paragraphs(
        &self,
        heading: fn(usize, &str) -> String,
        prose: fn(&str) -> String,
        table: fn(&Grouped) -> String,
    ) -> Vec<String> {
        let paragraphs = self.0.iter().flat_map(|block| match block {
            Block::Heading(level, text) => vec![heading(*level, text)],
            Block::Lead(text) | Block::Prose(text) => vec![prose(text)],
            Block::Table(rows) => vec![table(rows)],
            Block::Section(Section { title, inside, .. }) => [
                vec![heading(2, title)],
                inside.paragraphs(heading, prose, table),
            ]
            .concat(),
            _ => Vec::new(),
        });
        paragraphs.collect()
    }
}
