//! `lasvegas reproduce`.

use super::example;
use super::output::print;
use super::run::{Sharded, perform};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::experiment::Experiment;
use crate::report::results::verdicts;

/// Test the averages that textbooks and courses have reported
///
/// It runs the classic algorithms for magic squares and N-queens, and prints each reported figure
/// beside the measured and the exact one. `lasvegas example reproduce` prints the experiment.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas reproduce
  lasvegas reproduce --seed 7 --out results/seed-7")]
pub(super) struct Args {
    #[command(flatten)]
    options: Sharded,
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let experiment = Experiment::from_toml("reproduce.toml", example::text("reproduce")?, catalog)?;
    perform("reproduce", experiment, &args.options, |results, _| {
        print(verdicts(results))
    })
}
