//! The first two phases: each row in turn trades with later rows, then each column with later
//! columns.

use crate::algorithm::{Stop, Try};
use crate::magic::magic_sum;
use crate::magic::search::grid::{self, Cell, Grid};

/// A line is stuck after this many steps, times n.
const STEPS_PER_LINE: usize = 50;
/// The random swaps to choose from when no swap completes the line.
const CANDIDATES: usize = 8;

/// What tells the two phases apart.
pub(super) trait Lines {
    /// Cell `at` of `line`.
    fn cell(line: usize, at: usize) -> Cell;

    /// Whether cell `at` of `line` may be swapped with `partner`.
    fn may_swap(line: usize, at: usize, partner: Cell) -> bool;

    /// A random cell of the line `later` with which cell `at` of an earlier line may be swapped.
    fn random_partner(later: usize, at: usize, n: usize, cx: &mut Try<'_>) -> Cell;
}

pub(super) struct Rows;

impl Lines for Rows {
    fn cell(row: usize, column: usize) -> Cell {
        Cell::new(row, column)
    }

    fn may_swap(row: usize, _column: usize, partner: Cell) -> bool {
        partner.row() > row
    }

    fn random_partner(later: usize, _column: usize, n: usize, cx: &mut Try<'_>) -> Cell {
        Cell::new(later, cx.below(n))
    }
}

/// Swaps stay within a row, which keeps the row's sum.
pub(super) struct Columns;

impl Lines for Columns {
    fn cell(column: usize, row: usize) -> Cell {
        Cell::new(row, column)
    }

    fn may_swap(column: usize, row: usize, partner: Cell) -> bool {
        partner.row() == row && partner.column() > column
    }

    fn random_partner(later: usize, row: usize, _n: usize, _cx: &mut Try<'_>) -> Cell {
        Cell::new(row, later)
    }
}

/// The look for a swap that completes a line, which a kernel is free to make in its own way.
pub(super) trait Look {
    /// No line is finished.
    fn begin_phase(&mut self) {}

    /// The line that holds `values` is finished.
    fn finish_line(&mut self, _values: &[u32]) {}

    /// The place of the first v among the line's `values` that may be swapped for v − `error`, and
    /// the cell of the latter.
    fn completing_swap<L: Lines>(
        &self,
        grid: &Grid,
        line: usize,
        values: &[u32],
        error: i32,
    ) -> Option<(usize, Cell)>;
}

pub(super) struct EveryValue;

impl Look for EveryValue {
    fn completing_swap<L: Lines>(
        &self,
        grid: &Grid,
        line: usize,
        values: &[u32],
        error: i32,
    ) -> Option<(usize, Cell)> {
        let exists = |value: &u32| (1..=grid.values().len() as u32).contains(value);
        values.iter().enumerate().find_map(|(at, value)| {
            let partner = grid.cell_of(value.checked_add_signed(-error).filter(exists)?);
            L::may_swap(line, at, partner).then_some((at, partner))
        })
    }
}

/// Gives every line the magic sum. `values` is room for a copy of one line: a column is read many
/// times over, and in the grid each of its cells is on a cache line of its own.
pub(super) fn repair<L: Lines>(
    grid: &mut Grid,
    values: &mut [u32],
    look: &mut impl Look,
    cx: &mut Try<'_>,
) -> Result<(), Stop> {
    let n = grid.n();
    look.begin_phase();
    // The last line holds what the others leave, which is the magic sum.
    for line in 0..n - 1 {
        cx.poll()?;
        let mut error = -(magic_sum(n) as i64);
        for (at, value) in values.iter_mut().enumerate() {
            *value = grid.value(L::cell(line, at));
            error += i64::from(*value);
        }
        let mut steps = 0;
        while error != 0 {
            cx.observe(|| grid::state(n, grid.values().to_vec()));
            if steps == STEPS_PER_LINE * n {
                return Err(cx.stuck());
            }
            cx.step()?;
            steps += 1;
            // No two values differ by n² or more.
            let (at, partner) = (error.abs() < (n * n) as i64)
                .then(|| look.completing_swap::<L>(grid, line, values, error as i32))
                .flatten()
                .unwrap_or_else(|| best_random_swap::<L>(grid, line, values, error, cx));
            error += i64::from(grid.value(partner)) - i64::from(values[at]);
            values[at] = grid.value(partner);
            grid.swap(L::cell(line, at), partner);
        }
        look.finish_line(values);
    }
    Ok(())
}

/// Of some random swaps with one random later line, the first that leaves the least error, even if
/// that is more than the line has now.
fn best_random_swap<L: Lines>(
    grid: &Grid,
    line: usize,
    values: &[u32],
    error: i64,
    cx: &mut Try<'_>,
) -> (usize, Cell) {
    let n = grid.n();
    let later = line + 1 + cx.below(n - 1 - line);
    let mut swaps = [(0, Cell::new(0, 0), 0); CANDIDATES];
    // Read every partner before comparing any, so that the reads overlap.
    for swap in &mut swaps {
        let at = cx.below(n);
        let partner = L::random_partner(later, at, n, cx);
        let left = error + i64::from(grid.value(partner)) - i64::from(values[at]);
        *swap = (at, partner, left.abs());
    }
    let best = swaps.into_iter().min_by_key(|&(_, _, left)| left);
    let (at, partner, _) = best.expect("there are candidates");
    (at, partner)
}
