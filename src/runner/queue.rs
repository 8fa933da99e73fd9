//! Decides who does what next. It holds no lock and starts no thread.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use super::long_trial::{LongTrial, TrialPart};
use super::pace::{Pace, Progress};
use super::trial::Made;
use super::turns::Turns;
use super::{Assignment, Task, Work};
use crate::algorithm::Row;

/// A few milliseconds of work.
#[derive(Debug)]
pub(super) enum Unit {
    /// Whole trials, or pieces, by index.
    Batch {
        job: usize,
        indices: Range<u64>,
    },
    Tries(TrialPart),
}

pub(super) struct Queue<'a> {
    work: &'a Work<'a>,
    /// The end of each range that nobody has started, by job and first index.
    unstarted: BTreeMap<(usize, u64), u64>,
    /// The jobs of each set of rivals, and the turns of the set that is under way.
    rivals: BTreeMap<usize, Vec<usize>>,
    turns: Turns,
    /// Oldest first. There are never many more than there are workers.
    long_trials: Vec<LongTrial<'a>>,
    /// The job of each trial that a back end has now.
    outside: Vec<usize>,
    paces: Vec<Pace>,
    left: u64,
}

impl<'a> Queue<'a> {
    pub(super) fn new(work: &'a Work<'a>) -> Self {
        let mut queue = Self {
            work,
            unstarted: BTreeMap::new(),
            rivals: BTreeMap::new(),
            turns: Turns::default(),
            long_trials: Vec::new(),
            outside: Vec::new(),
            paces: Vec::new(),
            left: 0,
        };
        for (at, job) in work.jobs.iter().enumerate() {
            let left = job.left();
            let expected_tries = match job.task {
                Task::Trials(case) if left > 0 => case.expected_tries(),
                _ => None,
            };
            queue.paces.push(Pace {
                left,
                expected_tries,
                ..Pace::default()
            });
            queue.left += left;
            if let Some(set) = job.rivals {
                queue.rivals.entry(set).or_default().push(at);
            }
            job.todo
                .iter()
                .for_each(|range| queue.put(at, range.clone()));
        }
        queue
    }

    /// Keeps a job from the workers, but for what is [put](Self::put) back.
    pub(super) fn lend(&mut self, job: usize) {
        self.unstarted.retain(|&(of, _), _| of != job);
    }

    /// Counts `done` trials or pieces as finished.
    pub(super) fn record(&mut self, job: usize, done: u64, tries: u64, time: Duration) {
        self.paces[job].record(done, tries, time);
        self.left -= done;
    }

    pub(super) fn put(&mut self, job: usize, indices: Range<u64>) {
        if !indices.is_empty() {
            self.unstarted.insert((job, indices.start), indices.end);
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.left == 0
    }

    pub(super) fn has_unstarted(&self) -> bool {
        !self.unstarted.is_empty()
    }

    /// First a long trial that nobody is on, then new work, and only then help with a long trial,
    /// since tries past its first success are wasted.
    pub(super) fn take(&mut self) -> Option<Unit> {
        let wanting = self
            .long_trials
            .iter_mut()
            .filter(|long| long.wants_worker());
        if let Some(long) = wanting.min_by_key(|long| long.workers)
            && (long.workers == 0 || self.unstarted.is_empty())
        {
            return Some(Unit::Tries(long.part(self.paces[long.job].span())));
        }
        let (job, indices) = self.next_batch()?;
        if matches!(self.work.jobs[job].task, Task::Backend(_)) {
            self.outside.push(job);
        } else if self.paces[job].batch() == 1 && self.begin_long_trial(job, indices.start) {
            return self.take();
        }
        Some(Unit::Batch { job, indices })
    }

    /// Starts a batch of the first job that has work left, or of the rival whose turn it is.
    fn next_batch(&mut self) -> Option<(usize, Range<u64>)> {
        if self.turns.is_over() {
            let &(job, _) = self.unstarted.first_key_value()?.0;
            let Some(set) = self.work.jobs[job].rivals else {
                return Some((job, self.start(job, self.paces[job].batch())));
            };
            let left = |job| {
                let ranges = self.unstarted.range((job, 0)..(job + 1, 0));
                ranges.map(|((_, start), end)| end - start).sum()
            };
            self.turns = Turns::new(self.rivals[&set].iter().map(|&job| (job, left(job))));
        }
        let (mut turns, mut batch) = (std::mem::take(&mut self.turns), None);
        turns.give(|job, most| {
            let (_, indices) =
                batch.insert((job, self.start(job, self.paces[job].turn().min(most))));
            indices.end - indices.start
        });
        self.turns = turns;
        batch
    }

    /// Takes up to `most` of the job's first unstarted indices. It must have some.
    fn start(&mut self, job: usize, most: u64) -> Range<u64> {
        let first = self.unstarted.range((job, 0)..).next();
        let (&(_, start), &end) = first.expect("the job has work left");
        self.unstarted.remove(&(job, start));
        let is_outside = matches!(self.work.jobs[job].task, Task::Backend(_));
        let indices = start..end.min(start + if is_outside { 1 } else { most });
        self.put(job, indices.end..end);
        indices
    }

    /// False if the job has no trials that can be split.
    fn begin_long_trial(&mut self, job: usize, index: u64) -> bool {
        let Task::Trials(case) = self.work.jobs[job].task else {
            return false;
        };
        // Under a clock, help would favour the trials that happen to get it.
        let pace = self.paces[job];
        let is_clocked = case.limits.max_seconds.is_some() && pace.done + pace.left > 1;
        // A curve is thinned as it grows, by costs that count from the trial's first try.
        let has_curve = self.work.columns.curve.is_some() && !case.entry.metrics.is_empty();
        let may_share = !self.work.columns.seconds && !is_clocked && !has_curve;
        let long = LongTrial::new(case, job, index, may_share, self.work.columns.seconds);
        self.long_trials.push(long);
        true
    }

    /// Takes back the part of a batch that its worker gave up. The first of those was the slow one.
    pub(super) fn batch_done(
        &mut self,
        job: usize,
        indices: Range<u64>,
        done: u64,
        tries: u64,
        time: Duration,
    ) {
        self.record(job, done, tries, time);
        if let Some(at) = self.outside.iter().position(|&other| other == job) {
            self.outside.swap_remove(at);
        }
        let mut rest = indices.start + done..indices.end;
        if !rest.is_empty() && self.begin_long_trial(job, rest.start) {
            rest.start += 1;
        }
        self.put(job, rest);
    }

    /// Returns the trial's row, if this span settles it.
    pub(super) fn tries_done(
        &mut self,
        part: &TrialPart,
        made: Made,
        time: Duration,
    ) -> Option<Row> {
        let at = self.long_trials.iter().position(|long| long.owns(part))?;
        let tries = made.tally.tries;
        let row = self.long_trials[at].report(part, made);
        self.record(part.job, row.is_some().into(), tries, time);
        if row.is_some() {
            self.long_trials.remove(at);
        }
        row
    }

    /// Each job that has a trial in progress, with how many it has finished.
    pub(super) fn under_way(&self) -> Vec<(usize, u64)> {
        let jobs = self
            .long_trials
            .iter()
            .map(|long| long.job)
            .chain(self.outside.iter().copied());
        jobs.map(|job| (job, self.paces[job].done)).collect()
    }

    pub(super) fn progress(&self, threads: usize) -> Progress<'a> {
        let labels = self.work.jobs.iter().map(|job| job.task.label());
        let counts = |job: &Assignment<'_>| matches!(job.task, Task::Count { .. });
        Progress {
            // Enumerations come last.
            unit: match self.work.jobs.first().is_some_and(counts) {
                true => "pieces",
                false if self.work.jobs.last().is_some_and(counts) => "trials and pieces",
                false => "trials",
            },
            ..Progress::new(labels.zip(self.paces.iter().copied()), threads)
        }
    }
}
