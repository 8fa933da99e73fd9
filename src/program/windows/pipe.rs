//! A pipe that can be waited for together with others, which the standard library's cannot.
//!
//! That takes a named pipe with overlapped operations. Each of those ends within the call that
//! began it, so no buffer stays lent to the system.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle, RawHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{ERROR_IO_PENDING, WAIT_FAILED};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_DUPLEX, ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{
    CreateNamedPipeW, DisconnectNamedPipe, PIPE_REJECT_REMOTE_CLIENTS, PIPE_TYPE_BYTE,
    PeekNamedPipe,
};
use windows_sys::Win32::System::Threading::{CreateEventW, INFINITE, WaitForMultipleObjects};
use windows_sys::core::BOOL;

use super::{checked, owned};

/// As much as a pipe holds on Linux.
const ROOM: u32 = 64 << 10;

pub(crate) struct Pipe {
    handle: OwnedHandle,
    /// Is set when an operation has ended. There is one at a time.
    event: OwnedHandle,
}

impl Pipe {
    /// With the end for a program, which uses it as it would a file.
    pub(super) fn for_program() -> io::Result<(Self, File)> {
        Self::pair(0)
    }

    /// With the end for a supervisor, which makes a `Pipe` of it too.
    pub(super) fn for_supervisor() -> io::Result<(Self, File)> {
        Self::pair(FILE_FLAG_OVERLAPPED)
    }

    /// The supervisor's end, which is its standard input.
    pub(crate) fn of_supervisor() -> io::Result<Self> {
        Self::new(io::stdin().as_handle().try_clone_to_owned()?)
    }

    /// The name is new and takes one connection, so both ends are ours, or this fails.
    fn pair(their_flags: u32) -> io::Result<(Self, File)> {
        let random = RandomState::new().hash_one(());
        let name = format!(r"\\.\pipe\lasvegas-{}-{random:x}", std::process::id());
        let wide = Vec::from_iter(name.encode_utf16().chain([0]));
        let access = PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let mode = PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS;
        // SAFETY: the name ends in a zero, null asks for the default rights, and the handle is new.
        let ours = unsafe {
            let handle = CreateNamedPipeW(wide.as_ptr(), access, mode, 1, ROOM, ROOM, 0, null());
            owned(handle)?
        };
        let mut options = File::options();
        options.read(true).write(true).custom_flags(their_flags);
        Ok((Self::new(ours)?, options.open(name)?))
    }

    fn new(handle: OwnedHandle) -> io::Result<Self> {
        // SAFETY: null asks for the default rights and for no name. The handle is new.
        let event = unsafe { owned(CreateEventW(null(), 1, 0, null()))? };
        Ok(Self { handle, event })
    }

    /// The bytes that can be read now. An error once it is empty and the other end is closed.
    fn peek(&self) -> io::Result<u32> {
        let (pipe, mut bytes) = (self.handle.as_raw_handle(), 0);
        // SAFETY: each pointer is null, which the call allows, or to a local.
        checked(unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), &mut bytes, null_mut()) })?;
        Ok(bytes)
    }

    /// Whether a read would have to wait.
    pub(crate) fn is_empty(&self) -> bool {
        self.peek().is_ok_and(|bytes| bytes == 0)
    }

    /// Whether it has something to read, or has ended, within so long.
    pub(crate) fn is_readable(&self, within: Duration) -> io::Result<bool> {
        wait(&[self], None, within)?;
        Ok(!self.is_empty())
    }

    pub(crate) fn disconnect(&self) {
        // SAFETY: the handle is open. The call fails only if the other side is gone already.
        unsafe { DisconnectNamedPipe(self.handle.as_raw_handle()) };
    }

    fn overlapped(&self) -> OVERLAPPED {
        OVERLAPPED {
            hEvent: self.event.as_raw_handle(),
            ..OVERLAPPED::default()
        }
    }

    /// Waits for the operation that `begin` starts, and returns the number of bytes that it moved.
    fn complete(
        &self,
        begin: impl FnOnce(RawHandle, *mut OVERLAPPED) -> BOOL,
    ) -> io::Result<usize> {
        let (pipe, mut overlapped, mut bytes) = (self.handle.as_raw_handle(), self.overlapped(), 0);
        let overlapped = &raw mut overlapped;
        has_begun(begin(pipe, overlapped))?;
        // SAFETY: the operation was begun with this struct, and has ended when the call returns.
        checked(unsafe { GetOverlappedResult(pipe, overlapped, &mut bytes, 1) })?;
        Ok(bytes as usize)
    }
}

/// An overlapped operation that has not yet ended says so as an error.
fn has_begun(result: BOOL) -> io::Result<()> {
    match checked(result) {
        Err(error) if error.raw_os_error() == Some(ERROR_IO_PENDING as i32) => Ok(()),
        result => result,
    }
}

/// The bytes that can be read from it now.
pub(crate) fn waiting_in(pipe: &Pipe) -> u64 {
    pipe.peek().unwrap_or(0).into()
}

/// Waits until one of the pipes can be read or has ended, or the process has exited, but no longer
/// than `longest`. A read of no bytes ends when there are some, and leaves them in the pipe.
pub(super) fn wait(
    pipes: &[&Pipe],
    process: Option<RawHandle>,
    longest: Duration,
) -> io::Result<()> {
    if longest.is_zero() || !pipes.iter().all(|pipe| pipe.is_empty()) {
        return Ok(());
    }
    let millis = longest.as_micros().div_ceil(1000);
    let millis = millis.min((INFINITE - 1).into()) as u32;
    let events = pipes.iter().map(|pipe| pipe.event.as_raw_handle());
    let handles = Vec::from_iter(events.chain(process));
    let mut structs = Vec::from_iter(pipes.iter().map(|pipe| pipe.overlapped()));
    let (mut reads, mut no_room) = (Vec::with_capacity(pipes.len()), 0_u8);
    let mut result = Ok(());
    // SAFETY: all handles are open. Each read that has begun is cancelled and waited for before
    // its struct and its buffer go.
    unsafe {
        for (pipe, overlapped) in pipes.iter().zip(&mut structs) {
            let (pipe, overlapped) = (pipe.handle.as_raw_handle(), &raw mut *overlapped);
            if has_begun(ReadFile(pipe, &raw mut no_room, 0, null_mut(), overlapped)).is_ok() {
                reads.push((pipe, overlapped));
            }
        }
        // A read that cannot begin has met the end of its pipe.
        if reads.len() == pipes.len()
            && WaitForMultipleObjects(handles.len() as u32, handles.as_ptr(), 0, millis)
                == WAIT_FAILED
        {
            result = Err(io::Error::last_os_error());
        }
        for (pipe, overlapped) in reads {
            CancelIoEx(pipe, overlapped);
            GetOverlappedResult(pipe, overlapped, &mut 0, 1);
        }
    }
    result
}

impl Read for &Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (start, room) = (buffer.as_mut_ptr(), buffer.len().min(ROOM as usize) as u32);
        // SAFETY: the buffer has that much room, and `complete` waits for the read to end.
        let begin =
            |pipe, overlapped| unsafe { ReadFile(pipe, start, room, null_mut(), overlapped) };
        loop {
            match self.complete(begin) {
                // The other side has written no bytes, which is not the end.
                Ok(0) if room > 0 => {}
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(0),
                result => return result,
            }
        }
    }
}

impl Write for &Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (start, length) = (bytes.as_ptr(), bytes.len().min(ROOM as usize) as u32);
        // SAFETY: there are that many bytes, and `complete` waits for the write to end.
        self.complete(|pipe, overlapped| unsafe {
            WriteFile(pipe, start, length, null_mut(), overlapped)
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
