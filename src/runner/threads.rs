//! The threads of a run: workers on rayon's pools around one queue, and the caller's thread
//! watching over them.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use super::cards::Loans;
use super::listener::Notice;
use super::queue::Queue;
use super::shared::{BatchClock, Shared, TICK};
use super::silence::Silences;
use super::worker::Worker;
use super::{Listener, Runner, Sink, Task, Work};
use crate::algorithm::Cancel;
use crate::error::Result;
use crate::pool::{cores, locked, with_pool};

/// So many workers wait for work even on fewer cores, so that a slow trial holds up no other.
const LEAST_WAITING: usize = 4;
/// More busy workers than this to a core would only starve the thread that takes checkpoints.
const MOST_A_CORE: usize = 8;
/// Workers past the cores come in pools of this size. An idle thread of a pool looks for work at
/// every other, so one pool of thousands would take seconds to start and to end.
const FURTHER_POOL: usize = 32;
const CHECKPOINT: Duration = Duration::from_millis(500);

/// A panic in an algorithm must end the run, not leave the other workers waiting for its trial.
struct CancelOnPanic<'a>(&'a Cancel);

impl Drop for CancelOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.set();
        }
    }
}

/// Where each worker says how it ended.
type Ends = Sender<Result<()>>;

impl Runner {
    /// Does the work, showing `listener` its state ten times a second.
    /// After an error or a signal, the sink has everything that was finished.
    pub(crate) fn run(
        &self,
        work: &Work<'_>,
        sink: &dyn Sink,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        let (notify, notices) = mpsc::channel();
        let loans = Loans::new(work, self, notify.clone());
        let mut queue = Queue::new(work);
        loans.jobs().for_each(|job| queue.lend(job));
        let shared = &Shared {
            work,
            sink,
            kernel: self.kernel,
            cancel: &self.cancel,
            queue: Mutex::new(queue),
            changed: Condvar::new(),
            notify,
            warned: Mutex::default(),
        };
        let waiting = cores().max(LEAST_WAITING);
        // Only a back end's worker can be waiting for something other than a core.
        let has_backend = (work.jobs.iter()).any(|job| matches!(job.task, Task::Backend(_)));
        let threads = match has_backend {
            true => self.threads,
            false => self.threads.min(MOST_A_CORE * waiting),
        };
        let clocks: Vec<BatchClock> = (0..threads).map(|_| BatchClock::default()).collect();
        let (ends, endings) = mpsc::channel();
        let mut loans = Some(loans).filter(|loans| loans.jobs().next().is_some());
        let outcome = with_workers(shared, &clocks, Some(waiting), ends, &mut |ends| {
            std::thread::scope(|scope| {
                // The cards have threads of their own, which mostly wait.
                match loans.take() {
                    Some(loans) => drop(scope.spawn(move || {
                        let _guard = CancelOnPanic(shared.cancel);
                        let _ = ends.send(loans.serve(shared));
                    })),
                    None => drop(ends),
                }
                self.watch(shared, &clocks, (&endings, &notices), listener)
            })
        });
        outcome.and(self.cancel.check())
    }

    /// Shows progress and takes checkpoints until the last worker ends. Returns the first error.
    fn watch(
        &self,
        shared: &Shared<'_>,
        clocks: &[BatchClock],
        (endings, notices): (&Receiver<Result<()>>, &Receiver<Notice>),
        listener: &mut dyn Listener,
    ) -> Result<()> {
        let _guard = CancelOnPanic(shared.cancel);
        let (started, mut silences) = (Instant::now(), Silences::default());
        let (mut checkpointed, mut outcome) = (started, Ok(()));
        loop {
            let received = endings.recv_timeout(TICK);
            (notices.try_iter()).for_each(|notice| notice.pass_to(listener));
            let result = match received {
                Ok(result) => result,
                Err(RecvTimeoutError::Disconnected) => return outcome,
                Err(RecvTimeoutError::Timeout) => {
                    clocks.iter().for_each(BatchClock::inspect);
                    let progress = locked(&shared.queue).progress(self.threads);
                    listener.progress(&progress);
                    if checkpointed.elapsed() < CHECKPOINT {
                        continue;
                    }
                    checkpointed = Instant::now();
                    let under_way = locked(&shared.queue).under_way();
                    let warnings = silences.look(shared.work, &under_way, started.elapsed());
                    warnings.into_iter().for_each(|text| listener.warn(text));
                    shared.sink.checkpoint()
                }
            };
            if result.is_err() && outcome.is_ok() {
                outcome = result;
                self.cancel.set();
            }
        }
    }
}

/// Starts a worker for each clock, a pool at a time, and calls `meanwhile` as they work. The first
/// pool has `waiting` workers, which stay to the end. The others are started only while there is
/// work that nobody has begun, and while the system grants threads.
fn with_workers<'a>(
    shared: &'a Shared<'a>,
    clocks: &'a [BatchClock],
    waiting: Option<usize>,
    ends: Ends,
    meanwhile: &mut dyn FnMut(Ends) -> Result<()>,
) -> Result<()> {
    let is_wanted = waiting.is_some() || locked(&shared.queue).has_unstarted();
    if clocks.is_empty() || shared.cancel.is_set() || !is_wanted {
        return meanwhile(ends);
    }
    let (size, mut ends) = (
        waiting.unwrap_or(FURTHER_POOL).min(clocks.len()),
        Some(ends),
    );
    let ran = with_pool(size, |pool| {
        let ends = ends.take().expect("there is one pool");
        let own_ends = ends.clone();
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(move |_, thread| {
                let _guard = CancelOnPanic(shared.cancel);
                let mut worker = Worker::new(shared, &clocks[thread.index()]);
                let _ = own_ends.send(worker.run(waiting.is_some()));
            });
            let was_granted = pool.current_num_threads() == size;
            let rest = if was_granted { &clocks[size..] } else { &[] };
            with_workers(shared, rest, None, ends, meanwhile)
        })
    });
    match ends {
        // The workers so far do it all.
        Some(ends) if waiting.is_none() => meanwhile(ends),
        _ => ran?,
    }
}
