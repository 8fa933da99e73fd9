//! The command line: the only code that talks to a terminal. Each subcommand has its module.

mod check;
mod enumerate;
mod estimate;
mod example;
mod export;
mod find_squares;
mod grade;
mod help;
mod merge;
mod options;
mod output;
mod programs;
mod progress;
mod quality;
mod reading;
mod report;
mod reproduce;
mod results;
mod run;
mod signals;
mod slurm;
mod solve;
mod table;
mod verify;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::error::ContextKind;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::algorithm::Param;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::text::same_name;
pub use find_squares::find_squares;

/// Run thousands of seeded trials of a randomized search on all cores, compare algorithms, and test
/// reported averages against measured and exact ones
#[derive(Debug, Parser)]
#[command(
    name = "lasvegas",
    version,
    max_term_width = 100,
    after_help = "Examples:
  lasvegas reproduce
  lasvegas run --algorithm queens-hill-climb -n 8 --trials 1e6
  lasvegas report results/queens-hill-climb
  lasvegas solve magic-repair -n 12
  lasvegas enumerate magic -n 4

A case is an algorithm with its size, parameters and limits. A trial is one seeded run of a case. A \
try is one attempt within a trial, from a fresh start, and a step is one move within a try.

`lasvegas help COMMAND` explains a command. To learn by example, read docs/tutorial.md in the source."
)]
enum Command {
    Reproduce(reproduce::Args),
    Run(run::Args),
    Solve(solve::Args),
    Enumerate(enumerate::Args),
    Estimate(estimate::Args),
    Verify(verify::Args),
    Report(report::Args),
    Table(table::Args),
    Export(export::Args),
    Check(check::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    Slurm(slurm::Args),
    Example(example::Args),
    /// List the built-in algorithms, with their sizes and parameters
    List {
        /// List the OpenCL devices instead, such as graphics cards
        #[arg(long)]
        devices: bool,
    },
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:
  source <(lasvegas completions bash)")]
    Completions {
        /// The shell to complete in
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// Runs the whole `lasvegas` command line, on the process's arguments, with these algorithms.
///
/// Call it first in your own `main`. To run an outside program, it starts this same executable again
/// as a supervisor, once for each thread, and takes that role when it is called there. So whatever
/// your code does before this call, it does again in every supervisor, where standard input is not
/// yours to read and the output goes nowhere. Code after the call does not run there.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     lasvegas::main(&lasvegas::Catalog::default())
/// }
/// ```
pub fn main(catalog: &Catalog) -> ExitCode {
    crate::program::set_up_process();
    // A file-size limit should be an error to report, like a full disk, and not a core dump.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::<std::sync::atomic::AtomicBool>::default(),
    );
    let code = match parse(catalog).and_then(|command| dispatch(command, catalog)) {
        Ok(()) => 0,
        Err(Error::Output(error)) if error.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => {
            let is_mistake = !matches!(error, Error::Interrupted { .. });
            output::say(format!(
                "{}{error}",
                if is_mistake { "error: " } else { "" }
            ));
            signals::end_by_signal_at_a_terminal(&error);
            error.exit_code()
        }
    };
    if crate::gpu::has_left_a_call() {
        // This skips the exit handlers, where the driver would hang again.
        signal_hook::low_level::exit(code.into());
    }
    code.into()
}

/// clap prints its own errors and help, and exits. It cannot know a parameter typed as a flag.
fn parse(catalog: &Catalog) -> Result<Command> {
    let matches = help::grouped_by_job(Command::command()).try_get_matches();
    let command = matches.and_then(|matches| Command::from_arg_matches(&matches));
    command.map_err(|error| {
        let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string);
        let typed = flag.as_deref().and_then(|flag| flag.strip_prefix("--"));
        let mut params = catalog.entries().flat_map(|entry| entry.params());
        let param = typed.and_then(|typed| params.find(|param| same_name(param.name, typed)));
        match param.filter(|_| error.kind() == clap::error::ErrorKind::UnknownArgument) {
            Some(Param { name, .. }) => Error::Input(format!(
                "{name} is a parameter, not a flag; write --set {name}=VALUE, or +{name}=VALUE in a case's label"
            )),
            None => error.exit(),
        }
    })
}

fn dispatch(command: Command, catalog: &Catalog) -> Result<()> {
    match command {
        Command::Reproduce(args) => reproduce::run(args, catalog),
        Command::Run(args) => run::run(args, catalog),
        Command::Solve(args) => solve::run(args, catalog),
        Command::Enumerate(args) => enumerate::run(args, catalog),
        Command::Estimate(args) => estimate::run(args, catalog),
        Command::Verify(args) => verify::run(args, catalog),
        Command::Report(args) => report::run(args, catalog),
        Command::Table(args) => table::run(args, catalog),
        Command::Export(args) => export::run(args, catalog),
        Command::Example(args) => example::run(args),
        Command::Check(args) => check::run(args, catalog),
        Command::Grade(args) => grade::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Slurm(args) => slurm::run(args, catalog),
        Command::List { devices: true } => {
            output::print(crate::report::devices::text(&crate::gpu::devices()))
        }
        Command::List { .. } => output::print(crate::report::catalog::text(catalog)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), program(), &mut script);
            output::print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

/// The name of this program, which is not `lasvegas` where somebody has built their own.
fn program() -> String {
    let path = std::path::PathBuf::from(std::env::args_os().next().unwrap_or_default());
    path.file_stem().map_or_else(
        || "lasvegas".to_owned(),
        |name| name.to_string_lossy().into_owned(),
    )
}
