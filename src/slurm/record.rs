//! What `slurm/` keeps of the last submission. The queue, not this, says which jobs are live.

use std::fs;

use serde::{Deserialize, Serialize};

use super::client::JobId;
use super::folder::JobFolder;
use crate::error::Result;
use crate::experiment::Plan;
use crate::store;

const JOBS: &str = "jobs";
const SUBMISSION: &str = "submission.json";

/// What a command asks for, as far as that decides the result.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) plan: Plan,
    pub(crate) shards: u64,
    pub(crate) force: bool,
    #[serde(skip)]
    pub(crate) retries_crashed: bool,
}

/// How far a submission has got.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    /// Its jobs are held until `--force` has cleared the folder.
    Holding,
    Submitting,
    Whole,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) stage: Stage,
    pub(super) cluster: Option<String>,
    pub(super) request: Request,
}

impl Request {
    /// Whether the jobs that were submitted for this do all that `later` asks for.
    pub(super) fn answers(&self, later: &Self) -> bool {
        self.plan == later.plan && self.shards == later.shards && (self.force || !later.force)
    }
}

impl Record {
    /// The first release wrote none.
    pub(super) fn read(folder: &JobFolder) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.slurm(SUBMISSION)).ok()?).ok()
    }

    pub(super) fn write(&self, folder: &JobFolder) -> Result<()> {
        let json = serde_json::to_vec(self).expect("a record is plain data");
        store::replace(&folder.slurm(SUBMISSION), &json)
    }
}

pub(super) fn read_jobs(folder: &JobFolder) -> Vec<JobId> {
    let lines = fs::read_to_string(folder.slurm(JOBS)).unwrap_or_default();
    lines.lines().filter_map(JobId::parse).collect()
}

pub(super) fn write_jobs(folder: &JobFolder, jobs: &[JobId]) -> Result<()> {
    let lines: String = jobs.iter().map(JobId::line).collect();
    store::replace(&folder.slurm(JOBS), lines.as_bytes())
}
