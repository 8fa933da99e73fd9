//! A trial's limits, and the record of how it went.

use super::{Param, Params, Point};

/// Each limit is per trial. A solution found exactly at a limit counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Limits {
    pub(crate) max_tries: Option<u64>,
    pub(crate) max_steps: Option<u64>,
    pub(crate) max_seconds: Option<f64>,
}

impl Limits {
    /// Limits are typed and swept like parameters.
    pub(crate) const PARAMS: &[Param] = &[
        Param::count("max_tries", 1, "the tries that a trial may make")
            .within(1, Param::MAX_COUNT)
            .without_default(),
        Param::count(
            "max_steps",
            1,
            "the steps that a trial may take, over all its tries",
        )
        .within(1, Param::MAX_COUNT)
        .without_default(),
        Param::real("max_seconds", 1.0, "the time that a trial may take")
            .between(1e-6, 1e9)
            .without_default(),
    ];

    pub(crate) fn of(given: &Params) -> Self {
        let has = |key| given.get(key).is_some();
        Self {
            max_tries: has("max_tries").then(|| given.count("max_tries")),
            max_steps: has("max_steps").then(|| given.count("max_steps")),
            max_seconds: has("max_seconds").then(|| given.real("max_seconds")),
        }
    }

    /// Each limit's key, and its value as in a label.
    pub(crate) fn texts(&self) -> [(&'static str, Option<String>); 3] {
        [
            ("max_tries", self.max_tries.map(|x| x.to_string())),
            ("max_steps", self.max_steps.map(|x| x.to_string())),
            ("max_seconds", self.max_seconds.map(|x| x.to_string())),
        ]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Solved,
    /// The last try failed.
    MaxTries,
    /// The last try was cut short.
    MaxSteps,
    /// The last try was cut short.
    MaxSeconds,
    GaveUp,
    /// Its problem's checker refused its solution.
    Wrong,
    Crashed,
    MaxMemory,
}

impl Outcome {
    pub(crate) const ALL: [Self; 8] = [
        Self::Solved,
        Self::MaxTries,
        Self::MaxSteps,
        Self::MaxSeconds,
        Self::GaveUp,
        Self::Wrong,
        Self::Crashed,
        Self::MaxMemory,
    ];

    /// The ways in which only programs end.
    pub(crate) const OF_PROGRAMS: [Self; 4] =
        [Self::GaveUp, Self::Wrong, Self::Crashed, Self::MaxMemory];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::MaxTries => "max_tries",
            Self::MaxSteps => "max_steps",
            Self::MaxSeconds => "max_seconds",
            Self::GaveUp => "gave_up",
            Self::Wrong => "wrong",
            Self::Crashed => "crashed",
            Self::MaxMemory => "max_memory",
        }
    }
}

/// How a trial ended, and its counts. A count that its maker did not tell is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trial {
    pub(crate) outcome: Outcome,
    /// At least 1: the last try counts, however it ended.
    pub(crate) tries: Option<u64>,
    pub(crate) steps: Option<u64>,
    pub(crate) last_try_steps: Option<u64>,
    /// Its wall time in nanoseconds, where trials are timed.
    pub(crate) nanos: Option<u64>,
}

impl Trial {
    /// An untimed trial with every count known.
    pub(crate) fn new(outcome: Outcome, tries: u64, steps: u64, last_try_steps: u64) -> Self {
        Self {
            outcome,
            tries: Some(tries),
            steps: Some(steps),
            last_try_steps: Some(last_try_steps),
            nanos: None,
        }
    }

    pub(crate) fn restarts(&self) -> Option<u64> {
        Some(self.tries? - 1)
    }
}

/// The measured part of a CSV row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub(crate) trial: Trial,
    /// CPU time and peak memory are known only of a program.
    pub(crate) cpu_seconds: Option<f64>,
    pub(crate) peak_bytes: Option<u64>,
    /// The values, in the order of the folder's metrics. Any past the end are not known.
    pub(crate) metrics: Vec<Option<f64>>,
    /// Its improvements, where the folder keeps curves. The last has the objective's value.
    pub(crate) curve: Vec<Point>,
    pub(crate) solution: Solution,
    pub(crate) remarks: Vec<Remark>,
}

impl Row {
    /// Why a program's trial is wrong or crashed, and the end of its output.
    pub(crate) fn log(&self) -> Option<&str> {
        self.remarks.iter().find_map(|remark| match remark {
            Remark::Log(text) => Some(&**text),
            _ => None,
        })
    }
}

/// It has no cells unless solutions are kept, and the trial has one.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Solution {
    Cells(Vec<u32>),
    /// What a program printed, on one line, where no problem reads it.
    Text(String),
}

impl Default for Solution {
    fn default() -> Self {
        Self::Cells(Vec::new())
    }
}

impl Solution {
    /// Its cells, or the bytes of its text.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Cells(cells) => cells.len(),
            Self::Text(text) => text.len(),
        }
    }
}

/// What a program's trial has to tell besides its line of the CSV.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Remark {
    Mark(Mark),
    /// For [`Row::log`].
    Log(String),
    /// Its stdout and its stderr, for `--keep-output`.
    Output([Vec<u8>; 2]),
}

/// What run.json notes of a whole case if it is true of one trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// It has a problem and counts as solved, but printed no solution to check.
    Unchecked,
    /// It worked on after SIGTERM, for over a tenth of its limit.
    Overtime,
    /// It did not flush its output, so the seconds of its points are not their own.
    Unflushed,
}

impl Mark {
    pub(crate) const ALL: [Self; 3] = [Self::Unchecked, Self::Overtime, Self::Unflushed];
}

impl From<Trial> for Row {
    fn from(trial: Trial) -> Self {
        Self {
            trial,
            cpu_seconds: None,
            peak_bytes: None,
            metrics: Vec::new(),
            curve: Vec::new(),
            solution: Solution::default(),
            remarks: Vec::new(),
        }
    }
}
