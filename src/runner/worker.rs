//! One thread's loop: take a unit, do it, hand in the result.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::long_trial::Share;
use super::pool::{Pool, Seat};
use super::queue::Unit;
use super::{Done, Task, trial};
use crate::algorithm::enumeration::Counter;
use crate::algorithm::{End, Search, Span};
use crate::error::Result;
use crate::experiment::Case;
use crate::random::Key;
use crate::store::Row;

pub(super) struct Worker<'a> {
    pool: &'a Pool<'a>,
    seat: &'a Seat,
    /// The job last worked on, with its key and scratch memory. One is kept, since it may be huge.
    current: Option<(usize, Key, Box<dyn Search>)>,
    rows: Vec<Row>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(pool: &'a Pool<'a>, seat: &'a Seat) -> Self {
        Self {
            pool,
            seat,
            current: None,
            rows: Vec::new(),
        }
    }

    pub(super) fn run(&mut self) -> Result<()> {
        let mut next = None;
        while let Some(unit) = next.take().or_else(|| self.pool.wait_for_unit()) {
            match unit {
                Unit::Tries(share) => next = self.tries(&share)?,
                Unit::Batch { job, indices } => match self.pool.work.jobs[job].task {
                    Task::Trials(case) => self.trials(job, case, indices)?,
                    Task::Count { counter, .. } => self.pieces(job, counter, indices)?,
                },
            }
        }
        Ok(())
    }

    fn search(&mut self, job: usize, case: &Case) -> (Key, Box<dyn Search>) {
        match self.current.take().filter(|current| current.0 == job) {
            Some((_, key, search)) => (key, search),
            None => {
                let search = case.entry.search(case.n, &case.params, self.pool.kernel);
                (case.key(self.pool.work.seed), search)
            }
        }
    }

    fn trials(&mut self, job: usize, case: &Case, indices: Range<u64>) -> Result<()> {
        let (pool, work) = (self.pool, self.pool.work);
        let (key, mut search) = self.search(job, case);
        let needs_clock = work.columns.seconds || case.limits.max_seconds.is_some();
        let cancelled = pool.cancel.watch();
        let model = trial::whole(case, key, &cancelled);
        let started = self.seat.begin_batch();
        self.rows.clear();
        for index in indices.clone() {
            let start = needs_clock.then(Instant::now);
            let deadline = start.and_then(|start| trial::deadline(case, start));
            let watch = pool
                .cancel
                .watch()
                .or_when(&self.seat.overdue)
                .or_at(deadline);
            let span = Span {
                key: key.child(work.shard.number(index)),
                watch: &watch,
                ..model.clone()
            };
            let (tally, solution) = trial::run(case, &mut *search, &span, work.columns.solution)?;
            if tally.end == End::Interrupted && (pool.cancel.is_set() || self.seat.is_overdue()) {
                break;
            }
            let time = start.map_or(Duration::ZERO, |start| start.elapsed());
            self.rows.push(trial::row(tally, time, solution));
        }
        self.current = Some((job, key, search));

        let (first, rows) = (indices.start, &self.rows[..]);
        if !rows.is_empty() {
            pool.sink
                .take(work.jobs[job].place, Done::Trials { first, rows })?;
        }
        let tries = rows.iter().map(|row| row.trial.tries).sum();
        pool.update(|queue| {
            queue.batch_done(job, indices, rows.len() as u64, tries, started.elapsed())
        });
        Ok(())
    }

    /// Returns the next unit if the trial goes on: taking it under the same lock keeps each worker
    /// on its own trial, with its own scratch memory.
    fn tries(&mut self, share: &Share) -> Result<Option<Unit>> {
        let (pool, job) = (self.pool, &self.pool.work.jobs[share.job]);
        let Task::Trials(case) = job.task else {
            unreachable!("only trials have tries");
        };
        let (key, mut search) = self.search(share.job, case);
        let watch = pool
            .cancel
            .watch()
            .or_when(&share.abandoned)
            .or_at(share.deadline);
        let span = Span {
            tries: share.tries.clone(),
            max_steps: share.max_steps,
            ..trial::whole(case, key.child(pool.work.shard.number(share.index)), &watch)
        };
        let started = Instant::now();
        let (tally, solution) = trial::run(case, &mut *search, &span, pool.work.columns.solution)?;
        let time = started.elapsed();
        self.current = Some((share.job, key, search));
        if tally.end == End::Interrupted && pool.cancel.is_set() {
            return Ok(None);
        }

        let (row, next) =
            pool.update(
                |queue| match queue.tries_done(share, tally, solution, time) {
                    None => (None, queue.take()),
                    row => (row, None),
                },
            );
        if let Some(row) = row {
            pool.sink.take(
                job.place,
                Done::Trials {
                    first: share.index,
                    rows: &[row],
                },
            )?;
        }
        Ok(next)
    }

    fn pieces(&mut self, job: usize, counter: &dyn Counter, indices: Range<u64>) -> Result<()> {
        let (pool, work) = (self.pool, self.pool.work);
        let mut counts = vec![0; counter.first_cells().count()];
        let (started, watch) = (self.seat.begin_batch(), pool.cancel.watch());
        let mut pieces = indices.start..indices.start;
        while pieces.end < indices.end && (pieces.is_empty() || !self.seat.is_overdue()) {
            if counter
                .count(work.shard.number(pieces.end), &mut counts, &watch)
                .is_err()
            {
                return Ok(());
            }
            pieces.end += 1;
        }
        let done = pieces.end - pieces.start;
        pool.sink.take(
            work.jobs[job].place,
            Done::Counts {
                pieces,
                counts: &counts,
            },
        )?;
        pool.update(|queue| queue.batch_done(job, indices, done, 0, started.elapsed()));
        Ok(())
    }
}
