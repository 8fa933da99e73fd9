//! Exact intervals and tests for a success rate.
//!
//! Counts reach 10¹⁵ and rates 10⁻¹², where an incomplete beta function built on log-gamma has no
//! digits left. Ratios of neighbouring terms have no such trouble.

use super::{Z, bisect, normal_tail};

/// From this many successes and failures on, a series gives an interval to 7 digits.
const MANY: f64 = 2000.0;

/// Successes among independent attempts that all have the same chance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Binomial {
    pub(super) successes: f64,
    pub(super) attempts: f64,
}

impl Binomial {
    /// Clopper and Pearson's interval for the chance.
    pub(super) fn interval(self) -> (f64, f64) {
        let failures = self.attempts - self.successes;
        (
            beta_point(self.successes, failures + 1.0, -Z),
            beta_point(self.successes + 1.0, failures, Z),
        )
    }

    /// The exact interval where attempts went on until a set number of successes.
    pub(super) fn inverse_interval(self) -> (f64, f64) {
        let failures = self.attempts - self.successes;
        (
            beta_point(self.successes, failures + 1.0, -Z),
            beta_point(self.successes, failures, Z),
        )
    }

    /// Twice the smaller tail: the p-value of `chance`.
    pub(super) fn p_value(self, chance: f64) -> f64 {
        let (at_most, at_least) = self.tails(chance);
        (2.0 * at_most.min(at_least)).min(1.0)
    }

    /// The p-value where attempts went on until a set number of successes, at least one.
    pub(super) fn inverse_p_value(self, chance: f64) -> f64 {
        let before_the_last = Self {
            successes: self.successes - 1.0,
            attempts: self.attempts - 1.0,
        };
        (2.0 * before_the_last.tails(chance).0.min(self.tails(chance).1)).min(1.0)
    }

    /// The chances of at most, and of at least, this many successes.
    fn tails(self, chance: f64) -> (f64, f64) {
        let mean = self.attempts * chance;
        let variance = mean * (1.0 - chance);
        if variance < 1e6 {
            return self.summed_tails(chance, 1e-300);
        }
        let z = |count: f64| (count - mean) / variance.sqrt();
        (
            normal_tail(-z(self.successes + 0.5)),
            normal_tail(z(self.successes - 0.5)),
        )
    }

    /// Adds terms outward from the likeliest count until they are `negligible` beside it.
    fn summed_tails(self, chance: f64, negligible: f64) -> (f64, f64) {
        let Self {
            successes,
            attempts,
        } = self;
        if chance > 0.5 {
            // Counting the rarer outcome keeps every count small enough to add 1 to.
            let failures = Self {
                successes: attempts - successes,
                attempts,
            };
            let (at_most, at_least) = failures.summed_tails(1.0 - chance, negligible);
            return (at_least, at_most);
        }
        let odds = chance / (1.0 - chance);
        let mode = ((attempts + 1.0) * chance).floor();
        let (mut total, mut at_most, mut at_least) = (0.0, 0.0, 0.0);
        let mut add = |count: f64, term: f64| {
            total += term;
            at_most += if count <= successes { term } else { 0.0 };
            at_least += if count >= successes { term } else { 0.0 };
        };
        let (mut count, mut term) = (mode, 1.0);
        while term > negligible {
            add(count, term);
            term *= (attempts - count) / (count + 1.0) * odds;
            count += 1.0;
        }
        (count, term) = (mode, 1.0);
        while count > 0.0 && term > negligible {
            term *= count / ((attempts - count + 1.0) * odds);
            count -= 1.0;
            add(count, term);
        }
        (at_most / total, at_least / total)
    }
}

/// The 2.5% point of Beta(a, b) if `z` is −Z, the 97.5% point if it is Z. `a` and `b` are whole.
fn beta_point(a: f64, b: f64, z: f64) -> f64 {
    if a > b {
        return 1.0 - beta_point(b, a, -z);
    }
    if a == 0.0 {
        return 0.0;
    }
    let sum = a + b;
    let mean = a / sum;
    if a < MANY {
        // Beta(a, b) is below x exactly when a + b − 1 attempts with chance x have a successes.
        let law = Binomial {
            successes: a,
            attempts: sum - 1.0,
        };
        let level = if z < 0.0 { 0.025 } else { 0.975 };
        let is_below = |x| law.summed_tails(x, 1e-17).1 < level;
        return bisect(mean / 64.0, (mean * 8.0).min(1.0), is_below);
    }
    // Cornish and Fisher's series.
    let sd = (mean * (b / sum) / (sum + 1.0)).sqrt();
    let skewness = 2.0 * (b - a) / (sum + 2.0) * ((sum + 1.0) / (a * b)).sqrt();
    let kurtosis = 6.0 * ((b - a) * (b - a) / (a * b) * (sum + 1.0) / (sum + 2.0) - 1.0);
    let cube = z * z * z;
    let score =
        z + skewness * (z * z - 1.0) / 6.0 + kurtosis / (sum + 3.0) * (cube - 3.0 * z) / 24.0
            - skewness * skewness * (2.0 * cube - 5.0 * z) / 36.0;
    mean + sd * score
}
