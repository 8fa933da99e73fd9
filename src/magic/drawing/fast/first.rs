//! The first stage: deal every try its head words, make its head rows, and pack the survivors.

use std::marker::PhantomData;
use std::ops::Range;

use super::batch::Source;
use super::rows::Rows;
use super::screen::screen;
use super::table::{COLUMNS, ENOUGH, Survivors, WordRow};
use crate::random::block::GROUP;
use crate::simd::bytes::{Lanes, MAX_BATCH, Xoshiro, XoshiroState, batch_size};
use crate::simd::{Isa, Job};

/// The columns of head words in use: those of this batch and of the one before.
const RING: usize = 2 * MAX_BATCH;

/// Consecutive tries of one block.
pub(super) struct Stretch<'a> {
    /// It starts at a whole batch, and `streams` stands there.
    pub(super) places: Range<usize>,
    pub(super) streams: &'a mut XoshiroState,
    pub(super) survivors: &'a mut Survivors,
}

/// Takes whole batches until the stretch ends or there are [`ENOUGH`] survivors. Returns the place
/// that comes next.
pub(super) type FirstStage = fn(Isa, Stretch<'_>) -> usize;

/// The first stage at size `N`, where `WORDS` head words serve `ROWS` head rows. Up to `USUAL`
/// survivors in 64 tries are packed without a branch.
pub(super) fn first_stage<
    A: Rows,
    const N: usize,
    const ROWS: usize,
    const WORDS: usize,
    const USUAL: usize,
>() -> FirstStage {
    assert_eq!((ROWS, WORDS), (A::head_rows(N), A::plan(N, ROWS).head));
    |isa, stretch| isa.run(First::<A, N, ROWS, WORDS, USUAL>(stretch, PhantomData))
}

struct First<'a, A, const N: usize, const ROWS: usize, const WORDS: usize, const USUAL: usize>(
    Stretch<'a>,
    PhantomData<A>,
);

impl<A: Rows, L: Lanes, const N: usize, const ROWS: usize, const WORDS: usize, const USUAL: usize>
    Job<L, usize> for First<'_, A, N, ROWS, WORDS, USUAL>
{
    #[inline(always)]
    fn run(self, simd: L) -> usize {
        let Stretch {
            places,
            streams,
            survivors,
        } = self.0;
        let heads = &mut [WordRow::EMPTY; WORDS];
        let rows = survivors.rows.first_chunk_mut();
        let mut packer = Packer::<WORDS, USUAL> {
            count: 0,
            places: &mut survivors.places,
            rows: rows.expect("a row for each word"),
        };
        let mut generator = Xoshiro::new(simd, streams);
        // Packing runs a batch behind, so that it never waits for the screen.
        let stride = batch_size::<L>().max(64);
        let (mut place, mut waiting) = (places.start, 0);
        loop {
            let first = place / stride * stride % RING;
            let more = place < places.end && packer.count < ENOUGH;
            if more {
                for group in 0..stride / GROUP {
                    for row in &mut *heads {
                        generator.step(&mut row.0.as_chunks_mut().0[first / GROUP + group]);
                    }
                }
            }
            packer.add(simd, heads, place.wrapping_sub(stride), waiting);
            if !more {
                break;
            }
            waiting = 0;
            for part in 0..stride / batch_size::<L>() {
                let (table, first) = (&*heads, first + part * batch_size::<L>());
                let (fault, accepted) = screen::<A, L, N, ROWS>(simd, Source { table, first });
                waiting |= fault.min(accepted).zeros() << (part * batch_size::<L>());
            }
            place += stride;
        }
        survivors.count = packer.count;
        *streams = generator.state();
        place
    }
}

/// [`Survivors`] with a constant number of rows, and with its count in a register.
struct Packer<'a, const WORDS: usize, const USUAL: usize> {
    count: usize,
    places: &'a mut WordRow,
    rows: &'a mut [WordRow; WORDS],
}

impl<const WORDS: usize, const USUAL: usize> Packer<'_, WORDS, USUAL> {
    /// Adds the tries that have a bit in the mask of the batch at `place`.
    #[inline(always)]
    fn add<L: Lanes>(&mut self, simd: L, heads: &[WordRow; WORDS], place: usize, mask: u128) {
        for half in 0..batch_size::<L>().div_ceil(64) {
            let (place, mut mask) = (place.wrapping_add(64 * half), (mask >> (64 * half)) as u64);
            let mut start = self.count;
            self.count += mask.count_ones() as usize;
            // With only a survivor or two, the loop below is quicker.
            if USUAL > 2
                && let Some(lanes) = simd.set_bits(mask)
            {
                let mut places = lanes;
                places
                    .iter_mut()
                    .for_each(|lane| *lane = lane.wrapping_add(place as u16));
                self.places.0[start..][..16].copy_from_slice(&places);
                for (to, from) in self.rows.iter_mut().zip(heads) {
                    let from = &from.0.as_chunks().0[place % RING / 64];
                    to.0[start..][..16].copy_from_slice(&simd.pick(from, lanes));
                }
                continue;
            }
            // Once the mask is empty this writes leftovers, which is cheaper than to mispredict.
            loop {
                assert!(start < COLUMNS - USUAL);
                for column in 0..USUAL {
                    let lane = mask.trailing_zeros() as usize;
                    mask &= mask.wrapping_sub(1);
                    self.places.0[start + column] = place.wrapping_add(lane) as u16;
                    for (to, from) in self.rows.iter_mut().zip(heads) {
                        to.0[start + column] = from.0[place % RING + lane];
                    }
                }
                start += USUAL;
                if mask == 0 {
                    break;
                }
            }
        }
    }
}
