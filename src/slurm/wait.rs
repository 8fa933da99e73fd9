//! Waits for a folder's jobs, with few questions: every one is work for the whole cluster's controller.

use std::time::{Duration, Instant, SystemTime};

use super::client::{self, JobId};
use super::folder::JobFolder;
use super::queue;
use crate::error::{Error, Result};
use crate::experiment::Plan;

const FIRST_PAUSE: Duration = Duration::from_secs(4);
/// Once the merge has been seen to write, the end is near.
const PAUSE_AFTER_MERGE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const LONGEST_OUTAGE: Duration = Duration::from_secs(30 * 60);
/// Between looks at the folder, which cost the controller nothing.
const GLANCE: Duration = Duration::from_secs(1);

/// What a wait depends on, so that a test can pass hours in no time.
trait World {
    /// Returns early, with true, if the merge has written its summary.
    fn pause(&mut self, longest: Duration) -> bool;
    fn has_live_jobs(&mut self) -> Result<bool>;
    fn is_merged(&mut self) -> bool;
}

fn wait(world: &mut impl World, mut note: impl FnMut(String)) -> Result<()> {
    let (mut pause, mut outage) = (FIRST_PAUSE, None);
    loop {
        let (paused, merge_wrote) = (pause, world.pause(pause));
        pause = match merge_wrote {
            true => PAUSE_AFTER_MERGE,
            false => LONGEST_PAUSE.min(pause * 2),
        };
        outage = match (world.has_live_jobs(), outage) {
            (Ok(false), _) => return Ok(()),
            (Ok(true), _) => None,
            (Err(_), _) if !merge_wrote && world.is_merged() => return Ok(()),
            (Err(_), None) => {
                let minutes = LONGEST_OUTAGE.as_secs() / 60;
                note(format!(
                    "Slurm does not answer; waiting up to {minutes} minutes for it"
                ));
                Some(Duration::ZERO)
            }
            (Err(error), Some(outage)) if outage + paused >= LONGEST_OUTAGE => {
                return Err(Error::Failure(format!(
                    "gave up waiting, but the jobs go on, and --force would delete what they finish\n{error}"
                )));
            }
            (Err(_), Some(outage)) => Some(outage + paused),
        };
    }
}

/// Make it before the jobs, so that it notices even a merge that is over at once.
pub(crate) struct JobWatch<'a> {
    folder: &'a JobFolder,
    plan: &'a Plan,
    jobs: Vec<JobId>,
    summary: Option<SystemTime>,
}

fn summary_written(folder: &JobFolder) -> Option<SystemTime> {
    let summary = folder.out.join("summary.csv").metadata().ok()?;
    summary.modified().ok()
}

impl<'a> JobWatch<'a> {
    pub(crate) fn new(folder: &'a JobFolder, plan: &'a Plan) -> Self {
        Self {
            folder,
            plan,
            jobs: Vec::new(),
            summary: summary_written(folder),
        }
    }

    pub(crate) fn until_ended(mut self, jobs: Vec<JobId>, note: impl FnMut(String)) -> Result<()> {
        self.jobs = jobs;
        wait(&mut self, note)
    }
}

impl World for JobWatch<'_> {
    fn pause(&mut self, longest: Duration) -> bool {
        let started = Instant::now();
        while started.elapsed() < longest {
            std::thread::sleep(GLANCE);
            let written = summary_written(self.folder);
            if written.is_some() && written != self.summary {
                self.summary = written;
                return true;
            }
        }
        false
    }

    fn has_live_jobs(&mut self) -> Result<bool> {
        let live = queue::live(self.folder, client::cluster_of(&self.jobs), &self.jobs)?;
        // Others are those of a later command.
        let is_awaited = |job: &JobId| self.jobs.iter().any(|own| own.number == job.number);
        Ok(live.jobs.iter().any(is_awaited))
    }

    fn is_merged(&mut self) -> bool {
        self.folder.is_done(self.plan, false).unwrap_or(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its times are in seconds.
    struct Simulated {
        now: u64,
        jobs_end: u64,
        is_down: fn(u64) -> bool,
        questions: Vec<u64>,
    }

    impl World for Simulated {
        fn pause(&mut self, longest: Duration) -> bool {
            self.now += longest.as_secs();
            false
        }

        fn has_live_jobs(&mut self) -> Result<bool> {
            self.questions.push(self.now);
            match (self.is_down)(self.now) {
                true => Err(Error::Failure("down".to_owned())),
                false => Ok(self.now < self.jobs_end),
            }
        }

        fn is_merged(&mut self) -> bool {
            self.now >= self.jobs_end
        }
    }

    /// The times of the questions, the number of notes, and how the wait ended.
    fn simulate(jobs_end: u64, is_down: fn(u64) -> bool) -> (Vec<u64>, usize, Result<()>) {
        let mut world = Simulated {
            now: 0,
            jobs_end,
            is_down,
            questions: Vec::new(),
        };
        let mut notes = 0;
        let end = wait(&mut world, |_| notes += 1);
        (world.questions, notes, end)
    }

    #[test]
    fn the_controller_is_soon_asked_only_once_a_minute() {
        let (questions, notes, end) = simulate(200, |_| false);
        assert_eq!(questions, [4, 12, 28, 60, 120, 180, 240]);
        assert!(notes == 0 && end.is_ok());
    }

    #[test]
    fn outages_are_outlasted_and_do_not_add_up() {
        let (questions, notes, end) = simulate(3 * 3600, |now| now % 3600 < 25 * 60);
        assert_eq!(questions.last(), Some(&(3 * 3600)));
        assert!(notes == 3 && end.is_ok());
    }

    #[test]
    fn a_controller_that_stays_down_ends_the_wait() {
        let (questions, _, end) = simulate(u64::MAX, |_| true);
        assert_eq!(questions.last(), Some(&(31 * 60)));
        assert_eq!(end.unwrap_err().exit_code(), 3);
    }
}
