//! Both stages over one block, and the second stage itself.

use std::marker::PhantomData;
use std::ops::{ControlFlow, Range};

use super::batch::{Batch, MAX_CELLS, Source};
use super::first::{FirstStage, Stretch};
use super::rows::Rows;
use super::screen::SecondScreen;
use super::stages::Stages;
use super::table::{Survivors, set_bits};
use crate::random::Key;
use crate::random::block::{BLOCK, Block, WordPlan};
use crate::simd::bytes::{Bytes, Lanes, MAX_BATCH, XoshiroState, batch_size};
use crate::simd::{Isa, Job};

/// Is shown the place and the cells of a try that got through, and may end the search there.
pub(super) type Visit<'a> = &'a mut dyn FnMut(usize, &[u32]) -> ControlFlow<usize>;

pub(super) struct Sieve<A> {
    n: usize,
    isa: Isa,
    plan: WordPlan,
    /// Entry k is the number of words that serve the first k rows.
    words_for_rows: Vec<usize>,
    first_stage: FirstStage,
    second_screen: Option<SecondScreen>,
    /// The most tries that the first stage runs ahead of the second.
    lead: usize,
    survivors: Survivors,
    algorithm: PhantomData<A>,
}

impl<A: Stages> Sieve<A> {
    /// `None` if size `n` has no fast kernel.
    pub(super) fn new(n: usize, isa: Isa, success_rate: Option<f64>) -> Option<Self> {
        let (first_stage, second_screen) = A::stages(n)?;
        let plan = A::plan(n, A::head_rows(n));
        // Half of the lead is wasted once a trial, past the solution. A part-filled batch of the
        // second stage, worth about four of the first, is wasted once a lead. This evens them out.
        let best_lead = |rate: f64| (8.0 * MAX_BATCH as f64 / rate).sqrt() as usize;
        Some(Self {
            n,
            isa,
            words_for_rows: (0..=n).map(|rows| A::plan(n, rows).head).collect(),
            first_stage,
            second_screen,
            lead: success_rate.map_or(BLOCK, best_lead).min(BLOCK),
            survivors: Survivors::new(&plan),
            plan,
            algorithm: PhantomData,
        })
    }

    /// Visits, in order, the tries at these places that break no rule in their first `rows` rows.
    /// With all `n` rows, those are the solutions.
    pub(super) fn sift(
        &mut self,
        block: Block,
        places: Range<usize>,
        rows: usize,
        visit: Visit<'_>,
    ) -> ControlFlow<usize> {
        let mut streams = XoshiroState::new(block.streams().map(Key::words));
        // The streams only run forward, so every block is made from its start.
        let mut next = 0;
        while next < places.end {
            let stretch = Stretch {
                places: next..places.end.min(next + self.lead),
                streams: &mut streams,
                survivors: &mut self.survivors,
            };
            next = (self.first_stage)(self.isa, stretch);
            self.isa.run(Second {
                sieve: self,
                block,
                places: places.clone(),
                rows,
                visit,
            })?;
        }
        ControlFlow::Continue(())
    }
}

/// The second stage: makes the survivors in full.
struct Second<'a, 'v, A> {
    sieve: &'a mut Sieve<A>,
    block: Block,
    places: Range<usize>,
    rows: usize,
    visit: &'a mut (dyn FnMut(usize, &[u32]) -> ControlFlow<usize> + 'v),
}

impl<A: Rows, L: Lanes> Job<L, ControlFlow<usize>> for Second<'_, '_, A> {
    #[inline(always)]
    fn run(mut self, simd: L) -> ControlFlow<usize> {
        let mut scratch = Vec::new();
        for first in (0..self.sieve.survivors.count).step_by(batch_size::<L>()) {
            let mut dealt = 0;
            if let Some(screen) = self.sieve.second_screen
                && screen.rows <= self.rows
            {
                let isa = self.sieve.isa;
                if !(screen.passes_any)(isa, self.words(simd, first, screen.rows, &mut dealt)) {
                    continue;
                }
            }
            scratch.resize(2 * self.sieve.n.pow(2), Bytes::splat(simd, 0));
            self.finish(simd, first, dealt, &mut scratch)?;
        }
        ControlFlow::Continue(())
    }
}

impl<A: Rows> Second<'_, '_, A> {
    /// The words of the batch at column `first`, with any that its first `rows` rows still lacked.
    #[inline(always)]
    fn words<L: Lanes>(
        &mut self,
        simd: L,
        first: usize,
        rows: usize,
        dealt: &mut usize,
    ) -> Source<'_> {
        let sieve = &mut *self.sieve;
        while *dealt < sieve.words_for_rows[rows] {
            sieve
                .survivors
                .deal(simd, &sieve.plan, &self.block, first, *dealt);
            *dealt += 1;
        }
        let table = &sieve.survivors.rows;
        Source { table, first }
    }

    /// Makes a batch row by row, while any of its tries has broken no rule. `scratch` has room for
    /// its cells and as many holes.
    #[inline(always)]
    fn finish<L: Lanes>(
        &mut self,
        simd: L,
        first: usize,
        mut dealt: usize,
        scratch: &mut [Bytes<L>],
    ) -> ControlFlow<usize> {
        let n = self.sieve.n;
        let (cells, holes) = scratch.split_at_mut(n * n);
        let mut batch = Batch::new(simd, n, cells, holes);
        let mut alive = u128::MAX >> (first + 128).saturating_sub(self.sieve.survivors.count);
        for row in 0..self.rows {
            let source = self.words(simd, first, row + 1, &mut dealt);
            alive &= A::fill_row(&mut batch, source, row).zeros();
            if row + 2 == n {
                alive &= batch.corner_fault().zeros();
            } else if row + 1 == n {
                alive &= batch.column_fault().zeros();
            }
            if alive == 0 {
                break;
            }
        }
        for lane in set_bits(alive) {
            let place = usize::from(self.sieve.survivors.places.0[first + lane]);
            if self.places.contains(&place) {
                let square = &mut [0; MAX_CELLS][..self.rows * n];
                for (cell, numbers) in square.iter_mut().zip(&*cells) {
                    *cell = u32::from(numbers.lane(lane)) + 1;
                }
                (self.visit)(place, square)?;
            }
        }
        ControlFlow::Continue(())
    }
}
