//! How running work learns that it should stop.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Reading the clock costs as much as a cheap step, so only one poll in this many does.
const POLLS_PER_CLOCK: u32 = 16;

static NEVER: AtomicBool = AtomicBool::new(false);

/// The work was told to stop before it was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interrupted;

/// One worker's view of the reasons to stop. Poll it at least once a millisecond or so.
#[derive(Debug)]
pub(crate) struct Watch<'a> {
    /// The whole run is stopping.
    cancelled: &'a AtomicBool,
    /// Nobody needs the result of this piece of work any more.
    abandoned: &'a AtomicBool,
    deadline: Option<Instant>,
    polls: Cell<u32>,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(cancelled: &'a AtomicBool) -> Self {
        Self {
            cancelled,
            abandoned: &NEVER,
            deadline: None,
            polls: Cell::new(0),
        }
    }

    pub(crate) fn never() -> Self {
        Self::new(&NEVER)
    }

    pub(crate) fn or_when(self, abandoned: &'a AtomicBool) -> Self {
        Self { abandoned, ..self }
    }

    pub(crate) fn or_at(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    #[inline(always)]
    pub(crate) fn poll(&self) -> Result<(), Interrupted> {
        let stop = self.cancelled.load(Ordering::Relaxed) | self.abandoned.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|at| self.has_passed(at));
        if stop { Err(Interrupted) } else { Ok(()) }
    }

    #[cold]
    fn has_passed(&self, deadline: Instant) -> bool {
        let polls = self.polls.get();
        let passed = polls == 0 && Instant::now() >= deadline;
        // Staying at 0 makes every later poll fail too.
        if !passed {
            self.polls.set((polls + 1) % POLLS_PER_CLOCK);
        }
        passed
    }
}
