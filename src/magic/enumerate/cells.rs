//! Backtracking, a cell at a time.
//!
//! Row order would learn of a bad column or diagonal only in the last row. So the cells are filled
//! in an order that finishes lines early, and the squares come out unsorted.

use crate::algorithm::enumeration::{members, set_of};
use crate::algorithm::{Interrupted, Watch};
use crate::magic::magic_sum;

const MOST_LINES: usize = 16;
const LINES_PER_CELL: usize = 4;

/// The order in which cells, numbered in row order, are filled: the prefix, the diagonals, and then
/// each cell that a line forces as soon as it does. These gave the smallest search trees found.
const ORDER_4: [usize; 16] = [0, 3, 15, 12, 9, 6, 1, 2, 14, 13, 5, 10, 7, 4, 8, 11];
const ORDER_5: [usize; 25] = [
    0, 1, 2, 3, 4, 5, 20, 24, 12, 6, 18, 8, 16, 21, 11, 23, 13, 22, 10, 15, 14, 9, 19, 7, 17,
];

pub(super) type Square<const N: usize> = [[u32; N]; N];

/// The values that each cell may take, as sets of bits.
pub(super) type Allowed<const N: usize> = [[u32; N]; N];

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
pub(super) struct CellSearch<const N: usize> {
    turns: Vec<Turn>,
    /// `fits[open][missing]` holds the values that a line short of `missing` can take, if `open`
    /// more cells are to make up the rest.
    fits: [[u32; 256]; N],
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
struct Walk<'a, F, const N: usize> {
    square: Square<N>,
    allowed: &'a Allowed<N>,
    watch: &'a Watch<'a>,
    visit: F,
}

impl<const N: usize> CellSearch<N> {
    pub(super) fn new() -> Self {
        match N {
            4 => Self::in_order(ORDER_4),
            5 => Self::in_order(ORDER_5),
            _ => Self::in_order(0..N * N),
        }
    }

    pub(super) fn in_order(order: impl IntoIterator<Item = usize>) -> Self {
        let mut open = [N; MOST_LINES];
        let mut turns = Vec::new();
        for cell in order {
            let (mut lines, mut feeds) = (Vec::new(), [0; MOST_LINES]);
            for number in lines_through(N, cell) {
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
        let size = (N * N) as u32;
        let mut fits = [[0; 256]; N];
        for (open, fits) in (0..N as u32).zip(&mut fits) {
            let least: u32 = (1..=open).sum();
            let most = open * (size + 1) - least;
            for value in 1..=size {
                for rest in least..=most {
                    fits[(value + rest) as usize] |= 1 << value;
                }
            }
        }
        Self { turns, fits }
    }

    /// The unused values that keep the row of the cell after `start` within reach of the magic sum.
    pub(super) fn next_in_row(&self, start: &[u32]) -> u32 {
        let column = start.len() % N;
        let filled: u32 = start[start.len() - column..].iter().sum();
        let missing = magic_sum(N) as usize - filled as usize;
        self.fits[N - 1 - column][missing] & !set_of(start.iter().copied())
    }

    /// Visits every magic square whose cells have allowed values.
    pub(super) fn run(
        &self,
        allowed: &Allowed<N>,
        watch: &Watch<'_>,
        visit: impl FnMut(&Square<N>),
    ) -> Result<(), Interrupted> {
        let unused = set_of(1..=self.turns.len() as u32);
        let rest = Rest {
            unused,
            mirrored: u64::from(unused).reverse_bits(),
            missing: [magic_sum(N) as u8; MOST_LINES],
        };
        let mut walk = Walk {
            square: [[0; N]; N],
            allowed,
            watch,
            visit,
        };
        let values = self.values(&self.turns[0], &rest, allowed);
        self.fill(&self.turns, values, &rest, &mut walk)
    }

    /// The values that leave each line through the cell a way to the magic sum.
    #[inline(always)]
    fn values(&self, turn: &Turn, rest: &Rest, allowed: &Allowed<N>) -> u32 {
        let mut values = rest.unused & allowed.as_flattened()[turn.cell];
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
    fn fill<F: FnMut(&Square<N>)>(
        &self,
        turns: &[Turn],
        values: u32,
        rest: &Rest,
        walk: &mut Walk<'_, F, N>,
    ) -> Result<(), Interrupted> {
        walk.watch.poll()?;
        let (turn, later) = (&turns[0], &turns[1..]);
        for value in members(values) {
            walk.square.as_flattened_mut()[turn.cell] = value;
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
