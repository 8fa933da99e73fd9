//! Rows that finished out of order, kept on disk until the gap before them closes.
//!
//! The journal has the lines of the case's CSV, in any order, and no header. Only its runs of
//! consecutive rows are held in memory, so a slow trial can hold up any number behind it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use super::files::{Appender, WholeLines, damaged};
use super::row::RowFormat;
use crate::algorithm::Row;
use crate::error::Result;

/// How many bytes of rows are taken back at a time.
const PORTION: u64 = 1 << 20;

/// Consecutive rows on consecutive lines.
#[derive(Clone, Copy, Debug)]
struct Run {
    rows: u64,
    offset: u64,
}

#[derive(Debug)]
pub(super) struct Journal {
    file: Appender,
    /// The runs, by the index of their first row. They never overlap.
    runs: BTreeMap<u64, Run>,
    /// The first index and the end of the run on the last lines.
    last: Option<Range<u64>>,
    exists: bool,
}

impl Journal {
    /// An empty journal. Its file is made at the first write.
    pub(super) fn new(path: PathBuf) -> Self {
        Self {
            file: Appender::new(path, 0),
            runs: BTreeMap::new(),
            last: None,
            exists: false,
        }
    }

    /// Reads up to the first line that makes no sense: what follows is only run again.
    /// Rows below `written` have reached the CSV already.
    pub(super) fn open(path: PathBuf, format: &RowFormat, written: u64) -> Result<Self> {
        let mut lines = WholeLines::open(&path, 0, format.longest_line())?;
        let mut journal = Self {
            exists: lines.exists(),
            ..Self::new(path.clone())
        };
        while let Some((index, _)) = lines.next()?.and_then(|line| format.parse(line)) {
            let before = journal.runs.range(..=index).next_back();
            if index < written || before.is_some_and(|(first, run)| index < first + run.rows) {
                journal.last = None;
            } else {
                journal.note(index, 1, journal.file.length);
            }
            journal.file.length = lines.offset;
        }
        Ok(journal)
    }

    fn note(&mut self, first: u64, rows: u64, offset: u64) {
        if let Some(last) = self.last.as_mut().filter(|last| last.end == first)
            && let Some(run) = self.runs.get_mut(&last.start)
        {
            run.rows += rows;
            last.end += rows;
        } else {
            self.runs.insert(first, Run { rows, offset });
            self.last = Some(first..first + rows);
        }
    }

    pub(super) fn add(&mut self, first: u64, rows: u64, text: &[u8]) -> Result<()> {
        let offset = self.file.length;
        self.exists = true;
        self.file.append(text)?;
        self.note(first, rows, offset);
        Ok(())
    }

    /// Some rows from index `first` on, if a run starts there.
    pub(super) fn take(&mut self, first: u64, format: &RowFormat) -> Result<Option<Vec<Row>>> {
        let Some(run) = self.runs.remove(&first) else {
            return Ok(None);
        };
        let mut lines = WholeLines::open(&self.file.path, run.offset, format.longest_line())?;
        let (mut rows, mut left) = (Vec::new(), run.rows);
        while left > 0 && lines.offset - run.offset < PORTION {
            let parsed = lines.next()?.and_then(|line| format.parse(line));
            rows.push(parsed.ok_or_else(|| damaged(&self.file.path, 1))?.1);
            left -= 1;
        }
        if left > 0 {
            let rest = Run {
                rows: left,
                offset: lines.offset,
            };
            self.runs.insert(first + rows.len() as u64, rest);
        }
        Ok(Some(rows))
    }

    /// The indices that it holds, in order.
    pub(super) fn held(&self) -> impl Iterator<Item = Range<u64>> {
        self.runs
            .iter()
            .map(|(&first, run)| first..first + run.rows)
    }

    pub(super) fn is_in_use(&self) -> bool {
        self.exists
    }

    pub(super) fn close(&mut self) -> Result<()> {
        self.file.close()
    }

    /// Closes the file, and removes it if all its rows have been taken.
    pub(super) fn tidy(&mut self) -> Result<()> {
        self.file.close()?;
        if self.runs.is_empty() && self.exists {
            (self.last, self.exists) = (None, false);
            self.file.remove()?;
        }
        Ok(())
    }
}
