//! [`Boards`] in plain Rust, eight cells to a 64-bit word. Loops over single bytes would be three
//! times slower whenever the compiler chose not to vectorise them.

use super::{Boards, CellSet, Grid, SHUFFLE_REACH};
use crate::simd::Portable;

const ONES: u64 = 0x0101_0101_0101_0101;
const TOP_BITS: u64 = ONES << 7;

/// Multiplying by this gathers the top bits of eight bytes in the top byte.
const GATHER: u64 = 0x0002_0408_1020_4081;

#[inline(always)]
fn word<const C: usize>(grid: &Grid<C>, at: usize) -> u64 {
    u64::from_le_bytes(grid.0.as_chunks().0[at])
}

#[inline(always)]
fn from_words<const C: usize>(word: impl Fn(usize) -> u64) -> Grid<C> {
    let mut grid = Grid::ZERO;
    for (at, bytes) in grid.0.as_chunks_mut().0.iter_mut().enumerate() {
        *bytes = word(at).to_le_bytes();
    }
    grid
}

/// The top bit of each byte where a ≤ b: that byte of 128 + b − a keeps it, and none borrows.
#[inline(always)]
fn bytes_at_most(a: u64, b: u64) -> u64 {
    ((b | TOP_BITS) - a) & TOP_BITS
}

#[inline(always)]
fn bytes_min(a: u64, b: u64) -> u64 {
    let tops = bytes_at_most(a, b);
    let take_a = tops - (tops >> 7);
    b ^ ((a ^ b) & take_a)
}

impl Boards for Portable {
    const REGISTER_BYTES: usize = 0;

    #[inline(always)]
    fn splat<const C: usize>(self, value: u8) -> Grid<C> {
        from_words(|_| u64::from(value) * ONES)
    }

    #[inline(always)]
    fn add<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        from_words(|at| word(&a, at) + word(&b, at))
    }

    #[inline(always)]
    fn sub<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        from_words(|at| word(&a, at) - word(&b, at))
    }

    #[inline(always)]
    fn and<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        from_words(|at| word(&a, at) & word(&b, at))
    }

    #[inline(always)]
    fn min<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        from_words(|at| bytes_min(word(&a, at), word(&b, at)))
    }

    #[inline(always)]
    fn count_below<const C: usize>(self, counts: Grid<C>, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        let below = |at| bytes_at_most(word(&b, at), word(&a, at)) ^ TOP_BITS;
        from_words(|at| word(&counts, at) + (below(at) >> 7))
    }

    #[inline(always)]
    fn count_equal<const C: usize>(self, counts: Grid<C>, a: Grid<C>, b: Grid<C>) -> Grid<C> {
        from_words(|at| {
            let difference = word(&a, at) ^ word(&b, at);
            let equal = bytes_at_most(difference & !TOP_BITS, 0) & !difference;
            word(&counts, at) + (equal >> 7)
        })
    }

    #[inline(always)]
    fn spread<const C: usize>(self, values: Grid<C>, pointers: Grid<C>) -> Grid<C> {
        from_words(|at| {
            let first = 8 * at / SHUFFLE_REACH * SHUFFLE_REACH;
            let pointer = usize::from(word(&pointers, at) as u8) % SHUFFLE_REACH;
            u64::from(values.0[first + pointer]) * ONES
        })
    }

    #[inline(always)]
    fn lowest<const C: usize>(self, grid: Grid<C>) -> Grid<C> {
        // Four chains, since each minimum takes several cycles.
        let mut chains = [0, 1, 2, 3].map(|at| word(&grid, at));
        for first in (4..C / 8).step_by(4) {
            for (at, chain) in chains.iter_mut().enumerate() {
                *chain = bytes_min(*chain, word(&grid, first + at));
            }
        }
        let [a, b, c, d] = chains;
        let mut lowest = bytes_min(bytes_min(a, b), bytes_min(c, d));
        for bits in [32, 16, 8] {
            lowest = bytes_min(lowest, lowest.rotate_left(bits));
        }
        from_words(|_| lowest)
    }

    #[inline(always)]
    fn sum_eights<const C: usize>(self, grid: Grid<C>) -> Grid<C> {
        from_words(|at| {
            let pairs = (word(&grid, at) + (word(&grid, at) >> 8)) & 0x00ff_00ff_00ff_00ff;
            pairs.wrapping_mul(0x0001_0001_0001_0001) >> 48
        })
    }

    #[inline(always)]
    fn is_zero<const C: usize>(self, grid: Grid<C>) -> bool {
        (0..C / 8).fold(0, |any, at| any | word(&grid, at)) == 0
    }

    #[inline(always)]
    fn at_most<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> CellSet<C> {
        let mut words = [0; 4];
        for (block, bits) in words[..C.div_ceil(64)].iter_mut().enumerate() {
            for at in (8 * block..(8 * block + 8).min(C / 8)).rev() {
                let tops = bytes_at_most(word(&a, at), word(&b, at));
                *bits = *bits << 8 | tops.wrapping_mul(GATHER) >> 56;
            }
        }
        CellSet(words)
    }

    #[inline(always)]
    fn nth_bit(self, bits: u64, index: usize) -> usize {
        // A loop of `index` turns would be mispredicted, and `index` is nearly always small.
        let mut rests = [bits; 8];
        for at in 1..rests.len() {
            rests[at] = rests[at - 1] & rests[at - 1].wrapping_sub(1);
        }
        let near = index.min(rests.len() - 1);
        let rest = (near..index).fold(rests[near], |bits, _| bits & bits.wrapping_sub(1));
        rest.trailing_zeros() as usize
    }
}
