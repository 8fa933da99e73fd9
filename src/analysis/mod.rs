//! From data to findings: `report`, `check`, `verify` and `grade`, with no word on how those are shown.

pub(crate) mod check;
pub(crate) mod grade;
pub(crate) mod report;
pub(crate) mod verify;

use crate::error::Result;
use crate::import::Notes;
use crate::runner::Listener;

/// Runs a reader, and passes what it says on whether or not it fails.
fn with_notes<T>(
    file: &str,
    listener: &mut dyn Listener,
    read: impl FnOnce(&mut Notes) -> Result<T>,
) -> Result<T> {
    let mut notes = Notes::default();
    let result = read(&mut notes);
    if let Some(message) = notes.reading(file) {
        listener.note(message);
    }
    notes
        .messages(file)
        .for_each(|message| listener.warn(message));
    result
}
