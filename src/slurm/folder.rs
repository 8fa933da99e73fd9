//! The `--out` of a submission: the merged result, the shards and `slurm/`, and how much is done.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::algorithm::Cancel;
use crate::error::{At, Error, Result};
use crate::experiment::{Plan, Shard};
use crate::store::{self, Results, Store};
use crate::text::ranges;

/// The name of the experiment's copy.
pub(super) const EXPERIMENT: &str = "experiment.toml";
/// The controller refuses a job whose comment has more bytes.
const LONGEST_COMMENT: usize = 1024;

pub(crate) struct JobFolder {
    pub(super) out: PathBuf,
    pub(super) shards: u64,
}

/// The one name of a folder, however it was reached. The folder need not exist yet.
fn real(path: &Path) -> PathBuf {
    path.canonicalize()
        .unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => real(parent).join(name),
            _ => path.to_owned(),
        })
}

impl JobFolder {
    pub(crate) fn new(out: &Path, shards: u64) -> Result<Self> {
        let out = std::path::absolute(out).at("find", out)?;
        Ok(Self { out, shards })
    }

    pub(super) fn slurm(&self, name: &str) -> PathBuf {
        self.out.join("slurm").join(name)
    }

    fn shard(&self, index: u64) -> PathBuf {
        self.out
            .join("shards")
            .join(format!("{index}-of-{}", self.shards))
    }

    /// Ends the comment of every job for this folder. Slurm reuses a job's number, and tells it
    /// only once the job exists; the mark is there from the start.
    pub(super) fn mark(&self) -> String {
        let path = real(&self.out).display().to_string();
        match format!("lasvegas:{path}") {
            mark if mark.len() <= LONGEST_COMMENT => mark,
            _ => format!("lasvegas:{:x}", Sha256::digest(path)),
        }
    }

    pub(super) fn is_at(&self, out: &Path) -> bool {
        real(out) == real(&self.out)
    }

    /// Whether there is nothing to submit. It refuses a folder that `plan` may not run in.
    pub(crate) fn is_done(&self, plan: &Plan, force: bool) -> Result<bool> {
        store::admit(&self.out, plan, force)?;
        Ok(!force && store::is_finished(&self.out, plan)?)
    }

    /// The shards to run before the merge.
    pub(crate) fn to_submit(&self, plan: &Plan, force: bool, retries: bool) -> Result<Vec<u64>> {
        let (mut plan, mut shards) = (plan.clone(), Vec::new());
        for index in 1..=self.shards {
            let dir = self.shard(index);
            plan.shard = Shard {
                index,
                of: self.shards,
            };
            if force || !store::is_finished(&dir, &plan)? || retries && store::has_crashed(&dir)? {
                shards.push(index);
            }
        }
        Ok(shards)
    }

    /// Makes the crashed trials missing again, in the shards and in the merged result. The tasks
    /// cannot do that themselves, since the merge adds only what its folder lacks.
    pub(super) fn drop_crashed(&self, plan: &Plan) -> Result<()> {
        let of = self.shards;
        let shards = (1..=of).map(|index| (self.shard(index), Shard { index, of }));
        for (dir, shard) in [(self.out.clone(), Shard::WHOLE)].into_iter().chain(shards) {
            if store::has_crashed(&dir)? {
                let plan = Plan {
                    shard,
                    ..plan.clone()
                };
                let store = Store::open(&dir, &plan, false, None, &Cancel::default())?;
                store.drop_crashed(plan.cases.len())?;
            }
        }
        Ok(())
    }

    /// Sums up a finished merge again, since it may have been killed just before its summary.
    pub(crate) fn results(&self, plan: &Plan) -> Result<Results> {
        Store::open(&self.out, plan, false, None, &Cancel::default())?.finish()
    }

    /// What the jobs have made, once they have all ended.
    pub(crate) fn outcome(&self, plan: &Plan) -> Result<Results> {
        if self.is_done(plan, false)? {
            return Results::read(&self.out);
        }
        let what = match &self.to_submit(plan, false, false)?[..] {
            [] => "the merge".to_owned(),
            [shard] => format!("shard {shard}"),
            shards => format!("shards {}", ranges(shards)),
        };
        Err(Error::Failure(format!(
            "{what} did not finish; see {}, then run the same command again, without --force",
            self.slurm("logs").display()
        )))
    }

    pub(super) fn has_results(&self) -> bool {
        ["run.json", "shards"]
            .iter()
            .any(|name| self.out.join(name).exists())
    }

    pub(super) fn clear(&self) -> Result<()> {
        store::clear(&self.out)?;
        (1..=self.shards).try_for_each(|index| store::clear(&self.shard(index)))
    }
}
