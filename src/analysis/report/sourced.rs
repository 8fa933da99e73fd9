//! Where the findings of a report came from.

use std::path::PathBuf;

use serde::Serialize;

use crate::store::Sitting;

/// A folder, or all the CSVs as one.
pub(crate) struct Source {
    pub(crate) name: String,
    /// CSVs have none of the rest.
    pub(crate) dir: Option<PathBuf>,
    pub(crate) seed: Option<u64>,
    pub(crate) sittings: Vec<Sitting>,
}

#[derive(Serialize)]
pub(crate) struct Sourced<T> {
    pub(crate) source: String,
    #[serde(flatten)]
    pub(crate) item: T,
}

pub(super) fn sourced<T>(source: &str, items: Vec<T>) -> impl Iterator<Item = Sourced<T>> {
    items.into_iter().map(|item| Sourced {
        source: source.to_owned(),
        item,
    })
}
