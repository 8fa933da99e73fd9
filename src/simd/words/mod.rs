//! Lanes of 32-bit words, for searches that test many sets of bits at once and pack the survivors.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod list;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use std::ops::BitAnd;

pub(crate) use list::{List, Sieve};

/// The lanes of the widest vector.
pub(crate) const MOST_LANES: usize = 16;

/// Some lanes of a vector.
pub(crate) trait Mask: Copy + BitAnd<Output = Self> {
    /// The first `count` lanes, which the vector must have.
    fn first(count: usize) -> Self;
    /// Those that are not in `other`.
    fn without(self, other: Self) -> Self;
    fn count(self) -> usize;
}

/// A bit for each lane, from the lowest. The bits past the last lane are 0.
impl Mask for u32 {
    #[inline(always)]
    fn first(count: usize) -> Self {
        (1 << count) - 1
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn count(self) -> usize {
        self.count_ones() as usize
    }
}

/// Lane-by-lane operations. Arithmetic wraps.
///
/// # Safety
/// [`List`] relies on `LANES` being at most [`MOST_LANES`], on a `Vector` being exactly that many
/// words, with any bits valid, and on a `Mask` counting its lanes rightly.
pub(crate) unsafe trait Words: Copy {
    const LANES: usize;
    /// The words to read in one turn of a loop over a short list: whole vectors, and at most
    /// [`MOST_LANES`]. The end of a list cannot be predicted, so it pays to have few lengths.
    const STRIDE: usize = Self::LANES;
    type Vector: Copy;
    type Mask: Mask;

    fn splat(self, word: u32) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The bits of `a` that are not in `b`.
    fn without(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn subtract(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `bits` must be below 32.
    fn shift_up(self, a: Self::Vector, bits: Self::Vector) -> Self::Vector;
    /// `bits` must be below 32.
    fn shift_down(self, a: Self::Vector, bits: Self::Vector) -> Self::Vector;
    /// The lanes in which `a` and `b` share a bit.
    fn meet(self, a: Self::Vector, b: Self::Vector) -> Self::Mask;
    /// Moves the lanes in `keep` to the front, in order. What follows them is unspecified.
    fn pack(self, a: Self::Vector, keep: Self::Mask) -> Self::Vector;

    /// The first `count` lanes, or all if there are fewer.
    #[inline(always)]
    fn first(self, count: usize) -> Self::Mask {
        Mask::first(count.min(Self::LANES))
    }

    /// The lanes in which `a` and `b` share no bit.
    #[inline(always)]
    fn miss(self, a: Self::Vector, b: Self::Vector) -> Self::Mask {
        self.first(Self::LANES).without(self.meet(a, b))
    }

    /// How many pairs of a word in `block`, which stays in registers, and one in `words` share no
    /// bit. There must be fewer than 2³² pairs.
    #[inline(always)]
    fn count_misses<const N: usize>(self, block: [Self::Vector; N], words: &[u32]) -> u32 {
        let mut counts = [self.splat(0); N];
        for &word in words {
            for (counts, &vector) in counts.iter_mut().zip(&block) {
                // Only 0 gains its top bit by losing 1. The compiler knows that as a test for 0.
                let shared = self.and(vector, self.splat(word));
                let gained = self.without(self.subtract(shared, self.splat(1)), shared);
                let missed = self.shift_down(gained, self.splat(31));
                *counts = self.subtract(*counts, self.subtract(self.splat(0), missed));
            }
        }
        let mut sum = 0;
        for counts in counts {
            let mut lanes = [0; MOST_LANES];
            self.store(&mut lanes, 0, counts);
            sum += lanes.iter().sum::<u32>();
        }
        sum
    }

    /// The lanes in which `a` and `b` share exactly one bit.
    #[inline(always)]
    fn meet_once(self, a: Self::Vector, b: Self::Vector) -> Self::Mask {
        let shared = self.and(a, b);
        self.meet(a, b) & self.miss(shared, self.subtract(shared, self.splat(1)))
    }

    /// Reads the vector that starts at `words[at]`. Panics if it does not fit.
    #[inline(always)]
    fn load(self, words: &[u32], at: usize) -> Self::Vector {
        let words = &words[at..][..Self::LANES];
        // SAFETY: the slice is as long as a vector, and any bits make a valid one.
        unsafe { words.as_ptr().cast::<Self::Vector>().read_unaligned() }
    }

    /// Writes a vector from `words[at]` on. Panics if it does not fit.
    #[inline(always)]
    fn store(self, words: &mut [u32], at: usize, a: Self::Vector) {
        let words = &mut words[at..][..Self::LANES];
        // SAFETY: the slice is as long as a vector, which holds nothing but words.
        unsafe { words.as_mut_ptr().cast::<Self::Vector>().write_unaligned(a) }
    }
}
