//! A trial's limits, and the record of how it went.

/// Each limit is per trial. A solution found exactly at a limit counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Limits {
    pub(crate) max_tries: Option<u64>,
    pub(crate) max_steps: Option<u64>,
    pub(crate) max_seconds: Option<f64>,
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
}

impl Outcome {
    pub(crate) const ALL: [Self; 4] = [
        Self::Solved,
        Self::MaxTries,
        Self::MaxSteps,
        Self::MaxSeconds,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::MaxTries => "max_tries",
            Self::MaxSteps => "max_steps",
            Self::MaxSeconds => "max_seconds",
        }
    }
}

/// A finished trial: the measured part of a CSV row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trial {
    pub(crate) outcome: Outcome,
    /// At least 1: the last try counts, however it ended.
    pub(crate) tries: u64,
    pub(crate) steps: u64,
    pub(crate) last_try_steps: u64,
}

impl Trial {
    pub(crate) fn restarts(&self) -> u64 {
        self.tries - 1
    }
}
