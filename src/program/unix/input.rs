//! A worker's standard input. Writing to it never blocks the supervisor.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Write};

pub(crate) struct Input {
    /// `None` once the input has been closed.
    writer: Option<PipeWriter>,
    /// A copy of the worker's end, to see what it has left unread.
    reader: PipeReader,
    /// The part of the request that the pipe had no room for yet.
    unsent: Vec<u8>,
}

impl Input {
    /// Returns the worker's end too.
    pub(crate) fn new() -> io::Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        let input = Self {
            writer: Some(writer),
            reader: reader.try_clone()?,
            unsent: Vec::new(),
        };
        Ok((input, reader))
    }

    pub(crate) fn send(&mut self, request: Vec<u8>) -> io::Result<()> {
        self.unsent = request;
        self.send_more()
    }

    /// The pipe to wait for, while some of the request has not been sent.
    pub(super) fn blocked_pipe(&self) -> Option<&PipeWriter> {
        self.writer.as_ref().filter(|_| !self.unsent.is_empty())
    }

    pub(super) fn send_more(&mut self) -> io::Result<()> {
        match self.blocked_pipe().map(|mut pipe| pipe.write(&self.unsent)) {
            Some(Ok(sent)) => drop(self.unsent.drain(..sent)),
            Some(Err(error)) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
        Ok(())
    }

    /// The bytes of the request that a living worker has not read.
    pub(crate) fn unread(&self) -> usize {
        self.unsent.len() + rustix::io::ioctl_fionread(&self.reader).unwrap_or(0) as usize
    }

    /// The same once all its processes have ended.
    pub(crate) fn unread_at_end(&mut self) -> usize {
        self.unread()
    }

    pub(crate) fn close(&mut self) {
        self.writer = None;
    }
}
