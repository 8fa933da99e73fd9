//! `lasvegas merge`.

use std::path::PathBuf;

use super::output::say;
use super::results::show_merged;
use super::signals::catch_signals;
use crate::algorithm::Cancel;
use crate::error::Result;
use crate::store::Shards;

/// Join the shards of an experiment into one result folder
///
/// A shard is the part of an experiment that `lasvegas run --shard I/N` runs. The joined folder has
/// the same CSVs as one run of the whole.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  lasvegas merge results/sweep-shard-*-of-8 --out results/sweep")]
pub(super) struct Args {
    /// The result folder of each shard, in any order
    #[arg(value_name = "SHARD_DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder to write. If it has part of the result, only the rest is added
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// First remove what earlier runs wrote in that folder, and nothing else
    #[arg(long)]
    force: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let shards = Shards::open(&args.shards)?;
    for label in &shards.left_out {
        say(format!(
            "Leaving out {label}: it was taken out of the experiment unfinished"
        ));
    }
    let cancel = Cancel::default();
    catch_signals(&cancel);
    show_merged(&shards.merge(&args.out, args.force, &cancel)?, &args.out)
}
