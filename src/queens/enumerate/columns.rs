//! Backtracking, a column at a time, which meets the boards in lexicographic order.

use crate::algorithm::enumeration::{members, set_of};
use crate::algorithm::{Interrupted, Watch};

use super::LARGEST;

/// The rows that the queens so far attack in the next column, as sets of bits.
#[derive(Clone, Copy, Default)]
struct Attacks {
    rows: u32,
    falling: u32,
    rising: u32,
}

impl Attacks {
    fn after(self, row: u32) -> Self {
        let queen = 1 << row;
        Self {
            rows: self.rows | queen,
            falling: (self.falling | queen) << 1,
            rising: (self.rising | queen) >> 1,
        }
    }

    fn of(start: &[u32]) -> Self {
        start.iter().copied().fold(Self::default(), Self::after)
    }
}

/// A search in which each column allows only some rows.
pub(super) struct ColumnSearch {
    n: usize,
    allowed: [u32; LARGEST],
    /// The rows that no column from this one on allows: they must have their queens already.
    due: [u32; LARGEST],
}

impl ColumnSearch {
    pub(super) fn new(n: usize, rows_of: impl Fn(u32) -> u32) -> Self {
        let (mut allowed, mut due) = ([0; LARGEST], [0; LARGEST]);
        let all = set_of(0..n as u32);
        let mut closed = all;
        for column in (0..n).rev() {
            allowed[column] = all & rows_of(column as u32);
            closed &= !allowed[column];
            due[column] = closed;
        }
        Self { n, allowed, due }
    }

    /// The rows that the column after `start` can take.
    pub(super) fn next_rows(&self, start: &[u32]) -> u32 {
        self.open_rows(start.len(), Attacks::of(start))
    }

    /// Visits every solution that begins with `start`, which must follow [`Self::next_rows`].
    pub(super) fn run(
        &self,
        start: &[u32],
        watch: &Watch<'_>,
        mut visit: impl FnMut(&[u32]),
    ) -> Result<(), Interrupted> {
        let mut board = start.to_vec();
        board.resize(self.n, 0);
        let attacks = Attacks::of(start);
        self.place(start.len(), attacks, &mut board, watch, &mut visit)
    }

    fn open_rows(&self, column: usize, attacks: Attacks) -> u32 {
        if self.due[column] & !attacks.rows != 0 {
            return 0;
        }
        self.allowed[column] & !(attacks.rows | attacks.falling | attacks.rising)
    }

    fn place(
        &self,
        column: usize,
        attacks: Attacks,
        board: &mut [u32],
        watch: &Watch<'_>,
        visit: &mut impl FnMut(&[u32]),
    ) -> Result<(), Interrupted> {
        if column == board.len() {
            visit(board);
            return Ok(());
        }
        watch.poll()?;
        for row in members(self.open_rows(column, attacks)) {
            board[column] = row;
            self.place(column + 1, attacks.after(row), board, watch, visit)?;
        }
        Ok(())
    }
}
