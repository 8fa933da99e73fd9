//! Stands between programs' trials and the folder, to notice a command that is simply broken, a
//! file that changes, a signal to the whole job, and programs that wait more than they work.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use signal_hook::consts::SIGTERM;

use super::recent::Recent;
use crate::algorithm::{Cancel, Outcome, Row};
use crate::error::{Error, Result};
use crate::experiment::{AnyCase, Experiment};
use crate::pool::locked;
use crate::program::SIGNAL_LAG;
use crate::runner::{Assignment, Done, Sink, Task};
use crate::store::Store;
use crate::text::time;

/// If so many first trials of a case all crash, its command is taken to be broken.
const FIRST: u64 = 5;
/// Later trials that crash wait with those, up to so many, while a first one is slow.
const MOST_HELD: usize = 256;

pub(super) struct Gate<'a> {
    store: &'a Store,
    /// The crashed rows so far of each case none of whose first trials is known to run, by index.
    held: Mutex<HashMap<usize, Vec<(u64, Row)>>>,
    recent: Mutex<Recent>,
    cancel: &'a Cancel,
    cases: &'a [(AnyCase, u64)],
    files: Mutex<HashMap<PathBuf, Watched>>,
    spent: Mutex<Spent>,
}

/// The programs' trials so far, and their seconds.
#[derive(Clone, Copy, Default)]
struct Spent {
    trials: f64,
    wall: f64,
    cpu: f64,
}

impl Spent {
    fn add(&mut self, row: &Row) {
        self.trials += 1.0;
        // A trial without a CPU time says nothing of waiting.
        if let Some((nanos, cpu)) = row.trial.nanos.zip(row.cpu_seconds) {
            self.wall += nanos as f64 / 1e9;
            self.cpu += cpu;
        }
    }
}

/// A file that a command names.
struct Watched {
    stamp: Option<(u64, SystemTime)>,
    /// Whether it changed during the first trial that named it, as the program's own output does.
    is_output: Option<bool>,
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}

impl<'a> Gate<'a> {
    pub(super) fn new(
        store: &'a Store,
        experiment: &'a Experiment,
        jobs: &[Assignment<'_>],
        cancel: &'a Cancel,
    ) -> Self {
        let is_new = |job: &&Assignment<'_>| {
            matches!(job.task, Task::Backend(_))
                && job
                    .todo
                    .first()
                    .is_some_and(|todo| todo.start == 0 && todo.end >= FIRST)
        };
        let held = jobs
            .iter()
            .filter(is_new)
            .map(|job| (job.place, Vec::new()));
        let files = experiment.each_case().flat_map(AnyCase::files);
        let files = files.map(|path| {
            let (stamp, is_output) = (stamp(&path), None);
            (path, Watched { stamp, is_output })
        });
        Self {
            store,
            cases: &experiment.cases,
            files: Mutex::new(files.collect()),
            held: Mutex::new(held.collect()),
            spent: Mutex::default(),
            recent: Mutex::default(),
            cancel,
        }
    }

    /// Fails if a trial of this case may have run with other files than run.json has the hashes of.
    fn check_files(&self, place: usize) -> Result<()> {
        let mut files = locked(&self.files);
        for path in self.cases[place].0.files() {
            let watched = files
                .get_mut(&path)
                .expect("every case's files are watched");
            let has_changed = stamp(&path) != watched.stamp;
            if !*watched.is_output.get_or_insert(has_changed) && has_changed {
                return Err(Error::Input(format!(
                    "{} changed during the run; restore it and run the same command again, or start afresh with --force. A program should write only to {{scratch}}",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    /// The rows that may go to the folder now that this one has come.
    fn admit(&self, place: usize, index: u64, row: &Row) -> Result<Vec<(u64, Row)>> {
        let (mut cases, new) = (locked(&self.held), (index, row.clone()));
        let Some(held) = cases.get_mut(&place) else {
            return Ok(vec![new]);
        };
        match (row.trial.outcome == Outcome::Crashed, index < FIRST) {
            (false, true) => {
                held.push(new);
                return Ok(cases.remove(&place).unwrap_or_default());
            }
            (true, is_first) if is_first || held.len() < MOST_HELD => held.push(new),
            _ => return Ok(vec![new]),
        }
        held.sort_by_key(|held| held.0);
        match (held.get(FIRST as usize - 1), held[0].1.log()) {
            (Some((last, _)), Some(log)) if *last < FIRST => Err(Error::Input(format!(
                "the first {FIRST} trials of {} all crashed, and no row of them was kept; mend the program or its command, and run again, with --force or another --out if its other cases have rows.\nIn the first, {}",
                self.store.plan().cases[place].label,
                log.trim_end()
            ))),
            _ => Ok(Vec::new()),
        }
    }

    /// Gives the folder the rows that have waited so long. After SIGTERM none is safe any more.
    /// Ctrl-C never reaches a program, which has no terminal.
    fn release(&self, age: Duration) -> Result<()> {
        let old = locked(&self.recent).take_older(age);
        let stop = self.cancel.check();
        if matches!(stop, Err(Error::Interrupted { signal, .. }) if i32::from(signal) == SIGTERM) {
            return Ok(());
        }
        (old.into_iter()).try_for_each(|it| self.store.add_trials(it.place, it.index, &[it.row]))
    }

    /// Passes on the last rows. Call it when no more will come, however the run has ended.
    pub(super) fn close(&self) -> Result<()> {
        if !self.cancel.is_set() {
            std::thread::sleep(locked(&self.recent).patience());
        }
        self.release(Duration::ZERO).and(self.cancel.check())
    }

    /// A note, if the programs' wall times say little of the programs themselves.
    pub(super) fn waiting(&self) -> Option<String> {
        let Spent { trials, wall, cpu } = *locked(&self.spent);
        // Starting a process is itself a wait of a millisecond or so.
        (wall > 1.0 && wall > 2.0 * cpu + 0.005 * trials).then(|| format!(
            "note: the programs took {} of wall time, but {} of CPU time. They wait or sleep, or the cores are shared; for fair times, lower --threads or free the machine",
            time(wall),
            time(cpu)
        ))
    }
}

impl Sink for Gate<'_> {
    fn take(&self, place: usize, done: Done<'_>) -> Result<()> {
        let (first, rows) = match done {
            Done::Trials { first, rows } => (first, rows),
            Done::Counts { pieces, counts } => return self.store.add_counts(place, pieces, counts),
        };
        if !self.cases[place].0.is_process() {
            return self.store.add_trials(place, first, rows);
        }
        self.check_files(place)?;
        for (index, row) in (first..).zip(rows) {
            locked(&self.spent).add(row);
            for (index, row) in self.admit(place, index, row)? {
                locked(&self.recent).push(place, index, row);
            }
        }
        self.release(SIGNAL_LAG)
    }

    fn set_kernel(&self, name: String) -> Result<()> {
        self.store.set_kernel(name)
    }

    fn checkpoint(&self) -> Result<()> {
        self.release(SIGNAL_LAG)?;
        self.store.checkpoint()
    }
}
