//! `lasvegas estimate`.

use super::options::{Format, count, lists, seconds};
use super::output::print;
use super::progress::Meter;
use super::signals::catch_signals;

use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::experiment::MAX_SEED;
use crate::report;
use crate::runner::{MAX_THREADS, Runner};
use crate::text::typed;
use crate::workflow::{Estimation, sizes_to_estimate};

/// Estimate the number of solutions, if they are too many to count
///
/// Each figure is the mean of seeded samples that have no bias, with its 95% interval. It is the
/// same on any number of threads, unless time ends it. Ctrl-C prints what is known so far.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas estimate magic -n 6 --distinct
  lasvegas estimate magic -n 6..12 --error 0.02 --format csv
  lasvegas estimate queens -n 27,64 --max-seconds 5")]
pub(super) struct Args {
    /// magic or queens
    problem: String,
    /// The sizes, like 6,8 or 6..30: sides of a square (3 to 100), or numbers of queens (4 to 64)
    #[arg(
        short,
        long = "n",
        value_name = "N",
        required = true,
        allow_negative_numbers = true
    )]
    n: Vec<String>,
    /// Count squares that are rotations or reflections of each other as one
    #[arg(long)]
    distinct: bool,
    /// Stop at this relative standard error; the interval reaches twice as far each way
    #[arg(long, value_name = "E", default_value = "0.01", allow_negative_numbers = true, value_parser = relative_error)]
    error: f64,
    /// The seed of the samples
    #[arg(long, default_value = "0", allow_negative_numbers = true, value_parser = count::<0, MAX_SEED>)]
    seed: u64,
    /// Stop each size after this long, at whatever error it has reached
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = seconds)]
    max_seconds: Option<f64>,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "T", value_parser = count::<1, MAX_THREADS>)]
    threads: Option<u64>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Show no progress
    #[arg(long)]
    quiet: bool,
}

/// `0.01`, or `1%` as the table shows it.
fn relative_error(text: &str) -> Result<f64, String> {
    let (number, whole) = match text.trim().strip_suffix('%') {
        Some(percent) => (percent, 100.0),
        None => (text, 1.0),
    };
    let error = typed::real(number, f64::MIN, f64::MAX).map(|error| error / whole)?;
    if 0.0 < error && error < 1.0 {
        return Ok(error);
    }
    Err("it must be above 0 and below 1; write one like 0.01 or 1%".to_owned())
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let names = Vec::from_iter(catalog.estimables.iter().map(|estimable| estimable.name));
    let place = typed::name("problem", &args.problem, &names).map_err(Error::Input)?;
    let estimable = catalog.estimables[place];
    if args.distinct && estimable.class_size.is_none() {
        return Err(Error::Input(format!(
            "--distinct cannot be estimated for {}, since some solutions are their own images; leave it out",
            estimable.name
        )));
    }
    let estimation = Estimation {
        estimable,
        sizes: sizes_to_estimate(&lists(&args.n, "-n")?, &estimable)?,
        class_size: if args.distinct {
            estimable.class_size
        } else {
            None
        },
        error: args.error,
        seed: args.seed,
        max_seconds: args.max_seconds,
    };
    let mut runner = Runner::default();
    if let Some(threads) = args.threads {
        runner.threads = threads as usize;
    }
    catch_signals(&runner.cancel);
    let (counts, outcome) = estimation.perform(&runner, &mut Meter::new(args.quiet));
    if let Ok(()) | Err(Error::Interrupted { .. }) = outcome {
        print(match args.format {
            Format::Text => report::estimate::text(&counts),
            Format::Csv => report::estimate::csv(&counts),
            Format::Json => report::json(&counts),
        })?;
    }
    outcome
}
