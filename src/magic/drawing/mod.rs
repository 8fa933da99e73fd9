//! The algorithms that draw a whole square and check it.

use crate::algorithm::Entry;

pub(crate) fn entries() -> Vec<Entry> {
    Vec::new()
}
