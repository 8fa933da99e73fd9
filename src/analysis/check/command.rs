//! A sample from a program that knows nothing of lasvegas: a run is a trial.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Check;
use super::rows::SampleRows;
use super::runs::{Run, Sentences, run_counts};
use super::submission::{AT_LIMIT, Submission};
use crate::algorithm::Limits;
use crate::error::{Error, Result};
use crate::experiment::Case;
use crate::pool::{locked, with_pool};
use crate::program::{
    Chunk, Excerpts, Invocation, Launcher, OF_A_TRIAL, Program, Reading, Status, Wanted,
};
use crate::runner::{Listener, Progress};

use crate::text::quoted;

/// Rayon's threads look for work at each other, so a pool of thousands would be slow.
const MOST_THREADS: usize = 256;

/// The programs of one check, and how they are run.
pub(crate) struct Commands {
    pub(crate) all: Vec<Command>,
    pub(crate) runs: u64,
    /// The least time between two starts of one program.
    pub(crate) spacing: Duration,
    pub(crate) takes_any_exit_code: bool,
}

pub(crate) struct Command {
    invocation: Invocation,
    last_start: Mutex<Option<Instant>>,
    /// The first run that fails ends its program's: the others, being the shorter, would mislead.
    has_failed: AtomicBool,
}

impl Commands {
    /// Runs the commands. Each gives a submission, or the reason why it has none.
    pub(super) fn submissions(
        &self,
        check: &Check<'_>,
        listener: &mut dyn Listener,
    ) -> Result<Vec<Result<Submission>>> {
        // Programs that must wait take turns, so that all of them wait at once.
        let together = if self.spacing.is_zero() {
            1
        } else {
            self.all.len().max(1)
        };
        let mut submissions = Vec::new();
        for commands in self.all.chunks(together) {
            let earlier = submissions.len() as u64 * self.runs;
            let runs = self.all_runs(commands, check, &mut |command, done| {
                listener.progress(&Progress {
                    label: command.name(),
                    unit: "runs",
                    done: earlier + done,
                    total: self.all.len() as u64 * self.runs,
                    ..Progress::default()
                });
            })?;
            for (command, runs) in commands.iter().zip(runs) {
                submissions.push(runs.and_then(|runs| command.submission(runs, check, listener)));
            }
        }
        Ok(submissions)
    }

    /// For each of these commands, its runs in order, or its first failure.
    fn all_runs(
        &self,
        commands: &[Command],
        check: &Check<'_>,
        progress: &mut dyn FnMut(&Command, u64),
    ) -> Result<Vec<Result<Vec<Finished>>>> {
        let (send, receive) = mpsc::channel();
        let starts =
            (0..self.runs).flat_map(|trial| (0..commands.len()).map(move |at| (at, trial)));
        let starts = starts.filter(|&(at, _)| !commands[at].has_failed.load(Ordering::SeqCst));
        let work = move |launcher: &mut Launcher, (at, trial): (usize, u64)| {
            let run = commands[at].run(self, launcher, check, trial);
            commands[at]
                .has_failed
                .fetch_or(run.is_err(), Ordering::SeqCst);
            let _ = send.send((at, trial, run));
        };
        let threads =
            (check.runner.threads.min(MOST_THREADS)).min(self.runs as usize * commands.len());
        let mut made = with_pool(threads, |pool| {
            pool.in_place_scope(|scope| {
                scope.spawn(|_| starts.par_bridge().for_each_init(Launcher::default, work));
                let counted = (1..)
                    .zip(receive)
                    .inspect(|(done, (at, ..))| progress(&commands[*at], *done));
                Vec::from_iter(counted.map(|(_, run)| run))
            })
        })?;
        made.sort_by_key(|&(_, trial, _)| trial);
        let mut runs = Vec::from_iter(commands.iter().map(|_| Vec::new()));
        made.into_iter().for_each(|(at, _, run)| runs[at].push(run));
        Ok(runs.into_iter().map(Result::from_iter).collect())
    }
}

/// A run, and what to tell the user if our reading held it up.
type Finished = (Run, Option<String>);

impl Command {
    /// `{n}` and the limits are those of the cases, where they agree.
    pub(crate) fn new(program: Program, cases: &[Case], max_seconds: f64) -> Result<Self> {
        let first = &cases[0];
        let is_filled = |name: &&str| {
            let value = |case: &Case| match *name {
                "n" => Some(case.n as u64),
                "max_tries" => case.limits.max_tries,
                "max_steps" => case.limits.max_steps,
                _ => OF_A_TRIAL.contains(name).then_some(0),
            };
            value(first).is_some() && cases.iter().all(|case| value(case) == value(first))
        };
        if let Some(name) = program.placeholders().find(|name| !is_filled(name)) {
            return Err(Error::Input(format!(
                "--command: the cases give {{{name}}} no one value; write the value itself, or {{{{ and }}}} for braces"
            )));
        }
        let invocation = Invocation {
            label: program.name.clone(),
            identity: program.name.clone(),
            program: Arc::new(program),
            n: Some(first.n),
            limits: Limits {
                max_seconds: Some(max_seconds),
                ..first.limits
            },
            parameters: Default::default(),
            instance: None,
            files: Default::default(),
        };
        Ok(Self {
            invocation,
            last_start: Mutex::default(),
            has_failed: false.into(),
        })
    }

    pub(super) fn name(&self) -> &str {
        &self.invocation.label
    }

    fn submission(
        &self,
        runs: Vec<Finished>,
        check: &Check<'_>,
        listener: &mut dyn Listener,
    ) -> Result<Submission> {
        let (runs, delays): (Vec<Run>, Vec<_>) = runs.into_iter().unzip();
        if let Some(why) = delays.into_iter().flatten().next() {
            listener.note(format!("{}: {why}", self.name()));
        }
        let found = run_counts(&runs, &check.selection).map_err(|cause| self.error(&cause))?;
        listener.note(format!("{}: {}", self.name(), found.reading));
        if follows_a_clock(&found.counts) {
            return Err(self.error(
                "runs that start together print the same count, so its seed is the clock; add --spacing 1, or seed it from the system or with {seed}",
            ));
        }
        let mut rows = SampleRows::default();
        for (run, count) in runs.iter().zip(found.counts) {
            rows.push(
                count.unwrap_or(AT_LIMIT),
                count.is_some() && !run.gave_up,
                None,
            );
        }
        let has_outcome = rows.solved.contains(&false);
        Submission::new(
            self.name().to_owned().into(),
            (found.counted, has_outcome),
            rows,
            check.cases,
            listener,
        )
        .map_err(|(_, why)| why)
    }

    fn error(&self, cause: &str) -> Error {
        Error::Input(format!("{}: {cause}", self.name()))
    }

    fn wait_for_turn(&self, spacing: Duration) {
        let mut last_start = locked(&self.last_start);
        if let Some(last) = *last_start {
            std::thread::sleep(spacing.saturating_sub(last.elapsed()));
        }
        *last_start = Some(Instant::now());
    }

    fn run(
        &self,
        how: &Commands,
        launcher: &mut Launcher,
        check: &Check<'_>,
        trial: u64,
    ) -> Result<Finished> {
        self.invocation.check_exists()?;
        let prepared = self.invocation.prepare(check.seed, trial)?;
        let (mut sentences, mut excerpts) =
            (Sentences::new(&check.selection), Excerpts::new(false));
        let mut read = |line: &[u8]| sentences.line(line);
        let wanted = Wanted {
            keys: vec!["tries", "restarts", "steps", "solved", "solution"],
            ..Wanted::default()
        };
        let mut reading = Reading::new(wanted).showing_lines_to(&mut read);
        let mut take = |chunk: &Chunk| {
            excerpts.push(chunk);
            reading.push(chunk);
        };
        self.wait_for_turn(how.spacing);
        let ended = launcher.run(&prepared.launch(), &mut take, &check.runner.cancel)?;
        let ended = ended.ok_or_else(|| self.error("it was cancelled"))?;
        let report = reading.report(true);
        let run = sentences.finish(&report);
        let is_expected = |code| how.takes_any_exit_code || code == 0 || code == 1 && run.gave_up;
        let cause = match (&ended.status, report.fault) {
            (Status::Exit(code), _) if !is_expected(*code) => format!(
                "exited with {code}; mend the program, answer its prompts with --input, or add --any-exit-code if that code means nothing"
            ),
            (Status::Exit(_), Some(why)) => format!("cannot be read: {why}"),
            (Status::Exit(_), None) if run.is_silent() => {
                "printed no count; say where it is with --pattern".into()
            }
            (Status::Exit(_), None) => return Ok((run, ended.held_up())),
            (Status::Signal(signal), _) => {
                format!("was ended by signal {signal}; mend the program")
            }
            (Status::MaxSeconds | Status::MaxMemory, _) => match ended.held_up() {
                Some(why) => format!("did not end in time, but {why}, or raise --max-seconds"),
                None => "did not end in time; raise --max-seconds, or mend the program".into(),
            },
            (Status::NotStarted(why), _) => format!("could not start: {why}"),
            (Status::Ready | Status::Gone | Status::OutOfStep, _) => {
                unreachable!("it is no worker")
            }
        };
        let [out, err] = excerpts.ends();
        let last = [err, out].into_iter().find_map(|text| {
            text.lines()
                .rfind(|line| !line.trim().is_empty())
                .map(|line| quoted(line.trim()))
        });
        let last = last.map(|line| format!(". Its last line is {line}"));
        Err(self.error(&format!(
            "run {} {cause}{}",
            trial + 1,
            last.unwrap_or_default()
        )))
    }
}

/// Whether equal counts stand together far more than they would in a random order.
fn follows_a_clock(counts: &[Option<u64>]) -> bool {
    let mut sorted = counts.to_vec();
    sorted.sort_unstable();
    let unequal_pairs = sorted
        .chunk_by(PartialEq::eq)
        .map(|same| same.len() * (counts.len() - same.len()));
    let expected = unequal_pairs.sum::<usize>() / counts.len();
    let changes = counts.windows(2).filter(|two| two[0] != two[1]).count();
    changes > 0 && 4 * changes < expected.saturating_sub(2)
}

#[cfg(test)]
mod tests {
    use super::follows_a_clock;

    #[test]
    fn counts_in_blocks_follow_a_clock_and_mixed_ones_do_not() {
        let counts = |count: fn(u64) -> u64| Vec::from_iter((0..100).map(|run| Some(count(run))));
        assert!(follows_a_clock(&counts(|run| run / 30)));
        assert!(!follows_a_clock(&counts(|run| run * run % 7)));
        assert!(!follows_a_clock(&counts(|run| u64::from(run > 97))));
    }
}
