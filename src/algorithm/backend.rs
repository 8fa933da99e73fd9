//! Whatever makes whole trials outside the workers' own kernels, such as another process.

use std::any::Any;

use super::{Cancel, Columns, Row};
use crate::error::Result;

/// Makes the trials of one case. Each is started exactly once: never split, and never taken back.
pub(crate) trait Backend: Sync {
    /// The case's label.
    fn label(&self) -> &str;

    /// Whether something ends a trial that finds no solution.
    fn has_limit(&self) -> bool;

    /// The row of the trial, unless the order is cancelled. An error ends the run.
    fn run(&self, order: &Order<'_>, state: &mut ThreadState) -> Result<Option<Row>>;
}

/// One trial for a back end to make.
pub(crate) struct Order<'a> {
    /// The experiment's seed.
    pub(crate) seed: u64,
    pub(crate) trial: u64,
    /// The folder's columns.
    pub(crate) columns: &'a Columns,
    pub(crate) keeps_output: bool,
    /// Takes a topic and a warning. A run shows only the first on each topic.
    pub(crate) warn: &'a dyn Fn(&'static str, String),
    pub(crate) cancel: &'a Cancel,
}

/// What back ends keep on one worker thread from trial to trial, such as a process: one value of
/// each type, which all cases share. It is dropped when that worker ends.
#[derive(Default)]
pub(crate) struct ThreadState(Vec<Box<dyn Any>>);

impl ThreadState {
    pub(crate) fn get<T: Any + Default>(&mut self) -> &mut T {
        if !self.0.iter().any(|value| value.is::<T>()) {
            self.0.push(Box::new(T::default()));
        }
        let found = self.0.iter_mut().find_map(|value| value.downcast_mut());
        found.expect("it has just been added")
    }
}
