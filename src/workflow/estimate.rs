//! Estimating the number of solutions of some sizes, each to a given error.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::algorithm::Watch;
use crate::algorithm::estimation::Estimable;
use crate::error::{Error, Result};
use crate::experiment::Located;
use crate::random::{Key, Stream};
use crate::runner::{Listener, Progress, Runner};
use crate::stats::Weights;
use crate::text::{percent, time, typed};

/// The error of fewer samples with a weight is itself too rough to stop by.
const LEAST_SAMPLES: u64 = 100;
/// The error is tested only after each so many samples, however the threads made them.
const BATCH: u64 = 20;

/// A size is tried out for so long and so many samples, to learn what it will cost.
const TRYOUT_SECONDS: f64 = 1.0;
const TRYOUT_SAMPLES: u64 = 10;
const DAY: f64 = 86_400.0;

/// What `estimate` is asked for.
pub(crate) struct Estimation {
    pub(crate) estimable: Estimable,
    pub(crate) sizes: Vec<usize>,
    /// Set to count classes of so many solutions, in place of solutions.
    pub(crate) class_size: Option<u32>,
    /// The relative standard error at which a size is finished.
    pub(crate) error: f64,
    pub(crate) seed: u64,
    /// The time allowed for each size.
    pub(crate) max_seconds: Option<f64>,
}

/// What is known of one size. The interval is a 95% one.
#[derive(Debug, Serialize)]
pub(crate) struct EstimatedCount {
    pub(crate) problem: &'static str,
    pub(crate) n: usize,
    pub(crate) distinct: bool,
    pub(crate) samples: u64,
    pub(crate) log10: Option<f64>,
    pub(crate) log10_low: Option<f64>,
    pub(crate) log10_high: Option<f64>,
    pub(crate) relative_error: Option<f64>,
}

/// The work on one size so far.
struct Size {
    n: usize,
    label: String,
    weights: Weights,
    seconds: f64,
}

impl Size {
    fn is_finished(&self, goal: f64) -> bool {
        let Weights {
            samples, non_zero, ..
        } = self.weights;
        let is_precise = |error| error <= goal;
        samples.is_multiple_of(BATCH)
            && non_zero >= LEAST_SAMPLES
            && self.weights.relative_error().is_some_and(is_precise)
    }

    fn is_tried_out(&self) -> bool {
        self.seconds >= TRYOUT_SECONDS && self.weights.non_zero >= TRYOUT_SAMPLES
    }

    /// The error falls with the square root of the samples.
    fn seconds_left(&self, goal: f64) -> Option<f64> {
        let for_error = (self.weights.relative_error()? / goal).powi(2);
        let for_samples = LEAST_SAMPLES as f64 / self.weights.non_zero as f64;
        Some(self.seconds * (for_error.max(for_samples) - 1.0).max(0.0))
    }
}

impl Estimation {
    /// The estimates so far, and why they are not finished if they are not: a signal, or a size
    /// that would take too long.
    pub(crate) fn perform(
        &self,
        runner: &Runner,
        listener: &mut dyn Listener,
    ) -> (Vec<EstimatedCount>, Result<()>) {
        let mut sizes = Vec::from_iter(self.sizes.iter().map(|&n| Size {
            n,
            label: format!("{}+n={n}", self.estimable.name),
            weights: Weights::default(),
            seconds: 0.0,
        }));
        let outcome = self.finish(&mut sizes, runner, listener);
        (sizes.iter().map(|size| self.count(size)).collect(), outcome)
    }

    fn finish(
        &self,
        sizes: &mut [Size],
        runner: &Runner,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        if self.max_seconds.is_none() {
            // The largest is the likeliest to be refused, and no sample is made twice.
            let mut places = Vec::from_iter(0..sizes.len());
            places.sort_by_key(|&at| std::cmp::Reverse(sizes[at].n));
            for at in places {
                self.sample(sizes, at, Size::is_tried_out, runner, listener)?;
                self.refuse_if_endless(&sizes[at])?;
            }
        }
        for at in 0..sizes.len() {
            self.sample(sizes, at, |_| false, runner, listener)?;
            if !sizes[at].is_finished(self.error) {
                listener.note(time_ran_out(&sizes[at]));
            }
        }
        Ok(())
    }

    /// Adds samples to `sizes[at]` until it is finished, may pause, or is out of time.
    fn sample(
        &self,
        sizes: &mut [Size],
        at: usize,
        may_pause: fn(&Size) -> bool,
        runner: &Runner,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        if sizes[at].is_finished(self.error) {
            return Ok(());
        }
        let Size {
            n,
            weights,
            seconds,
            ..
        } = sizes[at];
        let key = Key::new(self.seed, &sizes[at].label);
        let sample = |number, watch: &Watch<'_>| {
            (self.estimable.sample)(n, &mut Stream::new(key.child(number)), watch)
        };
        let started = Instant::now();
        let deadline = self
            .max_seconds
            .map(|limit| started + Duration::from_secs_f64(limit));
        runner.sample(weights.samples, deadline, sample, |round| {
            let size = &mut sizes[at];
            size.seconds = seconds + started.elapsed().as_secs_f64();
            for &ln_weight in round {
                size.weights.add(ln_weight);
                if size.is_finished(self.error) {
                    return ControlFlow::Break(());
                }
            }
            if may_pause(size) {
                return ControlFlow::Break(());
            }
            self.show_progress(sizes, at, listener);
            ControlFlow::Continue(())
        })
    }

    fn show_progress(&self, sizes: &[Size], at: usize, listener: &mut dyn Listener) {
        let seconds_left = |size: &Size| {
            let allowed = self
                .max_seconds
                .map(|limit| (limit - size.seconds).max(0.0));
            let bounds = [size.seconds_left(self.error), allowed];
            bounds.into_iter().flatten().reduce(f64::min)
        };
        let label = match sizes[at].weights.relative_error() {
            Some(error) => format!("{} at an error of {}", sizes[at].label, percent(error)),
            None => sizes[at].label.clone(),
        };
        listener.progress(&Progress {
            label: &label,
            unit: "samples",
            done: sizes.iter().map(|size| size.weights.samples).sum(),
            seconds_left: sizes.iter().map(seconds_left).sum(),
            ..Progress::default()
        });
    }

    fn refuse_if_endless(&self, size: &Size) -> Result<()> {
        let known = size
            .seconds_left(self.error)
            .zip(size.weights.relative_error());
        let Some((left, error)) = known.filter(|&(left, _)| left > DAY) else {
            return Ok(());
        };
        let within = |seconds: f64| percent(error * (size.seconds / seconds).sqrt());
        Err(Error::Input(format!(
            "an error of {} would take about {} for {}; a minute reaches about {}, an hour {} and a day {}; choose a larger --error, or set --max-seconds",
            percent(self.error),
            time(left),
            size.label,
            within(60.0),
            within(3600.0),
            within(DAY),
        )))
    }

    fn count(&self, size: &Size) -> EstimatedCount {
        let class = libm::log10(self.class_size.unwrap_or(1).into());
        let log10 = size.weights.log10_mean().map(|all| all - class);
        let interval = log10.zip(size.weights.log10_margin());
        EstimatedCount {
            problem: self.estimable.name,
            n: size.n,
            distinct: self.class_size.is_some(),
            samples: size.weights.samples,
            log10,
            log10_low: interval.map(|(middle, margin)| middle - margin),
            log10_high: interval.map(|(middle, margin)| middle + margin),
            relative_error: size.weights.relative_error(),
        }
    }
}

fn time_ran_out(size: &Size) -> String {
    let state = match size.weights.relative_error() {
        None => "with too few samples for an error; allow more time".to_owned(),
        Some(error) if size.weights.non_zero < LEAST_SAMPLES => format!(
            "at an error of {}, which is rough with under {LEAST_SAMPLES} samples",
            percent(error)
        ),
        Some(error) => format!("at an error of {}", percent(error)),
    };
    format!("note: --max-seconds ended {} {state}", size.label)
}

/// The sizes in the order typed, each once.
pub(crate) fn sizes_to_estimate(items: &[Located], estimable: &Estimable) -> Result<Vec<usize>> {
    let Estimable {
        name,
        smallest,
        largest,
        ..
    } = *estimable;
    let mut sizes = Vec::new();
    for item in items {
        let numbers: Result<Vec<u64>, String> = match typed::range(&item.text) {
            // No more of a range than this can be in reach.
            Some(range) => range.map(|range| range.take(largest).collect()),
            None => typed::count(&item.text, 0, u64::MAX).map(|n| vec![n]),
        };
        for n in numbers.map_err(|why| item.error(why))? {
            if !(smallest as u64..=largest as u64).contains(&n) {
                let or_else = if n < smallest as u64 {
                    ", or use `lasvegas enumerate`"
                } else {
                    ""
                };
                return Err(item.error(format!(
                    "cannot estimate {name} at n = {n}; choose n from {smallest} to {largest}{or_else}"
                )));
            }
            if !sizes.contains(&(n as usize)) {
                sizes.push(n as usize);
            }
        }
    }
    Ok(sizes)
}
