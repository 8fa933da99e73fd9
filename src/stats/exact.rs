//! The true value of each statistic, from the true behaviour of one try.

use super::{Basis, Statistic};

/// The true value, where it is known, provided that `max_steps` and `max_seconds` cut no trial short.
pub(crate) fn exact_value(statistic: Statistic, basis: &Basis) -> Option<f64> {
    let exact = basis.exact?;
    let chance = exact.try_success_rate;
    let restarts = (chance > 0.0).then(|| (1.0 - chance) / chance);
    match statistic {
        Statistic::SolvedRate => Some(match basis.limits.max_tries {
            Some(tries) => chance_within(chance, tries),
            None => f64::from(chance > 0.0),
        }),
        Statistic::MeanTries => restarts.map(|_| 1.0 / chance),
        Statistic::MeanRestarts => restarts,
        Statistic::TrySuccessRate => Some(chance),
        _ if !basis.takes_steps => None,
        Statistic::MeanSteps if chance == 1.0 => exact.steps_when_solved,
        Statistic::MeanSteps => {
            Some(exact.steps_when_solved? + restarts? * exact.steps_when_stuck?)
        }
        Statistic::StepsWhenSolved => exact.steps_when_solved,
        Statistic::StepsWhenStuck => exact.steps_when_stuck,
    }
}

/// 1 − (1 − chance)^tries, by doubling: it never forms 1 − chance, which would lose a small chance.
pub(super) fn chance_within(mut chance: f64, mut tries: u64) -> f64 {
    let either = |a: f64, b: f64| a + b * (1.0 - a);
    let mut within = 0.0;
    while tries > 0 {
        if tries & 1 == 1 {
            within = either(within, chance);
        }
        chance = either(chance, chance);
        tries >>= 1;
    }
    within
}
