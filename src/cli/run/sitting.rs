//! One process's work on a result folder.

use std::path::Path;
use std::time::Instant;

use super::Options;
use crate::cli::output::say;
use crate::cli::progress::Meter;
use crate::error::{Error, Result};
use crate::experiment::typed::grouped;
use crate::experiment::{Experiment, Plan};
use crate::runner::{Job, Runner, Task, Work};
use crate::store::{Results, Sitting, Store};

/// Says how to go on. The same command with `--force` would throw the finished trials away.
pub(super) fn with_advice(error: Error, out: &Path, force: bool) -> Error {
    let without = if force { ", but without --force" } else { "" };
    match error {
        Error::Interrupted { signal, .. } => Error::Interrupted {
            signal,
            advice: format!(
                "interrupted; {} holds the finished trials and a partial summary. Run the same command again to go on{without}",
                out.display()
            ),
        },
        Error::File { .. } if force && out.join("run.json").exists() => {
            Error::Failure(format!("{error}{without}"))
        }
        error => error,
    }
}

/// However the work ends, the folder is left with a summary of what it holds.
pub(super) fn sit(
    experiment: &Experiment,
    plan: &Plan,
    out: &Path,
    runner: &Runner,
    options: &Options,
) -> Result<Results> {
    let started = Instant::now();
    let mut store = Store::open(out, plan, options.force, &runner.cancel)?;
    if !store.is_locked() {
        say(format!(
            "warning: {} cannot be locked; start no other run in it",
            out.display()
        ));
    }
    store.begin(sitting(runner))?;
    let ran = run_missing(experiment, plan, &store, runner, options);
    store.end(started.elapsed().as_secs_f64());
    match (ran, store.finish()) {
        (Err(Error::Interrupted { .. }), Err(error)) | (Err(error), _) => Err(error),
        (Ok(()), results) => results,
    }
}

fn run_missing(
    experiment: &Experiment,
    plan: &Plan,
    store: &Store,
    runner: &Runner,
    options: &Options,
) -> Result<()> {
    let isa = runner.kernel.isa();
    let counters: Vec<_> = experiment
        .enumerations
        .iter()
        .map(|e| e.counter(isa))
        .collect();
    let trials = experiment
        .cases
        .iter()
        .enumerate()
        .map(|(place, (case, _))| Job {
            task: Task::Trials(case),
            place,
            todo: store.missing_trials(place),
        });
    let mut jobs: Vec<Job> = trials.collect();

    let asked: u64 = plan
        .cases
        .iter()
        .map(|case| plan.shard.share(case.trials))
        .sum();
    let missing: u64 = jobs
        .iter()
        .flat_map(|job| &job.todo)
        .map(|r| r.end - r.start)
        .sum();
    if missing < asked {
        let (found, asked) = (grouped(asked - missing), grouped(asked));
        options.note(format!(
            "The folder already holds {found} of the {asked} trials"
        ));
    }

    let counts = counters.iter().zip(&plan.enumerations).enumerate();
    jobs.extend(counts.map(|(place, (counter, enumeration))| Job {
        task: Task::Count {
            label: &enumeration.label,
            counter: &**counter,
        },
        place,
        todo: store.missing_pieces(place),
    }));
    let unit = match (plan.cases.len(), counters.len()) {
        (_, 0) => "trials",
        (0, _) => "pieces",
        _ => "trials and pieces",
    };
    let mut meter = Meter::new(unit, options.quiet);
    let work = Work {
        seed: plan.seed,
        shard: plan.shard,
        columns: plan.columns,
        jobs,
    };
    runner.run(&work, store, &mut |progress| meter.show(progress))
}

fn sitting(runner: &Runner) -> Sitting {
    use std::env::consts::{ARCH, OS};
    // Only Linux has this file; elsewhere the system and the architecture have to do.
    let cpu_info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpu_info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    Sitting {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        machine: format!("{ARCH} {OS}{}", model.map_or("", |model| model.1)),
        kernel: runner.kernel.name().to_owned(),
        threads: runner.threads,
        wall_seconds: None,
    }
}
