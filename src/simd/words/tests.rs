use std::array::from_fn;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::*;
use crate::simd::{Isa, Job};

#[derive(Clone, Copy)]
struct MeetsOnce(u32);

impl Sieve for MeetsOnce {
    #[inline(always)]
    fn passes<S: Words>(self, simd: S, words: S::Vector) -> S::Mask {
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

#[test]
fn a_list_keeps_what_passes_in_order() {
    let mut random = SplitMix64::seed_from_u64(1);
    for (copies, length) in (0..40).flat_map(|copies| (0..100).map(move |n| (copies, n))) {
        let words = Vec::from_iter((0..length).map(|_| random.next_u32()));
        let bits = 1 << (random.next_u32() % 32) | 1 << (random.next_u32() % 32);
        let mut expected = vec![7; copies];
        expected.extend(
            words
                .iter()
                .filter(|&&word| (word & bits).count_ones() == 1),
        );
        let words = &List::from(words);
        for isa in Isa::available() {
            assert_eq!(
                isa.run(PushThenSift {
                    copies,
                    words,
                    bits
                }),
                expected
            );
        }
    }
}

struct Check(SplitMix64);

impl<S: Words> Job<S, ()> for Check {
    fn run(mut self, simd: S) {
        // About four bits a word, so that two words miss about as often as they meet.
        let mut sparse = || (0..3).fold(u32::MAX, |word, _| word & self.0.next_u32());
        let [a, b]: [[u32; MOST_LANES]; 2] = from_fn(|_| from_fn(|_| sparse()));
        let (x, y) = (simd.load(&a, 0), simd.load(&b, 0));
        let pairs = || a.into_iter().zip(b).take(S::LANES);
        let words = |vector, len| {
            let mut words = [0; MOST_LANES];
            simd.store(&mut words, 0, vector);
            words[..len].to_vec()
        };
        let is = |vector, each: fn(u32, u32) -> u32| {
            assert_eq!(
                words(vector, S::LANES),
                Vec::from_iter(pairs().map(|(a, b)| each(a, b)))
            );
        };
        is(simd.and(x, y), |a, b| a & b);
        is(simd.or(x, y), |a, b| a | b);
        is(simd.xor(x, y), |a, b| a ^ b);
        is(simd.without(x, y), |a, b| a & !b);
        is(simd.subtract(x, y), u32::wrapping_sub);
        let bits = simd.and(y, simd.splat(31));
        is(simd.shift_up(x, bits), u32::wrapping_shl);
        is(simd.shift_down(x, bits), u32::wrapping_shr);

        let keeps = |mask: S::Mask, test: fn(u32) -> bool| {
            for first in 0..=MOST_LANES + 1 {
                let mask = mask & simd.first(first);
                let kept = pairs().take(first).filter(|(a, b)| test(a & b));
                let kept = Vec::from_iter(kept.map(|(a, _)| a));
                assert_eq!(words(simd.pack(x, mask), mask.count()), kept);
            }
        };
        keeps(simd.meet(x, y), |shared| shared != 0);
        keeps(simd.miss(x, y), |shared| shared == 0);
        keeps(simd.meet_once(x, y), u32::is_power_of_two);

        let block = pairs().flat_map(|(a, b)| [a, b]);
        let misses = block.map(|word| b.iter().filter(|&other| word & other == 0).count());
        assert_eq!(
            simd.count_misses([x, y], &b) as usize,
            misses.sum::<usize>()
        );
    }
}

#[test]
fn every_instruction_set_agrees_with_the_definitions() {
    for isa in Isa::available() {
        for seed in 0..300 {
            isa.run(Check(SplitMix64::seed_from_u64(seed)));
        }
    }
}
