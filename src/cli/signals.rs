//! What Ctrl-C and SIGTERM do: kill the process, but for the time that work can wind down.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;

use crate::algorithm::Cancel;
use crate::error::Error;

static KILLS: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on a signal sets `cancel`. Call it only once all the work ahead polls that.
pub(super) fn catch_signals(cancel: &Cancel) {
    KILLS.store(false, Ordering::SeqCst);
    system::catch(cancel);
}

/// Does what Ctrl-C would.
pub(super) fn interrupt() {
    system::interrupt();
}

/// From now on a signal kills the process again.
pub(super) fn release_signals() {
    KILLS.store(true, Ordering::SeqCst);
}

/// Call this before loading a driver. One that is built on LLVM sets handlers of its own, which
/// pass a signal on to those that were there first; a later handler would be killed by them.
pub(super) fn claim_signals() {
    catch_signals(&Cancel::default());
    release_signals();
}

/// A shell goes on with its loop or script unless the command has died of Ctrl-C. It shows 130
/// either way, but other callers can tell the two apart, so away from a terminal the exit code stays.
pub(super) fn end_by_signal_at_a_terminal(error: &Error) {
    let is_at_terminal =
        io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    if cfg!(unix)
        && is_at_terminal
        && matches!(error, Error::Interrupted { signal, .. } if i32::from(*signal) == SIGINT)
    {
        // If this fails, the exit code says the same.
        let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
}

#[cfg(unix)]
mod system {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::flag;

    use super::{Cancel, KILLS};

    pub(super) fn catch(cancel: &Cancel) {
        for signal in [SIGINT, SIGTERM] {
            // If this fails, the signal kills the process, and a result folder survives that too.
            let _ = flag::register_conditional_default(signal, KILLS.clone())
                .and_then(|_| flag::register_usize(signal, cancel.signal.clone(), signal as usize))
                .and_then(|_| flag::register(signal, cancel.flag.clone()));
        }
    }

    pub(super) fn interrupt() {
        let _ = signal_hook::low_level::raise(SIGINT);
    }
}

/// Windows has no signals. Its Ctrl-C and Ctrl-Break both count as SIGINT.
#[cfg(windows)]
mod system {
    use std::sync::atomic::Ordering;
    use std::sync::{Mutex, PoisonError};

    use super::{Cancel, KILLS, SIGINT};

    static CANCEL: Mutex<Option<Cancel>> = Mutex::new(None);

    pub(super) fn catch(cancel: &Cancel) {
        *CANCEL.lock().unwrap_or_else(PoisonError::into_inner) = Some(cancel.clone());
        // If this fails, Ctrl-C kills the process, and a result folder survives that too.
        let _ = crate::program::on_ctrl_c(interrupt);
    }

    pub(super) fn interrupt() {
        match &*CANCEL.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(cancel) if !KILLS.load(Ordering::SeqCst) => {
                cancel.signal.store(SIGINT as usize, Ordering::SeqCst);
                cancel.set();
            }
            _ => signal_hook::low_level::exit(128 + SIGINT),
        }
    }
}
