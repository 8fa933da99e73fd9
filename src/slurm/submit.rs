//! One submission, which may be refused, fail or be killed at any point.

use super::client::{self, JobId};
use super::folder::{EXPERIMENT, JobFolder};
use super::layout::TaskLayout;
use super::limits::ClusterLimits;
use super::queue::{self, Live};
use super::record::{self, Record, Request, Stage};
use super::script::Scripts;
use crate::error::{Error, Result};
use crate::store::{self, Lock};

pub(crate) enum Attempt {
    Submitted(Submitted),
    /// Nothing was submitted.
    Busy(Earlier),
}

pub(crate) struct Submitted {
    pub(crate) shards: Vec<u64>,
    pub(crate) layout: TaskLayout,
    /// The merge is the last.
    pub(crate) jobs: Vec<JobId>,
}

/// The live jobs of an earlier submission.
pub(crate) struct Earlier {
    pub(crate) jobs: Vec<JobId>,
    /// They do what is asked for now.
    pub(crate) is_same: bool,
    /// The command was killed before it had submitted the merge.
    pub(crate) is_cut_short: bool,
}

impl Earlier {
    pub(crate) fn refusal(&self, folder: &JobFolder) -> Error {
        let remedy = match (self.is_same, self.is_cut_short) {
            (false, _) => ", from another command; wait until they have ended",
            (true, false) => "; add --wait to wait for them",
            (true, true) => ", from a submission that was cut short; add --wait to complete it",
        };
        Error::Input(format!(
            "jobs for {} are still queued or running{remedy}, or run `{}`",
            folder.out.display(),
            client::cancel_command(&self.jobs)
        ))
    }
}

/// `experiment` is the text that the tasks are to read.
pub(crate) fn submit(
    folder: &JobFolder,
    scripts: &mut Scripts,
    experiment: &str,
    request: &Request,
) -> Result<Attempt> {
    client::check_installed()?;
    let _lock = Lock::take(&folder.slurm("logs"))?;
    if let Some(earlier) = earlier(folder, scripts, experiment, request)? {
        return Ok(Attempt::Busy(earlier));
    }
    let shards = folder.to_submit(&request.plan, request.force, request.retries_crashed)?;
    let limits = ClusterLimits::ask(scripts).unwrap_or_default();
    let layout = limits.now(scripts, &shards)?;
    if request.retries_crashed {
        folder.drop_crashed(&request.plan)?;
    }
    // The tasks read a copy, so that editing the file cannot change a queued job.
    store::replace(&folder.slurm(EXPERIMENT), experiment.as_bytes())?;

    let mut jobs = Vec::new();
    if let Err(error) = submit_all(folder, scripts, &layout, request, &mut jobs) {
        // If this fails too, the next command finds the jobs.
        let _ = client::cancel(&jobs);
        return Err(error);
    }
    Ok(Attempt::Submitted(Submitted {
        shards,
        layout,
        jobs,
    }))
}

/// sbatch chooses among several clusters for each job anew, but the merge must be where its shards
/// are. Only its answer to a real job is sure to name its choice.
fn choose_cluster(scripts: &mut Scripts) -> Result<()> {
    if scripts.settings.clusters().is_some() {
        let probe = client::submit(&scripts.probe(), false)?;
        scripts.settings.cluster.clone_from(&probe.cluster);
        // This fails if it has ended already.
        let _ = client::cancel(&[probe]);
    }
    Ok(())
}

/// Looks for live jobs of an earlier submission. If none, `scripts` is left with one cluster.
fn earlier(
    folder: &JobFolder,
    scripts: &mut Scripts,
    experiment: &str,
    request: &Request,
) -> Result<Option<Earlier>> {
    let (record, recorded) = (Record::read(folder), record::read_jobs(folder));
    let last_cluster = client::cluster_of(&recorded)
        .or_else(|| record.as_ref().and_then(|record| record.cluster.as_deref()));
    let is_known = record.is_some() || !recorded.is_empty();
    let mut live = match is_known {
        true => queue::live(folder, last_cluster, &recorded)?,
        false => Live::default(),
    };
    if live.jobs.is_empty() {
        choose_cluster(scripts)?;
        if !is_known {
            // The folder may have been deleted under its jobs. If the cluster is at fault, sbatch says how.
            live = queue::live(folder, scripts.cluster(), &[]).unwrap_or_default();
        } else if last_cluster != scripts.cluster() {
            live = queue::live(folder, scripts.cluster(), &[])?;
        }
    }
    if live.jobs.is_empty() {
        return Ok(None);
    }
    let stage = record.as_ref().map_or(Stage::Whole, |record| record.stage);
    if stage == Stage::Holding && !live.may_run {
        // Nobody is left to release them, and they have done nothing.
        client::cancel(&live.jobs)?;
        return choose_cluster(scripts).map(|()| None);
    }
    let is_same = match record {
        Some(record) => record.request.answers(request),
        None => {
            let copy = std::fs::read_to_string(folder.slurm(EXPERIMENT));
            !request.force && copy.is_ok_and(|copy| copy == experiment)
        }
    };
    Ok(Some(Earlier {
        jobs: live.jobs,
        is_same,
        is_cut_short: stage != Stage::Whole,
    }))
}

fn submit_all(
    folder: &JobFolder,
    scripts: &Scripts,
    layout: &TaskLayout,
    request: &Request,
    jobs: &mut Vec<JobId>,
) -> Result<()> {
    // Results go only once Slurm has taken every job. The tasks cannot clear their own folders,
    // since a requeue would then wipe a shard's work.
    let clears = request.force && folder.has_results();
    let mut record = Record {
        stage: if clears {
            Stage::Holding
        } else {
            Stage::Submitting
        },
        cluster: scripts.cluster().map(str::to_owned),
        request: request.clone(),
    };
    record::write_jobs(folder, jobs)?;
    record.write(folder)?;
    for array in scripts.arrays(layout) {
        jobs.push(client::submit(&array, clears)?);
        record::write_jobs(folder, jobs)?;
    }
    let merge = scripts.merge(&client::numbers(jobs));
    jobs.push(client::submit(&merge, clears)?);
    record::write_jobs(folder, jobs)?;
    if clears {
        folder.clear()?;
        if !scripts.settings.hold {
            client::release(jobs)?;
        }
    }
    record.stage = Stage::Whole;
    record.write(folder)
}
