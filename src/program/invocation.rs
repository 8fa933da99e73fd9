//! A program's case: its command with all filled in that does not change from trial to trial.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use super::messages::{Kind, Launch};
use super::temporary::Temporary;
use super::{Program, Template, executable, seed};
use crate::algorithm::Limits;
use crate::error::{Error, Result};
use crate::random::Key;

#[derive(Clone, Debug)]
pub(crate) struct Invocation {
    pub(crate) program: Arc<Program>,
    pub(crate) label: String,
    /// The label without its limits, which the seeds follow from.
    pub(crate) identity: String,
    pub(crate) n: Option<usize>,
    pub(crate) limits: Limits,
    pub(crate) parameters: BTreeMap<String, String>,
    pub(crate) instance: Option<Instance>,
    /// The SHA-256 of each file that the command names, by path.
    pub(crate) files: BTreeMap<String, String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Instance {
    /// From the program's folder.
    pub(crate) path: String,
    /// `STEM-HASH`, as in a label.
    pub(crate) tag: String,
}

impl Invocation {
    /// The value of each of the case's placeholders.
    fn values(&self) -> BTreeMap<&str, String> {
        let mut values: BTreeMap<&str, String> = self
            .parameters
            .iter()
            .map(|(k, v)| (&**k, v.clone()))
            .collect();
        values.extend(self.n.map(|n| ("n", n.to_string())));
        values.extend(
            self.limits
                .texts()
                .into_iter()
                .filter_map(|(key, text)| Some((key, text?))),
        );
        values.extend(self.instance.as_ref().map(|Instance { path, .. }| {
            // A program would take these for an option, a file of options, or an assignment.
            let is_odd = path.starts_with(['-', '+', '@'])
                || !Path::new(path).has_root() && path.contains('=');
            (
                "instance",
                format!("{}{path}", if is_odd { "./" } else { "" }),
            )
        }));
        values
    }

    /// Each argument that is the same in every trial.
    pub(crate) fn fixed_arguments(&self, command: &[Template]) -> Vec<Option<String>> {
        let values = self.values();
        let fill =
            |argument: &Template| argument.fill(|name| values.get(name).map(|value| &**value));
        command.iter().map(fill).collect()
    }

    /// Refuses a command whose program is nowhere, or cannot take its arguments, before any work starts.
    pub(crate) fn check_exists(&self) -> Result<()> {
        let (name, definition) = (&self.program.name, &self.program.definition);
        self.find(name, &definition.command)?;
        self.find(&format!("the checker of {name}"), &definition.check)
    }

    fn find(&self, name: &str, command: &[Template]) -> Result<()> {
        let mut words = self.fixed_arguments(command).into_iter();
        let Some(Some(first)) = words.next() else {
            return Ok(());
        };
        executable::find(&first, &self.program.dir)
            .and_then(|file| executable::check_arguments(&file, &Vec::from_iter(words.flatten())))
            .map_err(|cause| Error::Input(format!("{name}: {cause}")))
    }

    pub(crate) fn prepare(&self, seed: u64, trial: u64) -> Result<Prepared<'_>> {
        let (mut values, mut temporary) = (self.values(), Temporary::default());
        let seed = seed::of(Key::new(seed, &self.identity), trial);
        values.extend([("seed", seed.to_string()), ("trial", trial.to_string())]);
        if self.program.uses("scratch") {
            values.insert("scratch", temporary.folder()?);
        }
        Ok(Prepared {
            case: self,
            seed,
            values,
            temporary,
        })
    }
}

/// One trial, with a value for every placeholder. Its temporary files last as long as it does.
pub(crate) struct Prepared<'a> {
    case: &'a Invocation,
    /// The program's.
    seed: u64,
    values: BTreeMap<&'a str, String>,
    temporary: Temporary,
}

impl Prepared<'_> {
    /// Makes the file that the checker knows as `{output}`.
    pub(super) fn output_file(&mut self) -> Result<File> {
        let (file, path) = self.temporary.file()?;
        self.values
            .insert(self.case.program.output_placeholder(), path);
        Ok(file)
    }

    pub(crate) fn launch(&self) -> Launch {
        let definition = &self.case.program.definition;
        Launch {
            input: self.fill(&definition.input),
            max_memory: definition.max_memory,
            ..self.launch_of(&definition.command, self.case.limits.max_seconds)
        }
    }

    pub(super) fn start_of_worker(&self) -> Launch {
        Launch {
            kind: Kind::Worker,
            input: String::new(),
            max_seconds: None,
            ..self.launch()
        }
    }

    /// What a worker that has been started needs for this trial.
    pub(super) fn request(&self) -> Launch {
        Launch {
            arguments: Vec::new(),
            dir: Default::default(),
            ..self.launch()
        }
    }

    pub(super) fn launch_of_checker(&self, max_seconds: f64) -> Launch {
        self.launch_of(&self.case.program.definition.check, Some(max_seconds))
    }

    fn launch_of(&self, command: &[Template], max_seconds: Option<f64>) -> Launch {
        Launch {
            kind: Kind::Once,
            arguments: command.iter().map(|word| self.fill(word)).collect(),
            dir: self.case.program.dir.clone().into(),
            input: String::new(),
            seed: self.seed,
            max_seconds,
            max_memory: None,
            temporary: self.temporary.0.clone(),
        }
    }

    fn fill(&self, template: &Template) -> String {
        let filled = template.fill(|name| self.values.get(name).map(|value| &**value));
        filled.expect("a case sets every placeholder")
    }
}

impl Launch {
    /// As it would be typed in a shell.
    pub(crate) fn command_line(&self) -> String {
        crate::text::printable(&executable::join(&self.arguments))
    }
}
