//! `lasvegas slurm`: an experiment as a job array of shards, and a job that merges them.

use std::path::PathBuf;

use super::options::count;
use super::output::print;
use super::results::show_merged;
use super::run::{Options, name_of};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::experiment::{Experiment, Shard, read_text};
use crate::slurm::{
    self, Attempt, ClusterLimits, JobFolder, JobWatch, Request, SbatchOptions, Scripts, Submitted,
    TaskLayout,
};
use crate::store::has_crashed;
use crate::text::{quoted, ranges};

/// Run an experiment on a Slurm cluster
///
/// It splits the trials into parts, called shards, and submits a job array that runs them and a job
/// that merges them. Repeat the command to submit only the shards that are unfinished.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas slurm sweep.toml --shards 64 --dry-run
  lasvegas slurm sweep.toml --shards 64 --wait -- --cpus-per-task=8 --time=2:00:00")]
pub(super) struct Args {
    /// An experiment file
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// The number of shards, each one task of the array if Slurm's limits allow
    #[arg(long, value_name = "N", value_parser = count::<1, { Shard::MAX }>)]
    shards: u64,
    #[command(flatten)]
    options: Options,
    /// Wait for the merge, and print the result. If the jobs were submitted earlier, wait for those
    #[arg(long)]
    wait: bool,
    /// Passed to sbatch, for the array and for the merge
    #[arg(last = true, value_name = "SBATCH_ARGS")]
    sbatch: Vec<String>,
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    let options = &args.options;
    let text = read_text(&args.file)?;
    let experiment = Experiment::from_toml(&args.file.to_string_lossy(), &text, catalog)?;
    let experiment = options.applied_to(experiment)?;
    experiment.check_seeds()?;
    let out = options.out(&name_of(&args.file));
    let (plan, text) = (
        options.plan(&experiment, Shard::WHOLE, &out)?,
        experiment.programs.pinned(&text)?,
    );
    let folder = JobFolder::new(&out, args.shards)?;
    let mut settings = SbatchOptions::new(&args.sbatch)?;
    let notes = std::mem::take(&mut settings.notes);
    let waits = args.wait || settings.wait;
    let mut scripts = Scripts::new(
        &folder,
        options.machine.threads,
        &options.for_tasks()?,
        settings,
    )?;
    let mut request = Request {
        plan: plan.clone(),
        shards: args.shards,
        force: options.force,
        retries_crashed: options.retry_crashed,
    };
    if folder.is_done(&plan, options.force)? && !(options.retry_crashed && has_crashed(&out)?) {
        options.note(format!("Nothing to submit: {} is finished", out.display()));
        if options.dry_run {
            return Ok(());
        }
        return show_merged(&folder.results(&plan)?, &out);
    }
    notes.iter().for_each(|note| options.note(note));
    if options.dry_run {
        let limits = ClusterLimits::ask(&scripts).unwrap_or_else(|| {
            options.note("Slurm cannot be asked here, so this assumes its default limits");
            ClusterLimits::default()
        });
        let layout =
            limits.at_best(&folder.to_submit(&plan, options.force, options.retry_crashed)?);
        note_folding(&layout, options);
        return print(scripts.preview(&layout));
    }

    let note = |note| options.note(note);
    let printed = loop {
        let watch = JobWatch::new(&folder, &plan);
        match slurm::submit(&folder, &mut scripts, &text, &request)? {
            Attempt::Submitted(submitted) => {
                // A reader who has gone must not end the wait, which may yet fail.
                let printed = print(announcement(&submitted, args.shards));
                if let Some(cluster) = slurm::cluster_of(&submitted.jobs) {
                    options.note(format!("The jobs are on the cluster {}", quoted(cluster)));
                }
                note_folding(&submitted.layout, options);
                options.note(format!(
                    "The result will be in {}, and the logs in its slurm/logs",
                    out.display()
                ));
                if !waits {
                    return printed;
                }
                watch.until_ended(submitted.jobs, note)?;
                break printed;
            }
            Attempt::Busy(earlier) if waits && earlier.is_same => {
                let jobs = slurm::numbers(&earlier.jobs).join(", ");
                options.note(format!("Waiting for job {jobs}, submitted earlier"));
                watch.until_ended(earlier.jobs, note)?;
                if !earlier.is_cut_short || folder.is_done(&plan, false)? {
                    break Ok(());
                }
                request.force = false;
            }
            Attempt::Busy(earlier) => return Err(earlier.refusal(&folder)),
        }
    };
    show_merged(&folder.outcome(&plan)?, &out).and(printed)
}

fn announcement(submitted: &Submitted, shards: u64) -> String {
    let numbers = slurm::numbers(&submitted.jobs);
    let (merge, arrays) = numbers.split_last().expect("there is always a merge");
    let merge = format!("Submitted the merge as job {merge}");
    if arrays.is_empty() {
        return merge;
    }
    format!(
        "Submitted shards {} of {shards} as job {}\n{merge}",
        ranges(&submitted.shards),
        arrays.join(", ")
    )
}

fn note_folding(layout: &TaskLayout, options: &Options) {
    if layout.most_shards > 1 {
        options.note(format!(
            "Slurm has room for fewer tasks than shards, so a task runs up to {} in turn; allow for that in --time",
            layout.most_shards
        ));
    }
}
