//! The one switch that stops a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::Watch;
use crate::error::{Error, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct Cancel {
    pub(crate) flag: Arc<AtomicBool>,
    /// The signal that set the flag, or 0.
    pub(crate) signal: Arc<AtomicUsize>,
}

impl Cancel {
    pub(crate) fn set(&self) {
        self.flag.store(true, Ordering::SeqCst);
    }

    pub(crate) fn is_set(&self) -> bool {
        self.flag.load(Ordering::SeqCst)
    }

    pub(crate) fn watch(&self) -> Watch<'_> {
        Watch::new(&self.flag)
    }

    /// An error if a signal has come.
    pub(crate) fn check(&self) -> Result<()> {
        match self.signal.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => Err(Error::Interrupted {
                signal: signal as u8,
                advice: "interrupted".to_owned(),
            }),
        }
    }
}
