//! The result folder.

pub(crate) mod foreign;
