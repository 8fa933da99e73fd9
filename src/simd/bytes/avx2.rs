//! Byte lanes on AVX2.

use std::arch::x86_64::*;

use super::Lanes;
use crate::simd::Avx2;

impl Lanes for Avx2 {
    const LANES: usize = 32;
    type Bytes = __m256i;
    type Words = [__m256i; 2];
    type Longs = [__m256i; 2];

    #[inline(always)]
    fn splat(self, byte: u8) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn add(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_add_epi8(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_sub_epi8(a, b) }
    }

    #[inline(always)]
    fn saturating_sub(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_subs_epu8(a, b) }
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_and_si256(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_xor_si256(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn min(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_min_epu8(a, b) }
    }

    #[inline(always)]
    fn if_equal(self, a: __m256i, b: __m256i, then: __m256i, otherwise: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_blendv_epi8(otherwise, then, _mm256_cmpeq_epi8(a, b)) }
    }

    #[inline(always)]
    fn look_up(self, indices: __m256i, table: &[u8; 16]) -> __m256i {
        // SAFETY: `self` proves the features, and the table has 16 bytes.
        unsafe {
            let table = _mm_loadu_si128(table.as_ptr().cast());
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), indices)
        }
    }

    #[inline(always)]
    fn lane(self, bytes: __m256i, lane: usize) -> u8 {
        // SAFETY: both types are 32 bytes, and any bits make a byte.
        unsafe { std::mem::transmute::<__m256i, [u8; 32]>(in_order(self, bytes))[lane] }
    }

    #[inline(always)]
    fn zeros(self, bytes: __m256i) -> u64 {
        // SAFETY: `self` proves the features.
        unsafe {
            let zeros = _mm256_cmpeq_epi8(in_order(self, bytes), self.splat(0));
            u64::from(_mm256_movemask_epi8(zeros) as u32)
        }
    }

    #[inline(always)]
    fn load_words(self, from: &[u16]) -> [__m256i; 2] {
        // SAFETY: the slice has 32 words, and any bits make a vector.
        unsafe { from[..32].as_ptr().cast::<[__m256i; 2]>().read_unaligned() }
    }

    #[inline(always)]
    fn draw(self, words: [__m256i; 2], drawn: u16, bound: u8) -> __m256i {
        let [a, b] = self.multiply_words(words, drawn);
        // SAFETY: `self` proves the features.
        unsafe {
            let bound = _mm256_set1_epi16(bound.into());
            _mm256_packus_epi16(_mm256_mulhi_epu16(a, bound), _mm256_mulhi_epu16(b, bound))
        }
    }

    #[inline(always)]
    fn multiply_words(self, [a, b]: [__m256i; 2], factor: u16) -> [__m256i; 2] {
        // SAFETY: `self` proves the features.
        unsafe {
            let factor = _mm256_set1_epi16(factor as i16);
            [_mm256_mullo_epi16(a, factor), _mm256_mullo_epi16(b, factor)]
        }
    }

    #[inline(always)]
    fn saturating_sub_words(self, [a, b]: [__m256i; 2], amount: u16) -> [__m256i; 2] {
        // SAFETY: `self` proves the features.
        unsafe {
            let amount = _mm256_set1_epi16(amount as i16);
            [_mm256_subs_epu16(a, amount), _mm256_subs_epu16(b, amount)]
        }
    }

    #[inline(always)]
    fn min_words(self, a: [__m256i; 2], b: [__m256i; 2]) -> [__m256i; 2] {
        // SAFETY: `self` proves the features.
        unsafe { [_mm256_min_epu16(a[0], b[0]), _mm256_min_epu16(a[1], b[1])] }
    }

    #[inline(always)]
    fn narrow(self, [a, b]: [__m256i; 2]) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_packs_epi16(a, b) }
    }

    #[inline(always)]
    fn load_longs(self, from: &[u64; 8]) -> [__m256i; 2] {
        // SAFETY: both types are 64 bytes, and any bits make a vector.
        unsafe { from.as_ptr().cast::<[__m256i; 2]>().read_unaligned() }
    }

    #[inline(always)]
    fn store_longs(self, longs: [__m256i; 2]) -> [u64; 8] {
        // SAFETY: both types are 64 bytes, and any bits make an integer.
        unsafe { std::mem::transmute(longs) }
    }

    #[inline(always)]
    fn store_quarters(self, longs: [__m256i; 2], to: &mut [u16; 32]) {
        // SAFETY: both types are 64 bytes, and any bits make a word.
        unsafe {
            to.as_mut_ptr()
                .cast::<[__m256i; 2]>()
                .write_unaligned(longs)
        }
    }

    #[inline(always)]
    fn add_longs(self, a: [__m256i; 2], b: [__m256i; 2]) -> [__m256i; 2] {
        // SAFETY: `self` proves the features.
        unsafe { [_mm256_add_epi64(a[0], b[0]), _mm256_add_epi64(a[1], b[1])] }
    }

    #[inline(always)]
    fn xor_longs(self, a: [__m256i; 2], b: [__m256i; 2]) -> [__m256i; 2] {
        // SAFETY: `self` proves the features.
        unsafe { [_mm256_xor_si256(a[0], b[0]), _mm256_xor_si256(a[1], b[1])] }
    }

    #[inline(always)]
    fn shift_left(self, longs: [__m256i; 2], bits: u32) -> [__m256i; 2] {
        // SAFETY: `self` proves the features.
        unsafe {
            let bits = _mm256_set1_epi64x(bits.into());
            [
                _mm256_sllv_epi64(longs[0], bits),
                _mm256_sllv_epi64(longs[1], bits),
            ]
        }
    }

    #[inline(always)]
    fn rotate_left(self, longs: [__m256i; 2], bits: u32) -> [__m256i; 2] {
        // SAFETY: `self` proves the features.
        unsafe {
            let rest = _mm256_set1_epi64x((64 - bits).into());
            let wrapped = [
                _mm256_srlv_epi64(longs[0], rest),
                _mm256_srlv_epi64(longs[1], rest),
            ];
            self.xor_longs(self.shift_left(longs, bits), wrapped)
        }
    }
}

/// Undoes the shuffle of a pack, which works within each 128 bits.
#[inline(always)]
fn in_order(_: Avx2, bytes: __m256i) -> __m256i {
    // SAFETY: the first argument proves the features.
    unsafe { _mm256_permute4x64_epi64::<0b11_01_10_00>(bytes) }
}
