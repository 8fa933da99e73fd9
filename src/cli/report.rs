//! `lasvegas report`: what a result folder, or any per-trial CSVs, come to.

use std::path::{Path, PathBuf};

use super::options::count;
use super::output::{print, say};
use super::progress::Meter;
use super::quality::QualityFlags;
use super::reading::TimedReading;
use crate::analysis::report::{Report, Request};
use crate::catalog::Catalog;
use crate::error::{At, Error, Result};
use crate::report::figure::Figures;
use crate::report::{findings, json, page, threshold};
use crate::text::{printable, typed};

const LARGEST_START_COST: u64 = 1_000_000_000_000;

/// Show which case is best, as text or as a page with figures
///
/// It also shows whether each claim holds, and how the lengths of each case's trials are spread.
///
/// The rows of all the CSVs named are pooled by case. Each folder is reported on its own. Cases of
/// one problem and n are compared across them all.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas report results/reproduce
  lasvegas report results/restarts --format html > restarts.html
  lasvegas report mine.csv --format markdown

  # Whose tours are shortest after 5,000 steps, and who is first within 5% of the best?
  lasvegas report results/tsp --at 5000
  lasvegas report results/tsp --target 5%

  # Did my change make it over 5% slower?
  lasvegas report results/new --baseline results/old --cost seconds --fail-above 1.05

  # The best cutoff, from trials of one try each:
  lasvegas run --algorithm queens-min-conflicts -n 10 --max-tries 1 --trials 1e5 --out once
  lasvegas report once --start-cost 10")]
pub(super) struct Args {
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Also write the page's figures into this folder, as SVG files
    #[arg(long, value_name = "DIR")]
    figures: Option<PathBuf>,
    /// Exit with 1 if a case surely costs more than FACTOR times its baseline, or is faulty; with 2
    /// if the trials cannot tell
    #[arg(long, value_name = "FACTOR", value_parser = factor)]
    fail_above: Option<f64>,
    #[command(flatten)]
    inputs: Inputs,
}

fn factor(text: &str) -> Result<f64, String> {
    typed::real(text, 1e-6, 1e6)
}

/// What `report` and `table` read, and how they charge it.
#[derive(Debug, clap::Args)]
pub(super) struct Inputs {
    /// Result folders, or CSVs with a row for each trial
    #[arg(required = true, value_name = "DIR|FILE.csv")]
    inputs: Vec<PathBuf>,
    /// What cases are compared by: steps, evaluations, seconds, cpu_seconds or a metric [default: the
    /// experiment's cost; else steps, or seconds for instances and for a program without counts]
    #[arg(long, value_name = "UNIT")]
    cost: Option<String>,
    /// Divide each cost by that of this case, or of the same case in this result folder
    #[arg(long, value_name = "CASE|DIR")]
    baseline: Option<PathBuf>,
    /// What starting a try costs, in steps
    #[arg(long, value_name = "STEPS", default_value = "1", value_parser = count::<0, LARGEST_START_COST>)]
    start_cost: u64,
    /// Only this problem. Cases that name none, as in your own CSVs, are taken to be of it
    #[arg(long, value_name = "NAME")]
    problem: Option<String>,
    #[command(flatten)]
    quality: QualityFlags,
    #[command(flatten)]
    reading: TimedReading,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Html,
}

impl Inputs {
    /// For a table of these `statistics`, or for a report that may draw figures.
    pub(super) fn read(
        self,
        statistics: &[String],
        draws_figures: bool,
        catalog: &Catalog,
    ) -> Result<Report> {
        let request = Request {
            inputs: &self.inputs,
            selection: self.reading.into(),
            cost: self.cost.as_deref(),
            baseline: self.baseline.as_deref(),
            start_cost: self.start_cost,
            problem: self.problem.as_deref(),
            quality: self.quality.request(statistics, draws_figures),
        };
        Report::read(&request, catalog, &mut Meter::new(false))
    }
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let has_figures = args.figures.is_some() || args.format == Format::Html;
    let report = args.inputs.read(&[], has_figures, catalog)?;
    if let Some(objective) = report.goal.ranking().filter(|_| args.fail_above.is_some()) {
        return Err(Error::Input(format!(
            "--fail-above is a factor of cost, but these cases are ranked by their objective, {}; leave it out, or add --target for the cost of reaching a value",
            printable(&objective.name)
        )));
    }
    let figures = if has_figures {
        Figures::draw(&report)
    } else {
        Figures::default()
    };
    if let Some(dir) = &args.figures {
        save(&figures, dir)?;
    }
    print(match args.format {
        Format::Text => findings::write(&report).text(),
        Format::Markdown => findings::write(&report).markdown(),
        Format::Json => json(&report),
        Format::Html => page::html(&report, &figures, catalog, &command_line())?,
    })?;
    if let Some(threshold) = args.fail_above {
        say(threshold::verdict(&report, threshold)?);
    }
    Ok(())
}

fn save(figures: &Figures, dir: &Path) -> Result<()> {
    std::fs::create_dir_all(dir).at("create", dir)?;
    for figure in &figures.drawn {
        let path = dir.join(&figure.file_name);
        std::fs::write(&path, &figure.svg).at("write", &path)?;
    }
    let rest = if figures.is_cut {
        "; for the rest, report on fewer cases"
    } else {
        ""
    };
    say(format!(
        "Figures in {}: {}{rest}",
        dir.display(),
        figures.drawn.len()
    ));
    Ok(())
}

/// The words of this command, with the program's name in place of its path.
fn command_line() -> Vec<String> {
    let arguments = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    [super::program()].into_iter().chain(arguments).collect()
}
