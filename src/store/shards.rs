//! Whether some folders are all the shards of one experiment, each finished.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Manifest, TrialFile, counts, top_up};
use crate::error::{Error, Result};
use crate::experiment::Plan;
use crate::text::ranges;

/// Every shard of one experiment, each finished, in order.
pub(crate) struct Shards {
    pub(super) folders: Vec<(PathBuf, Manifest)>,
    /// What the shards' last runs no longer asked for, and some shard has not finished.
    pub(crate) left_out: BTreeSet<String>,
}

impl Shards {
    /// Checks every row, so that a merge never stops half-way for a fault in a shard.
    pub(crate) fn open(dirs: &[PathBuf]) -> Result<Self> {
        let read = dirs
            .iter()
            .map(|dir| Ok((dir.clone(), Manifest::read(dir)?)));
        let mut all: Vec<(PathBuf, Manifest)> = read.collect::<Result<_>>()?;
        let left_out = given_up(&all)?;
        for (_, Manifest { plan, .. }) in &mut all {
            *plan =
                plan.only(|label| !(left_out.contains(label) && plan.set_aside.contains(label)));
        }
        let Some((model_dir, model)) = all.first().map(|(dir, m)| (dir.clone(), m.plan.clone()))
        else {
            return Err(Error::Input(
                "there is nothing to merge; name each shard's folder".into(),
            ));
        };

        let mut faults = Vec::new();
        let mut shards: BTreeMap<u64, (PathBuf, Manifest)> = BTreeMap::new();
        for (dir, manifest) in all {
            let (name, shard) = (dir.display(), manifest.plan.shard);
            if let Some(difference) = difference(&manifest.plan, &model) {
                faults.push(format!(
                    "{name} is foreign to {}: {difference}",
                    model_dir.display()
                ));
            } else if let Some((other, _)) = shards.get(&shard.index) {
                faults.push(format!(
                    "shard {shard} is repeated: {} and {name}",
                    other.display()
                ));
            } else {
                if let Some((label, lack)) = shortfalls(&dir, &manifest.plan)?.first() {
                    faults.push(format!(
                        "shard {shard} in {name} is unfinished: {label} {lack}"
                    ));
                }
                shards.insert(shard.index, (dir, manifest));
            }
        }
        let of = model.shard.of;
        let missing: Vec<u64> = (1..=of)
            .filter(|index| !shards.contains_key(index))
            .collect();
        match missing[..] {
            [] => {}
            [index] => faults.push(format!("shard {index}/{of} is missing")),
            _ => faults.push(format!("shards {} of {of} are missing", ranges(&missing))),
        }
        if !faults.is_empty() {
            return Err(Error::Input(format!(
                "nothing was merged; run each shard to its end, and name each once:\n  {}",
                faults.join("\n  ")
            )));
        }
        Ok(Self {
            folders: shards.into_values().collect(),
            left_out,
        })
    }
}

/// What was taken out of the experiment must not block the merge of the rest. It is merged only if
/// every shard has it finished, with one number of trials.
fn given_up(shards: &[(PathBuf, Manifest)]) -> Result<BTreeSet<String>> {
    let mut given_up = BTreeSet::new();
    let mut holders: BTreeMap<(String, u64), usize> = BTreeMap::new();
    for (dir, Manifest { plan, .. }) in shards {
        let aside = plan.only(|label| plan.set_aside.contains(label));
        given_up.extend(
            shortfalls(dir, &aside)?
                .into_iter()
                .map(|(label, _)| label.to_owned()),
        );
        let cases = aside
            .cases
            .into_iter()
            .map(|case| (case.label.clone(), case.trials));
        for work in cases.chain(aside.enumerations.into_iter().map(|e| (e.label, e.pieces))) {
            *holders.entry(work).or_default() += 1;
        }
    }
    holders.retain(|_, count| *count < shards.len());
    given_up.extend(holders.into_keys().map(|(label, _)| label));
    Ok(given_up)
}

/// Why `plan` is no shard of the experiment that `model` is a shard of.
fn difference(plan: &Plan, model: &Plan) -> Option<String> {
    if plan.shard.of != model.shard.of {
        return Some(format!(
            "it is shard {}, not one of {}",
            plan.shard, model.shard.of
        ));
    }
    let work = |plan: &Plan| -> Vec<String> {
        let cases = plan
            .cases
            .iter()
            .map(|c| format!("{} trials of {}", c.trials, c.label));
        let mut work: Vec<_> = cases
            .chain(plan.enumerations.iter().map(|e| e.label.clone()))
            .collect();
        work.sort_unstable();
        work
    };
    let (has, wants) = (work(plan), work(model));
    let lone = |these: &[String], those: &[String]| {
        these
            .iter()
            .find(|item| those.binary_search(item).is_err())
            .cloned()
    };
    let (shard, model) = (plan.shard, model.clone());
    let model = &Plan { shard, ..model };
    top_up::conflict(plan, model)
        .or_else(|| (plan.columns != model.columns).then(|| "it has other columns".to_owned()))
        .or_else(|| {
            (plan.best_known != model.best_known)
                .then(|| "it has other best known values".to_owned())
        })
        .or_else(|| lone(&has, &wants).map(|item| format!("only it has {item}")))
        .or_else(|| lone(&wants, &has).map(|item| format!("it lacks {item}")))
        .or_else(|| (plan.claims != model.claims).then(|| "it has other claims".to_owned()))
}

/// Each label that `plan` asks for and the folder has not finished, with how far it has come.
pub(super) fn shortfalls<'a>(dir: &Path, plan: &'a Plan) -> Result<Vec<(&'a str, String)>> {
    let mut shortfalls = Vec::new();
    for case in &plan.cases {
        let rows = TrialFile::new(dir, plan, case).rows()?;
        let wanted = plan.shard.share(case.trials);
        if rows < wanted {
            shortfalls.push((&*case.label, format!("has {rows} of {wanted} trials")));
        }
    }
    for enumeration in &plan.enumerations {
        if counts::read(dir, enumeration)?.is_none() {
            shortfalls.push((&*enumeration.label, "is not counted".to_owned()));
        }
    }
    Ok(shortfalls)
}
