//! Crosses lists of algorithms, sizes and settings into validated cases.

use std::sync::Arc;

use super::choice::{Choice, make_case, make_invocation, why_unused};
use super::{AnyCase, Case, Located, MAX_CASES, Programs};
use crate::algorithm::{Entry, Limits};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::program::{OF_A_TRIAL, Program};
use crate::text::{grouped, quoted};

/// What one name of a sweep stands for.
#[derive(Clone, Copy)]
enum Subject<'a> {
    Algorithm(&'a Entry),
    Program(&'a Arc<Program>),
}

/// One `[[case]]`, one set of flags or one label, still as text.
#[derive(Clone, Debug)]
pub(crate) struct Sweep {
    /// The names of algorithms and programs. Never empty.
    algorithms: Vec<Located>,
    /// Keys (n, parameters and limits), each with at least one value.
    settings: Vec<(Located, Vec<Located>)>,
    /// Keys that the caller has already taken, for the hint after a slip.
    pub(super) other_keys: &'static [&'static str],
}

impl Sweep {
    pub(crate) fn new(algorithms: Vec<Located>) -> Self {
        Self {
            algorithms,
            settings: Vec::new(),
            other_keys: &[],
        }
    }

    /// Reads `ALGORITHM+key=value+...`, or an algorithm's name alone.
    pub(crate) fn from_label(label: &Located) -> Result<Self> {
        let part = |text: &str| Located::new(text, &label.place);
        // The plus of `1e+6` starts no setting.
        let text = label.text.split('+').fold(String::new(), |text, piece| {
            let is_exponent = text.ends_with(['e', 'E']) && piece.starts_with(char::is_numeric);
            text + if is_exponent { "" } else { "+" } + piece
        });
        let mut pieces = text[1..].split('+');
        let mut sweep = Self::new(vec![part(pieces.next().unwrap_or_default())]);
        for piece in pieces {
            let (key, value) = piece.split_once('=').ok_or_else(|| {
                label.error(format!(
                    "{} is not key=value; a case looks like queens-hill-climb+n=8+sideways=100",
                    quoted(piece)
                ))
            })?;
            sweep.set(part(key), vec![part(value)]);
        }
        Ok(sweep)
    }

    pub(crate) fn set(&mut self, key: Located, values: Vec<Located>) {
        self.settings.push((key, values));
    }

    /// The one case of a sweep that has no lists and names no program.
    pub(crate) fn case(&self, catalog: &Catalog) -> Result<Case> {
        match self.any_case(catalog, &Programs::default())? {
            AnyCase::Algorithm(case) => Ok(case),
            AnyCase::Program(_) => unreachable!("there are no programs"),
        }
    }

    /// The one case of a sweep that has no lists.
    pub(crate) fn any_case(&self, catalog: &Catalog, programs: &Programs) -> Result<AnyCase> {
        let is_list = |values: &[Located]| {
            values.len() > 1 || Located::without_ranges(values).is_ok_and(|all| all.len() > 1)
        };
        let refuse = |key: &Located| key.error("give one value here; `run` takes lists");
        if let Some((key, _)) = self.settings.iter().find(|(_, values)| is_list(values)) {
            return Err(refuse(key));
        }
        let mut cases = self.cases(catalog, programs, MAX_CASES)?;
        cases
            .pop()
            .filter(|_| cases.is_empty())
            .ok_or_else(|| refuse(&self.algorithms[0]))
    }

    /// Every combination, duplicates included, or an error if there are more than `room`.
    pub(super) fn cases(
        &self,
        catalog: &Catalog,
        programs: &Programs,
        room: usize,
    ) -> Result<Vec<AnyCase>> {
        let names: Vec<&str> = catalog
            .names()
            .map(|name| -> &str { name })
            .chain(programs.names())
            .collect();
        let known = catalog.entries().map(Subject::Algorithm);
        let known: Vec<Subject> = known
            .chain(programs.all.iter().map(Subject::Program))
            .collect();
        let subjects = self
            .algorithms
            .iter()
            .map(|name| Ok(known[name.name("algorithm", &names)?]));
        let subjects = subjects.collect::<Result<Vec<_>>>()?;
        let keys = self.keys(&subjects)?;
        let takes_files =
            |subject: &Subject| matches!(subject, Subject::Program(p) if p.uses("instance"));
        let lists = keys
            .iter()
            .zip(&self.settings)
            .map(|(&key, (_, values))| match key {
                "instance" if subjects.iter().any(takes_files) => programs.instances(values),
                _ => Located::without_ranges(values),
            });
        let lists = lists.collect::<Result<Vec<_>>>()?;
        let combinations = lists.iter().map(Vec::len).fold(1, usize::saturating_mul);
        if combinations.saturating_mul(subjects.len()) > room {
            return Err(self.algorithms[0].error(format!(
                "this sweep takes the experiment past {} cases; shorten its lists, or split it up",
                grouped(MAX_CASES as u64)
            )));
        }

        let mut choice: Choice = keys
            .iter()
            .map(|&key| (key, &self.algorithms[0], false))
            .collect();
        let mut cases = Vec::with_capacity(combinations * subjects.len());
        for (subject, name) in subjects.iter().zip(&self.algorithms) {
            // The cases of one algorithm share one copy of it.
            let mut shared = None;
            for mut number in 0..combinations {
                // The last list varies fastest.
                for (slot, values) in choice.iter_mut().zip(&lists).rev() {
                    slot.1 = &values[number % values.len()];
                    number /= values.len();
                }
                cases.push(match subject {
                    Subject::Algorithm(entry) => {
                        let entry = shared.get_or_insert_with(|| Arc::new((*entry).clone()));
                        AnyCase::Algorithm(make_case(entry, name, &mut choice)?)
                    }
                    Subject::Program(program) => AnyCase::Program(
                        make_invocation(program, programs, name, &mut choice)?.into(),
                    ),
                });
            }
        }
        let Some((key, value, _)) = choice.iter().find(|(_, _, used)| !used) else {
            return Ok(cases);
        };
        let entries = subjects.iter().filter_map(|subject| match subject {
            Subject::Algorithm(entry) => Some(*entry),
            Subject::Program(_) => None,
        });
        Err(value.error(why_unused(key, &entries.collect::<Vec<_>>())))
    }

    /// The proper name of each setting.
    fn keys<'a>(&self, subjects: &[Subject<'a>]) -> Result<Vec<&'a str>> {
        let mut known = [self.other_keys, &["n"]].concat();
        let own = subjects.iter().flat_map(|subject| match subject {
            Subject::Algorithm(entry) => Vec::from_iter(entry.params().map(|param| param.name)),
            Subject::Program(program) => program
                .placeholders()
                .filter(|name| !OF_A_TRIAL.contains(name))
                .collect(),
        });
        for name in own.chain(Limits::PARAMS.iter().map(|limit| limit.name)) {
            if !known.contains(&name) {
                known.push(name);
            }
        }
        let has_program = subjects
            .iter()
            .any(|subject| matches!(subject, Subject::Program(_)));
        let mut keys = Vec::new();
        for (typed, _) in &self.settings {
            let is_question =
                ["cost", "minimize", "maximize", "best_known"].contains(&&*typed.text);
            let found = typed.name("key", &known).map_err(|error| match has_program {
                _ if is_question && !self.other_keys.is_empty() => typed.error(format!(
                    "{} is the whole experiment's; move it to the top of the file",
                    typed.text
                )),
                true => Error::Input(format!("{error}. A program takes only those that its command has, as {{placeholders}}")),
                false => error,
            });
            let key = known[found?];
            if keys.contains(&key) || self.other_keys.contains(&key) {
                return Err(typed.error(format!("{key} is given twice; give it once")));
            }
            keys.push(key);
        }
        Ok(keys)
    }
}
