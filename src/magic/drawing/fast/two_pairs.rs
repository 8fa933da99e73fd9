//! A row of `magic-pairs` at size 4, with small tables in place of the pool of open cells.
//!
//! Draws below `a` and then `b` from one word are the two digits of a single draw below `a` × `b`.
//! So the eight draws of a row are made as four. Numbers count from 0, so a pair is `x` and
//! `x ^ 15`.

use super::batch::{Batch, Source};
use crate::simd::bytes::Lanes;

/// The pairs in the pool at the start.
const PAIRS: usize = 8;

/// For the draws of a pair and of its side: the pair's place, and what turns its lower number into
/// the one drawn.
const PLACE: [u8; 16] = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7];
const SIDE: [u8; 16] = [0, 15, 0, 15, 0, 15, 0, 15, 0, 15, 0, 15, 0, 15, 0, 15];
/// For the draws of the second pair's side and of one of the two open cells: what turns its lower
/// number into the one that goes to the first of those.
const FIRST_OPEN: [u8; 16] = [0, 15, 15, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/// What a column holds, for each of the 12 ways in which the first pair can draw its cells.
#[derive(Clone, Copy)]
struct Column {
    /// 15 if it is a number of the second pair.
    is_second: [u8; 16],
    /// 15 if it is the number of its pair that is placed last.
    is_partner: [u8; 16],
}

const COLUMNS: [Column; 4] = {
    let mut columns = [Column {
        is_second: [0; 16],
        is_partner: [0; 16],
    }; 4];
    let mut way = 0;
    while way < 12 {
        // A cell that is taken swaps to the end of the open ones.
        let mut cells = [0, 1, 2, 3];
        cells.swap(way / 3, 3);
        cells.swap(way % 3, 2);
        let [second, its_partner, partner, _] = cells;
        columns[second].is_second[way] = 15;
        columns[its_partner].is_second[way] = 15;
        columns[its_partner].is_partner[way] = 15;
        columns[partner].is_partner[way] = 15;
        way += 1;
    }
    columns
};

/// Fills any row but the last, in which a pair and its side come from different words.
#[inline(always)]
pub(super) fn fill_row<L: Lanes>(batch: &mut Batch<'_, L>, source: Source<'_>, row: usize) {
    let turn = 2 * row;
    let place_and_side = batch.below(source, (PAIRS - turn) * 2);
    let way = batch.below(source, 4 * 3);
    batch.holes[turn] = place_and_side.look_up(&PLACE);
    let mut lowers = [batch.holes[turn], batch.draw(source, PAIRS, turn + 1)];
    let side_and_cell = batch.below(source, 2 * 2);
    batch.trace(PAIRS, row, 2, &mut lowers);
    let first = lowers[0] ^ place_and_side.look_up(&SIDE);
    let second = lowers[1] ^ side_and_cell.look_up(&FIRST_OPEN);
    for (at, column) in COLUMNS.iter().enumerate() {
        let placed_first = first ^ ((first ^ second) & way.look_up(&column.is_second));
        batch.cells[4 * row + at] = placed_first ^ way.look_up(&column.is_partner);
    }
}
