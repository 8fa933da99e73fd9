//! `lasvegas slurm`: an experiment as a job array of shards, and a job that merges them.

mod client;
mod script;

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::count;
use super::output::print;
use super::run::{Options, name_of, tables};
use crate::algorithm::Cancel;
use crate::catalog::Catalog;
use crate::error::{At, Error, Result};
use crate::experiment::typed::quoted;
use crate::experiment::{Experiment, Plan, Shard, read_text};

use crate::store::{self, Lock, Results, Store, ranges};
use client::Job;
use script::Scripts;

/// Run an experiment on a Slurm cluster, as a job array of shards and a merge
///
/// The same command again submits only the shards that are unfinished.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas slurm sweep.toml --shards 64 --dry-run
  lasvegas slurm sweep.toml --shards 64 --wait -- --cpus-per-task=8 --time=2:00:00")]
pub(super) struct Args {
    /// An experiment file
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// The number of shards, each one task of the array
    #[arg(long, value_name = "N", value_parser = count::<1, { Shard::MAX }>)]
    shards: u64,
    #[command(flatten)]
    options: Options,
    /// Wait for the merge, and print the result
    #[arg(long)]
    wait: bool,
    /// Passed to sbatch, for the array and for the merge
    #[arg(last = true, value_name = "SBATCH_ARGS")]
    sbatch: Vec<String>,
}

/// What is kept inside `--out`, beside the merged result.
struct Places {
    out: PathBuf,
    shards: u64,
}

impl Places {
    fn slurm(&self, name: &str) -> PathBuf {
        self.out.join("slurm").join(name)
    }

    fn shard(&self, index: u64) -> PathBuf {
        self.out
            .join("shards")
            .join(format!("{index}-of-{}", self.shards))
    }

    /// The shards that lack some of `plan`.
    fn unfinished(&self, plan: &Plan) -> Result<Vec<u64>> {
        let mut plan = plan.clone();
        let mut unfinished = Vec::new();
        for index in 1..=self.shards {
            plan.shard = Shard {
                index,
                of: self.shards,
            };
            if !store::is_finished(&self.shard(index), &plan)? {
                unfinished.push(index);
            }
        }
        Ok(unfinished)
    }
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let options = &args.options;
    let text = read_text(&args.file)?;
    let experiment = Experiment::from_toml(&args.file.to_string_lossy(), &text, catalog)?;
    let plan = options.plan(
        &experiment.overridden(options.seed, options.trials),
        Shard::WHOLE,
    );
    refuse_own_flags(&args.sbatch)?;
    let out = options.out(&name_of(&args.file));
    let places = Places {
        out: std::path::absolute(&out).at("find", &out)?,
        shards: args.shards,
    };
    let scripts = Scripts::new(&places, options, &args.sbatch)?;

    store::admit(&places.out, &plan, options.force)?;
    if !options.force && store::is_finished(&places.out, &plan)? {
        options.note(format!("Nothing to submit: {} is finished", out.display()));
        if options.dry_run {
            return Ok(());
        }
        // The merge may have been killed between its last row and its summary.
        let results = Store::open(&places.out, &plan, false, &Cancel::default())?.finish()?;
        return print(tables(&results));
    }
    let unfinished = if options.force {
        (1..=args.shards).collect()
    } else {
        places.unfinished(&plan)?
    };
    if options.dry_run {
        return print(scripts.preview(&unfinished));
    }

    let jobs = submit(&places, &scripts, &text, &unfinished, options.force)?;
    let numbers = client::numbers(&jobs);
    let (merge, arrays) = numbers.split_last().expect("there is always a merge");
    if !arrays.is_empty() {
        print(format!(
            "Submitted shards {} of {} as job {}",
            ranges(&unfinished),
            args.shards,
            arrays.join(", ")
        ))?;
    }
    print(format!("Submitted the merge as job {merge}"))?;
    options.note(format!(
        "The result will be in {}, and the logs in its slurm/logs",
        out.display()
    ));
    if args.wait {
        wait(&places, &plan, &jobs)?;
    }
    Ok(())
}

fn refuse_own_flags(sbatch: &[String]) -> Result<()> {
    let is_ours = |arg: &&String| {
        ["-a", "--array", "--wrap"]
            .iter()
            .any(|flag| arg.starts_with(flag))
    };
    match sbatch.iter().find(is_ours) {
        Some(arg) => Err(Error::Input(format!(
            "{} cannot be passed to sbatch, since this command makes the array and its script; leave it out",
            quoted(arg)
        ))),
        None => Ok(()),
    }
}

/// Returns the jobs, with the merge last.
fn submit(
    places: &Places,
    scripts: &Scripts,
    experiment: &str,
    shards: &[u64],
    force: bool,
) -> Result<Vec<Job>> {
    client::check_installed()?;
    let logs = places.slurm("logs");
    let _lock = Lock::take(&logs)?;
    let record = places.slurm("jobs");
    let earlier = std::fs::read_to_string(&record).unwrap_or_default();
    let live = client::live(&earlier.lines().filter_map(Job::parse).collect::<Vec<_>>())?;
    if !live.is_empty() {
        return Err(Error::Input(format!(
            "jobs for {} are still queued or running; wait for them, or run `scancel {}`",
            places.out.display(),
            live.join(" ")
        )));
    }
    // Here and not in the tasks, where a requeue would wipe a shard's work.
    if force {
        client::try_out(&scripts.arrays(shards)[0])?;
        (1..=places.shards).try_for_each(|index| store::clear(&places.shard(index)))?;
        store::clear(&places.out)?;
    }
    // The tasks read a copy, so that editing the file cannot change a queued job.
    store::replace(&places.slurm(script::EXPERIMENT), experiment.as_bytes())?;

    let mut jobs = Vec::new();
    let submitted = submit_all(scripts, shards, &record, &mut jobs);
    if submitted.is_err() {
        client::cancel(&jobs);
    }
    submitted.map(|()| jobs)
}

fn submit_all(scripts: &Scripts, shards: &[u64], record: &Path, jobs: &mut Vec<Job>) -> Result<()> {
    for array in scripts.arrays(shards) {
        jobs.push(client::submit(&array)?);
    }
    jobs.push(client::submit(&scripts.merge(&client::numbers(jobs)))?);
    store::replace(
        record,
        jobs.iter().map(Job::line).collect::<String>().as_bytes(),
    )
}

fn wait(places: &Places, plan: &Plan, jobs: &[Job]) -> Result<()> {
    // A busy controller is asked less and less often, and may miss a few questions.
    let (mut pause, mut failures) = (Duration::from_millis(250), 0);
    loop {
        match client::live(jobs) {
            Ok(live) if live.is_empty() => break,
            Ok(_) => failures = 0,
            Err(error) if failures == 5 => return Err(error),
            Err(_) => failures += 1,
        }
        std::thread::sleep(pause);
        pause = pause.mul_f64(1.1).min(Duration::from_secs(30));
    }
    if store::is_finished(&places.out, plan)? {
        return print(tables(&Results::read(&places.out)?));
    }
    let what = match &places.unfinished(plan)?[..] {
        [] => "the merge".to_owned(),
        [shard] => format!("shard {shard}"),
        shards => format!("shards {}", ranges(shards)),
    };
    Err(Error::Failure(format!(
        "{what} did not finish; see {}, then run the same command again, without --force",
        places.slurm("logs").display()
    )))
}
