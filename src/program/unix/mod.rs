//! The process calls of Linux, macOS and other kinds of Unix. `windows/` offers the same names.

mod channel;
mod events;
mod family;
mod input;
#[cfg(target_os = "macos")]
mod libproc;
mod proc;
mod start;

pub(super) use channel::Channel;
pub(super) use events::{Events, Output, waiting_in};
pub(super) use family::Family;
pub(super) use input::Input;
pub(super) use start::{
    may_be_signalled, remedy, set_up_harness, set_up_supervisor, start_supervisor,
};

/// A living process, as the system lists it.
struct Process {
    pid: i32,
    parent: i32,
    group: i32,
    resident_bytes: u64,
    /// On Linux with that of the children that it has waited for, to a hundredth of a second.
    cpu_time: std::time::Duration,
}
