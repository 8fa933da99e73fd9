//! Chooses the jobs that go to the cards in place of the workers, and runs them there. After a
//! fault, what is left of a job returns to the workers' queue.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::choice::{Card, Cards};
use super::crew::{Audited, Crew, Failure, Shift};
use crate::algorithm::{Cancel, Kernel, Row};
use crate::error::{Error, Result};
use crate::experiment::Case;
use crate::gpu::Fault;
use crate::pool::locked;
use crate::runner::Runner;
use crate::runner::listener::Notice;
use crate::runner::shared::Shared;
use crate::runner::work::{Done, Task, Work};
use crate::text::metric;

#[derive(Clone, Copy)]
struct Loan<'a> {
    job: usize,
    case: &'a Case,
    rate_to_beat: f64,
}

pub(crate) struct Loans<'a> {
    loans: Vec<Loan<'a>>,
    /// The cards that have made no fault so far.
    cards: Vec<Arc<dyn Card>>,
    must_use_cards: bool,
    kernel: Kernel,
    threads: usize,
    notices: Sender<Notice>,
    ran: Mutex<Ran>,
}

/// What has made trials so far.
#[derive(Default)]
struct Ran {
    cards: BTreeSet<String>,
    cores: bool,
}

impl<'a> Loans<'a> {
    /// Chooses the jobs. It loads no library unless one of them is worth it.
    pub(in crate::runner) fn new(
        work: &Work<'a>,
        runner: &Runner,
        notices: Sender<Notice>,
    ) -> Self {
        let (choice, cancel) = (&runner.cards, &runner.cancel);
        let cores @ (kernel, threads) = (runner.kernel, runner.threads);
        let jobs = work.jobs.iter().enumerate();
        let loans = jobs.filter_map(|(job, assignment)| match assignment.task {
            Task::Trials(case) if !work.columns.seconds => Some(Loan {
                job,
                case,
                rate_to_beat: choice.rate_to_beat(case, assignment.left(), cores)?,
            }),
            _ => None,
        });
        let mut loans = Vec::from_iter(loans);
        let mut cards = if loans.is_empty() {
            Vec::new()
        } else {
            choice.present(cancel)
        };
        for card in &cards {
            if let Some(lack) = card.lacks() {
                let note = format!("Not using {}: it lacks {lack}", card.name());
                let _ = notices.send(Notice::Note(note));
            }
        }
        cards.retain(|card| card.lacks().is_none());
        loans.retain(|_| !cards.is_empty());
        let open = work.jobs.iter().filter(|job| job.left() > 0).count();
        let loans = Self {
            ran: Mutex::new(Ran {
                cores: open > loans.len(),
                ..Ran::default()
            }),
            loans,
            cards,
            must_use_cards: matches!(choice, Cards::Always(_)),
            kernel,
            threads,
            notices,
        };
        if open > 0
            && loans.loans.is_empty()
            && let Some(note) = choice.if_unused()
        {
            loans.tell(Notice::Note(note));
        }
        loans
    }

    /// The indices, in the work, of the jobs that go to the cards.
    pub(crate) fn jobs(&self) -> impl Iterator<Item = usize> {
        self.loans.iter().map(|loan| loan.job)
    }

    fn tell(&self, notice: Notice) {
        let _ = self.notices.send(notice);
    }

    /// For run.json: `gpu: CARD, CARD`, then the cores' kernel if they had work too.
    fn kernel_name(&self, ran: &Ran) -> String {
        let cards = Vec::from_iter(ran.cards.iter().map(String::as_str)).join(", ");
        match (&*cards, self.kernel.name()) {
            ("", cores) => cores.to_owned(),
            (_, cores) if ran.cores => format!("gpu: {cards}; {cores}"),
            _ => format!("gpu: {cards}"),
        }
    }

    /// Leaves a faulty card out from now on, unless that ends the run.
    fn survive(&mut self, case: &Case, failure: Failure) -> Result<()> {
        let (name, Fault(what)) = match failure {
            Failure::Card(name, fault) => (name, fault),
            Failure::Run(error) => return Err(error),
        };
        let cause = format!("on {}, the device {name} {what}", case.label);
        if self.must_use_cards {
            return Err(Error::Failure(format!(
                "{cause}; only rows that had passed their audits are kept. \
                 Leave out --kernel gpu to go on, or choose another --device"
            )));
        }
        self.tell(Notice::Warning(format!("{cause}; going on without it")));
        self.cards.retain(|card| card.name() != name);
        Ok(())
    }

    /// `None` if the cores are to have the case. The rate is 0 unless it was probed.
    fn crew(
        &mut self,
        loan: Loan<'a>,
        cancel: &'a Cancel,
        needs_rate: bool,
    ) -> Result<Option<(Crew<'a>, f64)>> {
        let case = loan.case;
        let (crew, failures) = Crew::muster(case, self.kernel, cancel, &self.cards);
        for failure in failures {
            self.survive(case, failure)?;
        }
        if self.cards.is_empty() || self.must_use_cards && !needs_rate {
            return Ok(self.must_use_cards.then_some((crew, 0.0)));
        }
        let rate = match crew.probe() {
            Ok(rate) => rate,
            Err(failure) => return self.survive(case, failure).map(|()| None),
        };
        let is_faster = self.must_use_cards || rate >= loan.rate_to_beat;
        if !self.must_use_cards && !cancel.is_set() {
            let (cards, label, rate) = (crew.names().join(" and "), &case.label, metric(rate));
            self.tell(Notice::Note(match is_faster {
                true => format!("Using {cards} for {label}: {rate} tries/s in a probe"),
                false => format!("Not using {cards} for {label}: the cores beat {rate} tries/s"),
            }));
        }
        Ok(is_faster.then_some((crew, rate)))
    }

    /// The tries a second of each job that the cards would get, and the name of what would run.
    pub(crate) fn forecast(mut self, cancel: &'a Cancel) -> Result<(BTreeMap<usize, f64>, String)> {
        let mut rates = BTreeMap::new();
        for loan in self.loans.clone() {
            let crew = self.crew(loan, cancel, true)?;
            let mut ran = locked(&self.ran);
            ran.cores |= crew.is_none();
            if let Some((crew, rate)) = crew {
                ran.cards
                    .extend(crew.names().into_iter().map(str::to_owned));
                rates.insert(loan.job, rate);
            }
        }
        Ok((rates, self.kernel_name(&locked(&self.ran))))
    }

    /// Makes the trials of the lent jobs, and gives the queue those that the cards leave.
    pub(in crate::runner) fn serve(mut self, shared: &Shared<'a>) -> Result<()> {
        for loan in self.loans.clone() {
            let mut rest = shared.work.jobs[loan.job].todo.clone();
            if let Some((crew, _)) = self.crew(loan, shared.cancel, false)? {
                let result;
                (result, rest) = self.work_off(loan, &crew, rest, shared);
                result.or_else(|failure| self.survive(loan.case, failure))?;
            }
            if shared.cancel.is_set() {
                break;
            }
            if rest.iter().any(|indices| !indices.is_empty()) {
                self.record(shared, |ran| !std::mem::replace(&mut ran.cores, true))?;
                shared.update(|queue| rest.into_iter().for_each(|at| queue.put(loan.job, at)));
            }
        }
        Ok(())
    }

    /// `change` says whether it has changed anything.
    fn record(&self, shared: &Shared<'_>, change: impl FnOnce(&mut Ran) -> bool) -> Result<()> {
        let mut ran = locked(&self.ran);
        match change(&mut ran) {
            true => shared.sink.set_kernel(self.kernel_name(&ran)),
            false => Ok(()),
        }
    }

    /// Runs one job on the cards. Also returns the trials that are left without a row.
    fn work_off(
        &self,
        Loan { job, case, .. }: Loan<'_>,
        crew: &Crew<'_>,
        todo: Vec<Range<u64>>,
        shared: &Shared<'_>,
    ) -> (Result<(), Failure>, Vec<Range<u64>>) {
        let (work, key) = (shared.work, case.key(shared.work.seed));
        let last_round = Mutex::new(Instant::now());
        let deliver = |mut round: Audited<'_>| {
            self.record(shared, |ran| ran.cards.insert(round.card.to_owned()))?;
            round.rows.sort_unstable_by_key(|row| row.0);
            let (indices, rows): (Vec<u64>, Vec<Row>) = round.rows.into_iter().unzip();
            let mut left = &rows[..];
            for run in indices.chunk_by(|a, b| a + 1 == *b) {
                let (first, rows);
                (first, (rows, left)) = (run[0], left.split_at(run.len()));
                (shared.sink).take(work.jobs[job].place, Done::Trials { first, rows })?;
            }
            // A pace counts the seconds of all the workers.
            let since = std::mem::replace(&mut *locked(&last_round), Instant::now());
            let time = since.elapsed() * self.threads as u32;
            shared.update(|queue| queue.record(job, rows.len() as u64, round.tries, time));
            Ok(())
        };
        let shift = Shift {
            ledger: crew.ledger(todo),
            key: &|index| key.child(work.shard.number(index)),
            keeps_solutions: work.columns.solution,
            end: None,
            deliver: &deliver,
        };
        (crew.work(&shift), locked(&shift.ledger).rest())
    }
}
