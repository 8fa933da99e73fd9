//! The numbers that a try has not used yet.

/// The numbers `1..=size`. The unused ones come first; a number that is taken swaps to their end.
pub(super) struct Pool {
    numbers: Vec<u32>,
    /// Where each number is, from 1 on.
    places: Vec<u32>,
    unused: usize,
}

impl Pool {
    pub(super) fn new(size: usize) -> Self {
        Self {
            numbers: (1..=size as u32).collect(),
            places: (0..size as u32).collect(),
            unused: size,
        }
    }

    pub(super) fn unused(&self) -> usize {
        self.unused
    }

    /// Puts all the numbers back in rising order, in time proportional to those taken.
    #[inline]
    pub(super) fn refill(&mut self) {
        // A number has moved only if it was taken, or began where the taken ones now are.
        for place in self.unused..self.numbers.len() {
            let home = self.numbers[place] as usize - 1;
            if home < self.unused {
                self.set(home, home as u32 + 1);
            }
            self.set(place, place as u32 + 1);
        }
        self.unused = self.numbers.len();
    }

    /// Takes the unused number at `place`.
    #[inline]
    pub(super) fn take_at(&mut self, place: usize) -> u32 {
        self.unused -= 1;
        let (number, last) = (self.numbers[place], self.numbers[self.unused]);
        self.set(place, last);
        self.set(self.unused, number);
        number
    }

    /// Takes `number`, unless it is out of range or used.
    #[inline]
    pub(super) fn take(&mut self, number: i64) -> Option<u32> {
        let place = *self.places.get(usize::try_from(number - 1).ok()?)? as usize;
        (place < self.unused).then(|| self.take_at(place))
    }

    #[inline]
    fn set(&mut self, place: usize, number: u32) {
        self.numbers[place] = number;
        self.places[number as usize - 1] = place as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithm::testing::seeded;
    use proptest::prelude::*;

    #[test]
    fn a_number_is_taken_once_and_only_if_in_range() {
        let mut pool = Pool::new(4);
        let taken = [-1, 0, 5, 2, 2, 4].map(|number| pool.take(number));
        assert_eq!(taken, [None, None, None, Some(2), None, Some(4)]);
        assert_eq!([pool.take_at(1), pool.take_at(0)], [3, 1]);
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn a_refilled_pool_is_as_new(numbers in prop::collection::vec(1..=12_i64, 0..30)) {
            let (mut pool, new) = (Pool::new(12), Pool::new(12));
            for number in numbers {
                pool.take(number);
            }
            pool.refill();
            prop_assert_eq!((pool.numbers, pool.places, pool.unused), (new.numbers, new.places, 12));
        }
    }
}
