//! From how a process ended, and what it reported, to its row.

use super::Invocation;
use super::messages::{Ended, Status};
use super::reading::Report;
use crate::algorithm::{Columns, Mark, Outcome, Remark, Row, Solution, Trial};

/// The values of a report that a row has a place for.
pub(super) struct Values {
    tries: Option<u64>,
    steps: Option<u64>,
    is_solved: Option<bool>,
    metrics: Vec<Option<f64>>,
    /// Why the first that is missing from these could not be read.
    pub(super) unreadable: Option<String>,
}

impl Values {
    pub(super) fn of(report: &Report, columns: &Columns) -> Self {
        fn known<T>(value: Result<Option<T>, String>, first: &mut Option<String>) -> Option<T> {
            value.map_err(|why| first.get_or_insert(why)).ok().flatten()
        }
        let mut unreadable = None;
        Self {
            tries: known(report.tries(), &mut unreadable),
            steps: known(report.count("steps"), &mut unreadable),
            is_solved: known(report.is_solved(), &mut unreadable),
            metrics: Vec::from_iter(
                (columns.metrics.iter()).map(|name| known(report.metric(name), &mut unreadable)),
            ),
            unreadable,
        }
    }
}

impl Invocation {
    /// The row, and why it is wrong or crashed.
    pub(super) fn judge(
        &self,
        ended: &Ended,
        report: &Report,
        columns: &Columns,
    ) -> (Row, Option<String>) {
        let (definition, values) = (&self.program.definition, Values::of(report, columns));
        let has_code = |codes: &[u8]| {
            codes
                .iter()
                .any(|&code| ended.status == Status::Exit(code.into()))
        };
        let gave_up = has_code(&definition.gave_up_exit_codes);
        let unreadable = (values.unreadable)
            .map(|why| format!("{why}, or have a pattern of `read` match just such a value"));
        let (mut solution, mut fault) = (None, None);
        let mut blame = |outcome, why| {
            fault = Some(why);
            outcome
        };
        let outcome = match (&ended.status, report.fault.clone().or(unreadable)) {
            (Status::MaxSeconds, _) => Outcome::MaxSeconds,
            (Status::MaxMemory, _) => Outcome::MaxMemory,
            (Status::Signal(signal), _) => {
                let name = signal.name();
                blame(
                    Outcome::Crashed,
                    format!("signal {signal} ({name}) ended it"),
                )
            }
            (Status::Exit(code), _) if !gave_up && !has_code(&definition.solved_exit_codes) => {
                blame(
                    Outcome::Crashed,
                    format!(
                        "it exited with {code}, which is not among its solved_exit_codes or gave_up_exit_codes"
                    ),
                )
            }
            (_, Some(why)) => blame(Outcome::Crashed, why),
            _ if gave_up || values.is_solved == Some(false) => Outcome::GaveUp,
            _ => match self.checked_cells(report) {
                Ok(cells) => {
                    solution = cells.map(Solution::Cells);
                    Outcome::Solved
                }
                Err(why) => blame(Outcome::Wrong, why),
            },
        };
        let has_problem = self.program.problem.is_some();
        let is_unchecked =
            outcome == Outcome::Solved && has_problem && solution.is_none() && !self.has_checker();
        // Under an objective, the best answer so far is worth keeping however the trial ended.
        let is_answer = outcome == Outcome::Solved || columns.curve.is_some() && fault.is_none();
        if is_answer && !has_problem && columns.solution {
            solution = report.unread_solution();
        }
        let trial = Trial {
            outcome,
            tries: values.tries,
            steps: values.steps,
            last_try_steps: values.steps.filter(|_| values.tries == Some(1)),
            nanos: Some(ended.nanos),
        };
        let mut row = Row {
            cpu_seconds: ended.cpu_micros.map(|micros| micros as f64 / 1e6),
            peak_bytes: ended.peak_bytes,
            metrics: values.metrics,
            solution: solution.filter(|_| columns.solution).unwrap_or_default(),
            ..trial.into()
        };
        if is_unchecked {
            row.remarks.push(Remark::Mark(Mark::Unchecked));
        }
        (row, fault)
    }

    /// The solution that it printed, if it has a problem, or why that problem refuses it.
    fn checked_cells(&self, report: &Report) -> Result<Option<Vec<u32>>, String> {
        let (Some(problem), Some(n), Some(text)) =
            (self.program.problem, self.n, report.text("solution"))
        else {
            return Ok(None);
        };
        let cells = (problem.form.read(text, n)).map_err(|why| format!("its solution {why}"))?;
        (problem.check)(n, &cells).map_err(|why| format!("in its solution, {why}"))?;
        Ok(Some(cells))
    }
}
