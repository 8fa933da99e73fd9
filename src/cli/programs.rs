//! The flags that stand for a `[[program]]`.

use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::experiment::{CommandText, Located, ProgramText, Programs};

/// clap turns `{n}` into a line break, unless a change of style, which shows as nothing, splits it.
pub(super) fn showing_n(help: &str) -> String {
    help.replace("{n}", "{\x1b[0mn}")
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Your own program")]
pub(super) struct ProgramFlags {
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true, help = showing_n(
        "A program to run for each trial, like 'python3 solve.py {n} {seed}'; may be repeated"
    ))]
    command: Vec<String>,
    /// The name of each --command in the results, in order [default: from the file that it runs]
    #[arg(long, value_name = "NAME", requires = "command")]
    name: Vec<String>,
    /// What the program solves, such as queens or magic. The solution that it prints is then
    /// checked, and it is ranked with that problem's other algorithms
    #[arg(long, value_name = "PROBLEM", requires = "command")]
    problem: Option<String>,
    /// A command that checks each solution, like 'python3 check.py {instance} {output}'. It exits
    /// with 0 to accept the solution, and with 1 to refuse it
    #[arg(
        long,
        value_name = "COMMAND",
        allow_hyphen_values = true,
        requires = "command"
    )]
    checker: Option<String>,
    /// Start the program once for each thread, and write each trial's --input to it. It must print
    /// `lasvegas: ready` before it reads each one [default input: {seed}]
    #[arg(long, requires = "command")]
    worker: bool,
    /// The files for {instance}, or patterns like 'cnf/*.cnf'. Each file makes a case
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "command")]
    instance: Vec<String>,
    #[command(flatten)]
    input: Input,
}

#[derive(Debug, clap::Args)]
pub(super) struct Input {
    /// The program's standard input, with \n for Enter
    #[arg(
        long,
        value_name = "TEXT",
        requires = "command",
        allow_hyphen_values = true
    )]
    input: Option<String>,
}

impl Input {
    pub(super) fn typed(&self) -> Option<Located> {
        let text = self.input.as_ref()?.replace("\\n", "\n");
        Some(Located::new(text, "--input"))
    }
}

impl ProgramFlags {
    pub(super) fn is_empty(&self) -> bool {
        self.command.is_empty()
    }

    pub(super) fn programs(&self, catalog: &Catalog) -> Result<Programs> {
        if self.is_empty() {
            return Ok(Programs::default());
        } else if !self.name.is_empty() && self.name.len() != self.command.len() {
            return Err(Error::Input(
                "--name and --command come in pairs; name every command, or none".into(),
            ));
        }
        let (commands, names) = (
            located(&self.command, "--command"),
            located(&self.name, "--name"),
        );
        let problem = self
            .problem
            .as_ref()
            .map(|name| Located::new(name, "--problem"));
        let input = self.input.typed();
        let checker = (self.checker.as_ref()).map(|line| Located::new(line, "--checker"));
        let texts = commands
            .iter()
            .enumerate()
            .map(|(at, command)| ProgramText {
                command: CommandText::of_flag(command),
                check: checker.as_ref().map(CommandText::of_flag),
                is_worker: self.worker,
                name: names.get(at),
                problem: problem.as_ref(),
                input: input.as_ref(),
            });
        Programs::from_flags(&Vec::from_iter(texts), catalog)
    }

    pub(super) fn instances(&self) -> Vec<Located> {
        located(&self.instance, "--instance")
    }
}

fn located(texts: &[String], flag: &str) -> Vec<Located> {
    texts.iter().map(|text| Located::new(text, flag)).collect()
}
