//! Exhaustive search.

use crate::algorithm::enumeration::Enumerable;

pub(crate) fn enumerables() -> Vec<Enumerable> {
    Vec::new()
}
