//! Counting or listing the solutions of one size, into files.

use std::ops::RangeInclusive;
use std::slice::Chunks;
use std::time::{Duration, Instant};

use super::OutputFile;
use crate::algorithm::enumeration::{Counter, Keep};
use crate::error::{Error, Result};
use crate::experiment::{Enumeration, Located};
use crate::runner::listing::Scope;
use crate::runner::{Listener, Progress, Runner};
use crate::store::counts_csv;
use crate::text::typed;

/// Past this `--limit`, counting everything is quicker than listing that many.
const LONGEST_SILENT_LISTING: u64 = 10_000;

/// How often a listing shows its progress.
const TICK: Duration = Duration::from_millis(100);

/// Is shown solutions that come after so many others.
type Show<'a> = Option<&'a mut dyn FnMut(u64, Chunks<'_, u32>) -> Result<()>>;

pub(crate) struct Enumerate<'a> {
    pub(crate) scope: Scope,
    counter: Box<dyn Counter>,
    runner: &'a Runner,
    label: String,
}

impl<'a> Enumerate<'a> {
    pub(crate) fn new(enumeration: Enumeration, keep: Keep, runner: &'a Runner) -> Self {
        let Enumeration { enumerable, n } = enumeration;
        let counter = match keep {
            Keep::All => enumerable.counter,
            Keep::Distinct => enumerable.distinct_counter,
        };
        Self {
            scope: Scope {
                keep,
                ..Scope::all(enumerable, n)
            },
            counter: counter(n, runner.kernel.isa()),
            runner,
            label: enumeration.label(),
        }
    }

    pub(crate) fn narrow(
        &mut self,
        first_cell: Option<&Located>,
        limit: Option<u64>,
    ) -> Result<()> {
        let (least, most) = self.counter.first_cells().into_inner();
        if let Some(cell) = first_cell {
            let value = typed::count(&cell.text, least.into(), most.into());
            self.scope.first_cell = Some(value.map_err(|why| cell.error(why))? as u32);
        }
        self.scope.limit = limit;
        Ok(())
    }

    /// Writes the solutions to the first file and their counts by first cell to the second, both
    /// or neither. Returns how many there are.
    pub(crate) fn perform(
        &self,
        files: [Option<OutputFile>; 2],
        show: Show<'_>,
        listener: &mut dyn Listener,
    ) -> Result<u64> {
        let [mut csv, mut counts_file] = files;
        if csv
            .iter()
            .zip(&counts_file)
            .any(|(a, b)| a.collides_with(b))
        {
            let cause = "--csv and --counts name the same file; give each its own";
            return Err(Error::Input(cause.into()));
        }
        let Scope {
            enumerable,
            n,
            limit,
            ..
        } = self.scope;
        let is_quicker =
            |limit| limit <= LONGEST_SILENT_LISTING || n > enumerable.largest_quick_count;
        let counts = if show.is_some() || csv.is_some() || limit.is_some_and(is_quicker) {
            self.list(csv.as_mut(), show, listener)
        } else {
            self.count(listener)
        };
        let counts = counts.map_err(|error| match error {
            Error::Interrupted { signal, .. } if csv.is_some() || counts_file.is_some() => {
                let advice = "interrupted; no file was replaced".to_owned();
                Error::Interrupted { signal, advice }
            }
            error => error,
        })?;
        if let Some(file) = &mut counts_file {
            file.write(counts_csv(self.first_cells().zip(counts.iter().copied())).as_bytes())?;
        }
        let mut files: Vec<OutputFile> = csv.into_iter().chain(counts_file).collect();
        files.iter_mut().try_for_each(OutputFile::flush)?;
        files.into_iter().try_for_each(OutputFile::finish)?;
        Ok(counts.iter().sum())
    }

    /// The first cells that are selected, in the order of the counts.
    fn first_cells(&self) -> RangeInclusive<u32> {
        let only = self.scope.first_cell.map(|cell| cell..=cell);
        only.unwrap_or_else(|| self.counter.first_cells())
    }

    /// Counts everything, since symmetry ties the first cells together, and then selects.
    fn count(&self, listener: &mut dyn Listener) -> Result<Vec<u64>> {
        let Scope { enumerable, n, .. } = self.scope;
        let (runner, note) = self
            .runner
            .fitted([], false, &[Enumeration { enumerable, n }])?;
        if let Some(note) = note {
            listener.note(note);
        }
        let all = runner.count(&self.label, &*self.counter, listener)?;
        let mut wanted = self.scope.limit.unwrap_or(u64::MAX);
        let counts = self.first_cells().map(|cell| {
            let count = wanted.min(all[(cell - self.counter.first_cells().start()) as usize]);
            wanted -= count;
            count
        });
        Ok(counts.collect())
    }

    fn list(
        &self,
        mut csv: Option<&mut OutputFile>,
        mut show: Show<'_>,
        listener: &mut dyn Listener,
    ) -> Result<Vec<u64>> {
        let scope = &self.scope;
        if let Some(csv) = &mut csv {
            let cells = (scope.enumerable.lister)(scope.n, scope.keep).cells();
            let names: String = (1..=cells).map(|cell| format!(",c{cell}")).collect();
            csv.write(format!("index{names}\n").as_bytes())?;
        }
        let (mut counts, mut shown) = (vec![0; self.first_cells().count()], Instant::now());
        // How many solutions there are is known only at the end.
        let mut progress = Progress::default();
        (progress.label, progress.unit) = (&self.label, "solutions");
        self.runner.list(scope, |solutions| {
            if let Some(show) = &mut show {
                show(progress.done, solutions.clone())?;
            }
            if let Some(csv) = &mut csv {
                csv.write(&csv_rows(progress.done, solutions.clone()))?;
            }
            for solution in solutions {
                counts[(solution[0] - self.first_cells().start()) as usize] += 1;
                progress.done += 1;
            }
            if shown.elapsed() >= TICK {
                shown = Instant::now();
                listener.progress(&progress);
            }
            Ok(())
        })?;
        Ok(counts)
    }
}

/// The rows of solutions that come after `before` others, numbered from 1.
fn csv_rows(before: u64, solutions: Chunks<'_, u32>) -> Vec<u8> {
    let (mut rows, mut digits) = (Vec::new(), itoa::Buffer::new());
    for (index, solution) in (before + 1..).zip(solutions) {
        rows.extend_from_slice(digits.format(index).as_bytes());
        let mut end = rows.len();
        rows.resize(end + 3 * solution.len(), 0);
        // A listed cell is below 32. A branch on its length would take most of a listing's time,
        // so each gets two digits, and the next overwrites the second if it is not needed.
        for &cell in solution {
            let (tens, ones) = ((cell / 10) as u8, (cell % 10) as u8);
            let first = if tens > 0 { tens } else { ones };
            rows[end..end + 3].copy_from_slice(&[b',', b'0' + first, b'0' + ones]);
            end += 2 + usize::from(tens > 0);
        }
        rows.truncate(end);
        rows.push(b'\n');
    }
    rows
}
