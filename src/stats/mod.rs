//! Numbers in, summaries, intervals and verdicts out.
//!
//! Whatever reaches summary.csv is computed with `+ - * /` and `sqrt` alone, which IEEE 754 fixes
//! to the bit, so that the file is the same on every platform.

mod accumulator;
mod binomial;
mod claim;
mod cost;
mod counts;
mod curve;
mod cutoff;
mod difference;
mod exact;
mod factor;
mod law;
mod likelihood;
mod metric;
mod moments;
mod newton;
mod percentile;
mod profile;
mod ratio;
mod runs;
mod sample;
mod significance;
mod summary;
mod survival;
#[cfg(test)]
mod tests;
mod values;
mod weights;

pub(crate) use accumulator::{Accumulator, summaries};
pub(crate) use claim::{Reported, Verdict};
pub(crate) use cost::{Cost, Pricing, Spending, Unit, mean_over_instances};
pub(crate) use counts::Class;
pub(crate) use curve::Distribution;
pub(crate) use cutoff::{Advice, LEAST_SOLVED};
pub(crate) use difference::beyond_rounding;
pub(crate) use exact::exact_value;
pub(crate) use factor::{ENOUGH_TO_TELL, Joint, geometric_mean};
pub(crate) use law::{FALSE_ALARMS, Fit, Law};
pub(crate) use moments::Moments;
pub(crate) use percentile::Visit;
pub(crate) use profile::{COPIES, Counted, Profile, geometric_speed_ups};
pub(crate) use ratio::ENOUGH_TRIALS;
pub(crate) use runs::Runs;
pub(crate) use sample::Sample;
pub(crate) use significance::adjusted_for_many;
pub use summary::Estimate;
pub(crate) use summary::{Contradiction, Quantity, Spread, Statistic, Summary, number};
pub(crate) use survival::{ENOUGH_TO_FIT, Fits, Restarts};
pub(crate) use values::Values;
pub(crate) use weights::Weights;

use crate::algorithm::{Exact, Limits, Trial};
use crate::error::Result;

/// The standard normal's 97.5% point: every interval is a 95% one.
const Z: f64 = 1.959_963_984_540_054;

/// The trials that an [`Accumulator`] was given, once more.
pub(crate) trait Source {
    fn pass(&mut self, visit: &mut dyn FnMut(&Trial)) -> Result<()>;
}

/// What a summary needs to know of a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Basis {
    pub(crate) takes_steps: bool,
    /// Every try has the same chance: false under the `luby` and `geometric` policies.
    pub(crate) tries_alike: bool,
    pub(crate) limits: Limits,
    /// `None` under a restart policy.
    pub(crate) exact: Option<Exact>,
}

/// Where `is_below` turns false between `low` and `high`, to 12 digits. Both are positive.
fn bisect(mut low: f64, mut high: f64, is_below: impl Fn(f64) -> bool) -> f64 {
    while high - low > high * 1e-12 {
        let middle = (low * high).sqrt();
        if is_below(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    (low + high) / 2.0
}

/// The chance that a standard normal variable exceeds `z`.
fn normal_tail(z: f64) -> f64 {
    statrs::function::erf::erfc(z / std::f64::consts::SQRT_2) / 2.0
}
