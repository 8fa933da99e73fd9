//! The fast kernels: batches of tries side by side in byte lanes, in two stages.
//!
//! The first stage makes the head rows of every try, from the block's streams. It packs the tries
//! that have broken no rule, and the second stage makes those in full, with their tail words.
//!
//! The stages check a try's rules in another order than the plain kernel does, but on the same
//! draws. So the same tries succeed.

mod batch;
mod card;
mod first;
mod rows;
mod screen;
mod sieve;
mod stages;
mod table;
#[cfg(test)]
mod tests;
mod two_pairs;
mod unroll;

use std::ops::ControlFlow;

use super::draws::MAX_BLOCK_SIZE;
use crate::algorithm::{Algorithm, End, Fast, Offload, Params, Search, Span, Tally};
use crate::random::block::{BLOCK, Block};
use crate::simd::Isa;
use card::OnCard;
use sieve::Sieve;
use stages::Stages;

/// Fewer tries than this are made sooner one by one than in a batch.
const SHORT_SPAN: u64 = 8;

impl<A: Stages + Algorithm> Fast for A {
    fn fast(n: usize, params: &Params, isa: Isa) -> Option<Box<dyn Search>> {
        let success_rate = A::exact(n, params).map(|exact| exact.try_success_rate);
        let sieve = Sieve::<A>::new(n, isa, success_rate)?;
        let plain = A::new(n, params);
        Some(Box::new(Kernel { n, plain, sieve }))
    }

    /// Part of a block costs as much as all the tries before it too.
    fn shortest_span(n: usize) -> u64 {
        if n <= MAX_BLOCK_SIZE { BLOCK as u64 } else { 1 }
    }

    fn offload(n: usize) -> Option<Box<dyn Offload>> {
        Some(Box::new(OnCard::<A>::new(n)?))
    }
}

struct Kernel<A> {
    n: usize,
    plain: A,
    sieve: Sieve<A>,
}

impl<A: Stages + Algorithm> Search for Kernel<A> {
    fn run(&mut self, span: &Span<'_>, found: &mut dyn FnMut(&[u32])) -> Tally {
        let (start, end) = (span.tries.start, span.tries.end);
        if end - start < SHORT_SPAN {
            return self.plain.run(span, found);
        }
        let through = |last: u64, end| Tally {
            tries: last - start + 1,
            end,
            ..Tally::default()
        };
        let block_size = BLOCK as u64;
        for block in start / block_size..end.div_ceil(block_size) {
            let origin = block * block_size;
            let first = start.max(origin);
            if span.watch.poll().is_err() {
                return through(first, End::Interrupted);
            }
            let places = (first - origin) as usize..(end - origin).min(block_size) as usize;
            let block = Block::new(span.key, block);
            let flow = self.sieve.sift(block, places, self.n, &mut |place, cells| {
                found(cells);
                ControlFlow::Break(place)
            });
            if let ControlFlow::Break(place) = flow {
                return through(origin + place as u64, End::Solved);
            }
        }
        through(end - 1, End::Failed)
    }
}
