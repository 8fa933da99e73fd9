//! A [`Large`] board for `pick=any`, which keeps count of each column's lower neighbours.
//!
//! A move changes the costs of six lines by 1, and each line crosses another column in one cell.
//! So one pass along those lines brings the counts up to date. Only the few columns whose queens'
//! conflicts change are counted afresh.

use super::LineBytes;
use super::large::{Large, MANY, RUN};
use super::locate::{GROUP, locate, locate_in_groups};
use crate::algorithm::{Stop, Try};
use crate::simd::boards::{Boards, Grid};

pub(super) struct LargeAny {
    board: Large,
    /// The most that one line adds to a cost.
    dearest: u8,
    upright: View,
    /// The board upside down, so that its falling diagonals rise.
    flipped: View,
    /// For each column, its lower neighbours.
    lower: Vec<[u32; RUN]>,
    /// False from a start until `lower` has been counted.
    is_counted: bool,
    /// The sum of each run of `lower`.
    sums: Vec<u32>,
    /// The gain just counted. The level neighbours are left to the board.
    gain: u8,
}

/// The costs of the rows and the rising diagonals, laid out so that those which a row or a falling
/// diagonal meets in a run of columns are side by side.
struct View {
    n: usize,
    /// With a run of `MANY` on either side.
    rows: Vec<u8>,
    rising: Vec<u8>,
    /// The even and the odd rising diagonals, after half a run of padding.
    alternate: [Vec<u8>; 2],
}

#[inline(always)]
fn run_from(costs: &[u8], first: usize) -> &[u8; RUN] {
    costs[first..].first_chunk().expect("room for a run")
}

impl View {
    fn new(n: usize) -> Self {
        Self {
            n,
            rows: vec![MANY; n + 2 * RUN],
            rising: vec![0; 2 * n + RUN],
            alternate: [(); 2].map(|()| vec![0; n + 2 * RUN]),
        }
    }

    fn clear(&mut self) {
        self.rows[RUN..][..self.n].fill(0);
        self.rising.fill(0);
        self.alternate.iter_mut().for_each(|costs| costs.fill(0));
    }

    /// Sets the costs of a cell's row and rising diagonal.
    #[inline(always)]
    fn set(&mut self, column: usize, row: usize, level: u8, rising: u8) {
        let diagonal = row + column;
        self.rows[RUN + row] = level;
        self.rising[diagonal] = rising;
        self.alternate[diagonal % 2][(RUN + diagonal) / 2] = rising;
    }

    /// The rising diagonals that a row meets in the run of columns from `first`.
    #[inline(always)]
    fn along_row(&self, row: usize, first: usize) -> &[u8; RUN] {
        run_from(&self.rising, row + first)
    }

    /// The rows and the rising diagonals that a cell's falling diagonal meets in that run.
    #[inline(always)]
    fn along_falling(&self, column: usize, row: usize, first: usize) -> [&[u8; RUN]; 2] {
        // A run that is wholly off the board reads the padding next to it.
        let top = (RUN + row + first).saturating_sub(column).min(RUN + self.n);
        let diagonal = top + first;
        [
            run_from(&self.rows, top),
            run_from(&self.alternate[diagonal % 2], diagonal / 2),
        ]
    }
}

impl LargeAny {
    pub(super) fn new(n: usize, dearest: u8) -> Self {
        Self {
            board: Large::new(n, dearest),
            dearest,
            upright: View::new(n),
            flipped: View::new(n),
            lower: vec![[0; RUN]; n.div_ceil(RUN)],
            is_counted: false,
            sums: vec![0; n.div_ceil(RUN)],
            gain: 0,
        }
    }

    #[inline(always)]
    fn flip(&self, row: usize) -> usize {
        self.rows().len() - 1 - row
    }

    /// Copies the costs of the lines through a cell to the views.
    #[inline(always)]
    fn copy_costs(&mut self, column: usize, row: usize) {
        let [level, rising, falling] = self.board.costs(column, row);
        self.upright.set(column, row, level, rising);
        self.flipped.set(column, self.flip(row), level, falling);
    }

    #[inline(always)]
    fn recount(&mut self, simd: impl Boards, column: usize) {
        let has_conflicts = self.board.calm[column / RUN].0[column % RUN] < MANY;
        let lower = if has_conflicts {
            self.board.count_rows(simd, column, 1)
        } else {
            0
        };
        self.lower[column / RUN][column % RUN] = lower as u32;
    }

    /// What the lines through a cell add to a cost, or `MANY` if one more queen would not raise it.
    #[inline(always)]
    fn raisable(&self, column: usize, row: usize) -> [u8; 3] {
        let costs = self.board.costs(column, row);
        costs.map(|cost| if cost < self.dearest { cost } else { MANY })
    }

    /// For each other column of a run, how many lower neighbours a queen in this cell would take
    /// away: those on its lines that gain just 1. `own` are the [`Self::raisable`] costs.
    #[inline(always)]
    fn spoilt(
        &self,
        simd: impl Boards,
        run: usize,
        column: usize,
        row: usize,
        own: [u8; 3],
    ) -> Grid<RUN> {
        let (first, flipped_row) = (run * RUN, self.flip(row));
        let crossing = [
            [
                self.upright.along_row(row, first),
                self.flipped.along_row(flipped_row, first),
            ],
            self.flipped.along_falling(column, flipped_row, first),
            self.upright.along_falling(column, row, first),
        ];
        let mut spoilt = simd.splat(0);
        for (own, [a, b]) in own.into_iter().zip(crossing) {
            let costs = simd.add(simd.splat(own), simd.add(Grid(*a), Grid(*b)));
            let scores = simd.add(costs, self.board.calm[run]);
            spoilt = simd.count_equal(spoilt, scores, simd.splat(MANY - 1));
        }
        spoilt
    }
}

impl LineBytes for LargeAny {
    #[inline(always)]
    fn start(&mut self, row_of: impl FnMut(usize) -> usize) {
        self.board.start(row_of);
        self.is_counted = false;
        self.upright.clear();
        self.flipped.clear();
        for column in 0..self.rows().len() {
            self.copy_costs(column, self.rows()[column] as usize);
        }
    }

    #[inline(always)]
    fn rows(&self) -> &[u32] {
        self.board.rows()
    }

    #[inline(always)]
    fn is_crowded(&self) -> bool {
        self.board.is_crowded()
    }

    #[inline(always)]
    fn most_conflicts(&self, simd: impl Boards) -> u8 {
        self.board.most_conflicts(simd)
    }

    #[inline(always)]
    fn count(&mut self, simd: impl Boards, gain: u8, cx: &Try<'_>) -> Result<usize, Stop> {
        if !self.is_counted {
            for column in 0..self.rows().len() {
                cx.poll()?;
                self.recount(simd, column);
            }
            self.is_counted = true;
        }
        self.gain = gain;
        if gain != 1 {
            return self.board.count(simd, gain, cx);
        }
        let mut count = 0;
        for (sum, lower) in self.sums.iter_mut().zip(&self.lower) {
            *sum = lower.iter().sum();
            count += *sum as usize;
        }
        Ok(count)
    }

    #[inline(always)]
    fn find(&self, simd: impl Boards, index: usize) -> (usize, usize) {
        if self.gain != 1 {
            return self.board.find(simd, index);
        }
        let (run, index) = locate(&self.sums, index);
        let lower = &self.lower[run];
        let mut sums = [0; RUN / GROUP];
        for (sum, group) in sums.iter_mut().zip(lower.as_chunks::<GROUP>().0) {
            *sum = group.iter().sum();
        }
        let (at, index) = locate_in_groups(lower, &sums, index);
        let column = run * RUN + at;
        (column, self.board.find_row(simd, column, 1, index))
    }

    #[inline(always)]
    fn move_to(&mut self, simd: impl Boards, column: usize, row: usize) {
        let (n, from) = (self.rows().len(), self.rows()[column] as usize);
        self.board.lift(column);
        self.copy_costs(column, from);
        // Without the queen, each column gets back what it spoilt there and loses what it will here.
        let (left, joined) = (self.raisable(column, from), self.raisable(column, row));
        for run in 0..self.lower.len() {
            let freed = self.spoilt(simd, run, column, from, left);
            let spoilt = self.spoilt(simd, run, column, row, joined);
            // The 3 keeps each byte from going below 0.
            let changes = simd.sub(simd.add(freed, simd.splat(3)), spoilt);
            for (lower, &change) in self.lower[run].iter_mut().zip(&changes.0) {
                // The lifted queen's own column may wrap, and is counted afresh below.
                *lower = (*lower + u32::from(change)).wrapping_sub(3);
            }
        }
        self.board.put(column, row);
        self.copy_costs(column, row);
        for run in 0..self.lower.len() {
            for at in self.board.in_line(simd, run, column, [from, row]).cells() {
                let other = run * RUN + at;
                if other < n && (self.board.reckon(other) || other == column) {
                    self.recount(simd, other);
                }
            }
        }
        self.board.settle(column);
    }
}
