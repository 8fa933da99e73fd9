//! The words of many tries: a row for each word of the plan, a column for each try.

use crate::random::block::{Block, QUARTERS, WordDraws, WordPlan, quarter};
use crate::simd::bytes::{Lanes, MAX_BATCH, Words, batch_size};

/// The first stage pauses at this many survivors. With the few still on their way, they nearly fill
/// whole batches.
pub(super) const ENOUGH: usize = 4 * MAX_BATCH - 32;
/// Room for those, for two more batches in which every try survives, and for leftovers.
pub(super) const COLUMNS: usize = 6 * MAX_BATCH + 32;

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct WordRow(pub(super) [u16; COLUMNS]);

impl WordRow {
    pub(super) const EMPTY: Self = Self([0; COLUMNS]);

    /// For each word of the batch at column `first`, a number that is below `limit` if `draws`
    /// reject the word; and only then, if they reject at least `limit` values.
    #[inline(always)]
    pub(super) fn margin<L: Lanes>(
        &self,
        simd: L,
        first: usize,
        draws: WordDraws,
        limit: u16,
    ) -> Words<L> {
        let rest = Words::load(simd, &self.0[first..]).multiply(draws.product);
        rest.saturating_sub(draws.rejected.saturating_sub(limit))
    }

    /// Replaces the rejected words of the batch at column `first`, in the row of word `index`.
    #[inline(always)]
    pub(super) fn mend<L: Lanes>(
        &mut self,
        simd: L,
        first: usize,
        block: &Block,
        index: usize,
        draws: WordDraws,
        place_of: impl Fn(usize) -> u16,
    ) {
        if draws.rejected == 0 {
            return;
        }
        for lane in set_bits(self.margin(simd, first, draws, 1).narrow().zeros()) {
            self.0[first + lane] = block.replacement(place_of(lane), index, draws);
        }
    }
}

/// The tries that outlived the first stage, packed in rising order. Columns past `count` hold
/// leftovers, whose results mean nothing.
pub(super) struct Survivors {
    pub(super) count: usize,
    pub(super) places: Box<WordRow>,
    pub(super) rows: Vec<WordRow>,
    /// The latest hash of each try in the batch that is being dealt. It holds four tail words.
    hashes: Box<Hashes>,
}

#[repr(align(64))]
struct Hashes([u64; MAX_BATCH]);

impl Survivors {
    pub(super) fn new(plan: &WordPlan) -> Self {
        Self {
            count: 0,
            places: Box::new(WordRow::EMPTY),
            rows: vec![WordRow::EMPTY; plan.words.len()],
            hashes: Box::new(Hashes([0; MAX_BATCH])),
        }
    }

    /// Readies word `index` for the batch at column `first`. Call it for each in turn.
    #[inline(always)]
    pub(super) fn deal<L: Lanes>(
        &mut self,
        simd: L,
        plan: &WordPlan,
        block: &Block,
        first: usize,
        index: usize,
    ) {
        let places = &self.places.0[first..][..batch_size::<L>()];
        if let Some(tail) = index.checked_sub(plan.head) {
            let hashes = &mut self.hashes.0[..batch_size::<L>()];
            if tail.is_multiple_of(QUARTERS) {
                for (hash, &place) in hashes.iter_mut().zip(places) {
                    *hash = block.tail(place, tail / QUARTERS);
                }
            }
            let words = &mut self.rows[index].0[first..][..batch_size::<L>()];
            for (word, &hash) in words.iter_mut().zip(&*hashes) {
                *word = quarter(hash, tail % QUARTERS);
            }
        }
        self.rows[index].mend(simd, first, block, index, plan.words[index], |lane| {
            places[lane]
        });
    }
}

/// The positions of the set bits, in rising order.
#[inline(always)]
pub(super) fn set_bits(mut mask: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}
