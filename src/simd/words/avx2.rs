//! 8 words in an AVX2 register.

use std::arch::x86_64::*;

use super::Words;
use crate::simd::Avx2;

/// For each mask, the numbers of its lanes in order, a byte each.
static PACKINGS: [u64; 256] = {
    let mut packings = [0; 256];
    let mut mask: usize = 1;
    while mask < 256 {
        packings[mask] = packings[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
        mask += 1;
    }
    packings
};

// SAFETY: a `__m256i` is 8 words, and any bits make a valid one.
unsafe impl Words for Avx2 {
    const LANES: usize = 8;
    const STRIDE: usize = 16;
    type Vector = __m256i;
    type Mask = u32;

    #[inline(always)]
    fn splat(self, word: u32) -> __m256i {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { _mm256_set1_epi32(word as i32) }
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { _mm256_and_si256(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { _mm256_xor_si256(a, b) }
    }

    #[inline(always)]
    fn without(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { _mm256_andnot_si256(b, a) }
    }

    #[inline(always)]
    fn subtract(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { _mm256_sub_epi32(a, b) }
    }

    #[inline(always)]
    fn shift_up(self, a: __m256i, bits: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { _mm256_sllv_epi32(a, bits) }
    }

    #[inline(always)]
    fn shift_down(self, a: __m256i, bits: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { _mm256_srlv_epi32(a, bits) }
    }

    #[inline(always)]
    fn meet(self, a: __m256i, b: __m256i) -> u32 {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe {
            let empty = _mm256_cmpeq_epi32(self.and(a, b), self.splat(0));
            _mm256_movemask_ps(_mm256_castsi256_ps(empty)) as u32 ^ 0xff
        }
    }

    #[inline(always)]
    fn pack(self, a: __m256i, keep: u32) -> __m256i {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe {
            let lanes = _mm_cvtsi64_si128(PACKINGS[keep as usize & 0xff] as i64);
            _mm256_permutevar8x32_epi32(a, _mm256_cvtepu8_epi32(lanes))
        }
    }
}
