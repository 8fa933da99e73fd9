//! The first rows of a batch of tries, as straight-line code for one size.

use std::marker::PhantomData;

use super::batch::{Batch, Source};
use super::rows::Rows;
use super::unroll::unroll;
use crate::simd::bytes::{Bytes, Lanes};
use crate::simd::{Isa, Job};

/// Makes the first `ROWS` rows at size `N`. Returns their fault, and bytes that are 0 where a try
/// drew from a rejected word, whose fault says nothing.
#[inline(always)]
pub(super) fn screen<A: Rows, L: Lanes, const N: usize, const ROWS: usize>(
    simd: L,
    source: Source<'_>,
) -> (Bytes<L>, Bytes<L>) {
    let zero = Bytes::splat(simd, 0);
    let (mut cells, mut holes) = ([[zero; N]; ROWS], [[zero; N]; ROWS]);
    let mut batch = Batch::new(simd, N, cells.as_flattened_mut(), holes.as_flattened_mut());
    let mut fault = zero;
    unroll!(row in [0, 1, 2, 3, 4] if < ROWS, {
        fault = fault | A::fill_row(&mut batch, source, row);
    });
    if ROWS == N - 1 {
        fault = batch.corner_fault() | if A::RULES_ARE_SUMS { fault } else { zero };
    }
    (fault, batch.accepted(source, A::bounds(N, ROWS)))
}

/// Tells quickly of most batches of survivors that they hold no solution.
#[derive(Clone, Copy)]
pub(super) struct SecondScreen {
    pub(super) rows: usize,
    pub(super) passes_any: fn(Isa, Source<'_>) -> bool,
}

impl SecondScreen {
    pub(super) fn of<A: Rows, const N: usize, const ROWS: usize>() -> Self {
        Self {
            rows: ROWS,
            passes_any: |isa, source| isa.run(PassesAny::<A, N, ROWS>(source, PhantomData)),
        }
    }
}

struct PassesAny<'a, A, const N: usize, const ROWS: usize>(Source<'a>, PhantomData<A>);

impl<A: Rows, L: Lanes, const N: usize, const ROWS: usize> Job<L, bool>
    for PassesAny<'_, A, N, ROWS>
{
    #[inline(always)]
    fn run(self, simd: L) -> bool {
        screen::<A, L, N, ROWS>(simd, self.0).0.zeros() != 0
    }
}
