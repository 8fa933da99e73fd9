//! Files as other programs and people save them. A reader says what it took for what and what it
//! passed over, and where two readings would differ it refuses and names the flag that decides.

mod best_known;
mod cases;
mod columns;
mod grids;
mod layout;
mod names;
mod notes;
mod outcomes;
mod prose;
mod records;
mod selection;
pub(crate) mod sentences;
mod solution_columns;
mod solutions;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod totals;
mod trace;
mod trials;
mod wrapped;

pub(crate) use best_known::read_best_known;
pub(crate) use names::{Counted, has, is_measure};
pub(crate) use notes::{Notes, quote};
pub(crate) use selection::Selection;
pub(crate) use solutions::{Printed, read_solutions};
pub(crate) use text::{Text, is_rereadable, name_of, uncoloured};
pub(crate) use trace::{Said, State, Trace, read_traces};
pub(crate) use trials::{TrialRow, read_trials};
