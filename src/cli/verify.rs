//! `lasvegas verify`: are the squares or boards in a file solutions?

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;

use super::options::{Machine, size};
use super::output::{fail_with_all, print, unless_closed};
use super::progress::Meter;

use crate::analysis::verify::Verify;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::import::name_of;
use crate::report;

/// Test whether printed squares or boards are solutions
///
/// It names the first rule that each one breaks, and any that comes twice in a file.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas verify magic squares.txt
  lasvegas verify queens --allow-repeats students/*.txt
  java MagicSquares | lasvegas verify magic - -n 4 --complete")]
pub(super) struct Args {
    /// What the files hold solutions of: magic, queens, or a problem of your own
    problem: String,
    /// Files with the solutions: as grids, one to a line, in a CSV or in a trace; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The size that was asked for; a solution of any other is invalid
    #[arg(short, value_name = "N", value_parser = size)]
    n: Option<usize>,
    /// Count a solution that comes twice in a file, but do not call it a fault
    #[arg(long)]
    allow_repeats: bool,
    /// Require every solution of the size in each file, and show some that are missing
    #[arg(long)]
    complete: bool,
    /// The column that holds the solutions [default: the only one with lists]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Csv,
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let problem = catalog.problem(&args.problem).map_err(Error::Input)?;
    let enumerable = catalog
        .enumerables
        .iter()
        .find(|known| known.problem.name == problem.name);
    if args.complete && enumerable.is_none() {
        return Err(Error::Input(format!(
            "the solutions of {} cannot be listed; leave out --complete",
            problem.name
        )));
    }
    let runner = Machine::default().runner()?;
    let verify = Verify {
        problem,
        n: args.n,
        column: args.column.as_deref(),
        allow_repeats: args.allow_repeats,
        complete: enumerable
            .filter(|_| args.complete)
            .map(|&enumerable| (enumerable, &runner)),
    };
    let mut out: Box<dyn Write> = match args.format {
        Format::Text => Box::new(BufWriter::new(io::stdout().lock())),
        Format::Csv => Box::new(io::sink()),
    };
    let (form, mut faulty, mut unread, mut rows) = (problem.form, 0, Vec::new(), Vec::new());
    for path in &args.files {
        let name = name_of(path);
        // With the reader gone the verdict is known, and the input may never end.
        let mut show = |line, item, fault: &str| {
            writeln!(out, "{name}:{line}: {} {item}: {fault}", form.noun()).map_err(|error| {
                match error.kind() {
                    ErrorKind::BrokenPipe => Error::Fault(format!("{name} has faults")),
                    _ => Error::Output(error),
                }
            })
        };
        let found = verify.file(path, &mut show, &mut Meter::new(false));
        rows.push(report::verify::row(name.clone(), found.as_ref(), form));
        match found {
            Ok(found) => {
                faulty += usize::from(!found.passes());
                unless_closed(writeln!(
                    out,
                    "{}",
                    report::verify::text(&name, &found, form)
                ))?;
            }
            Err(error @ (Error::Output(_) | Error::Fault(_))) => {
                return fail_with_all(unread).and(Err(error));
            }
            Err(error) => unread.push(error),
        }
        unless_closed(out.flush())?;
    }
    if args.format == Format::Csv {
        print(report::verify::csv(rows))?;
    }
    fail_with_all(unread)?;
    match (faulty, args.files.len()) {
        (0, _) => Ok(()),
        (_, 1) => Err(Error::Fault("the file has faults".into())),
        (_, files) => Err(Error::Fault(format!("faults in {faulty} of {files} files"))),
    }
}
