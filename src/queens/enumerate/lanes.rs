//! Counts the ways to fill the open columns of a board, a vector of partial boards at a time.
//!
//! Backtracking spends its time on branches that no CPU can predict. Here each open column has a
//! stack of the partial boards that have reached it. A pass over a batch gives each board a queen
//! in its lowest untried row, and packs the survivors onto the next stack without a branch.

use super::open::OpenColumn;
use crate::algorithm::{Interrupted, Watch};
use crate::simd::Job;
use crate::simd::words::{MOST_LANES, Mask, Words};

/// The boards of one pass: enough to spread its fixed cost, few enough to stay in the first cache.
const BATCH: usize = 256;

/// A stack takes a batch only while it holds less than one.
const CAPACITY: usize = 2 * BATCH + MOST_LANES;

/// Counts the ways to put a queen in each of these columns, which go from left to right.
pub(super) struct Backtracking<'a> {
    pub(super) columns: &'a [OpenColumn],
    pub(super) watch: &'a Watch<'a>,
}

/// Partial boards, as sets of the rows of this stack's column.
#[derive(Clone)]
struct Stack {
    /// Attacked along a row, along a falling and along a rising diagonal; then still to be tried.
    sets: [[u32; CAPACITY]; 4],
    len: usize,
}

impl Stack {
    #[inline(always)]
    fn load<S: Words>(&self, simd: S, at: usize) -> [S::Vector; 4] {
        let [a, b, c, d] = &self.sets;
        [
            simd.load(a, at),
            simd.load(b, at),
            simd.load(c, at),
            simd.load(d, at),
        ]
    }

    /// Writes the boards in `keep` from `at` on, and returns the place after them.
    #[inline(always)]
    fn store<S: Words>(
        &mut self,
        simd: S,
        at: usize,
        boards: [S::Vector; 4],
        keep: S::Mask,
    ) -> usize {
        for (set, vector) in self.sets.iter_mut().zip(boards) {
            simd.store(set, at, simd.pack(vector, keep));
        }
        at + keep.count()
    }
}

impl<S: Words> Job<S, Result<u64, Interrupted>> for Backtracking<'_> {
    #[inline(always)]
    fn run(self, simd: S) -> Result<u64, Interrupted> {
        let columns = self.columns;
        let last = match columns {
            [] => return Ok(1),
            [only] => return Ok(only.allowed.count_ones().into()),
            _ => columns.len() - 1,
        };
        let empty = Stack {
            sets: [[0; CAPACITY]; 4],
            len: 0,
        };
        let mut stacks = vec![empty; columns.len()];
        stacks[0].sets[3][0] = columns[0].allowed;
        stacks[0].len = usize::from(columns[0].allowed != 0);
        // The stacks before `floor` are empty for good. Only that one is worked without a full batch.
        let (mut floor, mut level, mut found) = (0, 0, 0);
        while floor < last {
            self.watch.poll()?;
            let (done, later) = stacks.split_at_mut(level + 1);
            advance(simd, &mut done[level], &mut later[0], &columns[level..]);
            // One row is left for the last column, so a board that reaches it is a solution.
            found += std::mem::take(&mut stacks[last].len) as u64;
            level += 1;
            while level > floor && stacks[level].len < BATCH {
                level -= 1;
            }
            if level == floor && stacks[floor].len == 0 {
                floor += 1;
                level = floor;
            }
        }
        Ok(found)
    }
}

/// Gives each board of the top batch its next queen in `columns[0]`.
#[inline(always)]
fn advance<S: Words>(simd: S, stack: &mut Stack, next: &mut Stack, columns: &[OpenColumn]) {
    let gap = simd.splat(columns[1].column - columns[0].column);
    let allowed = simd.splat(columns[1].allowed);
    let end = stack.len;
    let mut at = end.saturating_sub(BATCH);
    let (mut kept, mut passed) = (at, next.len);
    while at < end {
        let live = simd.first(end - at);
        let [rows, falling, rising, untried] = stack.load(simd, at);
        let rest = simd.and(untried, simd.subtract(untried, simd.splat(1)));
        let again = live & simd.meet(rest, rest);
        kept = stack.store(simd, kept, [rows, falling, rising, rest], again);

        let queen = simd.xor(untried, rest);
        let rows = simd.or(rows, queen);
        let falling = simd.shift_up(simd.or(falling, queen), gap);
        let rising = simd.shift_down(simd.or(rising, queen), gap);
        let open = simd.without(allowed, simd.or(rows, simd.or(falling, rising)));
        let alive = live & simd.meet(open, open);
        passed = next.store(simd, passed, [rows, falling, rising, open], alive);
        at += S::LANES;
    }
    (stack.len, next.len) = (kept, passed);
}
