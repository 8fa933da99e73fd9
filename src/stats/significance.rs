//! Tests that assume nothing about the shape of a law, and the correction for making many.

use super::sample::Sample;
use super::{bisect, normal_tail};

/// Kolmogorov and Smirnov's distance: the widest gap between the sample's distribution function
/// and `law`, which is one over whole numbers.
pub(super) fn distance(sample: &Sample, law: impl Fn(u64) -> f64) -> f64 {
    let own = sample.distribution();
    let edges = sample
        .values
        .iter()
        .flat_map(|&(value, _)| [value.saturating_sub(1), value]);
    edges.map(|x| (own(x) - law(x)).abs()).fold(0.0, f64::max)
}

/// The p-value of that distance for so many rows, by Stephens' form of Kolmogorov's series.
/// Ties make it conservative.
pub(super) fn distance_p_value(distance: f64, rows: f64) -> f64 {
    let scaled = distance * (rows.sqrt() + 0.12 + 0.11 / rows.sqrt());
    if scaled < 0.25 {
        return 1.0;
    }
    let term = |k: i32| (-1.0_f64).powi(k - 1) * (-2.0 * (f64::from(k) * scaled).powi(2)).exp();
    (2.0 * (1..=20).map(term).sum::<f64>()).clamp(0.0, 1.0)
}

/// The two-sided p-value of the sample's sum among sums of as many rows drawn from both samples
/// together. A saddlepoint stands in for the permutations: unlike a t-test, it holds in the far
/// tails of few, skewed rows.
pub(super) fn sum_p_value(sample: &Sample, other: &Sample) -> f64 {
    // Either sum settles the other, and the smaller sample is the more like independent draws.
    if sample.rows() > other.rows() {
        return sum_p_value(other, sample);
    }
    let pool = sample.pooled(other);
    let (rows, pooled) = (sample.rows() as f64, pool.rows() as f64);
    let (mean, variance) = pool.moments();
    let excess = sample.sum(|x| x - mean);
    // Half a unit allows for whole numbers.
    if excess.abs() <= 0.5 {
        return 1.0;
    }
    // In units of the standard deviation, and mirrored so that the sample lies above the mean.
    let unit = variance.sqrt().copysign(excess);
    let edge = if excess > 0.0 {
        pool.most()
    } else {
        pool.least()
    };
    let edge = (edge as f64 - mean) / unit;
    // Drawing without replacement narrows the law of the sum.
    let deviation = (excess.abs() - 0.5) / (1.0 - rows / pooled).sqrt();
    let target = (deviation / unit.abs()).min(rows * edge - 0.5 / unit.abs()) / rows;
    let tilted = |tilt: f64, f: &dyn Fn(f64) -> f64| {
        pool.sum(|x| {
            let z = (x - mean) / unit;
            f(z) * (tilt * (z - edge)).exp()
        }) / pooled
    };
    let tilt = bisect(1e-9, 1e21, |tilt| tilted(tilt, &|z| z - target) < 0.0);
    let mass = tilted(tilt, &|_| 1.0);
    let w = (2.0 * rows * (tilt * (target - edge) - mass.ln()))
        .max(0.0)
        .sqrt();
    let spread = (rows * tilted(tilt, &|z| (z - target).powi(2)) / mass).sqrt();
    let u = 2.0 * unit * (0.5 * tilt / unit).sinh() * spread;
    // Barndorff-Nielsen's r*, which is unstable at the centre, where p is large anyway.
    let score = if w < 0.2 { w } else { w + (u / w).ln() / w };
    // The correction may sharpen Chernoff's bound, never loosen it.
    (2.0 * normal_tail(score).min((-w * w / 2.0).exp())).min(1.0)
}

/// Holm's adjustment: where every hypothesis holds, the chance that any adjusted p-value is below
/// a level is at most that level.
pub(crate) fn adjusted_for_many(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut floor) = (vec![0.0; order.len()], 0.0_f64);
    for (rank, &at) in order.iter().enumerate() {
        floor = floor.max(p_values[at] * (order.len() - rank) as f64);
        adjusted[at] = floor.min(1.0);
    }
    adjusted
}
