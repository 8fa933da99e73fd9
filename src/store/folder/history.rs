//! What a folder keeps of how its rows came about: sittings, marks, logs, output and retries.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use super::{CaseState, Store};
use crate::algorithm::{Remark, Row, Solution};
use crate::error::Result;
use crate::pool::locked;
use crate::store::case_writer::CaseWriter;
use crate::store::manifest::FORMAT;
use crate::store::{Manifest, TrialFile, outputs, retry};

/// run.json is rewritten for each of the first cases that get a mark. Later ones wait for a
/// checkpoint, since a sweep may have thousands.
const MARKED_AT_ONCE: usize = 16;

impl Store {
    /// Makes the crashed trials of the first so many cases missing again. Returns how many.
    pub(crate) fn drop_crashed(&self, cases: usize) -> Result<u64> {
        let mut all = 0;
        for (case, planned) in self.plan.cases[..cases].iter().enumerate() {
            let (dir, label) = (&self.dir, &planned.label);
            let crashed = match planned.program {
                Some(_) => {
                    retry::drop_crashed(dir, label, &TrialFile::new(dir, &self.plan, planned))?
                }
                None => 0,
            };
            if crashed > 0 {
                let writer = CaseWriter::open(dir, &self.plan, planned, &self.cancel)?;
                *locked(&self.cases[case]) = CaseState::Open(writer.into());
                self.with_writer(case, CaseWriter::mend)?;
                locked(&self.logs).drop_crashed(label)?;
                locked(&self.manifest).marks.add_retried(label, crashed);
                all += crashed;
            }
        }
        self.record(|_| {})?;
        self.summarise().map(|_| all)
    }

    /// Records that the sitting last begun times those of these cases that are timed.
    pub(crate) fn begin_timing(&self, cases: impl Iterator<Item = usize>) -> Result<()> {
        let sitting = locked(&self.manifest).sittings.len().saturating_sub(1);
        let timed = cases.filter(|&case| self.plan.is_timed(&self.plan.cases[case]));
        let timed = BTreeSet::from_iter(timed);
        if timed.is_empty() {
            return Ok(());
        } else if sitting == 0 {
            return self.record(|manifest| manifest.marks.took_turns = true);
        }
        let is_new = |case: usize| locked(&self.cases[case]).end().rows == 0;
        let timed_before = Vec::from_iter(timed.iter().map(|&case| (case, !is_new(case))));
        *locked(&self.untouched) = timed;
        self.record(|manifest| {
            for (case, has_rows) in timed_before {
                let label = &self.plan.cases[case].label;
                let mut sittings = manifest.marks.timed_in(label);
                sittings.retain(|_| has_rows);
                sittings.insert(sitting);
                manifest.marks.set_timed_in(label, sittings);
            }
        })
    }

    /// Keeps what a program's trial has beside its line of the CSV, before that is written.
    pub(super) fn add_remarks(&self, label: &str, number: u64, row: &Row) -> Result<()> {
        if matches!(row.solution, Solution::Text(_)) && locked(&self.manifest).format < FORMAT {
            self.record(|manifest| manifest.format = FORMAT)?;
        }
        for remark in &row.remarks {
            match remark {
                Remark::Log(text) => {
                    let entry = format!("Trial {number}, {}: {text}\n", row.trial.outcome.name());
                    locked(&self.logs).add(label, entry.as_bytes())?;
                }
                Remark::Mark(mark) if !locked(&self.manifest).marks.has(label, *mark) => {
                    let marked = locked(&self.manifest).marks.add(label, *mark);
                    match marked {
                        ..=MARKED_AT_ONCE => self.record(|_| {})?,
                        _ => self.has_new_marks.store(true, Ordering::SeqCst),
                    }
                }
                Remark::Output(streams) => outputs::write(&self.dir, label, number, streams)?,
                Remark::Mark(_) => {}
            }
        }
        Ok(())
    }

    /// Records another kernel for the sitting last begun.
    pub(crate) fn set_kernel(&self, name: String) -> Result<()> {
        self.record(|manifest| {
            if let Some(sitting) = manifest.sittings.last_mut() {
                sitting.kernel = name;
            }
        })
    }

    /// Notes how long the sitting last begun has taken, and which cases it never came to.
    pub(crate) fn end(&self, wall_seconds: f64) {
        let Manifest {
            sittings, marks, ..
        } = &mut *locked(&self.manifest);
        if let Some(sitting) = sittings.last_mut() {
            sitting.wall_seconds = Some(wall_seconds);
        }
        for &case in &*locked(&self.untouched) {
            let label = &self.plan.cases[case].label;
            let mut earlier = marks.timed_in(label);
            earlier.remove(&(sittings.len() - 1));
            marks.set_timed_in(label, earlier);
        }
    }
}
