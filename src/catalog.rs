//! The algorithms on offer.

use crate::algorithm::enumeration::Enumerable;
use crate::algorithm::{Algorithm, Entry, Kind, Limits, Param};
use crate::{magic, queens};

/// The algorithms that the command line offers. The default has all the built-in ones.
///
/// The [crate's example](crate#adding-an-algorithm) adds one.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub(crate) algorithms: Vec<Entry>,
    pub(crate) enumerables: Vec<Enumerable>,
}

impl Default for Catalog {
    fn default() -> Self {
        Self {
            algorithms: vec![
                Entry::fast::<magic::drawing::Random>(),
                Entry::fast::<magic::drawing::EndOfRow>(),
                Entry::fast::<magic::drawing::Pairs>(),
                Entry::fast::<magic::search::Repair>(),
                Entry::fast::<magic::search::Adaptive>(),
                Entry::fast::<queens::search::HillClimb>(),
                Entry::plain::<queens::search::MinConflicts>(),
                Entry::plain::<queens::search::Swap>(),
            ],
            enumerables: vec![magic::enumerate::MAGIC, queens::enumerate::QUEENS],
        }
    }
}

impl Catalog {
    /// A catalog with none of the built-in algorithms and enumerations.
    ///
    /// ```
    /// let catalog = lasvegas::Catalog::empty();
    /// assert_eq!(catalog.names().count(), 0);
    /// ```
    pub fn empty() -> Self {
        Self {
            algorithms: Vec::new(),
            enumerables: Vec::new(),
        }
    }

    /// Adds an algorithm. It replaces any other of its name, so that a built-in algorithm of a
    /// later version cannot displace it.
    ///
    /// # Panics
    /// If a name or a choice is not a plain lower-case word (labels and file names are made of
    /// them), or if a parameter has the name of another, of a limit, or is one of `algorithm`, `case`,
    /// `complete`, `n`, `seed`, `solved` and `trials`.
    #[must_use]
    pub fn with<A: Algorithm>(mut self) -> Self {
        let entry = Entry::plain::<A>();
        let mut taken = vec![
            "algorithm",
            "case",
            "complete",
            "n",
            "seed",
            "solved",
            "trials",
        ];
        taken.extend(Limits::PARAMS.iter().map(|limit| limit.name));
        let mut words = vec![entry.name, entry.problem.name];
        for Param { name, kind, .. } in entry.params() {
            assert!(
                !taken.contains(name),
                "the name {name} is taken; rename that parameter"
            );
            taken.push(name);
            words.push(name);
            if let Kind::Choice(choices) = kind {
                words.extend(*choices);
            }
        }
        for word in words {
            let is_plain = word.starts_with(|c: char| c.is_ascii_alphanumeric())
                && word
                    .chars()
                    .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'));
            assert!(
                is_plain,
                "rename {word:?} with lower-case letters, digits, - and _ only"
            );
        }
        self.algorithms.retain(|other| other.name != entry.name);
        self.algorithms.push(entry);
        self
    }

    /// The names of its algorithms.
    ///
    /// ```
    /// assert!(lasvegas::Catalog::default().names().any(|name| name == "magic-pairs"));
    /// ```
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.algorithms.iter().map(|entry| entry.name)
    }
}
