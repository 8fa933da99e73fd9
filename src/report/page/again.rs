//! The files and commands that make a page's results again.
//!
//! They write only under names that end in a hash of what they make. So a pasted command leaves the
//! reader's own results alone, and no folder of another experiment stands in its way.

use std::collections::BTreeSet;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::analysis::report::{CaseReport, Report, Source};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::export::Recipe;
use crate::report::document::{Block, Document, Section};
use crate::report::link::Anchor;
use crate::text::printable;

/// The page holds experiment files of so many bytes in all.
const FILES: usize = 200_000;
/// A file of more lines starts folded.
const SHORT: usize = 25;

pub(super) struct Again<'a> {
    report: &'a Report,
    /// The words of the command that asked for the page.
    command: &'a [String],
    /// For each source that is a folder which `run` can make again.
    remakes: Vec<Option<Remake<'a>>>,
}

struct Remake<'a> {
    dir: &'a Path,
    recipe: Recipe,
    /// Of its experiment file and of its new folder.
    name: String,
}

impl<'a> Again<'a> {
    pub(super) fn read(
        report: &'a Report,
        catalog: &Catalog,
        command: &'a [String],
    ) -> Result<Self> {
        let remake = |source: &'a Source| {
            let Some(dir) = source.dir.as_deref() else {
                return Ok(None);
            };
            let recipe = Recipe::read(dir, catalog)?;
            if recipe.has_functions {
                return Ok(None);
            }
            let stem = dir.file_name().unwrap_or_default().to_string_lossy();
            let name = hashed(&stem, &[&source.name, &recipe.file]);
            Ok(Some(Remake { dir, recipe, name }))
        };
        let remakes = report.sources.iter().map(remake).collect::<Result<_>>()?;
        Ok(Self {
            report,
            command,
            remakes,
        })
    }

    /// A line for a POSIX shell, which starts this program.
    fn line<T: AsRef<str>>(&self, words: impl IntoIterator<Item = T>) -> String {
        let words = words.into_iter().map(|word| shell_word(word.as_ref()));
        Vec::from_iter([shell_word(&self.command[0])].into_iter().chain(words)).join(" ")
    }

    /// `source` is the place of the case's source.
    pub(super) fn write_case(&self, page: &mut Document, source: usize, case: &CaseReport) {
        let (Some(remake), Some(plan)) = (&self.remakes[source], &case.origin.plan) else {
            return;
        };
        if let Some(program) = &plan.program {
            let words = program.definition.command.iter().map(|word| word.source());
            page.prose(format!("Its program: {}", Vec::from_iter(words).join(" ")));
            page.push(Block::Links(
                "To run it again, see",
                vec![("the experiment".to_owned(), Anchor::Again)],
            ));
        } else if let Some(mut words) = remake.recipe.of_case(plan, case.trials) {
            let out = format!("again/{}", hashed(&plan.algorithm, &[&words.join(" ")]));
            words.insert(0, "run".to_owned());
            words.extend(["--out".to_owned(), out]);
            page.prose("To run this case again:");
            page.push(Block::Command(self.line(words)));
        }
    }

    pub(super) fn section(&self) -> Section {
        let (mut inside, mut lines, mut room) = (Document::default(), Vec::new(), FILES);
        for (at, (source, remake)) in self.report.sources.iter().zip(&self.remakes).enumerate() {
            inside.prose(origin(source));
            let Some(Remake { dir, recipe, name }) = remake else {
                if source.dir.is_some() {
                    inside.prose("It ran Python functions, which the folder does not hold. To make it again, repeat the call of lasvegas.run with that seed and another out.");
                }
                continue;
            };
            let file = format!("{name}.toml");
            if let Some(rest) = room.checked_sub(recipe.file.len()) {
                room = rest;
                let (mut text, title) = (Document::default(), format!("Its experiment, {file}"));
                text.push(Block::File {
                    name: file.clone(),
                    text: recipe.file.clone(),
                });
                let is_open = recipe.file.lines().count() <= SHORT;
                inside.section(Section::new(Anchor::Experiment(at), title, text).folded(is_open));
            } else {
                inside.prose("Its experiment is too long for this page, so a command below exports it from the folder.");
                let export = self.line(["export", "experiment", "--", &dir.to_string_lossy()]);
                lines.push(format!("{export} > {file}"));
            }
            let words = [
                vec!["run".to_owned(), file],
                recipe.flags.clone(),
                vec!["--out".to_owned(), format!("again/{name}")],
            ];
            lines.push(self.line(words.concat()));
        }
        let arguments = self.arguments_of_report();
        let page = hashed("report", &[&arguments.join(" ")]);
        lines.push(format!("{} > {page}.html", self.line(arguments)));
        inside.prose(self.instructions());
        inside.push(Block::Command(lines.join("\n")));
        Section::new(Anchor::Again, "Make it again", inside)
    }

    fn instructions(&self) -> String {
        let remakes = Vec::from_iter(self.remakes.iter().flatten());
        let files = match remakes.len() {
            0 => return "With the same rows, this makes the page again:".to_owned(),
            1 => "the experiment under that name",
            _ => "the experiments under those names",
        };
        match remakes.iter().any(|it| it.recipe.has_programs) {
            true => format!(
                "Save {files}, beside the programs and instances that the comments list. Read the commands there, which will be run. Then:"
            ),
            false => format!("Save {files}. Then:"),
        }
    }

    /// Those that asked for the page, with the new folders in place of the old.
    fn arguments_of_report(&self) -> Vec<String> {
        let renamed = |word: &str| {
            let same = Path::new(word).canonicalize().ok();
            let is_named = |it: &&Remake<'_>| same.is_some() && it.dir.canonicalize().ok() == same;
            let remake = self.remakes.iter().flatten().find(is_named);
            remake.map_or_else(|| word.to_owned(), |it| format!("again/{}", it.name))
        };
        let (mut words, mut arguments) = (self.command[1..].iter(), Vec::new());
        // The first is the name of the subcommand.
        arguments.extend(words.next().cloned());
        while let Some(word) = words.next() {
            if word == "--" {
                arguments.push(word.clone());
                arguments.extend(words.by_ref().map(|word| renamed(word)));
            } else if let Some(flag) = word.strip_prefix("--") {
                // Every flag of `report` takes one value.
                let (flag, value) = flag
                    .split_once('=')
                    .unwrap_or_else(|| (flag, words.next().map_or("", |value| value)));
                let value = if flag == "baseline" {
                    renamed(value)
                } else {
                    value.to_owned()
                };
                match value.starts_with('-') {
                    true => arguments.push(format!("--{flag}={value}")),
                    false => arguments.extend([format!("--{flag}"), value]),
                }
            } else {
                arguments.push(renamed(word));
            }
        }
        arguments
    }
}

/// A name that is safe in any shell and file system, and differs for other `contents`.
fn hashed(stem: &str, contents: &[&str]) -> String {
    let parts = stem.split(|c: char| !c.is_ascii_alphanumeric());
    let mut name = String::from_iter(
        parts
            .filter(|part| !part.is_empty())
            .map(|part| part.to_owned() + "-"),
    );
    name.truncate(60);
    let hash = Sha256::digest(contents.join("\n"));
    name + &String::from_iter(hash[..3].iter().map(|byte| format!("{byte:02x}")))
}

/// Quotes only where a shell needs them, which `KEY=VALUE` as an argument does not.
fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./=,:+%".contains(c);
    if word.starts_with(|c| c != '=') && word.chars().all(is_plain) {
        return word.to_owned();
    }
    let word = printable(word);
    shlex::try_quote(&word)
        .expect("a NUL is spelled out")
        .into_owned()
}

fn origin(source: &Source) -> String {
    let Some(seed) = source.seed else {
        return format!("{}: rows from CSV.", source.name);
    };
    let sittings = source.sittings.iter();
    let places =
        sittings.map(|sitting| format!("lasvegas {} on {}", sitting.version, sitting.machine));
    let places = Vec::from_iter(BTreeSet::from_iter(places));
    format!(
        "{}: seed {seed}, run by {}.",
        source.name,
        places.join("; ")
    )
}
