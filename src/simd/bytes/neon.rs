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

    #[inline(always)]
    fn multiply_high(self, [a, b]: [uint16x8_t; 2], factor: u8) -> uint8x16_t {
        // SAFETY: `self` proves the features.
        unsafe {
            let high = |words| {
                let low = vmull_n_u16(vget_low_u16(words), factor.into());
                let high = vmull_high_n_u16(words, factor.into());
                vreinterpretq_u8_u16(vuzp2q_u16(
                    vreinterpretq_u16_u32(low),
                    vreinterpretq_u16_u32(high),
                ))
            };
            vuzp1q_u8(high(a), high(b))
        }
    }

    #[inline(always)]
    fn multiply_low(self, [a, b]: [uint16x8_t; 2], factor: u16) -> [uint16x8_t; 2] {
        // SAFETY: `self` proves the features.
        unsafe { [vmulq_n_u16(a, factor), vmulq_n_u16(b, factor)] }
    }

    #[inline(always)]
    fn below(self, [a, b]: [uint16x8_t; 2], limit: u16) -> u64 {
        // SAFETY: `self` proves the features.
        unsafe {
            let reaches = |words| vreinterpretq_u8_u16(vcgeq_u16(words, vdupq_n_u16(limit)));
            self.zeros(vuzp1q_u8(reaches(a), reaches(b)))
        }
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
