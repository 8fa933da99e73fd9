//! `lasvegas solve`.

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use super::options::{CaseFlags, Machine, count};
use super::output::{print, say};
use super::programs::ProgramFlags;
use super::progress::Meter;
use super::signals::catch_signals;
use crate::algorithm::{Cancel, Limits, Objective, Outcome, Row};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::experiment::{AnyCase, Case, Experiment, Located, MAX_SEED, MAX_TRIALS, Sweep};
use crate::program::{Invocation, Stream};
use crate::report::trial::{self, Count, Record};
use crate::runner::{self, Task, Work};
use crate::text::typed;

/// Run one trial and print its solution
///
/// To replay a row of a result folder, give its case, and its --seed and --trial.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas solve magic-repair -n 12
  lasvegas solve queens-hill-climb+n=8+sideways=100 --seed 2026 --trial 41 --format json
  lasvegas solve queens-hill-climb -n 4 --start 1,3,0,3 --trace
  lasvegas solve tabu+n=8+tenure=3 --seed 0 --trial 41 --experiment tabu.toml")]
pub(super) struct Args {
    /// An algorithm from `lasvegas list`, or a case's label, like queens-hill-climb+n=8
    #[arg(value_name = "NAME|CASE")]
    case: String,
    #[command(flatten)]
    settings: CaseFlags,
    /// The seed [default: a short random one, which is printed]
    #[arg(long, value_name = "S", value_parser = count::<0, MAX_SEED>)]
    seed: Option<u64>,
    /// The trial's number, from 0
    #[arg(long, value_name = "K", default_value = "0", value_parser = count::<0, MAX_TRIALS>)]
    trial: u64,
    #[command(flatten)]
    machine: Machine,
    /// Print every state on the way
    #[arg(long)]
    trace: bool,
    /// Which neighbours the trace counts
    #[arg(
        long,
        value_enum,
        default_value_t,
        requires = "trace",
        ignore_case = true
    )]
    trace_count: Count,
    /// Where the first try starts: the row, from 0, of each column's queen, or a square's cells in row order
    #[arg(long, value_name = "R,R,...")]
    start: Option<String>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// For a case of your own program: the experiment file that has its [[program]]
    #[arg(long, value_name = "FILE.toml", conflicts_with = "command")]
    experiment: Option<PathBuf>,
    #[command(flatten)]
    programs: ProgramFlags,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    if args.trace && args.format == Format::Json {
        return Err(Error::Input(
            "a trace is text; leave out --trace or --format json".into(),
        ));
    }
    let mut sweep = Sweep::from_label(&Located::new(&args.case, "the case"))?;
    args.settings.add_to(&mut sweep)?;
    let (programs, objective) = match &args.experiment {
        Some(file) => {
            let it = Experiment::from_file(file, catalog)?;
            (it.programs, it.objective)
        }
        None => (args.programs.programs(catalog)?, None),
    };
    // A label names an instance by its tag, which is known once the file has been seen.
    let files = programs.instances(&args.programs.instances())?;
    if !files.is_empty() && !args.case.contains("+instance=") {
        sweep.set(Located::new("instance", "--instance"), files);
    }
    let case = match sweep.any_case(catalog, &programs)? {
        AnyCase::Algorithm(case) => case,
        AnyCase::Program(case) => return replay(&args, &case, objective),
    };
    let start = args
        .start
        .as_deref()
        .map(|text| start(text, &case))
        .transpose()?;
    let runner = args.machine.runner()?;
    let seed = seed(&args);

    let row = if args.trace || start.is_some() {
        observed(&args, &case, seed, start.as_deref())?
    } else {
        let mut work = Work::single(seed, Task::Trials(&case), args.trial..args.trial + 1);
        work.columns.solution = true;
        let mut meter = Meter::new(false);
        catch_signals(&runner.cancel);
        runner.collect(&work, &mut meter)?.swap_remove(0)
    };

    let record = Record::new(
        (&case.label, &case.entry.name, Some(case.n)),
        seed,
        args.trial,
        &row,
    );
    print(match args.format {
        _ if args.trace => record.end_of_trace(&case),
        Format::Text => record.text(Some(case.entry.problem)),
        Format::Json => serde_json::to_string(&record).expect("a record is plain data"),
    })?;
    match row.trial.outcome {
        Outcome::Solved => Ok(()),
        limit => Err(Error::Fault(format!(
            "no solution within {}; raise that limit",
            limit.name()
        ))),
    }
}

fn seed(args: &Args) -> u64 {
    args.seed.unwrap_or_else(|| {
        let seed = RandomState::new().hash_one(()) % 1_000_000;
        say(format!("Using --seed {seed}"));
        seed
    })
}

/// Shows the command and its output, and then the row. Beside JSON, those go to stderr.
fn replay(args: &Args, case: &Invocation, objective: Option<Objective>) -> Result<()> {
    if args.trace || args.start.is_some() {
        return Err(Error::Input(
            "a program's output is shown as it is; leave out --trace and --start".into(),
        ));
    }
    let seed = seed(args);
    // Signals are left to kill the process, since a write may block for ever. The program ends with it.
    let mut ends_line = true;
    let mut echo = |stream, bytes: &[u8]| {
        // The trial goes on to its verdict without a reader.
        let _ = match (stream, args.format) {
            (Stream::Out, Format::Text) => {
                ends_line = bytes.ends_with(b"\n");
                io::stdout().write_all(bytes)
            }
            _ => io::stderr().write_all(bytes),
        };
    };
    let warn = |_, text| say(format!("warning: {text}"));
    let row = case.replay((seed, args.trial), objective, &mut echo, &warn)?;
    let record = Record::new(
        (&case.label, &case.program.name, case.n),
        seed,
        args.trial,
        &row,
    );
    print(match args.format {
        Format::Text => {
            "\n".repeat(2 - usize::from(ends_line)) + &record.text(case.program.problem)
        }
        Format::Json => serde_json::to_string(&record).expect("a record is plain data"),
    })?;
    let outcome = row.trial.outcome.name();
    match row.log() {
        _ if row.trial.outcome == Outcome::Solved => Ok(()),
        // With a value, a trial that met its limit is no failure.
        None if !row.curve.is_empty() && row.trial.outcome != Outcome::GaveUp => Ok(()),
        Some(log) => Err(Error::Fault(format!(
            "{outcome}: {}",
            log.lines().next().unwrap_or_default()
        ))),
        _ => Err(Error::Fault(format!(
            "no solution: the trial ended with {outcome}"
        ))),
    }
}

fn start(text: &str, case: &Case) -> Result<Vec<u32>> {
    let refuse = |why: String| Error::Input(format!("--start: {why}"));
    let cells = typed::cells(text).map_err(refuse)?;
    (case.entry.validate_start)(case.n, &cells).map_err(|why| refuse(why.to_string()))?;
    Ok(cells)
}

/// Signals are left to kill the process: nothing is to be saved, and a write may block for ever.
fn observed(args: &Args, case: &Case, seed: u64, start: Option<&[u32]>) -> Result<Row> {
    let cancel = Cancel::default();
    let out = RefCell::new((BufWriter::new(io::stdout().lock()), Ok(())));
    let observer = |event| {
        let (out, written) = &mut *out.borrow_mut();
        if written.is_ok()
            && let Err(error) = trial::event(out, case, args.trace_count, event)
        {
            // Without a reader, a trial that has a limit still goes on to its verdict.
            if error.kind() != io::ErrorKind::BrokenPipe || case.limits == Limits::default() {
                cancel.set();
            }
            *written = Err(error);
        }
    };
    let observer = args.trace.then_some(&observer as &dyn Fn(_));
    let row = runner::observed(case, (seed, args.trial), start, observer, &cancel)?;
    let (mut out, written) = out.into_inner();
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe || cancel.is_set() => {
            Err(Error::Output(error))
        }
        _ => Ok(row),
    }
}
