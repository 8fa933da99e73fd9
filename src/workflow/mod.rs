//! One piece of work from start to end: a run, an enumeration, an estimate, or the forecast of a run.

mod best_known;
mod enumerate;
mod estimate;
mod forecast;
mod gate;
mod library;
mod output_file;
mod planning;
mod recent;
mod run;

pub(crate) use best_known::{add_best_known, best_known_in};
pub(crate) use enumerate::Enumerate;
pub(crate) use estimate::{EstimatedCount, Estimation, sizes_to_estimate};
pub(crate) use forecast::Forecast;
pub use library::{RunError, Summary, run};
pub(crate) use output_file::OutputFile;
pub(crate) use planning::plan_for;
pub(crate) use run::Run;
