//! The algorithms on offer.

use crate::algorithm::Entry;
use crate::algorithm::enumeration::Enumerable;
use crate::{magic, queens};

/// The algorithms that the command line offers.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub(crate) algorithms: Vec<Entry>,
    pub(crate) enumerables: Vec<Enumerable>,
}

impl Default for Catalog {
    fn default() -> Self {
        Self {
            algorithms: [
                magic::drawing::entries(),
                magic::search::entries(),
                queens::search::entries(),
            ]
            .concat(),
            enumerables: [
                magic::enumerate::enumerables(),
                queens::enumerate::enumerables(),
            ]
            .concat(),
        }
    }
}
