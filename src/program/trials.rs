//! One trial of a program: its process, then its checker's, and then its row.

use std::sync::atomic::Ordering;

use super::checker::Transcript;
use super::excerpt::Excerpts;
use super::messages::{Chunk, Ended, Launch, Status, Stream};
use super::reading::{Points, Reading, Wanted};
use super::worker::Processes;
use super::{ASKED_TO_END, Invocation, MOST_TRIALS, REPORTED};
use crate::algorithm::{
    Backend, Cancel, Columns, Mark, Metric, Objective, Order, Outcome, Point, Remark, Row,
    Solution, ThreadState,
};
use crate::error::{Error, Result};
use crate::text::{printable, quoted, time};

/// A program may need so long after SIGTERM just to print its answer, on a busy machine.
const PROMPT_NANOS: u64 = 50_000_000;

impl Backend for Invocation {
    fn label(&self) -> &str {
        &self.label
    }

    fn has_limit(&self) -> bool {
        self.limits.max_seconds.is_some()
    }

    fn run(&self, order: &Order<'_>, state: &mut ThreadState) -> Result<Option<Row>> {
        let processes: &mut Processes = state.get();
        let was_used = processes.is_used(self);
        let Some((row, ended)) = self.make(order, processes, None)? else {
            return Ok(None);
        };
        // A trial is made again, but only once, where what ended it or slowed it was not its own.
        let is_leak = was_used && ended.status == Status::MaxMemory;
        if is_leak {
            let (trial, label) = (order.trial, &self.label);
            let text = format!(
                "trial {trial} of {label} met max_memory in a worker that had made others, so a fresh one made it again; the worker may keep memory from trial to trial"
            );
            (order.warn)("leak", text);
        }
        if is_leak || ended.met_suspension {
            return Ok(self.make(order, processes, None)?.map(|(row, _)| row));
        }
        let is_repeatable = self.limits.max_seconds.is_none() && ended.nanos < 1_000_000_000;
        if was_used && is_repeatable && !self.program.is_tested_afresh.swap(true, Ordering::Relaxed)
        {
            self.test_afresh(&row, order)?;
        }
        Ok(Some(row))
    }
}

/// Is shown a trial's command, and then its output.
type Echo<'a> = &'a mut dyn FnMut(Stream, &[u8]);

impl Invocation {
    /// One trial alone.
    pub(crate) fn replay(
        &self,
        (seed, trial): (u64, u64),
        objective: Option<Objective>,
        echo: Echo<'_>,
        warn: &dyn Fn(&'static str, String),
    ) -> Result<Row> {
        if trial >= MOST_TRIALS {
            return Err(Error::Input(format!(
                "a program has no trial {trial}; choose one below {MOST_TRIALS}"
            )));
        }
        self.check_exists()?;
        let mut metrics = self.program.definition.metrics.clone();
        metrics.extend(objective.iter().map(|it| it.name.clone()));
        let order = Order {
            seed,
            trial,
            columns: &Columns {
                metrics,
                curve: objective,
                ..Columns::with_solution()
            },
            keeps_output: false,
            warn,
            cancel: &Cancel::default(),
        };
        match self.make(&order, &mut Processes::live(), Some(echo))? {
            Some((row, _)) => Ok(row),
            None => unreachable!("nothing cancels it"),
        }
    }

    /// Warns if a fresh worker does not give the counts of this row, which a used one made.
    fn test_afresh(&self, row: &Row, order: &Order<'_>) -> Result<()> {
        let evaluations = order.columns.metric(Metric::EVALUATIONS.name);
        let counts = |row: &Row| {
            let numbers = (
                evaluations.map(|at| row.metrics[at]),
                row.curve.last().map(|it| it.value),
            );
            (row.trial.outcome, row.trial.tries, row.trial.steps, numbers)
        };
        if let Some((again, _)) = self.make(order, &mut Processes::default(), None)?
            && counts(&again) != counts(row)
        {
            let (trial, label) = (order.trial, &self.label);
            let text = format!(
                "a fresh worker gave other counts for trial {trial} of {label}, so the worker keeps state or ignores its seed, and its rows will not replay; seed it anew and reset it for each request"
            );
            (order.warn)("stateful worker", text);
        }
        Ok(())
    }

    /// The keys that it may report, and that have a place in a row with these columns.
    pub(super) fn keys<'a>(&'a self, columns: &'a Columns) -> Vec<&'a str> {
        let is_objective = |name: &str| columns.curve.as_ref().is_some_and(|it| it.name == name);
        let declared = &self.program.definition.metrics;
        let metrics = columns.metrics.iter().filter(|name| {
            Metric::STANDARD.contains(&name.as_str())
                || declared.contains(name)
                || is_objective(name)
        });
        let mut keys = Vec::from_iter(metrics.map(String::as_str).chain(REPORTED));
        if columns.curve.is_some() && !keys.contains(&Metric::EVALUATIONS.name) {
            keys.push(Metric::EVALUATIONS.name);
        }
        keys
    }

    /// `None` if the trial was cancelled.
    fn make(
        &self,
        order: &Order<'_>,
        processes: &mut Processes,
        mut echo: Option<Echo<'_>>,
    ) -> Result<Option<(Row, Ended)>> {
        let mut prepared = self.prepare(order.seed, order.trial)?;
        let mut transcript = self
            .has_checker()
            .then(|| Transcript::new(&mut prepared))
            .transpose()?;
        let launch = prepared.launch();
        let command = || match self.program.definition.worker {
            true => format!(
                "{}\nIts request: {}",
                launch.command_line(),
                printable(launch.input.trim_end())
            ),
            false => launch.command_line(),
        };
        if let Some(echo) = &mut echo {
            echo(Stream::Out, format!("$ {}\n", command()).as_bytes());
        }
        let mut excerpts = Excerpts::new(order.keeps_output);
        let mut reading = Reading::new(Wanted {
            keys: self.keys(order.columns),
            patterns: &self.program.patterns,
            objective: order.columns.curve.as_ref(),
            solution: self.program.problem.map(|problem| problem.form).zip(self.n),
        });
        let mut take = |chunk: &Chunk| {
            echo.iter_mut()
                .for_each(|echo| echo(chunk.stream, &chunk.bytes));
            transcript
                .iter_mut()
                .for_each(|transcript| transcript.push(chunk));
            excerpts.push(chunk);
            reading.push(chunk);
        };
        let Some(ended) = processes.run((self, &prepared), order, &mut take)? else {
            return Ok(None);
        };
        self.check_started(&launch, &ended)?;

        let (mut report, mut points) =
            reading.report_and_points(matches!(ended.status, Status::Exit(_) | Status::Ready));
        let mut remarks = self.remarks_on_time(&ended, points.as_ref(), order);
        let (mut row, mut fault) = self.judge(&ended, &report, order.columns);
        let is_at_limit = matches!(row.trial.outcome, Outcome::MaxSeconds | Outcome::MaxMemory);
        let has_value = points.as_ref().is_some_and(|points| !points.is_empty());
        let mut of_checker = String::new();
        if let Some(transcript) = transcript
            && (row.trial.outcome == Outcome::Solved || is_at_limit && has_value)
        {
            match self.check(&prepared, transcript, order, &mut processes.launcher)? {
                None => return Ok(None),
                Some(Ok(checked)) => {
                    let value = points
                        .as_ref()
                        .and_then(|it| checked.metric(&it.objective.name).ok()?);
                    report.replace_by(checked);
                    (row, fault) = self.judge(&ended, &report, order.columns);
                    if let Some((points, value)) = points.as_mut().zip(value) {
                        let last = Point {
                            nanos: Some(ended.nanos.min(self.limit_nanos())),
                            steps: row.trial.steps,
                            evaluations: report.count(Metric::EVALUATIONS.name).ok().flatten(),
                            value,
                        };
                        points.curve.end_at(last, points.objective);
                    }
                }
                Some(Err(words)) => {
                    let text = format!(
                        "the checker refused trial {} of {}.\n{words}",
                        order.trial, self.label
                    );
                    (order.warn)("checker", text.trim_end().into());
                    (row.trial.outcome, row.solution) = (Outcome::Wrong, Solution::default());
                    (fault, of_checker) = (Some("its checker refused it".into()), words);
                }
            }
        }
        if let Some(points) = points {
            add_curve(&mut row, points, order.columns);
        }
        if let Some(fault) = fault {
            let (command, own) = (command(), excerpts.sections("its"));
            remarks.push(Remark::Log(format!(
                "{fault}\nIts command: {command}\n{own}{of_checker}"
            )));
        }
        if order.keeps_output {
            remarks.push(Remark::Output(excerpts.kept()));
        }
        row.remarks.extend(remarks);
        Ok(Some((row, ended)))
    }

    pub(super) fn check_started(&self, launch: &Launch, ended: &Ended) -> Result<()> {
        let Status::NotStarted(why) = &ended.status else {
            return Ok(());
        };
        let (name, word) = (&self.program.name, quoted(&launch.arguments[0]));
        Err(Error::Input(format!("{name}: cannot start {word}: {why}")))
    }

    fn limit_nanos(&self) -> u64 {
        (self.limits.max_seconds).map_or(u64::MAX, |seconds| (seconds * 1e9) as u64)
    }

    /// What makes the trial's seconds, or those of its points, less than the whole truth.
    fn remarks_on_time(
        &self,
        ended: &Ended,
        points: Option<&Points<'_>>,
        order: &Order<'_>,
    ) -> Vec<Remark> {
        let (mut remarks, trial, label) = (Vec::new(), order.trial, &self.label);
        if let Some(why) = ended.held_up() {
            (order.warn)("held up", format!("trial {trial} of {label}: {why}"));
        }
        let Some(points) = points else {
            return remarks;
        };
        let (name, is_at_limit) = (&points.objective.name, ended.status == Status::MaxSeconds);
        let unflushed = match points.is_empty() {
            true => is_at_limit.then(|| format!("met its limit without reporting {name}")),
            false => (points.all_came_at(ended.nanos))
                .then(|| format!("reported every {name} only as it ended")),
        };
        // On a busy machine, even points that were flushed can reach us together.
        let has_flushed =
            (self.program.has_flushed).fetch_or(points.were_flushed(), Ordering::Relaxed);
        if let Some(symptom) = unflushed.filter(|_| !has_flushed) {
            let text = format!(
                "trial {trial} of {label} {symptom}. A program must flush each such line: use `python -u`, call `fflush` in C, or put `stdbuf -oL` before the command"
            );
            (order.warn)("unflushed", text);
            remarks.push(Remark::Mark(Mark::Unflushed));
        }
        if is_at_limit && ended.overtime_nanos > PROMPT_NANOS.max(self.limit_nanos() / 10) {
            let text = format!(
                "trial {trial} of {label} worked on for {} after {ASKED_TO_END}, so no report will call that case best; at {ASKED_TO_END}, print the best answer so far and exit",
                time(ended.overtime_nanos as f64 / 1e9)
            );
            (order.warn)("overtime", text);
            remarks.push(Remark::Mark(Mark::Overtime));
        }
        remarks
    }
}

/// The objective's column gets the best point, not the last report. A wrong trial has neither.
fn add_curve(row: &mut Row, points: Points<'_>, columns: &Columns) {
    if row.trial.outcome != Outcome::Wrong {
        row.curve = points.curve.into_points();
    }
    if let Some(column) = columns.metric(&points.objective.name) {
        row.metrics[column] = row.curve.last().map(|point| point.value);
    }
}
