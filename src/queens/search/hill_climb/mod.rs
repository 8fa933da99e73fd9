//! `queens-hill-climb`: the plain kernel.

mod board;
mod fast;
mod random_start;
mod rules;

use super::start::validate_rows;
use crate::algorithm::{Algorithm, Neighbours, Param, Params, Refusal, State, Stop, Try};
use crate::queens::Queens;
use board::Board;
use random_start::RandomStart;
use rules::{Pick, Rules};

pub(super) struct HillClimb {
    rules: Rules,
    random_start: RandomStart,
    board: Board,
    h: i64,
}

/// The board with one queen moved within its column.
#[derive(Clone, Copy, Debug)]
struct Neighbour {
    column: usize,
    row: usize,
    h: i64,
}

/// What scoring all the neighbours shows.
#[derive(Clone, Copy, Debug)]
struct Survey {
    /// The lowest h of any neighbour.
    lowest: i64,
    /// How many have that h.
    tied: usize,
    /// How many are lower than the board.
    lower: usize,
}

impl Algorithm for HillClimb {
    type Problem = Queens;

    const NAME: &str = "queens-hill-climb";
    const ABOUT: &str = "move one queen at a time to lower h; restart when no move does";
    const PARAMS: &[Param] = rules::PARAMS;

    fn new(n: usize, params: &Params) -> Self {
        Self {
            rules: Rules::of(params),
            random_start: RandomStart::new(n),
            board: Board::new(n),
            h: 0,
        }
    }

    fn attempt(&mut self, cx: &mut Try<'_>) -> Result<&[u32], Stop> {
        self.start(cx);
        let mut sideways_left = self.rules.sideways;
        while self.h > 0 {
            let survey = self.survey(cx)?;
            cx.observe(|| self.state(survey));
            // The step goes to neighbour number `index` of those whose h is at most `ceiling`.
            let (ceiling, index) = if survey.lower > 0 {
                sideways_left = self.rules.sideways;
                match self.rules.pick {
                    Pick::Best => (survey.lowest, cx.below(survey.tied)),
                    Pick::First => (survey.lowest, 0),
                    Pick::Any => (self.h - 1, cx.below(survey.lower)),
                }
            } else if survey.lowest == self.h && sideways_left > 0 {
                sideways_left -= 1;
                (self.h, cx.below(survey.tied))
            } else {
                return Err(cx.stuck());
            };
            let next = self.find(ceiling, index, cx)?;
            cx.step()?;
            self.board.lift(next.column);
            self.board.put(next.column, next.row);
            self.h = next.h;
        }
        Ok(self.board.rows())
    }

    fn validate_start(n: usize, cells: &[u32]) -> Result<(), Refusal> {
        validate_rows(n, cells)
    }
}

impl HillClimb {
    fn start(&mut self, cx: &mut Try<'_>) {
        self.board.clear();
        self.h = 0;
        if let Some(rows) = cx.start() {
            for (column, &row) in rows.iter().enumerate() {
                self.put(column, row as usize);
            }
            return;
        }
        let rows_per_word = self.random_start.rows_per_word;
        for first in (0..self.board.n()).step_by(rows_per_word) {
            let mut digits = self.random_start.draw(cx.stream());
            for column in first..first + rows_per_word {
                self.put(column, digits.next_row());
            }
        }
    }

    fn put(&mut self, column: usize, row: usize) {
        self.h += self.rules.heuristic.cost(self.board.counts(column, row));
        self.board.put(column, row);
    }

    /// The n − 1 neighbours that move this column's queen, by row.
    fn neighbours(&self, column: usize) -> impl Iterator<Item = Neighbour> {
        let heuristic = self.rules.heuristic;
        let own_row = self.board.row(column);
        let h_without = self.h - heuristic.cost(self.board.others(column));
        let cells = self.board.column_counts(column).enumerate();
        cells
            .filter(move |&(row, _)| row != own_row)
            .map(move |(row, counts)| Neighbour {
                column,
                row,
                h: h_without + heuristic.cost(counts),
            })
    }

    fn survey(&self, cx: &Try<'_>) -> Result<Survey, Stop> {
        let (mut lowest, mut tied, mut lower) = (i64::MAX, 0, 0);
        for column in 0..self.board.n() {
            cx.poll()?;
            for Neighbour { h, .. } in self.neighbours(column) {
                if h < lowest {
                    (lowest, tied) = (h, 0);
                }
                tied += usize::from(h == lowest);
                lower += usize::from(h < self.h);
            }
        }
        Ok(Survey {
            lowest,
            tied,
            lower,
        })
    }

    /// Neighbour number `index`, by column and then row, of those whose h is at most `ceiling`.
    fn find(&self, ceiling: i64, mut index: usize, cx: &Try<'_>) -> Result<Neighbour, Stop> {
        for column in 0..self.board.n() {
            cx.poll()?;
            for neighbour in self.neighbours(column).filter(|next| next.h <= ceiling) {
                if index == 0 {
                    return Ok(neighbour);
                }
                index -= 1;
            }
        }
        unreachable!("the survey counted more than `index` such neighbours")
    }

    fn state(&self, Survey { tied, lower, .. }: Survey) -> State {
        let best = if lower > 0 { tied } else { 0 };
        State::new(self.board.rows().to_vec(), self.h as u64)
            .with_neighbours(Neighbours { lower, best })
    }
}
