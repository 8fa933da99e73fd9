//! Backtracking, a cell at a time.
//!
//! Row order would learn of a bad column or diagonal only in the last row. So the cells are filled
//! in an order that finishes lines early, and the squares come out unsorted.

use crate::algorithm::enumeration::{members, set_of};
use crate::algorithm::{Interrupted, Watch};
use crate::magic::magic_sum;

use super::LARGEST;

const MOST_CELLS: usize = LARGEST * LARGEST;
const MOST_LINES: usize = 2 * LARGEST + 2;

/// A square in row order. The cells past n² are 0.
pub(super) type Square = [u32; MOST_CELLS];

/// The values that each cell may take, as sets of bits.
pub(super) type Allowed = [u32; MOST_CELLS];

/// A cell to fill, and the lines through it.
struct Turn {
    cell: usize,
    lines: Vec<Line>,
}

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
    fits: Vec<Vec<u32>>,
}

/// A square in the making.
struct Partial<'a, F> {
    square: Square,
    /// How far each line is from the magic sum.
    missing: [u32; MOST_LINES],
    allowed: &'a Allowed,
    watch: &'a Watch<'a>,
    visit: F,
}

impl CellSearch {
    /// Plans to fill the first `given` cells first.
    pub(super) fn new(n: usize, given: usize) -> Self {
        let mut open = vec![n; 2 * n + 2];
        let mut empty: Vec<usize> = (0..n * n).collect();
        let mut turns = Vec::new();
        while !empty.is_empty() {
            // The line nearest to its end comes next, and in it the cell that most lines cross.
            let urgency = |&at: &usize| {
                let open = || lines_through(n, empty[at]).map(|line| open[line]);
                let crossings = std::cmp::Reverse(open().count());
                (open().min(), crossings, open().sum::<usize>())
            };
            let choices = if turns.len() < given { 1 } else { empty.len() };
            let cell = empty.remove((0..choices).min_by_key(urgency).unwrap_or(0));
            let lines = lines_through(n, cell).map(|number| {
                open[number] -= 1;
                let open = open[number];
                Line { number, open }
            });
            let lines = lines.collect();
            turns.push(Turn { cell, lines });
        }
        let (size, sum) = ((n * n) as u32, magic_sum(n) as u32);
        let fits = |open: u32, missing: u32| {
            let least: u32 = (1..=open).sum();
            let most: u32 = (size + 1 - open..=size).sum();
            set_of((1..=size).filter(|value| (value + least..=value + most).contains(&missing)))
        };
        let fits = (0..n as u32).map(|open| (0..=sum).map(|missing| fits(open, missing)).collect());
        let fits = fits.collect();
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
        let mut partial = Partial {
            square: [0; MOST_CELLS],
            missing: [magic_sum(self.n) as u32; MOST_LINES],
            allowed,
            watch,
            visit,
        };
        let unused = set_of(1..=self.turns.len() as u32);
        self.fill(&self.turns, unused, &mut partial)
    }

    fn fill<F: FnMut(&Square)>(
        &self,
        turns: &[Turn],
        unused: u32,
        partial: &mut Partial<'_, F>,
    ) -> Result<(), Interrupted> {
        let Some((turn, later)) = turns.split_first() else {
            (partial.visit)(&partial.square);
            return Ok(());
        };
        partial.watch.poll()?;
        let mut values = unused & partial.allowed[turn.cell];
        for line in &turn.lines {
            let missing = partial.missing[line.number];
            values &= self.fits[line.open][missing as usize];
            if line.open == 1 {
                values &= partners(unused, missing);
            }
        }
        for value in members(values) {
            partial.square[turn.cell] = value;
            for line in &turn.lines {
                partial.missing[line.number] -= value;
            }
            self.fill(later, unused ^ 1 << value, partial)?;
            for line in &turn.lines {
                partial.missing[line.number] += value;
            }
        }
        Ok(())
    }
}

/// The values that add up to `sum`, which is below 64, with some member of `set`.
fn partners(set: u32, sum: u32) -> u32 {
    (u64::from(set).reverse_bits() >> (63 - sum)) as u32
}

/// Rows are numbered first, then columns, then the two diagonals.
fn lines_through(n: usize, cell: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (cell / n, cell % n);
    let falling = (row == column).then_some(2 * n);
    let rising = (row + column == n - 1).then_some(2 * n + 1);
    [row, n + column].into_iter().chain(falling).chain(rising)
}
