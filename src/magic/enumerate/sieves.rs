//! Tests of lines, which are sets of values, against other lines.

use crate::simd::Job;
use crate::simd::words::{List, Sieve, Words};

/// Shares no value with this set.
#[derive(Clone, Copy)]
pub(super) struct Misses(pub(super) u32);

impl Sieve for Misses {
    #[inline(always)]
    fn passes<S: Words>(self, simd: S, lines: S::Vector) -> S::Mask {
        simd.miss(lines, simd.splat(self.0))
    }
}

/// Shares exactly one value with this set.
#[derive(Clone, Copy)]
pub(super) struct MeetsOnce(pub(super) u32);

impl Sieve for MeetsOnce {
    #[inline(always)]
    fn passes<S: Words>(self, simd: S, lines: S::Vector) -> S::Mask {
        simd.meet_once(lines, simd.splat(self.0))
    }
}

/// Shares a value with each of these sets.
#[derive(Clone, Copy)]
pub(super) struct MeetsAll<'a>(pub(super) &'a [u32]);

impl Sieve for MeetsAll<'_> {
    #[inline(always)]
    fn passes<S: Words>(self, simd: S, lines: S::Vector) -> S::Mask {
        let mut passes = simd.first(S::LANES);
        for &set in self.0 {
            passes = passes & simd.meet(lines, simd.splat(set));
        }
        passes
    }
}

/// Makes the last list of the lines in the first that pass.
pub(super) struct Sift<'a, T>(pub(super) &'a List, pub(super) T, pub(super) &'a mut List);

impl<S: Words, T: Sieve> Job<S, ()> for Sift<'_, T> {
    #[inline(always)]
    fn run(self, simd: S) {
        let Self(source, sieve, target) = self;
        target.clear();
        target.sift(simd, source, sieve);
    }
}
