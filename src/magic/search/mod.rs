//! Local search for magic squares.

mod adaptive;
mod grid;
mod repair;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use crate::algorithm::Entry;

pub(crate) fn entries() -> Vec<Entry> {
    vec![
        Entry::fast::<adaptive::Adaptive>(),
        Entry::fast::<repair::Repair>(),
    ]
}
