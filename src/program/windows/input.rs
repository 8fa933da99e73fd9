//! A worker's standard input. A thread writes to it, so that the supervisor never blocks.

use std::io::{self, PipeReader, Write};
use std::sync::mpsc::{self, Sender};

pub(crate) struct Input {
    /// To that thread. `None` once the input has been closed.
    requests: Option<Sender<Vec<u8>>>,
    /// A copy of the worker's end, to see what it has left unread.
    reader: PipeReader,
}

impl Input {
    /// Returns the worker's end too.
    pub(crate) fn new() -> io::Result<(Self, PipeReader)> {
        let (reader, mut writer) = io::pipe()?;
        let (requests, received) = mpsc::channel::<Vec<u8>>();
        // A write fails once nobody can read it, and that ends the thread too.
        let write = move || received.iter().try_for_each(|it| writer.write_all(&it));
        std::thread::Builder::new().spawn(write)?;
        let input = Self {
            requests: Some(requests),
            reader: reader.try_clone()?,
        };
        Ok((input, reader))
    }

    pub(crate) fn send(&mut self, request: Vec<u8>) -> io::Result<()> {
        let requests = self.requests.as_ref().ok_or(io::ErrorKind::BrokenPipe)?;
        requests.send(request).map_err(io::Error::other)
    }

    /// None are known while the worker lives: a look into its pipe would wait for its own read to
    /// end. A worker that leaves a part of its request shows that by answering twice.
    pub(crate) fn unread(&self) -> usize {
        0
    }

    /// The bytes of the request that were not read, once all its processes have ended.
    pub(crate) fn unread_at_end(&mut self) -> usize {
        self.close();
        io::copy(&mut self.reader, &mut io::sink()).unwrap_or(0) as usize
    }

    pub(crate) fn close(&mut self) {
        self.requests = None;
    }
}
