//! How lasvegas and its supervisors start, and what they do about Ctrl-C.

use std::io::{self, ErrorKind};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

use windows_sys::Win32::Foundation::{
    ERROR_COMMITMENT_LIMIT, ERROR_ELEVATION_REQUIRED, ERROR_FILENAME_EXCED_RANGE,
    ERROR_NO_SYSTEM_RESOURCES, ERROR_SHARING_VIOLATION, HANDLE_FLAG_INHERIT, SetHandleInformation,
};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, GetCurrentProcess};
use windows_sys::core::BOOL;

use super::checked;
use super::job::Job;
use super::pipe::Pipe;
use crate::program::messages::{SUPERVISE, Status};

pub(crate) fn set_up_harness() {
    keep_standard_streams();
}

/// A child would inherit them besides its own, and hold them open for as long as it lives.
fn keep_standard_streams() {
    let streams = [
        io::stdin().as_raw_handle(),
        io::stdout().as_raw_handle(),
        io::stderr().as_raw_handle(),
    ];
    for stream in streams {
        // SAFETY: the call takes no pointer, and fails only for a stream that is not there.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// From now on Ctrl-C and Ctrl-Break only call `action`, on a thread of their own. A process has
/// one such action, which is the first that it names.
pub(crate) fn on_ctrl_c(action: fn()) -> io::Result<()> {
    static ACTION: OnceLock<fn()> = OnceLock::new();
    extern "system" fn handle(event: u32) -> BOOL {
        let is_key = matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT);
        if is_key && let Some(action) = ACTION.get() {
            action();
        }
        is_key.into()
    }
    if ACTION.set(action).is_err() {
        return Ok(());
    }
    // SAFETY: the handler is a function of the right type, which any thread may call at any time.
    checked(unsafe { SetConsoleCtrlHandler(Some(handle), 1) })
}

/// Programs inherit from their supervisor, and so start alike however lasvegas was started.
pub(crate) fn set_up_supervisor() -> io::Result<()> {
    keep_standard_streams();
    // The supervisor gets each Ctrl-C that it sends. No child inherits a handler.
    on_ctrl_c(|| {})?;
    // SAFETY: none of these calls takes a pointer.
    let this_process = unsafe {
        // A child would inherit the order to ignore Ctrl-C, which this lifts.
        checked(SetConsoleCtrlHandler(None, 0))?;
        // A program that lacks a DLL is to fail, and not to wait for a click in a dialog.
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
        GetCurrentProcess()
    };
    // If the supervisor is killed, this job ends even a program that is not yet in its own.
    let job = Job::new()?;
    job.add(this_process)?;
    std::mem::forget(job);
    Ok(())
}

pub(crate) fn start_supervisor() -> io::Result<(Child, Pipe)> {
    let (pipe, theirs) = Pipe::for_supervisor()?;
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(SUPERVISE).stdin(theirs);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    Ok((command.creation_flags(CREATE_NO_WINDOW).spawn()?, pipe))
}

/// No Ctrl-C reaches both a program and lasvegas, since they have different consoles.
pub(crate) fn may_be_signalled(_: &Status) -> bool {
    false
}

/// For a failure of `CreateProcessW`.
pub(crate) fn remedy(error: &io::Error) -> &'static str {
    match (error.kind(), error.raw_os_error().unwrap_or(0) as u32) {
        (ErrorKind::NotFound | ErrorKind::NotADirectory, _) => "check that it and its folder exist",
        (_, ERROR_FILENAME_EXCED_RANGE) => "shorten its arguments, or give the text with `input`",
        (_, ERROR_SHARING_VIOLATION) => "wait until it has been built",
        (_, ERROR_ELEVATION_REQUIRED) => "build it so that it needs no administrator",
        (ErrorKind::OutOfMemory, _) | (_, ERROR_NO_SYSTEM_RESOURCES | ERROR_COMMITMENT_LIMIT) => {
            "lower --threads, or close other programs"
        }
        _ => "check that it was built for this system, or put its interpreter before it",
    }
}
