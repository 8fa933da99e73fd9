//! On mock cards, which are the CPU. tests/cli/gpu.rs has the real kernel.

use std::sync::{Arc, Mutex};

use super::audit::Auditor;
use super::choice::{Card, Cards};
use crate::algorithm::{Kernel, Row};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::experiment::{Case, Located, Sweep};
use crate::gpu::{CardKernel, Fault, Finding, Job, Shape};
use crate::pool::locked;
use crate::runner::{Done, Listener, Runner, Sink, Task, Work};
use crate::simd::Isa;

const TRIALS: u64 = 60;
const QUICK: &str = "magic-end-of-row+n=3";

fn case(label: &str) -> Case {
    let sweep = Sweep::from_label(&Located::new(label, "test")).unwrap();
    sweep.case(&Catalog::default()).unwrap()
}

/// What a mock does to the findings of a round, the canary's last.
type Flaw = fn(&mut [Finding]) -> Result<(), Fault>;

/// It is sound but in the round that has trial 30.
#[derive(Clone, Debug)]
struct Mock(&'static str, Case, Flaw);

impl Card for Mock {
    fn name(&self) -> &str {
        self.0
    }

    fn build(&self, _: &Shape) -> Result<Box<dyn CardKernel>, Fault> {
        match self.0 {
            "broken" => Err(Fault("cannot build the kernel".to_owned())),
            _ => Ok(Box::new(self.clone())),
        }
    }
}

impl CardKernel for Mock {
    fn blocks(&self) -> u32 {
        8
    }

    fn sift(&mut self, jobs: &[Job], _: &dyn Fn() -> bool) -> Result<Option<Vec<Finding>>, Fault> {
        let mut auditor = Auditor::new(&self.1, Kernel::Fast(Isa::best()));
        let mut findings = Vec::from_iter(jobs.iter().map(|job| auditor.truth(job)));
        let unlucky = self.1.key(0).child(30).words();
        if jobs.iter().any(|job| job.key == unlucky) {
            self.2(&mut findings)?;
        }
        Ok(Some(findings))
    }
}

#[derive(Default)]
struct Kept(Mutex<(Vec<(u64, Row)>, String)>);

impl Sink for Kept {
    fn take(&self, _: usize, done: Done<'_>) -> Result<()> {
        if let Done::Trials { first, rows } = done {
            locked(&self.0).0.extend((first..).zip(rows.to_vec()));
        }
        Ok(())
    }

    fn set_kernel(&self, name: String) -> Result<()> {
        locked(&self.0).1 = name;
        Ok(())
    }
}

impl Listener for String {
    fn note(&mut self, message: String) {
        *self += &format!("note: {message}\n");
    }

    fn warn(&mut self, message: String) {
        *self += &format!("warning: {message}\n");
    }
}

struct Outcome {
    result: Result<()>,
    rows: Vec<(u64, Row)>,
    kernel: String,
    said: String,
}

fn run(label: &str, cards: Cards) -> Outcome {
    let (case, kept, mut said) = (case(label), Kept::default(), String::new());
    let mut work = Work::single(0, Task::Trials(&case), 0..TRIALS);
    work.columns.solution = true;
    let runner = Runner {
        cards,
        ..Runner::default()
    };
    let result = runner.run(&work, &kept, &mut said);
    let (mut rows, kernel) = kept.0.into_inner().unwrap();
    rows.sort_by_key(|row| row.0);
    Outcome {
        result,
        rows,
        kernel,
        said,
    }
}

fn mocks(label: &str, names: &[&'static str], flaw: Flaw) -> Vec<Arc<dyn Card>> {
    let mock = |&name| Arc::new(Mock(name, case(label), flaw)) as Arc<dyn Card>;
    names.iter().map(mock).collect()
}

fn auto(cards: Vec<Arc<dyn Card>>, seconds: f64, speedup: f64) -> Cards {
    Cards::IfWorthIt {
        named: Some(cards),
        seconds,
        speedup,
    }
}

fn but_the_canary(findings: &mut [Finding]) -> &mut [Finding] {
    findings.split_last_mut().unwrap().1
}

fn miss(finding: &mut Finding) {
    (finding.solved, finding.checksums) = (None, vec![0]);
}

#[test]
fn a_fault_stops_a_run_that_needs_cards_and_sends_any_other_back_to_the_cores() {
    let unsolved = "magic-random+n=6+max_tries=3000";
    let flaws: [(&str, Flaw, &str); 5] = [
        (QUICK, |_| Err(Fault("is gone".to_owned())), "is gone"),
        (
            QUICK,
            |all| {
                but_the_canary(all).iter_mut().for_each(miss);
                Ok(())
            },
            "missed a solution",
        ),
        (
            QUICK,
            |all| {
                miss(all.last_mut().unwrap());
                Ok(())
            },
            "missed a solution",
        ),
        (
            QUICK,
            |all| {
                all[0].solved = all[0].solved.map(|at| at - 1);
                Ok(())
            },
            "found a solution that is none",
        ),
        (
            unsolved,
            |all| {
                let findings = but_the_canary(all).iter_mut();
                findings.for_each(|finding| finding.checksums[0] ^= 1);
                Ok(())
            },
            "made a block of tries wrongly",
        ),
    ];
    for (label, flaw, what) in flaws {
        let (right, cards) = (run(label, Cards::Never).rows, mocks(label, &["A"], flaw));
        let stopped = run(label, Cards::Always(cards.clone()));
        let error = stopped.result.unwrap_err();
        assert!(
            error.exit_code() == 3 && error.to_string().contains(what),
            "{error}"
        );
        let is_right = |row: &(u64, Row)| row.0 != 30 && right.contains(row);
        assert!(!stopped.rows.is_empty() && stopped.rows.iter().all(is_right));

        let went_on = run(label, auto(cards, 0.0, 0.0));
        went_on.result.unwrap();
        assert_eq!(went_on.rows, right, "{what}");
        assert_eq!(went_on.kernel, format!("gpu: A; {}", Isa::best().name()));
        let warning = format!("the device A {what}; going on without it\n");
        assert!(went_on.said.ends_with(&warning), "{}", went_on.said);
    }
}

#[test]
fn auto_takes_the_sound_cards_if_the_work_is_long_and_they_are_faster() {
    let right = run(QUICK, Cards::Never).rows;
    let cards = mocks(QUICK, &["broken", "A"], |_| Ok(()));
    for (seconds, speedup, kernel, message) in [
        (0.0, 0.0, "gpu: A", "note: Using A for magic-end-of-row+n=3"),
        (0.0, 1e9, Isa::best().name(), "note: Not using A for"),
        (5.0, 0.0, "", "note: Not using the device"),
    ] {
        let outcome = run(QUICK, auto(cards.clone(), seconds, speedup));
        assert!(outcome.said.contains(message), "{}", outcome.said);
        assert_eq!(outcome.said.contains("broken cannot build"), seconds == 0.0);
        assert_eq!((&outcome.rows, &*outcome.kernel), (&right, kernel));
    }
}

#[test]
fn every_known_solution_is_the_first_of_its_block() {
    let labels = ["random+n=3", "random+n=4", "pairs+n=4"].into_iter();
    for label in labels.chain(["end-of-row+n=3", "end-of-row+n=4", "end-of-row+n=5"]) {
        let case = case(&format!("magic-{label}"));
        let mut auditor = Auditor::new(&case, Kernel::Plain);
        let [_, at_the_limit, past_it, ..] = auditor.self_test();
        assert_eq!(auditor.truth(&at_the_limit).solved, Some(past_it.tries));
        assert_eq!(auditor.truth(&past_it).solved, None, "{label}");
    }
}
