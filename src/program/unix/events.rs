//! A supervisor's one way to wait: for output, for a process to end, or for the order to stop.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::{Channel, Input};
use crate::program::Happened;

/// The reading end of a program's stdout or stderr.
pub(crate) type Output = File;

/// The bytes that can be read from it now.
pub(crate) fn waiting_in(output: &Output) -> u64 {
    rustix::io::ioctl_fionread(output).unwrap_or(0)
}

pub(crate) struct Events {
    /// Readable after a child has ended, and after a signal to stop.
    child_ended: UnixStream,
    told_to_stop: UnixStream,
}

impl Events {
    pub(crate) fn new() -> io::Result<Self> {
        let on = |signals: &[i32]| -> io::Result<UnixStream> {
            let (reader, writer) = UnixStream::pair()?;
            for &signal in signals {
                signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
            }
            Ok(reader)
        };
        Ok(Self {
            child_ended: on(&[SIGCHLD])?,
            told_to_stop: on(&[SIGHUP, SIGINT, SIGTERM])?,
        })
    }

    /// Waits for at most so long, and meanwhile sends more of a worker's request.
    pub(crate) fn wait(
        &mut self,
        channel: &Channel,
        _: &super::Family,
        outputs: &[Option<Output>; 2],
        input: Option<&mut Input>,
        longest: Duration,
    ) -> io::Result<Happened> {
        let own = [&channel.0, &self.told_to_stop, &self.child_ended].map(AsFd::as_fd);
        let watched = own
            .into_iter()
            .chain(outputs.iter().flatten().map(AsFd::as_fd));
        let mut polled: Vec<_> = watched
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
            .collect();
        let blocked = input.as_ref().and_then(|it| it.blocked_pipe());
        polled.extend(blocked.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        let longest = longest.try_into().map_err(io::Error::other)?;
        while let Err(error) = poll(&mut polled, Some(&longest)) {
            if error != rustix::io::Errno::INTR {
                return Err(error.into());
            }
        }
        let is_ready = |at: usize| !polled[at].revents().is_empty();
        let [has_out, has_err] = outputs.each_ref().map(Option::is_some);
        let happened = Happened {
            must_stop: is_ready(0) || is_ready(1),
            has_child_ended: is_ready(2),
            is_readable: [
                has_out && is_ready(3),
                has_err && is_ready(3 + usize::from(has_out)),
            ],
        };
        if happened.has_child_ended {
            // Each signal has written one byte.
            let _signals = self.child_ended.read(&mut [0; 1024])?;
        }
        if let Some(input) = input {
            input.send_more()?;
        }
        Ok(happened)
    }
}
