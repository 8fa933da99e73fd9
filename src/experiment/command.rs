//! A command line as it is typed, split into arguments without a shell.

use super::Located;
use super::document::Field;
use crate::error::Result;
use crate::program::{Template, executable};
use crate::text::quoted;

/// The starts of words that only a shell would act on.
const SHELL_ONLY: [&str; 7] = ["|", "&&", "<", ">", "1>", "2>", "&>"];

/// A command as it was given: one line to split, or a list of arguments.
#[derive(Clone, Copy)]
pub(crate) struct CommandText<'a> {
    /// The line, or the arguments. Never empty.
    texts: &'a [Located],
    is_split: bool,
}

pub(super) fn template(place: &Located, text: &str) -> Result<Template> {
    Template::parse(text).map_err(|why| place.error(why))
}

impl<'a> CommandText<'a> {
    pub(crate) fn of_flag(line: &'a Located) -> Self {
        Self {
            texts: std::slice::from_ref(line),
            is_split: false,
        }
    }

    pub(super) fn of_field(field: &'a Field) -> Result<Self> {
        Ok(Self {
            texts: field.list()?,
            is_split: field.is_list,
        })
    }

    pub(super) fn place(self) -> &'a Located {
        &self.texts[0]
    }

    pub(super) fn templates(self) -> Result<Vec<Template>> {
        let words = self.words()?;
        words
            .iter()
            .map(|word| template(self.place(), word))
            .collect()
    }

    pub(super) fn words(self) -> Result<Vec<String>> {
        let first = self.place();
        let words = match self.is_split {
            true => self.texts.iter().map(|word| word.text.clone()).collect(),
            false => executable::split(&first.text).ok_or_else(|| {
                first.error("a quotation mark in the command is never closed; close it")
            })?,
        };
        let is_bare =
            |word: &str| !self.is_split && first.text.split_whitespace().any(|typed| typed == word);
        let is_for_shell = |word: &&String| {
            is_bare(word) && SHELL_ONLY.iter().any(|start| word.starts_with(start))
        };
        if let Some(word) = words.iter().find(is_for_shell) {
            return Err(first.error(format!(
                "no shell runs the command, so {} would be an argument; put the command in a script, or give its input with `input`",
                quoted(word)
            )));
        }
        if let Some(word) = words
            .iter()
            .find(|word| word.starts_with("~/") && is_bare(word))
        {
            let word = quoted(word);
            return Err(first.error(format!(
                "no shell runs the command, so the ~ of {word} is no folder; write the whole path"
            )));
        }
        let is_variable = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match words.first() {
            Some(word)
                if word
                    .split_once('=')
                    .is_some_and(|(name, _)| is_variable(name)) =>
            {
                let remedy = match cfg!(windows) {
                    true => "set it before you start lasvegas",
                    false => "put `env` before it",
                };
                Err(first.error(format!(
                    "no shell runs the command, so {} sets no variable; {remedy}",
                    quoted(word)
                )))
            }
            Some(word) if !word.is_empty() => Ok(words),
            _ => {
                Err(first
                    .error("the command is empty; write one like `python3 solve.py {n} {seed}`"))
            }
        }
    }
}
