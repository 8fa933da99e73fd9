//! `lasvegas enumerate`.

mod draft;
mod find_squares;
mod text;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::options::{Machine, count};
use super::output::print;
use super::progress::Meter;
use super::signals::catch_signals;
use crate::algorithm::Cancel;
use crate::algorithm::enumeration::{Counter, Keep};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::experiment::{Enumeration, Given, typed};
use crate::runner::listing::Selection;
use crate::runner::{Progress, Runner};
use crate::store::counts_csv;
use draft::Draft;
pub use find_squares::find_squares;

/// Past this `--limit`, counting everything is quicker than listing that many.
const LONGEST_SILENT_LISTING: u64 = 10_000;

/// How often a listing shows its progress.
const TICK: Duration = Duration::from_millis(100);

/// Count or list every magic square or every queens solution of one size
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
    /// The size: the order of a square (up to 5), or the number of queens (up to 28)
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
    /// Keep only the least solution of each class under rotation and reflection
    #[arg(long)]
    distinct: bool,
    /// Write a row for each solution: index,c1,c2,...
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a row for each first cell: first_cell,count
    #[arg(long, value_name = "FILE")]
    counts: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
    /// Show no progress
    #[arg(long)]
    quiet: bool,
}

/// A command whose input has been accepted.
struct Request {
    selection: Selection,
    counter: Box<dyn Counter>,
    runner: Runner,
    label: String,
    display: bool,
    quiet: bool,
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let request = Request::new(&args, catalog)?;
    let open = |path: &Option<PathBuf>, flag| {
        path.as_ref()
            .map(|path| Draft::open(path, flag))
            .transpose()
    };
    let (mut csv, mut counts_file) = (open(&args.csv, "csv")?, open(&args.counts, "counts")?);
    if csv
        .as_ref()
        .zip(counts_file.as_ref())
        .is_some_and(|(a, b)| a.collides_with(b))
    {
        return Err(Error::Input(
            "--csv and --counts name the same file; give each its own".into(),
        ));
    }
    catch_signals(&request.runner.cancel);

    let counts = if request.display || csv.is_some() || request.is_quicker_to_list() {
        let temporaries = csv.iter().chain(&counts_file).filter_map(Draft::temporary);
        exit_if_stuck(
            &request.runner.cancel,
            temporaries.map(Path::to_owned).collect(),
        );
        request.list(csv.as_mut())
    } else {
        request.count()
    };
    let counts = counts.map_err(|error| match error {
        Error::Interrupted { signal, .. } if csv.is_some() || counts_file.is_some() => {
            let advice = "interrupted; no file was replaced".to_owned();
            Error::Interrupted { signal, advice }
        }
        error => error,
    })?;

    if let Some(file) = &mut counts_file {
        file.write(counts_csv(request.first_cells().zip(counts.iter().copied())).as_bytes())?;
    }
    let mut drafts: Vec<Draft> = csv.into_iter().chain(counts_file).collect();
    drafts.iter_mut().try_for_each(Draft::flush)?;
    drafts.into_iter().try_for_each(Draft::finish)?;
    print(counts.iter().sum::<u64>())
}

impl Request {
    fn new(args: &Args, catalog: &Catalog) -> Result<Self> {
        let problem = Given::new(&args.problem, "enumerate");
        let enumeration = Enumeration::new(&problem, &Given::new(&args.n, "-n"), catalog)?;
        let Enumeration { enumerable, n } = enumeration;
        let runner = args.machine.runner()?;
        let (keep, counter) = match args.distinct {
            true => (Keep::Distinct, enumerable.distinct_counter),
            false => (Keep::All, enumerable.counter),
        };
        let counter = counter(n, runner.kernel.isa());
        let (least, most) = counter.first_cells().into_inner();
        let first_cell = args.first_cell.as_ref().map(|text| {
            let cell = typed::count(text, least.into(), most.into());
            cell.map_err(|why| Error::Input(format!("--first-cell: {why}")))
        });
        let first_cell = first_cell.transpose()?.map(|cell| cell as u32);
        Ok(Self {
            selection: Selection {
                enumerable,
                n,
                keep,
                first_cell,
                limit: args.limit,
            },
            counter,
            runner,
            label: enumeration.label(),
            display: args.display,
            // A bar would be drawn across the solutions.
            quiet: args.quiet || args.display,
        })
    }

    /// The first cells that are selected, in the order of the counts.
    fn first_cells(&self) -> RangeInclusive<u32> {
        let only = self.selection.first_cell.map(|cell| cell..=cell);
        only.unwrap_or_else(|| self.counter.first_cells())
    }

    fn is_quicker_to_list(&self) -> bool {
        let Selection {
            enumerable,
            n,
            limit,
            ..
        } = self.selection;
        limit.is_some_and(|limit| {
            limit <= LONGEST_SILENT_LISTING || n > enumerable.largest_quick_count
        })
    }

    /// Counts everything, since symmetry ties the first cells together, and then selects.
    fn count(&self) -> Result<Vec<u64>> {
        let mut meter = Meter::new("pieces", self.quiet);
        let all = self
            .runner
            .count(&self.label, &*self.counter, &mut |progress| {
                meter.show(progress)
            })?;
        let mut wanted = self.selection.limit.unwrap_or(u64::MAX);
        let counts = self.first_cells().map(|cell| {
            let count = wanted.min(all[(cell - self.counter.first_cells().start()) as usize]);
            wanted -= count;
            count
        });
        Ok(counts.collect())
    }

    fn list(&self, mut csv: Option<&mut Draft>) -> Result<Vec<u64>> {
        let selection = &self.selection;
        if let Some(csv) = &mut csv {
            let cells = (selection.enumerable.lister)(selection.n, selection.keep).cells();
            csv.write(text::csv_header(cells).as_bytes())?;
        }
        let (mut meter, mut shown) = (Meter::new("solutions", self.quiet), Instant::now());
        let (mut counts, mut done) = (vec![0; self.first_cells().count()], 0);
        self.runner.list(selection, |solutions| {
            if self.display {
                text::display(selection, done, solutions.clone()).map_err(Error::Output)?;
            }
            if let Some(csv) = &mut csv {
                csv.write(text::csv_rows(done, solutions.clone()).as_bytes())?;
            }
            for solution in solutions {
                counts[(solution[0] - self.first_cells().start()) as usize] += 1;
                done += 1;
            }
            if shown.elapsed() >= TICK {
                shown = Instant::now();
                // How many solutions there are is known only at the end.
                meter.show(&Progress {
                    label: &self.label,
                    done,
                    ..Progress::default()
                });
            }
            Ok(())
        })?;
        Ok(counts)
    }
}

/// A listing that is blocked on a full pipe cannot see a signal, so this ends the process for it.
fn exit_if_stuck(cancel: &Cancel, temporaries: Vec<PathBuf>) {
    let cancel = cancel.clone();
    // Without this thread, the listing still ends once its reader goes on or goes away.
    let _ = std::thread::Builder::new().spawn(move || {
        let interrupted = loop {
            std::thread::sleep(TICK);
            if let Err(error) = cancel.check() {
                break error;
            }
        };
        std::thread::sleep(4 * TICK);
        for temporary in temporaries {
            let _ = std::fs::remove_file(temporary);
        }
        std::process::exit(interrupted.exit_code().into());
    });
}
