//! Exhaustive search, cut into numbered pieces that any thread or shard can take.

use std::ops::RangeInclusive;

use super::{Interrupted, Refusal, Watch};
use crate::simd::Isa;

/// Counts the solutions of one size by first cell.
pub(crate) trait Counter: Send + Sync {
    /// The values of the first cell, in the order of the counts.
    fn first_cells(&self) -> RangeInclusive<u32>;

    /// How many pieces there are. Result folders record pieces by number, so the cut depends on
    /// the problem, n and the revision alone.
    fn pieces(&self) -> u64;

    /// Adds what this piece stands for to `counts`, which has a place for each first cell.
    fn count(&self, piece: u64, counts: &mut [u64], watch: &Watch<'_>) -> Result<(), Interrupted>;
}

/// A problem that `[[enumeration]]` can name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Enumerable {
    pub(crate) problem: &'static str,
    /// Raised if the cut into pieces changes.
    pub(crate) revision: u32,
    /// Refuses a size, at no cost, with the reason.
    pub(crate) validate: fn(usize) -> Result<(), Refusal>,
    /// Builds the tables for a valid size.
    pub(crate) counter: fn(usize, Isa) -> Box<dyn Counter>,
}
