//! The threads of a run: workers around one queue, and the caller's thread watching over them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::queue::{Queue, Unit};
use super::worker::Worker;
use super::{Progress, Runner, Sink, Work, thread_pool};
use crate::algorithm::{Cancel, Kernel};
use crate::error::Result;
use crate::store::locked;

const TICK: Duration = Duration::from_millis(100);
const CHECKPOINT: Duration = Duration::from_millis(500);
/// A batch this old has met a slow trial. It is broken up, so that the trials behind that one go
/// to other workers and those before it reach the disk.
const OVERDUE: Duration = Duration::from_millis(200);

pub(super) struct Pool<'a> {
    pub(super) work: &'a Work<'a>,
    pub(super) sink: &'a dyn Sink,
    pub(super) kernel: Kernel,
    pub(super) cancel: &'a Cancel,
    queue: Mutex<Queue<'a>>,
    changed: Condvar,
}

/// What the watching thread knows of one worker. Each has cache lines of its own, because its
/// worker reads `overdue` at every step.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Seat {
    pub(super) overdue: AtomicBool,
    batch_since: Mutex<Option<Instant>>,
}

impl Seat {
    pub(super) fn begin_batch(&self) -> Instant {
        let mut since = locked(&self.batch_since);
        self.overdue.store(false, Ordering::Relaxed);
        *since.insert(Instant::now())
    }

    pub(super) fn is_overdue(&self) -> bool {
        self.overdue.load(Ordering::Relaxed)
    }

    fn inspect(&self) {
        let mut since = locked(&self.batch_since);
        if since.take_if(|since| since.elapsed() > OVERDUE).is_some() {
            self.overdue.store(true, Ordering::Relaxed);
        }
    }
}

impl<'a> Pool<'a> {
    /// `None` when the work is finished or cancelled.
    pub(super) fn wait_for_unit(&self) -> Option<Unit> {
        let mut queue = locked(&self.queue);
        while !queue.is_finished() && !self.cancel.is_set() {
            if let Some(unit) = queue.take() {
                return Some(unit);
            }
            // A signal handler cannot notify anybody, hence the time-out.
            let woken = self.changed.wait_timeout(queue, TICK);
            queue = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    pub(super) fn update<T>(&self, change: impl FnOnce(&mut Queue<'a>) -> T) -> T {
        let result = change(&mut locked(&self.queue));
        self.changed.notify_all();
        result
    }
}

/// A panic in an algorithm must end the run, not leave the other workers waiting for its trial.
struct CancelOnPanic<'a>(&'a Cancel);

impl Drop for CancelOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.set();
        }
    }
}

impl Runner {
    /// Does the work, showing `on_progress` its state ten times a second.
    /// After an error or a signal, the sink has everything that was finished.
    pub(crate) fn run(
        &self,
        work: &Work<'_>,
        sink: &dyn Sink,
        on_progress: &mut dyn FnMut(&Progress<'_>),
    ) -> Result<()> {
        let pool = &Pool {
            work,
            sink,
            kernel: self.kernel,
            cancel: &self.cancel,
            queue: Mutex::new(Queue::new(work)),
            changed: Condvar::new(),
        };
        let seats: Vec<Seat> = (0..self.threads).map(|_| Seat::default()).collect();
        let mut outcome = Ok(());
        thread_pool(self.threads)?.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for seat in &seats {
                let sender = sender.clone();
                scope.spawn(move |_| {
                    let _guard = CancelOnPanic(pool.cancel);
                    let _ = sender.send(Worker::new(pool, seat).run());
                });
            }
            drop(sender);

            let _guard = CancelOnPanic(pool.cancel);
            let mut checkpointed = Instant::now();
            loop {
                let result = match receiver.recv_timeout(TICK) {
                    Ok(result) => result,
                    Err(RecvTimeoutError::Disconnected) => break,
                    Err(RecvTimeoutError::Timeout) => {
                        seats.iter().for_each(Seat::inspect);
                        let progress = locked(&pool.queue).progress(self.threads);
                        on_progress(&progress);
                        if checkpointed.elapsed() < CHECKPOINT {
                            continue;
                        }
                        checkpointed = Instant::now();
                        sink.checkpoint()
                    }
                };
                if result.is_err() && outcome.is_ok() {
                    outcome = result;
                    self.cancel.set();
                }
            }
        });
        outcome.and(self.cancel.check())
    }
}
