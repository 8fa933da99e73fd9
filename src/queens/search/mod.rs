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

pub(crate) use hill_climb::HillClimb;
pub(crate) use min_conflicts::MinConflicts;
pub(crate) use swap::Swap;

/// The largest n of the two searches that take linear time. A worker then needs up to about 1 GB.
const LARGEST_BOARD: usize = 30_000_000;
