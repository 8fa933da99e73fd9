//! Counts the ways to fill the open columns of a board by meeting in the middle.
//!
//! A left and a right half make a solution if they take complementary sets of rows and share no
//! diagonal. There are far fewer halves than a backtracking search has nodes, and testing a pair
//! of them takes one lane of a vector.

use super::halves::{NextColumn, SETS_PER_POLL, Side, pad, room, sets};
use super::numbering::Column;
use crate::algorithm::{Interrupted, Watch};
use crate::simd::Job;
use crate::simd::words::Words;

/// One thread's memory. Asking the system for it afresh would take up to a third of the time.
#[derive(Default)]
pub(super) struct Scratch {
    left: Side,
    right: Side,
    lefts: Vec<u32>,
    rights: Vec<u32>,
}

/// Counts the ways to put a queen in each of two or more columns, which go from left to right.
pub(super) struct Meeting<'a> {
    pub(super) columns: &'a [Column],
    pub(super) scratch: &'a mut Scratch,
    pub(super) watch: &'a Watch<'a>,
}

impl<S: Words> Job<S, Result<u64, Interrupted>> for Meeting<'_> {
    #[inline(always)]
    fn run(self, simd: S) -> Result<u64, Interrupted> {
        let Scratch {
            left,
            right,
            lefts,
            rights,
        } = self.scratch;
        let (columns, watch) = (self.columns, self.watch);
        let (width, middle) = (columns.len(), columns.len() / 2);
        let from_right = Vec::from_iter(columns[middle + 1..].iter().rev().map(Column::turned));
        left.fill(simd, &columns[..middle - 1], width, lefts, watch)?;
        right.fill(simd, &from_right, width, lefts, watch)?;
        // Whole halves are the most numerous, so they are made for one set of rows at a time.
        let last_left = NextColumn::new(&columns[middle - 1]);
        let last_right = NextColumn::new(&columns[middle].turned());
        let lefts = room(lefts, 0, left.most_extensions());
        let rights = room(rights, 0, right.most_extensions());
        let mut found = 0;
        for (number, rows) in sets(width, middle).enumerate() {
            if number % SETS_PER_POLL == 0 {
                watch.poll()?;
            }
            let others = rows ^ ((1 << width) - 1);
            let left_len = left.extend(simd, &last_left, rows, lefts);
            let right_len = right.extend(simd, &last_right, others, rights);
            let (short, long, long_len) = if left_len < right_len {
                (&lefts[..left_len], &mut *rights, right_len)
            } else {
                (&rights[..right_len], &mut *lefts, left_len)
            };
            found += disjoint_pairs(simd, short, long, long_len);
        }
        Ok(found)
    }
}

/// How many pairs of a word in `short` and one of the first `unpadded` in `long` share no bit.
#[inline(always)]
fn disjoint_pairs<S: Words>(simd: S, short: &[u32], long: &mut [u32], unpadded: usize) -> u64 {
    let padded = pad(long, unpadded, 0, S::LANES);
    let mut rest = &long[..padded];
    let spare = rest.len() - unpadded;
    let mut found = 0;
    while let Some(block) = rest.split_off(..4 * S::LANES) {
        found += misses::<S, 4>(simd, block, short);
    }
    if let Some(block) = rest.split_off(..2 * S::LANES) {
        found += misses::<S, 2>(simd, block, short);
    }
    if !rest.is_empty() {
        found += misses::<S, 1>(simd, rest, short);
    }
    // Each empty word of the padding has missed them all.
    found - (spare * short.len()) as u64
}

/// How many pairs of a word in `block` and one in `words` share no bit.
#[inline(always)]
fn misses<S: Words, const VECTORS: usize>(simd: S, block: &[u32], words: &[u32]) -> u64 {
    let mut vectors = [simd.splat(0); VECTORS];
    for (at, vector) in vectors.iter_mut().enumerate() {
        *vector = simd.load(block, at * S::LANES);
    }
    simd.count_misses(vectors, words).into()
}
