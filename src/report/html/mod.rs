//! A document as one page that needs no other file and no network, and reads without its script.

mod table;
mod text;

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::document::{Block, Document, Fold, Section, Statement};
use super::link::{Anchor, Link};
use text::{Targets, class_of, classes, escaped, preformatted};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// `facts` stand under the title.
pub(super) fn page(title: &str, facts: &str, document: &Document) -> String {
    let mut anchors = HashSet::new();
    collect_anchors(document, &mut anchors);
    let body = blocks(document, 2, &Targets::Only(anchors));
    let (title, facts) = (escaped(title), escaped(facts));
    // A checkout may have changed the line ends. The browser runs only the script with this hash.
    let [style, script] = [STYLE, SCRIPT].map(|text| text.replace('\r', ""));
    let hash = BASE64_STANDARD.encode(Sha256::digest(&script));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{hash}'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header><h1>{title}</h1><p>{facts}</p></header>
<main>
{body}</main>
<script>{script}</script>
</body>
</html>"#
    )
}

/// The most bytes that a document takes on a page.
pub(super) fn size(document: &Document) -> usize {
    blocks(document, 2, &Targets::All).len()
}

fn collect_anchors(document: &Document, anchors: &mut HashSet<Anchor>) {
    for block in document.blocks() {
        match block {
            Block::Table(table) => anchors.extend(table.anchors()),
            Block::Section(section) => {
                anchors.insert(section.anchor);
                collect_anchors(&section.inside, anchors);
            }
            _ => {}
        }
    }
}

/// `level` is that of the headings of its sections.
fn blocks(document: &Document, level: usize, targets: &Targets) -> String {
    let blocks = document.blocks().iter().map(|block| match block {
        Block::Heading(_, text) => format!("<h{level}>{}</h{level}>\n", escaped(text)),
        Block::Lead(text) => format!("<p class=\"lead\">{}</p>\n", escaped(text)),
        Block::Prose(text) => format!("<p>{}</p>\n", escaped(text)),
        Block::Table(rows) => table::table(rows, targets),
        Block::Section(inner) => section(inner, level, targets),
        Block::Figures(figures) => {
            let figures = String::from_iter(figures.iter().map(|figure| {
                let name = escaped(&figure.file_name);
                format!("<figure data-file=\"{name}\">{}</figure>\n", figure.svg)
            }));
            format!("<div class=\"figures\">\n{figures}</div>\n")
        }
        Block::Command(text) => format!("<pre class=\"command\">{}</pre>\n", preformatted(text)),
        Block::File { name, text } => format!(
            "<div class=\"file\" data-file=\"{}\"><pre>{}</pre></div>\n",
            escaped(name),
            preformatted(text)
        ),
        Block::Answer(statements) => {
            let statements = String::from_iter(statements.iter().map(|it| statement(it, targets)));
            format!("<section id=\"answer\" aria-label=\"Answer\">\n{statements}</section>\n")
        }
        Block::Links(words, all) => match links(all, targets) {
            links if links.is_empty() => links,
            links => format!("<p class=\"links\">{words} {links}</p>\n"),
        },
        Block::Contents => contents(document, targets),
    });
    blocks.collect()
}

fn section(section: &Section, level: usize, targets: &Targets) -> String {
    let (anchor, inside) = (section.anchor, blocks(&section.inside, level + 1, targets));
    let mut title = format!("<h{level}>{}</h{level}>", escaped(&section.title));
    if !section.gist.is_empty() {
        title += &format!(" <span>{}</span>", escaped(&section.gist));
    }
    let open = match section.fold {
        Fold::Never => return format!("<section id=\"{anchor}\">{title}\n{inside}</section>\n"),
        Fold::Open => " open",
        Fold::Closed => "",
    };
    // A browser opens a fold when a link leads to something inside it.
    format!(
        "<details{open}><summary>{title}</summary><div id=\"{anchor}\">\n{inside}</div></details>\n"
    )
}

fn statement(statement: &Statement, targets: &Targets) -> String {
    format!(
        "<div{}><p class=\"verdict\">{}</p><p>{} <span class=\"links\">{}</span></p></div>\n",
        classes(&[class_of(statement.tone)]),
        escaped(&statement.verdict),
        escaped(&statement.details.join(" ")),
        links(&statement.links, targets)
    )
}

/// Those that lead anywhere.
fn links(links: &[Link], targets: &Targets) -> String {
    let links = links.iter().filter(|(_, to)| targets.has(*to));
    Vec::from_iter(links.map(|(words, to)| targets.link(escaped(words), Some(*to)))).join(" · ")
}

fn contents(document: &Document, targets: &Targets) -> String {
    let mut html =
        String::from(r##"<nav aria-label="Contents"><ul><li><a href="#answer">Answer</a></li>"##);
    for block in document.blocks() {
        if let Block::Section(Section { anchor, title, .. }) = block {
            html += &format!("<li>{}</li>", targets.link(escaped(title), Some(*anchor)));
        }
    }
    html + "</ul></nav>\n"
}
