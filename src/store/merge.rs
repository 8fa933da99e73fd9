//! Joins the folders of all shards into the folder that one unsharded run would have written.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::Path;

use super::trial_file::Position;
use super::{Manifest, Results, Shards, Store, TrialFile, clear, counts, files, outputs};
use crate::algorithm::enumeration::add_counts;
use crate::algorithm::{Cancel, Row};
use crate::error::{Error, Result};
use crate::experiment::{Plan, Shard};
use crate::pool::locked;

/// About how many bytes of rows are read ahead, over all shards together.
const READ_AHEAD: u64 = 8 << 20;
/// About how many numbers are written at a time.
const BATCH: usize = 1 << 16;

impl Shards {
    /// Adds to `out` what it lacks.
    pub(crate) fn merge(&self, out: &Path, force: bool, cancel: &Cancel) -> Result<Results> {
        let place = out.canonicalize().ok();
        if place.is_some()
            && self
                .folders
                .iter()
                .any(|(dir, _)| dir.canonicalize().ok() == place)
        {
            let out = out.display();
            return Err(Error::Input(format!(
                "{out} is one of the shards; choose another --out"
            )));
        }
        let plan = Plan {
            shard: Shard::WHOLE,
            ..self.folders[0].1.plan.clone()
        };
        let is_fresh = force || Manifest::find(out)?.is_none();
        let merged = Store::open(out, &plan, force, None, cancel).and_then(|store| {
            let filled = self
                .fill(&store, &plan, cancel)
                .and_then(|()| cancel.check());
            filled.and(store.finish())
        });
        // The shards still hold every row, so a failed merge is better gone. A folder that held
        // rows before stays as an unfinished run, and one that was refused stays as it was.
        if is_fresh && matches!(merged, Err(Error::File { .. } | Error::Interrupted { .. })) {
            // The first failure is the one to report.
            let _ = clear(out);
            if place.is_none() {
                let _ = std::fs::remove_dir(out);
            }
        }
        merged
    }

    fn fill(&self, store: &Store, plan: &Plan, cancel: &Cancel) -> Result<()> {
        cancel.check()?;
        if store.plan().columns != plan.columns {
            let out = store.dir().display();
            return Err(Error::Input(format!(
                "{out} has other columns than the shards; choose another --out"
            )));
        }
        store.record(|merged| {
            let earlier = merged.sittings.clone();
            let all = self.folders.iter().flat_map(|(_, shard)| &shard.sittings);
            let new = all.filter(|sitting| !earlier.contains(sitting));
            merged.sittings.extend(new.cloned());
            let place = |sitting| merged.sittings.iter().position(|other| other == sitting);
            let shards = self.folders.iter().map(|(_, shard)| {
                (
                    &shard.marks,
                    shard.sittings.iter().filter_map(place).collect(),
                )
            });
            let shards = Vec::from_iter(shards);
            (plan.cases.iter()).for_each(|case| merged.marks.merge(&case.label, &shards));
        })?;
        for (at, case) in plan.cases.iter().enumerate() {
            let files = self
                .folders
                .iter()
                .map(|(dir, shard)| TrialFile::new(dir, &shard.plan, case));
            let mut rows = Interleaved::new(files);
            if case.program.is_some() && !store.missing_trials(at).is_empty() {
                // The shards' logs hold all that an earlier merge took from them.
                files::remove(&files::log(store.dir(), &case.label))?;
                let logs = self
                    .folders
                    .iter()
                    .map(|(dir, _)| files::log(dir, &case.label));
                for log in logs.flat_map(std::fs::read) {
                    locked(&store.logs).add(&case.label, &log)?;
                }
                for (dir, _) in &self.folders {
                    outputs::copy(dir, store.dir(), &case.label)?;
                }
            }
            for missing in store.missing_trials(at) {
                rows.copy(missing, &mut |first, batch| {
                    cancel.check()?;
                    store.add_trials(at, first, batch)
                })?;
            }
        }
        for (enumeration, writer) in plan.enumerations.iter().zip(&store.enumerations) {
            let mut sums = vec![0; enumeration.first_cells.clone().count()];
            for (dir, _) in &self.folders {
                let counts = counts::read(dir, enumeration)?.ok_or_else(|| changed(dir))?;
                add_counts(&mut sums, &counts);
            }
            locked(writer).complete_with(sums)?;
        }
        Ok(())
    }
}

fn changed(path: &Path) -> Error {
    let path = path.display();
    Error::Input(format!(
        "{path} changed during the merge; merge again once no run is using it"
    ))
}

/// One case's rows from all shards, in trial order. No file stays open, since there may be more
/// shards than a process can have files.
struct Interleaved {
    shards: Vec<(TrialFile, Position, VecDeque<Row>)>,
    next: u64,
}

impl Interleaved {
    fn new(files: impl Iterator<Item = TrialFile>) -> Self {
        let shards = files.map(|file| (file, Position::default(), VecDeque::new()));
        Self {
            shards: shards.collect(),
            next: 0,
        }
    }

    fn row(&mut self) -> Result<Row> {
        let of = self.shards.len() as u64;
        let (file, position, ahead) = &mut self.shards[(self.next % of) as usize];
        if ahead.is_empty() {
            let from = *position;
            let enough =
                |at: Position| at.rows > from.rows && at.offset - from.offset >= READ_AHEAD / of;
            *position = file.read(from, enough, |row| ahead.push_back(row))?;
        }
        self.next += 1;
        ahead.pop_front().ok_or_else(|| changed(&file.path))
    }

    fn copy(
        &mut self,
        trials: Range<u64>,
        write: &mut dyn FnMut(u64, &[Row]) -> Result<()>,
    ) -> Result<()> {
        while self.next < trials.start {
            self.row()?;
        }
        while self.next < trials.end {
            let (first, mut batch, mut numbers) = (self.next, Vec::new(), 0);
            while self.next < trials.end && numbers < BATCH {
                let row = self.row()?;
                numbers += 8 + 4 * row.curve.len() + row.solution.len();
                batch.push(row);
            }
            write(first, &batch)?;
        }
        Ok(())
    }
}
