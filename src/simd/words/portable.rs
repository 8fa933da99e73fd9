//! One word at a time. The searches still gain from keeping survivors without a branch.

use super::Words;
use crate::simd::Portable;

// SAFETY: the vector is one word.
unsafe impl Words for Portable {
    const LANES: usize = 1;
    type Vector = u32;
    type Mask = u32;

    #[inline(always)]
    fn splat(self, word: u32) -> u32 {
        word
    }

    #[inline(always)]
    fn and(self, a: u32, b: u32) -> u32 {
        a & b
    }

    #[inline(always)]
    fn or(self, a: u32, b: u32) -> u32 {
        a | b
    }

    #[inline(always)]
    fn xor(self, a: u32, b: u32) -> u32 {
        a ^ b
    }

    #[inline(always)]
    fn without(self, a: u32, b: u32) -> u32 {
        a & !b
    }

    #[inline(always)]
    fn subtract(self, a: u32, b: u32) -> u32 {
        a.wrapping_sub(b)
    }

    #[inline(always)]
    fn shift_up(self, a: u32, bits: u32) -> u32 {
        a << bits
    }

    #[inline(always)]
    fn shift_down(self, a: u32, bits: u32) -> u32 {
        a >> bits
    }

    #[inline(always)]
    fn meet(self, a: u32, b: u32) -> u32 {
        u32::from(a & b != 0)
    }

    #[inline(always)]
    fn pack(self, a: u32, _keep: u32) -> u32 {
        a
    }
}
