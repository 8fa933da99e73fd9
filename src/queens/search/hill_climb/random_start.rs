//! The rows of a random start. A small board takes them all from one random word.

use crate::random::Stream;

/// The largest n whose nⁿ starts one word can tell apart.
pub(super) const LARGEST_IN_A_WORD: usize = 16;

/// Draws a number below n^`rows_per_word` as [`Stream::below`] would, to be read digit by digit.
#[derive(Clone, Copy, Debug)]
pub(super) struct RandomStart {
    n: u64,
    pub(super) rows_per_word: usize,
    /// n^`rows_per_word`, modulo 2⁶⁴.
    bound: u64,
    /// 2⁶⁴ modulo that power: so many words are rejected.
    spare: u64,
}

/// The base-n digits of a draw, highest first: those of its word, read as a fraction of 2⁶⁴.
pub(super) struct Digits {
    n: u64,
    fraction: u64,
}

impl RandomStart {
    pub(super) fn new(n: usize) -> Self {
        let rows_per_word = if n <= LARGEST_IN_A_WORD { n } else { 1 };
        let bound = (n as u64).wrapping_pow(rows_per_word as u32);
        Self {
            n: n as u64,
            rows_per_word,
            bound,
            spare: bound.wrapping_neg().checked_rem(bound).unwrap_or(0),
        }
    }

    #[inline(always)]
    pub(super) fn draw(&self, stream: &mut Stream) -> Digits {
        loop {
            let fraction = stream.word();
            if fraction.wrapping_mul(self.bound) >= self.spare {
                return Digits {
                    n: self.n,
                    fraction,
                };
            }
        }
    }
}

impl Digits {
    #[inline(always)]
    pub(super) fn next_row(&mut self) -> usize {
        let product = u128::from(self.fraction) * u128::from(self.n);
        self.fraction = product as u64;
        (product >> 64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Key;

    #[test]
    fn rows_are_the_digits_of_an_exactly_uniform_draw() {
        // At n = 15, 3 words in 1000 are rejected.
        for n in [1, 2, 5, 8, 13, 15, 16, 17, 1000] {
            let start = RandomStart::new(n);
            let mut stream = Stream::new(Key::new(0, "start"));
            let mut reference = stream.clone();
            for _ in 0..5000 {
                let mut digits = start.draw(&mut stream);
                let rows = (0..start.rows_per_word).map(|_| digits.next_row() as u64);
                let number = rows.fold(0, |number, row| number * n as u64 + row);
                let expected = match (n as u64).checked_pow(start.rows_per_word as u32) {
                    Some(bound) => reference.below(bound),
                    None => reference.word(),
                };
                assert_eq!(number, expected, "n = {n}");
            }
        }
    }
}
