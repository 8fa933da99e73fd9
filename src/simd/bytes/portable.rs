//! Byte lanes in plain Rust, as short loops that the compiler turns into SSE2 or NEON.

use std::array::from_fn;

use super::Lanes;
use crate::simd::Portable;

const LANES: usize = 16;

type Bytes = [u8; LANES];
type Words = [u16; LANES];
type Longs = [u64; 8];

impl Lanes for Portable {
    const LANES: usize = LANES;
    const HAS_LOOK_UP: bool = false;
    type Bytes = Bytes;
    type Words = Words;
    type Longs = Longs;

    #[inline]
    fn splat(self, byte: u8) -> Bytes {
        [byte; LANES]
    }

    #[inline]
    fn add(self, a: Bytes, b: Bytes) -> Bytes {
        from_fn(|lane| a[lane].wrapping_add(b[lane]))
    }

    #[inline]
    fn sub(self, a: Bytes, b: Bytes) -> Bytes {
        from_fn(|lane| a[lane].wrapping_sub(b[lane]))
    }

    #[inline]
    fn saturating_sub(self, a: Bytes, b: Bytes) -> Bytes {
        from_fn(|lane| a[lane].saturating_sub(b[lane]))
    }

    #[inline]
    fn and(self, a: Bytes, b: Bytes) -> Bytes {
        from_fn(|lane| a[lane] & b[lane])
    }

    #[inline]
    fn xor(self, a: Bytes, b: Bytes) -> Bytes {
        from_fn(|lane| a[lane] ^ b[lane])
    }

    #[inline]
    fn or(self, a: Bytes, b: Bytes) -> Bytes {
        from_fn(|lane| a[lane] | b[lane])
    }

    #[inline]
    fn min(self, a: Bytes, b: Bytes) -> Bytes {
        from_fn(|lane| a[lane].min(b[lane]))
    }

    #[inline]
    fn if_equal(self, a: Bytes, b: Bytes, then: Bytes, otherwise: Bytes) -> Bytes {
        from_fn(|lane| {
            let equal = u8::from(a[lane] == b[lane]).wrapping_neg();
            then[lane] & equal | otherwise[lane] & !equal
        })
    }

    #[inline]
    fn look_up(self, indices: Bytes, table: &[u8; 16]) -> Bytes {
        from_fn(|lane| table[usize::from(indices[lane])])
    }

    #[inline]
    fn lane(self, bytes: Bytes, lane: usize) -> u8 {
        bytes[lane]
    }

    #[inline]
    fn zeros(self, bytes: Bytes) -> u64 {
        mask(from_fn(|lane| u8::from(bytes[lane] == 0)))
    }

    #[inline]
    fn load_words(self, from: &[u16]) -> Words {
        *from.first_chunk().expect("a word for each lane")
    }

    #[inline]
    fn draw(self, words: Words, drawn: u16, bound: u8) -> Bytes {
        let rest = self.multiply_words(words, drawn);
        from_fn(|lane| ((u32::from(rest[lane]) * u32::from(bound)) >> 16) as u8)
    }

    #[inline]
    fn multiply_words(self, words: Words, factor: u16) -> Words {
        from_fn(|lane| words[lane].wrapping_mul(factor))
    }

    #[inline]
    fn saturating_sub_words(self, words: Words, amount: u16) -> Words {
        from_fn(|lane| words[lane].saturating_sub(amount))
    }

    #[inline]
    fn min_words(self, a: Words, b: Words) -> Words {
        from_fn(|lane| a[lane].min(b[lane]))
    }

    #[inline]
    fn narrow(self, words: Words) -> Bytes {
        from_fn(|lane| (words[lane] as i16).clamp(-128, 127) as u8)
    }

    #[inline]
    fn load_longs(self, from: &Longs) -> Longs {
        *from
    }

    #[inline]
    fn store_longs(self, longs: Longs) -> Longs {
        longs
    }

    #[inline]
    fn store_quarters(self, longs: Longs, to: &mut [u16; 32]) {
        for (quarters, long) in to.as_chunks_mut().0.iter_mut().zip(longs) {
            *quarters = [0, 16, 32, 48].map(|shift| (long >> shift) as u16);
        }
    }

    #[inline]
    fn add_longs(self, a: Longs, b: Longs) -> Longs {
        from_fn(|lane| a[lane].wrapping_add(b[lane]))
    }

    #[inline]
    fn xor_longs(self, a: Longs, b: Longs) -> Longs {
        from_fn(|lane| a[lane] ^ b[lane])
    }

    #[inline]
    fn shift_left(self, longs: Longs, bits: u32) -> Longs {
        from_fn(|lane| longs[lane] << bits)
    }

    #[inline]
    fn rotate_left(self, longs: Longs, bits: u32) -> Longs {
        from_fn(|lane| longs[lane].rotate_left(bits))
    }
}

/// A bit for each byte, which is 0 or 1.
#[inline]
fn mask(flags: Bytes) -> u64 {
    // The product has the flag of byte k at bit 56 + k.
    let gather = |half: u128| (half as u64).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let flags = u128::from_le_bytes(flags);
    gather(flags) | gather(flags >> 64) << 8
}
