use proptest::prelude::*;

use super::*;
use crate::algorithm::testing::seeded;
use crate::simd::{Isa, Job};

#[derive(Clone, Copy)]
struct MeetsOnce(u32);

impl Sieve for MeetsOnce {
    #[inline(always)]
    fn passes<S: Words>(self, simd: S, words: S::Vector) -> Mask {
        simd.meet_once(words, simd.splat(self.0))
    }
}

/// Appends `copies` sevens, then the words that share one bit with `bits`.
struct PushThenSift<'a> {
    copies: usize,
    words: &'a List,
    bits: u32,
}

impl<S: Words> Job<S, Vec<u32>> for PushThenSift<'_> {
    #[inline(always)]
    fn run(self, simd: S) -> Vec<u32> {
        let mut list = List::default();
        while list.len() < self.copies {
            list.push(simd, simd.splat(7), self.copies - list.len());
        }
        list.sift(simd, self.words, MeetsOnce(self.bits));
        list.to_vec()
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_list_keeps_what_passes_in_order(
        copies in 0..40_usize,
        words in prop::collection::vec(any::<u32>(), 0..100),
        (low, high) in (0..32_u32, 0..32_u32),
    ) {
        let bits = 1_u32 << low | 1_u32 << high;
        let mut expected = vec![7; copies];
        expected.extend(words.iter().filter(|&&word| (word & bits).count_ones() == 1));
        let words = &List::from(words);
        for isa in Isa::available() {
            prop_assert_eq!(&isa.run(PushThenSift { copies, words, bits }), &expected);
        }
    }
}
