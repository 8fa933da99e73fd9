//! A trial that is made a span at a time, so that idle workers can take its later tries.
//! Spans are added up in try order, so the first success in that order wins, as on one thread.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::trial::{self, Made};
use crate::algorithm::{End, Recorder, Row, Tally};
use crate::experiment::Case;

/// Some tries of a long trial, for one worker.
#[derive(Debug)]
pub(super) struct TrialPart {
    pub(super) job: usize,
    pub(super) index: u64,
    pub(super) tries: Range<u64>,
    /// What was left when it was handed out. Spans before it may yet use some of these.
    pub(super) max_steps: u64,
    /// The steps of the tries before these, and what was recorded of them. They are complete only
    /// for a trial that is not shared, and only a curve needs them.
    pub(super) earlier: (u64, Option<Recorder>),
    /// The trial's start, if it is timed.
    pub(super) timed_from: Option<Instant>,
    pub(super) deadline: Option<Instant>,
    pub(super) abandoned: Arc<AtomicBool>,
}

pub(super) struct LongTrial<'a> {
    case: &'a Case,
    pub(super) job: usize,
    index: u64,
    started: Instant,
    is_timed: bool,
    /// The sum of all tries before the first span that is not yet reported.
    done: Tally,
    metrics: Option<Recorder>,
    /// Spans that were reported early, by first try.
    early: BTreeMap<u64, Made>,
    /// The tries still worth handing out.
    open: Range<u64>,
    pub(super) workers: usize,
    may_share: bool,
    /// Shared with every span handed out. It is also their ticket: spans with another are stale.
    abandoned: Arc<AtomicBool>,
}

impl<'a> LongTrial<'a> {
    pub(super) fn new(
        case: &'a Case,
        job: usize,
        index: u64,
        may_share: bool,
        is_timed: bool,
    ) -> Self {
        Self {
            case,
            job,
            index,
            started: Instant::now(),
            is_timed,
            done: Tally::default(),
            metrics: None,
            early: BTreeMap::new(),
            open: trial::all_tries(case),
            workers: 0,
            may_share,
            abandoned: Arc::default(),
        }
    }

    /// Help waits for a failed try: where the first succeeds, more would only take memory.
    pub(super) fn wants_worker(&self) -> bool {
        !self.open.is_empty() && (self.workers == 0 || self.may_share && self.done.tries > 0)
    }

    /// Spans end at multiples of `length`, a power of two, so that they hold whole blocks.
    pub(super) fn part(&mut self, length: u64) -> TrialPart {
        let length = length.max((self.case.entry.shortest_span)(self.case.n));
        let start = self.open.start;
        self.open.start = ((start / length + 1) * length).min(self.open.end);
        self.workers += 1;
        TrialPart {
            job: self.job,
            index: self.index,
            tries: start..self.open.start,
            max_steps: self.max_steps() - self.done.steps,
            earlier: (
                self.done.steps,
                self.metrics.take_if(|so_far| so_far.has_curve()),
            ),
            timed_from: self.is_timed.then_some(self.started),
            deadline: trial::deadline(self.case, self.started),
            abandoned: Arc::clone(&self.abandoned),
        }
    }

    fn max_steps(&self) -> u64 {
        self.case.limits.max_steps.unwrap_or(u64::MAX)
    }

    pub(super) fn owns(&self, part: &TrialPart) -> bool {
        Arc::ptr_eq(&self.abandoned, &part.abandoned)
    }

    /// Takes a span's result, and returns the trial's row once that is settled.
    pub(super) fn report(&mut self, part: &TrialPart, made: Made) -> Option<Row> {
        self.workers -= 1;
        if made.tally.end != End::Failed {
            self.open.end = self.open.start;
        }
        self.early.insert(part.tries.start, made);
        while let Some(mut made) = self.early.remove(&self.done.tries) {
            let tally = made.tally;
            if tally.steps > self.max_steps() - self.done.steps {
                self.redo_the_rest_alone();
                return None;
            }
            self.done = self.done.then(tally);
            self.metrics
                .iter()
                .for_each(|before| made.metrics.absorb(before));
            if tally.end != End::Failed || self.done.tries == trial::all_tries(self.case).end {
                self.abandoned.store(true, Ordering::Relaxed);
                made.tally = self.done;
                return Some(made.row(self.is_timed.then_some(self.started)));
            }
            self.metrics = Some(made.metrics);
        }
        None
    }

    /// `max_steps` falls inside a span that was allowed more steps than were really left.
    fn redo_the_rest_alone(&mut self) {
        self.abandoned.store(true, Ordering::Relaxed);
        *self = Self {
            started: self.started,
            done: self.done,
            metrics: self.metrics.take(),
            open: self.done.tries..trial::all_tries(self.case).end,
            ..Self::new(self.case, self.job, self.index, false, self.is_timed)
        };
    }
}
