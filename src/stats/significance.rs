//! Tests that assume nothing about the shape of a law, and the correction for making many.

use super::newton::{Point, lowest};
use super::normal_tail;
use super::sample::Sample;

/// Kolmogorov and Smirnov's distance: the widest gap between the sample's distribution function
/// and `law`, which is one over whole numbers.
pub(super) fn distance(sample: &Sample, law: impl Fn(u64) -> f64) -> f64 {
    let (rows, mut seen, mut widest) = (sample.rows() as f64, 0, 0.0_f64);
    for &(value, more) in &sample.values {
        if value > 0 {
            widest = widest.max((seen as f64 / rows - law(value - 1)).abs());
        }
        seen += more;
        widest = widest.max((seen as f64 / rows - law(value)).abs());
    }
    widest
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

/// The two-sided p-value of the sample's sum, among all ways to deal the rows of both samples
/// into two of these sizes. Skovgaard's saddlepoint stands in for the permutations: unlike a
/// t-test, it holds in the far tails of few, skewed rows.
pub(super) fn sum_p_value(sample: &Sample, other: &Sample) -> f64 {
    let pool = sample.pooled(other);
    let (mean, variance) = pool.moments();
    let excess = sample.sum(|x| x - mean);
    // Half a unit allows for whole numbers.
    if excess.abs() <= 0.5 {
        return 1.0;
    }
    // In standard deviations, and mirrored so that the sample lies above the mean.
    let unit = variance.sqrt().copysign(excess);
    let scored = |&(value, rows): &(u64, u64)| ((value as f64 - mean) / unit, rows as f64);
    let deal = Deal {
        scores: pool.values.iter().map(scored).collect(),
        rows: sample.rows() as f64,
        sum: (excess.abs() - 0.5) / unit.abs(),
    };
    let fair = deal.tilted([(deal.rows / other.rows() as f64).ln(), 0.0]);
    let saddle = lowest(|place| deal.tilted(place), fair, |_| 1e-9);
    let w = (2.0 * (fair.height - saddle.height)).sqrt();
    let spread = (saddle.determinant() / fair.curvature[0]).sqrt();
    let u = 2.0 * unit * (0.5 * saddle.place[1] / unit).sinh() * spread;
    // Barndorff-Nielsen's r*. It is unstable at the centre, where p is large anyway.
    let correction = (u / w).ln() / w;
    let score = if w > 0.2 && correction.is_finite() {
        w + correction
    } else {
        w
    };
    (2.0 * normal_tail(score)).min(1.0)
}

/// Dealing `rows` rows of a pool so that their scores come to `sum`.
struct Deal {
    /// Each score, and how many rows have it.
    scores: Vec<(f64, f64)>,
    rows: f64,
    sum: f64,
}

impl Deal {
    /// The deal's convex log-likelihood where a row of score z is dealt with log-odds a + b z.
    fn tilted(&self, place @ [a, b]: [f64; 2]) -> Point {
        let mut height = -a * self.rows - b * self.sum;
        let (mut slope, mut curvature) = ([-self.rows, -self.sum], [0.0; 3]);
        for &(z, rows) in &self.scores {
            let log_odds = a + b * z;
            let small = (-log_odds.abs()).exp();
            let dealt = rows * if log_odds > 0.0 { 1.0 } else { small } / (1.0 + small);
            let variance = rows * small / (1.0 + small).powi(2);
            height += rows * (log_odds.max(0.0) + small.ln_1p());
            slope = [slope[0] + dealt, slope[1] + dealt * z];
            let [aa, ab, bb] = curvature;
            curvature = [aa + variance, ab + variance * z, bb + variance * z * z];
        }
        Point {
            place,
            height,
            slope,
            curvature,
        }
    }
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
