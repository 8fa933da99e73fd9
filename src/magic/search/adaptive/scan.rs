//! The two questions of a step, and their plain answers: look at every cell.

use super::square::Square;
use crate::magic::search::grid::Cell;

/// The cells that share the lowest score so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Ties {
    pub(super) score: i32,
    pub(super) cells: Vec<Cell>,
}

impl Ties {
    /// Starts again with no cells, and will take none that scores above `score`.
    #[inline(always)]
    pub(super) fn reset(&mut self, score: i32) {
        self.score = score;
        self.cells.clear();
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, cell: Cell, score: i32) {
        if score < self.score {
            self.reset(score);
        }
        if score == self.score {
            self.cells.push(cell);
        }
    }
}

/// What a kernel is free to do in its own way. Each answer lists its cells in row order.
pub(super) trait Scan {
    /// Finds the cells of the largest error among those not frozen. Their score is −error.
    fn worst_cells(&mut self, square: &Square, ties: &mut Ties);

    /// Finds the cells not frozen whose swap with `worst`, one of the worst cells, adds least to h.
    /// Their score is what it adds. There are none if every swap would raise h.
    fn best_partners(&mut self, square: &Square, worst: Cell, ties: &mut Ties);
}

pub(super) struct EveryCell;

impl Scan for EveryCell {
    fn worst_cells(&mut self, square: &Square, ties: &mut Ties) {
        ties.reset(0);
        for cell in square.cells().filter(|&cell| !square.is_frozen(cell)) {
            ties.offer(cell, -square.error(square.site(cell)));
        }
    }

    fn best_partners(&mut self, square: &Square, worst: Cell, ties: &mut Ties) {
        ties.reset(0);
        let site = square.site(worst);
        for cell in square.cells() {
            if cell != worst && !square.is_frozen(cell) {
                ties.offer(cell, square.change(site, square.site(cell)));
            }
        }
    }
}
