//! 8 words in two NEON registers.
//!
//! NEON has no instruction that turns a comparison into bits. That takes a sum across the lanes, so
//! a mask stays in a vector until it is counted or packed by, and two registers share the sum.

use std::arch::aarch64::*;
use std::array::from_fn;
use std::ops::BitAnd;

use super::{Mask, Words};
use crate::simd::Neon;

const LANES: usize = 8;

type Vector = [uint32x4_t; 2];

#[repr(align(32))]
struct Packing([[u8; 16]; 2]);

/// For each set of lanes, the numbers of their bytes in order.
static PACKINGS: [Packing; 1 << LANES] = {
    let mut packings = [const { Packing([[0; 16]; 2]) }; 1 << LANES];
    let mut set = 0;
    while set < 1 << LANES {
        let (mut from, mut to) = (0, 0);
        while from < 4 * LANES {
            packings[set].0[to / 16][to % 16] = from as u8;
            to += set >> (from / 4) & 1;
            from += 1;
        }
        set += 1;
    }
    packings
};

/// The size of each set of lanes. Armv8.0 counts bits only in a vector, which takes longer.
static COUNTS: [u8; 1 << LANES] = {
    let mut counts = [0; 1 << LANES];
    let mut set = 0;
    while set < 1 << LANES {
        counts[set] = set.count_ones() as u8;
        set += 1;
    }
    counts
};

/// For each count, the first so many lanes.
static FIRSTS: [[u16; LANES]; LANES + 1] = {
    let mut firsts = [[0; LANES]; LANES + 1];
    let mut lane = 0;
    while lane < LANES {
        firsts[lane + 1] = firsts[lane];
        firsts[lane + 1][lane] = u16::MAX;
        lane += 1;
    }
    firsts
};

/// All ones in each chosen lane, and 0 in the others.
#[derive(Clone, Copy)]
pub(crate) struct Chosen(uint16x8_t);

impl Chosen {
    /// A bit for each lane, from the lowest.
    #[inline(always)]
    fn bits(self) -> usize {
        let bits: [u16; LANES] = from_fn(|lane| 1 << lane);
        // SAFETY: the target has NEON, and the array is as long as a vector. Each lane adds its
        // own bit or nothing, so the sum has no others.
        unsafe {
            let sum = vaddlvq_u16(vandq_u16(self.0, vld1q_u16(bits.as_ptr())));
            std::hint::assert_unchecked(sum < 1 << LANES);
            sum as usize
        }
    }
}

impl BitAnd for Chosen {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vandq_u16(self.0, other.0) })
    }
}

impl Mask for Chosen {
    #[inline(always)]
    fn first(count: usize) -> Self {
        // SAFETY: the target has NEON, and the array is as long as a vector.
        Self(unsafe { vld1q_u16(FIRSTS[count].as_ptr()) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vbicq_u16(self.0, other.0) })
    }

    #[inline(always)]
    fn count(self) -> usize {
        let count = usize::from(COUNTS[self.bits()]);
        // SAFETY: no set has more lanes than there are.
        unsafe { std::hint::assert_unchecked(count <= LANES) };
        count
    }
}

#[inline(always)]
fn zip(a: Vector, b: Vector, each: impl Fn(uint32x4_t, uint32x4_t) -> uint32x4_t) -> Vector {
    [each(a[0], b[0]), each(a[1], b[1])]
}

// SAFETY: two `uint32x4_t` are 8 words, and any bits make valid ones.
unsafe impl Words for Neon {
    const LANES: usize = LANES;
    type Vector = Vector;
    type Mask = Chosen;

    #[inline(always)]
    fn splat(self, word: u32) -> Vector {
        // SAFETY: `self` proves NEON.
        [unsafe { vdupq_n_u32(word) }; 2]
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves NEON.
        zip(a, b, |a, b| unsafe { vandq_u32(a, b) })
    }

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves NEON.
        zip(a, b, |a, b| unsafe { vorrq_u32(a, b) })
    }

    #[inline(always)]
    fn xor(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves NEON.
        zip(a, b, |a, b| unsafe { veorq_u32(a, b) })
    }

    #[inline(always)]
    fn without(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves NEON.
        zip(a, b, |a, b| unsafe { vbicq_u32(a, b) })
    }

    #[inline(always)]
    fn subtract(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves NEON.
        zip(a, b, |a, b| unsafe { vsubq_u32(a, b) })
    }

    #[inline(always)]
    fn shift_up(self, a: Vector, bits: Vector) -> Vector {
        // SAFETY: `self` proves NEON.
        zip(a, bits, |a, bits| unsafe {
            vshlq_u32(a, vreinterpretq_s32_u32(bits))
        })
    }

    #[inline(always)]
    fn shift_down(self, a: Vector, bits: Vector) -> Vector {
        // NEON shifts down by a negative count.
        self.shift_up(a, self.subtract(self.splat(0), bits))
    }

    #[inline(always)]
    fn meet(self, a: Vector, b: Vector) -> Chosen {
        // SAFETY: `self` proves NEON.
        unsafe {
            let [low, high] = zip(a, b, |a, b| vtstq_u32(a, b));
            Chosen(vuzp1q_u16(
                vreinterpretq_u16_u32(low),
                vreinterpretq_u16_u32(high),
            ))
        }
    }

    /// Counts the pairs that meet, for which NEON has one instruction.
    #[inline(always)]
    fn count_misses<const N: usize>(self, block: [Vector; N], words: &[u32]) -> u32 {
        // SAFETY: `self` proves NEON.
        let add = |a, b| zip(a, b, |a, b| unsafe { vaddq_u32(a, b) });
        let mut sums = [self.splat(0); N];
        for &word in words {
            for (sum, &vector) in sums.iter_mut().zip(&block) {
                // SAFETY: `self` proves NEON.
                let met = zip(vector, self.splat(word), |a, b| unsafe { vtstq_u32(a, b) });
                *sum = add(*sum, met);
            }
        }
        let [low, high] = sums.into_iter().fold(self.splat(0), add);
        // SAFETY: `self` proves NEON.
        let sum = unsafe { vaddvq_u32(vaddq_u32(low, high)) };
        // Each pair that meets has added −1.
        sum.wrapping_add((N * LANES * words.len()) as u32)
    }

    #[inline(always)]
    fn pack(self, [low, high]: Vector, keep: Chosen) -> Vector {
        let bytes = &PACKINGS[keep.bits()].0;
        // SAFETY: `self` proves NEON, and each half is as long as a vector.
        unsafe {
            let both = uint8x16x2_t(vreinterpretq_u8_u32(low), vreinterpretq_u8_u32(high));
            from_fn(|half| vreinterpretq_u32_u8(vqtbl2q_u8(both, vld1q_u8(bytes[half].as_ptr()))))
        }
    }
}
