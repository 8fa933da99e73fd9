use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use proptest::prelude::*;

use super::long_trial::LongTrial;
use super::*;
use crate::algorithm::testing::seeded;
use crate::algorithm::{
    Algorithm, Columns, Order, Outcome, Param, Params, Problem, Span, Stop, ThreadState, Trial,
    Try, Watch,
};
use crate::catalog::Catalog;
use crate::error::Error;
use crate::experiment::{Case, Located, Sweep};
use crate::random::Key;

struct One;

impl Problem for One {
    const NAME: &str = "one";

    fn check(_: usize, cells: &[u32]) -> Result<(), String> {
        (cells == [1])
            .then_some(())
            .ok_or_else(|| "it is not 1".to_owned())
    }
}

/// Lets a `blocked` try go on.
static RELEASED: AtomicBool = AtomicBool::new(false);

/// A try takes 0 to 9 steps, and succeeds once in n.
struct Die(usize, &'static str, Key);

impl Algorithm for Die {
    type Problem = One;
    const NAME: &str = "die";
    const PARAMS: &[Param] = &[Param::choice(
        "fault",
        &["none", "lies", "panics", "blocked", "endless"],
        "",
    )];

    fn new(n: usize, params: &Params) -> Self {
        let blocked = Key::new(0, "die+n=1+fault=blocked").child(700);
        Self(n, params.choice("fault"), blocked)
    }

    fn attempt(&mut self, cx: &mut Try<'_>) -> Result<&[u32], Stop> {
        let is_chosen = self.1 == "blocked" && cx.position().0 == self.2;
        match self.1 {
            "lies" => return Ok(&[2]),
            "panics" => panic!("a bug in the algorithm"),
            _ => {}
        }
        while self.1 == "endless" || is_chosen && !RELEASED.load(Ordering::SeqCst) {
            cx.poll()?;
            std::thread::sleep(Duration::from_millis(1));
        }
        for _ in 0..cx.below(10) {
            cx.step()?;
        }
        if cx.below(self.0) == 0 {
            Ok(&[1])
        } else {
            Err(cx.stuck())
        }
    }
}

fn case(label: &str) -> Case {
    let sweep = Sweep::from_label(&Located::new(label, "test")).unwrap();
    sweep.case(&Catalog::default().with::<Die>()).unwrap()
}

struct OnProgress<'a>(&'a mut dyn FnMut(&Progress<'_>));

impl Listener for OnProgress<'_> {
    fn progress(&mut self, progress: &Progress<'_>) {
        self.0(progress);
    }
}

fn runner(threads: usize) -> Runner {
    Runner {
        threads,
        kernel: Kernel::Plain,
        ..Runner::default()
    }
}

fn trials(label: &str, count: u64, threads: usize) -> Result<Vec<Trial>> {
    let case = case(label);
    let rows = runner(threads).collect(&Work::single(0, Task::Trials(&case), 0..count), &mut ())?;
    Ok(rows.into_iter().map(|row| row.trial).collect())
}

fn alone(case: &Case, trial: u64) -> Trial {
    observed(case, (0, trial), None, None, &Cancel::default())
        .unwrap()
        .trial
}

#[test]
fn any_number_of_threads_gives_the_trials_of_one() {
    for (label, count) in [
        ("die+n=3", 20_000),
        ("die+n=200000", 3),
        ("die+n=200000+max_steps=500000", 4),
        ("die+n=200000+max_tries=100001+restart=luby+cutoff=2", 4),
    ] {
        let case = case(label);
        let expected: Vec<Trial> = (0..count).map(|trial| alone(&case, trial)).collect();
        for threads in [1, 2, 7] {
            assert_eq!(
                trials(label, count, threads).unwrap(),
                expected,
                "{label} on {threads}"
            );
        }
    }
}

#[test]
fn a_solution_exactly_at_a_limit_counts() {
    for (number, free) in (0..).zip(trials("die+n=20", 50, 1).unwrap()) {
        let limited =
            |key: &str, limit: u64| alone(&case(&format!("die+n=20+{key}={limit}")), number);
        let [tries, steps, last] =
            [free.tries, free.steps, free.last_try_steps].map(Option::unwrap);
        assert_eq!(limited("max_tries", tries), free);
        assert_eq!(limited("max_steps", steps.max(1)), free);
        if tries > 1 {
            let cut = limited("max_tries", tries - 1);
            assert_eq!(
                (cut.outcome, cut.tries),
                (Outcome::MaxTries, Some(tries - 1))
            );
            assert_eq!(cut.steps, Some(steps - last));
        }
        if steps > 1 {
            let cut = limited("max_steps", steps - 1);
            assert_eq!(
                (cut.outcome, cut.steps),
                (Outcome::MaxSteps, Some(steps - 1))
            );
        }
    }
}

#[test]
fn each_policy_ends_a_try_at_its_cutoff() {
    for (policy, cutoffs) in [
        ("fixed", [2, 2, 2]),
        ("luby", [2, 2, 4]),
        ("geometric", [2, 4, 8]),
    ] {
        for (tries, cutoff) in (1..).zip(cutoffs) {
            let label = format!("die+n=1000+restart={policy}+cutoff=2+max_tries={tries}");
            let longest = trials(&label, 100, 1)
                .unwrap()
                .iter()
                .filter_map(|t| t.last_try_steps)
                .max();
            assert_eq!(longest, Some(cutoff), "{label}");
        }
    }
}

#[test]
fn the_clock_cuts_a_try_short() {
    let cut = trials("die+n=1+fault=endless+max_seconds=0.01", 3, 2).unwrap();
    assert!(
        cut.iter()
            .all(|trial| (trial.outcome, trial.tries) == (Outcome::MaxSeconds, Some(1)))
    );
    assert_eq!(cut.len(), 3);
}

#[test]
fn a_slow_trial_holds_up_no_other() {
    // Trial 700 goes on only when all the others are in, those of its own batch among them.
    let (case, seen) = (case("die+n=1+fault=blocked"), Mutex::new(0));
    let sink = |done: Done<'_>| {
        let Done::Trials { rows, .. } = done else {
            return;
        };
        let mut seen = locked(&seen);
        *seen += rows.len();
        RELEASED.fetch_or(*seen == 4999, Ordering::SeqCst);
    };
    let (runner, mut ticks) = (runner(2), 0);
    let mut give_up = |_: &Progress<'_>| {
        ticks += 1;
        assert!(ticks < 600, "trials are stuck behind the slow one");
    };
    runner
        .run(
            &Work::single(0, Task::Trials(&case), 0..5000),
            &sink,
            &mut OnProgress(&mut give_up),
        )
        .unwrap();
    assert_eq!(*locked(&seen), 5000);
}

#[test]
fn even_the_slowest_worker_is_given_whole_blocks() {
    for (label, length) in [("magic-pairs+n=6", 65_536), ("magic-repair+n=6", 1)] {
        let case = case(label);
        let mut long = LongTrial::new(&case, 0, 0, true, false);
        assert_eq!(long.part(1).tries, 0..length);
        assert_eq!(long.part(1).tries, length..2 * length);
    }
}

/// Is slow on the first trial, and fails at trial 30. A row's steps count its thread's trials.
struct Outside(Mutex<Vec<u64>>);

impl crate::algorithm::Backend for Outside {
    fn label(&self) -> &str {
        "outside"
    }

    fn has_limit(&self) -> bool {
        true
    }

    fn run(&self, order: &Order<'_>, state: &mut ThreadState) -> Result<Option<Row>> {
        locked(&self.0).push(order.trial);
        match order.trial {
            0 => std::thread::sleep(Duration::from_millis(400)),
            30 => return Err(Error::Failure("it broke".into())),
            _ => {}
        }
        *state.get::<u64>() += 1;
        Ok(Some(Trial::new(Outcome::Solved, 1, *state.get(), 0).into()))
    }
}

#[test]
fn a_back_end_starts_each_trial_once_and_may_fail() {
    let outside = Outside(Mutex::default());
    let run = |todo| runner(2).collect(&Work::single(0, Task::Backend(&outside), todo), &mut ());
    assert_eq!(run(0..30).unwrap().len(), 30);
    locked(&outside.0).sort_unstable();
    assert_eq!(*locked(&outside.0), Vec::from_iter(0..30));
    assert_eq!(run(27..99).unwrap_err().to_string(), "it broke");
}

#[test]
fn each_thread_keeps_a_state_for_back_ends() {
    let outside = Outside(Mutex::default());
    let work = Work::single(0, Task::Backend(&outside), 1..30);
    let made = |threads| {
        let rows = runner(threads).collect(&work, &mut ()).unwrap();
        Vec::from_iter(rows.iter().filter_map(|row| row.trial.steps))
    };
    assert_eq!(made(1), Vec::from_iter(1..30));
    assert!((1..=3).contains(&made(3).iter().filter(|&&count| count == 1).count()));
    assert_eq!(made(4096).len(), 29);
}

#[test]
fn trials_run_on_a_rayon_pool() {
    let (case, places) = (case("die+n=3"), Mutex::new(Vec::new()));
    let sink = |_: Done<'_>| locked(&places).push(rayon::current_thread_index());
    let work = Work::single(0, Task::Trials(&case), 0..100);
    runner(2).run(&work, &sink, &mut ()).unwrap();
    let places = locked(&places);
    assert!(!places.is_empty() && places.iter().all(|place| matches!(place, Some(0 | 1))));
}

#[test]
fn a_wrong_solution_ends_the_run() {
    let error = trials("die+n=1+fault=lies", 10, 2).unwrap_err();
    assert!(
        error.to_string().contains("wrong solution: it is not 1"),
        "{error}"
    );
}

#[test]
#[should_panic(expected = "a bug in the algorithm")]
fn a_panic_ends_the_run() {
    let _ = trials("die+n=1+fault=panics", 1, 3);
}

#[test]
fn the_winning_try_of_every_uncut_reference_trial_draws_its_square() {
    // Billions of tries come before each, but any one try can be made alone.
    let folder = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/results/reference/uncut/trials"
    );
    for (label, trials) in [("magic-random+n=4", 300), ("magic-end-of-row+n=5", 1)] {
        let (case, watch) = (case(label), Watch::never());
        let mut search = case.entry.search(case.n, &case.params, Kernel::Plain);
        let reader = csv::Reader::from_path(format!("{folder}/{label}.csv")).unwrap();
        let rows: Vec<_> = reader.into_records().map(Result::unwrap).collect();
        assert_eq!(rows.len(), trials);
        for row in rows {
            let [seed, number, tries] = [3, 4, 6].map(|column| row[column].parse::<u64>().unwrap());
            let span = Span::new(case.key(seed).child(number), tries - 1..tries, &watch);
            let mut made = trial::Made::default();
            made.run(&case, &mut *search, span, &Columns::with_solution())
                .unwrap();
            let square = made.solution;
            assert_eq!(
                square
                    .iter()
                    .map(u32::to_string)
                    .collect::<Vec<_>>()
                    .join(" "),
                row[10]
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn spans_reported_in_any_order_add_up_to_the_trial(
        index in 0..1000_u64,
        limit in prop::sample::select(&["max_tries", "max_steps"]),
        value in 1..400_u64,
        schedule in prop::collection::vec((0..4_u32, any::<prop::sample::Index>()), 1..20),
    ) {
        let case = case(&format!("die+n=50+{limit}={value}"));
        let mut search = case.entry.search(case.n, &case.params, Kernel::Plain);
        let (mut long, mut out, watch) = (LongTrial::new(&case, 0, index, true, false), Vec::new(), Watch::never());
        let row = schedule.iter().cycle().find_map(|(length, pick)| {
            while out.len() < 4 && long.wants_worker() {
                out.push(long.part(1 << length));
            }
            let part = out.swap_remove(pick.index(out.len()));
            let whole = trial::whole(&case, case.key(0).child(index), &watch);
            let span = Span { tries: part.tries.clone(), max_steps: part.max_steps, ..whole };
            let tally = search.run(&span, &mut |_| {});
            long.owns(&part).then(|| long.report(&part, trial::Made { tally, ..Default::default() }))?
        });
        prop_assert_eq!(row.unwrap().trial, alone(&case, index));
    }
}
