//! A sample's rows, each trial once: a copy of a trial is no further evidence.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use hashbrown::HashTable;

/// The most that the chance may be of taking any honest rows for a copy.
const COINCIDENCE: f64 = 1e-6;
/// So many stretches are remembered. A copy in a longer file must be longer in step to be found.
const REMEMBERED: usize = 1 << 16;

/// Rows in the order of their file.
#[derive(Default)]
pub(super) struct SampleRows {
    pub(super) counts: Vec<u64>,
    pub(super) solved: Vec<bool>,
    /// A hash of each row's identity and count, if the rows have identities.
    marks: Vec<u64>,
    last: Option<(u64, u64)>,
    /// While identities rise, none can have come before.
    has_fallen: bool,
}

impl SampleRows {
    /// `identity` is the seed and the trial's number.
    #[inline]
    pub(super) fn push(&mut self, count: u64, solved: bool, identity: Option<(u64, u64)>) {
        self.counts.push(count);
        self.solved.push(solved);
        if identity.is_some() {
            self.has_fallen |= identity <= std::mem::replace(&mut self.last, identity);
            let hasher = BuildHasherDefault::<DefaultHasher>::default();
            self.marks.push(hasher.hash_one((identity, count)));
        }
    }

    /// Drops the rows that repeat earlier ones. Returns the first one's place, and their number.
    pub(super) fn drop_copies(&mut self) -> Option<(usize, usize)> {
        let mut is_copy = vec![false; self.counts.len()];
        let marks = std::mem::take(&mut self.marks);
        if marks.len() == is_copy.len() {
            if !self.has_fallen {
                return None;
            }
            let mut seen = HashSet::new();
            is_copy = marks.into_iter().map(|mark| !seen.insert(mark)).collect();
        }
        for copy in copied_stretches(&self.counts) {
            is_copy[copy].fill(true);
        }
        let first = is_copy.iter().position(|&is_copy| is_copy)?;
        let (mut a, mut b) = (is_copy.iter(), is_copy.iter());
        self.counts.retain(|_| a.next() == Some(&false));
        self.solved.retain(|_| b.next() == Some(&false));
        Some((first, is_copy.len() - self.counts.len()))
    }
}

/// The stretches of counts that repeat an earlier one for longer than chance allows.
fn copied_stretches(counts: &[u64]) -> Vec<Range<usize>> {
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
    let Some(length) = telling_length(counts) else {
        return Vec::new();
    };
    let leaving = (0..length).fold(1, |power: u64, _| power.wrapping_mul(BASE));
    let stride = counts.len().div_ceil(REMEMBERED);
    let (mut starts, mut copies) = (HashTable::<(u64, usize)>::new(), Vec::new());
    let (mut hash, mut free) = (0_u64, 0);
    for (last, &count) in counts.iter().enumerate() {
        let left = last.checked_sub(length).map_or(0, |at| counts[at]);
        hash =
            (hash.wrapping_mul(BASE).wrapping_add(count)).wrapping_sub(left.wrapping_mul(leaving));
        let Some(at) = (last + 1).checked_sub(length).filter(|&at| at >= free) else {
            continue;
        };
        let stretch = &counts[at..=last];
        let mixed = hash.wrapping_mul(BASE).rotate_left(32);
        match starts.find(mixed, |start| start.0 == mixed) {
            Some(&(_, first)) if first + length <= at && is_unsorted(stretch) => {
                let repeats = |row: &usize| counts[*row] == counts[row - (at - first)];
                let ahead = (at..counts.len()).take_while(repeats).count();
                if ahead >= length {
                    let behind = (free.max(at - first)..at).rev().take_while(repeats).count();
                    free = at + ahead;
                    copies.push(at - behind..free);
                }
            }
            None if at % stride == 0 => {
                _ = starts.insert_unique(mixed, (mixed, at), |start| start.0)
            }
            _ => {}
        }
    }
    copies
}

/// The length at which no two stretches of independent counts like these are equal, if two fit.
fn telling_length(counts: &[u64]) -> Option<usize> {
    let mut some = Vec::from_iter(counts.iter().step_by(counts.len() / 4096 + 1));
    some.sort_unstable();
    let share = |same: &[&u64]| same.len() as f64 / some.len() as f64;
    let equal: f64 = some
        .chunk_by(PartialEq::eq)
        .map(|same| share(same).powi(2))
        .sum();
    let rows = counts.len() as f64;
    let length = ((COINCIDENCE / (rows * rows)).ln() / equal.ln()).ceil();
    (equal < 1.0 && 2.0 * length <= rows).then_some(length as usize)
}

/// Sorted batches have long stretches in common, and are no copies.
fn is_unsorted(counts: &[u64]) -> bool {
    let pairs = || counts.windows(2);
    pairs().filter(|two| two[0] < two[1]).nth(1).is_some()
        && pairs().filter(|two| two[0] > two[1]).nth(1).is_some()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::algorithm::testing::seeded;

    fn distinct(counts: &[u64]) -> Vec<u64> {
        let mut rows = SampleRows::default();
        counts
            .iter()
            .for_each(|&count| rows.push(count, true, None));
        rows.drop_copies();
        rows.counts
    }

    fn geometric(chance: f64, rows: Range<usize>) -> impl Strategy<Value = Vec<u64>> {
        let tries = (1e-12..1.0).prop_map(move |u: f64| 1 + (u.ln() / (1.0 - chance).ln()) as u64);
        prop::collection::vec(tries, rows)
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn honest_rows_stay_in_any_order(
            mut counts in prop_oneof![geometric(0.94, 1..600), geometric(0.14, 1..600)]
        ) {
            prop_assert_eq!(&distinct(&counts), &counts);
            counts.chunks_mut(100).for_each(<[u64]>::sort_unstable);
            prop_assert_eq!(&distinct(&counts), &counts);
        }

        #[test]
        fn a_copy_goes_wherever_it_stands(a in geometric(1e-6, 0..50), b in geometric(1e-6, 30..50)) {
            prop_assert_eq!(&distinct(&b.repeat(3)), &b);
            let once = [&b[..], &a].concat();
            prop_assert_eq!(&distinct(&[&b[..], &b, &a].concat()), &once);
            prop_assert_eq!(&distinct(&[&b[..], &a, &b[5..]].concat()), &once);
        }
    }
}
