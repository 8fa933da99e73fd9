//! How many tasks a cluster takes, in one array and in all.

use super::client;
use super::layout::TaskLayout;
use super::script::Scripts;
use crate::error::{Error, Result};

/// The limits of slurm.conf. The defaults are Slurm's own.
pub(crate) struct ClusterLimits {
    /// `MaxArraySize`: every index is below it.
    array_size: u64,
    /// `max_array_tasks`.
    array_tasks: u64,
    /// `MaxJobCount`: all users' tasks, with those that have only just ended.
    jobs: u64,
}

impl Default for ClusterLimits {
    fn default() -> Self {
        Self {
            array_size: 1001,
            array_tasks: u64::MAX,
            jobs: 10_000,
        }
    }
}

impl ClusterLimits {
    /// `None` where Slurm is not installed, or does not answer.
    pub(crate) fn ask(scripts: &Scripts) -> Option<Self> {
        let config = client::ask("scontrol", scripts.cluster(), &["show", "config"]).ok()?;
        Some(Self::parse(&config))
    }

    fn parse(config: &str) -> Self {
        let number = |name: &str| {
            let mut settings = config.lines().flat_map(|line| line.split(','));
            settings.find_map(|setting| {
                let (key, value) = setting.rsplit_once('=')?;
                let key = key.split(['=', ' ']).rfind(|word| !word.is_empty())?;
                let value = value.trim().parse().ok();
                value.filter(|_| key.eq_ignore_ascii_case(name))
            })
        };
        let default = Self::default();
        Self {
            array_size: number("MaxArraySize").unwrap_or(default.array_size),
            array_tasks: number("max_array_tasks").unwrap_or(default.array_tasks),
            jobs: number("MaxJobCount").unwrap_or(default.jobs),
        }
    }

    /// The layout that uses at most `jobs` jobs, the merge included.
    fn layout(&self, shards: &[u64], jobs: u64) -> TaskLayout {
        let last_index = self.array_size.saturating_sub(1).min(self.array_tasks);
        TaskLayout::new(shards, last_index, jobs.saturating_sub(1))
    }

    /// The layout on an empty cluster, for a user who has no limit.
    pub(crate) fn at_best(&self, shards: &[u64]) -> TaskLayout {
        self.layout(shards, self.share(shards.len() as u64 + 1, 0))
    }

    /// The layout that the cluster has room for now. It fails if sbatch refuses the arguments.
    ///
    /// A user's limit comes from a hierarchy of accounts, partitions and qualities of service.
    /// `sbatch --test-only` applies it and `MaxJobCount`, so it is asked and not imitated.
    pub(super) fn now(&self, scripts: &Scripts, shards: &[u64]) -> Result<TaskLayout> {
        let wanted = shards.len() as u64 + 1;
        let objection = |jobs| client::rehearse(&scripts.rehearsal(jobs)).err();
        let tried = wanted.min(self.array_size.min(self.array_tasks).max(1));
        let mut room = tried;
        if let Some(to_all) = objection(tried) {
            // An objection to a single job is not about their number.
            let to_one = objection(1).map(bearable).transpose()?;
            let is_limit = |objection: Error| Some(objection.to_string()) != to_one;
            let mut too_many = tried;
            if is_limit(to_all) {
                room = 1;
            }
            while room + 1 < too_many {
                match room.midpoint(too_many) {
                    jobs if objection(jobs).is_some_and(is_limit) => too_many = jobs,
                    jobs => room = jobs,
                }
            }
        }
        if room == tried && tried < wanted {
            room = self.beyond_an_array(scripts.cluster(), tried, wanted)?;
        }
        if room < wanted.min(2) {
            return Err(no_room(""));
        }
        Ok(self.layout(shards, room))
    }

    /// A rehearsal is one array, so the room for more than the `tried` jobs is reckoned.
    fn beyond_an_array(&self, cluster: Option<&str>, tried: u64, wanted: u64) -> Result<u64> {
        let everything = [
            "--all",
            "--array",
            "--states=all",
            "--noheader",
            "--format=%i",
        ];
        let known = client::ask("squeue", cluster, &everything)?.lines().count();
        let accounts = ["show", "assoc_mgr", "flags=assoc,qos"];
        let accounts = client::ask("scontrol", cluster, &accounts).unwrap_or_default();
        // A limit that leaves less than was tried is plainly somebody else's. Any other may be ours.
        let allowed = rooms(&accounts).filter(|&room| room >= tried).min();
        let room = self.share(wanted, known as u64).max(tried);
        Ok(room.min(allowed.unwrap_or(u64::MAX)))
    }

    /// A controller that is full refuses everybody, so work that must be folded anyway leaves half.
    fn share(&self, wanted: u64, taken: u64) -> u64 {
        match self.jobs.saturating_sub(taken + 1) {
            free if wanted <= free => wanted,
            free => (free / 2).max(free.min(2)),
        }
    }
}

/// A rehearsal also fails where a real job would just queue, as when the nodes are drained. So if
/// it got as far as the controller, and that is not full, the real submission decides.
fn bearable(objection: Error) -> Result<String> {
    let text = objection.to_string();
    // A full controller, in the words of older and of newer Slurm; and a user's own limit.
    let signs_of_no_room = ["temporarily unavailable", "MaxJobCount", "SubmitJob"];
    if signs_of_no_room.iter().any(|sign| text.contains(sign)) {
        let cause = text.lines().skip(1).collect::<Vec<_>>().join("\n");
        Err(no_room(&format!(":\n{cause}")))
    } else if text.contains("allocation failure") {
        Ok(text)
    } else {
        Err(objection)
    }
}

fn no_room(cause: &str) -> Error {
    Error::Failure(format!(
        "Slurm has no room for two more jobs of yours, for the shards and their merge; \
         run the same command again when other jobs have ended, or try another --qos{cause}"
    ))
}

/// What each limit on submitted jobs leaves, from words like `MaxSubmitJobsPU=LIMIT(USED)`.
fn rooms(accounts: &str) -> impl Iterator<Item = u64> {
    accounts.split_whitespace().filter_map(|word| {
        let (name, value) = word.split_once('=')?;
        let (limit, used) = value.strip_suffix(')')?.split_once('(')?;
        let room = limit.parse::<u64>().ok()?.checked_sub(used.parse().ok()?);
        room.filter(|_| name.contains("SubmitJobs"))
    })
}
