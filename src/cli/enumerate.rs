//! `lasvegas enumerate`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::slice::Chunks;
use std::time::Duration;

use super::options::{Machine, count};
use super::output::print;
use super::progress::Meter;
use super::signals::catch_signals;
use crate::algorithm::Cancel;
use crate::algorithm::enumeration::Keep;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::experiment::{Enumeration, Located};
use crate::runner::listing::Scope;
use crate::workflow::{Enumerate, OutputFile};

/// Count or list all magic squares or queens solutions of one size
///
/// The count is the last line of the output. Solutions come in lexicographic order of their cells,
/// on any number of threads. --distinct, --first-cell and --limit narrow them, in that order, and
/// every output describes what is left.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas enumerate magic -n 4
  lasvegas enumerate magic -n 4 --distinct --csv squares.csv
  lasvegas enumerate magic -n 5 --counts by-first-cell.csv
  lasvegas enumerate magic -n 5 --first-cell 13 --limit 3 --display
  lasvegas enumerate queens -n 16")]
pub(super) struct Args {
    /// magic or queens
    problem: String,
    /// The size: the side of a square (up to 5), or the number of queens (up to 28)
    #[arg(short, long = "n", value_name = "N", allow_negative_numbers = true)]
    n: String,
    /// Print each solution
    #[arg(long)]
    display: bool,
    /// Stop after the first K solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = count::<1, { u64::MAX }>)]
    limit: Option<u64>,
    /// Keep the solutions with this top left number, or with the first column's queen in this row,
    /// from 0
    #[arg(long, value_name = "V", allow_negative_numbers = true)]
    first_cell: Option<String>,
    /// Of solutions that are rotations or reflections of each other, keep only the first
    #[arg(long)]
    distinct: bool,
    /// Write a CSV with a row for each solution: index,c1,c2,...
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a CSV with a row for each first cell: first_cell,count
    #[arg(long, value_name = "FILE")]
    counts: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
    /// Show no progress
    #[arg(long)]
    quiet: bool,
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let problem = Located::new(&args.problem, "enumerate");
    let enumeration = Enumeration::new(&problem, &Located::new(&args.n, "-n"), catalog)?;
    let keep = if args.distinct {
        Keep::Distinct
    } else {
        Keep::All
    };
    let runner = args.machine.runner()?;
    let mut work = Enumerate::new(enumeration, keep, &runner);
    let first_cell = args
        .first_cell
        .map(|text| Located::new(text, "--first-cell"));
    work.narrow(first_cell.as_ref(), args.limit)?;
    let open =
        |path: Option<PathBuf>, flag| path.map(|path| OutputFile::open(&path, flag)).transpose();
    let files = [open(args.csv, "csv")?, open(args.counts, "counts")?];
    catch_signals(&runner.cancel);
    let temporaries = files.iter().flatten().filter_map(OutputFile::temporary);
    exit_if_stuck(&runner.cancel, temporaries.map(Path::to_owned).collect());

    let scope = work.scope;
    let mut show = |before, solutions: Chunks<'_, u32>| {
        display(&scope, before, solutions).map_err(Error::Output)
    };
    // A bar would be drawn across the solutions.
    let mut meter = Meter::new(args.quiet || args.display);
    let count = work.perform(files, args.display.then_some(&mut show), &mut meter);
    drop(meter);
    print(count?)
}

/// Prints solutions that come after `before` others, numbered from 1.
pub(super) fn display(scope: &Scope, before: u64, solutions: Chunks<'_, u32>) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for (index, solution) in (before + 1..).zip(solutions) {
        let drawing = (scope.enumerable.problem.draw)(scope.n, solution);
        writeln!(out, "Solution: {index}\n{drawing}\n")?;
    }
    out.flush()
}

/// A listing that is blocked on a full pipe cannot see a signal, so this ends the process for it.
fn exit_if_stuck(cancel: &Cancel, temporaries: Vec<PathBuf>) {
    let cancel = cancel.clone();
    // Without this thread, the listing still ends once its reader goes on or goes away.
    let _ = std::thread::Builder::new().spawn(move || {
        let interrupted = loop {
            std::thread::sleep(Duration::from_millis(100));
            if let Err(error) = cancel.check() {
                break error;
            }
        };
        std::thread::sleep(Duration::from_millis(400));
        for temporary in temporaries {
            let _ = std::fs::remove_file(temporary);
        }
        super::signals::end_by_signal_at_a_terminal(&interrupted);
        std::process::exit(interrupted.exit_code().into());
    });
}
