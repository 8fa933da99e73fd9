//! `lasvegas report`: what a result folder, or any per-trial CSVs, come to.

mod analysis;
mod document;
mod json;
mod loose;
mod page;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use analysis::{Analysis, Section};

use super::options::count;
use super::output::print;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::stats::{Profile, Source};
use crate::store::foreign::name_of;
use crate::store::{Results, TrialFile};

const LARGEST_START_COST: u64 = 1_000_000_000_000;

/// Show summaries, claims, histograms, racing speed-ups, comparisons and the best restart cutoff
///
/// The rows of all the CSVs named are pooled by case. Each folder is reported on its own. Cases of
/// one problem and n are compared across them all.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas report results/reproduce
  lasvegas report mine.csv --format markdown

  # The best cutoff, from trials of one try each:
  lasvegas run --algorithm queens-min-conflicts -n 10 --max-tries 1 --trials 1e5 --out once
  lasvegas report once --start-cost 10")]
pub(super) struct Args {
    /// Result folders, or CSVs with a row for each trial
    #[arg(required = true, value_name = "DIR|FILE.csv")]
    inputs: Vec<PathBuf>,
    /// What starting a try costs, in steps
    #[arg(long, value_name = "STEPS", default_value = "1", value_parser = count::<0, LARGEST_START_COST>)]
    start_cost: u64,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let mut named = HashSet::new();
    let is_repeat = |path: &&PathBuf| path.canonicalize().is_ok_and(|path| !named.insert(path));
    if let Some(path) = args.inputs.iter().find(is_repeat) {
        return Err(Error::Input(format!(
            "{} is named twice; name it once",
            name_of(path)
        )));
    }
    let (folders, files): (Vec<&Path>, Vec<&Path>) = args
        .inputs
        .iter()
        .map(PathBuf::as_path)
        .partition(|path| path.is_dir());
    let folders = folders.into_iter().map(|dir| folder(dir, args.start_cost));
    let mut sections = folders.collect::<Result<Vec<Section>>>()?;
    if !files.is_empty() {
        sections.push(loose::read(&files, args.start_cost, catalog)?);
    }
    let comparisons = analysis::compare(&sections);
    let page = || page::write(&sections, &comparisons, args.start_cost);
    print(match args.format {
        Format::Text => page().text(),
        Format::Markdown => page().markdown(),
        Format::Json => format!(
            "{:#}",
            json::write(&sections, &comparisons, args.start_cost)
        ),
    })
}

fn folder(dir: &Path, start_cost: u64) -> Result<Section> {
    let results = Results::read(dir)?;
    let cases = results.plan.cases.iter().zip(&results.summaries);
    let analyses = cases.map(|(case, summary)| {
        let mut profile = Profile::new(start_cost);
        let file = TrialFile::new(dir, &results.plan, case);
        file.first(summary.trials)
            .pass(&mut |trial| profile.push(trial))?;
        Ok(Analysis::of(case, summary, &profile))
    });
    Ok(Section {
        source: name_of(dir),
        analyses: analyses.collect::<Result<_>>()?,
        results,
    })
}
