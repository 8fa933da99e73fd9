//! The cards that have passed the self-test for a case, and the threads that keep them busy.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::audit::Auditor;
use super::choice::Card;
use super::ledger::{Ledger, Part};
use crate::algorithm::{Cancel, Kernel, Row};
use crate::error::{Error, Result};
use crate::experiment::{Case, MAX_TRIALS};
use crate::gpu::{BLOCK, CardKernel, Fault, Job};
use crate::pool::locked;
use crate::random::Key;
use crate::runner::trial;

/// While one thread audits a round and writes its rows, the other uses the card.
const THREADS_A_CARD: usize = 2;
const PROBE: Duration = Duration::from_millis(200);

/// Why the cards left trials undone, if no signal came.
pub(super) enum Failure {
    /// The card with this name made a fault.
    Card(String, Fault),
    Run(Error),
}

/// What a round that has passed its audit brings.
pub(super) struct Audited<'a> {
    pub(super) card: &'a str,
    pub(super) tries: u64,
    /// The finished trials, each with its index.
    pub(super) rows: Vec<(u64, Row)>,
}

/// The trials that a crew is to make, and where their rows go.
pub(super) struct Shift<'a> {
    pub(super) ledger: Mutex<Ledger>,
    /// A trial's key, by its index.
    pub(super) key: &'a (dyn Fn(u64) -> Key + Sync),
    pub(super) keeps_solutions: bool,
    /// No round begins after this.
    pub(super) end: Option<Instant>,
    pub(super) deliver: &'a (dyn Fn(Audited<'_>) -> Result<()> + Sync),
}

type Member = (String, Mutex<Box<dyn CardKernel>>);

pub(super) struct Crew<'a> {
    case: &'a Case,
    /// The CPU kernel that makes the audits.
    kernel: Kernel,
    cancel: &'a Cancel,
    members: Vec<Member>,
}

/// The results of `work` on each item, each on a thread of its own.
fn side_by_side<T: Send, R: Send>(
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(items.map(|item| scope.spawn(|| work(item))));
        let results = threads.into_iter().map(|thread| thread.join());
        Vec::from_iter(
            results.map(|result| result.unwrap_or_else(|p| std::panic::resume_unwind(p))),
        )
    })
}

impl<'a> Crew<'a> {
    /// Builds and tests the case's kernel on every card. Also returns why any are left out.
    pub(super) fn muster(
        case: &'a Case,
        kernel: Kernel,
        cancel: &'a Cancel,
        cards: &[Arc<dyn Card>],
    ) -> (Self, Vec<Failure>) {
        let tested = side_by_side(cards.iter(), |card| {
            let mut auditor = Auditor::new(case, kernel);
            let (mut on_card, jobs) = (card.build(&auditor.shape())?, auditor.self_test());
            let findings = on_card.sift(&jobs, &|| cancel.is_set())?;
            for (job, finding) in jobs.iter().zip(&findings.unwrap_or_default()) {
                let verdict = auditor.compare(job, finding);
                verdict.map_err(|Fault(what)| Fault(format!("{what} in its self-test")))?;
            }
            Ok(on_card)
        });
        let (mut members, mut failures) = (Vec::new(), Vec::new());
        for (card, on_card) in cards.iter().zip(tested) {
            match (card.name().to_owned(), on_card) {
                (name, Ok(on_card)) => members.push((name, Mutex::new(on_card))),
                (name, Err(fault)) => failures.push(Failure::Card(name, fault)),
            }
        }
        let crew = Self {
            case,
            kernel,
            cancel,
            members,
        };
        (crew, failures)
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.members.iter().map(|member| &*member.0).collect()
    }

    pub(super) fn ledger(&self, todo: Vec<std::ops::Range<u64>>) -> Mutex<Ledger> {
        let rate = (self.case.exact()).map_or(0.0, |exact| exact.try_success_rate);
        Mutex::new(Ledger::new(todo, trial::all_tries(self.case).end, rate))
    }

    /// The tries a second, audits included. The first half lets the rounds grow to their size.
    pub(super) fn probe(&self) -> Result<f64, Failure> {
        let (key, mut rate) = (Key::new(0, "probe"), 0.0);
        for _ in 0..2 {
            let (started, tries) = (Instant::now(), AtomicU64::new(0));
            self.work(&Shift {
                ledger: self.ledger(Vec::from_iter(Some(0..MAX_TRIALS))),
                key: &|index| key.child(index),
                keeps_solutions: false,
                end: Some(started + PROBE),
                deliver: &|round| {
                    tries.fetch_add(round.tries, Ordering::Relaxed);
                    Ok(())
                },
            })?;
            rate = tries.into_inner() as f64 / started.elapsed().as_secs_f64();
        }
        Ok(rate)
    }

    /// Runs rounds until the trials are settled, time is up, a signal comes or any card fails.
    pub(super) fn work(&self, shift: &Shift<'_>) -> Result<(), Failure> {
        let failed = AtomicBool::new(false);
        let stop = || failed.load(Ordering::SeqCst) || self.cancel.is_set();
        let threads = (self.members.iter()).flat_map(|member| [member; THREADS_A_CARD]);
        let results = side_by_side(threads, |member| {
            let result = self.rounds(member, shift, &stop);
            failed.fetch_or(result.is_err(), Ordering::SeqCst);
            result
        });
        // A row that could not be written must not pass for a card's fault, which a run survives.
        let failures = results.into_iter().filter_map(Result::err);
        let worst = failures.min_by_key(|failure| matches!(failure, Failure::Card(..)));
        worst.map_or(Ok(()), Err)
    }

    /// A thread may leave when it gets no part: whoever reports one comes back for more.
    fn rounds(
        &self,
        (card, on_card): &Member,
        shift: &Shift<'_>,
        stop: &dyn Fn() -> bool,
    ) -> Result<(), Failure> {
        let blame = |fault| Failure::Card(card.clone(), fault);
        let mut auditor = Auditor::new(self.case, self.kernel);
        let job = |part: &Part| Job {
            key: (shift.key)(part.index).words(),
            first_block: part.first_block,
            tries: part.tries,
        };
        loop {
            let mut on_card = locked(on_card);
            if stop() || shift.end.is_some_and(|end| Instant::now() > end) {
                return Ok(());
            }
            let parts = locked(&shift.ledger).take(on_card.blocks());
            if parts.is_empty() {
                return Ok(());
            }
            let jobs = Vec::from_iter(parts.iter().map(job).chain([auditor.canary()]));
            let Some(findings) = on_card.sift(&jobs, stop).map_err(blame)? else {
                return Ok(());
            };
            drop(on_card);

            let own = parts.len();
            auditor.compare(&jobs[own], &findings[own]).map_err(blame)?;
            auditor.sample(&jobs[..own], &findings).map_err(blame)?;
            let (mut tries, mut successes) = (0, Vec::with_capacity(own));
            for (job, finding) in jobs[..own].iter().zip(&findings) {
                tries += u64::from(finding.solved.map_or(job.tries, |at| at + 1));
                let success = finding.solved.map(|at| {
                    let cells = Some(auditor.solution(job, at)?).filter(|_| shift.keeps_solutions);
                    let number = job.first_block * u64::from(BLOCK) + u64::from(at);
                    Ok((number, cells.unwrap_or_default()))
                });
                successes.push(success.transpose().map_err(blame)?);
            }
            if stop() {
                return Ok(());
            }

            let mut ledger = locked(&shift.ledger);
            let settled = parts.iter().zip(successes).filter_map(|(part, success)| {
                Some((part.index, ledger.report(part, success)?.row(None)))
            });
            let rows = settled.collect();
            drop(ledger);
            (shift.deliver)(Audited { card, tries, rows }).map_err(Failure::Run)?;
        }
    }
}
