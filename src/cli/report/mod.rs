//! `lasvegas report`.

use crate::catalog::Catalog;
use crate::error::{Error, Result};

#[derive(Debug, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _catalog: &Catalog) -> Result<()> {
    Err(Error::Input("report is not built yet".into()))
}
