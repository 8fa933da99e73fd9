//! A program's first process, the leader, and all that it starts.
//!
//! On Linux the supervisor adopts every orphan, so it waits for each process itself, and gets the
//! figures of all. Elsewhere an orphan goes to the system's first process, and its figures with
//! it. There the family is the leader's session, and a trial that may have had an orphan has none.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{self, Pid, Signal};

use super::Process;
#[cfg(target_os = "macos")]
use super::libproc::in_session;
#[cfg(not(target_os = "macos"))]
use super::proc::in_session;
use super::proc::{Meter, descendants};
use crate::program::messages::{self, Launch, Status};

/// Whether every orphaned descendant becomes a child of this process, so that none can hide,
/// whatever group or session it moves to. Linux can do that, unless a sandbox forbids it.
static ADOPTS_ORPHANS: LazyLock<bool> = LazyLock::new(|| {
    #[cfg(target_os = "linux")]
    return process::set_child_subreaper(Some(process::getpid()))
        .and_then(|()| process::child_subreaper())
        .is_ok_and(|reaper| reaper.is_some());
    #[cfg(not(target_os = "linux"))]
    false
});

pub(crate) struct Family {
    /// Its number is also that of its session and its group.
    leader: i32,
    has_children: bool,
    /// Whether a process may have ended without its figures reaching the supervisor.
    has_lost_figures: bool,
    /// Of the processes that have ended.
    cpu_time: Duration,
    peak_bytes: u64,
    /// Of a worker's processes, as they were when it was first ready. `None` for any other program.
    meters: Option<Vec<Meter>>,
}

impl Family {
    /// The program is to lead a session of its own: one group to signal, and no terminal to wait on.
    pub(crate) fn command(launch: &Launch) -> Result<Command, String> {
        LazyLock::force(&ADOPTS_ORPHANS);
        let mut command = Command::new(&launch.arguments[0]);
        command.args(&launch.arguments[1..]);
        // A hook also makes the standard library fork. With `vfork`, the child's peak memory would
        // count this executable's pages too.
        let hook = || {
            process::setsid()?;
            // The supervisor has one thread, so this signal comes only if it is killed.
            #[cfg(target_os = "linux")]
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            Ok(())
        };
        // SAFETY: between fork and exec the hook only makes system calls; it neither allocates nor locks.
        unsafe { command.pre_exec(hook) };
        Ok(command)
    }

    /// Returns its stdout and its stderr too.
    pub(crate) fn start(mut command: Command) -> io::Result<(Self, [Option<File>; 2])> {
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.spawn()?;
        let family = Self {
            leader: child.id() as i32,
            has_children: true,
            has_lost_figures: false,
            cpu_time: Duration::ZERO,
            peak_bytes: 0,
            meters: None,
        };
        let pipes = [
            child.stdout.map(OwnedFd::from),
            child.stderr.map(OwnedFd::from),
        ];
        Ok((family, pipes.map(|pipe| pipe.map(File::from))))
    }

    /// Accounts for the children that have ended. Returns how the leader ended, if it is among them.
    pub(crate) fn reap(&mut self) -> Option<Status> {
        let mut of_leader = None;
        loop {
            let mut status = 0;
            // SAFETY: `rusage` holds only integers, so zeros are a valid one. Both pointers are to
            // locals that outlive the call.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                let pid = libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage);
                (pid, usage)
            };
            if pid <= 0 {
                // With WNOHANG, no signal interrupts the call: the only failure is ECHILD.
                self.has_children = pid == 0;
                return of_leader;
            }
            // A child's figures cover the descendants that it has waited for.
            for time in [usage.ru_utime, usage.ru_stime] {
                self.cpu_time += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            // Apple counts bytes, and all others kilobytes.
            let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
            self.peak_bytes = self.peak_bytes.max(usage.ru_maxrss as u64 * unit);
            if pid == self.leader {
                let status = ExitStatus::from_raw(status);
                let signal = Status::Signal(messages::Signal(status.signal().unwrap_or(0)));
                of_leader = Some(status.code().map_or(signal, Status::Exit));
            }
        }
    }

    /// Whether any process is left, after a call of [`Self::reap`].
    pub(crate) fn is_left(&mut self) -> bool {
        if self.has_children || *ADOPTS_ORPHANS {
            return self.has_children;
        }
        let has_orphans = match in_session(self.leader) {
            Some(members) => !members.is_empty(),
            None => Pid::from_raw(self.leader)
                .is_some_and(|group| process::test_kill_process_group(group).is_ok()),
        };
        self.has_lost_figures |= has_orphans;
        has_orphans
    }

    /// Whether the end of a process that has outlived the leader wakes the supervisor.
    pub(crate) fn is_each_end_told(&self) -> bool {
        *ADOPTS_ORPHANS
    }

    fn members(&self) -> Vec<Process> {
        match *ADOPTS_ORPHANS {
            true => descendants(),
            false => in_session(self.leader).unwrap_or_default(),
        }
    }

    /// Notes the memory in use, and returns the CPU time of the living processes, if it finds any.
    pub(crate) fn look(&mut self) -> Option<Duration> {
        let members = self.members();
        let resident = members.iter().map(|it| it.resident_bytes).sum();
        self.peak_bytes = self.peak_bytes.max(resident);
        let is_orphan = |one: &Process| {
            one.pid != self.leader && !members.iter().any(|other| other.pid == one.parent)
        };
        self.has_lost_figures |= !*ADOPTS_ORPHANS && members.iter().any(is_orphan);
        members.iter().map(|it| it.cpu_time).reduce(|a, b| a + b)
    }

    /// Once a worker is first ready. A worker behind a script is several processes.
    pub(crate) fn meter_worker(&mut self) {
        self.meters = Some(self.members().iter().filter_map(Meter::of).collect());
    }

    /// Of a living worker. `None` where the system has no clock for another process.
    pub(crate) fn cpu_time_so_far(&mut self) -> Option<Duration> {
        let meters = self.meters.iter_mut().flatten();
        meters.map(Meter::cpu_time).reduce(|a, b| a + b)
    }

    /// Notes a living worker's peak memory.
    pub(crate) fn note_peak(&mut self) {
        let peaks = self.meters.iter().flatten().filter_map(Meter::peak_bytes);
        self.peak_bytes = peaks.fold(self.peak_bytes, u64::max);
    }

    /// The most memory that it is known to have used.
    pub(crate) fn least_peak_bytes(&self) -> u64 {
        self.peak_bytes
    }

    /// The same, if no process and no peak can have been missed.
    pub(crate) fn peak_bytes(&self) -> Option<u64> {
        let is_unmetered = self.has_children && self.meters.as_ref().is_some_and(Vec::is_empty);
        (self.peak_bytes > 0 && !self.has_lost_figures && !is_unmetered).then_some(self.peak_bytes)
    }

    /// Of all its processes, once they have ended.
    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        (!self.has_lost_figures).then_some(self.cpu_time)
    }

    /// Sends SIGTERM to all.
    pub(crate) fn ask_to_end(&mut self) {
        if !*ADOPTS_ORPHANS {
            // A parent may die of the signal before its child, which may then end unseen.
            let is_alone = in_session(self.leader)
                .is_some_and(|members| members.iter().all(|it| it.pid == self.leader));
            self.has_lost_figures |= !is_alone;
        }
        self.signal_all(Signal::TERM);
    }

    /// Sends SIGKILL to the leader's group, which is quick and usually reaches all.
    pub(crate) fn kill(&self) {
        self.signal_group(Signal::KILL);
    }

    /// Sends SIGKILL to those that have left the group too.
    pub(crate) fn kill_strays(&self) {
        self.signal_all(Signal::KILL);
    }

    /// A failure means that nobody is left in the group.
    fn signal_group(&self, signal: Signal) {
        let _ = Pid::from_raw(self.leader).map(|group| process::kill_process_group(group, signal));
    }

    fn signal_all(&self, signal: Signal) {
        self.signal_group(signal);
        for stray in self.members().iter().filter(|it| it.group != self.leader) {
            let _ = Pid::from_raw(stray.pid).map(|pid| process::kill_process(pid, signal));
        }
    }
}
