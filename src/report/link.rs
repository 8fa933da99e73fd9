//! The places on a page that a link can lead to.

use std::fmt;

use crate::analysis::report::Entrant;

/// Each is written as an `id`, which holds none of a user's text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Anchor {
    Claims,
    /// By its place among the claims.
    Claim(usize),
    Cutoffs,
    Sweeps,
    Rankings,
    /// By its place in the overview.
    Ranking(usize),
    /// The table of instance by case, by the place of its ranking.
    Instances(usize),
    /// The later rows of that table.
    EasierInstances(usize),
    WithoutRivals,
    Notes,
    Enumerations,
    Cases,
    /// The cases of a source, by its place.
    Source(usize),
    /// By its place among the cases.
    Case(usize),
    /// By the place of its first case.
    Family(usize),
    Again,
    /// The experiment file of a source, by its place.
    Experiment(usize),
}

impl Anchor {
    /// The section with an entrant's details.
    pub(super) fn of(entrant: &Entrant) -> Self {
        match entrant.instances_solved {
            Some(_) => Self::Family(entrant.places[0]),
            None => Self::Case(entrant.places[0]),
        }
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Claims => f.write_str("claims"),
            Self::Claim(at) => write!(f, "claim-{}", at + 1),
            Self::Cutoffs => f.write_str("cutoffs"),
            Self::Sweeps => f.write_str("sweeps"),
            Self::Rankings => f.write_str("rankings"),
            Self::Ranking(at) => write!(f, "ranking-{}", at + 1),
            Self::Instances(at) => write!(f, "instances-{}", at + 1),
            Self::EasierInstances(at) => write!(f, "easier-instances-{}", at + 1),
            Self::WithoutRivals => f.write_str("without-rivals"),
            Self::Notes => f.write_str("notes"),
            Self::Enumerations => f.write_str("enumerations"),
            Self::Cases => f.write_str("cases"),
            Self::Source(at) => write!(f, "source-{}", at + 1),
            Self::Case(at) => write!(f, "case-{}", at + 1),
            Self::Family(at) => write!(f, "family-{}", at + 1),
            Self::Again => f.write_str("again"),
            Self::Experiment(at) => write!(f, "experiment-{}", at + 1),
        }
    }
}

/// Its words, and where it leads.
pub(super) type Link = (String, Anchor);
