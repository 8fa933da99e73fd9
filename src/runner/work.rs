//! What a run is given to do, and where its results go.

use std::ops::Range;

use crate::algorithm::enumeration::Counter;
use crate::algorithm::{Backend, Columns, Limits, Restart, Row};
use crate::error::Result;
use crate::experiment::{AnyCase, Case, Shard};

pub(crate) struct Work<'a> {
    pub(crate) seed: u64,
    pub(crate) shard: Shard,
    /// Timed trials run on one thread each.
    pub(crate) columns: Columns,
    pub(crate) keeps_output: bool,
    pub(crate) jobs: Vec<Assignment<'a>>,
}

/// One job of the work: the trials of a case, or the pieces of an enumeration.
pub(crate) struct Assignment<'a> {
    pub(crate) task: Task<'a>,
    /// The index of the case or enumeration in the plan, by which the sink knows it.
    pub(crate) place: usize,
    /// The indices, in the shard, still to do.
    pub(crate) todo: Vec<Range<u64>>,
    /// The jobs that have the same number here take turns.
    pub(crate) rivals: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum Task<'a> {
    /// On the workers' own kernels, which can split a trial or start it again.
    Trials(&'a Case),
    /// Made elsewhere, one whole trial at a time.
    Backend(&'a dyn Backend),
    Count {
        label: &'a str,
        counter: &'a dyn Counter,
    },
}

impl<'a> Work<'a> {
    /// One job, unsharded, with no optional column.
    pub(crate) fn single(seed: u64, task: Task<'a>, todo: Range<u64>) -> Self {
        Self {
            seed,
            shard: Shard::WHOLE,
            columns: Columns::default(),
            keeps_output: false,
            jobs: vec![Assignment {
                task,
                place: 0,
                todo: vec![todo],
                rivals: None,
            }],
        }
    }
}

impl Assignment<'_> {
    pub(crate) fn left(&self) -> u64 {
        self.todo.iter().map(|range| range.end - range.start).sum()
    }
}

impl<'a> From<&'a AnyCase> for Task<'a> {
    fn from(case: &'a AnyCase) -> Self {
        match case {
            AnyCase::Algorithm(case) => Self::Trials(case),
            AnyCase::Program(case) => Self::Backend(&**case),
        }
    }
}

impl<'a> Task<'a> {
    /// The case that the workers' own kernels are to run.
    pub(super) fn case(self) -> Option<&'a Case> {
        match self {
            Self::Trials(case) => Some(case),
            Self::Backend(..) | Self::Count { .. } => None,
        }
    }

    /// What to set, if nothing is known to end its trials.
    pub(super) fn missing_limit(self) -> Option<&'static str> {
        match self {
            Self::Trials(case) if case.limits != Limits::default() => None,
            Self::Trials(case)
                if case
                    .exact()
                    .is_some_and(|exact| exact.try_success_rate > 0.0) =>
            {
                None
            }
            Self::Trials(case) if case.restart() != Restart::Stuck => {
                Some("raise its cutoff, or set max_tries or max_seconds")
            }
            Self::Trials(_) => Some("set max_tries or max_seconds"),
            Self::Backend(backend) => (!backend.has_limit()).then_some("set max_seconds"),
            Self::Count { .. } => None,
        }
    }

    pub(super) fn label(self) -> &'a str {
        match self {
            Self::Trials(case) => &case.label,
            Self::Backend(backend) => backend.label(),
            Self::Count { label, .. } => label,
        }
    }
}

/// Finished work.
pub(crate) enum Done<'a> {
    /// Consecutive rows, from this index.
    Trials { first: u64, rows: &'a [Row] },
    /// The counts by first cell of these pieces together.
    Counts {
        pieces: Range<u64>,
        counts: &'a [u64],
    },
}

/// Takes finished work, in any order, on the workers' threads. An error ends the run.
pub(crate) trait Sink: Sync {
    fn take(&self, place: usize, done: Done<'_>) -> Result<()>;

    /// Is told what makes the trials, where that is not the workers' kernel alone.
    fn set_kernel(&self, _name: String) -> Result<()> {
        Ok(())
    }

    /// Called about twice a second.
    fn checkpoint(&self) -> Result<()> {
        Ok(())
    }
}

impl<F: Fn(Done<'_>) + Sync> Sink for F {
    fn take(&self, _place: usize, done: Done<'_>) -> Result<()> {
        self(done);
        Ok(())
    }
}
