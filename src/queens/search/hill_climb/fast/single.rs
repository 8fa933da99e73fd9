//! One try at a time, under any rules and limits. Its loop is that of the plain kernel.

use super::climb::{Climb, Rows, Tables};
use super::pattern::LEVEL;
use crate::algorithm::{Attempt, Stop, Try};
use crate::queens::search::hill_climb::rules::{Pick, Rules};
use crate::simd::boards::Boards;

pub(super) struct Single<'a, S, const CELLS: usize, const LAYERS: usize> {
    simd: S,
    tables: &'a Tables<CELLS, LAYERS>,
    rules: Rules,
    rows: Rows,
}

impl<'a, S, const CELLS: usize, const LAYERS: usize> Single<'a, S, CELLS, LAYERS> {
    pub(super) fn new(simd: S, tables: &'a Tables<CELLS, LAYERS>, rules: Rules) -> Self {
        Self {
            simd,
            tables,
            rules,
            rows: Rows::default(),
        }
    }
}

impl<S: Boards, const CELLS: usize, const LAYERS: usize> Attempt for Single<'_, S, CELLS, LAYERS> {
    #[inline(always)]
    fn make_try(&mut self, cx: &mut Try<'_>) -> Result<&[u32], Stop> {
        let (simd, rules) = (self.simd, self.rules);
        let mut climb = Climb::start(simd, self.tables, cx.stream(), &mut self.rows);
        let mut sideways_left = rules.sideways;
        while !climb.board.is_solved(simd) {
            let scores = climb.board.scores(simd);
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
            climb.move_to(simd, candidates.nth(simd, index));
        }
        Ok(&climb.into_rows()[..self.tables.n])
    }
}
