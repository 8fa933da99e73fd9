//! An outside program as an algorithm: a trial is one process, or one request to a worker.
//!
//! [`Invocation`] fills in a case's command, [`Launcher`] has a supervising process run it, and
//! [`Reading`] reads what it prints. Only `unix/` and `windows/` call the system, and the rest
//! knows either as `system`.

mod checker;
mod definition;
mod excerpt;
pub(crate) mod executable;
mod invocation;
mod launcher;
mod messages;
mod reading;
mod running;
mod seed;
mod service;
mod supervisor;
mod template;
mod temporary;
mod trials;
#[cfg(unix)]
#[allow(unsafe_code)]
mod unix;
mod verdict;
#[cfg(windows)]
#[allow(unsafe_code)]
mod windows;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(crate) use definition::Definition;
pub(crate) use excerpt::Excerpts;
pub(crate) use invocation::{Instance, Invocation};
pub(crate) use launcher::{Launcher, set_up_process};
pub(crate) use messages::{Chunk, Status, Stream};
pub(crate) use reading::{Reading, Report, Wanted};
pub(crate) use seed::{MOST_TRIALS, of as seed_of};
pub(crate) use template::Template;
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;
#[cfg(windows)]
pub(crate) use windows::on_ctrl_c;

use crate::algorithm::ProblemEntry;

/// What each trial fills in. Every other placeholder is the case's.
pub(crate) const OF_A_TRIAL: [&str; 3] = ["seed", "trial", "scratch"];

/// What any program may report, besides metrics.
pub(crate) const REPORTED: [&str; 5] = ["tries", "restarts", "steps", "solved", "solution"];

/// Slurm and systemd signal every process of a job, and a program may get its signal so much
/// sooner than lasvegas.
pub(crate) const SIGNAL_LAG: Duration = Duration::from_millis(500);

/// What a program gets at a limit, a second before it is killed.
const ASKED_TO_END: &str = if cfg!(windows) { "Ctrl-C" } else { "SIGTERM" };

/// What a supervisor finds after a wait.
pub(crate) struct Happened {
    /// lasvegas has gone, or has cancelled the work.
    must_stop: bool,
    has_child_ended: bool,
    /// Whether a read of stdout, and one of stderr, would return at once.
    is_readable: [bool; 2],
}

/// A `[[program]]`, or a `--command`.
#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) name: String,
    /// The folder that it runs in.
    pub(crate) dir: PathBuf,
    /// Its command is not empty.
    pub(crate) definition: Arc<Definition>,
    /// The problem that the definition names, and each of its patterns compiled.
    pub(crate) problem: Option<ProblemEntry>,
    pub(crate) patterns: Vec<(String, regex::bytes::Regex)>,
    /// Whether a worker's trial has been made again by a fresh one, which is done once in a run.
    pub(crate) is_tested_afresh: AtomicBool,
    /// Whether any trial has shown that it flushes its points.
    pub(crate) has_flushed: AtomicBool,
}

impl Program {
    /// With repeats, and with its checker's but for the one of [`Self::output_placeholder`].
    pub(crate) fn placeholders(&self) -> impl Iterator<Item = &str> {
        let output = self.output_placeholder();
        let of_checker = self
            .definition
            .check
            .iter()
            .flat_map(Template::placeholders);
        (self.own_placeholders()).chain(of_checker.filter(move |name| *name != output))
    }

    /// Those of its command and its input.
    pub(crate) fn own_placeholders(&self) -> impl Iterator<Item = &str> {
        let Definition { command, input, .. } = &*self.definition;
        (command.iter().chain([input])).flat_map(Template::placeholders)
    }

    /// What its checker calls the file of a trial's stdout. A parameter keeps its name.
    fn output_placeholder(&self) -> &'static str {
        match self.own_placeholders().any(|name| name == "output") {
            true => "output_",
            false => "output",
        }
    }

    pub(crate) fn uses(&self, placeholder: &str) -> bool {
        self.placeholders().any(|name| name == placeholder)
    }
}
