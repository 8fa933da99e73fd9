//! A range of one trial's tries, and what an observer sees of them.

use std::ops::Range;

use super::{Recorder, Restart, Watch};
use crate::random::Key;

/// Consecutive tries of one trial. Tries are independent, so spans may run on any thread.
#[derive(Clone)]
pub(crate) struct Span<'a> {
    /// The trial's key.
    pub(crate) key: Key,
    /// Try numbers, from 0. Never empty.
    pub(crate) tries: Range<u64>,
    /// The steps that all these tries together may take.
    pub(crate) max_steps: u64,
    /// The steps of the trial's tries before this span. Only a curve needs them.
    pub(crate) earlier_steps: u64,
    pub(crate) restart: Restart,
    pub(crate) watch: &'a Watch<'a>,
    /// `None` unless metrics are wanted.
    pub(crate) recorder: Option<&'a Recorder>,
    /// Only a plain kernel is given a start or an observer.
    pub(crate) start: Option<&'a [u32]>,
    pub(crate) observer: Option<&'a dyn Fn(Event)>,
}

impl<'a> Span<'a> {
    /// These tries, with no limit on steps and no restart policy.
    #[inline]
    pub(crate) fn new(key: Key, tries: Range<u64>, watch: &'a Watch<'a>) -> Self {
        Self {
            key,
            tries,
            max_steps: u64::MAX,
            earlier_steps: 0,
            restart: Restart::Stuck,
            watch,
            recorder: None,
            start: None,
            observer: None,
        }
    }

    #[inline(always)]
    pub(super) fn report(&self, event: impl FnOnce() -> Event) {
        if let Some(observer) = self.observer {
            observer(event());
        }
    }
}

/// A state that is no solution, as `solve --trace` prints it. The example of [`Try`](crate::Try) shows one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub(crate) cells: Vec<u32>,
    pub(crate) h: u64,
    pub(crate) neighbours: Option<Neighbours>,
}

/// How many neighbours are lower than a state, and how many of those are tied for lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Neighbours {
    pub(crate) lower: usize,
    pub(crate) best: usize,
}

impl State {
    /// A state with these cells, at a distance `h` from a solution by the algorithm's own measure.
    pub fn new(cells: Vec<u32>, h: u64) -> Self {
        Self {
            cells,
            h,
            neighbours: None,
        }
    }

    pub(crate) fn with_neighbours(self, neighbours: Neighbours) -> Self {
        Self {
            neighbours: Some(neighbours),
            ..self
        }
    }
}

/// What a trace is made of. The algorithm reports states; the harness adds the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    State(State),
    Step,
    /// The try has failed.
    Restart,
}
