//! The process calls of Windows. `unix/` offers the same names.
//!
//! A job object holds each program with all that it starts, and counts what they use. Each
//! supervisor has a console without a window, which it shares with its program alone. So the
//! user's Ctrl-C reaches only lasvegas, and a Ctrl-C in that console stands in for SIGTERM.

mod events;
mod family;
mod input;
mod job;
mod pipe;
mod start;

use std::io;
use std::os::windows::io::{FromRawHandle, OwnedHandle};

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::core::BOOL;

pub(super) use events::Events;
pub(super) use family::Family;
pub(super) use input::Input;
pub(super) use pipe::{Pipe as Channel, Pipe as Output, waiting_in};
pub(crate) use start::on_ctrl_c;
pub(super) use start::{
    may_be_signalled, remedy, set_up_harness, set_up_supervisor, start_supervisor,
};

/// The error of the last call, if its result says that it failed.
fn checked(result: BOOL) -> io::Result<()> {
    match result {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// The same for a call that opens a handle.
///
/// # Safety
///
/// The last call has returned `handle`, and nothing else will close it.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
