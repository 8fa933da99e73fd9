//! Messages and progress on stderr: a bar on a terminal, and a plain line now and then anywhere else.
//!
//! The Python package draws its own bar, since a notebook is no terminal. It sets [`WATCHED`], and
//! gets each update as a line. That is between the two of them, and no part of the manual.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output::say;
use crate::runner::{Listener, Progress};
use crate::text::{grouped, metric, time};

const WATCHED: &str = "LASVEGAS_WATCHED";
const BAR_STEPS: f64 = 1000.0;
/// Lines come less and less often, so that a week's run does not fill its log.
const FIRST_LINE: Duration = Duration::from_secs(2);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

/// Shows nothing until the first update, and leaves no bar behind.
pub(super) struct Meter {
    quiet: bool,
    is_watched: bool,
    started: Instant,
    next_line: Duration,
    bar: Option<ProgressBar>,
    /// The time and the tries of the last reading, and the rate then.
    reading: (f64, u64, f64),
}

impl Meter {
    pub(super) fn new(quiet: bool) -> Self {
        Self {
            quiet,
            is_watched: std::env::var_os(WATCHED).is_some() && !io::stderr().is_terminal(),
            started: Instant::now(),
            next_line: FIRST_LINE,
            bar: None,
            reading: (0.0, 0, 0.0),
        }
    }

    fn say(&self, message: String) {
        match &self.bar {
            Some(bar) => bar.suspend(|| say(message)),
            None => say(message),
        }
    }

    fn status(&mut self, progress: &Progress<'_>, now: f64) -> String {
        let (then, tries, _) = self.reading;
        if now - then >= 1.0 || tries == 0 {
            self.reading = (
                now,
                progress.tries,
                (progress.tries - tries) as f64 / (now - then),
            );
        }
        let mut status = match (grouped(progress.done), progress.total) {
            (done, 0) => format!("{done} {}", progress.unit),
            (done, total) => format!("{done} of {} {}", grouped(total), progress.unit),
        };
        if self.reading.2 > 0.0 {
            status += &format!(", {} tries/s", metric(self.reading.2));
        } else if progress.done > 0 {
            status += &format!(", {}/s", metric(progress.done as f64 / now));
        }
        if let Some(left) = progress.seconds_left {
            let how = if progress.seconds_guessed > 0.0 {
                "over"
            } else {
                "about"
            };
            status += &format!(", {how} {} left", time(left.max(0.1)));
        }
        status
    }
}

impl Listener for Meter {
    fn progress(&mut self, progress: &Progress<'_>) {
        let elapsed = self.started.elapsed();
        if self.quiet && !self.is_watched {
            return;
        }
        let spent = elapsed.as_secs_f64();
        let status = self.status(progress, spent);
        // Trials differ in length by many orders, so the bar measures time.
        let fraction = progress.seconds_left.map_or(0.0, |left| {
            spent / (spent + left + progress.seconds_guessed)
        });
        if self.is_watched {
            tell_watcher(&format!(
                "progress\t{fraction:.3}\t{}: {status}\n",
                progress.label
            ));
        } else if io::stderr().is_terminal() {
            let bar = self.bar.get_or_insert_with(new_bar);
            bar.set_prefix(progress.label.to_owned());
            bar.set_message(status);
            bar.set_position((fraction * BAR_STEPS) as u64);
        } else if elapsed >= self.next_line {
            self.next_line = elapsed + (elapsed / 2).clamp(FIRST_LINE, LONGEST_SILENCE);
            say(format!(
                "[{}] {}: {status}",
                time(elapsed.as_secs_f64()),
                progress.label
            ));
        }
    }

    fn note(&mut self, message: String) {
        if !self.quiet {
            self.say(message);
        }
    }

    fn warn(&mut self, message: String) {
        self.say(format!("warning: {message}"));
    }
}

/// If the watcher has been killed, the work stops as at Ctrl-C, and so frees its folder.
fn tell_watcher(line: &str) {
    if io::stderr().write_all(line.as_bytes()).is_err() {
        super::signals::interrupt();
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:20} {prefix}\n{wide_msg}");
    ProgressBar::new(BAR_STEPS as u64).with_style(style.expect("the template is valid"))
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
