//! Has programs run, each by a supervisor: this same executable, started afresh.
//!
//! A child's peak memory starts at its parent's, so the parent must be small. And only a process
//! of its own can clean up after lasvegas is killed, which it sees as the end of its channel.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::process::Child;
use std::time::Duration;

use super::SIGNAL_LAG;
use super::messages::{self, Chunk, Ended, Launch, Message, SUPERVISE};
use super::system::{self, Channel};
use crate::algorithm::Cancel;
use crate::error::{Error, Result};

/// How often a wait for output looks for a signal.
const TICK: Duration = Duration::from_millis(50);
/// Reading takes a core from the programs that are being timed, so up to this much output waits
/// until its program has ended. More is read whenever none is coming.
const UNREAD: usize = 4 << 20;
/// With this much unread, the program has to wait.
const MOST_UNREAD: usize = 32 << 20;

/// Runs one program at a time. Its supervisor is started for the first, and kept for the next.
#[derive(Default)]
pub(crate) struct Launcher {
    idle: Option<Supervisor>,
    is_live: bool,
}

struct Supervisor {
    process: Child,
    channel: Channel,
}

/// Makes this process fit to have children and to be interrupted, whatever it has inherited. It
/// does not return if the process was started as a supervisor.
pub(crate) fn set_up_process() {
    if (std::env::args_os().nth(1)).is_none_or(|first| first != SUPERVISE) {
        return system::set_up_harness();
    }
    std::process::exit(super::supervisor::serve().is_err().into());
}

impl Launcher {
    /// One that shows output as it comes, for somebody who is watching.
    pub(super) fn live() -> Self {
        Self {
            idle: None,
            is_live: true,
        }
    }

    /// Runs a process to its end, and shows `output` what it prints. `None` if it was cancelled.
    /// Either way, nothing that it started is left.
    pub(crate) fn run(
        &mut self,
        launch: &Launch,
        output: &mut dyn FnMut(&Chunk),
        cancel: &Cancel,
    ) -> Result<Option<Ended>> {
        self.run_watching(launch, output, &|| {}, cancel)
    }

    /// The same for a worker, which lives on while it is ready. `on_silence` is called if it does
    /// nothing for a while.
    pub(super) fn run_watching(
        &mut self,
        launch: &Launch,
        output: &mut dyn FnMut(&Chunk),
        on_silence: &dyn Fn(),
        cancel: &Cancel,
    ) -> Result<Option<Ended>> {
        let ran = (self.idle.take())
            .map_or_else(Supervisor::start, Ok)
            .and_then(|supervisor| {
                let ended = supervisor.run(launch, self.is_live, output, on_silence, cancel)?;
                self.idle = Some(supervisor);
                Ok(ended)
            });
        let may_be_signalled = match &ran {
            Ok(ended) => system::may_be_signalled(&ended.status),
            Err(_) => true,
        };
        if may_be_signalled && !cancel.is_set() {
            std::thread::sleep(SIGNAL_LAG);
        }
        match ran {
            _ if cancel.is_set() => Ok(None),
            Ok(ended) => Ok(Some(ended)),
            Err(error) => Err(Error::Failure(format!(
                "the process that watches over a program failed or was killed ({error}); check the limits on processes, open files and memory, lower --threads, and run the same command again"
            ))),
        }
    }
}

impl Supervisor {
    fn start() -> io::Result<Self> {
        let (process, channel) = system::start_supervisor()?;
        Ok(Self { process, channel })
    }

    fn run(
        &self,
        launch: &Launch,
        is_live: bool,
        output: &mut dyn FnMut(&Chunk),
        on_silence: &dyn Fn(),
        cancel: &Cancel,
    ) -> io::Result<Ended> {
        messages::send_record(&self.channel, launch)?;
        let mut from = BufReader::new(UntilCancelled(&self.channel, cancel));
        let (mut unread, mut unread_bytes) = (VecDeque::new(), 0);
        let size = |chunk: &Chunk| chunk.bytes.len() + 2 * size_of::<Chunk>();
        loop {
            match messages::receive(&mut from)? {
                Message::Output(chunk) => {
                    unread_bytes += size(&chunk);
                    unread.push_back(chunk);
                }
                Message::Silence => on_silence(),
                Message::Record(record) => {
                    (unread.iter().take_while(|_| !cancel.is_set())).for_each(output);
                    return Ok(serde_json::from_slice(&record)?);
                }
            }
            while (is_live
                || unread_bytes > MOST_UNREAD
                || unread_bytes > UNREAD && from.buffer().is_empty() && self.channel.is_empty())
                && !cancel.is_set()
                && let Some(chunk) = unread.pop_front()
            {
                unread_bytes -= size(&chunk);
                output(&chunk);
            }
        }
    }
}

/// The end of the channel tells the supervisor to end its program, and then itself.
impl Drop for Supervisor {
    fn drop(&mut self) {
        self.channel.disconnect();
        // This fails only if it is gone already.
        let _ = self.process.wait();
    }
}

struct UntilCancelled<'a>(&'a Channel, &'a Cancel);

impl Read for UntilCancelled<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.1.is_set() {
            if self.0.is_readable(TICK)? {
                return self.0.read(buffer);
            }
        }
        Ok(0)
    }
}
