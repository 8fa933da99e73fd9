//! Folds a sequence of cases back into tables of lists, which is how people write them, and how
//! a hundred thousand cases fit in an experiment file.

/// The keys of a `[[case]]` or an `[[enumeration]]`, each with its values. It stands for every
/// combination, with the last key varying fastest.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct CrossedLists {
    /// The first key names the algorithm or the problem. It always varies slowest, wherever it
    /// stands in a file. Of the others, those with one value come before those with several.
    pub(super) lists: Vec<(String, Vec<String>)>,
    /// What else a table says, which cannot be a list.
    pub(super) rest: String,
}

impl CrossedLists {
    /// A table of a single combination.
    pub(super) fn single(values: impl Iterator<Item = (String, String)>, rest: String) -> Self {
        let lists = values.map(|(key, value)| (key, vec![value])).collect();
        Self { lists, rest }
    }

    /// The place of the one key in which `next` differs, if it has one value there and that key
    /// may vary more slowly than all the lists. `growing` is a key whose list is still being made.
    fn key_to_extend(&self, next: &Self, growing: Option<usize>) -> Option<usize> {
        if self.rest != next.rest || self.lists.len() != next.lists.len() {
            return None;
        }
        let mut differing = (0..self.lists.len()).filter(|&at| self.lists[at] != next.lists[at]);
        let (at, None) = (differing.next()?, differing.next()) else {
            return None;
        };
        let ((key, values), (next_key, next_values)) = (&self.lists[at], &next.lists[at]);
        let is_open = growing.map_or(values.len() == 1, |growing| growing == at);
        let may_be_slowest = at == 0 || self.lists[0].1.len() == 1;
        (key == next_key && next_values.len() == 1 && is_open && may_be_slowest).then_some(at)
    }

    /// Moves a new list before the older ones, so that it varies more slowly than they do.
    fn put_in_order(&mut self, new: usize) {
        if new > 0 {
            let list = self.lists.remove(new);
            let singles = self.lists.iter().take_while(|list| list.1.len() == 1);
            self.lists.insert(singles.count(), list);
        }
    }
}

/// Fewer sweeps that give the same combinations in the same order. Each pass joins runs of
/// neighbours that differ in one key.
pub(super) fn folded(mut sweeps: Vec<CrossedLists>) -> Vec<CrossedLists> {
    loop {
        let before = sweeps.len();
        let mut rest = std::mem::take(&mut sweeps).into_iter().peekable();
        while let Some(mut sweep) = rest.next() {
            let mut growing = None;
            while let Some(next) = rest.peek_mut()
                && let Some(at) = sweep.key_to_extend(next, growing)
            {
                sweep.lists[at].1.append(&mut next.lists[at].1);
                growing = Some(at);
                rest.next();
            }
            if let Some(at) = growing {
                sweep.put_in_order(at);
            }
            sweeps.push(sweep);
        }
        if sweeps.len() == before {
            return sweeps;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    fn single(values: &[u8]) -> CrossedLists {
        let keys = ["algorithm", "a", "b", "c"].map(String::from).into_iter();
        CrossedLists::single(keys.zip(values.iter().map(u8::to_string)), String::new())
    }

    /// What an experiment file's reader makes of them.
    fn combinations(sweeps: &[CrossedLists]) -> Vec<BTreeMap<&str, &str>> {
        let mut all = Vec::new();
        for sweep in sweeps {
            let mut partial = vec![BTreeMap::new()];
            for (key, values) in &sweep.lists {
                let mut longer = Vec::new();
                for start in &partial {
                    for value in values {
                        longer.push(start.clone());
                        longer.last_mut().unwrap().insert(&**key, &**value);
                    }
                }
                partial = longer;
            }
            all.extend(partial);
        }
        all
    }

    #[test]
    fn a_grid_in_any_order_of_its_keys_becomes_one_sweep() {
        for [a, b, c] in [[1, 2, 3], [3, 2, 1], [2, 3, 1], [1, 3, 2]] {
            let grid = (0..81).map(|at| [at / 27, at / 9 % 3, at / 3 % 3, at % 3]);
            let singles = Vec::from_iter(grid.map(|v| single(&[v[0], v[a], v[b], v[c]])));
            let sweeps = folded(singles.clone());
            assert_eq!(sweeps.len(), 1);
            assert_eq!(combinations(&sweeps), combinations(&singles));
        }
    }

    proptest! {
        #![proptest_config(crate::algorithm::testing::seeded(512))]

        #[test]
        fn folding_keeps_the_combinations_and_their_order(
            cases in proptest::collection::vec(proptest::collection::vec(0..2u8, 2..4), 0..60),
        ) {
            let singles = Vec::from_iter(cases.iter().map(|values| single(values)));
            let sweeps = folded(singles.clone());
            prop_assert_eq!(combinations(&sweeps), combinations(&singles));
        }
    }
}
