//! Reads a `[[program]]`, or the flags that stand for one.

use std::path::{Path, is_separator};
use std::sync::Arc;

use regex::bytes::{Regex, RegexBuilder};

use super::Located;
use super::command::{CommandText, template};
use super::document::{Field, Table};
use crate::algorithm::{Metric, Objective};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::program::{Definition, Program, REPORTED, Template, executable};
use crate::stats::Summary;
use crate::text::{quoted, same_name, typed};

/// Keys of a `[[case]]`, and the columns of summary.csv that come before its statistics.
const NO_PARAMETER: [&str; 5] = ["algorithm", "case", "complete", "solved", "trials"];

/// The keys of a program that flags can give too.
#[derive(Clone, Copy)]
pub(crate) struct ProgramText<'a> {
    pub(crate) command: CommandText<'a>,
    pub(crate) name: Option<&'a Located>,
    pub(crate) problem: Option<&'a Located>,
    pub(crate) input: Option<&'a Located>,
    pub(crate) check: Option<CommandText<'a>>,
    pub(crate) is_worker: bool,
}

impl ProgramText<'_> {
    pub(crate) fn program(self, dir: &Path, catalog: &Catalog) -> Result<Program> {
        let (first, words) = (self.command.place(), self.command.words()?);
        let input = match self.input {
            Some(input) => template(input, &input.text),
            None => template(first, if self.is_worker { "{seed}" } else { "" }),
        };
        let problem = self
            .problem
            .map(|name| catalog.problem(&name.text).map_err(|why| name.error(why)));
        let name = self.name(&words, dir, catalog)?;
        let (command, input) = (self.command.templates()?, input?);
        if self.is_worker
            && let Some(name) = command.iter().flat_map(Template::placeholders).next()
        {
            return Err(first.error(format!(
                "a worker serves many trials and cases, so its command cannot have {{{name}}}; put that in its `input`, or --input"
            )));
        }
        let problem = problem.transpose()?;
        let program = Program {
            name,
            dir: dir.to_owned(),
            definition: Arc::new(Definition {
                command,
                input,
                worker: self.is_worker,
                problem: problem.map(|problem| problem.name.to_owned()),
                check: self.check.map_or(Ok(Vec::new()), CommandText::templates)?,
                solved_exit_codes: vec![0],
                ..Definition::default()
            }),
            problem,
            patterns: Vec::new(),
            is_tested_afresh: false.into(),
            has_flushed: false.into(),
        };
        let mut taken = NO_PARAMETER
            .map(String::from)
            .into_iter()
            .chain(Summary::columns());
        match taken.find(|name| program.uses(name)) {
            Some(name) => Err(first.error(format!(
                "{{{name}}} cannot be a placeholder, since {name} has another meaning; rename it"
            ))),
            None => Ok(program),
        }
    }

    fn name(self, words: &[String], dir: &Path, catalog: &Catalog) -> Result<String> {
        let is_fit = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_');
        let (place, name) = match self.name {
            Some(name) => (name, name.text.trim().to_lowercase()),
            None => {
                let is_file = |word: &&String| dir.join(word).is_file();
                let word = match executable::file_in(dir, &words[0]) {
                    Some(_) => &words[0],
                    None => words.iter().find(is_file).unwrap_or(&words[0]),
                };
                let file = word.rsplit(is_separator).next().unwrap_or_default();
                let file = file.to_lowercase();
                let name = file.replace(|c| !is_fit(c), "-");
                (
                    self.command.place(),
                    name.trim_matches(['-', '_']).to_owned(),
                )
            }
        };
        let mut taken = catalog
            .names()
            .chain(catalog.problems.iter().map(|problem| problem.name));
        let remedy = "give the program another name, with --name or `name`";
        if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) || !name.chars().all(is_fit) {
            Err(place.error(format!(
                "{} is not made of letters, digits, - and _; {remedy}",
                quoted(&name)
            )))
        } else if taken.any(|taken| same_name(taken, &name)) {
            Err(place.error(format!(
                "{name} is the name of a built-in algorithm or problem; {remedy}"
            )))
        } else if cfg!(windows) && is_a_device_on_windows(&name) {
            Err(place.error(format!(
                "Windows allows no file named {name}, so its rows would be lost; {remedy}"
            )))
        } else {
            Ok(name)
        }
    }
}

/// Windows takes a file of such a name for a device, whatever its folder and its extension.
fn is_a_device_on_windows(name: &str) -> bool {
    let is_port = |port| {
        matches!(
            name.strip_prefix(port).map(str::as_bytes),
            Some([b'1'..=b'9'])
        )
    };
    ["aux", "con", "nul", "prn"].contains(&name) || is_port("com") || is_port("lpt")
}

pub(super) fn read(
    table: &Table,
    dir: &Path,
    objective: Option<&Objective>,
    catalog: &Catalog,
) -> Result<Program> {
    let keys = [
        "name",
        "command",
        "problem",
        "input",
        "solved_exit_codes",
        "gave_up_exit_codes",
        "metrics",
        "read",
        "max_memory",
        "check",
        "worker",
    ];
    let [
        name,
        command,
        problem,
        input,
        solved,
        gave_up,
        metrics,
        read,
        max_memory,
        check,
        worker,
    ] = table.fields(keys)?;
    let command = table.needs("command", command)?;
    let [name, problem, input, max_memory] =
        [name, problem, input, max_memory].map(|field| field.map(Field::single).transpose());
    let text = ProgramText {
        command: CommandText::of_field(command)?,
        check: check.map(CommandText::of_field).transpose()?,
        is_worker: worker.map_or(Ok(false), is_worker)?,
        name: name?,
        problem: problem?,
        input: input?,
    };
    let mut whole = text.program(dir, catalog)?;
    let program = Arc::make_mut(&mut whole.definition);
    if let Some(field) = gave_up {
        program.gave_up_exit_codes = exit_codes(field)?;
    }
    if let Some(field) = solved {
        field.list()?;
        program.solved_exit_codes = exit_codes(field)?;
    }
    if let Some(field) = gave_up
        && let Some(code) = program
            .solved_exit_codes
            .iter()
            .find(|code| program.gave_up_exit_codes.contains(code))
    {
        return Err(field.key.error(format!("{code} is among the solved_exit_codes too, which are [0] by default; give each code one meaning")));
    }
    for name in metrics.map_or(Ok(&[][..]), Field::list_or_none)? {
        let folded = Metric::folded(&name.text);
        Metric::check_name(&folded).map_err(|why| name.error(why))?;
        program.metrics.push(folded);
    }
    for field in Field::inner(read)? {
        whole.patterns.push(add_pattern(program, field, objective)?);
    }
    program.metrics.sort();
    program.metrics.dedup();
    program.read.sort_by(|a, b| a.0.cmp(&b.0));
    let size = |size: &Located| {
        typed::bytes(&size.text).map_err(|why| size.error(format!("max_memory {why}")))
    };
    program.max_memory = max_memory?.map(size).transpose()?;
    whole.patterns.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(whole)
}

fn is_worker(field: &Field) -> Result<bool> {
    Ok(field
        .single()?
        .name("value of worker", &["false", "true"])?
        == 1)
}

fn exit_codes(field: &Field) -> Result<Vec<u8>> {
    let codes = Located::without_ranges(field.list_or_none()?)?;
    let codes = codes
        .iter()
        .map(|code| Ok(code.count("an exit code", 0, 255)? as u8));
    let codes: std::collections::BTreeSet<u8> = codes.collect::<Result<_>>()?;
    Ok(codes.into_iter().collect())
}

fn add_pattern(
    program: &mut Definition,
    field: &Field,
    objective: Option<&Objective>,
) -> Result<(String, Regex)> {
    let mut keys = [&REPORTED[..], &Metric::STANDARD].concat();
    keys.extend(program.metrics.iter().map(String::as_str));
    if let Some(Objective { name, .. }) = objective
        && !keys.contains(&&**name)
    {
        keys.push(name);
    }
    let key = keys[field.key.name("count or declared metric", &keys)?].to_owned();
    let pattern = field.single()?;
    let regex = RegexBuilder::new(&pattern.text)
        .size_limit(1 << 20)
        .build()
        .map_err(|error| {
            let why = error.to_string();
            let why = why
                .lines()
                .last()
                .unwrap_or_default()
                .trim_start_matches("error: ");
            pattern.error(format!(
                "{} is no regular expression ({why}); write one like 'flips: (\\d+)'",
                quoted(&pattern.text)
            ))
        })?;
    if Metric::STANDARD.contains(&&*key) {
        program.metrics.push(key.clone());
    }
    program.read.push((key.clone(), pattern.text.clone()));
    Ok((key, regex))
}
