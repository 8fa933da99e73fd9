//! Local search for magic squares.

use crate::algorithm::Entry;

pub(crate) fn entries() -> Vec<Entry> {
    Vec::new()
}
