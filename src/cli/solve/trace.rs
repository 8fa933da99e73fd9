//! `solve --trace`: every state of a trial, in the format of the course assignment that set it.

use std::io::{self, Write};

use crate::algorithm::{Event, Outcome};
use crate::experiment::Case;
use crate::store::Row;

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub(super) enum Count {
    /// Every neighbour lower than the state
    #[default]
    Lower,
    /// Only those tied for lowest
    Best,
}

pub(super) fn event(
    out: &mut impl Write,
    case: &Case,
    count: Count,
    event: Event,
) -> io::Result<()> {
    match event {
        Event::State(state) => {
            let drawn = (case.entry.problem.draw)(case.n, &state.cells);
            writeln!(out, "Current h: {}\nCurrent State\n{drawn}", state.h)?;
            let Some(neighbours) = state.neighbours else {
                return Ok(());
            };
            let found = match count {
                Count::Lower => neighbours.lower,
                Count::Best => neighbours.best,
            };
            writeln!(out, "Neighbors found with lower h: {found}")
        }
        Event::Step => writeln!(out, "Setting new current state\n"),
        Event::Restart => writeln!(out, "RESTART\n"),
    }
}

pub(super) fn ending(case: &Case, row: &Row) -> String {
    let verdict = match row.trial.outcome {
        Outcome::Solved => {
            let drawn = (case.entry.problem.draw)(case.n, &row.solution);
            format!("Current State\n{drawn}\nSolution Found!")
        }
        limit => format!("No solution within {}", limit.name()),
    };
    format!(
        "{verdict}\nState changes: {}\nRestarts: {}",
        row.trial.steps,
        row.trial.restarts()
    )
}
