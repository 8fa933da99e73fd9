//! A case: an algorithm or a program with its size, parameters and limits.

use std::path::PathBuf;
use std::sync::Arc;

use crate::algorithm::{Entry, Exact, Limits, Metric, Params, Restart};
use crate::error::{Error, Result};
use crate::program::{Invocation, MOST_TRIALS};
use crate::random::Key;
use crate::text::grouped;

/// A case of either kind. What differs between the two is in its methods, in the `CasePlan` that
/// records it, and in the runner's `Task` that makes its trials.
#[derive(Clone, Debug)]
pub(crate) enum AnyCase {
    Algorithm(Case),
    Program(Box<Invocation>),
}

impl AnyCase {
    pub(crate) fn label(&self) -> &str {
        match self {
            Self::Algorithm(case) => &case.label,
            Self::Program(case) => &case.label,
        }
    }

    /// The name of its algorithm or its program.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Algorithm(case) => &case.entry.name,
            Self::Program(case) => &case.program.name,
        }
    }

    /// The case, if its trials are made by a kernel in this process.
    pub(crate) fn algorithm(&self) -> Option<&Case> {
        match self {
            Self::Algorithm(case) => Some(case),
            Self::Program(_) => None,
        }
    }

    fn program(&self) -> Option<&Invocation> {
        match self {
            Self::Algorithm(_) => None,
            Self::Program(case) => Some(case),
        }
    }

    /// Whether each trial is a process, whose time and memory are always measured.
    pub(crate) fn is_process(&self) -> bool {
        self.program().is_some()
    }

    pub(super) fn takes_steps(&self) -> bool {
        self.algorithm().is_none_or(|case| case.entry.takes_steps)
    }

    /// The metrics that it can tell.
    pub(super) fn metrics(&self) -> Vec<&str> {
        match self {
            Self::Algorithm(case) => case.entry.metrics.iter().map(|m| m.name).collect(),
            Self::Program(_) => self.declared_metrics().chain(Metric::STANDARD).collect(),
        }
    }

    /// The metrics that a program declares. They get a column without `--metrics`.
    pub(super) fn declared_metrics(&self) -> impl Iterator<Item = &str> {
        let cases = self.program().into_iter();
        cases.flat_map(|case| case.program.definition.metrics.iter().map(String::as_str))
    }

    /// The files that must not change while its trials are made.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let cases = self.program().into_iter();
        cases.flat_map(|case| case.files.keys().map(|name| case.program.dir.join(name)))
    }

    /// Refuses more trials than there are seeds for.
    pub(crate) fn check_trials(&self, trials: u64) -> Result<()> {
        if self.is_process() && trials > MOST_TRIALS {
            let (label, most) = (self.label(), grouped(MOST_TRIALS));
            let cause = format!("{label} has only {most} seeds; ask for fewer trials");
            return Err(Error::Input(cause));
        }
        Ok(())
    }

    /// Refuses a command whose program is nowhere.
    pub(crate) fn check_exists(&self) -> Result<()> {
        self.program().map_or(Ok(()), Invocation::check_exists)
    }

    /// Whether each trial is sure to be given its seed.
    pub(crate) fn is_seeded(&self) -> bool {
        let has_seed =
            |case: &Invocation| case.program.own_placeholders().any(|name| name == "seed");
        self.program().is_none_or(has_seed)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) entry: Arc<Entry>,
    pub(crate) n: usize,
    /// Every parameter that has an effect.
    pub(crate) params: Params,
    pub(crate) limits: Limits,
    pub(crate) label: String,
}

impl Case {
    pub(super) fn new(entry: Arc<Entry>, n: usize, params: Params, limits: Limits) -> Self {
        Self {
            label: label(&entry, n, &params, &limits),
            entry,
            n,
            params,
            limits,
        }
    }

    /// Limits are left out of the key, so that they only cut a trial short.
    pub(crate) fn key(&self, seed: u64) -> Key {
        let identity = label(&self.entry, self.n, &self.params, &Limits::default());
        Key::new(seed, &identity)
    }

    pub(crate) fn restart(&self) -> Restart {
        Restart::of(&self.params)
    }

    /// A restart policy changes what a try is, so the exact values hold only without one.
    pub(crate) fn exact(&self) -> Option<Exact> {
        let own_rule = self.restart() == Restart::Stuck;
        own_rule.then(|| (self.entry.exact)(self.n, &self.params))?
    }

    /// The mean tries of one trial, solved or not, where that is known.
    pub(crate) fn expected_tries(&self) -> Option<f64> {
        if self.limits.max_steps.is_some() || self.limits.max_seconds.is_some() {
            return None;
        }
        let rate = self.exact()?.try_success_rate;
        match self.limits.max_tries {
            Some(limit) if rate == 0.0 => Some(limit as f64),
            Some(limit) => Some(-(limit as f64 * (-rate).ln_1p()).exp_m1() / rate),
            None => Some(1.0 / rate),
        }
    }
}

fn label(entry: &Entry, n: usize, params: &Params, limits: &Limits) -> String {
    let settings = entry.params().filter_map(|param| {
        let value = params.get(param.name)?;
        (Some(value) != param.default(n)).then(|| (param.name, value.to_string()))
    });
    label_of(&entry.name, Some(n), settings.collect(), limits)
}

pub(super) fn label_of(
    name: &str,
    n: Option<usize>,
    mut settings: Vec<(&str, String)>,
    limits: &Limits,
) -> String {
    let set = limits.texts().into_iter();
    settings.extend(set.filter_map(|(key, text)| Some((key, text?))));
    settings.sort();
    let size = n.map(|n| ("n", n.to_string()));
    let parts = size.iter().chain(&settings);
    parts.fold(name.to_owned(), |label, (key, value)| {
        format!("{label}+{key}={value}")
    })
}
