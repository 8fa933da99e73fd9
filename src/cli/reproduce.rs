//! `lasvegas reproduce`.

use super::findings::claims_table;
use super::run::{Sharded, perform};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::experiment::Experiment;
use crate::stats::Verdict;
use crate::store::Results;

const EXPERIMENT: &str = include_str!("../../experiments/reproduce.toml");

/// Hold reported averages for the classic algorithms against measured and exact ones
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas reproduce
  lasvegas reproduce --seed 7 --out results/seed-7")]
pub(super) struct Args {
    #[command(flatten)]
    options: Sharded,
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let experiment = Experiment::from_toml("reproduce.toml", EXPERIMENT, catalog)?;
    perform("reproduce", experiment, &args.options, show)
}

fn show(results: &Results) -> String {
    let findings = results.findings();
    let count = |verdict| {
        findings
            .iter()
            .filter(|finding| finding.verdict == verdict)
            .count()
    };
    format!(
        "{}\n\n{} reproduced, {} not reproduced, {} inconclusive. A figure is reproduced when the whole interval\nlies within 10% of it; a count must match. claims.csv names the sources.",
        claims_table(results),
        count(Verdict::Reproduced),
        count(Verdict::NotReproduced),
        count(Verdict::Inconclusive)
    )
}
