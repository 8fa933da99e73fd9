//! Exponential, Weibull and lognormal laws of run length, and what follows from the best.

use serde::Serialize;

use super::likelihood::{Ending, Family, Likelihood};
use super::{Estimate, Z, normal_tail};

/// Fewer solved trials tell no law from another.
pub(crate) const ENOUGH_TO_FIT: u64 = 30;
/// A law this close to the trials is good enough, however many they are.
const CLOSE: f64 = 0.05;
/// A Weibull shape this close to 1 is no reason to act, however sure it is.
const FLAT: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Fitted {
    pub(crate) law: Family,
    /// The exponential's mean, the Weibull's scale, the lognormal's median.
    pub(crate) scale: f64,
    /// 1, the Weibull's shape, the lognormal's σ.
    pub(crate) shape: f64,
    pub(crate) log_likelihood: f64,
    pub(crate) bic: f64,
    /// The widest gap to Kaplan and Meier's estimate of the share solved.
    pub(crate) distance: f64,
}

/// What a restart would do to a trial that has run for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Restarts {
    Help,
    NoSign,
    Hurt,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Fits {
    pub(crate) laws: [Fitted; 3],
    /// The law with the least BIC, unless it too is far from the trials.
    pub(crate) best: Option<Family>,
    pub(crate) weibull_shape: Estimate,
    pub(crate) restarts: Option<Restarts>,
    #[serde(skip)]
    shortest: f64,
}

impl Fits {
    /// `endings` are in rising order, solved before cut short.
    pub(super) fn new(endings: &[Ending]) -> Option<Self> {
        let solved_ones = || endings.iter().filter(|ending| ending.is_solved);
        let solved: f64 = solved_ones().map(|ending| ending.trials).sum();
        if solved < ENOUGH_TO_FIT as f64 || solved_ones().count() < 3 || endings[0].length <= 0.0 {
            return None;
        }
        let total: f64 = endings.iter().map(|e| e.trials * e.length).sum();
        let mean = total / solved;
        let logs: Vec<f64> = endings.iter().map(|e| (e.length / mean).ln()).collect();
        let peaks = [Family::Exponential, Family::Weibull, Family::Lognormal].map(|law| {
            let logs = &logs;
            let likelihood = Likelihood { law, endings, logs };
            match law {
                Family::Exponential => (law, likelihood.at([0.0, 1.0])),
                Family::Weibull | Family::Lognormal => (law, likelihood.peak()),
            }
        });
        let jacobian: f64 = solved_ones().map(|e| e.trials * e.length.ln()).sum();
        let laws = peaks.map(|(law, peak)| {
            let ([a, b], log_likelihood) = (peak.place, -peak.height - jacobian);
            let parameters = 1.0 + f64::from(law != Family::Exponential);
            let mut fitted = Fitted {
                law,
                scale: mean * (a / b).exp(),
                shape: if law == Family::Lognormal { 1.0 / b } else { b },
                log_likelihood,
                bic: parameters * solved.ln() - 2.0 * log_likelihood,
                distance: 0.0,
            };
            fitted.distance = fitted.distance_to(endings);
            fitted
        });
        let least = laws.iter().min_by(|a, b| a.bic.total_cmp(&b.bic))?;
        // About Lilliefors' 5% point.
        let best = (least.distance <= CLOSE.max(1.1 / solved.sqrt())).then_some(least.law);
        let (weibull, shape) = (peaks[1].1, laws[1].shape);
        // Few trials overstate the shape, which Wald's interval alone does not allow for.
        let variance = weibull.curvature[0] / weibull.determinant() * solved / (solved - 6.0);
        let reach = (Z * variance.sqrt() / shape).exp();
        let restarts = match shape {
            _ if best == Some(Family::Exponential) => Restarts::NoSign,
            _ if shape * reach < 1.0 && shape < 1.0 - FLAT => Restarts::Help,
            _ if shape / reach > 1.0 && shape > 1.0 + FLAT => Restarts::Hurt,
            _ => Restarts::NoSign,
        };
        let is_sound = |law: &Fitted| law.bic.is_finite() && law.scale.is_finite();
        (laws.iter().all(is_sound) && reach.is_finite()).then(|| Self {
            laws,
            best,
            weibull_shape: Estimate::new(shape, (shape / reach, shape * reach)),
            restarts: best.map(|_| restarts),
            shortest: endings[0].length,
        })
    }

    pub(crate) fn best(&self) -> Option<&Fitted> {
        Some(&self.laws[self.best? as usize])
    }

    /// For each number of copies, the mean length over that of the first of them to finish, by
    /// the best law. None is taken to beat the shortest trial: no law knows what starting costs.
    pub(crate) fn speed_ups<const N: usize>(&self, copies: [u64; N]) -> [Option<f64>; N] {
        let slices = self.best().map(|law| law.slices(self.shortest));
        copies.map(|copies| {
            let mean = |copies| {
                let areas = slices
                    .iter()
                    .flatten()
                    .map(|(width, running)| width * running.powi(copies));
                self.shortest + areas.sum::<f64>()
            };
            slices
                .as_ref()
                .map(|_| mean(1) / mean(copies as i32))
                .filter(|x| x.is_finite())
        })
    }
}

impl Fitted {
    /// The chance that a trial is still unsolved at this length.
    pub(crate) fn beyond(&self, length: f64) -> f64 {
        match self.law {
            Family::Lognormal => normal_tail((length / self.scale).ln() / self.shape),
            Family::Exponential | Family::Weibull => {
                (-(length / self.scale).powf(self.shape)).exp()
            }
        }
    }

    /// Whole numbers tie, so each step of the estimate is met at its middle.
    fn distance_to(&self, endings: &[Ending]) -> f64 {
        let mut watched: f64 = endings.iter().map(|ending| ending.trials).sum();
        let (mut running, mut widest) = (1.0, 0.0_f64);
        for ending in endings {
            let fall = f64::from(ending.is_solved) * running * ending.trials / watched;
            widest = widest.max((running - fall / 2.0 - self.beyond(ending.length)).abs());
            (running, watched) = (running - fall, watched - ending.trials);
        }
        widest
    }

    /// The lengths from `floor` up in thin slices: each one's width, and the chance to pass it.
    fn slices(&self, floor: f64) -> Vec<(f64, f64)> {
        const SLICES: u32 = 400;
        let reach = match self.law {
            Family::Lognormal => self.shape * (self.shape + 7.0),
            Family::Exponential | Family::Weibull => (30.0 + 3.0 / self.shape).ln() / self.shape,
        };
        let width = (reach + (self.scale / floor).ln()) / f64::from(SLICES);
        let lengths = (0..SLICES).map(|at| floor * (width * (f64::from(at) + 0.5)).exp());
        lengths
            .map(|length| (length * width, self.beyond(length)))
            .collect()
    }
}
