//! A program's first process, the leader, and all that it starts.

use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, WAIT_OBJECT_0};
use windows_sys::Win32::System::Console::{CTRL_C_EVENT, GenerateConsoleCtrlEvent};
use windows_sys::Win32::System::Threading::{CREATE_SUSPENDED, WaitForSingleObject};

use super::job::Job;
use super::pipe::Pipe;
use crate::program::executable;
use crate::program::messages::{Launch, Signal, Status};

// `ResumeThread` needs the handle of the first thread, which the standard library keeps to itself.
windows_link::link!("ntdll.dll" "system" fn NtResumeProcess(process: HANDLE) -> NTSTATUS);

/// The exit codes from here up are those with which Windows ends a process after a fault.
const FIRST_FAULT: u32 = 0xC000_0000;

pub(crate) struct Family {
    job: Job,
    /// Until it has exited.
    leader: Option<Child>,
    /// Whether the job counts time and memory, as it does on Windows. Under Wine it does not, so
    /// there both stay unknown, and `max_memory` goes by the memory that was seen.
    is_counted: bool,
    peak_bytes: u64,
}

impl Family {
    /// An `Err` names the cause and the remedy.
    pub(crate) fn command(launch: &Launch) -> Result<Command, String> {
        let (word, arguments) = (&launch.arguments[0], &launch.arguments[1..]);
        // Left to itself, Windows would look in other folders first, and not from the program's.
        let file = executable::find(word, Path::new(&launch.dir))?;
        executable::check_arguments(&file, arguments)?;
        let mut command = Command::new(std::path::absolute(&file).unwrap_or(file));
        for argument in arguments {
            // Each program splits its own command line. Those of MinGW, Cygwin and Java also act on
            // these characters outside quotation marks, which only white space would bring.
            let is_pattern = argument.contains(['*', '?', '[', '{', '\'']);
            if is_pattern && !argument.contains('"') && !argument.ends_with('\\') {
                command.raw_arg(format!("\"{argument}\""));
            } else {
                command.arg(argument);
            }
        }
        Ok(command)
    }

    /// Returns its stdout and its stderr too.
    pub(crate) fn start(mut command: Command) -> io::Result<(Self, [Option<Pipe>; 2])> {
        let ((out, its_out), (err, its_err)) = (Pipe::for_program()?, Pipe::for_program()?);
        let job = Job::new()?;
        // It must not run before it is in the job, or a child of its own might not be.
        command.stdout(its_out).stderr(its_err);
        let mut leader = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        let resume = || {
            // SAFETY: the handle is open.
            match unsafe { NtResumeProcess(leader.as_raw_handle()) } {
                0.. => Ok(()),
                status => Err(io::Error::other(format!("Windows status {status:#X}"))),
            }
        };
        if let Err(error) = job.add(leader.as_raw_handle()).and_then(|()| resume()) {
            let _ = leader.kill();
            return Err(error);
        }
        let family = Self {
            job,
            leader: Some(leader),
            is_counted: false,
            peak_bytes: 0,
        };
        Ok((family, [Some(out), Some(err)]))
    }

    pub(super) fn leader_handle(&self) -> Option<RawHandle> {
        self.leader.as_ref().map(Child::as_raw_handle)
    }

    /// Whether [`Self::reap`] has something to tell.
    pub(super) fn has_leader_ended(&self) -> bool {
        // SAFETY: the handle is open.
        let has_ended = |handle| unsafe { WaitForSingleObject(handle, 0) } == WAIT_OBJECT_0;
        self.leader_handle().is_some_and(has_ended)
    }

    /// Returns how the leader ended, if it has since the last call.
    pub(crate) fn reap(&mut self) -> Option<Status> {
        self.note_job_peak();
        let code = self.leader.as_mut()?.try_wait().ok()??.code()?;
        self.leader = None;
        self.note_job_peak();
        Some(match code as u32 {
            FIRST_FAULT.. => Status::Signal(Signal(code)),
            _ => Status::Exit(code),
        })
    }

    /// Whether any process is left, after a call of [`Self::reap`].
    pub(crate) fn is_left(&mut self) -> bool {
        self.leader.is_some() || self.job.has_processes()
    }

    /// Whether the end of a process that has outlived the leader wakes the supervisor.
    pub(crate) fn is_each_end_told(&self) -> bool {
        false
    }

    /// Notes the memory in use, and returns the CPU time so far.
    pub(crate) fn look(&mut self) -> Option<Duration> {
        self.note_peak();
        self.cpu_time()
    }

    /// The job has counted a worker's processes from their start.
    pub(crate) fn meter_worker(&mut self) {}

    /// Of a living worker.
    pub(crate) fn cpu_time_so_far(&mut self) -> Option<Duration> {
        self.cpu_time()
    }

    /// Notes the peak memory of living processes.
    pub(crate) fn note_peak(&mut self) {
        self.note_job_peak();
        if !self.is_counted {
            self.peak_bytes = self.peak_bytes.max(self.job.committed_bytes());
        }
    }

    fn note_job_peak(&mut self) {
        let peak = self.job.peak_bytes();
        self.is_counted |= peak > 0;
        self.peak_bytes = self.peak_bytes.max(peak);
    }

    /// The most memory that it is known to have used.
    pub(crate) fn least_peak_bytes(&self) -> u64 {
        self.peak_bytes
    }

    /// The same, if no peak can have been missed.
    pub(crate) fn peak_bytes(&self) -> Option<u64> {
        self.is_counted.then_some(self.peak_bytes)
    }

    /// Of all its processes.
    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        self.is_counted.then(|| self.job.cpu_time())
    }

    /// Sends Ctrl-C to all that share the supervisor's console.
    pub(crate) fn ask_to_end(&mut self) {
        // SAFETY: the call takes no pointer. If it fails, they are killed a second later.
        unsafe { GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) };
    }

    pub(crate) fn kill(&self) {
        self.job.kill();
    }

    /// Kills any that were only being started at the last call.
    pub(crate) fn kill_strays(&self) {
        self.job.kill();
    }
}
