//! Shares shards out among tasks, and tasks among arrays.

use crate::text::ranges;

/// The controller refuses an `--array` of more bytes, whatever its configuration.
const LONGEST_INDEX_LIST: usize = 4096;
/// Slurm's manual warns against calling sbatch in a loop.
const MOST_ARRAYS: u64 = 100;

/// The tasks of one call of sbatch.
#[derive(Debug)]
pub(super) enum Array {
    /// A task for each shard, whose index is the shard's number less `offset`.
    Plain { offset: u64, shards: Vec<u64> },
    /// The shards of task 1, task 2 and so on.
    Folded(Vec<Vec<u64>>),
    /// The shards of one job, on a cluster that has no arrays.
    Lone(Vec<u64>),
}

impl Array {
    pub(super) fn indices(&self) -> Vec<u64> {
        match self {
            Self::Plain { offset, shards } => shards.iter().map(|shard| shard - offset).collect(),
            Self::Folded(tasks) => (1..=tasks.len() as u64).collect(),
            Self::Lone(_) => Vec::new(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct TaskLayout {
    pub(super) arrays: Vec<Array>,
    /// The most shards that any one task runs.
    pub(crate) most_shards: usize,
}

impl TaskLayout {
    /// `shards` are in order. Indices start at 1, so a `last_index` of 0 means no arrays.
    pub(super) fn new(shards: &[u64], last_index: u64, most_tasks: u64) -> Self {
        let most_tasks = most_tasks.clamp(1, last_index.max(1).saturating_mul(MOST_ARRAYS));
        let most_shards = shards.len().div_ceil(most_tasks as usize).max(1);
        let offset = |shard: u64| (shard - 1) / last_index * last_index;
        let plain = || shards.chunk_by(|&a, &b| offset(a) == offset(b));
        let tasks = || shards.chunks(most_shards).map(<[u64]>::to_vec);
        // Scattered shards make a long list. Folded tasks are numbered in one range.
        let is_short = |shards: &[u64]| ranges(shards).len() <= LONGEST_INDEX_LIST;
        let arrays = if last_index == 0 {
            tasks().map(Array::Lone).collect()
        } else if most_shards == 1 && plain().count() as u64 <= MOST_ARRAYS && plain().all(is_short)
        {
            let array = |shards: &[u64]| Array::Plain {
                offset: offset(shards[0]),
                shards: shards.to_vec(),
            };
            plain().map(array).collect()
        } else {
            let tasks: Vec<_> = tasks().collect();
            let arrays = tasks.chunks(last_index as usize);
            arrays.map(|tasks| Array::Folded(tasks.to_vec())).collect()
        };
        Self {
            arrays,
            most_shards,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn scattered_shards_keep_a_task_each_and_a_short_index_list() {
        for (count, last_index) in [(10, 100_000), (1000, 100_000), (30_000, 20_000)] {
            let shards: Vec<u64> = (0..count).map(|at| 10_000 + 3 * at).collect();
            let layout = TaskLayout::new(&shards, last_index, u64::MAX);
            let lists: Vec<Vec<u64>> = layout.arrays.iter().map(Array::indices).collect();
            assert!(lists.iter().all(|list| ranges(list).len() <= 4096));
            assert_eq!(
                (lists.concat().len(), layout.most_shards),
                (shards.len(), 1)
            );
            assert_eq!(lists[0] == shards, count == 10);
        }
    }

    proptest! {
        #![proptest_config(crate::algorithm::testing::seeded(256))]

        #[test]
        fn every_shard_runs_once_and_no_limit_is_passed(
            shards in proptest::collection::btree_set(1..2000u64, 0..300),
            last_index in 0..12u64,
            most_tasks in 1..400u64,
        ) {
            let shards: Vec<u64> = shards.into_iter().collect();
            let layout = TaskLayout::new(&shards, last_index, most_tasks);
            let tasks: Vec<Vec<u64>> = layout.arrays.iter().flat_map(|array| match array {
                Array::Plain { shards, .. } => shards.iter().map(|&shard| vec![shard]).collect(),
                Array::Folded(tasks) => tasks.clone(),
                Array::Lone(shards) => vec![shards.clone()],
            }).collect();
            prop_assert_eq!(tasks.concat(), shards);
            prop_assert!(tasks.len() as u64 <= most_tasks);
            prop_assert!(tasks.iter().all(|task| task.len() <= layout.most_shards));
            prop_assert!(layout.arrays.len() as u64 <= MOST_ARRAYS);
            let mut indices = layout.arrays.iter().flat_map(Array::indices);
            prop_assert!(indices.all(|index| (1..=last_index).contains(&index)));
        }
    }
}
