//! One process's work on a result folder: open it, run what it lacks, and summarise it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::time::Instant;

use super::gate::Gate;
use crate::error::{Error, Result};
use crate::experiment::{AnyCase, Experiment, Plan};
use crate::runner::{Assignment, Listener, Runner, Task, Work};
use crate::store::{self, Results, Sitting, Store};
use crate::text::grouped;

/// Each case that is under way holds its statistics in memory, so no more take turns at once.
const MOST_RIVALS: usize = 1000;

pub(crate) struct Run<'a> {
    pub(crate) experiment: &'a Experiment,
    /// The plan made from `experiment`.
    pub(crate) plan: &'a Plan,
    pub(crate) out: &'a Path,
    pub(crate) runner: &'a Runner,
    /// First remove what earlier runs wrote.
    pub(crate) force: bool,
    pub(crate) retries_crashed: bool,
    pub(crate) keeps_output: bool,
}

impl Run<'_> {
    /// However the work ends, the folder is left with a summary of what it holds.
    pub(crate) fn perform(&self, listener: &mut dyn Listener) -> Result<Results> {
        self.check_cases()?;
        let unseeded = self.experiment.each_case().filter(|case| !case.is_seeded());
        for name in BTreeSet::from_iter(unseeded.map(AnyCase::name)) {
            listener.note(format!("note: the command of {name} has no {{seed}}, so unless it reads LASVEGAS_SEED its rows may not replay"));
        }
        let (runner, note) = self.fitted_runner()?;
        if let Some(note) = note {
            listener.note(note);
        }
        let run = Run {
            runner: &runner,
            ..*self
        };
        (run.in_folder(listener)).map_err(|error| with_advice(error, self.out, self.force))
    }

    /// A program may be missing only if the folder needs no more of its trials.
    pub(super) fn check_cases(&self) -> Result<()> {
        self.experiment.check_seeds()?;
        let mut seen = HashSet::new();
        let mut firsts = (self.experiment.each_case()).filter(|case| seen.insert(case.name()));
        let found = firsts.try_for_each(AnyCase::check_exists);
        if found.is_err()
            && !self.force
            && !self.retries_crashed
            && store::is_finished(self.out, self.plan)?
        {
            Ok(())
        } else {
            found
        }
    }

    pub(super) fn fitted_runner(&self) -> Result<(Runner, Option<String>)> {
        let cases = self.experiment.each_case().filter_map(AnyCase::algorithm);
        let counts = &self.experiment.enumerations;
        self.runner
            .fitted(cases, self.plan.columns.solution, counts)
    }

    fn in_folder(&self, listener: &mut dyn Listener) -> Result<Results> {
        let started = Instant::now();
        let (sitting, cancel) = (Some(sitting(self.runner)), &self.runner.cancel);
        let store = Store::open(self.out, self.plan, self.force, sitting, cancel)?;
        if !store.is_locked() {
            let out = self.out.display();
            listener.warn(format!("{out} cannot be locked; start no other run in it"));
        }
        let ran = (cancel.check()).and_then(|()| self.what_is_missing(&store, listener));
        store.end(started.elapsed().as_secs_f64());
        match (ran, store.finish()) {
            (Err(Error::Interrupted { .. }), Err(error)) | (Err(error), _) => Err(error),
            (Ok(()), results) => results,
        }
    }

    fn what_is_missing(&self, store: &Store, listener: &mut dyn Listener) -> Result<()> {
        let (plan, isa) = (self.plan, self.runner.kernel.isa());
        if self.retries_crashed {
            let crashed = grouped(store.drop_crashed(plan.cases.len())?);
            listener.note(format!("Crashed trials to make again: {crashed}"));
        }
        let enumerations = self.experiment.enumerations.iter();
        let counters: Vec<_> = enumerations.map(|e| e.counter(isa)).collect();
        let cases = self.experiment.each_case().enumerate();
        let trials = cases.map(|(place, case)| Assignment {
            task: case.into(),
            place,
            todo: store.missing_trials(place),
            rivals: None,
        });
        let mut jobs: Vec<Assignment> = trials.collect();
        let unfinished = jobs.iter().filter(|job| job.left() > 0);
        store.begin_timing(unfinished.map(|job| job.place))?;
        pair_rivals(&mut jobs, store.plan(), listener);

        let asked: u64 = plan.cases.iter().map(|c| plan.shard.share(c.trials)).sum();
        let missing: u64 = jobs.iter().map(Assignment::left).sum();
        if missing < asked {
            let (found, asked) = (grouped(asked - missing), grouped(asked));
            listener.note(format!(
                "The folder already holds {found} of the {asked} trials"
            ));
        }

        let counts = counters.iter().zip(&plan.enumerations).enumerate();
        jobs.extend(counts.map(|(place, (counter, enumeration))| Assignment {
            task: Task::Count {
                label: &enumeration.label,
                counter: &**counter,
            },
            place,
            todo: store.missing_pieces(place),
            rivals: None,
        }));
        let work = Work {
            seed: plan.seed,
            shard: plan.shard,
            columns: store.plan().columns.clone(),
            keeps_output: self.keeps_output,
            jobs,
        };
        let gate = Gate::new(store, self.experiment, &work.jobs, &self.runner.cancel);
        match (self.runner.run(&work, &gate, listener), gate.close()) {
            (Ok(()) | Err(Error::Interrupted { .. }), closed) => closed?,
            (failed, _) => failed?,
        }
        if let Some(note) = gate.waiting() {
            listener.note(note);
        }
        Ok(())
    }
}

/// Has the timed cases of one problem, n and instance take turns.
fn pair_rivals(jobs: &mut [Assignment<'_>], plan: &Plan, listener: &mut dyn Listener) {
    let mut contests = HashMap::<_, Vec<usize>>::new();
    for (at, job) in jobs.iter().enumerate() {
        let case = &plan.cases[job.place];
        if job.left() > 0 && plan.is_timed(case) {
            contests.entry(case.contest()).or_default().push(at);
        }
    }
    if contests.values().any(|rivals| rivals.len() > MOST_RIVALS) {
        listener.warn(format!(
            "only {} rivals take turns at once, so a machine that drifts may favour one set of them; time the best few again in a run of their own",
            grouped(MOST_RIVALS as u64)
        ));
    }
    let sets = contests.values().flat_map(|all| all.chunks(MOST_RIVALS));
    for set in sets.filter(|set| set.len() > 1) {
        set.iter().for_each(|&at| jobs[at].rivals = Some(set[0]));
    }
}

/// Says how to go on. The same command with `--force` would throw the finished trials away.
fn with_advice(error: Error, out: &Path, force: bool) -> Error {
    let without = if force { ", but without --force" } else { "" };
    match error {
        Error::Interrupted { signal, .. } => Error::Interrupted {
            signal,
            advice: format!(
                "interrupted; {} holds the finished trials and a partial summary. Run the same command again to go on{without}",
                out.display()
            ),
        },
        Error::File { .. } | Error::Failure(_) if force && out.join("run.json").exists() => {
            Error::Failure(format!("{error}{without}"))
        }
        error => error,
    }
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
