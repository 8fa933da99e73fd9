//! The fast kernel of `queens-hill-climb`: it scores all the neighbours at once, a byte each.

use super::HillClimb;
use super::patterns::{LEVEL, LINES, PAIRS, Pattern};
use super::rules::{Heuristic, Pick, Rules};
use crate::algorithm::{Attempt, Fast, Params, Search, Span, Stop, Tally, Try, drive};
use crate::simd::boards::{Boards, Grid};
use crate::simd::{Isa, Job};

impl Fast for HillClimb {
    fn fast(n: usize, params: &Params, isa: Isa) -> Option<Box<dyn Search>> {
        let rules = Rules::of(params);
        Some(match (n, rules.heuristic) {
            (..=8, Heuristic::Pairs) => Box::new(Kernel::<64, PAIRS>::new(n, rules, isa)),
            (..=8, Heuristic::Lines) => Box::new(Kernel::<64, LINES>::new(n, rules, isa)),
            (..=16, Heuristic::Pairs) => Box::new(Kernel::<256, PAIRS>::new(n, rules, isa)),
            (..=16, Heuristic::Lines) => Box::new(Kernel::<256, LINES>::new(n, rules, isa)),
            _ => return None,
        })
    }
}

struct Kernel<const CELLS: usize, const LAYERS: usize> {
    n: usize,
    rules: Rules,
    isa: Isa,
    empty_board: Pattern<CELLS, LAYERS>,
    /// The pattern of a queen in each cell.
    queens: Vec<Pattern<CELLS, LAYERS>>,
}

impl<const CELLS: usize, const LAYERS: usize> Kernel<CELLS, LAYERS> {
    fn new(n: usize, rules: Rules, isa: Isa) -> Self {
        Self {
            n,
            rules,
            isa,
            empty_board: Pattern::empty_board(n),
            queens: (0..CELLS).map(|cell| Pattern::queen(n, cell)).collect(),
        }
    }
}

impl<const CELLS: usize, const LAYERS: usize> Search for Kernel<CELLS, LAYERS> {
    fn run(&mut self, span: &Span<'_>, found: &mut dyn FnMut(&[u32])) -> Tally {
        self.isa.run(Climbs {
            kernel: self,
            span,
            found,
        })
    }
}

/// The tries of one span.
struct Climbs<'a, const CELLS: usize, const LAYERS: usize> {
    kernel: &'a Kernel<CELLS, LAYERS>,
    span: &'a Span<'a>,
    found: &'a mut dyn FnMut(&[u32]),
}

impl<S: Boards, const CELLS: usize, const LAYERS: usize> Job<S, Tally>
    for Climbs<'_, CELLS, LAYERS>
{
    #[inline(always)]
    fn run(self, simd: S) -> Tally {
        let mut climber = Climber {
            simd,
            kernel: self.kernel,
            cells: [0; 16],
        };
        drive(&mut climber, self.span, self.found)
    }
}

struct Climber<'a, S, const CELLS: usize, const LAYERS: usize> {
    simd: S,
    kernel: &'a Kernel<CELLS, LAYERS>,
    /// The cell of each column's queen, and at the end its row.
    cells: [u32; 16],
}

impl<S: Boards, const CELLS: usize, const LAYERS: usize> Attempt for Climber<'_, S, CELLS, LAYERS> {
    #[inline(always)]
    fn make_try(&mut self, cx: &mut Try<'_>) -> Result<&[u32], Stop> {
        let (simd, side) = (self.simd, Grid::<CELLS>::SIDE);
        let Kernel { n, rules, .. } = *self.kernel;
        let queens = &self.kernel.queens[..CELLS];
        let mut board = self.kernel.empty_board;
        for column in 0..n.min(side) {
            let cell = column * side + cx.below(n);
            self.cells[column] = cell as u32;
            board.add(simd, &queens[cell % CELLS]);
        }
        let mut sideways_left = rules.sideways;
        while let Some(scores) = board.scores(simd) {
            let lower = simd.at_most(scores, simd.splat(LEVEL - 1));
            let (candidates, index) = if !lower.is_empty() {
                sideways_left = rules.sideways;
                let lowest = simd.at_most(scores, simd.lowest(scores));
                match rules.pick {
                    Pick::Best => (lowest, cx.below(lowest.len())),
                    Pick::First => (lowest, 0),
                    Pick::Any => (lower, cx.below(lower.len())),
                }
            } else {
                let level = simd.at_most(scores, simd.splat(LEVEL));
                if sideways_left == 0 || level.is_empty() {
                    return Err(cx.stuck());
                }
                sideways_left -= 1;
                (level, cx.below(level.len()))
            };
            cx.step()?;
            let to = candidates.nth(simd, index);
            let from = std::mem::replace(&mut self.cells[to / side], to as u32);
            board.add(simd, &queens[to]);
            board.remove(simd, &queens[from as usize % CELLS]);
        }
        self.cells = self.cells.map(|cell| cell % side as u32);
        Ok(&self.cells[..n])
    }
}
