//! [`Boards`] in plain Rust, as loops that compilers vectorise and arithmetic on eight bytes at once.

use std::array::from_fn;

use super::{Boards, CellSet, Grid, SHUFFLE_REACH};
use crate::simd::Portable;

const TOP_BITS: u64 = 0x8080_8080_8080_8080;

/// Multiplying by this gathers the top bits of eight bytes in the top byte.
const GATHER: u64 = 0x0002_0408_1020_4081;

impl Boards for Portable {
    const REGISTER_BYTES: usize = 0;

    #[inline(always)]
    fn splat<const C: usize>(self, value: u8) -> Grid<C> {
        Grid([value; C])
    }

    #[inline(always)]
    fn add<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        Grid(from_fn(|cell| a.0[cell].wrapping_add(b.0[cell])))
    }

    #[inline(always)]
    fn sub<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        Grid(from_fn(|cell| a.0[cell].wrapping_sub(b.0[cell])))
    }

    #[inline(always)]
    fn and<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        Grid(from_fn(|cell| a.0[cell] & b.0[cell]))
    }

    #[inline(always)]
    fn min<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        Grid(from_fn(|cell| a.0[cell].min(b.0[cell])))
    }

    #[inline(always)]
    fn spread<const C: usize>(self, values: Grid<C>, pointers: Grid<C>) -> Grid<C> {
        let mut spread = Grid::ZERO;
        for top in (0..C).step_by(Grid::<C>::SIDE) {
            let pointer = usize::from(pointers.0[top]) % SHUFFLE_REACH;
            let value = values.0[top - top % SHUFFLE_REACH + pointer];
            spread.0[top..top + Grid::<C>::SIDE].fill(value);
        }
        spread
    }

    #[inline(always)]
    fn lowest<const C: usize>(self, grid: Grid<C>) -> Grid<C> {
        self.splat(grid.0.iter().fold(u8::MAX, |low, &value| low.min(value)))
    }

    #[inline(always)]
    fn is_zero<const C: usize>(self, grid: Grid<C>) -> bool {
        grid.0.iter().fold(0, |any, value| any | value) == 0
    }

    #[inline(always)]
    fn at_most<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> CellSet<C> {
        let mut words = [0; 4];
        let eights = a.0.as_chunks().0.iter().zip(b.0.as_chunks().0);
        for (at, (&a, &b)) in eights.enumerate() {
            // A byte of 128 + b − a keeps its top bit just when a ≤ b, and never borrows.
            let tops = ((u64::from_le_bytes(b) | TOP_BITS) - u64::from_le_bytes(a)) & TOP_BITS;
            words[at / 8] |= tops.wrapping_mul(GATHER) >> 56 << (at % 8 * 8);
        }
        CellSet(words)
    }

    #[inline(always)]
    fn nth_bit(self, bits: u64, index: usize) -> usize {
        let rest = (0..index).fold(bits, |bits, _| bits & bits.wrapping_sub(1));
        rest.trailing_zeros() as usize
    }
}
