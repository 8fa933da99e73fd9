//! [`Boards`] for NEON. A grid is an array of vectors, which stays in registers.

use std::arch::aarch64::*;

use super::{Boards, CellSet, Grid};
use crate::simd::{Neon, Portable};

const BYTES: usize = 16;

#[inline(always)]
fn get<const C: usize>(grid: &Grid<C>, part: usize) -> uint8x16_t {
    // SAFETY: both types are 16 bytes, of any value.
    unsafe { std::mem::transmute::<[u8; BYTES], uint8x16_t>(grid.0.as_chunks().0[part]) }
}

#[inline(always)]
fn from_parts<const C: usize>(part: impl Fn(usize) -> uint8x16_t) -> Grid<C> {
    let mut grid = Grid::ZERO;
    for (at, bytes) in grid.0.as_chunks_mut().0.iter_mut().enumerate() {
        // SAFETY: both types are 16 bytes, of any value.
        *bytes = unsafe { std::mem::transmute::<uint8x16_t, [u8; BYTES]>(part(at)) };
    }
    grid
}

#[inline(always)]
fn fold<const C: usize>(
    grid: Grid<C>,
    combine: impl Fn(uint8x16_t, uint8x16_t) -> uint8x16_t,
) -> uint8x16_t {
    (1..C / BYTES).fold(get(&grid, 0), |vector, at| combine(vector, get(&grid, at)))
}

impl Boards for Neon {
    const REGISTER_BYTES: usize = 32 * BYTES;

    #[inline(always)]
    fn splat<const C: usize>(self, value: u8) -> Grid<C> {
        Grid([value; C])
    }

    #[inline(always)]
    fn add<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        // SAFETY: `self` proves NEON.
        from_parts(|at| unsafe { vaddq_u8(get(&a, at), get(&b, at)) })
    }

    #[inline(always)]
    fn sub<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        // SAFETY: `self` proves NEON.
        from_parts(|at| unsafe { vsubq_u8(get(&a, at), get(&b, at)) })
    }

    #[inline(always)]
    fn and<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        // SAFETY: `self` proves NEON.
        from_parts(|at| unsafe { vandq_u8(get(&a, at), get(&b, at)) })
    }

    #[inline(always)]
    fn min<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        // SAFETY: `self` proves NEON.
        from_parts(|at| unsafe { vminq_u8(get(&a, at), get(&b, at)) })
    }

    #[inline(always)]
    fn count_below<const C: usize>(self, counts: Grid<C>, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        // SAFETY: `self` proves NEON.
        self.sub(
            counts,
            from_parts(|at| unsafe { vcltq_u8(get(&a, at), get(&b, at)) }),
        )
    }

    #[inline(always)]
    fn count_equal<const C: usize>(self, counts: Grid<C>, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        // SAFETY: `self` proves NEON.
        self.sub(
            counts,
            from_parts(|at| unsafe { vceqq_u8(get(&a, at), get(&b, at)) }),
        )
    }

    #[inline(always)]
    fn spread<const C: usize>(self, values: Grid<C>, pointers: Grid<C>) -> Grid<C> {
        let pointers = self.and(pointers, self.splat(15));
        // SAFETY: `self` proves NEON.
        from_parts(|at| unsafe { vqtbl1q_u8(get(&values, at), get(&pointers, at)) })
    }

    #[inline(always)]
    fn lowest<const C: usize>(self, grid: Grid<C>) -> Grid<C> {
        // SAFETY: `self` proves NEON.
        self.splat(unsafe { vminvq_u8(fold(grid, |a, b| vminq_u8(a, b))) })
    }

    #[inline(always)]
    fn sum_eights<const C: usize>(self, grid: Grid<C>) -> Grid<C> {
        // SAFETY: `self` proves NEON.
        from_parts(|at| unsafe {
            vreinterpretq_u8_u64(vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(get(&grid, at)))))
        })
    }

    #[inline(always)]
    fn is_zero<const C: usize>(self, grid: Grid<C>) -> bool {
        // SAFETY: `self` proves NEON.
        unsafe { vmaxvq_u32(vreinterpretq_u32_u8(fold(grid, |a, b| vorrq_u8(a, b)))) == 0 }
    }

    /// NEON has no instruction for this. Each cell gets its bit of a byte, and three rounds of
    /// adding neighbours bring eight cells together.
    #[inline(always)]
    fn at_most<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> CellSet<C> {
        let mut words = [0; 4];
        for (block, word) in words[..C.div_ceil(64)].iter_mut().enumerate() {
            // SAFETY: `self` proves NEON.
            *word = unsafe {
                let bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
                let part = |at| {
                    vandq_u8(
                        bits,
                        vcleq_u8(get(&a, 4 * block + at), get(&b, 4 * block + at)),
                    )
                };
                let low = vpaddq_u8(part(0), part(1));
                let high = if C < 64 {
                    vdupq_n_u8(0)
                } else {
                    vpaddq_u8(part(2), part(3))
                };
                let fours = vpaddq_u8(low, high);
                vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
            };
        }
        CellSet(words)
    }

    #[inline(always)]
    fn nth_bit(self, bits: u64, index: usize) -> usize {
        Portable.nth_bit(bits, index)
    }
}
