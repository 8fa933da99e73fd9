//! Local search for N-queens.

mod choose;
mod hill_climb;
mod lines;
mod min_conflicts;
mod start;
mod swap;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use crate::algorithm::Entry;

/// The largest n of the two searches that take linear time. A worker then needs up to about 1 GB.
const LARGEST_BOARD: usize = 30_000_000;

pub(crate) fn entries() -> Vec<Entry> {
    vec![
        Entry::fast::<hill_climb::HillClimb>(),
        Entry::plain::<min_conflicts::MinConflicts>(),
        Entry::plain::<swap::Swap>(),
    ]
}
