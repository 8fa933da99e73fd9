//! A supervisor's dealings with a worker, which is a program that serves many trials: its
//! requests, the line by which it says that it is ready, and how long it has been idle.

use std::io::{self, PipeReader};
use std::time::Duration;

use memchr::memmem;

use super::messages::READY;
use super::system::Input;

pub(super) struct Service {
    pub(super) input: Input,
    /// The end of its output so far, where that could be the start of the ready line.
    held: Vec<u8>,
    /// How often it has said that it is ready since the last request.
    pub(super) readies: u64,
    /// Since when it has neither printed nor worked, and its CPU time then.
    idle: Option<(Duration, Duration)>,
}

impl Service {
    /// Returns its stdin too.
    pub(super) fn new() -> io::Result<(Self, PipeReader)> {
        let (input, reader) = Input::new()?;
        let service = Self {
            input,
            held: Vec::new(),
            readies: 0,
            idle: None,
        };
        Ok((service, reader))
    }

    pub(super) fn request(&mut self, text: &str) -> io::Result<()> {
        (self.readies, self.idle) = (0, None);
        self.held.clear();
        let mut request = Vec::from(text);
        if !text.ends_with('\n') {
            request.push(b'\n');
        }
        self.input.send(request)
    }

    /// The part of this stdout that is the trial's: what comes before the ready line. That line may
    /// follow one that has no end. Empty `bytes` are the end of the output.
    pub(super) fn output_of_trial(&mut self, bytes: &[u8]) -> Vec<u8> {
        let (mut text, ready) = (std::mem::take(&mut self.held), READY.as_bytes());
        text.extend_from_slice(bytes);
        self.idle = None;
        let ends_line = |at: &usize| matches!(text.get(at + ready.len()), Some(b'\n' | b'\r'));
        let found = Vec::from_iter(memmem::find_iter(&text, ready).filter(ends_line));
        let mut starts = text.len().saturating_sub(ready.len())..text.len();
        if let Some(start) = starts.find(|&at| ready.starts_with(&text[at..]) && !bytes.is_empty())
        {
            self.held = text.split_off(start);
        }
        match found.first() {
            _ if self.readies > 0 => text.clear(),
            Some(&end) => text.truncate(end),
            None => {}
        }
        self.readies += found.len() as u64;
        text
    }

    /// How long it has neither printed nor worked, given the CPU time of all its processes by `now`.
    /// A runtime that only waits still uses a little.
    pub(super) fn idle_for(&mut self, now: Duration, cpu: Duration) -> Duration {
        let is_still = |&(since, before): &(Duration, Duration)| {
            cpu.saturating_sub(before) <= Duration::from_millis(30) + now.saturating_sub(since) / 50
        };
        let (since, _) = *self
            .idle
            .insert(self.idle.filter(is_still).unwrap_or((now, cpu)));
        now.saturating_sub(since)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::algorithm::testing::seeded(200))]

        #[test]
        fn a_trial_has_all_before_the_ready_line_in_any_pieces(
            own in "(l|las|lasvegas: ready!|\n|x){0,6}",
            after in "\r?\n(x|lasvegas: ready\n){0,2}",
            piece in 1..20_usize,
        ) {
            let (mut service, _) = Service::new().unwrap();
            let text = format!("{own}{READY}{after}");
            let pieces = text.as_bytes().chunks(piece).chain([&[][..]]);
            let seen = Vec::from_iter(pieces.flat_map(|bytes| service.output_of_trial(bytes)));
            prop_assert_eq!(seen, own.as_bytes());
            prop_assert_eq!(service.readies, 1 + after.matches(READY).count() as u64);
        }
    }
}
