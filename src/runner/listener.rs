//! Who hears how work is going.

use super::Progress;

/// Is told how work is going. The command line passes it on, and `()` does not listen.
pub(crate) trait Listener {
    fn progress(&mut self, _progress: &Progress<'_>) {}
    fn note(&mut self, _message: String) {}
    fn warn(&mut self, _message: String) {}
}

impl Listener for () {}

/// A message for the listener, from a thread that may not call it.
pub(super) enum Notice {
    Note(String),
    Warning(String),
}

impl Notice {
    pub(super) fn pass_to(self, listener: &mut dyn Listener) {
        match self {
            Self::Note(message) => listener.note(message),
            Self::Warning(message) => listener.warn(message),
        }
    }
}
