//! A small board as a sum of grids, one pattern for each queen.

use crate::simd::boards::{Boards, Grid};

/// The score of a neighbour with the board's own h. Lower neighbours score less, by up to 15.
pub(super) const LEVEL: u8 = 0x20;

/// Added to the score of a cell that is no neighbour: it holds a queen, or lies beyond n.
const NO_NEIGHBOUR: u8 = 0x40;

/// `LAYERS` for the `pairs` heuristic, which needs only the sum of a cell's attackers.
pub(super) const PAIRS: usize = 1;

/// `LAYERS` for the `lines` heuristic, which needs the row and the two diagonals apart.
pub(super) const LINES: usize = 3;

/// What one queen adds to a board, or a whole board.
#[derive(Clone, Copy)]
pub(super) struct Pattern<const CELLS: usize, const LAYERS: usize> {
    /// In each cell, the pointer to its column's queen, plus `LEVEL`, plus perhaps `NO_NEIGHBOUR`.
    queens: Grid<CELLS>,
    /// In each cell, the queens of other columns that attack it.
    attackers: [Grid<CELLS>; LAYERS],
}

impl<const CELLS: usize, const LAYERS: usize> Pattern<CELLS, LAYERS> {
    const SIDE: usize = Grid::<CELLS>::SIDE;

    const ZERO: Self = Self {
        queens: Grid::ZERO,
        attackers: [Grid::ZERO; LAYERS],
    };

    pub(super) fn empty_board(n: usize) -> Self {
        let mut board = Self::ZERO;
        for cell in 0..CELLS {
            let (column, row) = (cell / Self::SIDE, cell % Self::SIDE);
            let mut value = LEVEL;
            if column >= n {
                value += Grid::<CELLS>::pointer(cell - row);
            }
            if column >= n || row >= n {
                value += NO_NEIGHBOUR;
            }
            board.queens.0[cell] = value;
        }
        board
    }

    pub(super) fn queen(n: usize, cell: usize) -> Self {
        let (column, row) = (cell / Self::SIDE, cell % Self::SIDE);
        let mut pattern = Self::ZERO;
        pattern.queens.0[cell - row..][..Self::SIDE].fill(Grid::<CELLS>::pointer(cell));
        pattern.queens.0[cell] += NO_NEIGHBOUR;
        for other in (0..n).filter(|&other| other != column) {
            let rising = (row + column).wrapping_sub(other);
            let falling = (row + other).wrapping_sub(column);
            for (line, attacked) in [row, rising, falling].into_iter().enumerate() {
                if attacked < n {
                    pattern.attackers[line % LAYERS].0[other * Self::SIDE + attacked] = 1;
                }
            }
        }
        pattern
    }

    #[inline(always)]
    pub(super) fn add(&mut self, simd: impl Boards, queen: &Self) {
        self.queens = simd.add(self.queens, queen.queens);
        for layer in 0..LAYERS {
            self.attackers[layer] = simd.add(self.attackers[layer], queen.attackers[layer]);
        }
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, simd: impl Boards, queen: &Self) {
        self.queens = simd.sub(self.queens, queen.queens);
        for layer in 0..LAYERS {
            self.attackers[layer] = simd.sub(self.attackers[layer], queen.attackers[layer]);
        }
    }

    /// Whether no queen is attacked.
    #[inline(always)]
    pub(super) fn is_solved(&self, simd: impl Boards) -> bool {
        simd.is_zero(simd.spread(self.costs(simd), self.queens))
    }

    /// In each cell, `LEVEL` plus what moving its column's queen there adds to h.
    #[inline(always)]
    pub(super) fn scores(&self, simd: impl Boards) -> Grid<CELLS> {
        let costs = self.costs(simd);
        let base = simd.and(self.queens, simd.splat(LEVEL | NO_NEIGHBOUR));
        simd.sub(simd.add(base, costs), simd.spread(costs, self.queens))
    }

    /// [`Heuristic::cost`](super::super::rules::Heuristic::cost) of every cell.
    #[inline(always)]
    fn costs(&self, simd: impl Boards) -> Grid<CELLS> {
        if LAYERS == PAIRS {
            return self.attackers[0];
        }
        let mut costs = simd.splat(0);
        for layer in 0..LAYERS {
            costs = simd.add(costs, simd.min(self.attackers[layer], simd.splat(1)));
        }
        costs
    }
}
