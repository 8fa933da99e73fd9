//! What run.json knows of a case's trials that their rows do not show.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::algorithm::Mark;

/// Each set and map is keyed by the label of the case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Marks {
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    unchecked: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    overtime: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    unflushed: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    retried: BTreeMap<String, u64>,
    /// Whether its first sitting had timed rivals take turns. Before 0.1.2 none did.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) took_turns: bool,
    /// The sittings that made a case's timed trials. A case that is not here has only the first.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    timed_in: BTreeMap<String, BTreeSet<usize>>,
}

impl Marks {
    /// Whether any trial of the case has this mark.
    pub(crate) fn has(&self, label: &str, mark: Mark) -> bool {
        match mark {
            Mark::Unchecked => self.unchecked.contains(label),
            Mark::Overtime => self.overtime.contains(label),
            Mark::Unflushed => self.unflushed.contains(label),
        }
    }

    /// Returns how many cases have the mark now.
    pub(super) fn add(&mut self, label: &str, mark: Mark) -> usize {
        let cases = match mark {
            Mark::Unchecked => &mut self.unchecked,
            Mark::Overtime => &mut self.overtime,
            Mark::Unflushed => &mut self.unflushed,
        };
        cases.insert(label.to_owned());
        cases.len()
    }

    /// How many crashed trials of the case `--retry-crashed` has made again.
    pub(crate) fn retried(&self, label: &str) -> u64 {
        self.retried.get(label).copied().unwrap_or(0)
    }

    pub(super) fn add_retried(&mut self, label: &str, trials: u64) {
        let all = self.retried(label).saturating_add(trials);
        if all > 0 {
            self.retried.insert(label.to_owned(), all);
        }
    }

    /// The places among run.json's sittings of those that timed the case. Two cases of a folder
    /// took turns only if theirs are the same.
    pub(crate) fn timed_in(&self, label: &str) -> BTreeSet<usize> {
        self.timed_in.get(label).cloned().unwrap_or([0].into())
    }

    pub(super) fn set_timed_in(&mut self, label: &str, sittings: BTreeSet<usize>) {
        match sittings.iter().all(|&sitting| sitting == 0) {
            true => self.timed_in.remove(label),
            false => self.timed_in.insert(label.to_owned(), sittings),
        };
    }

    /// Combines the shards' marks for one case. Each shard comes with the index that each of its
    /// sittings has there.
    pub(super) fn merge(&mut self, label: &str, shards: &[(&Self, Vec<usize>)]) {
        self.took_turns = shards.iter().all(|(shard, _)| shard.took_turns);
        self.retried.remove(label);
        let mut sittings = BTreeSet::new();
        for (shard, places) in shards {
            for mark in Mark::ALL.into_iter().filter(|&mark| shard.has(label, mark)) {
                self.add(label, mark);
            }
            self.add_retried(label, shard.retried(label));
            let timed_in = shard.timed_in(label);
            sittings.extend(timed_in.iter().filter_map(|&at| places.get(at)));
        }
        if shards.iter().any(|(shard, _)| !shard.timed_in.is_empty()) {
            self.set_timed_in(label, sittings);
        }
    }
}
