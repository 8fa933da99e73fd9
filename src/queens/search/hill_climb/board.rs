//! A board that counts the queens on each line, so that a cell's attackers are three look-ups.

/// At most one queen in each column. A line is a row or a diagonal.
pub(super) struct Board {
    /// The row of each column's queen. It means nothing while that queen is off the board.
    rows: Vec<u32>,
    /// The queens on each line, by the numbers of [`Board::lines`].
    counts: Vec<u32>,
}

impl Board {
    /// An empty n×n board.
    pub(super) fn new(n: usize) -> Self {
        Self {
            rows: vec![0; n],
            counts: vec![0; 5 * n],
        }
    }

    pub(super) fn n(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn rows(&self) -> &[u32] {
        &self.rows
    }

    pub(super) fn row(&self, column: usize) -> usize {
        self.rows[column] as usize
    }

    pub(super) fn clear(&mut self) {
        self.counts.fill(0);
    }

    /// The numbers, below 5n, of the row and the two diagonals through a cell.
    fn lines(&self, column: usize, row: usize) -> [usize; 3] {
        let n = self.n();
        [row, n + row + column, 4 * n + row - column]
    }

    /// The queens on each line through a cell.
    pub(super) fn counts(&self, column: usize, row: usize) -> [u32; 3] {
        self.lines(column, row).map(|line| self.counts[line])
    }

    /// The other queens on each line through this column's queen.
    pub(super) fn others(&self, column: usize) -> [u32; 3] {
        self.counts(column, self.row(column)).map(|count| count - 1)
    }

    /// The [`counts`](Self::counts) of each cell of a column, from row 0.
    pub(super) fn column_counts(&self, column: usize) -> impl Iterator<Item = [u32; 3]> {
        let [rows, rising, falling] = self
            .lines(column, 0)
            .map(|first| &self.counts[first..first + self.n()]);
        let cells = rows.iter().zip(rising).zip(falling);
        cells.map(|((&row, &rising), &falling)| [row, rising, falling])
    }

    /// Puts a queen in a column that has none.
    pub(super) fn put(&mut self, column: usize, row: usize) {
        self.rows[column] = row as u32;
        for line in self.lines(column, row) {
            self.counts[line] += 1;
        }
    }

    /// Takes a column's queen off the board.
    pub(super) fn lift(&mut self, column: usize) {
        for line in self.lines(column, self.row(column)) {
            self.counts[line] -= 1;
        }
    }
}
