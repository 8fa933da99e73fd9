//! One line of a per-trial CSV. Only the last field, a solution's text, is ever quoted. The reader
//! accepts only what the writer could have written: anything else in a result folder is damage.

use super::cells::{self, known, real, whole};
use crate::algorithm::{Columns, Outcome, Row, Trial};
use crate::experiment::{CasePlan, Plan, Shard};

/// The form of one case's lines.
#[derive(Clone, Debug)]
pub(super) struct RowFormat {
    /// The fields that every line shares, with the comma after them.
    prefix: String,
    /// The number of fields after the prefix.
    fields: usize,
    pub(super) columns: Columns,
    shard: Shard,
}

impl RowFormat {
    pub(super) fn new(plan: &Plan, case: &CasePlan) -> Self {
        let n = case.n.map(|n| n.to_string()).unwrap_or_default();
        let columns = &plan.columns;
        let optional = [columns.seconds, columns.curve.is_some(), columns.solution];
        Self {
            fields: 6 + columns.numbers().count() + optional.iter().filter(|&&has| has).count(),
            prefix: format!("{},{},{n},{},", case.label, case.algorithm, plan.seed),
            columns: plan.columns.clone(),
            shard: plan.shard,
        }
    }

    pub(super) fn header(&self) -> String {
        let names = self.columns.names().join(",");
        format!("{},{names}\n", Columns::IDENTITY.join(","))
    }

    /// A bound on the bytes of a line, so that a damaged file cannot fill the memory.
    pub(super) fn longest_line(&self) -> u64 {
        if self.columns.solution || self.columns.curve.is_some() {
            2 << 30
        } else {
            (1 + self.columns.numbers().count() as u64) << 10
        }
    }

    /// The lines of consecutive rows, the first of which has this index in the shard.
    pub(super) fn format(&self, first: u64, rows: &[Row]) -> Vec<u8> {
        let mut text = Vec::with_capacity(rows.len() * (self.prefix.len() + 48));
        for (index, row) in (first..).zip(rows) {
            let trial = row.trial;
            text.extend_from_slice(self.prefix.as_bytes());
            cells::push_count(&mut text, self.shard.number(index), b',');
            text.extend_from_slice(trial.outcome.name().as_bytes());
            text.push(b',');
            for count in [
                trial.tries,
                trial.restarts(),
                trial.steps,
                trial.last_try_steps,
            ] {
                cells::push_known(&mut text, count, b',');
            }
            if self.columns.seconds {
                cells::push_nanos(&mut text, trial.nanos.unwrap_or(0));
                text.push(b',');
            }
            if self.columns.usage {
                cells::push_real(&mut text, row.cpu_seconds, b',');
                cells::push_known(&mut text, row.peak_bytes, b',');
            }
            for at in 0..self.columns.metrics.len() {
                cells::push_real(&mut text, row.metrics.get(at).copied().flatten(), b',');
            }
            if self.columns.curve.is_some() {
                cells::push_curve(&mut text, &row.curve);
                text.push(b',');
            }
            if self.columns.solution {
                cells::push_solution(&mut text, &row.solution);
                text.push(b',');
            }
            text.pop();
            text.push(b'\n');
        }
        text
    }

    /// The index in the shard and the row of a line, given without its newline.
    pub(super) fn parse(&self, line: &[u8]) -> Option<(u64, Row)> {
        let rest = line.strip_prefix(self.prefix.as_bytes())?;
        let mut fields = rest.splitn(self.fields, |&byte| byte == b',');
        let index = self.shard.index_of(whole(fields.next()?)?)?;
        let name = fields.next()?;
        let outcome = Outcome::ALL
            .into_iter()
            .find(|o| o.name().as_bytes() == name)?;
        let mut count = || known(fields.next()?, whole);
        let (tries, restarts, steps, last_try_steps) = (count()?, count()?, count()?, count()?);
        let mut row = Row::from(Trial {
            outcome,
            tries,
            steps,
            last_try_steps,
            nanos: None,
        });
        if self.columns.seconds {
            row.trial.nanos = Some(cells::nanos(fields.next()?)?);
        }
        if self.columns.usage {
            row.cpu_seconds = known(fields.next()?, real)?;
            row.peak_bytes = known(fields.next()?, whole)?;
        }
        for _ in &self.columns.metrics {
            row.metrics.push(known(fields.next()?, real)?);
        }
        if self.columns.curve.is_some() {
            row.curve = cells::curve(fields.next()?)?;
        }
        if self.columns.solution {
            row.solution = cells::solution(fields.next()?)?;
        }
        let is_sound = restarts.map(|r| r + 1) == tries && last_try_steps <= steps;
        is_sound.then_some((index, row))
    }
}
