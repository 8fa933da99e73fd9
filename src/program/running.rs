//! A program that a supervisor has started, and what is known of it so far.

use std::io::{self, Seek, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::messages::{Ended, Kind, Launch, Moment, Status};
use super::service::Service;
use super::system::{Family, Output, remedy};
use super::temporary::why_unwritable;

/// A process that outlasts a kill so long is stuck in the kernel, or is another user's.
const LONGEST_DYING: Duration = Duration::from_secs(10);
/// A wait for lasvegas does not count toward a limit, up to this or the limit itself if that is
/// more. A program that floods its output for ever must still be stopped.
const MOST_EXCUSED: Duration = Duration::from_secs(10);

pub(super) struct Running {
    pub(super) family: Family,
    started: Instant,
    pub(super) limit: Duration,
    /// Its stdout and its stderr, until they end.
    pub(super) pipes: [Option<Output>; 2],
    /// The first reason for its end, and when that came.
    pub(super) end: Option<(Status, Duration)>,
    /// When it was asked to end, at a limit.
    pub(super) stopped: Option<Instant>,
    pub(super) is_over: bool,
    /// For lasvegas to take its output.
    pub(super) waited: Duration,
    pub(super) met_suspension: bool,
    pub(super) overtime: Duration,
    /// Whether its first process has.
    pub(super) has_exited: bool,
    /// Of a worker, whose other fields start afresh with each trial.
    pub(super) service: Option<Service>,
    /// A worker's CPU time at the start of its trial, and at its end.
    cpu_times: [Option<Duration>; 2],
}

impl Running {
    /// An `Err` names the cause and the remedy.
    pub(super) fn start(launch: &Launch) -> Result<Self, String> {
        let mut command = Family::command(launch)?;
        command.current_dir(&launch.dir);
        let mut service = None;
        if launch.kind == Kind::Worker {
            let (new, stdin) = Service::new().map_err(|why| format!("{why}; {}", remedy(&why)))?;
            command.env_remove("LASVEGAS_SEED").stdin(stdin);
            service = Some(new);
        } else {
            let unwritable = |why| format!("for its input, lasvegas {}", why_unwritable(&why));
            command.env("LASVEGAS_SEED", launch.seed.to_string());
            command.stdin(input(&launch.input).map_err(unwritable)?);
        }
        let started = Instant::now();
        let (family, pipes) =
            Family::start(command).map_err(|why| format!("{why}; {}", remedy(&why)))?;
        Ok(Self {
            family,
            started,
            limit: (launch.max_seconds).map_or(Duration::MAX, Duration::from_secs_f64),
            pipes,
            end: None,
            stopped: None,
            is_over: false,
            waited: Duration::ZERO,
            met_suspension: false,
            overtime: Duration::ZERO,
            has_exited: false,
            service,
            cpu_times: [None; 2],
        })
    }

    /// Begins a worker's trial.
    pub(super) fn request(&mut self, launch: &Launch) -> io::Result<()> {
        let service = self.service.as_mut().expect("only a worker gets requests");
        self.limit = (launch.max_seconds).map_or(Duration::MAX, Duration::from_secs_f64);
        (self.end, self.is_over) = (None, false);
        (self.waited, self.met_suspension) = (Duration::ZERO, false);
        self.cpu_times = [self.family.cpu_time_so_far(), None];
        self.started = Instant::now();
        service.request(&launch.input)
    }

    /// Ends a worker's trial, or its start, unless a limit has ended that. It may have exited since.
    pub(super) fn become_ready(&mut self) {
        let time = self.end.as_ref().map_or_else(|| self.clock(), |end| end.1);
        if self.stopped.is_none() {
            (self.end, self.is_over) = (Some((Status::Ready, time)), true);
            self.cpu_times[1] = self.family.cpu_time_so_far().filter(|_| !self.has_exited);
            self.family.note_peak();
        }
    }

    fn excused(&self) -> Duration {
        self.waited.min(self.limit.max(MOST_EXCUSED))
    }

    /// Its own time so far.
    pub(super) fn clock(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.excused())
    }

    /// For output that has just come.
    pub(super) fn moment(&self) -> Moment {
        let time = self.end.as_ref().map_or_else(|| self.clock(), |end| end.1);
        Moment {
            nanos: time.min(self.limit).as_nanos() as u64,
            is_late: self.stopped.is_some(),
        }
    }

    /// Asks all its processes to end, unless it has ended.
    pub(super) fn stop(&mut self, limit: Status) {
        if self.end.is_none() {
            (self.end, self.stopped) = (Some((limit, self.clock())), Some(Instant::now()));
            if let Some(service) = &mut self.service {
                self.cpu_times[1] = self.family.cpu_time_so_far();
                service.input.close();
            }
            self.family.ask_to_end();
        }
    }

    /// Accounts for the processes that have ended. Returns whether any is left.
    pub(super) fn reap(&mut self) -> bool {
        if let Some(status) = self.family.reap() {
            self.has_exited = true;
            if self.end.is_none() {
                (self.end, self.is_over) = (Some((status, self.clock())), true);
            }
        }
        let is_left = self.family.is_left();
        self.is_over |= !is_left;
        is_left
    }

    pub(super) fn end_everything(&mut self) {
        self.family.kill();
        let dying = Instant::now();
        while self.reap() && dying.elapsed() < LONGEST_DYING {
            self.family.kill_strays();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub(super) fn has_passed(&self, max_memory: Option<u64>) -> bool {
        max_memory.is_some_and(|most| self.family.least_peak_bytes() > most)
    }

    /// Once it has exited, met a limit or become ready.
    pub(super) fn ended(&self, max_memory: Option<u64>) -> Ended {
        let (status, time) = self.end.clone().expect("it has exited or met a limit");
        // A program that ended before its excess was seen is past the limit all the same.
        let status = match status {
            Status::MaxSeconds | Status::MaxMemory => status,
            _ if time > self.limit => Status::MaxSeconds,
            _ if self.has_passed(max_memory) => Status::MaxMemory,
            _ => status,
        };
        let cpu_time = match self.cpu_times {
            _ if self.service.is_none() => self.family.cpu_time(),
            [Some(start), end] => {
                let end = end.or_else(|| self.family.cpu_time());
                end.map(|end| end.saturating_sub(start))
            }
            [None, _] => None,
        };
        Ended {
            status,
            nanos: time.as_nanos() as u64,
            cpu_micros: cpu_time.map(|time| time.as_micros() as u64),
            peak_bytes: self.family.peak_bytes(),
            waited_nanos: self.waited.as_nanos() as u64,
            excused_nanos: self.excused().as_nanos() as u64,
            met_suspension: self.met_suspension,
            overtime_nanos: self.overtime.as_nanos() as u64,
        }
    }
}

/// Unlike a pipe, a file takes any amount without a reader.
fn input(text: &str) -> io::Result<Stdio> {
    if text.is_empty() {
        return Ok(Stdio::null());
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file.into())
}
