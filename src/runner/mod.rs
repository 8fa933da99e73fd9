//! Spreads trials and enumerations over threads, through one queue of numbered units of work.
//! It knows no puzzle, and nothing that it decides can change a result.

mod cards;
mod listener;
pub(crate) mod listing;
mod long_trial;
mod memory;
mod pace;
mod queue;
mod sampling;
mod shared;
mod silence;
#[cfg(test)]
mod tests;
mod threads;
mod trial;
mod turns;
mod work;
mod worker;

use std::collections::BTreeMap;
use std::sync::Mutex;

pub(crate) use cards::Cards;
pub(crate) use listener::Listener;
pub(crate) use pace::Progress;
pub(crate) use trial::{observed, rate};
pub(crate) use work::{Assignment, Done, Sink, Task, Work};

use crate::algorithm::enumeration::{Counter, add_counts};
use crate::algorithm::{Cancel, Kernel, Row};
use crate::error::Result;
use crate::pool::locked;
use crate::simd::Isa;

pub(crate) const MAX_THREADS: u64 = 4096;

/// How work is to be run. See [`Runner::run`].
#[derive(Clone, Debug)]
pub(crate) struct Runner {
    pub(crate) threads: usize,
    pub(crate) kernel: Kernel,
    pub(crate) cards: Cards,
    pub(crate) cancel: Cancel,
}

/// Every core and the fastest kernel, and no signal cancels it yet. It takes no card: a driver may
/// set signal handlers, so only the command line, which claims the signals first, may load one.
impl Default for Runner {
    fn default() -> Self {
        Self {
            threads: crate::pool::cores(),
            kernel: Kernel::Fast(Isa::best()),
            cards: Cards::Never,
            cancel: Cancel::default(),
        }
    }
}

impl Runner {
    /// The rows of work that has one case and is small enough to keep in memory, in trial order.
    pub(crate) fn collect(&self, work: &Work<'_>, listener: &mut dyn Listener) -> Result<Vec<Row>> {
        let batches = Mutex::new(Vec::new());
        let sink = |done: Done<'_>| {
            if let Done::Trials { first, rows } = done {
                locked(&batches).push((first, rows.to_vec()));
            }
        };
        let cases = work.jobs.iter().filter_map(|job| job.task.case());
        let (runner, _) = self.fitted(cases, work.columns.solution, &[])?;
        runner.run(work, &sink, listener)?;
        let mut batches = std::mem::take(&mut *locked(&batches));
        batches.sort_unstable_by_key(|batch| batch.0);
        Ok(batches.into_iter().flat_map(|batch| batch.1).collect())
    }

    /// The tries a second of each job that would go to graphics cards, by its place in `work`, and
    /// what would run as run.json names it.
    pub(crate) fn probe_cards(
        &self,
        work: &Work<'_>,
        listener: &mut dyn Listener,
    ) -> Result<(BTreeMap<usize, f64>, String)> {
        let (notify, notices) = std::sync::mpsc::channel();
        let loans = cards::Loans::new(work, self, notify);
        let forecast = loans.forecast(&self.cancel);
        notices
            .try_iter()
            .for_each(|notice| notice.pass_to(listener));
        forecast
    }

    /// The counts by first cell over all of a counter's pieces.
    pub(crate) fn count(
        &self,
        label: &str,
        counter: &dyn Counter,
        listener: &mut dyn Listener,
    ) -> Result<Vec<u64>> {
        let sums = Mutex::new(vec![0; counter.first_cells().count()]);
        let sink = |done: Done<'_>| {
            if let Done::Counts { counts, .. } = done {
                add_counts(&mut locked(&sums), counts);
            }
        };
        let work = Work::single(0, Task::Count { label, counter }, 0..counter.pieces());
        self.run(&work, &sink, listener)?;
        Ok(locked(&sums).clone())
    }
}
