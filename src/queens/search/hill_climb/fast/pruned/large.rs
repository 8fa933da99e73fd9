//! A board of any size, read 64 rows or columns at a time.

use super::LineBytes;
use crate::algorithm::{Stop, Try};
use crate::simd::boards::{Boards, CellSet, Grid};

/// The rows, or the columns, that are looked at together.
pub(super) const RUN: usize = 64;

/// The most queens on a line: it keeps every sum of bytes below 128, as [`Boards`] asks. A random
/// start puts more on a given line less than once in 10²¹.
pub(super) const MOST_QUEENS: u8 = 21;

/// More than any queen's conflicts. It is also the cost of a row beyond the board.
pub(super) const MANY: u8 = 3 * MOST_QUEENS + 1;

pub(super) struct Large {
    /// The most that one line adds to a cost.
    dearest: u8,
    rows: Vec<u32>,
    /// The last byte of each row.
    row_bytes: Vec<Grid<RUN>>,
    /// For each column, `MANY` less its queen's conflicts. Beyond the board it is higher.
    pub(super) calm: Vec<Grid<RUN>>,
    /// The queens on each line.
    counts: Vec<u8>,
    /// What each line adds to a cost.
    costs: Vec<u8>,
    is_crowded: bool,
    /// The gain just counted.
    gain: u8,
    /// Each column that was looked at then, after the number of neighbours before it.
    counted: Vec<(usize, usize)>,
}

/// The row and the two diagonals through a cell. A whole run can be read from any of them.
#[inline(always)]
fn lines(n: usize, column: usize, row: usize) -> [usize; 3] {
    [row, RUN + n + row + column, RUN + 4 * n + row - column]
}

/// For each run of a column's rows, the costs of its three kinds of line.
#[inline(always)]
fn runs(costs: &[u8], n: usize, column: usize) -> impl Iterator<Item = [&[u8; RUN]; 3]> {
    let [row, rising, falling] = lines(n, column, 0);
    let from = |line: usize| costs[line..][..n.div_ceil(RUN) * RUN].as_chunks().0;
    let all = from(row).iter().zip(from(rising)).zip(from(falling));
    all.map(|((row, rising), falling)| [row, rising, falling])
}

/// How many cells of a column cost no more than `ceiling`.
#[inline(always)]
fn count_affordable(
    simd: impl Boards,
    costs: &[u8],
    n: usize,
    column: usize,
    ceiling: u8,
) -> usize {
    let mut count = 0;
    for costs in runs(costs, n, column) {
        count += affordable(simd, costs, simd.splat(ceiling)).len();
    }
    count
}

impl Large {
    pub(super) fn new(n: usize, dearest: u8) -> Self {
        Self {
            dearest,
            rows: vec![0; n],
            row_bytes: vec![Grid::ZERO; n.div_ceil(RUN)],
            calm: vec![Grid([MANY + 1; RUN]); n.div_ceil(RUN)],
            counts: vec![0; 5 * n + 2 * RUN],
            costs: vec![0; 5 * n + 2 * RUN],
            is_crowded: false,
            gain: 0,
            counted: Vec::with_capacity(n),
        }
    }

    /// What the row and the two diagonals through a cell add to a cost.
    #[inline(always)]
    pub(super) fn costs(&self, column: usize, row: usize) -> [u8; 3] {
        lines(self.rows.len(), column, row).map(|line| self.costs[line])
    }

    /// Takes a column's queen off its lines.
    #[inline(always)]
    pub(super) fn lift(&mut self, column: usize) {
        let (counts, costs, dearest) = (&mut self.counts[..], &mut self.costs[..], self.dearest);
        for line in lines(self.rows.len(), column, self.rows[column] as usize) {
            counts[line] -= 1;
            costs[line] = counts[line].min(dearest);
        }
    }

    /// Puts a lifted queen in a row. The conflicts are yet to be reckoned.
    #[inline(always)]
    pub(super) fn put(&mut self, column: usize, row: usize) {
        let (counts, costs, dearest) = (&mut self.counts[..], &mut self.costs[..], self.dearest);
        for line in lines(self.rows.len(), column, row) {
            counts[line] += 1;
            costs[line] = counts[line].min(dearest);
            self.is_crowded |= counts[line] > MOST_QUEENS;
        }
        self.rows[column] = row as u32;
    }

    /// Follows [`Self::put`] once the conflicts are reckoned. Any sooner, this store of one byte
    /// would stall the load of its whole run.
    #[inline(always)]
    pub(super) fn settle(&mut self, column: usize) {
        self.row_bytes[column / RUN].0[column % RUN] = self.rows[column] as u8;
    }

    /// Works out the conflicts of a column's queen, and says whether they have changed.
    #[inline(always)]
    pub(super) fn reckon(&mut self, column: usize) -> bool {
        let mut calm = MANY;
        for line in lines(self.rows.len(), column, self.rows[column] as usize) {
            calm -= (self.counts[line] - 1).min(self.dearest);
        }
        std::mem::replace(&mut self.calm[column / RUN].0[column % RUN], calm) != calm
    }

    /// The highest cost at which a column's queen, which has at least `gain` conflicts, gains so much.
    #[inline(always)]
    fn ceiling(&self, column: usize, gain: u8) -> u8 {
        MANY - self.calm[column / RUN].0[column % RUN] - gain
    }

    /// In how many rows it does.
    #[inline(always)]
    pub(super) fn count_rows(&self, simd: impl Boards, column: usize, gain: u8) -> usize {
        count_affordable(
            simd,
            &self.costs,
            self.rows.len(),
            column,
            self.ceiling(column, gain),
        )
    }

    /// Number `index` of those rows.
    #[inline(always)]
    pub(super) fn find_row(
        &self,
        simd: impl Boards,
        column: usize,
        gain: u8,
        index: usize,
    ) -> usize {
        let (ceiling, mut before) = (simd.splat(self.ceiling(column, gain)), 0);
        for (run, costs) in runs(&self.costs, self.rows.len(), column).enumerate() {
            let rows = affordable(simd, costs, ceiling);
            if index < before + rows.len() {
                return run * RUN + rows.nth(simd, index - before);
            }
            before += rows.len();
        }
        unreachable!("the count had more than `index` such neighbours")
    }

    /// The columns of a run whose queens may be in line with one of two cells of `column`. Only the
    /// last bytes are compared, so on a large board a few of them are not.
    #[inline(always)]
    pub(super) fn in_line(
        &self,
        simd: impl Boards,
        run: usize,
        column: usize,
        rows: [usize; 2],
    ) -> CellSet<RUN> {
        let (mut apart, first) = (Grid([1; RUN]), (run * RUN).wrapping_sub(column) as u8);
        for at in 0..RUN {
            let across = first.wrapping_add(at as u8);
            for row in rows {
                let down = self.row_bytes[run].0[at].wrapping_sub(row as u8);
                let nearest = down.min(down ^ across).min(down.wrapping_add(across));
                apart.0[at] = apart.0[at].min(nearest);
            }
        }
        simd.at_most(apart, simd.splat(0))
    }
}

#[inline(always)]
fn affordable(simd: impl Boards, costs: [&[u8; RUN]; 3], ceiling: Grid<RUN>) -> CellSet<RUN> {
    let [row, rising, falling] = costs;
    let sum = simd.add(Grid(*row), simd.add(Grid(*rising), Grid(*falling)));
    simd.at_most(sum, ceiling)
}

impl LineBytes for Large {
    #[inline(always)]
    fn start(&mut self, mut row_of: impl FnMut(usize) -> usize) {
        let (n, counts, dearest) = (self.rows.len(), &mut self.counts[..], self.dearest);
        counts.fill(0);
        for column in 0..n {
            let row = row_of(column);
            self.rows[column] = row as u32;
            self.row_bytes[column / RUN].0[column % RUN] = row as u8;
            for line in lines(n, column, row) {
                counts[line] = counts[line].saturating_add(1);
            }
        }
        self.is_crowded = counts.iter().fold(0, |most, &count| count.max(most)) > MOST_QUEENS;
        if !self.is_crowded {
            for (cost, &count) in self.costs.iter_mut().zip(&*counts) {
                *cost = count.min(dearest);
            }
            self.costs[n..][..RUN].fill(MANY);
            for column in 0..n {
                self.reckon(column);
            }
        }
    }

    #[inline(always)]
    fn rows(&self) -> &[u32] {
        &self.rows
    }

    #[inline(always)]
    fn is_crowded(&self) -> bool {
        self.is_crowded
    }

    #[inline(always)]
    fn most_conflicts(&self, simd: impl Boards) -> u8 {
        let mut least = simd.splat(MANY);
        for &calm in &self.calm {
            least = simd.min(least, calm);
        }
        MANY - simd.lowest(least).0[0]
    }

    #[inline(always)]
    fn count(&mut self, simd: impl Boards, gain: u8, cx: &Try<'_>) -> Result<usize, Stop> {
        let (n, costs, counted) = (self.rows.len(), &self.costs[..], &mut self.counted);
        let mut count = 0;
        counted.clear();
        self.gain = gain;
        for (run, calm) in self.calm.iter().enumerate() {
            cx.poll()?;
            for at in simd.at_most(*calm, simd.splat(MANY - gain)).cells() {
                let column = run * RUN + at;
                counted.push((count, column));
                count += count_affordable(simd, costs, n, column, MANY - gain - calm.0[at]);
            }
        }
        Ok(count)
    }

    #[inline(always)]
    fn find(&self, simd: impl Boards, index: usize) -> (usize, usize) {
        let after = self.counted.partition_point(|counted| counted.0 <= index);
        let (before, column) = self.counted[after - 1];
        (
            column,
            self.find_row(simd, column, self.gain, index - before),
        )
    }

    #[inline(always)]
    fn move_to(&mut self, simd: impl Boards, column: usize, row: usize) {
        let (n, from) = (self.rows.len(), self.rows[column] as usize);
        self.lift(column);
        self.put(column, row);
        // The moved queen is found too, by the byte of the row that it left.
        for run in 0..self.calm.len() {
            for at in self.in_line(simd, run, column, [from, row]).cells() {
                if run * RUN + at < n {
                    self.reckon(run * RUN + at);
                }
            }
        }
        self.settle(column);
    }
}
