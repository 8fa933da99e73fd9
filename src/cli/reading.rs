//! What `report`, `check` and `verify` say about the files that they read.

use std::path::Path;

use super::output::say;
use crate::error::{Error, Result};
use crate::store::foreign::{Notes, name_of};

/// Runs a reader, and prints its warnings whether or not it fails.
pub(super) fn with_warnings<T>(
    path: &Path,
    read: impl FnOnce(&mut Notes) -> Result<T>,
) -> Result<T> {
    let mut notes = Notes::default();
    let result = read(&mut notes);
    for message in notes.messages(&name_of(path)) {
        say(format!("warning: {message}"));
    }
    result
}

/// Prints all but the last error, and fails with that: one bad file hides no other's result.
pub(super) fn fail_with_all(mut errors: Vec<Error>) -> Result<()> {
    let last = errors.pop();
    for error in errors {
        say(format!("error: {error}"));
    }
    last.map_or(Ok(()), Err)
}
