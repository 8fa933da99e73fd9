//! `lasvegas table`: the cases side by side, for a terminal, a spreadsheet or a paper.

use super::output::print;
use super::report::Inputs;
use crate::analysis::report::{Layout, Pivot};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::report::pivot;

/// Print one table of the cases, as text, Markdown, CSV or LaTeX
///
/// A KEY is algorithm, problem, source (the folder or file), n, instance, or any parameter or limit.
/// The lowest cost of a column is marked only if the trials show that it is below all the others.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas table results/growth
  lasvegas table results/restarts --columns cutoff --value cost
  lasvegas table results/restarts --value mean_steps,steps_p90 --format latex")]
pub(super) struct Args {
    /// The keys whose values make the rows [default: the algorithm with its parameters]
    #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
    rows: Vec<String>,
    /// The key whose values make the columns
    #[arg(long, value_name = "KEY", default_value = "n")]
    columns: String,
    /// What a cell holds: cost, factor, par2, gap, trials, solved, or a statistic such as mean_steps,
    /// tries_p90 or best_h_min [default: solved_rate,cost, and factor with --baseline; with an
    /// objective, its mean or its gap]
    #[arg(long, value_name = "STATISTIC,...", value_delimiter = ',')]
    value: Vec<String>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
    Csv,
    Latex,
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let report = args.inputs.read(&args.value, false, catalog)?;
    let layout = Layout {
        rows: &args.rows,
        columns: &args.columns,
        values: &args.value,
        baseline: report.baseline.as_ref(),
        goal: &report.goal,
    };
    let table = Pivot::new(&report.cases, report.pricing, &layout)?;
    print(match args.format {
        Format::Text => pivot::text(&table),
        Format::Markdown => pivot::markdown(&table),
        Format::Csv => pivot::csv(&table),
        Format::Latex => pivot::latex(&table),
    })
}
