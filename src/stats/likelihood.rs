//! The likelihood of run lengths under a law, and its peak.
//!
//! The score z = b ln t − a has a fixed law in each family, and the likelihood is concave in (a, b).
//! A trial that a limit cut short counts by the chance of lasting as long as it did.

use std::f64::consts::TAU;

use serde::Serialize;

use super::newton::{Point, lowest};
use super::normal_tail;

/// So many trials that ended, solved or cut short, at a length above 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ending {
    pub(super) length: f64,
    pub(super) trials: f64,
    pub(super) is_solved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Family {
    Exponential,
    Weibull,
    Lognormal,
}

impl Family {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exponential => "exponential",
            Self::Weibull => "Weibull",
            Self::Lognormal => "lognormal",
        }
    }

    /// The log of the density at a score, or of the chance to pass it, and two derivatives.
    fn term(self, z: f64, is_solved: bool) -> [f64; 3] {
        let bell = -(z * z + TAU.ln()) / 2.0;
        match (self, is_solved) {
            (Self::Lognormal, true) => [bell, -z, -1.0],
            (Self::Lognormal, false) => {
                let tail = normal_tail(z).ln();
                let hazard = (bell - tail).exp();
                [tail, -hazard, hazard * (z - hazard)]
            }
            (Self::Exponential | Self::Weibull, _) => {
                let (hazard, solved) = (z.exp(), f64::from(is_solved));
                [solved * z - hazard, solved - hazard, -hazard]
            }
        }
    }
}

pub(super) struct Likelihood<'a> {
    pub(super) law: Family,
    pub(super) endings: &'a [Ending],
    /// The log of each length over the mean.
    pub(super) logs: &'a [f64],
}

impl Likelihood<'_> {
    /// The log-likelihood negated, so that its peak is the lowest point.
    pub(super) fn at(&self, place @ [a, b]: [f64; 2]) -> Point {
        let (mut height, mut slope, mut curvature, mut solved) = (0.0, [0.0; 2], [0.0; 3], 0.0);
        for (ending, &y) in self.endings.iter().zip(self.logs) {
            let terms = self.law.term(b * y - a, ending.is_solved);
            let [value, first, second] = terms.map(|term| ending.trials * term);
            solved += ending.trials * f64::from(ending.is_solved);
            height -= value;
            slope = [slope[0] + first, slope[1] - first * y];
            let [aa, ab, bb] = curvature;
            curvature = [aa - second, ab + second * y, bb - second * y * y];
        }
        slope[1] -= solved / b;
        curvature[2] += solved / (b * b);
        Point {
            place,
            height: height - solved * b.ln(),
            slope,
            curvature,
        }
    }

    pub(super) fn peak(&self) -> Point {
        // The search starts where no score is extreme.
        let widest = self.logs.iter().fold(0.0, |most, y| y.abs().max(most));
        let start = self.at([0.0, 1.0 / widest]);
        lowest(|place| self.at(place), start, |height| 1e-14 * height.abs())
    }
}
