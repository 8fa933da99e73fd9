//! The rules of a trace, the conventions that it may follow, and a fault.

use serde::Serialize;
use serde_json::Value;

use super::board::{Heuristic, Queens};

/// The rules, in the order in which a state is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Rule {
    Board,
    Heuristic,
    Neighbours,
    Restart,
    Move,
    Solution,
    Totals,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Neighbours {
    Lower,
    /// Only those tied for lowest.
    Best,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StateChanges {
    WithoutRestarts,
    WithRestarts,
}

/// The ways in which honest programs differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Conventions {
    pub(crate) heuristic: Heuristic,
    pub(crate) neighbours: Neighbours,
    pub(crate) queens: Queens,
    pub(crate) state_changes: StateChanges,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Fault {
    pub(crate) rule: Rule,
    pub(crate) line: u64,
    pub(super) printed: Value,
    pub(super) expected: Value,
    /// The fault as a sentence for the program's author.
    #[serde(skip)]
    pub(crate) advice: String,
}
