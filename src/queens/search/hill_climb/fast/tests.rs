use std::ops::Range;
use std::sync::atomic::AtomicBool;

use crate::algorithm::testing::{Rig, fast_kernels, params};
use crate::algorithm::{Algorithm, End, Fast, Kernel, Metric, Recorder, Span, Tally, Watch};
use crate::queens::search::hill_climb::HillClimb;
use crate::queens::search::hill_climb::tests::{entry, rules};
use crate::queens::search::testing::Settings;
use crate::random::Key;
use crate::simd::Isa;

/// Holds every fast kernel to the plain one on each seed, range of tries and limit on steps.
fn compare(n: usize, settings: Settings<'_>, spans: impl Iterator<Item = (u64, Range<u64>, u64)>) {
    let rig = |kernel| (kernel, Rig::new(entry(), n, settings, kernel));
    let (_, mut plain) = rig(Kernel::Plain);
    let mut fast: Vec<_> = fast_kernels().map(rig).collect();
    for (seed, tries, max_steps) in spans {
        let expected = plain.span(seed, tries.clone(), max_steps);
        for (kernel, rig) in &mut fast {
            let got = rig.span(seed, tries.clone(), max_steps);
            assert_eq!(
                got, expected,
                "{kernel:?} {n} {settings:?} {seed} {tries:?} {max_steps}"
            );
        }
    }
}

#[test]
fn every_size_and_rule_gives_the_plain_trials() {
    for n in 1..=17 {
        for [heuristic, pick] in rules() {
            for sideways in ["0", "1", "30"] {
                let settings = [heuristic, pick, ("sideways", sideways)];
                let params = params(&entry(), n, &settings);
                assert!(HillClimb::fast(n, &params, Isa::Portable).is_some());
                let spans = (0..30).map(|seed| (seed, seed % 3..seed + 1, u64::MAX));
                compare(n, &settings, spans);
            }
        }
    }
}

/// Lanes end at 32 and 64 rows, and a row's last byte repeats from 256.
#[test]
fn larger_boards_give_the_plain_trials() {
    for (n, seeds) in [
        (31, 6),
        (32, 6),
        (33, 6),
        (64, 3),
        (65, 3),
        (128, 1),
        (260, 1),
    ] {
        for [heuristic, pick] in rules() {
            let spans = (0..seeds).map(|seed| (seed, 0..seeds, u64::MAX));
            compare(n, &[heuristic, pick, ("sideways", "100")], spans);
        }
    }
}

#[test]
fn every_limit_and_restart_policy_gives_the_plain_trials() {
    let policies = [
        ("stuck", "1"),
        ("fixed", "4"),
        ("luby", "2"),
        ("geometric", "1"),
    ];
    for (restart, cutoff) in policies {
        for (n, sideways) in [(4, "0"), (8, "0"), (8, "5"), (9, "0"), (17, "2")] {
            let settings = [
                ("sideways", sideways),
                ("restart", restart),
                ("cutoff", cutoff),
            ];
            let settings = &settings[..if restart == "stuck" { 1 } else { 3 }];
            // Each limit takes every small value, so one falls on the winning try and step.
            let by_tries = (0..400).map(|at| (at / 20, 0..at % 20 + 1, u64::MAX));
            let by_steps = (0..600).map(|at| (at / 60, 0..30, at % 60));
            compare(n, settings, by_tries.chain(by_steps));
        }
    }
}

/// Holds every fast kernel to the plain one on a span, with its metrics.
pub(super) fn compare_metered(n: usize, settings: Settings<'_>, span: &Span<'_>) -> Tally {
    let params = params(&entry(), n, settings);
    let columns = Vec::from_iter(HillClimb::METRICS.iter().map(|m| m.name.to_owned()));
    let outcome = |kernel| {
        let (metrics, mut solution) = (Recorder::new(HillClimb::METRICS, &columns), Vec::new());
        let recorder = metrics.in_use();
        let span = Span {
            recorder,
            ..span.clone()
        };
        let mut search = entry().search(n, &params, kernel);
        let tally = search.run(&span, &mut |rows| solution = rows.to_vec());
        if tally.end == End::Solved {
            // As the runner does.
            metrics.record(Metric::BEST_H, 0);
        }
        (tally, solution, metrics.values())
    };
    let expected = outcome(Kernel::Plain);
    assert!(expected.2.iter().all(Option::is_some));
    for kernel in fast_kernels() {
        assert_eq!(
            outcome(kernel),
            expected,
            "{kernel:?} {n} {settings:?} {:?}",
            span.start
        );
    }
    expected.0
}

#[test]
fn every_kernel_records_the_plain_metrics_however_a_try_ends() {
    let (watch, mut ends) = (Watch::never(), Vec::new());
    for n in [1, 3, 8, 12, 17, 33, 65] {
        for [heuristic, pick] in rules() {
            for (seed, max_steps) in (0..).zip([0, 1, 5, 20, u64::MAX, u64::MAX]) {
                let sideways = ("sideways", ["0", "30"][seed as usize % 2]);
                let span = Span::new(Key::new(seed, "metrics"), 0..3, &watch);
                let span = Span { max_steps, ..span };
                ends.push(compare_metered(n, &[heuristic, pick, sideways], &span).end);
            }
        }
    }
    for end in [End::Solved, End::Failed, End::OutOfSteps] {
        assert!(ends.contains(&end));
    }
}

#[test]
fn a_cancelled_span_ends_in_its_first_try() {
    let cancelled = AtomicBool::new(true);
    let watch = Watch::new(&cancelled);
    let span = Span::new(Key::new(0, "cancelled"), 0..100, &watch);
    for kernel in fast_kernels().chain([Kernel::Plain]) {
        let mut search = entry().search(3, &params(&entry(), 3, &[]), kernel);
        let tally = search.run(&span, &mut |_| ());
        assert_eq!(
            (tally.tries, tally.steps, tally.end),
            (1, 0, End::Interrupted)
        );
    }
}
