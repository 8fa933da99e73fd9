//! An enumeration in a result folder: a journal of counted pieces, then the counts by first cell.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use super::cells::whole;
use super::files::{self, Appender, ENUMERATIONS, JOURNAL, WholeLines};
use super::gaps;
use crate::algorithm::enumeration::add_counts;
use crate::error::{Error, Result};
use crate::experiment::{EnumerationPlan, Shard};

pub(super) const HEADER: &str = "first_cell,count";
const LONGEST_LINE: u64 = 1 << 16;

/// The text of a `first_cell,count` file.
pub(crate) fn counts_csv(counts: impl IntoIterator<Item = (u32, u64)>) -> String {
    counts
        .into_iter()
        .fold(format!("{HEADER}\n"), |mut text, (cell, count)| {
            writeln!(text, "{cell},{count}").expect("a string takes any text");
            text
        })
}

fn numbers(line: &[u8]) -> Option<Vec<u64>> {
    line.split(|&byte| byte == b',').map(whole).collect()
}

/// Part of a count is of no use, so the remedy is not that of a trials CSV.
fn damaged(path: &Path, line: u64) -> Error {
    Error::Input(format!(
        "{}:{line}: this line is not as it was written; restore the file, or delete the file to have it counted again",
        path.display()
    ))
}

/// The counts by first cell, if the enumeration is finished.
pub(super) fn read(dir: &Path, enumeration: &EnumerationPlan) -> Result<Option<Vec<u64>>> {
    let path = files::csv(dir, ENUMERATIONS, &enumeration.label);
    if !path.exists() {
        return Ok(None);
    }
    let mut lines = WholeLines::open(&path, 0, LONGEST_LINE)?;
    if lines.next()? != Some(HEADER.as_bytes()) {
        return Err(damaged(&path, 1));
    }
    let mut counts = Vec::new();
    for cell in enumeration.first_cells.clone() {
        match lines.next()?.and_then(numbers).as_deref() {
            Some(&[first_cell, count]) if first_cell == u64::from(cell) => counts.push(count),
            _ => return Err(damaged(&path, counts.len() as u64 + 2)),
        }
    }
    match lines.next()? {
        Some(_) => Err(damaged(&path, counts.len() as u64 + 2)),
        None => Ok(Some(counts)),
    }
}

/// A line of the journal is `first index,end index,count,count,...`.
pub(super) struct CountsWriter {
    path: PathBuf,
    first_cells: RangeInclusive<u32>,
    journal: Appender,
    /// The first index and the end of each range of pieces in `sums`.
    counted: BTreeMap<u64, u64>,
    wanted: u64,
    left: u64,
    sums: Vec<u64>,
}

impl CountsWriter {
    /// Reads and checks what earlier runs left. It writes nothing.
    pub(super) fn open(dir: &Path, shard: Shard, enumeration: &EnumerationPlan) -> Result<Self> {
        let wanted = shard.share(enumeration.pieces);
        let journal = files::csv(dir, JOURNAL, &enumeration.label);
        let mut writer = Self {
            path: files::csv(dir, ENUMERATIONS, &enumeration.label),
            first_cells: enumeration.first_cells.clone(),
            journal: Appender::new(journal.clone(), 0),
            counted: BTreeMap::new(),
            wanted,
            left: wanted,
            sums: vec![0; enumeration.first_cells.clone().count()],
        };
        if let Some(counts) = read(dir, enumeration)? {
            writer.note(0..wanted, &counts);
            return Ok(writer);
        }
        // What follows a line that makes no sense is only counted again.
        let mut lines = WholeLines::open(&journal, 0, LONGEST_LINE)?;
        while let Some([first, end, counts @ ..]) = lines.next()?.and_then(numbers).as_deref() {
            let before = writer.counted.range(..end).next_back();
            let is_new = first < end && *end <= wanted && before.is_none_or(|(_, e)| e <= first);
            if !is_new || counts.len() != writer.sums.len() {
                break;
            }
            writer.note(*first..*end, counts);
            writer.journal.length = lines.offset;
        }
        Ok(writer)
    }

    fn note(&mut self, pieces: Range<u64>, counts: &[u64]) {
        self.left -= pieces.end - pieces.start;
        self.counted.insert(pieces.start, pieces.end);
        add_counts(&mut self.sums, counts);
    }

    pub(super) fn missing(&self) -> Vec<Range<u64>> {
        gaps(
            self.counted.iter().map(|(&first, &end)| first..end),
            0..self.wanted,
        )
    }

    pub(super) fn add(&mut self, pieces: Range<u64>, counts: &[u64]) -> Result<()> {
        let fields = [pieces.start, pieces.end]
            .into_iter()
            .chain(counts.iter().copied());
        let fields: Vec<String> = fields.map(|number| number.to_string()).collect();
        self.journal.append((fields.join(",") + "\n").as_bytes())?;
        self.note(pieces, counts);
        self.publish()
    }

    /// Takes the counts of all pieces at once, in place of any that it has.
    pub(super) fn complete_with(&mut self, counts: Vec<u64>) -> Result<()> {
        (self.sums, self.left) = (counts, 0);
        self.publish()
    }

    /// Writes the counts and drops the journal, if no piece is left.
    pub(super) fn publish(&mut self) -> Result<()> {
        if self.left > 0 {
            return Ok(());
        }
        if !self.path.exists() {
            let text = counts_csv(self.first_cells.clone().zip(self.sums.iter().copied()));
            files::make_parent(&self.path)?;
            files::replace_with(&self.path, |file| file.write_all(text.as_bytes()))?;
        }
        self.journal.remove()
    }

    /// Fails if the counts have gone from the folder.
    pub(super) fn check_in_place(&self) -> Result<()> {
        if self.left > 0 {
            Ok(())
        } else {
            files::check_length(&self.path, 1)
        }
    }

    pub(super) fn counts(&self) -> Option<Vec<u64>> {
        (self.left == 0).then(|| self.sums.clone())
    }
}
