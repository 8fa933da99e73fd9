//! The rayon pools on which all parallel work runs, and the locks between their threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Lends `work` a pool of so many threads, or of fewer if the system refuses those. The threads
/// have ended when it returns. Rayon's global pool would panic at a refusal, and is the host
/// program's to set up.
pub(crate) fn with_pool<T>(threads: usize, work: impl FnOnce(&ThreadPool) -> T) -> Result<T> {
    let (mut threads, mut work) = (threads.max(1), Some(work));
    loop {
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        let once = |pool: &ThreadPool| work.take().expect("only one pool is ever built")(pool);
        match builder.build_scoped(ThreadBuilder::run, once) {
            Ok(done) => return Ok(done),
            Err(_) if threads > 1 => threads /= 2,
            Err(error) => {
                return Err(Error::Input(format!(
                    "cannot start a thread: {error}; raise the system's limit on processes or memory"
                )));
            }
        }
    }
}

/// A worker's panic ends the run. Until then, what it left under a lock is still sound.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
