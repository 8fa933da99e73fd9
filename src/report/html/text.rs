//! Texts and links as HTML.

use std::collections::HashSet;

use crate::report::link::Anchor;
use crate::report::table::Tone;
use crate::text::printable;

/// Text that is shown as it is. It may also stand between the quotes of an attribute.
pub(super) fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// The same, with its line ends.
pub(super) fn preformatted(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(escaped)).join("\n")
}

pub(super) fn class_of(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "",
        Tone::Good => "good",
        Tone::Doubtful => "doubtful",
        Tone::Bad => "bad",
    }
}

/// The attribute, with a space before it, unless no name is left.
pub(super) fn classes(names: &[&str]) -> String {
    let names = Vec::from_iter(names.iter().copied().filter(|name| !name.is_empty()));
    match names.join(" ") {
        names if names.is_empty() => names,
        names => format!(r#" class="{names}""#),
    }
}

/// The places that links can lead to. A large page leaves out the later cases.
pub(super) enum Targets {
    All,
    Only(HashSet<Anchor>),
}

impl Targets {
    pub(super) fn has(&self, anchor: Anchor) -> bool {
        match self {
            Self::All => true,
            Self::Only(anchors) => anchors.contains(&anchor),
        }
    }

    /// `html` as a link, if the page has that place.
    pub(super) fn link(&self, html: String, to: Option<Anchor>) -> String {
        match to {
            Some(to) if self.has(to) => format!(r##"<a href="#{to}">{html}</a>"##),
            _ => html,
        }
    }
}
