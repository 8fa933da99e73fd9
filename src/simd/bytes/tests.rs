//! The lanes of every instruction set, against the same arithmetic on one number.

use super::*;
use crate::simd::{Isa, Job};

/// Checks the draw of every word, after draws whose bounds have this product.
struct Draws {
    drawn: u16,
    bound: u8,
}

impl<L: Lanes> Job<L, ()> for Draws {
    fn run(self, simd: L) {
        let Self { drawn, bound } = self;
        let every_word: Vec<u16> = (0..=u16::MAX).collect();
        for words in every_word.chunks(batch_size::<L>()) {
            let draws = Words::load(simd, words).draw(drawn, bound);
            let zeros = draws.zeros();
            for (lane, word) in words.iter().enumerate() {
                let expected = (u32::from(word.wrapping_mul(drawn)) * u32::from(bound)) >> 16;
                assert_eq!(
                    u32::from(draws.lane(lane)),
                    expected,
                    "{word} after {drawn}"
                );
                assert_eq!(zeros >> lane & 1 == 1, expected == 0);
            }
        }
    }
}

#[test]
fn a_draw_is_the_high_half_of_a_product_for_every_word() {
    // First draws and later ones, with even and odd products, up to the largest allowed.
    let cases = [
        (1, 16),
        (1, 25),
        (1, 1),
        (16, 15),
        (9, 7),
        (1057, 31),
        (2047, 32),
    ];
    for isa in Isa::available() {
        for (drawn, bound) in cases {
            isa.run(Draws { drawn, bound });
        }
    }
}

/// Checks the positions of a mask's bits, and the words picked there.
struct Packing(u64);

impl<L: Lanes> Job<L, ()> for Packing {
    fn run(self, simd: L) {
        let expected: Vec<u16> = (0..64).filter(|bit| self.0 >> bit & 1 == 1).collect();
        let Some(positions) = simd.set_bits(self.0) else {
            return;
        };
        assert_eq!(positions[..expected.len()], expected);
        let picked = simd.pick(&std::array::from_fn(|at| 1000 + at as u16), positions);
        assert!(
            expected
                .iter()
                .zip(picked)
                .all(|(at, word)| word == 1000 + at)
        );
    }
}

#[test]
fn survivors_are_packed_in_rising_order() {
    for isa in Isa::available() {
        for mask in [0, 1, 1 << 63, 0xffff << 24, 0x1_ffff, 0x8421_0008_1000_4203] {
            isa.run(Packing(mask));
            #[cfg(target_arch = "x86_64")]
            if let Isa::Avx512(_) = isa {
                Isa::Avx512(crate::simd::Avx512 { has_vbmi2: false }).run(Packing(mask));
            }
        }
    }
}
