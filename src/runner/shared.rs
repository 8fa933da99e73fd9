//! What the workers of a run share with each other, and with the thread that watches them.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::listener::Notice;
use super::queue::{Queue, Unit};
use super::{Sink, Work};
use crate::algorithm::{Cancel, Kernel};
use crate::pool::locked;

pub(super) const TICK: Duration = Duration::from_millis(100);
/// A batch this old has met a slow trial. It is broken up, so that the trials behind that one go
/// to other workers and those before it reach the disk.
const OVERDUE: Duration = Duration::from_millis(200);

pub(super) struct Shared<'a> {
    pub(super) work: &'a Work<'a>,
    pub(super) sink: &'a dyn Sink,
    pub(super) kernel: Kernel,
    pub(super) cancel: &'a Cancel,
    pub(super) queue: Mutex<Queue<'a>>,
    pub(super) changed: Condvar,
    pub(super) notify: Sender<Notice>,
    /// The topics that back ends have warned of.
    pub(super) warned: Mutex<BTreeSet<&'static str>>,
}

/// What the watching thread knows of one worker. Each has cache lines of its own, because its
/// worker reads `overdue` at every step.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct BatchClock {
    pub(super) overdue: AtomicBool,
    batch_since: Mutex<Option<Instant>>,
}

impl BatchClock {
    pub(super) fn begin_batch(&self) -> Instant {
        let mut since = locked(&self.batch_since);
        self.overdue.store(false, Ordering::Relaxed);
        *since.insert(Instant::now())
    }

    pub(super) fn is_overdue(&self) -> bool {
        self.overdue.load(Ordering::Relaxed)
    }

    pub(super) fn inspect(&self) {
        let mut since = locked(&self.batch_since);
        if since.take_if(|since| since.elapsed() > OVERDUE).is_some() {
            self.overdue.store(true, Ordering::Relaxed);
        }
    }
}

impl<'a> Shared<'a> {
    /// `None` when the work is finished or cancelled.
    pub(super) fn next_unit(&self, may_wait: bool) -> Option<Unit> {
        let mut queue = locked(&self.queue);
        while !queue.is_finished() && !self.cancel.is_set() {
            if !may_wait && !queue.has_unstarted() {
                break;
            }
            if let Some(unit) = queue.take() {
                return Some(unit);
            }
            // A signal handler cannot notify anybody, hence the time-out.
            let woken = self.changed.wait_timeout(queue, TICK);
            queue = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    pub(super) fn warn_once(&self, topic: &'static str, text: String) {
        if locked(&self.warned).insert(topic) {
            let _ = self.notify.send(Notice::Warning(text));
        }
    }

    pub(super) fn update<T>(&self, change: impl FnOnce(&mut Queue<'a>) -> T) -> T {
        let result = change(&mut locked(&self.queue));
        self.changed.notify_all();
        result
    }
}
