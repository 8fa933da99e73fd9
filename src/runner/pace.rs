//! How fast a job has gone so far: that sizes its units of work, and says how long it has left.

use std::time::Duration;

/// Long enough to hide the queue's lock and a write, and short enough to keep workers level.
const UNIT_SECONDS: f64 = 0.004;
/// A rival's turn is far shorter than the swings of a busy machine's speed, so that each swing
/// falls on all the rivals alike.
const TURN_SECONDS: f64 = 0.0002;
/// This bounds a worker's memory.
const LARGEST_BATCH: u64 = 1 << 14;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// Trials or pieces.
    pub(super) done: u64,
    pub(super) left: u64,
    pub(super) tries: u64,
    /// Summed over the workers.
    pub(super) seconds: f64,
    /// The mean tries of a trial, where that is known.
    pub(super) expected_tries: Option<f64>,
}

impl Pace {
    pub(super) fn record(&mut self, done: u64, tries: u64, time: Duration) {
        self.done += done;
        self.left -= done;
        // A program may report any count.
        self.tries = self.tries.saturating_add(tries);
        self.seconds += time.as_secs_f64();
    }

    /// How many of `amount` fill so many seconds. A few quick ones are not trusted to speak for many.
    fn fitting(&self, amount: u64, seconds: f64) -> u64 {
        let fit = amount as f64 * seconds / self.seconds;
        (fit as u64).min(amount.saturating_mul(2)).max(1)
    }

    /// Trials or pieces in a unit.
    pub(super) fn batch(&self) -> u64 {
        self.fitting(self.done, UNIT_SECONDS).min(LARGEST_BATCH)
    }

    /// Trials in a turn among rivals.
    pub(super) fn turn(&self) -> u64 {
        self.fitting(self.done, TURN_SECONDS).min(LARGEST_BATCH)
    }

    /// Tries in a unit: a power of two.
    pub(super) fn span(&self) -> u64 {
        1 << self.fitting(self.tries, UNIT_SECONDS).ilog2()
    }

    /// One worker's time for what is left, if anything is known of it yet.
    pub(super) fn seconds_left(&self) -> Option<f64> {
        let each = match self.expected_tries {
            _ if self.left == 0 => 0.0,
            // A trial in progress has as long to go as a new one, since tries have no memory.
            Some(tries) if self.tries > 0 => tries * self.seconds / self.tries as f64,
            _ if self.done > 0 => self.seconds / self.done as f64,
            _ => return None,
        };
        Some(each * self.left as f64)
    }
}

/// The state of a run, for a progress bar.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress<'a> {
    /// The label of the first job with work left.
    pub(crate) label: &'a str,
    /// What `done` counts.
    pub(crate) unit: &'static str,
    pub(crate) done: u64,
    /// 0 if it is not known.
    pub(crate) total: u64,
    pub(crate) tries: u64,
    /// The time left for the jobs whose pace is known.
    pub(crate) seconds_left: Option<f64>,
    /// The time for the other jobs, taking each for an average known one. It can be far off.
    pub(crate) seconds_guessed: f64,
}

impl<'a> Progress<'a> {
    pub(super) fn new(jobs: impl Iterator<Item = (&'a str, Pace)>, threads: usize) -> Self {
        let mut progress = Self::default();
        let (mut known, mut unknown, mut spent, mut left) = (0.0, 0.0, 0.0, 0.0);
        for (label, pace) in jobs.filter(|(_, pace)| pace.done + pace.left > 0) {
            if progress.label.is_empty() && pace.left > 0 {
                progress.label = label;
            }
            progress.done += pace.done;
            progress.total += pace.done + pace.left;
            progress.tries = progress.tries.saturating_add(pace.tries);
            match pace.seconds_left() {
                Some(seconds) => {
                    (known, spent, left) = (known + 1.0, spent + pace.seconds, left + seconds)
                }
                None => unknown += 1.0,
            }
        }
        if known > 0.0 {
            progress.seconds_left = Some(left / threads as f64).filter(|s| s.is_finite());
            progress.seconds_guessed = unknown * (spent + left) / known / threads as f64;
        }
        progress
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_not_yet_started_is_kept_out_of_the_time_left() {
        let unstarted = Pace {
            left: 30,
            ..Pace::default()
        };
        let mut started = unstarted;
        started.record(10, 10, Duration::from_secs(4));
        let progress = Progress::new([("a", started), ("b", unstarted)].into_iter(), 2);
        assert_eq!(
            (progress.seconds_left, progress.seconds_guessed),
            (Some(4.0), 6.0)
        );
    }
}
