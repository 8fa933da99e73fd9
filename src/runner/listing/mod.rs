//! Lists solutions in order, on any number of threads.
//!
//! A listing starts with the search by prefixes, whose first solutions come at once. If it goes on
//! for long and the problem has a sweeper, each further batch of solutions is swept up and sorted.

mod batch;
#[cfg(test)]
mod tests;
mod window;

use std::cell::RefCell;
use std::ops::{ControlFlow, RangeInclusive};
use std::slice::Chunks;
use std::time::{Duration, Instant};

use rayon::slice::ParallelSliceMut;

use super::{Runner, memory};
use crate::algorithm::Watch;
use crate::algorithm::enumeration::{
    Enumerable, Keep, Lister, Packed, Prefixes, Sweeper, beginning_with, unpack,
};
use crate::error::{Error, Result};
use crate::pool::{cores, with_pool};
use batch::Batch;
use window::{MOST_PIECES, Window};

/// When a listing turns to sweeps, and how many solutions a batch may have.
struct Policy {
    /// The time that the search by prefixes gets, summed over the threads.
    patience: Duration,
    batch: RangeInclusive<usize>,
}

/// The patience is about half the time of a sweep, and a smaller batch would be found as quickly
/// by prefixes. The largest takes 768 MB.
const POLICY: Policy = Policy {
    patience: Duration::from_secs(3),
    batch: 250_000..=48_000_000,
};

/// So many solutions of a sorted batch are checked as one piece.
const SOLUTIONS_PER_PIECE: usize = 2048;

/// A sweep goes through its pieces in strides of this length, so that its start is a fair sample.
const STRIDE: u64 = 101;

/// The solutions to list.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    pub(crate) enumerable: Enumerable,
    pub(crate) n: usize,
    pub(crate) keep: Keep,
    pub(crate) first_cell: Option<u32>,
    pub(crate) limit: Option<u64>,
}

impl Scope {
    pub(crate) fn all(enumerable: Enumerable, n: usize) -> Self {
        Self {
            enumerable,
            n,
            keep: Keep::All,
            first_cell: None,
            limit: None,
        }
    }

    /// The cells of some solutions, if each passes its problem's checker.
    fn checked(&self, cells: Vec<u32>, each: usize) -> Result<Vec<u32>> {
        for solution in cells.chunks(each) {
            (self.enumerable.problem.check)(self.n, solution).map_err(|fault| {
                Error::Fault(format!(
                    "the search gave {solution:?}, but {fault}; this is a bug, please report it"
                ))
            })?;
        }
        Ok(cells)
    }
}

impl Runner {
    /// Hands the checked solutions to `take`, a piece's worth at a time. A piece may have none.
    pub(crate) fn list(
        &self,
        scope: &Scope,
        mut take: impl FnMut(Chunks<'_, u32>) -> Result<()>,
    ) -> Result<()> {
        self.list_by(&POLICY, scope, &mut take)
    }

    fn list_by(&self, policy: &Policy, scope: &Scope, take: Take<'_>) -> Result<()> {
        let Scope {
            enumerable,
            n,
            keep,
            ..
        } = *scope;
        let lister = (enumerable.lister)(n, keep);
        let sweeper = (enumerable.sweeper)(n, keep, self.kernel.isa());
        with_pool(self.threads.min(MOST_PIECES).min(cores()), |pool| {
            let mut listing = Listing {
                scope,
                window: Window {
                    pool,
                    cancel: &self.cancel,
                },
                cells: lister.cells(),
                listed: 0,
                take,
            };
            let batch = listing.by_prefixes(&*lister, sweeper.is_some().then_some(policy))?;
            match (batch, &sweeper) {
                (Some(batch), Some(sweeper)) => listing.by_sweeps(&**sweeper, batch),
                _ => Ok(()),
            }
        })?
    }
}

type Take<'a> = &'a mut dyn FnMut(Chunks<'_, u32>) -> Result<()>;

/// A listing that is under way.
struct Listing<'a> {
    scope: &'a Scope,
    window: Window<'a>,
    /// The number of cells in a solution.
    cells: usize,
    listed: u64,
    take: Take<'a>,
}

impl Listing<'_> {
    fn wanted(&self) -> u64 {
        self.scope.limit.unwrap_or(u64::MAX) - self.listed
    }

    /// Passes on as many of these solutions as are wanted, and breaks if that is all.
    fn hand_on(&mut self, solutions: &[u32]) -> Result<ControlFlow<()>> {
        let count = self.wanted().min((solutions.len() / self.cells) as u64);
        self.listed += count;
        (self.take)(solutions[..count as usize * self.cells].chunks(self.cells))?;
        Ok(match self.wanted() {
            0 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        })
    }

    /// Lists to the end, or until the policy says to sweep. Then it returns the first batch.
    fn by_prefixes(
        &mut self,
        lister: &dyn Lister,
        mut policy: Option<&Policy>,
    ) -> Result<Option<Batch>> {
        let (scope, cells) = (self.scope, self.cells);
        let search = |prefix: Vec<u32>, watch: &Watch<'_>| {
            let started = Instant::now();
            let solutions = scope.checked(lister.list(&prefix, watch)?, cells);
            Ok((prefix, solutions, started.elapsed()))
        };
        let (mut spent, mut batch) = (Duration::ZERO, None);
        let prefixes = Prefixes::new(lister, scope.first_cell);
        let _ = self
            .window
            .in_order(prefixes, search, |(prefix, solutions, time)| {
                let flow = self.hand_on(&solutions?)?;
                spent += time;
                if let Some(policy) = policy.take_if(|policy| spent >= policy.patience) {
                    batch = self.batch_after(&prefix, policy);
                }
                Ok(if batch.is_some() {
                    ControlFlow::Break(())
                } else {
                    flow
                })
            })?;
        Ok(batch)
    }

    /// A batch for the solutions after those with this prefix, unless too few are wanted or fit.
    fn batch_after(&self, prefix: &[u32], policy: &Policy) -> Option<Batch> {
        let (least, most) = policy.batch.clone().into_inner();
        // Half of the memory is left for everything else.
        let affordable = memory::least_left() / 2 / size_of::<Packed>() as u64;
        if self.wanted().min(affordable) < least as u64 {
            return None;
        }
        // A batch does not quite fill its room.
        let room = affordable
            .min(self.wanted().saturating_mul(2))
            .min(most as u64);
        let selected = beginning_with(self.scope.first_cell.as_slice(), self.cells);
        let rest = beginning_with(prefix, self.cells).end() + 1..=*selected.end();
        Batch::new(room as usize, rest)
    }

    /// Lists the whole range that `batch` starts with.
    fn by_sweeps(&mut self, sweeper: &dyn Sweeper, mut batch: Batch) -> Result<()> {
        let (scope, cells, last) = (self.scope, self.cells, *batch.range.end());
        let unpacked = |packed: &[Packed], _: &Watch<'_>| {
            let mut solutions = vec![0; packed.len() * cells];
            for (&packed, solution) in packed.iter().zip(solutions.chunks_mut(cells)) {
                unpack(packed, solution);
            }
            Ok(scope.checked(solutions, cells))
        };
        while !batch.range.is_empty() && self.sweep(sweeper, &mut batch)?.is_continue() {
            self.window
                .pool
                .install(|| batch.solutions.par_sort_unstable());
            let pieces = batch.solutions.chunks(SOLUTIONS_PER_PIECE);
            let flow = self
                .window
                .in_order(pieces, unpacked, |solutions| self.hand_on(&solutions?))?;
            if flow.is_break() {
                break;
            }
            batch.move_on(last);
        }
        Ok(())
    }

    /// Fills the batch from all the sweeper's pieces.
    fn sweep(&mut self, sweeper: &dyn Sweeper, batch: &mut Batch) -> Result<ControlFlow<()>> {
        let (pieces, batch) = (sweeper.pieces(), RefCell::new(batch));
        let mixed = (0..STRIDE).flat_map(|first| (first..pieces).step_by(STRIDE as usize));
        let tasks = mixed.map(|piece| (piece, batch.borrow().range.clone()));
        let find = |(piece, range), _: &Watch<'_>| Ok(sweeper.find(piece, range));
        let mut done = 0.0;
        self.window.in_order(tasks, find, |found| {
            done += 1.0;
            batch.borrow_mut().add(&found, done / pieces as f64);
            // This lets the taker show that the listing is alive.
            self.hand_on(&[])
        })
    }
}
