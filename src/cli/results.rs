//! What `run`, `merge` and `slurm` print of a finished folder.

use std::path::Path;

use super::output::{print, say};
use crate::analysis::report::{Report, Request};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::experiment::Shard;
use crate::report::results::{Tables, contradictions};
use crate::report::{faults, findings};
use crate::store::Results;

/// A run of more cases leaves their ranking to `report`, which needs memory for each.
const MOST_RANKED: usize = 10_000;

/// Prints the tables of the folder `dir`, and then the ranking by its objective if it states one.
pub(super) fn show_results(results: &Results, dir: &Path) -> Result<()> {
    print(Tables(results))?;
    let plan = &results.plan;
    if plan.objective.is_none() || plan.shard != Shard::WHOLE || plan.cases.len() > MOST_RANKED {
        return Ok(());
    }
    let request = Request {
        inputs: &[dir.to_owned()],
        ..Request::default()
    };
    // Only loose CSVs need a catalog.
    let report = Report::read(&request, &Catalog::default(), &mut ())?;
    match findings::rankings(&report).text() {
        rankings if rankings.is_empty() => Ok(()),
        rankings => print(format_args!("\n{rankings}")),
    }
}

/// Prints a merged result, and fails if a program was wrong or crashed.
pub(super) fn show_merged(results: &Results, out: &Path) -> Result<()> {
    if let Some(contradictions) = contradictions(results) {
        say(format!("warning: {contradictions}"));
    }
    show_results(results, out)?;
    faults::of_programs(results, out).map_or(Ok(()), |faults| Err(Error::Fault(faults)))
}
