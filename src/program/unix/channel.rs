//! The connection between a thread of lasvegas and its supervisor.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};

pub(crate) struct Channel(pub(super) UnixStream);

impl Channel {
    /// The supervisor's end, which is its standard input.
    pub(crate) fn of_supervisor() -> io::Result<Self> {
        Ok(Self(io::stdin().as_fd().try_clone_to_owned()?.into()))
    }

    /// Whether it has something to read, or has ended, within so long. A thread that waited in
    /// `read` would also be woken each time that the other side takes what it has sent.
    pub(crate) fn is_readable(&self, within: Duration) -> io::Result<bool> {
        let within = within.try_into().map_err(io::Error::other)?;
        match poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&within)) {
            Err(rustix::io::Errno::INTR) => Ok(false),
            ready => Ok(ready? > 0),
        }
    }

    /// Whether nothing is waiting to be read.
    pub(crate) fn is_empty(&self) -> bool {
        rustix::io::ioctl_fionread(&self.0).is_ok_and(|bytes| bytes == 0)
    }

    pub(crate) fn disconnect(&self) {
        // It fails only if the other side is gone already.
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

impl Read for &Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&self.0).read(buffer)
    }
}

impl Write for &Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
