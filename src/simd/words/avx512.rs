//! 16 words in an AVX-512 register.

use std::arch::x86_64::*;

use super::Words;
use crate::simd::Avx512;

// SAFETY: a `__m512i` is 16 words, and any bits make a valid one.
unsafe impl Words for Avx512 {
    const LANES: usize = 16;
    type Vector = __m512i;
    type Mask = u32;

    #[inline(always)]
    fn splat(self, word: u32) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_set1_epi32(word as i32) }
    }

    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_and_si512(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_xor_si512(a, b) }
    }

    #[inline(always)]
    fn without(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_andnot_si512(b, a) }
    }

    #[inline(always)]
    fn subtract(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_sub_epi32(a, b) }
    }

    #[inline(always)]
    fn shift_up(self, a: __m512i, bits: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_sllv_epi32(a, bits) }
    }

    #[inline(always)]
    fn shift_down(self, a: __m512i, bits: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_srlv_epi32(a, bits) }
    }

    #[inline(always)]
    fn meet(self, a: __m512i, b: __m512i) -> u32 {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_test_epi32_mask(a, b).into() }
    }

    #[inline(always)]
    fn pack(self, a: __m512i, keep: u32) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_mask_compress_epi32(a, keep as u16, a) }
    }
}
