//! One word at a time. The searches still gain from keeping survivors without a branch.

use super::{Mask, Words};
use crate::simd::Portable;

/// The instruction sets that use this code.
trait Plain: Copy {}
impl Plain for Portable {}
#[cfg(target_arch = "aarch64")]
impl Plain for crate::simd::Neon {}

// SAFETY: the vector is one word.
unsafe impl<S: Plain> Words for S {
    const LANES: usize = 1;
    type Vector = u32;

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
    fn meet(self, a: u32, b: u32) -> Mask {
        Mask::from(a & b != 0)
    }

    #[inline(always)]
    fn pack(self, a: u32, _keep: Mask) -> u32 {
        a
    }
}
