//! One small board on its way down.

use super::pattern::Pattern;
use crate::queens::search::hill_climb::random_start::{LARGEST_IN_A_WORD, RandomStart};
use crate::random::Stream;
use crate::simd::boards::{Boards, Grid};

/// The row of each column's queen, and then padding.
pub(super) type Rows = [u32; LARGEST_IN_A_WORD];

/// What all the climbs of one size share.
pub(super) struct Tables<const CELLS: usize, const LAYERS: usize> {
    pub(super) n: usize,
    random_start: RandomStart,
    empty_board: Pattern<CELLS, LAYERS>,
    /// The pattern of a queen in each cell.
    queens: Vec<Pattern<CELLS, LAYERS>>,
}

impl<const CELLS: usize, const LAYERS: usize> Tables<CELLS, LAYERS> {
    pub(super) fn new(n: usize) -> Self {
        Self {
            n,
            random_start: RandomStart::new(n),
            empty_board: Pattern::empty_board(n),
            queens: (0..CELLS).map(|cell| Pattern::queen(n, cell)).collect(),
        }
    }
}

pub(super) struct Climb<'a, const CELLS: usize, const LAYERS: usize> {
    pub(super) board: Pattern<CELLS, LAYERS>,
    queens: &'a [Pattern<CELLS, LAYERS>],
    /// The cell of each column's queen. It is borrowed because indexing by column pins it in
    /// memory, and would pin the board there with it.
    cells: &'a mut Rows,
}

impl<'a, const CELLS: usize, const LAYERS: usize> Climb<'a, CELLS, LAYERS> {
    const SIDE: usize = Grid::<CELLS>::SIDE;

    #[inline(always)]
    pub(super) fn start(
        simd: impl Boards,
        tables: &'a Tables<CELLS, LAYERS>,
        stream: &mut Stream,
        cells: &'a mut Rows,
    ) -> Self {
        let (mut board, queens) = (tables.empty_board, &tables.queens[..CELLS]);
        let mut digits = tables.random_start.draw(stream);
        for (column, slot) in cells[..tables.n.min(Self::SIDE)].iter_mut().enumerate() {
            let cell = column * Self::SIDE + digits.next_row();
            *slot = cell as u32;
            board.add(simd, &queens[cell % CELLS]);
        }
        Self {
            board,
            queens,
            cells,
        }
    }

    /// A cell that holds a queen, so that a move there changes nothing.
    #[inline(always)]
    pub(super) fn standstill(&self) -> usize {
        self.cells[0] as usize % CELLS
    }

    /// Moves the queen of this cell's column there.
    #[inline(always)]
    pub(super) fn move_to(&mut self, simd: impl Boards, cell: usize) {
        let from = std::mem::replace(&mut self.cells[cell / Self::SIDE], cell as u32);
        self.board.add(simd, &self.queens[cell]);
        self.board.remove(simd, &self.queens[from as usize % CELLS]);
    }

    #[inline(always)]
    pub(super) fn into_rows(self) -> &'a Rows {
        for cell in self.cells.iter_mut() {
            *cell %= Self::SIDE as u32;
        }
        self.cells
    }
}
