//! Byte lanes on NEON.

use std::arch::aarch64::*;
use std::array::from_fn;

use super::Lanes;
use crate::simd::Neon;

impl Lanes for Neon {
    const LANES: usize = 16;
    type Bytes = uint8x16_t;
    type Words = [uint16x8_t; 2];
    type Longs = [uint64x2_t; 4];

    #[inline(always)]
    fn splat(self, byte: u8) -> uint8x16_t {
        // SAFETY: `self` proves the features.
        unsafe { vdupq_n_u8(byte) }
    }

    #[inline(always)]
    fn add(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the features.
        unsafe { vaddq_u8(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the features.
        unsafe { vsubq_u8(a, b) }
    }

    #[inline(always)]
    fn saturating_sub(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the features.
        unsafe { vqsubq_u8(a, b) }
    }

    #[inline(always)]
    fn and(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the features.
        unsafe { vandq_u8(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the features.
        unsafe { veorq_u8(a, b) }
    }

    #[inline(always)]
    fn or(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the features.
        unsafe { vorrq_u8(a, b) }
    }

    #[inline(always)]
    fn min(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves the features.
        unsafe { vminq_u8(a, b) }
    }

    #[inline(always)]
    fn if_equal(
        self,
        a: uint8x16_t,
        b: uint8x16_t,
        then: uint8x16_t,
        otherwise: uint8x16_t,
    ) -> uint8x16_t {
        // SAFETY: `self` proves the features.
        unsafe { vbslq_u8(vceqq_u8(a, b), then, otherwise) }
    }

    #[inline(always)]
    fn look_up(self, indices: uint8x16_t, table: &[u8; 16]) -> uint8x16_t {
        // SAFETY: `self` proves the features, and the table has 16 bytes.
        unsafe { vqtbl1q_u8(vld1q_u8(table.as_ptr()), indices) }
    }

    #[inline(always)]
    fn lane(self, bytes: uint8x16_t, lane: usize) -> u8 {
        // SAFETY: both types are 16 bytes, and any bits make a byte.
        unsafe { std::mem::transmute::<uint8x16_t, [u8; 16]>(bytes)[lane] }
    }

    #[inline(always)]
    fn zeros(self, bytes: uint8x16_t) -> u64 {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        // SAFETY: `self` proves the features, and the array has 16 bytes.
        unsafe {
            let bits = vandq_u8(vceqzq_u8(bytes), vld1q_u8(BITS.as_ptr()));
            let pairs = vpaddq_u8(bits, bits);
            let quads = vpaddq_u8(pairs, pairs);
            vgetq_lane_u16::<0>(vreinterpretq_u16_u8(vpaddq_u8(quads, quads))).into()
        }
    }

    #[inline(always)]
    fn load_words(self, from: &[u16]) -> [uint16x8_t; 2] {
        let from = from[..16].as_ptr();
        // SAFETY: the slice has 16 words, and any bits make a vector.
        unsafe { from.cast::<[uint16x8_t; 2]>().read_unaligned() }
    }

    /// NEON has the high half only of a signed product. But a draw is also the last digit of
    /// ⌊word × `drawn` × `bound` / 2¹⁶⌋ in base `bound`, which the word's sign does not change.
    #[inline(always)]
    fn draw(self, words: [uint16x8_t; 2], drawn: u16, bound: u8) -> uint8x16_t {
        let digits = signed_high(self, words, drawn * u16::from(bound));
        if drawn == 1 {
            return self.min(digits, self.add(digits, self.splat(bound)));
        }
        // SAFETY: `self` proves the features.
        unsafe { vmlsq_u8(digits, signed_high(self, words, drawn), self.splat(bound)) }
    }

    #[inline(always)]
    fn multiply_words(self, [a, b]: [uint16x8_t; 2], factor: u16) -> [uint16x8_t; 2] {
        // SAFETY: `self` proves the features.
        unsafe { [vmulq_n_u16(a, factor), vmulq_n_u16(b, factor)] }
    }

    #[inline(always)]
    fn saturating_sub_words(self, words: [uint16x8_t; 2], amount: u16) -> [uint16x8_t; 2] {
        // SAFETY: `self` proves the features.
        unsafe { words.map(|words| vqsubq_u16(words, vdupq_n_u16(amount))) }
    }

    #[inline(always)]
    fn min_words(self, a: [uint16x8_t; 2], b: [uint16x8_t; 2]) -> [uint16x8_t; 2] {
        // SAFETY: `self` proves the features.
        unsafe { [vminq_u16(a[0], b[0]), vminq_u16(a[1], b[1])] }
    }

    #[inline(always)]
    fn narrow(self, [a, b]: [uint16x8_t; 2]) -> uint8x16_t {
        // SAFETY: `self` proves the features.
        unsafe { vqmovn_high_u16(vqmovn_u16(a), b) }
    }

    #[inline(always)]
    fn load_longs(self, from: &[u64; 8]) -> [uint64x2_t; 4] {
        // SAFETY: both types are 64 bytes, and any bits make a vector.
        unsafe { std::mem::transmute(*from) }
    }

    #[inline(always)]
    fn store_longs(self, longs: [uint64x2_t; 4]) -> [u64; 8] {
        // SAFETY: both types are 64 bytes, and any bits make an integer.
        unsafe { std::mem::transmute(longs) }
    }

    #[inline(always)]
    fn store_quarters(self, longs: [uint64x2_t; 4], to: &mut [u16; 32]) {
        // SAFETY: both types are 64 bytes, and any bits make a word.
        *to = unsafe { std::mem::transmute::<[uint64x2_t; 4], [u16; 32]>(longs) };
    }

    #[inline(always)]
    fn add_longs(self, a: [uint64x2_t; 4], b: [uint64x2_t; 4]) -> [uint64x2_t; 4] {
        // SAFETY: `self` proves the features.
        from_fn(|at| unsafe { vaddq_u64(a[at], b[at]) })
    }

    #[inline(always)]
    fn xor_longs(self, a: [uint64x2_t; 4], b: [uint64x2_t; 4]) -> [uint64x2_t; 4] {
        // SAFETY: `self` proves the features.
        from_fn(|at| unsafe { veorq_u64(a[at], b[at]) })
    }

    #[inline(always)]
    fn shift_left(self, longs: [uint64x2_t; 4], bits: u32) -> [uint64x2_t; 4] {
        // SAFETY: `self` proves the features.
        from_fn(|at| unsafe { vshlq_u64(longs[at], vdupq_n_s64(bits.into())) })
    }

    #[inline(always)]
    fn rotate_left(self, longs: [uint64x2_t; 4], bits: u32) -> [uint64x2_t; 4] {
        // SAFETY: `self` proves the features.
        let wrapped = from_fn(|at| unsafe { vshlq_u64(longs[at], vdupq_n_s64(bits as i64 - 64)) });
        self.add_longs(self.shift_left(longs, bits), wrapped)
    }
}

/// The low byte of ⌊word × `factor` / 2¹⁶⌋, with the words read as signed.
#[inline(always)]
fn signed_high(_: Neon, words: [uint16x8_t; 2], factor: u16) -> uint8x16_t {
    // SAFETY: the first argument proves the features.
    unsafe {
        let doubled = |by: u16| words.map(|w| vqdmulhq_n_s16(vreinterpretq_s16_u16(w), by as i16));
        vreinterpretq_u8_s8(if factor.is_multiple_of(2) {
            let [a, b] = doubled(factor / 2);
            vuzp1q_s8(vreinterpretq_s8_s16(a), vreinterpretq_s8_s16(b))
        } else {
            let [a, b] = doubled(factor);
            vshrn_high_n_s16::<1>(vshrn_n_s16::<1>(a), b)
        })
    }
}
