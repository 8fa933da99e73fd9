//! The kernel for boards too large for a grid in registers.
//!
//! A queen's *conflicts* are what lifting it takes from h, and a cell's *cost* is what a queen
//! there adds. A move *gains* the one less the other, so only a column with at least g conflicts
//! can gain g. The other columns are never looked at.
//!
//! `pick=any` needs every neighbour that gains, and so every column with a conflict. It has boards
//! of its own, which know how many such neighbours each column has.

mod large;
mod large_any;
mod locate;
mod medium;
mod medium_any;
#[cfg(test)]
mod tests;

use super::meter::{record_surveys, record_try};
use crate::algorithm::{
    Algorithm, Attempt, Params, Recorder, Search, Span, Stop, Tally, Try, drive,
};
use crate::queens::search::hill_climb::HillClimb;
use crate::queens::search::hill_climb::rules::{Heuristic, Pick, Rules};
use crate::simd::boards::Boards;
use crate::simd::{Isa, Job};
use large::Large;
use large_any::LargeAny;
use medium::Medium;
use medium_any::MediumAny;

/// A board that keeps a byte for each line, so that a column's costs are three loads a vector.
trait LineBytes {
    /// Puts each column's queen in its row, from left to right.
    fn start(&mut self, row_of: impl FnMut(usize) -> usize);

    fn rows(&self) -> &[u32];

    /// Whether a line has had more queens than the bytes allow. Only `rows` is right then.
    fn is_crowded(&self) -> bool;

    /// The conflicts of the queen that has most.
    fn most_conflicts(&self, simd: impl Boards) -> u8;

    /// How many neighbours gain at least so much. `gain` is 0 only if none gains more.
    ///
    /// A queen's own cell is never among them. By `pairs` it costs the conflicts and 3. By `lines`
    /// it costs 3, and a queen with 3 conflicts shares its row, so it gains in an empty one.
    fn count(&mut self, simd: impl Boards, gain: u8, cx: &Try<'_>) -> Result<usize, Stop>;

    /// The column and row of neighbour number `index`, in that order, of those just counted.
    fn find(&self, simd: impl Boards, index: usize) -> (usize, usize);

    fn move_to(&mut self, simd: impl Boards, column: usize, row: usize);
}

pub(super) fn kernel(n: usize, params: &Params, isa: Isa) -> Box<dyn Search> {
    let plain = HillClimb::new(n, params);
    // A line with k queens adds the lesser of k and this to a cost.
    let dearest = match plain.rules.heuristic {
        Heuristic::Pairs => u8::MAX,
        Heuristic::Lines => 1,
    };
    match (n, plain.rules.pick) {
        (..=32, Pick::Any) => Kernel::boxed(isa, MediumAny::<32>::new(n, dearest), plain),
        (..=64, Pick::Any) => Kernel::boxed(isa, MediumAny::<64>::new(n, dearest), plain),
        (_, Pick::Any) => Kernel::boxed(isa, LargeAny::new(n, dearest), plain),
        (..=32, _) => Kernel::boxed(isa, Medium::<32>::new(n, dearest), plain),
        (..=64, _) => Kernel::boxed(isa, Medium::<64>::new(n, dearest), plain),
        _ => Kernel::boxed(isa, Large::new(n, dearest), plain),
    }
}

struct Kernel<B> {
    isa: Isa,
    board: B,
    /// It finishes a try whose board gets crowded, and lends its board to the metrics.
    plain: HillClimb,
}

impl<B: LineBytes + 'static> Kernel<B> {
    fn boxed(isa: Isa, board: B, plain: HillClimb) -> Box<dyn Search> {
        Box::new(Self { isa, board, plain })
    }
}

impl<B: LineBytes> Search for Kernel<B> {
    fn run(&mut self, span: &Span<'_>, found: &mut dyn FnMut(&[u32])) -> Tally {
        drive(&mut Tries(self, span.recorder), span, found)
    }
}

/// A kernel at work on one span.
struct Tries<'a, B>(&'a mut Kernel<B>, Option<&'a Recorder>);

impl<B: LineBytes> Attempt for Tries<'_, B> {
    fn make_try(&mut self, cx: &mut Try<'_>) -> Result<&[u32], Stop> {
        let Self(Kernel { isa, board, plain }, recorder) = self;
        let (n, rules, given) = (board.rows().len(), plain.rules, cx.start());
        // Above 16 queens, the plain kernel too takes one draw for each row.
        board.start(|column| given.map_or_else(|| cx.below(n), |rows| rows[column] as usize));
        let reached = isa.run(Climb { board, rules, cx });
        if let Ok(Reached::Crowd { sideways_left }) = reached {
            recorder.inspect(|recorder| record_surveys(recorder, n, cx.steps()));
            plain.board.set(board.rows());
            return plain.climb(sideways_left, cx);
        }
        if let Some(recorder) = recorder {
            record_try(recorder, &mut plain.board, board.rows(), cx.steps());
        }
        reached.map(|_| board.rows())
    }
}

/// Where a climb has got to without getting stuck.
enum Reached {
    Solution,
    Crowd { sideways_left: u64 },
}

struct Climb<'a, 'b, B> {
    board: &'a mut B,
    rules: Rules,
    cx: &'a mut Try<'b>,
}

impl<S: Boards, B: LineBytes> Job<S, Result<Reached, Stop>> for Climb<'_, '_, B> {
    #[inline(always)]
    fn run(self, simd: S) -> Result<Reached, Stop> {
        let Self { board, rules, cx } = self;
        let mut sideways_left = rules.sideways;
        while !board.is_crowded() {
            let mut gain = match (board.most_conflicts(simd), rules.pick) {
                (0, _) => return Ok(Reached::Solution),
                (most, Pick::Best | Pick::First) => most,
                (_, Pick::Any) => 1,
            };
            // It comes down until some neighbour has it.
            let count = loop {
                match board.count(simd, gain, cx)? {
                    0 if gain > 1 || gain == 1 && sideways_left > 0 => gain -= 1,
                    0 => return Err(cx.stuck()),
                    count => break count,
                }
            };
            sideways_left = if gain > 0 {
                rules.sideways
            } else {
                sideways_left - 1
            };
            let takes_first = gain > 0 && rules.pick == Pick::First;
            let index = if takes_first { 0 } else { cx.below(count) };
            cx.step()?;
            let (column, row) = board.find(simd, index);
            board.move_to(simd, column, row);
        }
        Ok(Reached::Crowd { sideways_left })
    }
}
