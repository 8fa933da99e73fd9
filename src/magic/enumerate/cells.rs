//! Backtracking, a cell at a time.
//!
//! Row order would learn of a bad column or diagonal only in the last row. So the cells are filled
//! in an order that finishes lines early, and the squares come out unsorted.

use std::cmp::Reverse;

use super::LARGEST;
use crate::algorithm::enumeration::{members, set_of};
use crate::algorithm::{Interrupted, Watch};
use crate::magic::magic_sum;

const MOST_CELLS: usize = LARGEST * LARGEST;
const MOST_LINES: usize = 16;
const LINES_PER_CELL: usize = 4;

/// A square in row order. The cells past n² are 0.
pub(super) type Square = [u32; MOST_CELLS];

/// The values that each cell may take, as sets of bits.
pub(super) type Allowed = [u32; MOST_CELLS];

/// How far each line is from the magic sum.
type Missing = [u8; MOST_LINES];

/// A cell to fill.
struct Turn {
    cell: usize,
    /// The lines through it, repeated to fill the array.
    lines: [Line; LINES_PER_CELL],
    /// 1 for each of those lines.
    feeds: Missing,
}

#[derive(Clone, Copy)]
struct Line {
    number: usize,
    /// How many of its cells are filled later.
    open: usize,
}

/// The plan for one size.
pub(super) struct CellSearch {
    n: usize,
    turns: Vec<Turn>,
    /// `fits[open][missing]` holds the values that a line short of `missing` can take, if `open`
    /// more cells are to make up the rest.
    fits: [[u32; 256]; LARGEST],
}

/// The values that a square in the making has left, and the sums that it lacks.
#[derive(Clone, Copy)]
struct Rest {
    unused: u32,
    /// The same set backwards: bit 63 − v for the value v.
    mirrored: u64,
    missing: Missing,
}

/// What stays the same throughout one search.
struct Walk<'a, F> {
    square: Square,
    allowed: &'a Allowed,
    watch: &'a Watch<'a>,
    visit: F,
}

impl CellSearch {
    /// Plans to fill the first `given` cells first.
    pub(super) fn new(n: usize, given: usize) -> Self {
        let mut open = [n; MOST_LINES];
        let mut empty: Vec<usize> = (0..n * n).collect();
        let mut turns = Vec::new();
        while !empty.is_empty() {
            // The line nearest to its end comes next, and in it the cell that most lines cross.
            let urgency = |&at: &usize| {
                let open = || lines_through(n, empty[at]).map(|line| open[line]);
                (open().min(), Reverse(open().count()), open().sum::<usize>())
            };
            let choices = if turns.len() < given { 1 } else { empty.len() };
            let cell = empty.remove((0..choices).min_by_key(urgency).unwrap_or(0));
            let (mut lines, mut feeds) = (Vec::new(), [0; MOST_LINES]);
            for number in lines_through(n, cell) {
                open[number] -= 1;
                feeds[number] = 1;
                lines.push(Line {
                    number,
                    open: open[number],
                });
            }
            let lines = std::array::from_fn(|at| lines[at % lines.len()]);
            turns.push(Turn { cell, lines, feeds });
        }
        let size = (n * n) as u32;
        let mut fits = [[0; 256]; LARGEST];
        for (open, fits) in (0..n as u32).zip(&mut fits) {
            let least: u32 = (1..=open).sum();
            let most = open * (size + 1) - least;
            for value in 1..=size {
                for rest in least..=most {
                    fits[(value + rest) as usize] |= 1 << value;
                }
            }
        }
        Self { n, turns, fits }
    }

    /// The unused values that keep the row of the cell after `start` within reach of the magic sum.
    pub(super) fn next_in_row(&self, start: &[u32]) -> u32 {
        let column = start.len() % self.n;
        let filled: u32 = start[start.len() - column..].iter().sum();
        let missing = magic_sum(self.n) as usize - filled as usize;
        self.fits[self.n - 1 - column][missing] & !set_of(start.iter().copied())
    }

    /// Visits every magic square whose cells have allowed values.
    pub(super) fn run(
        &self,
        allowed: &Allowed,
        watch: &Watch<'_>,
        visit: impl FnMut(&Square),
    ) -> Result<(), Interrupted> {
        let unused = set_of(1..=self.turns.len() as u32);
        let rest = Rest {
            unused,
            mirrored: u64::from(unused).reverse_bits(),
            missing: [magic_sum(self.n) as u8; MOST_LINES],
        };
        let mut walk = Walk {
            square: [0; MOST_CELLS],
            allowed,
            watch,
            visit,
        };
        let values = self.values(&self.turns[0], &rest, allowed);
        self.fill(&self.turns, values, &rest, &mut walk)
    }

    /// The values that leave each line through the cell a way to the magic sum.
    #[inline(always)]
    fn values(&self, turn: &Turn, rest: &Rest, allowed: &Allowed) -> u32 {
        let mut values = rest.unused & allowed[turn.cell];
        for line in turn.lines {
            let missing = rest.missing[line.number];
            values &= self.fits[line.open][usize::from(missing)];
            // A line's last value must be unused too. Two cells never lack more than 63.
            let partners = (rest.mirrored >> 63_u8.saturating_sub(missing)) as u32;
            values &= if line.open == 1 { partners } else { u32::MAX };
        }
        values
    }

    /// Tries each of `values` in the cell of the first turn.
    fn fill<F: FnMut(&Square)>(
        &self,
        turns: &[Turn],
        values: u32,
        rest: &Rest,
        walk: &mut Walk<'_, F>,
    ) -> Result<(), Interrupted> {
        walk.watch.poll()?;
        let (turn, later) = (&turns[0], &turns[1..]);
        for value in members(values) {
            walk.square[turn.cell] = value;
            let Some(next) = later.first() else {
                (walk.visit)(&walk.square);
                continue;
            };
            let rest = Rest {
                unused: rest.unused ^ 1 << value,
                mirrored: rest.mirrored ^ 1 << (63 - value),
                missing: std::array::from_fn(|at| rest.missing[at] - turn.feeds[at] * value as u8),
            };
            let values = self.values(next, &rest, walk.allowed);
            if values != 0 {
                self.fill(later, values, &rest, walk)?;
            }
        }
        Ok(())
    }
}

/// Rows are numbered first, then columns, then the two diagonals.
///
/// At order 4, a cell and its three mirror images have the magic sum too, and count as a line. The
/// diagonals plus the outer rows, less the inner columns, make twice the corners; the other three
/// groups follow from that one.
fn lines_through(n: usize, cell: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (cell / n, cell % n);
    let falling = (row == column).then_some(2 * n);
    let rising = (row + column == n - 1).then_some(2 * n + 1);
    let from_edge = |at: usize| at.min(n - 1 - at);
    let images = (n == 4).then(|| 2 * n + 2 + 2 * from_edge(row) + from_edge(column));
    [Some(row), Some(n + column), falling, rising, images]
        .into_iter()
        .flatten()
}
