//! Byte lanes on AVX-512.

use std::arch::x86_64::*;

use super::Lanes;
use crate::simd::Avx512;

impl Lanes for Avx512 {
    const LANES: usize = 64;
    type Bytes = __m512i;
    type Words = [__m512i; 2];
    type Longs = __m512i;

    #[inline(always)]
    fn splat(self, byte: u8) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn add(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_add_epi8(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_sub_epi8(a, b) }
    }

    #[inline(always)]
    fn saturating_sub(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_subs_epu8(a, b) }
    }

    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_and_si512(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_xor_si512(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn min(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_min_epu8(a, b) }
    }

    #[inline(always)]
    fn if_equal(self, a: __m512i, b: __m512i, then: __m512i, otherwise: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_mask_blend_epi8(_mm512_cmpeq_epi8_mask(a, b), otherwise, then) }
    }

    #[inline(always)]
    fn look_up(self, indices: __m512i, table: &[u8; 16]) -> __m512i {
        // SAFETY: `self` proves the features, and the table has 16 bytes.
        unsafe {
            let table = _mm_loadu_si128(table.as_ptr().cast());
            _mm512_shuffle_epi8(_mm512_broadcast_i32x4(table), indices)
        }
    }

    #[inline(always)]
    fn lane(self, bytes: __m512i, lane: usize) -> u8 {
        // SAFETY: both types are 64 bytes, and any bits make a byte.
        unsafe { std::mem::transmute::<__m512i, [u8; 64]>(in_order(self, bytes))[lane] }
    }

    #[inline(always)]
    fn zeros(self, bytes: __m512i) -> u64 {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_cmpeq_epi8_mask(in_order(self, bytes), self.splat(0)) }
    }

    #[inline(always)]
    fn load_words(self, from: &[u16]) -> [__m512i; 2] {
        // SAFETY: the slice has 64 words, and any bits make a vector.
        unsafe { from[..64].as_ptr().cast::<[__m512i; 2]>().read_unaligned() }
    }

    #[inline(always)]
    fn draw(self, words: [__m512i; 2], drawn: u16, bound: u8) -> __m512i {
        let [a, b] = self.multiply_words(words, drawn);
        // SAFETY: `self` proves the features.
        unsafe {
            let bound = _mm512_set1_epi16(bound.into());
            _mm512_packus_epi16(_mm512_mulhi_epu16(a, bound), _mm512_mulhi_epu16(b, bound))
        }
    }

    #[inline(always)]
    fn multiply_words(self, [a, b]: [__m512i; 2], factor: u16) -> [__m512i; 2] {
        // SAFETY: `self` proves the features.
        unsafe {
            let factor = _mm512_set1_epi16(factor as i16);
            [_mm512_mullo_epi16(a, factor), _mm512_mullo_epi16(b, factor)]
        }
    }

    #[inline(always)]
    fn saturating_sub_words(self, [a, b]: [__m512i; 2], amount: u16) -> [__m512i; 2] {
        // SAFETY: `self` proves the features.
        unsafe {
            let amount = _mm512_set1_epi16(amount as i16);
            [_mm512_subs_epu16(a, amount), _mm512_subs_epu16(b, amount)]
        }
    }

    #[inline(always)]
    fn min_words(self, a: [__m512i; 2], b: [__m512i; 2]) -> [__m512i; 2] {
        // SAFETY: `self` proves the features.
        unsafe { [_mm512_min_epu16(a[0], b[0]), _mm512_min_epu16(a[1], b[1])] }
    }

    #[inline(always)]
    fn narrow(self, [a, b]: [__m512i; 2]) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_packs_epi16(a, b) }
    }

    #[inline(always)]
    fn set_bits(self, mask: u64) -> Option<[u16; 16]> {
        /// Entry k has a bit at each position that has bit k.
        const PLANES: [u64; 6] = [
            0xaaaa_aaaa_aaaa_aaaa,
            0xcccc_cccc_cccc_cccc,
            0xf0f0_f0f0_f0f0_f0f0,
            0xff00_ff00_ff00_ff00,
            0xffff_0000_ffff_0000,
            0xffff_ffff_0000_0000,
        ];
        if mask.count_ones() > 16 {
            return None;
        }
        if self.has_vbmi2 {
            // SAFETY: `self` proves the features, and its flag VBMI2.
            return Some(unsafe { compress_positions(mask) });
        }
        // SAFETY: `self` proves the features. Both types are 32 bytes, and any bits make a word.
        unsafe {
            let mut positions = _mm256_setzero_si256();
            for (bit, plane) in PLANES.into_iter().enumerate() {
                let (has, value) = (_pext_u64(plane, mask) as u16, _mm256_set1_epi16(1 << bit));
                positions = _mm256_mask_add_epi16(positions, has, positions, value);
            }
            Some(std::mem::transmute::<__m256i, [u16; 16]>(positions))
        }
    }

    #[inline(always)]
    fn pick(self, from: &[u16; 64], positions: [u16; 16]) -> [u16; 16] {
        let [low, high] = self.load_words(from);
        // SAFETY: `self` proves the features. Both types are 32 bytes, and take any bits.
        unsafe {
            let positions = std::mem::transmute::<[u16; 16], __m256i>(positions);
            let picked = _mm512_permutex2var_epi16(low, _mm512_castsi256_si512(positions), high);
            std::mem::transmute::<__m256i, [u16; 16]>(_mm512_castsi512_si256(picked))
        }
    }

    #[inline(always)]
    fn load_longs(self, from: &[u64; 8]) -> __m512i {
        // SAFETY: both types are 64 bytes, and any bits make a vector.
        unsafe { from.as_ptr().cast::<__m512i>().read_unaligned() }
    }

    #[inline(always)]
    fn store_longs(self, longs: __m512i) -> [u64; 8] {
        // SAFETY: both types are 64 bytes, and any bits make an integer.
        unsafe { std::mem::transmute(longs) }
    }

    #[inline(always)]
    fn store_quarters(self, longs: __m512i, to: &mut [u16; 32]) {
        // SAFETY: both types are 64 bytes, and any bits make a word.
        unsafe { to.as_mut_ptr().cast::<__m512i>().write_unaligned(longs) }
    }

    #[inline(always)]
    fn add_longs(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_add_epi64(a, b) }
    }

    #[inline(always)]
    fn xor_longs(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_xor_si512(a, b) }
    }

    #[inline(always)]
    fn xor3_longs(self, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_ternarylogic_epi64::<0x96>(a, b, c) }
    }

    #[inline(always)]
    fn shift_left(self, longs: __m512i, bits: u32) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_sllv_epi64(longs, _mm512_set1_epi64(bits.into())) }
    }

    #[inline(always)]
    fn rotate_left(self, longs: __m512i, bits: u32) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_rolv_epi64(longs, _mm512_set1_epi64(bits.into())) }
    }
}

/// Undoes the shuffle of a pack, which works within each 128 bits.
#[inline(always)]
fn in_order(_: Avx512, bytes: __m512i) -> __m512i {
    // SAFETY: the first argument proves the features.
    unsafe { _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), bytes) }
}

/// The positions of the first 16 set bits. The intrinsic could be inlined only into a kernel that
/// is compiled once more, for VBMI2; this fits the one that every CPU with AVX-512 runs.
///
/// # Safety
///
/// The CPU must have VBMI2.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
unsafe fn compress_positions(mask: u64) -> [u16; 16] {
    let positions: [u8; 64] = std::array::from_fn(|at| at as u8);
    // SAFETY: the caller vouches for the instruction, which touches only its registers. The types
    // of each transmutation have the same size, and take any bits.
    unsafe {
        let mut positions = std::mem::transmute::<[u8; 64], __m512i>(positions);
        // Zen 4 and 5 wait for the destination even where they zero it, so it is the source too.
        std::arch::asm!(
            "vpcompressb {positions} {{{mask}}}, {positions}",
            positions = inout(zmm_reg) positions,
            mask = in(kreg) mask,
            options(pure, nomem, nostack, preserves_flags),
        );
        std::mem::transmute::<__m256i, [u16; 16]>(_mm256_cvtepu8_epi16(_mm512_castsi512_si128(
            positions,
        )))
    }
}
