//! What a reader passed over or doubted, and other people's text made fit to show.

/// How much of a cell or a line a message quotes.
const QUOTED: usize = 40;

/// One file's warnings: each kind once, with its first line and how many lines there were.
#[derive(Debug, Default)]
pub(crate) struct Notes(Vec<Note>);

#[derive(Debug)]
struct Note {
    kind: &'static str,
    line: u64,
    example: String,
    more: u64,
}

impl Notes {
    /// `kind` says what became of `text`, as the end of a sentence that starts with it.
    pub(crate) fn add(&mut self, line: u64, text: &str, kind: &'static str) {
        match self.0.iter_mut().find(|note| note.kind == kind) {
            Some(note) => note.more += 1,
            None => self.0.push(Note {
                kind,
                line,
                example: quote(text),
                more: 0,
            }),
        }
    }

    pub(crate) fn messages(&self, file: &str) -> impl Iterator<Item = String> {
        self.0.iter().map(move |note| {
            let more = match note.more {
                0 => String::new(),
                more => format!(" (and {more} more like it)"),
            };
            format!("{file}:{}: {} {}{more}", note.line, note.example, note.kind)
        })
    }
}

/// The text with its control characters spelled out, so that it cannot steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The start of the text, in quotation marks.
pub(super) fn quote(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("`{}…`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}
