//! `lasvegas export`.

use std::io;
use std::path::PathBuf;

use super::output::print;
use super::progress::Meter;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::export::{self, Folders};

/// Print results as one CSV, or the experiment file that made them
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas export trials results/sweep > trials.csv
  lasvegas export trials results/before results/after > both.csv
  lasvegas export curves results/anneal > curves.csv
  lasvegas export experiment results/sweep > sweep.toml")]
pub(super) struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(Debug, clap::Subcommand)]
enum What {
    /// One CSV of all trials, with each one's folder, problem, instance, limits and parameters
    Trials {
        /// Result folders or shards, finished or not
        #[arg(value_name = "DIR", required = true)]
        dirs: Vec<PathBuf>,
    },
    /// One CSV of all points of the trials' curves: seconds, steps, evaluations and value
    Curves {
        /// Result folders or shards that were run with --curves or an objective
        #[arg(value_name = "DIR", required = true)]
        dirs: Vec<PathBuf>,
    },
    /// An experiment file that makes the folder's rows again. Nothing is run
    Experiment {
        /// A result folder. Its run.json is enough
        dir: PathBuf,
    },
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let listener = &mut Meter::new(false);
    match args.what {
        What::Trials { dirs } => {
            export::trials(&Folders::read(&dirs, listener)?, io::stdout().lock())
        }
        What::Curves { dirs } => {
            let folders = Folders::read(&dirs, listener)?;
            export::curves(&folders, io::stdout().lock(), listener)
        }
        What::Experiment { dir } => print(export::experiment(&dir, catalog, listener)?.trim_end()),
    }
}
