//! The fast kernels: the same try, with scans that pass over the cells that cannot win, and take
//! the rest a vector at a time. All of it is safe code, compiled once for each instruction set.

use super::Adaptive;
use super::scan::{Scan, Ties};
use super::square::{Site, Square};
use crate::algorithm::{Algorithm, Attempt, Fast, Params, Search, Span, Stop, Tally, Try, drive};
use crate::magic::search::grid::Cell;
use crate::simd::{Isa, Job};

/// The cells that a sweep scores at once.
const LANES: usize = 16;

impl Fast for Adaptive {
    fn fast(n: usize, params: &Params, isa: Isa) -> Option<Box<dyn Search>> {
        Some(Box::new(Kernel {
            adaptive: Self::new(n, params),
            scan: Pruned::default(),
            isa,
        }))
    }
}

struct Kernel {
    adaptive: Adaptive,
    scan: Pruned,
    isa: Isa,
}

impl Search for Kernel {
    fn run(&mut self, span: &Span<'_>, found: &mut dyn FnMut(&[u32])) -> Tally {
        self.isa.run(Tries(self, span, found))
    }
}

struct Tries<'a>(&'a mut Kernel, &'a Span<'a>, &'a mut dyn FnMut(&[u32]));

impl<S> Job<S, Tally> for Tries<'_> {
    #[inline(always)]
    fn run(self, _simd: S) -> Tally {
        drive(self.0, self.1, self.2)
    }
}

impl Attempt for Kernel {
    #[inline(always)]
    fn make_try(&mut self, cx: &mut Try<'_>) -> Result<&[u32], Stop> {
        self.adaptive.search(&mut self.scan, cx)
    }
}

#[derive(Default)]
pub(super) struct Pruned {
    worst_columns: Vec<usize>,
}

impl Scan for Pruned {
    /// Where a worst row crosses a worst column, the error is at least the sum of theirs. Any other
    /// cell needs a diagonal to match that.
    #[inline(always)]
    fn worst_cells(&mut self, square: &Square, ties: &mut Ties) {
        let n = square.grid.n();
        let (rows, columns) = (&square.row_errors[..n], &square.column_errors[..n]);
        let (row_error, column_error) = (largest(rows), largest(columns));
        ties.reset(-(row_error + column_error));
        self.worst_columns.clear();
        for (column, error) in columns.iter().enumerate() {
            if error.abs() == column_error {
                self.worst_columns.push(column);
            }
        }
        let [main, other] = square.diagonal_errors.map(i32::abs);
        let diagonals = main + other;
        for (row, error) in rows.iter().enumerate() {
            if error.abs() == row_error {
                for &column in &self.worst_columns {
                    offer(square, Cell::new(row, column), Badness, ties);
                }
            }
            for column in [row, n - 1 - row] {
                if error.abs() + columns[column].abs() + diagonals >= -ties.score {
                    offer(square, Cell::new(row, column), Badness, ties);
                }
            }
        }
        if ties.cells.is_empty() {
            // All of those are frozen.
            ties.reset(0);
            sweep(square, Badness, ties);
        } else {
            ties.cells.sort_unstable();
            ties.cells.dedup();
        }
    }

    /// A swap of two values that differ by d changes two lines or more, and adds at least
    /// d − 2|error| to h for each. No partner is worse than `worst`, so one that does not raise h
    /// has d at most twice the error of `worst`. Near a solution that leaves a handful of values.
    #[inline(always)]
    fn best_partners(&mut self, square: &Square, worst: Cell, ties: &mut Ties) {
        let site = square.site(worst);
        let size = square.grid.values().len() as u32;
        let (value, reach) = (site.value as u32, 2 * square.error(site) as u32);
        ties.reset(0);
        // A cell looked up by its value costs as much as 8 cells of a sweep.
        if reach < size / 16 {
            for near in value.saturating_sub(reach).max(1)..(value + reach).min(size) + 1 {
                offer(square, square.grid.cell_of(near), SwapWith(site), ties);
            }
            ties.cells.sort_unstable();
        } else {
            sweep(square, SwapWith(site), ties);
        }
    }
}

/// What a scan seeks the lowest of. A closure might stay out of line, and so lose its vectors.
trait Score: Copy {
    fn of(self, square: &Square, site: Site) -> i32;
}

#[derive(Clone, Copy)]
struct Badness;

impl Score for Badness {
    #[inline(always)]
    fn of(self, square: &Square, site: Site) -> i32 {
        -square.error(site)
    }
}

#[derive(Clone, Copy)]
struct SwapWith(Site);

impl Score for SwapWith {
    #[inline(always)]
    fn of(self, square: &Square, site: Site) -> i32 {
        // A cell is not its own partner: score it as a swap that raises h.
        square.change(self.0, site) + i32::from(site.value == self.0.value)
    }
}

#[inline(always)]
fn largest(errors: &[i32]) -> i32 {
    let mut largest = 0;
    for error in errors {
        largest = largest.max(error.abs());
    }
    largest
}

#[inline(always)]
fn offer(square: &Square, cell: Cell, score: impl Score, ties: &mut Ties) {
    let score = score.of(square, square.site(cell));
    if score <= ties.score && !square.is_frozen(cell) {
        ties.offer(cell, score);
    }
}

/// Offers every cell, in row order.
#[inline(always)]
fn sweep(square: &Square, score: impl Score, ties: &mut Ties) {
    match square.grid.n() {
        LANES.. => sweep_by::<LANES>(square, score, ties),
        8.. => sweep_by::<8>(square, score, ties),
        4.. => sweep_by::<4>(square, score, ties),
        _ => sweep_by::<1>(square, score, ties),
    }
}

#[inline(always)]
fn sweep_by<const WIDTH: usize>(square: &Square, score: impl Score, ties: &mut Ties) {
    let n = square.grid.n();
    for (row, &row_error) in square.row_errors.iter().enumerate() {
        let values = &square.grid.values()[row * n..][..n];
        let mut done = 0;
        while done < n {
            // The last vector of a row overlaps the one before it.
            let first = done.min(n - WIDTH);
            let values = &values[first..][..WIDTH];
            let column_errors = &square.column_errors[first..][..WIDTH];
            let mut scores = [0; WIDTH];
            let mut any = false;
            for lane in 0..WIDTH {
                let site = Site {
                    value: values[lane] as i32,
                    row: row as i32,
                    column: first as i32 + lane as i32,
                    row_error,
                    column_error: column_errors[lane],
                };
                scores[lane] = score.of(square, site);
                any |= scores[lane] <= ties.score;
            }
            if any {
                for column in done..first + WIDTH {
                    let (cell, score) = (Cell::new(row, column), scores[column - first]);
                    if score <= ties.score && !square.is_frozen(cell) {
                        ties.offer(cell, score);
                    }
                }
            }
            done = first + WIDTH;
        }
    }
}
