//! A queue of numbered work units on rayon.

pub(crate) mod listing;
