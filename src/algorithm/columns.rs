//! Which of the optional columns a folder's per-trial CSVs have.

use serde::{Deserialize, Serialize};

use super::Objective;

/// The optional columns, in the order of the CSV.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Columns {
    pub(crate) seconds: bool,
    /// Whether there are the columns [`Columns::USAGE`], as in every folder with a program.
    pub(crate) usage: bool,
    pub(crate) metrics: Vec<String>,
    /// What each trial's curve follows. It is among the metrics.
    pub(crate) curve: Option<Objective>,
    pub(crate) solution: bool,
}

impl Columns {
    /// The columns that name a trial. Every CSV starts with them.
    pub(crate) const IDENTITY: [&str; 5] = ["case", "algorithm", "n", "seed", "trial"];
    pub(crate) const USAGE: [&str; 2] = ["cpu_seconds", "peak_bytes"];

    pub(crate) fn with_solution() -> Self {
        Self {
            solution: true,
            ..Self::default()
        }
    }

    /// The place of a metric in each row's `metrics`.
    pub(crate) fn metric(&self, name: &str) -> Option<usize> {
        self.metrics.iter().position(|metric| metric == name)
    }

    /// The names of the numbers that follow `seconds`.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = &str> {
        let usage = if self.usage { &Self::USAGE[..] } else { &[] };
        (usage.iter().copied()).chain(self.metrics.iter().map(String::as_str))
    }

    /// The names of the columns that say how a trial went, from `outcome` on.
    pub(crate) fn names(&self) -> Vec<String> {
        let mut names = vec!["outcome", "tries", "restarts", "steps", "last_try_steps"];
        let curve = self.curve.as_ref().map(|_| self.curve_name());
        names.extend(self.seconds.then_some("seconds"));
        names.extend(self.numbers());
        names.extend(curve.as_deref());
        names.extend(self.solution.then_some("solution"));
        names.into_iter().map(String::from).collect()
    }

    /// The name of the column of curves, which gives way to a metric's.
    pub(crate) fn curve_name(&self) -> String {
        let mut name = "curve".to_owned();
        while self.metrics.contains(&name) {
            name.push('_');
        }
        name
    }
}

/// run.json's form.
#[derive(Serialize, Deserialize)]
struct Stored {
    seconds: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    extras: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    curve: Option<Objective>,
    solution: bool,
}

impl From<Columns> for Stored {
    fn from(columns: Columns) -> Self {
        Self {
            seconds: columns.seconds,
            extras: columns.numbers().map(String::from).collect(),
            curve: columns.curve,
            solution: columns.solution,
        }
    }
}

impl From<Stored> for Columns {
    fn from(stored: Stored) -> Self {
        let metrics = stored.extras.strip_prefix(&Self::USAGE.map(String::from));
        Self {
            seconds: stored.seconds,
            usage: metrics.is_some(),
            metrics: metrics.unwrap_or(&stored.extras).to_vec(),
            curve: stored.curve,
            solution: stored.solution,
        }
    }
}
