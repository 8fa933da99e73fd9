//! A supervisor's one way to wait: for output, for the leader to end, or for the order to stop.

use std::io;
use std::time::Duration;

use super::pipe::{self, Pipe};
use super::{Family, Input};
use crate::program::Happened;

/// Windows needs nothing set up for that.
pub(crate) struct Events;

impl Events {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self)
    }

    /// Waits for at most so long. A worker's request is sent meanwhile, by a thread of its own.
    pub(crate) fn wait(
        &mut self,
        channel: &Pipe,
        family: &Family,
        outputs: &[Option<Pipe>; 2],
        _: Option<&mut Input>,
        longest: Duration,
    ) -> io::Result<Happened> {
        let pipes = Vec::from_iter(outputs.iter().flatten().chain([channel]));
        pipe::wait(&pipes, family.leader_handle(), longest)?;
        let is_readable = |pipe: &Option<Pipe>| pipe.as_ref().is_some_and(|it| !it.is_empty());
        Ok(Happened {
            must_stop: !channel.is_empty(),
            has_child_ended: family.has_leader_ended(),
            is_readable: outputs.each_ref().map(is_readable),
        })
    }
}
