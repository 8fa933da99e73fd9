//! `--dry-run`: the cases of an experiment, and what they should cost.

use std::path::Path;
use std::time::Duration;

use crate::cli::figures::{optional, time};
use crate::cli::table::table;
use crate::error::Result;
use crate::experiment::typed::grouped;
use crate::experiment::{Experiment, Plan};
use crate::runner::{Runner, rate};
use crate::store::{self, TrialFile};

/// The time spent on measuring rates: for one case, and for all together.
const SAMPLE: Duration = Duration::from_millis(30);
const ALL_SAMPLES: Duration = Duration::from_secs(2);

pub(super) fn describe(
    experiment: &Experiment,
    plan: &Plan,
    runner: &Runner,
    out: &Path,
    force: bool,
) -> Result<String> {
    let held = store::admit(out, plan, force)?;
    let mut found = 0;
    let mut table = table(&["case", ">trials", ">tries a trial", ">time"]);
    let expected: Vec<_> = experiment
        .cases
        .iter()
        .map(|(case, _)| case.expected_tries())
        .collect();
    let sample = SAMPLE.min(ALL_SAMPLES / expected.iter().flatten().count().max(1) as u32);
    let (mut total, mut unknown) = (0.0, experiment.enumerations.len());
    for (((case, _), planned), tries) in experiment.cases.iter().zip(&plan.cases).zip(expected) {
        let mut trials = plan.shard.share(planned.trials);
        if held.is_some() && !force {
            let done = TrialFile::new(out, plan, planned).rows()?.min(trials);
            (found, trials) = (found + done, trials - done);
        }
        let seconds = match trials {
            0 => Some(0.0),
            _ => tries.map(|tries| {
                trials as f64 * tries / rate(case, runner.kernel, sample) / runner.threads as f64
            }),
        };
        total += seconds.unwrap_or(0.0);
        unknown += usize::from(seconds.is_none());
        let shown = seconds.map_or_else(|| "-".to_owned(), time);
        table.add_row([case.label.clone(), grouped(trials), optional(tries), shown]);
    }
    for enumeration in &plan.enumerations {
        table.add_row([&*enumeration.label, "-", "-", "-"]);
    }
    let total = match (unknown, table.row_count() - unknown) {
        (0, _) => format!("Expected time: {}.", time(total)),
        (_, 0) => "The time is not known in advance.".to_owned(),
        _ => format!(
            "Expected time: {}, and more for the rows marked -.",
            time(total)
        ),
    };
    let folder = match held {
        Some(held) if force => format!(
            "--force would first delete its results ({}).\n",
            held.plan.contents()
        ),
        _ if found > 0 => format!(
            "The table leaves out the trials that it already holds: {}.\n",
            grouped(found)
        ),
        _ => String::new(),
    };
    Ok(format!(
        "{}\n\nSeed {}, threads {}, kernel {}, into {}.\n{folder}{total}",
        table.trim_fmt(),
        plan.seed,
        runner.threads,
        runner.kernel.name(),
        out.display()
    ))
}
