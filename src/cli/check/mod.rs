//! `lasvegas check`: does somebody's own program behave like one of our algorithms?

mod reference;
mod show;

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use reference::References;

use super::options::{Format, Machine, count};
use super::output::print;
use super::reading::{fail_with_all, with_warnings};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::experiment::{Case, Given, MAX_SEED, Sweep};
use crate::stats::{Estimate, FALSE_ALARMS, Fit, Sample, adjusted_for_many};
use crate::store::foreign::{Counted, Selection, name_of, read_samples};

/// Our own trials are held in memory.
const MOST_TRIALS: u64 = 1_000_000;

/// Test whether your own program's counts of tries, restarts or steps could come from a case
///
/// Tries and restarts are held against their exact law where it is known, and all else against
/// trials that are run for the purpose. Honest programs, however many, are called different in
/// about 1 check in 100.
#[derive(Debug, clap::Args)]
#[command(override_usage = "lasvegas check [OPTIONS] <FILE.csv>... --against <CASE>...")]
#[command(after_help = "Examples:
  lasvegas check tries.txt --against magic-pairs+n=4
  lasvegas check mine.csv --column steps --against queens-hill-climb+n=8+sideways=100
  lasvegas check class.csv --by student --against queens-hill-climb+n=8 \\
      queens-hill-climb+n=8+heuristic=lines")]
pub(super) struct Args {
    /// CSVs with a row for each trial, or one number a line; - is standard input
    #[arg(value_name = "FILE.csv")]
    files: Vec<PathBuf>,
    /// The labels of cases; matching one is enough
    #[arg(long, required = true, num_args = 1.., value_name = "CASE")]
    against: Vec<String>,
    /// The column of counts [default: tries, else restarts, else steps]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// What that column counts [default: what its name says, else tries]
    #[arg(long, value_name = "WHAT", ignore_case = true, value_parser = counted())]
    counts: Option<Counted>,
    /// Check each value of this column apart, such as each student
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// How many trials of our own to run [default: 10 a row, from 2,000 to 200,000]
    #[arg(long, value_name = "T", value_parser = count::<10, MOST_TRIALS>)]
    trials: Option<u64>,
    /// The seed of our own trials
    #[arg(long, value_name = "S", default_value = "1000003", value_parser = count::<0, MAX_SEED>)]
    seed: u64,
    #[command(flatten)]
    machine: Machine,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

fn counted() -> impl TypedValueParser<Value = Counted> {
    PossibleValuesParser::new(Counted::ALL.map(Counted::name)).try_map(|name| {
        let found = Counted::ALL
            .into_iter()
            .find(|c| c.name().eq_ignore_ascii_case(&name));
        found.ok_or("it is not tries, restarts or steps")
    })
}

/// The rows of one file, or of one group in it.
struct Submission {
    file: String,
    group: Option<String>,
    counted: Counted,
    sample: Sample,
    /// The places, among the cases, of those that it can be held against. Not empty.
    candidates: Vec<usize>,
}

/// How a submission compares with the case that it fits best.
#[derive(serde::Serialize)]
struct Judgement<'a> {
    file: &'a str,
    group: Option<&'a str>,
    counts: &'static str,
    rows: u64,
    against: &'a str,
    verdict: &'static str,
    /// Corrected for the number of submissions.
    p: f64,
    mean: Estimate,
    expected: Estimate,
    ratio: Estimate,
    /// `None` where the law is exact.
    own_trials: Option<u64>,
    /// The ratios, below and above 1, that so many rows would show four times in five.
    detectable: Option<(f64, f64)>,
    /// −1 if every count seems one too low, 1 if one too high.
    miscount: Option<i64>,
    tests: Fit,
}

impl Judgement<'_> {
    fn differs(&self) -> bool {
        self.p < FALSE_ALARMS
    }
}

pub(super) fn run(mut args: Args, catalog: &Catalog) -> Result<()> {
    // `--against` takes every word after it, and so any files that come last.
    let is_file = |word: &String| {
        word == "-"
            || Path::new(word)
                .metadata()
                .is_ok_and(|found| !found.is_dir())
    };
    let last_case = args.against.iter().rposition(|word| !is_file(word));
    let files = args.against.drain(last_case.unwrap_or(0) + 1..);
    args.files.extend(files.map(PathBuf::from));
    if args.files.is_empty() {
        let cause = "there is no file to check; check its path, and name it before --against";
        return Err(Error::Input(cause.into()));
    }
    let cases = args.against.iter().map(|label| case(label, catalog));
    let cases = cases.collect::<Result<Vec<Case>>>()?;
    let runner = args.machine.runner()?;
    let (mut submissions, mut unread) = (Vec::new(), Vec::new());
    for path in &args.files {
        match read(path, &args, &cases) {
            Ok(found) => submissions.extend(found),
            Err(error) => unread.push(error),
        }
    }
    let Some(rows) = submissions.iter().map(|found| found.sample.rows()).max() else {
        return fail_with_all(unread);
    };
    let trials = args.trials.unwrap_or((10 * rows).clamp(2000, 200_000));
    let references = References::make(&cases, &submissions, &runner, args.seed, trials)?;
    let judge = |submission| references.judge(submission, submissions.len());
    let mut judgements: Vec<Judgement<'_>> = submissions.iter().map(judge).collect();
    let alone: Vec<f64> = judgements.iter().map(|judgement| judgement.p).collect();
    for (judgement, p) in judgements.iter_mut().zip(adjusted_for_many(&alone)) {
        judgement.p = p;
        if judgement.differs() {
            judgement.verdict = "different";
        } else {
            judgement.miscount = None;
        }
    }
    print(match args.format {
        Format::Text => show::text(&judgements),
        Format::Json => format!("{:#}", serde_json::json!(judgements)),
    })?;
    fail_with_all(unread)?;
    match (
        judgements.iter().filter(|j| j.differs()).count(),
        judgements.len(),
    ) {
        (0, _) => Ok(()),
        (_, 1) => Err(Error::Fault("the sample is different".into())),
        (some, all) => Err(Error::Fault(format!("different: {some} of {all} samples"))),
    }
}

fn case(label: &str, catalog: &Catalog) -> Result<Case> {
    if Path::new(label).is_file() {
        return Err(Error::Input(format!(
            "--against takes cases, but {} is a file; name the files first",
            name_of(Path::new(label))
        )));
    }
    let case = Sweep::from_label(&Given::new(label, "--against"))?.case(catalog)?;
    if case.limits.max_seconds.is_some() {
        let cause = "--against: max_seconds depends on the machine; use max_tries or max_steps";
        return Err(Error::Input(cause.into()));
    }
    Ok(case)
}

fn read(path: &Path, args: &Args, cases: &[Case]) -> Result<Vec<Submission>> {
    let selection = Selection {
        column: args.column.as_deref(),
        counted: args.counts,
        by: args.by.as_deref(),
    };
    let samples = with_warnings(path, |notes| read_samples(path, selection, notes))?;
    let (file, counted) = (name_of(path), samples.counted);
    let submissions = samples.groups.into_iter().map(|(group, sample)| {
        let obstacles = cases.iter().map(|case| obstacle(case, counted, &sample));
        let obstacles: Vec<Option<String>> = obstacles.collect();
        let candidates: Vec<usize> = (0..cases.len())
            .filter(|&at| obstacles[at].is_none())
            .collect();
        if let Some(cause) = obstacles[0].as_ref().filter(|_| candidates.is_empty()) {
            return Err(Error::Input(format!("{file}: {cause}")));
        }
        let group = args.by.is_some().then_some(group);
        Ok(Submission {
            file: file.clone(),
            group,
            counted,
            sample,
            candidates,
        })
    });
    submissions.collect()
}

/// Why the sample cannot be held against the case at all.
fn obstacle(case: &Case, counted: Counted, sample: &Sample) -> Option<String> {
    let Case { label, limits, .. } = case;
    if counted == Counted::Steps && !case.entry.takes_steps {
        Some(format!(
            "it counts steps, but {label} takes none; if they are tries, add --counts tries"
        ))
    } else if sample.unsolved > Some(0) && limits.max_tries.or(limits.max_steps).is_none() {
        Some(format!(
            "it has unsolved rows, but {label} has no limit; add yours, like +max_tries=1000"
        ))
    } else {
        None
    }
}
