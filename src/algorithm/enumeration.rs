//! Exhaustive search, cut into numbered pieces that any thread or shard can take.

use std::ops::RangeInclusive;

use super::{Interrupted, ProblemEntry, Refusal, Watch};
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

/// Adds one set of counts by first cell to another.
pub(crate) fn add_counts(sums: &mut [u64], counts: &[u64]) {
    for (sum, count) in sums.iter_mut().zip(counts) {
        *sum = sum.saturating_add(*count);
    }
}

/// Lists the solutions of one size in lexicographic order of their cells.
///
/// A piece is all the solutions that share a prefix. Prefixes are long enough that a piece takes
/// milliseconds and fits in about a megabyte, however many solutions there are in all.
pub(crate) trait Lister: Send + Sync {
    /// How many cells a solution has.
    fn cells(&self) -> usize;

    /// How many cells a piece fixes: at least one.
    fn prefix_length(&self) -> usize;

    /// The values that may follow the start of a prefix, as a set of bits. It may hold values that
    /// lead to no solution.
    fn next_values(&self, start: &[u32]) -> u32;

    /// The solutions that begin with `prefix`, in order, one after another.
    fn list(&self, prefix: &[u32], watch: &Watch<'_>) -> Result<Vec<u32>, Interrupted>;
}

/// Finds the same solutions as a [`Lister`] many times faster, but in no order. A sweep is all the
/// pieces, and takes seconds however few solutions are wanted.
pub(crate) trait Sweeper: Send + Sync {
    fn pieces(&self) -> u64;

    /// The wanted solutions of one piece, which takes milliseconds.
    fn find(&self, piece: u64, wanted: RangeInclusive<Packed>) -> Vec<Packed>;
}

/// A solution of up to 25 cells below 32, with the first in the highest bits. So the order of the
/// numbers is the lexicographic order of the cells.
pub(crate) type Packed = u128;

pub(crate) const CELL_BITS: usize = 5;

#[inline(always)]
pub(crate) fn pack(cells: impl IntoIterator<Item = u32>) -> Packed {
    let append = |packed, cell| packed << CELL_BITS | Packed::from(cell);
    cells.into_iter().fold(0, append)
}

pub(crate) fn unpack(mut packed: Packed, cells: &mut [u32]) {
    for cell in cells.iter_mut().rev() {
        *cell = packed as u32 % (1 << CELL_BITS);
        packed >>= CELL_BITS;
    }
}

/// The solutions of so many cells that begin with `prefix`.
pub(crate) fn beginning_with(prefix: &[u32], cells: usize) -> RangeInclusive<Packed> {
    let open_bits = CELL_BITS * (cells - prefix.len());
    let least = pack(prefix.iter().copied()) << open_bits;
    least..=least + ((1 << open_bits) - 1)
}

/// The prefixes of a [`Lister`] in order. There can be too many to count, so each is made on demand.
pub(crate) struct Prefixes<'a> {
    lister: &'a dyn Lister,
    prefix: Vec<u32>,
    /// For each cell of `prefix`, and the one after them, the values still to come.
    untried: Vec<u32>,
}

impl<'a> Prefixes<'a> {
    /// All prefixes, or only those with this first cell.
    pub(crate) fn new(lister: &'a dyn Lister, first_cell: Option<u32>) -> Self {
        let firsts = members(lister.next_values(&[]));
        let firsts = firsts.filter(|&value| first_cell.is_none_or(|first| first == value));
        Self {
            lister,
            prefix: Vec::new(),
            untried: vec![set_of(firsts)],
        }
    }
}

impl Iterator for Prefixes<'_> {
    type Item = Vec<u32>;

    fn next(&mut self) -> Option<Vec<u32>> {
        loop {
            let untried = self.untried.last_mut()?;
            let Some(value) = members(*untried).next() else {
                self.untried.pop();
                self.prefix.pop();
                continue;
            };
            *untried ^= 1 << value;
            if self.prefix.len() + 1 == self.lister.prefix_length() {
                return Some([&self.prefix[..], &[value]].concat());
            }
            self.prefix.push(value);
            self.untried.push(self.lister.next_values(&self.prefix));
        }
    }
}

/// Which solutions an enumeration keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    All,
    /// The lexicographically least of each class under rotation and reflection.
    Distinct,
}

/// A problem that `enumerate` and `[[enumeration]]` can name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Enumerable {
    pub(crate) problem: ProblemEntry,
    /// Raised if the cut into pieces changes.
    pub(crate) revision: u32,
    /// Refuses a size, at no cost, with the reason.
    pub(crate) validate: fn(usize) -> Result<(), Refusal>,
    /// Builds the tables for a valid size.
    pub(crate) counter: fn(usize, Isa) -> Box<dyn Counter>,
    /// Like `counter`, for [`Keep::Distinct`].
    pub(crate) distinct_counter: fn(usize, Isa) -> Box<dyn Counter>,
    pub(crate) lister: fn(usize, Keep) -> Box<dyn Lister>,
    /// Gives a sweeper only for a size whose long listings are quicker that way.
    pub(crate) sweeper: fn(usize, Keep, Isa) -> Option<Box<dyn Sweeper>>,
    /// About the most bytes that one thread takes to count this size.
    pub(crate) memory: fn(usize) -> u64,
    /// The largest size that one core counts in seconds.
    pub(crate) largest_quick_count: usize,
}

/// The members of a set of bits, least first.
#[inline(always)]
pub(crate) fn members(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let least = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        least
    })
}

/// The set of bits that holds these values, all below 32.
pub(crate) fn set_of(values: impl IntoIterator<Item = u32>) -> u32 {
    values.into_iter().fold(0, |set, value| set | 1 << value)
}

/// Whole enumerations on the calling thread.
#[cfg(test)]
pub(crate) mod testing {
    use super::*;

    pub(crate) fn count(counter: &dyn Counter, pieces: impl IntoIterator<Item = u64>) -> Vec<u64> {
        let mut counts = vec![0; counter.first_cells().count()];
        for piece in pieces {
            counter.count(piece, &mut counts, &Watch::never()).unwrap();
        }
        counts
    }

    pub(crate) fn count_all(counter: &dyn Counter) -> Vec<u64> {
        count(counter, 0..counter.pieces())
    }

    pub(crate) fn list(
        lister: &dyn Lister,
        first_cell: Option<u32>,
    ) -> impl Iterator<Item = Vec<u32>> {
        Prefixes::new(lister, first_cell).flat_map(|prefix| {
            let cells = lister.list(&prefix, &Watch::never()).unwrap();
            Vec::from_iter(cells.chunks(lister.cells()).map(<[u32]>::to_vec))
        })
    }

    pub(crate) fn by_first_cell(solutions: &[Vec<u32>], cells: RangeInclusive<u32>) -> Vec<u64> {
        let count = |cell| {
            solutions
                .iter()
                .filter(|solution| solution[0] == cell)
                .count() as u64
        };
        cells.map(count).collect()
    }
}
