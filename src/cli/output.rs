//! Results to stdout and messages to stderr, neither of which may panic when its reader is gone.

use std::fmt::Display;
use std::io::{self, Write};

use crate::error::{Error, Result};

/// Prints a result, and a newline. If its reader has gone, the command still goes on to its verdict.
pub(super) fn print(text: impl Display) -> Result<()> {
    // The work behind a result is over, and a full pipe could block this for ever.
    super::signals::release_signals();
    let mut out = io::BufWriter::new(io::stdout().lock());
    unless_closed(writeln!(out, "{text}").and_then(|()| out.flush()))
}

/// A closed pipe is no error, so that a reader who has left cannot turn a verdict into a pass.
pub(super) fn unless_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Output(error)),
        _ => Ok(()),
    }
}

/// Prints a message, and a newline. A message that nobody can read is no reason to stop work.
pub(super) fn say(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Prints all but the last error, and fails with that: one bad file hides no other's result.
pub(super) fn fail_with_all(mut errors: Vec<Error>) -> Result<()> {
    let last = errors.pop();
    errors
        .iter()
        .for_each(|error| say(format!("error: {error}")));
    last.map_or(Ok(()), Err)
}
