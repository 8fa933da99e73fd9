//! `lasvegas check`: does somebody's own program behave like one of our algorithms?

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::{Format, Machine, count, seconds};
use super::output::{fail_with_all, print};
use super::programs::Input;
use super::progress::Meter;
use super::reading::Reading;
use crate::analysis::check::{Check, Command, Commands};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::experiment::{Case, CommandText, Located, MAX_SEED, ProgramText, Sweep};
use crate::import::name_of;
use crate::report;
use crate::text::{printable, typed};

/// Our own trials are held in memory.
const MOST_TRIALS: u64 = 1_000_000;
const MOST_RUNS: u64 = 100_000;

/// Test whether a program's counts fit a built-in algorithm
///
/// The counts are the tries, restarts or steps of many trials. They are compared with the exact
/// distribution of a built-in algorithm where that is known, and otherwise with trials of it. If
/// every program is right, about 1 check in 100 still calls one of them different.
#[derive(Debug, clap::Args)]
#[command(
    override_usage = "lasvegas check [OPTIONS] <FILE.csv>... --against <CASE>...
       lasvegas check [OPTIONS] --command <COMMAND> --against <CASE>..."
)]
#[command(after_help = "Examples:
  lasvegas check tries.txt --against magic-pairs+n=4
  lasvegas check --command 'java Queens' --against queens-hill-climb+n=8
  lasvegas check mine.csv --column steps --against queens-hill-climb+n=8+sideways=100
  lasvegas check class.csv --by student --against queens-hill-climb+n=8 \\
      queens-hill-climb+n=8+heuristic=lines")]
pub(super) struct Args {
    /// CSVs with a row for each trial, one number a line, or sentences with counts; - is standard input
    #[arg(value_name = "FILE.csv")]
    files: Vec<PathBuf>,
    /// The built-in cases to compare with, like magic-pairs+n=4; matching one is enough
    #[arg(long, required = true, num_args = 1.., value_name = "CASE")]
    against: Vec<String>,
    /// How many trials of the built-in algorithm to compare with [default: 10 a row, from 2,000 to 200,000]
    #[arg(long, value_name = "T", value_parser = count::<10, MOST_TRIALS>)]
    trials: Option<u64>,
    /// The seed of those trials
    #[arg(long, value_name = "S", default_value = "1000003", value_parser = count::<0, MAX_SEED>)]
    seed: u64,
    #[command(flatten)]
    machine: Machine,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    programs: Programs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Running a program")]
struct Programs {
    /// A program that makes one trial and prints its count; may be repeated. It runs with your rights
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true, conflicts_with_all = ["by", "outcome"])]
    command: Vec<String>,
    /// How many times to run each program
    #[arg(long, value_name = "R", default_value = "100", requires = "command", value_parser = count::<1, MOST_RUNS>)]
    runs: u64,
    /// The seconds that one run may take
    #[arg(long, value_name = "S", default_value = "60", requires = "command", value_parser = seconds)]
    max_seconds: f64,
    /// The least time between two starts of one program: 1 for those that are seeded by the clock
    #[arg(long, value_name = "SECONDS", requires = "command", value_parser = spacing)]
    spacing: Option<Duration>,
    /// Accept any exit code; only a signal is then a crash
    #[arg(long, requires = "command")]
    any_exit_code: bool,
    #[command(flatten)]
    input: Input,
}

fn spacing(text: &str) -> Result<Duration, String> {
    typed::real(text, 0.0, 3600.0).map(Duration::from_secs_f64)
}

impl Programs {
    fn commands(&self, cases: &[Case], catalog: &Catalog) -> Result<Commands> {
        let input = self.input.typed();
        let command = |line: &String| {
            let line_typed = Located::new(line, "--command");
            let text = ProgramText {
                command: CommandText::of_flag(&line_typed),
                check: None,
                is_worker: false,
                // It is known by its command, which need not make a fit name.
                name: Some(&Located::new("submission", "--command")),
                problem: None,
                input: input.as_ref(),
            };
            let mut program = text.program(Path::new("."), catalog)?;
            program.name = printable(line);
            Command::new(program, cases, self.max_seconds)
        };
        Ok(Commands {
            all: self.command.iter().map(command).collect::<Result<_>>()?,
            runs: self.runs,
            spacing: self.spacing.unwrap_or_default(),
            takes_any_exit_code: self.any_exit_code,
        })
    }
}

pub(super) fn run(mut args: Args, catalog: &Catalog) -> Result<()> {
    // `--against` takes every word after it, and so any files that come last.
    let is_file = |word: &String| {
        word == "-"
            || Path::new(word)
                .metadata()
                .is_ok_and(|found| !found.is_dir())
    };
    let last_case = args.against.iter().rposition(|word| !is_file(word));
    let files = args.against.drain(last_case.unwrap_or(0) + 1..);
    args.files.extend(files.map(PathBuf::from));
    if args.files.is_empty() && args.programs.command.is_empty() {
        let cause = "there is no file to check; check its path, and name it before --against, or give --command";
        return Err(Error::Input(cause.into()));
    }
    let cases = args.against.iter().map(|label| case(label, catalog));
    let cases = cases.collect::<Result<Vec<Case>>>()?;
    let commands = args.programs.commands(&cases, catalog)?;
    let runner = args.machine.runner()?;
    let check = Check {
        cases: &cases,
        selection: args.reading.into(),
        runner: &runner,
        seed: args.seed,
        trials: args.trials,
    };
    let (judgements, unjudged) = check.judge(&args.files, &commands, &mut Meter::new(false))?;
    match args.format {
        Format::Csv => print(report::check::csv(&judgements, &unjudged))?,
        _ if judgements.is_empty() => {}
        Format::Text => print(report::check::text(&judgements))?,
        Format::Json => print(report::json(&judgements))?,
    }
    fail_with_all(unjudged.into_iter().map(|(_, error)| error).collect())?;
    let different = judgements.iter().filter(|j| j.differs()).count();
    match (different, judgements.len()) {
        (0, _) => Ok(()),
        (_, 1) => Err(Error::Fault("the sample is different".into())),
        (some, all) => Err(Error::Fault(format!("different: {some} of {all} samples"))),
    }
}

fn case(label: &str, catalog: &Catalog) -> Result<Case> {
    if Path::new(label).is_file() {
        return Err(Error::Input(format!(
            "--against takes cases, but {} is a file; name the files first",
            name_of(Path::new(label))
        )));
    }
    let case = Sweep::from_label(&Located::new(label, "--against"))?.case(catalog)?;
    if case.limits.max_seconds.is_some() {
        let cause = "--against: max_seconds depends on the machine; use max_tries or max_steps";
        return Err(Error::Input(cause.into()));
    }
    Ok(case)
}
