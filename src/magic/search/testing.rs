//! What the tests of both searches need.

use std::cell::RefCell;

use proptest::prelude::*;

use crate::algorithm::testing::params;
use crate::algorithm::{Attempt, Entry, Event, Kernel, Span, Stop, Tally, Try, Watch, drive};
use crate::random::Key;

/// A size among `sizes`, and 1..n² in any order.
pub(super) fn squares(
    sizes: std::ops::RangeInclusive<usize>,
) -> impl Strategy<Value = (usize, Vec<u32>)> {
    sizes.prop_flat_map(|n| (Just(n), Just(in_order(n)).prop_shuffle()))
}

pub(super) fn in_order(n: usize) -> Vec<u32> {
    (1..=(n * n) as u32).collect()
}

/// Lends `work` the first try of a trial.
pub(super) fn with_try(
    seed: u64,
    start: Option<&[u32]>,
    work: impl FnMut(&mut Try<'_>) -> Result<(), Stop>,
) {
    struct Work<F>(F);
    impl<F: FnMut(&mut Try<'_>) -> Result<(), Stop>> Attempt for Work<F> {
        fn make_try(&mut self, cx: &mut Try<'_>) -> Result<&[u32], Stop> {
            self.0(cx).map(|()| &[][..])
        }
    }
    let watch = Watch::never();
    let span = Span {
        start,
        ..Span::new(Key::new(seed, "test"), 0..1, &watch)
    };
    drive(&mut Work(work), &span, &mut |_| ());
}

/// One try of the plain kernel, watched.
pub(super) struct Trace {
    pub(super) tally: Tally,
    pub(super) events: Vec<Event>,
    pub(super) solution: Option<Vec<u32>>,
}

impl Trace {
    pub(super) fn of(
        entry: &Entry,
        n: usize,
        settings: &[(&str, &str)],
        seed: u64,
        start: Option<&[u32]>,
    ) -> Self {
        let (watch, events) = (Watch::never(), RefCell::new(Vec::new()));
        let observer = |event| events.borrow_mut().push(event);
        let span = Span {
            start,
            observer: Some(&observer),
            ..Span::new(Key::new(seed, entry.name), 0..1, &watch)
        };
        let mut solution = None;
        let mut search = entry.search(n, &params(entry, n, settings), Kernel::Plain);
        let tally = search.run(&span, &mut |cells| solution = Some(cells.to_vec()));
        Self {
            tally,
            events: events.take(),
            solution,
        }
    }

    /// The cells and the h of each state, with the solution if there is one.
    pub(super) fn states(&self) -> Vec<(&[u32], u64)> {
        let states = self.events.iter().filter_map(|event| match event {
            Event::State(state) => Some((&state.cells[..], state.h)),
            _ => None,
        });
        let solution = self.solution.as_deref().map(|cells| (cells, 0));
        states.chain(solution).collect()
    }
}
