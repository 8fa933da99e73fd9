//! Given rows and columns, finds the pairs of lines that some order of them makes the diagonals.
//!
//! A line that crosses each row and each column once is a permutation, from rows to columns. Two
//! can be the diagonals when one is the other after ⌊n/2⌋ swaps of separate rows: each swap marks
//! the corners of a rectangle. Up to order 5 that is so exactly when the two share n mod 2 values
//! and their parities differ by ⌊n/2⌋, since the only other choice, a cycle of four, is odd.

use super::LARGEST;
use super::sieves::{MeetsAll, MeetsOnce, Sift};
use crate::simd::Job;
use crate::simd::words::{List, Mask, Words};

/// The bit of a word that holds a parity.
const ODD: u32 = 1 << 31;

/// Rows and columns in no order, and two diagonals that fit them. The values of the diagonals,
/// but for a shared centre, are the corners of ⌊n/2⌋ rectangles.
pub(super) struct Skeleton<'a, const N: usize> {
    pub(super) rows: &'a [u32; N],
    pub(super) columns: &'a [u32; N],
    pub(super) diagonals: [u32; 2],
    /// False if the search finds its transpose as the complement of a skeleton.
    pub(super) stands_for_transpose: bool,
}

impl<const N: usize> Skeleton<'_, N> {
    #[inline(always)]
    pub(super) fn corners(&self) -> u32 {
        self.diagonals[0] ^ self.diagonals[1]
    }

    /// The corners of each rectangle. At order 3 the second has none.
    #[inline(always)]
    pub(super) fn rectangles(&self) -> [u32; 2] {
        let corners = self.corners();
        // Only the middle column has no corners.
        let side = corners & self.columns[usize::from(corners & self.columns[0] == 0)];
        let mut first = 0;
        for row in self.rows {
            first |= if row & side == 0 { 0 } else { row & corners };
        }
        [first, corners ^ first]
    }
}

/// What becomes of each skeleton: its squares are counted, or built.
pub(super) trait Collector<const N: usize> {
    fn add(&mut self, skeleton: &Skeleton<'_, N>);
}

/// One choice of columns.
#[derive(Clone, Copy)]
struct Frame<const N: usize> {
    columns: [u32; N],
    stands_for_transpose: bool,
    /// How many of the candidates are its own.
    candidates: u32,
}

pub(super) struct Diagonals<const N: usize> {
    rows: [u32; N],
    /// The lines that cross each row once, with their parity against the rows.
    crossers: List,
    /// Those that also cross the anchor column once.
    anchored: List,
    frames: Vec<Frame<N>>,
    /// Those that cross every column, frame after frame.
    candidates: List,
    /// For each candidate, the number of its frame and its parity as a permutation.
    tags: List,
    /// Side by side, the two lines of each pair of diagonals, and one of their tags.
    pairs: [List; 3],
}

impl<const N: usize> Diagonals<N> {
    pub(super) fn new() -> Self {
        const { assert!(3 <= N && N <= LARGEST) };
        Self {
            rows: [0; N],
            crossers: List::default(),
            anchored: List::default(),
            frames: Vec::new(),
            candidates: List::default(),
            tags: List::default(),
            pairs: Default::default(),
        }
    }

    /// Turns to a new choice of rows.
    #[inline(always)]
    pub(super) fn start<S: Words>(&mut self, simd: S, rows: [u32; N], crossers: &List) {
        self.rows = rows;
        self.frames.clear();
        self.candidates.clear();
        self.crossers.clear();
        for at in (0..crossers.len()).step_by(S::LANES) {
            let lines = crossers.vector(simd, at);
            let signed = simd.or(lines, parity(simd, lines, &rows));
            self.crossers.push(simd, signed, crossers.len() - at);
        }
    }

    #[inline(always)]
    pub(super) fn set_anchor<S: Words>(&mut self, simd: S, column: u32) {
        Sift(&self.crossers, MeetsOnce(column), &mut self.anchored).run(simd);
    }

    /// Takes a choice of columns that begins with the anchor.
    #[inline(always)]
    pub(super) fn add<S: Words>(&mut self, simd: S, columns: [u32; N], stands_for_transpose: bool) {
        let start = self.candidates.len();
        let count = self
            .candidates
            .sift(simd, &self.anchored, MeetsAll(&columns[1..]));
        // Taking back a frame that can have no pair is quicker than a branch.
        let useful = usize::from(count >= 2);
        let frames = self.frames.len();
        self.frames.push(Frame {
            columns,
            stands_for_transpose,
            candidates: count as u32,
        });
        self.frames.truncate(frames + useful);
        self.candidates.truncate(start + useful * count);
    }

    /// Hands on the skeletons of all frames since `start`.
    #[inline(always)]
    pub(super) fn finish<S: Words>(&mut self, simd: S, collector: &mut impl Collector<N>) {
        self.tag(simd);
        self.pair(simd);
        let [firsts, seconds, tags] = &self.pairs;
        for ((&first, &second), &tag) in firsts.iter().zip(seconds.iter()).zip(tags.iter()) {
            let frame = &self.frames[(tag & !ODD) as usize];
            collector.add(&Skeleton {
                rows: &self.rows,
                columns: &frame.columns,
                diagonals: [first, second & !ODD],
                stands_for_transpose: frame.stands_for_transpose,
            });
        }
    }

    #[inline(always)]
    fn tag<S: Words>(&mut self, simd: S) {
        self.tags.clear();
        for (number, frame) in (0..).zip(&self.frames) {
            let end = self.tags.len() + frame.candidates as usize;
            while self.tags.len() < end {
                let lines = self.candidates.vector(simd, self.tags.len());
                let by_rows = simd.and(lines, simd.splat(ODD));
                let odd = simd.xor(by_rows, parity(simd, lines, &frame.columns));
                self.tags.push(
                    simd,
                    simd.or(odd, simd.splat(number)),
                    end - self.tags.len(),
                );
            }
        }
    }

    /// Holds each candidate against those one place on, two places on, and so to its frame's end.
    #[inline(always)]
    fn pair<S: Words>(&mut self, simd: S) {
        self.pairs.iter_mut().for_each(List::clear);
        let total = self.candidates.len();
        let swaps = simd.splat(if N / 2 % 2 == 1 { ODD } else { 0 });
        for at in (0..total).step_by(S::LANES) {
            let lines = simd.without(self.candidates.vector(simd, at), simd.splat(ODD));
            let tags = self.tags.vector(simd, at);
            for later in at + 1..total {
                let difference = simd.xor(tags, self.tags.vector(simd, later));
                let same_frame =
                    simd.miss(difference, simd.splat(!ODD)) & simd.first(total - later);
                if same_frame.count() == 0 {
                    break;
                }
                let others = self.candidates.vector(simd, later);
                let cross = if N % 2 == 1 {
                    simd.meet_once(lines, others)
                } else {
                    simd.miss(lines, others)
                };
                let pairs =
                    same_frame & cross & simd.miss(simd.xor(difference, swaps), simd.splat(ODD));
                let count = pairs.count();
                self.pairs[0].push(simd, simd.pack(lines, pairs), count);
                self.pairs[1].push(simd, simd.pack(others, pairs), count);
                self.pairs[2].push(simd, simd.pack(tags, pairs), count);
            }
        }
    }
}

/// [`ODD`] for the lines whose values, taken from `parts` in order, have an odd number of inversions.
#[inline(always)]
fn parity<S: Words, const N: usize>(simd: S, lines: S::Vector, parts: &[u32; N]) -> S::Vector {
    let mut values = [lines; N];
    let mut signs = simd.splat(0);
    for at in 0..N {
        values[at] = simd.and(lines, simd.splat(parts[at]));
        for earlier in 0..at {
            signs = simd.xor(signs, simd.subtract(values[at], values[earlier]));
        }
    }
    simd.and(signs, simd.splat(ODD))
}
