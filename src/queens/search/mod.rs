//! Local search for N-queens.

use crate::algorithm::Entry;

pub(crate) fn entries() -> Vec<Entry> {
    Vec::new()
}
