//! Which jobs in Slurm's queue are a folder's own.

use std::collections::BTreeMap;
use std::path::Path;

use super::client::{self, JobId};
use super::folder::JobFolder;
use super::script::out_of;
use crate::error::Result;

/// A folder's jobs that are queued or running.
#[derive(Default)]
pub(super) struct Live {
    pub(super) jobs: Vec<JobId>,
    /// Whether any of them is not held.
    pub(super) may_run: bool,
}

/// A job is the folder's if it has the folder's mark. One of the `recorded` jobs may have none, if
/// the first release submitted it or the site rewrites comments: then its script tells.
pub(super) fn live(folder: &JobFolder, cluster: Option<&str>, recorded: &[JobId]) -> Result<Live> {
    // Asking by number is an error once Slurm has forgotten the job.
    let arguments = ["--me", "--all", "--noheader", "--format=%F|%A|%r|%k"];
    let queue = client::ask("squeue", cluster, &arguments)?;
    let mark = folder.mark();
    // An array has a line for each task that has started.
    let mut is_ours = BTreeMap::new();
    let mut live = Live::default();
    for line in queue.lines() {
        let [number, task, reason, comment] = line.splitn(4, '|').collect::<Vec<_>>()[..] else {
            continue;
        };
        let Ok(number) = number.parse::<u64>() else {
            continue;
        };
        let ours = match is_ours.get(&number) {
            Some(&ours) => ours,
            None if comment.ends_with(&mark) => true,
            None if recorded.iter().any(|job| job.number == number) => {
                let arguments = ["write", "batch_script", task, "-"];
                let script = client::ask("scontrol", cluster, &arguments)?;
                out_of(&script).is_some_and(|out| folder.is_at(Path::new(&out)))
            }
            None => false,
        };
        is_ours.insert(number, ours);
        live.may_run |= ours && !reason.starts_with("JobHeld");
    }
    is_ours.retain(|_, ours| *ours);
    live.jobs.extend(is_ours.into_keys().map(|number| JobId {
        number,
        cluster: cluster.map(str::to_owned),
    }));
    Ok(live)
}
