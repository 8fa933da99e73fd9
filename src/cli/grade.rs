//! `lasvegas grade`: is every line of a hill-climbing trace right?

use std::path::PathBuf;

use super::options::{Format, size};
use super::output::{print, say};
use crate::analysis::grade::{Grade, Verdict, grade};
use crate::error::{Error, Result};
use crate::report;

/// Test every line of a printed hill-climbing trace
///
/// A trace shows each board on the way, as `lasvegas solve queens-hill-climb -n 8 --trace` does.
/// The first line that breaks each rule is named. A trace passes if one choice of conventions holds
/// throughout: what h counts, which neighbours are counted, a queen to a column or to a row, and
/// state changes with or without the restarts.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  java Queens | lasvegas grade queens -
  lasvegas grade queens traces/*.txt -n 8 --format csv > grades.csv")]
pub(super) struct Args {
    /// What the traces search for
    #[arg(value_parser = ["queens"], ignore_case = true)]
    problem: String,
    /// Files that each hold one program's output; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The number of queens that was asked for; a trace of any other fails
    #[arg(short, value_name = "N", value_parser = size)]
    n: Option<usize>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

pub(super) fn run(args: Args) -> Result<()> {
    let grades: Vec<Grade> = args.files.iter().map(|path| grade(path, args.n)).collect();
    print(match args.format {
        Format::Text => report::grade::text(&grades),
        Format::Csv => report::grade::csv(&grades),
        Format::Json => report::json(&grades),
    })?;
    for error in grades.iter().flat_map(|grade| &grade.error) {
        say(format!("error: {error}"));
    }
    let failed = grades.iter().filter(|it| it.verdict != Verdict::Pass);
    match (failed.count(), grades.len()) {
        (0, _) => Ok(()),
        (_, 1) => Err(Error::Fault("the trace does not pass".into())),
        (some, all) => Err(Error::Fault(format!("not passed: {some} of {all} traces"))),
    }
}
