//! Result folders in the forms that other tools take: tidy CSVs, and the experiment's own file.
//!
//! Nothing here changes a folder, or runs anything that a folder names.

mod curves;
mod experiment;
mod folders;
mod recipe;
mod sweeps;
mod tables;
mod tidy;
mod toml;
mod trials;

pub(crate) use curves::curves;
pub(crate) use experiment::experiment;
pub(crate) use folders::Folders;
pub(crate) use recipe::Recipe;
pub(crate) use trials::trials;
