//! One thread's loop: take a unit, do it, hand in the result.

use std::ops::Range;
use std::time::Instant;

use super::long_trial::TrialPart;
use super::queue::Unit;
use super::shared::{BatchClock, Shared};
use super::trial::{self, Made};
use super::{Done, Task};
use crate::algorithm::enumeration::Counter;
use crate::algorithm::{Backend, End, Kernel, Order, Row, Search, Span, ThreadState};
use crate::error::Result;
use crate::experiment::Case;
use crate::random::Key;

/// So many rivals' searches are kept from turn to turn, if each is small by both measures.
const MOST_KEPT: usize = 64;
const SMALL_N: usize = 1000;
const SMALL_BYTES: u64 = 1 << 20;

pub(super) struct Worker<'a> {
    shared: &'a Shared<'a>,
    clock: &'a BatchClock,
    /// The jobs last worked on, each with its key and scratch memory. Where no rivals take turns
    /// only one is kept, since it may be huge.
    kept: Vec<(usize, Key, Box<dyn Search>)>,
    of_backends: ThreadState,
    rows: Vec<Row>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(shared: &'a Shared<'a>, clock: &'a BatchClock) -> Self {
        Self {
            shared,
            clock,
            kept: Vec::new(),
            of_backends: ThreadState::default(),
            rows: Vec::new(),
        }
    }

    /// A worker that may not wait for work ends as soon as there is none.
    pub(super) fn run(&mut self, may_wait: bool) -> Result<()> {
        let mut next = None;
        while let Some(unit) = next.take().or_else(|| self.shared.next_unit(may_wait)) {
            match unit {
                Unit::Tries(part) => next = self.tries(part)?,
                Unit::Batch { job, indices } => match self.shared.work.jobs[job].task {
                    Task::Trials(case) => self.trials(job, case, indices)?,
                    Task::Backend(backend) => self.on_backend(job, backend, indices)?,
                    Task::Count { counter, .. } => self.pieces(job, counter, indices)?,
                },
            }
        }
        Ok(())
    }

    fn search(&mut self, job: usize, case: &Case) -> (Key, Box<dyn Search>) {
        let work = self.shared.work;
        if let Some(at) = self.kept.iter().position(|kept| kept.0 == job) {
            let (_, key, search) = self.kept.swap_remove(at);
            return (key, search);
        }
        let is_small = |case: &Case| {
            case.n <= SMALL_N && (case.entry.memory)(case.n, &case.params) < SMALL_BYTES
        };
        self.kept.retain(|&(other, ..)| {
            let (other, own) = (&work.jobs[other], &work.jobs[job]);
            own.rivals.is_some()
                && other.rivals == own.rivals
                && other.task.case().is_some_and(is_small)
        });
        self.kept.truncate(MOST_KEPT);
        let kernel = match work.columns.curve {
            Some(_) if !case.entry.records_each_step => Kernel::Plain,
            _ => self.shared.kernel,
        };
        (
            case.key(work.seed),
            case.entry.search(case.n, &case.params, kernel),
        )
    }

    fn trials(&mut self, job: usize, case: &Case, indices: Range<u64>) -> Result<()> {
        let (shared, work) = (self.shared, self.shared.work);
        let (key, mut search) = self.search(job, case);
        let needs_clock = work.columns.seconds || case.limits.max_seconds.is_some();
        let cancelled = shared.cancel.watch();
        let model = trial::whole(case, key, &cancelled);
        let started = self.clock.begin_batch();
        let mut made = Made::default();
        self.rows.clear();
        for index in indices.clone() {
            let start = needs_clock.then(Instant::now);
            let deadline = start.and_then(|start| trial::deadline(case, start));
            let watch = shared
                .cancel
                .watch()
                .or_when(&self.clock.overdue)
                .or_at(deadline);
            let span = Span {
                key: key.child(work.shard.number(index)),
                watch: &watch,
                ..model.clone()
            };
            let timed_from = start.filter(|_| work.columns.seconds);
            made.begin(case, &work.columns, timed_from);
            made.run(case, &mut *search, span, &work.columns)?;
            if made.tally.end == End::Interrupted
                && (shared.cancel.is_set() || self.clock.is_overdue())
            {
                break;
            }
            self.rows.push(made.row(timed_from));
        }
        self.kept.push((job, key, search));
        self.hand_in(job, indices, started)
    }

    /// The batch is of one trial.
    fn on_backend(&mut self, job: usize, backend: &dyn Backend, indices: Range<u64>) -> Result<()> {
        let (work, started) = (self.shared.work, Instant::now());
        let order = Order {
            seed: work.seed,
            trial: work.shard.number(indices.start),
            columns: &work.columns,
            keeps_output: work.keeps_output,
            warn: &|topic, text| self.shared.warn_once(topic, text),
            cancel: self.shared.cancel,
        };
        self.rows = Vec::from_iter(backend.run(&order, &mut self.of_backends)?);
        self.hand_in(job, indices, started)
    }

    /// Gives the sink the rows made, and the queue the rest of their batch.
    fn hand_in(&self, job: usize, indices: Range<u64>, started: Instant) -> Result<()> {
        let (first, rows) = (indices.start, &self.rows[..]);
        if !rows.is_empty() {
            let place = self.shared.work.jobs[job].place;
            self.shared.sink.take(place, Done::Trials { first, rows })?;
        }
        let (done, time) = (rows.len() as u64, started.elapsed());
        let tries = rows.iter().filter_map(|row| row.trial.tries).sum();
        (self.shared).update(|queue| queue.batch_done(job, indices, done, tries, time));
        Ok(())
    }

    /// Returns the next unit if the trial goes on: taking it under the same lock keeps each worker
    /// on its own trial, with its own scratch memory.
    fn tries(&mut self, mut part: TrialPart) -> Result<Option<Unit>> {
        let (shared, job) = (self.shared, &self.shared.work.jobs[part.job]);
        let Task::Trials(case) = job.task else {
            unreachable!("only trials have tries");
        };
        let (key, mut search) = self.search(part.job, case);
        let watch = shared
            .cancel
            .watch()
            .or_when(&part.abandoned)
            .or_at(part.deadline);
        let trial_key = key.child(shared.work.shard.number(part.index));
        let span = Span {
            tries: part.tries.clone(),
            max_steps: part.max_steps,
            earlier_steps: part.earlier.0,
            ..trial::whole(case, trial_key, &watch)
        };
        let (started, mut made) = (Instant::now(), Made::default());
        match part.earlier.1.take() {
            Some(so_far) => made.metrics = so_far,
            None => made.begin(case, &shared.work.columns, part.timed_from),
        }
        made.run(case, &mut *search, span, &shared.work.columns)?;
        let time = started.elapsed();
        self.kept.push((part.job, key, search));
        if made.tally.end == End::Interrupted && shared.cancel.is_set() {
            return Ok(None);
        }

        let (row, next) = shared.update(|queue| match queue.tries_done(&part, made, time) {
            None => (None, queue.take()),
            row => (row, None),
        });
        if let Some(row) = row {
            let (first, rows) = (part.index, &[row]);
            shared.sink.take(job.place, Done::Trials { first, rows })?;
        }
        Ok(next)
    }

    fn pieces(&mut self, job: usize, counter: &dyn Counter, indices: Range<u64>) -> Result<()> {
        let (shared, work) = (self.shared, self.shared.work);
        let mut counts = vec![0; counter.first_cells().count()];
        let (started, watch) = (self.clock.begin_batch(), shared.cancel.watch());
        let mut pieces = indices.start..indices.start;
        while pieces.end < indices.end && (pieces.is_empty() || !self.clock.is_overdue()) {
            if counter
                .count(work.shard.number(pieces.end), &mut counts, &watch)
                .is_err()
            {
                return Ok(());
            }
            pieces.end += 1;
        }
        let done = pieces.end - pieces.start;
        let (place, counts) = (work.jobs[job].place, &counts);
        shared.sink.take(place, Done::Counts { pieces, counts })?;
        shared.update(|queue| queue.batch_done(job, indices, done, 0, started.elapsed()));
        Ok(())
    }
}
