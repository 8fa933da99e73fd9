//! Given the rows, finds every way to share the values out among n of their crossers: the columns.
//!
//! Each value of the anchor row heads one column. The search goes breadth first, a column at a
//! time, so that its inner loop is a sieve without a branch.

use super::diagonals::{Collector, Diagonals};
use super::sieves::{MeetsAll, Misses, Sift};
use crate::algorithm::enumeration::members;
use crate::simd::Job;
use crate::simd::words::{List, Mask, Words};

/// One choice of rows, to be searched. The first is the anchor.
pub(super) struct Grid<'a, C, const N: usize> {
    pub(super) rows: [u32; N],
    pub(super) crossers: &'a List,
    pub(super) anchor_columns: &'a [u32],
    pub(super) columns: &'a mut Columns<N>,
    pub(super) collector: &'a mut C,
}

/// Scratch memory. Column 0 is the anchor, and the last column is whatever the others leave.
pub(super) struct Columns<const N: usize> {
    middle: u32,
    /// The anchor row's twin. With it as anchor column, the transposes are counted as complements.
    twin: u32,
    /// The crossers through the head of each column.
    headed: [List; N],
    /// Those that miss the anchor column.
    options: [List; N],
    /// `chosen[c][1..=c]` are lists of one length, side by side: the ways to choose columns 1 to c.
    chosen: [[List; N]; N],
    diagonals: Diagonals<N>,
}

impl<const N: usize> Columns<N> {
    pub(super) fn new(middle: u32, twin: u32) -> Self {
        let lists = || std::array::from_fn(|_| List::default());
        Self {
            middle,
            twin,
            headed: lists(),
            options: lists(),
            chosen: std::array::from_fn(|_| lists()),
            diagonals: Diagonals::new(),
        }
    }

    /// Finds the ways to choose the other columns, and says how many there are.
    #[inline(always)]
    fn choose<S: Words>(&mut self, simd: S, anchor: u32) -> usize {
        let fits = Misses(anchor);
        Sift(&self.headed[1], fits, &mut self.chosen[1][1]).run(simd);
        for column in 2..N - 1 {
            Sift(&self.headed[column], fits, &mut self.options[column]).run(simd);
        }
        for column in 2..N - 1 {
            self.extend(simd, column);
        }
        self.chosen[N - 2][1].len()
    }

    /// All the columns of one of those ways.
    #[inline(always)]
    fn way(&self, anchor: u32, way: usize) -> [u32; N] {
        let mut columns = [anchor; N];
        columns[N - 1] ^= (1 << (N * N)) - 1;
        for column in 1..N - 1 {
            columns[column] = self.chosen[N - 2][column][way];
            columns[N - 1] ^= columns[column];
        }
        columns
    }

    /// Extends each way to choose the columns before `column` by each option that fits.
    #[inline(always)]
    fn extend<S: Words>(&mut self, simd: S, column: usize) {
        let (done, later) = self.chosen.split_at_mut(column);
        let (ways, longer) = (&done[column - 1], &mut later[0]);
        for list in &mut longer[1..=column] {
            list.clear();
        }
        let total = ways[1].len();
        for at in (0..total).step_by(S::LANES) {
            let mut used = simd.splat(0);
            let mut lines = [used; N];
            for earlier in 1..column {
                lines[earlier] = ways[earlier].vector(simd, at);
                used = simd.or(used, lines[earlier]);
            }
            for &option in self.options[column].iter() {
                let fit = simd.miss(used, simd.splat(option)) & simd.first(total - at);
                let count = fit.count();
                for earlier in 1..column {
                    longer[earlier].push(simd, simd.pack(lines[earlier], fit), count);
                }
                longer[column].push(simd, simd.splat(option), count);
            }
        }
    }
}

impl<S: Words, C: Collector<N>, const N: usize> Job<S, ()> for Grid<'_, C, N> {
    #[inline(always)]
    fn run(self, simd: S) {
        let search = self.columns;
        let heads = members(self.rows[0] ^ search.middle);
        for (headed, head) in search.headed[1..N - 1].iter_mut().zip(heads) {
            Sift(self.crossers, MeetsAll(&[1 << head]), headed).run(simd);
        }
        search.diagonals.start(simd, self.rows, self.crossers);
        for &anchor in self.anchor_columns {
            search.diagonals.set_anchor(simd, anchor);
            for way in 0..search.choose(simd, anchor) {
                search
                    .diagonals
                    .add(simd, search.way(anchor, way), anchor != search.twin);
            }
        }
        search.diagonals.finish(simd, self.collector);
    }
}
