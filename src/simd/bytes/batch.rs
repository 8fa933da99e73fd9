//! Values that span two registers. Each operation is then two independent instructions, and one
//! runs while the other waits for its input.

use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

use super::Lanes;

/// The most lanes that a batch has on any instruction set.
pub(crate) const MAX_BATCH: usize = 128;

/// The lanes of a batch: a multiple of 32 that divides [`MAX_BATCH`].
#[inline(always)]
pub(crate) const fn batch_size<L: Lanes>() -> usize {
    2 * L::LANES
}

/// Applies a lane operation to both registers. A closure would lose the target features.
macro_rules! both {
    ($simd:expr, $operation:ident($($value:expr),* $(; $($scalar:expr),*)?)) => {
        [
            $simd.$operation($($value.registers[0]),* $($(, $scalar)*)?),
            $simd.$operation($($value.registers[1]),* $($(, $scalar)*)?),
        ]
    };
}

/// A byte for each lane of a batch. Arithmetic wraps unless its name says otherwise.
#[derive(Clone, Copy)]
pub(crate) struct Bytes<L: Lanes> {
    simd: L,
    registers: [L::Bytes; 2],
}

impl<L: Lanes> Bytes<L> {
    #[inline(always)]
    pub(crate) fn splat(simd: L, byte: u8) -> Self {
        let registers = [simd.splat(byte); 2];
        Self { simd, registers }
    }

    #[inline(always)]
    pub(crate) fn saturating_sub(self, other: Self) -> Self {
        self.with(both!(self.simd, saturating_sub(self, other)))
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        self.with(both!(self.simd, min(self, other)))
    }

    /// `then` in the lanes that equal `other`, and `otherwise` in the rest.
    #[inline(always)]
    pub(crate) fn if_equal(self, other: Self, then: Self, otherwise: Self) -> Self {
        self.with(both!(self.simd, if_equal(self, other, then, otherwise)))
    }

    /// The entries that the lanes name. Each must be below 16.
    #[inline(always)]
    pub(crate) fn look_up(self, table: &[u8; 16]) -> Self {
        self.with(both!(self.simd, look_up(self; table)))
    }

    /// A bit for each lane that is 0.
    #[inline(always)]
    pub(crate) fn zeros(self) -> u128 {
        join::<L>(both!(self.simd, zeros(self)))
    }

    #[inline(always)]
    pub(crate) fn lane(self, lane: usize) -> u8 {
        let register = self.registers[lane / L::LANES];
        self.simd.lane(register, lane % L::LANES)
    }

    #[inline(always)]
    fn with(self, registers: [L::Bytes; 2]) -> Self {
        Self { registers, ..self }
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $operation:ident) => {
        impl<L: Lanes> $operator for Bytes<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(both!(self.simd, $operation(self, other)))
            }
        }
    };
}

operator!(Add, add, add);
operator!(Sub, sub, sub);
operator!(BitAnd, bitand, and);
operator!(BitOr, bitor, or);
operator!(BitXor, bitxor, xor);

/// A 16-bit word for each lane of a batch.
#[derive(Clone, Copy)]
pub(crate) struct Words<L: Lanes> {
    simd: L,
    registers: [L::Words; 2],
}

impl<L: Lanes> Words<L> {
    /// Panics if the slice is shorter than a batch.
    #[inline(always)]
    pub(crate) fn load(simd: L, from: &[u16]) -> Self {
        let (low, high) = from[..batch_size::<L>()].split_at(L::LANES);
        let registers = [simd.load_words(low), simd.load_words(high)];
        Self { simd, registers }
    }

    /// See [`Lanes::draw`].
    #[inline(always)]
    pub(crate) fn draw(self, drawn: u16, bound: u8) -> Bytes<L> {
        let (simd, registers) = (self.simd, both!(self.simd, draw(self; drawn, bound)));
        Bytes { simd, registers }
    }

    #[inline(always)]
    pub(crate) fn multiply(self, factor: u16) -> Self {
        self.with(both!(self.simd, multiply_words(self; factor)))
    }

    #[inline(always)]
    pub(crate) fn saturating_sub(self, amount: u16) -> Self {
        self.with(both!(self.simd, saturating_sub_words(self; amount)))
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        self.with(both!(self.simd, min_words(self, other)))
    }

    /// See [`Lanes::narrow`].
    #[inline(always)]
    pub(crate) fn narrow(self) -> Bytes<L> {
        let (simd, registers) = (self.simd, both!(self.simd, narrow(self)));
        Bytes { simd, registers }
    }

    #[inline(always)]
    fn with(self, registers: [L::Words; 2]) -> Self {
        Self { registers, ..self }
    }
}

#[inline(always)]
fn join<L: Lanes>([low, high]: [u64; 2]) -> u128 {
    u128::from(low) | u128::from(high) << L::LANES
}
