//! Running an experiment from a program, without the command line.

use std::path::Path;
use std::sync::Arc;

use super::{Run, plan_for};
use crate::catalog::Catalog;
use crate::experiment::{AnyCase, Experiment, Shard, Wanted};
use crate::runner::{Listener, Runner};
use crate::stats::{self, Estimate};

/// Runs the text of an experiment file on all cores, into the result folder `out`, as
/// `lasvegas run` does. Returns the summary of each of its cases, in order. It prints nothing:
/// [`Summary::warnings`] has the run's warnings. It uses no graphics card, since a card's driver
/// may take over the signals of the process.
///
/// ```
/// # let out = tempfile::tempdir().unwrap();
/// let experiment = "[[case]] \n algorithm = 'queens-hill-climb' \n n = [6, 8]";
/// let summaries = lasvegas::run(&lasvegas::Catalog::default(), experiment, &out)?;
/// let eight = &summaries[1];
/// assert_eq!((eight.case(), eight.trials(), eight.solved()), ("queens-hill-climb+n=8", 1000, 1000));
/// let tries = eight.estimate("mean_tries").unwrap();
/// assert!(tries.low < tries.exact && tries.exact < tries.high);
/// # Ok::<(), lasvegas::RunError>(())
/// ```
///
/// # Errors
/// If the experiment is refused or has a `[[program]]`, the folder holds another or cannot be
/// written, or an algorithm gives a wrong solution.
pub fn run(
    catalog: &Catalog,
    experiment: &str,
    out: impl AsRef<Path>,
) -> Result<Vec<Summary>, RunError> {
    let experiment =
        Experiment::from_toml("the experiment", experiment, catalog).map_err(RunError)?;
    if experiment.each_case().any(AnyCase::is_process) {
        let cause =
            "only the command line starts programs; run this experiment with `lasvegas run`";
        return Err(RunError(crate::error::Error::Input(cause.into())));
    }
    let out = out.as_ref();
    let (plan, note) = plan_for(&experiment, Wanted::default(), Shard::WHOLE, Some(out));
    let run = Run {
        experiment: &experiment,
        plan: &plan,
        out,
        runner: &Runner::default(),
        force: false,
        retries_crashed: false,
        keeps_output: false,
    };
    let mut warnings = Warnings(Vec::from_iter(note));
    let summaries = run.perform(&mut warnings).map_err(RunError)?.summaries;
    let warnings: Arc<[String]> = warnings.0.into();
    let cases = experiment.each_case().zip(summaries);
    let summary = |(case, trials): (&AnyCase, _)| Summary {
        case: case.label().into(),
        trials,
        warnings: warnings.clone(),
    };
    Ok(cases.map(summary).collect())
}

struct Warnings(Vec<String>);

impl Listener for Warnings {
    fn warn(&mut self, message: String) {
        self.0.push(message);
    }
}

/// Why [`run`] failed. Its text names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct RunError(crate::error::Error);

/// What the trials of one case come to. The example of [`run`] shows one.
#[derive(Clone, Debug)]
pub struct Summary {
    case: String,
    trials: Arc<stats::Summary>,
    warnings: Arc<[String]>,
}

impl Summary {
    /// The case's label.
    pub fn case(&self) -> &str {
        &self.case
    }

    /// How many trials there are.
    pub fn trials(&self) -> u64 {
        self.trials.trials
    }

    /// How many of them are solved.
    pub fn solved(&self) -> u64 {
        self.trials.solved
    }

    /// What the command line would have warned of during the whole run, such as a folder that
    /// could not be locked. Every summary of one run has the same.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A statistic by its name in summary.csv, such as `mean_tries`. `None` if there is no such name.
    pub fn estimate(&self, statistic: &str) -> Option<Estimate> {
        self.trials.named(statistic)
    }
}
