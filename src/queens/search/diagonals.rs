//! The number of queens on each diagonal.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Diagonals {
    n: usize,
    /// By the numbers of [`Diagonals::through`].
    counts: Vec<u32>,
    /// A bit for each count that is not 0. These still fit in a cache when the counts do not.
    taken: Vec<u64>,
}

impl Diagonals {
    /// The diagonals of an empty n×n board.
    pub(super) fn new(n: usize) -> Self {
        Self {
            n,
            counts: vec![0; 4 * n],
            taken: vec![0; (4 * n).div_ceil(64)],
        }
    }

    pub(super) fn n(&self) -> usize {
        self.n
    }

    pub(super) fn clear(&mut self) {
        self.counts.fill(0);
        self.taken.fill(0);
    }

    /// The numbers of the rising and the falling diagonal through a cell.
    #[inline]
    fn through(&self, column: usize, row: usize) -> [usize; 2] {
        [row + column, 3 * self.n + row - column]
    }

    /// The queens on each diagonal through a cell.
    #[inline]
    pub(super) fn counts(&self, column: usize, row: usize) -> [u32; 2] {
        self.through(column, row).map(|line| self.counts[line])
    }

    /// The [`counts`](Self::counts) of a whole column, by row.
    #[inline]
    pub(super) fn column_counts(&self, column: usize) -> [&[u32]; 2] {
        self.through(column, 0)
            .map(|first| &self.counts[first..first + self.n])
    }

    /// Whether both diagonals through a cell are empty.
    #[inline]
    pub(super) fn are_empty(&self, column: usize, row: usize) -> bool {
        let bit = |line: usize| self.taken[line / 64] >> (line % 64) & 1;
        let [rising, falling] = self.through(column, row);
        bit(rising) | bit(falling) == 0
    }

    #[inline]
    pub(super) fn add(&mut self, column: usize, row: usize) {
        for line in self.through(column, row) {
            self.counts[line] += 1;
            self.taken[line / 64] |= 1 << (line % 64);
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, column: usize, row: usize) {
        for line in self.through(column, row) {
            self.counts[line] -= 1;
            self.taken[line / 64] ^= u64::from(self.counts[line] == 0) << (line % 64);
        }
    }
}
