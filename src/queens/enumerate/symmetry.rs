//! The eight rotations and reflections of a board.

use super::LARGEST;

/// A square of the board: its column, then its row.
pub(super) type Square = (u32, u32);

/// A rotation or reflection: an optional transposition, then optional flips.
#[derive(Clone, Copy)]
pub(super) struct Symmetry(u8);

impl Symmetry {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    pub(super) fn apply(self, n: usize, (column, row): Square) -> Square {
        let does = |part: u8| self.0 & part != 0;
        let flip = |part, at| if does(part) { n as u32 - 1 - at } else { at };
        let (column, row) = if does(4) {
            (row, column)
        } else {
            (column, row)
        };
        (flip(1, column), flip(2, row))
    }

    /// Whether the image of this solution comes before it in lexicographic order.
    pub(super) fn lowers(self, board: &[u32]) -> bool {
        let mut image = [0; LARGEST];
        for queen in (0..).zip(board.iter().copied()) {
            let (column, row) = self.apply(board.len(), queen);
            image[column as usize] = row;
        }
        image[..board.len()] < *board
    }
}
