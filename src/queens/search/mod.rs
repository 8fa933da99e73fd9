//! Local search for N-queens.

mod board;
mod hill_climb;

use crate::algorithm::Entry;

pub(crate) fn entries() -> Vec<Entry> {
    vec![Entry::plain::<hill_climb::HillClimb>()]
}
