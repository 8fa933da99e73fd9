//! [`Boards`] for AVX2 and AVX-512. A grid is an array of vectors, which stays in registers.

use std::arch::x86_64::*;

use super::{Boards, CellSet, Grid};
use crate::simd::{Avx2, Avx512, Portable};

/// The vectors of an instruction set. A value of the type proves that the CPU has it.
trait Vectors: Copy {
    /// `BYTES` bytes, any of which are valid.
    type Vector: Copy;
    const BYTES: usize = size_of::<Self::Vector>();
    const REGISTERS: usize;

    /// What takes over a grid that is shorter than a vector.
    fn narrow(self) -> Avx2;
    fn repeat(self, value: u8) -> Self::Vector;
    fn combine(self, how: Combine, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The lowest byte, in every lane.
    fn lowest_lane(self, vector: Self::Vector) -> Self::Vector;
    fn all_zero(self, vector: Self::Vector) -> bool;
    /// A bit for each byte of `a` that is at most that of `b`.
    fn compare(self, a: Self::Vector, b: Self::Vector) -> u64;

    #[inline(always)]
    fn get<const C: usize>(self, grid: &Grid<C>, part: usize) -> Self::Vector {
        assert!(part < C / Self::BYTES);
        // SAFETY: the part is inside the grid, which is aligned for any vector. Any bytes make one.
        unsafe { *(&raw const *grid).cast::<Self::Vector>().wrapping_add(part) }
    }

    #[inline(always)]
    fn set<const C: usize>(self, grid: &mut Grid<C>, part: usize, vector: Self::Vector) {
        assert!(part < C / Self::BYTES);
        // SAFETY: as in `get`, and a vector has no padding.
        unsafe { *(&raw mut *grid).cast::<Self::Vector>().wrapping_add(part) = vector }
    }

    #[inline(always)]
    fn fill<const C: usize>(self, vector: Self::Vector) -> Grid<C> {
        let mut grid = Grid::ZERO;
        for part in 0..C / Self::BYTES {
            self.set(&mut grid, part, vector);
        }
        grid
    }

    #[inline(always)]
    fn zip<const C: usize>(self, how: Combine, mut a: Grid<C>, b: Grid<C>) -> Grid<C> {
        if const { C < Self::BYTES } {
            return self.narrow().zip(how, a, b);
        }
        for part in 0..C / Self::BYTES {
            let vector = self.combine(how, self.get(&a, part), self.get(&b, part));
            self.set(&mut a, part, vector);
        }
        a
    }

    #[inline(always)]
    fn fold<const C: usize>(self, how: Combine, grid: Grid<C>) -> Self::Vector {
        let mut vector = self.get(&grid, 0);
        for part in 1..C / Self::BYTES {
            vector = self.combine(how, vector, self.get(&grid, part));
        }
        vector
    }
}

/// An operation on two vectors of bytes. A closure in its place would lose the target features.
#[derive(Clone, Copy)]
enum Combine {
    Add,
    Sub,
    And,
    Or,
    Min,
    /// −1 where it holds, and 0 elsewhere.
    Below,
    /// Likewise.
    Equal,
    /// The sum of the differences in each eight bytes.
    Distance,
    Shuffle,
}

impl<S: Vectors> Boards for S {
    const REGISTER_BYTES: usize = S::REGISTERS * S::BYTES;

    #[inline(always)]
    fn splat<const C: usize>(self, value: u8) -> Grid<C> {
        if const { C < S::BYTES } {
            return self.narrow().splat(value);
        }
        self.fill(self.repeat(value))
    }

    #[inline(always)]
    fn add<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        self.zip(Combine::Add, a, b)
    }

    #[inline(always)]
    fn sub<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        self.zip(Combine::Sub, a, b)
    }

    #[inline(always)]
    fn and<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        self.zip(Combine::And, a, b)
    }

    #[inline(always)]
    fn min<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        self.zip(Combine::Min, a, b)
    }

    #[inline(always)]
    fn count_below<const C: usize>(self, counts: Grid<C>, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        self.sub(counts, self.zip(Combine::Below, a, b))
    }

    #[inline(always)]
    fn count_equal<const C: usize>(self, counts: Grid<C>, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        self.sub(counts, self.zip(Combine::Equal, a, b))
    }

    #[inline(always)]
    fn spread<const C: usize>(self, values: Grid<C>, pointers: Grid<C>) -> Grid<C> {
        self.zip(Combine::Shuffle, values, pointers)
    }

    #[inline(always)]
    fn lowest<const C: usize>(self, grid: Grid<C>) -> Grid<C> {
        if const { C < S::BYTES } {
            return self.narrow().lowest(grid);
        }
        self.fill(self.lowest_lane(self.fold(Combine::Min, grid)))
    }

    #[inline(always)]
    fn sum_eights<const C: usize>(self, grid: Grid<C>) -> Grid<C> {
        self.zip(Combine::Distance, grid, Grid::ZERO)
    }

    #[inline(always)]
    fn is_zero<const C: usize>(self, grid: Grid<C>) -> bool {
        if const { C < S::BYTES } {
            return self.narrow().is_zero(grid);
        }
        self.all_zero(self.fold(Combine::Or, grid))
    }

    #[inline(always)]
    fn at_most<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> CellSet<C> {
        if const { C < S::BYTES } {
            return self.narrow().at_most(a, b);
        }
        let mut words = [0; 4];
        for part in 0..C / S::BYTES {
            let first = part * S::BYTES;
            words[first / 64] |=
                self.compare(self.get(&a, part), self.get(&b, part)) << (first % 64);
        }
        CellSet(words)
    }

    #[inline(always)]
    fn nth_bit(self, bits: u64, index: usize) -> usize {
        if self.narrow().has_slow_deposit {
            return Portable.nth_bit(bits, index);
        }
        // SAFETY: both `Avx2` and `Avx512` prove BMI2.
        unsafe { _pdep_u64(1 << index, bits) }.trailing_zeros() as usize
    }
}

impl Vectors for Avx2 {
    type Vector = __m256i;
    const REGISTERS: usize = 16;

    #[inline(always)]
    fn narrow(self) -> Avx2 {
        self
    }

    #[inline(always)]
    fn repeat(self, value: u8) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_set1_epi8(value.cast_signed()) }
    }

    #[inline(always)]
    fn combine(self, how: Combine, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            match how {
                Combine::Add => _mm256_add_epi8(a, b),
                Combine::Sub => _mm256_sub_epi8(a, b),
                Combine::And => _mm256_and_si256(a, b),
                Combine::Or => _mm256_or_si256(a, b),
                Combine::Min => _mm256_min_epu8(a, b),
                Combine::Below => _mm256_cmpgt_epi8(b, a),
                Combine::Equal => _mm256_cmpeq_epi8(a, b),
                Combine::Distance => _mm256_sad_epu8(a, b),
                Combine::Shuffle => _mm256_shuffle_epi8(a, b),
            }
        }
    }

    #[inline(always)]
    fn lowest_lane(self, v: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_broadcastb_epi8(lowest_byte(v)) }
    }

    #[inline(always)]
    fn all_zero(self, vector: __m256i) -> bool {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_testz_si256(vector, vector) == 1 }
    }

    #[inline(always)]
    fn compare(self, a: __m256i, b: __m256i) -> u64 {
        // SAFETY: `self` proves AVX2.
        let above = unsafe { _mm256_movemask_epi8(_mm256_cmpgt_epi8(a, b)) };
        u64::from(!above.cast_unsigned())
    }
}

impl Vectors for Avx512 {
    type Vector = __m512i;
    const REGISTERS: usize = 32;

    #[inline(always)]
    fn narrow(self) -> Avx2 {
        Avx2 {
            has_slow_deposit: false,
        }
    }

    #[inline(always)]
    fn repeat(self, value: u8) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_set1_epi8(value.cast_signed()) }
    }

    #[inline(always)]
    fn combine(self, how: Combine, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F and BW.
        unsafe {
            match how {
                Combine::Add => _mm512_add_epi8(a, b),
                Combine::Sub => _mm512_sub_epi8(a, b),
                Combine::And => _mm512_and_si512(a, b),
                Combine::Or => _mm512_or_si512(a, b),
                Combine::Min => _mm512_min_epu8(a, b),
                Combine::Below => _mm512_movm_epi8(_mm512_cmplt_epu8_mask(a, b)),
                Combine::Equal => _mm512_movm_epi8(_mm512_cmpeq_epu8_mask(a, b)),
                Combine::Distance => _mm512_sad_epu8(a, b),
                Combine::Shuffle => _mm512_shuffle_epi8(a, b),
            }
        }
    }

    #[inline(always)]
    fn lowest_lane(self, v: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F and BW.
        unsafe {
            let v = _mm256_min_epu8(_mm512_castsi512_si256(v), _mm512_extracti64x4_epi64::<1>(v));
            _mm512_broadcastb_epi8(lowest_byte(v))
        }
    }

    #[inline(always)]
    fn all_zero(self, vector: __m512i) -> bool {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_test_epi64_mask(vector, vector) == 0 }
    }

    #[inline(always)]
    fn compare(self, a: __m512i, b: __m512i) -> u64 {
        // SAFETY: `self` proves AVX-512 BW.
        unsafe { _mm512_cmple_epu8_mask(a, b) }
    }
}

/// The lowest byte of `v`, in the first byte.
///
/// # Safety
/// The CPU must have AVX2.
#[inline(always)]
unsafe fn lowest_byte(v: __m256i) -> __m128i {
    // SAFETY: the caller promises AVX2.
    unsafe {
        let v = _mm_min_epu8(_mm256_castsi256_si128(v), _mm256_extracti128_si256::<1>(v));
        // This leaves the lower of each two bytes as a 16-bit number.
        _mm_minpos_epu16(_mm_min_epu8(v, _mm_srli_epi16::<8>(v)))
    }
}
