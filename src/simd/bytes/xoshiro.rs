//! Eight xoshiro256++ generators side by side.

use std::array::from_fn;

use super::Lanes;

/// The generators at rest, word by word.
///
/// In place of its third word, each keeps what its second will be after the next step. The third
/// serves no other purpose, and a step takes one operation less this way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct XoshiroState([[u64; 8]; 4]);

impl XoshiroState {
    #[inline]
    pub(crate) fn new(states: [[u64; 4]; 8]) -> Self {
        let states = states.map(|[a, b, c, d]| [a, b, a ^ b ^ c, d]);
        Self(from_fn(|word| from_fn(|lane| states[lane][word])))
    }
}

/// The generators in registers.
pub(crate) struct Xoshiro<L: Lanes> {
    simd: L,
    state: [L::Longs; 4],
}

impl<L: Lanes> Xoshiro<L> {
    #[inline(always)]
    pub(crate) fn new(simd: L, XoshiroState([a, b, c, d]): &XoshiroState) -> Self {
        let state = [
            simd.load_longs(a),
            simd.load_longs(b),
            simd.load_longs(c),
            simd.load_longs(d),
        ];
        Self { simd, state }
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> XoshiroState {
        let (simd, [a, b, c, d]) = (self.simd, self.state);
        XoshiroState([
            simd.store_longs(a),
            simd.store_longs(b),
            simd.store_longs(c),
            simd.store_longs(d),
        ])
    }

    /// One output of each generator in turn, as four words each, the least significant first.
    #[inline(always)]
    pub(crate) fn step(&mut self, words: &mut [u16; 32]) {
        let (simd, [a, b, next_b, d]) = (self.simd, self.state);
        let output = simd.add_longs(simd.rotate_left(simd.add_longs(a, d), 23), a);
        simd.store_quarters(output, words);
        let bd = simd.xor_longs(b, d);
        let next_a = simd.xor_longs(a, bd);
        let later_b = simd.xor3_longs(next_a, b, simd.shift_left(b, 17));
        self.state = [next_a, next_b, later_b, simd.rotate_left(bd, 45)];
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::simd::{Isa, Job};

    /// One step, through memory and back.
    struct Step<'a>(&'a mut XoshiroState);

    impl<L: Lanes> Job<L, [u16; 32]> for Step<'_> {
        #[inline(always)]
        fn run(self, simd: L) -> [u16; 32] {
            let (mut generator, mut words) = (Xoshiro::new(simd, self.0), [0; 32]);
            generator.step(&mut words);
            *self.0 = generator.state();
            words
        }
    }

    #[test]
    fn every_lane_of_every_instruction_set_agrees_with_rand_xoshiro() {
        let states: [[u64; 4]; 8] = from_fn(|lane| from_fn(|word| (4 * lane + word + 1) as u64));
        for isa in Isa::available() {
            let mut state = XoshiroState::new(states);
            let mut references = states.map(|state| {
                let seed = state.map(u64::to_le_bytes);
                Xoshiro256PlusPlus::from_seed(seed.as_flattened().try_into().unwrap())
            });
            for _ in 0..100 {
                let outputs = references.each_mut().map(|stream| stream.next_u64());
                let expected = from_fn(|at| (outputs[at / 4] >> (16 * (at % 4))) as u16);
                assert_eq!(isa.run(Step(&mut state)), expected, "{}", isa.name());
            }
        }
    }
}
