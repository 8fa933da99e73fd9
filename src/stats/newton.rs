//! The lowest point of a convex function of two numbers, a and b.

/// The function's value and its derivatives at one place.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// a and b.
    pub(super) place: [f64; 2],
    pub(super) height: f64,
    pub(super) slope: [f64; 2],
    /// By a and a, a and b, b and b.
    pub(super) curvature: [f64; 3],
}

impl Point {
    pub(super) fn determinant(&self) -> f64 {
        let [aa, ab, bb] = self.curvature;
        aa * bb - ab * ab
    }
}

/// Newton's method with halved steps, from `start`. It stops where a step would gain less than half
/// of what `tolerance` gives for the height there.
pub(super) fn lowest(
    function: impl Fn([f64; 2]) -> Point,
    start: Point,
    tolerance: impl Fn(f64) -> f64,
) -> Point {
    let mut at = start;
    for _ in 0..200 {
        let ([da, db], [aa, ab, bb]) = (at.slope, at.curvature);
        let step = [bb * da - ab * db, aa * db - ab * da].map(|x| x / at.determinant());
        if da * step[0] + db * step[1] < tolerance(at.height) {
            break;
        }
        let stepped = |share: f64| function([0, 1].map(|k| at.place[k] - share * step[k]));
        let mut tried = (0..60).map(|halvings| stepped(0.5_f64.powi(halvings)));
        match tried.find(|next| next.height < at.height && next.determinant() > 0.0) {
            Some(next) => at = next,
            None => break,
        }
    }
    at
}
