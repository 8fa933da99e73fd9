//! Byte lanes: a batch of tries side by side, one in each lane.
//!
//! [`Lanes`] is what an instruction set does with one register. Kernels use [`Bytes`] and
//! [`Words`], which span two.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod batch;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;
mod xoshiro;

pub(crate) use batch::{Bytes, MAX_BATCH, Words, batch_size};
pub(crate) use xoshiro::{Xoshiro, XoshiroState};

/// The operations of one instruction set. Arithmetic wraps unless its name says otherwise.
///
/// Narrowing words to bytes is cheapest if it may shuffle the lanes. So only [`Lanes::zeros`] and
/// [`Lanes::lane`] tell which lane of bytes came from which word.
pub(crate) trait Lanes: Copy {
    /// The lanes of `Bytes` and of `Words`: 16, 32 or 64.
    const LANES: usize;
    /// Whether [`Lanes::look_up`] is one instruction.
    const HAS_LOOK_UP: bool = true;
    type Bytes: Copy;
    type Words: Copy;
    /// Eight 64-bit lanes, whatever the width of a register.
    type Longs: Copy;

    fn splat(self, byte: u8) -> Self::Bytes;
    fn add(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn sub(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn saturating_sub(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn and(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn xor(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn or(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn min(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// `then` in the lanes where `a` equals `b`, and `otherwise` in the rest.
    fn if_equal(
        self,
        a: Self::Bytes,
        b: Self::Bytes,
        then: Self::Bytes,
        otherwise: Self::Bytes,
    ) -> Self::Bytes;
    /// The entries at these indices, which must be below 16.
    fn look_up(self, indices: Self::Bytes, table: &[u8; 16]) -> Self::Bytes;
    /// The byte that came from word `lane`.
    fn lane(self, bytes: Self::Bytes, lane: usize) -> u8;
    /// A bit for each byte that is 0, in the order of the words.
    fn zeros(self, bytes: Self::Bytes) -> u64;

    /// Panics if the slice is shorter than `LANES`.
    fn load_words(self, from: &[u16]) -> Self::Words;
    /// The high half of `rest` × `bound`, where `rest` is the low half of a word × `drawn`. So it
    /// is the word's draw below `bound`, after draws whose bounds have the product `drawn`.
    ///
    /// `drawn` × `bound` must be below 2¹⁶, and below 2¹⁵ if it is odd.
    fn draw(self, words: Self::Words, drawn: u16, bound: u8) -> Self::Bytes;
    fn multiply_words(self, words: Self::Words, factor: u16) -> Self::Words;
    fn saturating_sub_words(self, words: Self::Words, amount: u16) -> Self::Words;
    fn min_words(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// The words as bytes. One that is above 127 becomes 127 or more.
    fn narrow(self, words: Self::Words) -> Self::Bytes;

    /// The positions of a mask's set bits, rising, and then anything. `None` if there are more
    /// than 16, or if this instruction set would find them no sooner than a loop.
    #[inline(always)]
    fn set_bits(self, _mask: u64) -> Option<[u16; 16]> {
        None
    }

    /// The words at these positions, mod 64.
    #[inline(always)]
    fn pick(self, from: &[u16; 64], positions: [u16; 16]) -> [u16; 16] {
        positions.map(|at| from[usize::from(at) % 64])
    }

    fn load_longs(self, from: &[u64; 8]) -> Self::Longs;
    fn store_longs(self, longs: Self::Longs) -> [u64; 8];
    /// Stores each lane as four words, the least significant first.
    fn store_quarters(self, longs: Self::Longs, to: &mut [u16; 32]);
    fn add_longs(self, a: Self::Longs, b: Self::Longs) -> Self::Longs;
    fn xor_longs(self, a: Self::Longs, b: Self::Longs) -> Self::Longs;
    fn shift_left(self, longs: Self::Longs, bits: u32) -> Self::Longs;
    fn rotate_left(self, longs: Self::Longs, bits: u32) -> Self::Longs;

    /// One instruction on AVX-512, which the compiler misses when the terms are shared.
    #[inline(always)]
    fn xor3_longs(self, a: Self::Longs, b: Self::Longs, c: Self::Longs) -> Self::Longs {
        self.xor_longs(self.xor_longs(a, b), c)
    }
}
