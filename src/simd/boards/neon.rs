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
    fn spread<const C: usize>(self, values: Grid<C>, pointers: Grid<C>) -> Grid<C> {
        let pointers = self.and(pointers, self.splat(15));
        // SAFETY: `self` proves NEON.
        from_parts(|at| unsafe { vqtbl1q_u8(get(&values, at), get(&pointers, at)) })
    }

    #[inline(always)]
    fn lowest<const C: usize>(self, grid: Grid<C>) -> Grid<C> {
        self.splat(grid.0.into_iter().fold(u8::MAX, u8::min))
    }

    #[inline(always)]
    fn is_zero<const C: usize>(self, grid: Grid<C>) -> bool {
        Portable.is_zero(grid)
    }

    #[inline(always)]
    fn at_most<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> CellSet<C> {
        Portable.at_most(a, b)
    }

    #[inline(always)]
    fn nth_bit(self, bits: u64, index: usize) -> usize {
        Portable.nth_bit(bits, index)
    }
}
