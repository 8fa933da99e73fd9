//! How lasvegas and its supervisors start, and what they do about signals.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGKILL, SIGPIPE, SIGTERM};

use super::Channel;
use crate::program::messages::{SUPERVISE, Signal, Status};

/// Makes lasvegas fit to have children and to be interrupted, whatever it has inherited.
pub(crate) fn set_up_harness() {
    // With SIGCHLD ignored, the system would throw away how each child ended.
    restore_signals(&[SIGCHLD, SIGINT, SIGTERM], &[SIGCHLD]);
}

/// Programs inherit from their supervisor, and so start alike however lasvegas was started.
pub(crate) fn set_up_supervisor() -> io::Result<()> {
    // The standard library restores SIGPIPE for them.
    let all = Vec::from_iter(1..=64);
    let heeded = Vec::from_iter((1..=64).filter(|&signal| signal != SIGPIPE));
    restore_signals(&all, &heeded);
    Ok(())
}

/// Undoes what the parent of this process may have done to these signals: a process inherits both
/// those that are blocked and those that are ignored. Handlers stay as they are.
fn restore_signals(unblocked: &[i32], heeded: &[i32]) {
    // SAFETY: a `sigset_t` and a `sigaction` hold only integers, so zeros are valid ones. Each
    // pointer is null, which these calls allow, or to a local that outlives the call. A number
    // that is no signal only makes its call fail.
    unsafe {
        let (mut set, mut action): (libc::sigset_t, libc::sigaction) = std::mem::zeroed();
        for &signal in heeded {
            let is_known = libc::sigaction(signal, std::ptr::null(), &mut action) == 0;
            if is_known && action.sa_sigaction == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_DFL);
            }
        }
        libc::sigemptyset(&mut set);
        for &signal in unblocked {
            libc::sigaddset(&mut set, signal);
        }
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, std::ptr::null_mut());
    }
}

pub(crate) fn start_supervisor() -> io::Result<(Child, Channel)> {
    // macOS marks a new socket as not inherited in a second step. A supervisor that another thread
    // started in between would hold this one's socket open.
    #[cfg(target_os = "macos")]
    let _alone = {
        static STARTING: std::sync::Mutex<()> = std::sync::Mutex::new(());
        STARTING.lock()
    };
    let (socket, theirs) = UnixStream::pair()?;
    let mut command = own_command()?;
    command.arg0("lasvegas").arg(SUPERVISE);
    command
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // In a group of its own, it outlives a signal to ours.
    Ok((command.process_group(0).spawn()?, Channel(socket)))
}

/// The command that starts this executable afresh.
fn own_command() -> io::Result<Command> {
    let line = std::fs::read("/proc/self/cmdline").ok();
    let Some(line) = line.filter(|_| cfg!(target_os = "linux")) else {
        return std::env::current_exe().map(Command::new);
    };
    // This is the running executable even after its file has been rebuilt. Under `ld-linux PATH`
    // it is the loader, whose own arguments stand in the command line before ours.
    let mut command = Command::new("/proc/self/exe");
    let words = Vec::from_iter(line.split_inclusive(|&byte| byte == 0));
    let of_loader = words.len().saturating_sub(std::env::args_os().len());
    let words = words.iter().skip(1).take(of_loader);
    command.args(words.map(|word| OsStr::from_bytes(&word[..word.len() - 1])));
    Ok(command)
}

/// Whether a program may have ended of a signal that is on its way to lasvegas too.
pub(crate) fn may_be_signalled(status: &Status) -> bool {
    match status {
        Status::Signal(Signal(signal)) => [SIGHUP, SIGINT, SIGKILL, SIGTERM].contains(signal),
        Status::Exit(code) => [SIGINT, SIGTERM].contains(&(code - 128)),
        _ => false,
    }
}

/// For each failure that fork(2) and execve(2) list.
pub(crate) fn remedy(error: &io::Error) -> &'static str {
    match (error.kind(), error.raw_os_error()) {
        (ErrorKind::NotFound, _) => {
            "check that it and its folder exist, and so does the interpreter on its first line, which must not end in a carriage return"
        }
        (ErrorKind::ArgumentListTooLong, _) => {
            "shorten its arguments, or give the text with `input`"
        }
        (ErrorKind::ExecutableFileBusy, _) => "wait until it has been built",
        (ErrorKind::WouldBlock | ErrorKind::OutOfMemory, _)
        | (_, Some(libc::EMFILE | libc::ENFILE)) => {
            "lower --threads, or raise the system's limit on processes, open files or memory"
        }
        _ => "check that it is executable, or put its interpreter before it",
    }
}
