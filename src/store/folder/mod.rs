//! A result folder that is open for writing.

mod history;

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::admission::Admission;
use super::case_writer::{Batch, CaseWriter};
use super::counts::CountsWriter;
use super::files::{self, JOURNAL, MANIFEST, TRIALS};
use super::logs::Logs;
use super::trial_file::Position;
use super::{Lock, Manifest, Results, Sitting, TrialFile, admit, gaps, top_up};
use crate::algorithm::{Cancel, Row};
use crate::error::{Error, Result};
use crate::experiment::Plan;
use crate::pool::locked;
use crate::stats::Summary;

/// A locked result folder. Cases and enumerations are known by their place in the plan asked for.
pub(crate) struct Store {
    dir: PathBuf,
    /// What was asked for, and then what else the folder holds.
    plan: Plan,
    pub(super) manifest: Mutex<Manifest>,
    /// Whether the manifest has marks that run.json has not.
    has_new_marks: AtomicBool,
    /// The timed cases that this sitting is on record for, and that it has given no row yet.
    untouched: Mutex<BTreeSet<usize>>,
    cases: Vec<Mutex<CaseState>>,
    pub(super) enumerations: Vec<Mutex<CountsWriter>>,
    /// The cases that may have rows which are not yet on the disk.
    unsynced: Mutex<BTreeSet<usize>>,
    /// The system reports a lost write once, so a later sync that succeeds proves nothing.
    has_failed_to_sync: AtomicBool,
    pub(super) logs: Mutex<Logs>,
    cancel: Cancel,
    lock: Lock,
}

/// Only a case that is under way has a writer, so that a sweep's memory is that of its summaries.
enum CaseState {
    Open(Box<CaseWriter>),
    /// Complete, or without a row.
    Resting(Position, Arc<Summary>),
}

impl CaseState {
    fn of(writer: Box<CaseWriter>) -> Result<Self> {
        let mut state = Self::Open(writer);
        state.rest().map(|()| state)
    }

    fn rest(&mut self) -> Result<()> {
        if let Self::Open(writer) = self
            && writer.can_rest()
        {
            *self = Self::Resting(writer.end(), writer.summary()?);
        }
        Ok(())
    }

    fn end(&self) -> Position {
        match self {
            Self::Open(writer) => writer.end(),
            Self::Resting(end, _) => *end,
        }
    }
}

impl Store {
    /// Opens a folder to run `plan` in: new, to resume or to top up. With `force`, what earlier
    /// runs wrote there goes first. A refused folder is left as it was. `sitting` is that of
    /// the run that now begins, if one does. After a signal the folder is only fit to be finished.
    pub(crate) fn open(
        dir: &Path,
        plan: &Plan,
        force: bool,
        sitting: Option<Sitting>,
        cancel: &Cancel,
    ) -> Result<Self> {
        admit(dir, plan, force)?;
        let lock = Lock::take(dir)?;
        // Another run may have changed the folder just before the lock was taken.
        let admission = Admission::of(dir, plan, force)?;
        admission.remove_obsolete(dir)?;
        let manifest = match admission.held.filter(|_| !force) {
            Some(held) => {
                let mut manifest = Manifest::new(top_up::union(&held.plan, plan), held.sittings);
                manifest.format = manifest.format.max(held.format);
                manifest.marks = held.marks;
                manifest
            }
            None => Manifest::new(plan.clone(), Vec::new()),
        };
        let plan = &manifest.plan;
        let cases = plan
            .cases
            .iter()
            .map(|case| CaseState::of(CaseWriter::open(dir, plan, case, cancel)?.into()));
        let enumerations =
            (plan.enumerations.iter()).map(|e| CountsWriter::open(dir, plan.shard, e));
        let store = Self {
            dir: dir.to_owned(),
            plan: plan.clone(),
            cases: cases
                .map(|case| case.map(Mutex::new))
                .collect::<Result<_>>()?,
            enumerations: enumerations
                .map(|e| e.map(Mutex::new))
                .collect::<Result<_>>()?,
            has_new_marks: false.into(),
            untouched: Mutex::default(),
            unsynced: Mutex::default(),
            has_failed_to_sync: false.into(),
            logs: Logs::new(dir).into(),
            cancel: cancel.clone(),
            manifest: manifest.into(),
            lock,
        };
        store.record(|manifest| manifest.sittings.extend(sitting))?;
        for case in (0..store.cases.len()).take_while(|_| !cancel.is_set()) {
            if !matches!(*locked(&store.cases[case]), CaseState::Resting(end, _) if end.offset > 0)
            {
                store.with_writer(case, CaseWriter::mend)?;
            }
            // A run that was killed may have left rows that never reached the disk.
            if locked(&store.cases[case]).end().rows > 0 {
                locked(&store.unsynced).insert(case);
            }
        }
        (store.enumerations.iter()).try_for_each(|e| locked(e).publish())?;
        // After a kill, the summary must not call a case complete that has since been given more to do.
        store.summarise().map(|_| store)
    }

    fn with_writer(
        &self,
        case: usize,
        work: impl FnOnce(&mut CaseWriter) -> Result<()>,
    ) -> Result<()> {
        let mut state = locked(&self.cases[case]);
        if let CaseState::Resting(end, _) = *state {
            let (dir, plan, cancel) = (&self.dir, &self.plan, &self.cancel);
            *state = CaseState::Open(Box::new(match end.rows {
                0 => CaseWriter::new(dir, plan, &plan.cases[case], end.offset, cancel),
                _ => CaseWriter::open(dir, plan, &plan.cases[case], cancel)?,
            }));
        }
        if let CaseState::Open(writer) = &mut *state {
            let worked = work(writer);
            (self.has_failed_to_sync).fetch_or(writer.has_failed_to_sync, Ordering::SeqCst);
            worked?;
        }
        state.rest()
    }

    fn check_in_place(&self, case: usize, end: Position) -> Result<()> {
        let path = files::csv(&self.dir, TRIALS, &self.plan.cases[case].label);
        if end.offset == 0 {
            Ok(())
        } else {
            files::check_length(&path, end.offset)
        }
    }

    pub(super) fn dir(&self) -> &Path {
        &self.dir
    }

    /// The folder's plan. It may have more cases and columns than this run asked for.
    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    /// False where the file system cannot keep a second run out.
    pub(crate) fn is_locked(&self) -> bool {
        self.lock.is_held
    }

    /// The indices, in the shard, of the trials still to run.
    pub(crate) fn missing_trials(&self, case: usize) -> Vec<Range<u64>> {
        let wanted = self.plan.shard.share(self.plan.cases[case].trials);
        match &*locked(&self.cases[case]) {
            CaseState::Open(writer) => writer.missing(),
            CaseState::Resting(end, _) => gaps(std::iter::empty(), end.rows..wanted),
        }
    }

    pub(crate) fn missing_pieces(&self, enumeration: usize) -> Vec<Range<u64>> {
        locked(&self.enumerations[enumeration]).missing()
    }

    pub(crate) fn add_trials(&self, case: usize, first: u64, rows: &[Row]) -> Result<()> {
        let planned = &self.plan.cases[case];
        if planned.program.is_some() {
            for (index, row) in (first..).zip(rows) {
                self.add_remarks(&planned.label, self.plan.shard.number(index), row)?;
            }
        }
        locked(&self.untouched).remove(&case);
        // Formatting is most of the work, and needs no lock.
        let batch = Batch::new(&TrialFile::new(&self.dir, &self.plan, planned), first, rows);
        let added = self.with_writer(case, |writer| writer.add(first, batch));
        locked(&self.unsynced).insert(case);
        added
    }

    pub(crate) fn add_counts(
        &self,
        enumeration: usize,
        pieces: Range<u64>,
        counts: &[u64],
    ) -> Result<()> {
        locked(&self.enumerations[enumeration]).add(pieces, counts)
    }

    /// Puts every finished trial on the disk. No worker waits for that.
    pub(crate) fn checkpoint(&self) -> Result<()> {
        files::check_length(&self.dir.join(MANIFEST), 1)?;
        if self.has_new_marks.swap(false, Ordering::SeqCst) {
            self.record(|_| {})?;
        }
        let cases = std::mem::take(&mut *locked(&self.unsynced));
        for &case in &cases {
            let mut state = locked(&self.cases[case]);
            if let CaseState::Open(writer) = &mut *state {
                writer.checkpoint()?;
                self.check_in_place(case, writer.end())?;
            }
        }
        let labels = cases.iter().map(|&case| &self.plan.cases[case].label);
        let files = labels.flat_map(|label| [(TRIALS, label), (JOURNAL, label)]);
        let files = files.chain(self.plan.enumerations.iter().map(|e| (JOURNAL, &e.label)));
        let paths = Vec::from_iter(files)
            .into_iter()
            .map(|(folder, label)| files::csv(&self.dir, folder, label));
        files::sync(&self.dir, paths)
            .inspect_err(|_| self.has_failed_to_sync.store(true, Ordering::SeqCst))
    }

    /// Changes run.json at once, since the run may be killed.
    pub(super) fn record(&self, change: impl FnOnce(&mut Manifest)) -> Result<()> {
        let mut manifest = locked(&self.manifest);
        change(&mut manifest);
        manifest.write(&self.dir)
    }

    /// Writes the summary and the claims, of finished and unfinished cases alike.
    pub(crate) fn finish(&self) -> Result<Results> {
        let results = self.summarise()?;
        self.record(|_| {})?;
        // This fails, as it should, while any journal is left.
        let _ = fs::remove_dir(self.dir.join(JOURNAL));
        Ok(results)
    }

    /// Writes the summary. It counts only rows that have reached the disk.
    fn summarise(&self) -> Result<Results> {
        self.checkpoint()?;
        if self.has_failed_to_sync.load(Ordering::SeqCst) {
            return Err(Error::Failure(format!(
                "rows may not have reached the disk of {}; check it, then run the same command again",
                self.dir.display()
            )));
        }
        let summaries = self.cases.iter().enumerate().map(|(case, state)| {
            let state = locked(state);
            self.check_in_place(case, state.end())?;
            match &*state {
                CaseState::Open(writer) => writer.summary(),
                CaseState::Resting(_, summary) => Ok(Arc::clone(summary)),
            }
        });
        let counts = self
            .enumerations
            .iter()
            .map(locked)
            .map(|writer| writer.check_in_place().map(|()| writer.counts()));
        let results = Results {
            plan: self.plan.clone(),
            summaries: summaries.collect::<Result<_>>()?,
            counts: counts.collect::<Result<_>>()?,
            marks: locked(&self.manifest).marks.clone(),
            families: Vec::new(),
        };
        let results = results.with_families(&self.dir, |_| true)?;
        results.write(&self.dir).map(|()| results)
    }
}
