//! `lasvegas enumerate`.

use crate::catalog::Catalog;
use crate::error::{Error, Result};

#[derive(Debug, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _catalog: &Catalog) -> Result<()> {
    Err(Error::Input("enumerate is not built yet".into()))
}

/// Counts the magic squares of order 4.
pub fn find_squares(_display: bool) -> usize {
    unimplemented!()
}
