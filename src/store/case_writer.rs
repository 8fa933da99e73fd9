//! Takes one case's rows in any order, and writes them in trial order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::files::{self, Appender, JOURNAL};
use super::journal::Journal;
use super::trial_file::Position;
use super::{TrialFile, gaps};
use crate::algorithm::{Cancel, Row, Trial};
use crate::error::{Error, Result};
use crate::experiment::{CasePlan, Plan};
use crate::stats::{Accumulator, Basis, Source, Summary};

/// Early rows wait in memory until a checkpoint, or until they take this many bytes.
const MOST_WAITING: usize = 8 << 20;

/// This many rows are read in about a tenth of a second.
const QUICK_TO_READ: u64 = 1_000_000;

/// Cases that take turns are all under way at once. More than so many keep no file open.
const MOST_OPEN: usize = 64;

/// Consecutive rows, ready to be written.
#[derive(Debug)]
pub(super) struct Batch {
    trials: Vec<Trial>,
    /// Each trial's metrics. Empty if the folder has none.
    metrics: Vec<Vec<Option<f64>>>,
    text: Vec<u8>,
}

impl Batch {
    pub(super) fn new(file: &TrialFile, first: u64, rows: &[Row]) -> Self {
        let has_metrics = !file.format.columns.metrics.is_empty();
        let metrics = || rows.iter().map(|row| row.metrics.clone()).collect();
        Self {
            trials: rows.iter().map(|row| row.trial).collect(),
            metrics: has_metrics.then(metrics).unwrap_or_default(),
            text: file.format.format(first, rows),
        }
    }
}

pub(super) struct CaseWriter {
    reader: TrialFile,
    basis: Basis,
    csv: Appender,
    /// The rows in the CSV, and those that this shard should have.
    written: u64,
    wanted: u64,
    /// The statistics of the rows in the CSV. It is emptied once `summary` is final.
    accumulator: Accumulator,
    summary: Option<Arc<Summary>>,
    /// Batches that came early, by their first index.
    waiting: BTreeMap<u64, Batch>,
    waiting_bytes: usize,
    journal: Journal,
    keeps_files_open: bool,
    /// Whether the CSV has bytes past its last whole line.
    is_torn: bool,
    /// Whether the system took rows, and then said that it could not keep them.
    pub(super) has_failed_to_sync: bool,
    cancel: Cancel,
}

impl CaseWriter {
    /// A writer for a case with no row and no journal yet, whose CSV has `length` bytes.
    pub(super) fn new(
        dir: &Path,
        plan: &Plan,
        case: &CasePlan,
        length: u64,
        cancel: &Cancel,
    ) -> Self {
        let reader = TrialFile::new(dir, plan, case);
        Self {
            cancel: cancel.clone(),
            basis: case.basis(),
            csv: Appender::new(reader.path.clone(), length),
            written: 0,
            wanted: plan.shard.share(case.trials),
            accumulator: Accumulator::with_columns(&plan.columns),
            summary: None,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
            journal: Journal::new(files::csv(dir, JOURNAL, &case.label)),
            keeps_files_open: plan.cases.len() <= MOST_OPEN || !plan.is_timed(case),
            is_torn: false,
            has_failed_to_sync: false,
            reader,
        }
    }

    /// Reads and checks what earlier runs left. It writes nothing.
    pub(super) fn open(dir: &Path, plan: &Plan, case: &CasePlan, cancel: &Cancel) -> Result<Self> {
        let mut writer = Self::new(dir, plan, case, 0, cancel);
        let Self {
            reader,
            accumulator,
            ..
        } = &mut writer;
        let end = reader.read(
            Position::default(),
            |_| cancel.is_set(),
            |row| accumulator.push_row(&row),
        )?;
        cancel.check()?;
        (writer.written, writer.csv.length) = (end.rows, end.offset);
        writer.is_torn = end.offset > 0
            && writer
                .csv
                .path
                .metadata()
                .is_ok_and(|file| file.len() > end.offset);
        let journal = files::csv(dir, JOURNAL, &case.label);
        writer.journal = Journal::open(journal, &writer.reader.format, end.rows)?;
        if writer.journal.held().all(|rows| rows.start != end.rows) {
            writer.settle()?;
        }
        Ok(writer)
    }

    /// Cuts off a torn line, writes a missing header, and takes in the journal's next rows.
    pub(super) fn mend(&mut self) -> Result<()> {
        let header = if self.csv.length == 0 {
            self.reader.format.header()
        } else {
            String::new()
        };
        self.csv.append(header.as_bytes())?;
        self.is_torn = false;
        self.catch_up()?;
        self.csv.close()?;
        self.journal.tidy()
    }

    /// The rows and the bytes of the CSV.
    pub(super) fn end(&self) -> Position {
        Position {
            rows: self.written,
            offset: self.csv.length,
        }
    }

    /// Whether it holds nothing that its CSV and its summary do not tell, and has nothing to mend.
    pub(super) fn can_rest(&self) -> bool {
        (self.is_complete() || self.written == 0)
            && self.waiting.is_empty()
            && !self.journal.is_in_use()
            && !self.is_torn
    }

    pub(super) fn missing(&self) -> Vec<Range<u64>> {
        gaps(self.journal.held(), self.written..self.wanted)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.written >= self.wanted
    }

    pub(super) fn add(&mut self, first: u64, batch: Batch) -> Result<()> {
        self.waiting_bytes += batch.text.len();
        self.waiting.insert(first, batch);
        self.catch_up()?;
        if self.waiting_bytes > MOST_WAITING {
            self.checkpoint()?;
        }
        Ok(())
    }

    fn catch_up(&mut self) -> Result<()> {
        loop {
            let batch = if let Some(batch) = self.waiting.remove(&self.written) {
                self.waiting_bytes -= batch.text.len();
                batch
            } else if let Some(rows) = self.journal.take(self.written, &self.reader.format)? {
                Batch::new(&self.reader, self.written, &rows)
            } else {
                break;
            };
            self.csv.append(&batch.text)?;
            for (at, trial) in batch.trials.iter().enumerate() {
                self.accumulator
                    .push_with(trial, batch.metrics.get(at).map_or(&[], Vec::as_slice));
            }
            self.written += batch.trials.len() as u64;
        }
        // A sweep of many cases must not keep a file open for each.
        if self.is_complete() {
            self.close()
                .inspect_err(|_| self.has_failed_to_sync = true)?;
            self.journal.tidy()?;
        }
        self.spare_files()?;
        self.settle()
    }

    fn spare_files(&mut self) -> Result<()> {
        if self.keeps_files_open {
            return Ok(());
        }
        let closed = self.csv.close().and_then(|()| self.journal.close());
        closed.inspect_err(|_| self.has_failed_to_sync = true)
    }

    fn close(&mut self) -> Result<()> {
        self.csv.close()?;
        if !self.journal.is_in_use() {
            return Ok(());
        }
        // The journal is about to go, and its rows may be on the disk only there.
        let dir = self.csv.path.ancestors().nth(2).unwrap_or(Path::new(""));
        files::sync(dir, [self.csv.path.clone()].into_iter())
    }

    /// Gives a complete case its final summary, in place of the histograms behind it.
    fn settle(&mut self) -> Result<()> {
        if self.is_complete() && self.summary.is_none() {
            self.summary = Some(self.summary()?);
            self.accumulator = Accumulator::default();
        }
        Ok(())
    }

    /// Moves the waiting rows to the journal, where a kill cannot reach them.
    pub(super) fn checkpoint(&mut self) -> Result<()> {
        while let Some((first, batch)) = self.waiting.pop_first() {
            self.waiting_bytes -= batch.text.len();
            self.journal
                .add(first, batch.trials.len() as u64, &batch.text)?;
        }
        self.spare_files()
    }

    /// Sums up the rows before the first gap. A signal never waits for a long file to be read
    /// again: the percentiles that need that are left for the run that finishes the case.
    pub(super) fn summary(&self) -> Result<Arc<Summary>> {
        if let Some(summary) = &self.summary {
            return Ok(summary.clone());
        }
        let so_far = || Ok(self.accumulator.summary_so_far(&self.basis).into());
        if self.written > QUICK_TO_READ && !self.is_complete() {
            return so_far();
        }
        match self.accumulator.summary(&self.basis, &mut Written(self)) {
            Err(Error::Interrupted { .. }) => so_far(),
            summary => summary.map(Arc::new),
        }
    }
}

/// The rows in the CSV, until a signal comes.
struct Written<'a>(&'a CaseWriter);

impl Source for Written<'_> {
    fn pass(&mut self, visit: &mut dyn FnMut(&Trial)) -> Result<()> {
        let CaseWriter {
            reader,
            written,
            cancel,
            ..
        } = self.0;
        let is_stopped = |rows| rows > QUICK_TO_READ && cancel.check().is_err();
        let enough = |at: Position| at.rows == *written || is_stopped(at.rows);
        let end = reader.read(Position::default(), enough, |row| visit(&row.trial))?;
        if end.rows < *written {
            cancel.check()
        } else {
            Ok(())
        }
    }
}
