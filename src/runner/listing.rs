//! Lists solutions in order, on any number of threads.
//!
//! The calling thread hands out prefixes and takes their solutions back in the same order. Only a
//! window of pieces is under way at a time, so memory stays bounded however slow the reader is.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use rayon::ThreadPool;

use crate::algorithm::enumeration::{Enumerable, Keep, Lister, Prefixes};
use crate::algorithm::{Interrupted, Watch};
use crate::error::{Error, Result};

/// Enough that a slow piece does not idle the other threads.
const PIECES_PER_THREAD: usize = 4;

/// With more pieces than this under way, the one thread that takes the solutions is the limit.
const MOST_PIECES: usize = 256;

/// The solutions to list.
#[derive(Clone, Copy)]
pub(crate) struct Listing<'a> {
    pub(crate) problem: &'a Enumerable,
    pub(crate) n: usize,
    pub(crate) keep: Keep,
    pub(crate) first_cell: Option<u32>,
    pub(crate) limit: Option<u64>,
}

impl Listing<'_> {
    /// Hands the checked solutions to `take`, a piece's worth at a time. A piece may have none.
    pub(crate) fn run(
        &self,
        pool: &ThreadPool,
        cancelled: &AtomicBool,
        mut take: impl FnMut(std::slice::Chunks<'_, u32>) -> Result<()>,
    ) -> Result<Result<(), Interrupted>> {
        let lister = &*(self.problem.lister)(self.n, self.keep);
        let mut prefixes = Prefixes::new(lister, self.first_cell);
        let window = (PIECES_PER_THREAD * pool.current_num_threads()).min(MOST_PIECES);
        let ended = &AtomicBool::new(false);
        pool.in_place_scope_fifo(|scope| {
            let mut under_way = VecDeque::new();
            let mut wanted = self.limit.unwrap_or(u64::MAX);
            let outcome = loop {
                for prefix in prefixes.by_ref().take(window - under_way.len()) {
                    let (sender, receiver) = mpsc::sync_channel(1);
                    under_way.push_back(receiver);
                    scope.spawn_fifo(move |_| {
                        let watch = Watch::new(cancelled).or_when(ended);
                        // Nobody listens once the listing has ended.
                        let _ = sender.send(self.piece(lister, &prefix, &watch));
                    });
                }
                let Some(oldest) = under_way.pop_front().filter(|_| wanted > 0) else {
                    break Ok(Ok(()));
                };
                // A piece that sends nothing has panicked, and the scope passes that on.
                let cells = match oldest.recv().unwrap_or(Ok(Err(Interrupted))) {
                    Ok(Ok(cells)) => cells,
                    stopped => break stopped.map(|piece| piece.map(drop)),
                };
                let count = wanted.min((cells.len() / lister.cells()) as u64);
                wanted -= count;
                let solutions = cells[..count as usize * lister.cells()].chunks(lister.cells());
                if let Err(error) = take(solutions) {
                    break Err(error);
                }
            };
            ended.store(true, Ordering::Relaxed);
            outcome
        })
    }

    fn piece(
        &self,
        lister: &dyn Lister,
        prefix: &[u32],
        watch: &Watch<'_>,
    ) -> Result<Result<Vec<u32>, Interrupted>> {
        let listed = lister.list(prefix, watch);
        for solution in listed.iter().flat_map(|cells| cells.chunks(lister.cells())) {
            (self.problem.check)(self.n, solution).map_err(|fault| {
                Error::Fault(format!(
                    "the search gave {solution:?}, but {fault}; this is a bug, please report it"
                ))
            })?;
        }
        Ok(listed)
    }
}
