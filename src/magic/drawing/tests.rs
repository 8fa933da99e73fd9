use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{EndOfRow, Pairs, Random, exact};
use crate::algorithm::enumeration::{Keep, testing};
use crate::algorithm::testing::Rig;
use crate::algorithm::{
    Algorithm, End, Entry, Event, Fast, Kernel, Params, Search, Span, State, Watch,
};
use crate::magic::enumerate::MAGIC;
use crate::random::Key;
use crate::simd::Isa;

/// The square in which each of these tries of the plain kernel fails.
pub(super) fn failures<A: Algorithm>(n: usize, key: Key, tries: Range<u64>) -> Vec<State> {
    let (states, watch) = (RefCell::new(Vec::new()), Watch::never());
    let observer = |event| {
        if let Event::State(state) = event {
            states.borrow_mut().push(state);
        }
    };
    let span = Span {
        observer: Some(&observer),
        ..Span::new(key, tries, &watch)
    };
    A::new(n, &Params::default()).run(&span, &mut |_| panic!("choose tries that all fail"));
    states.take()
}

fn mean_tries<A: Algorithm>(n: usize) -> Option<f64> {
    A::exact(n, &Params::default()).map(|exact| 1.0 / exact.try_success_rate)
}

fn fastest<A: Fast>(n: usize) -> Rig {
    Rig::new(Entry::fast::<A>(), n, &[], Kernel::Fast(Isa::best()))
}

/// Pearson's test that the bins are equally likely, at about five standard deviations.
fn assert_even(counts: &[u64]) {
    let bins = counts.len() as f64;
    let expected = counts.iter().sum::<u64>() as f64 / bins;
    let squares = counts
        .iter()
        .map(|&count| (count as f64 - expected).powi(2));
    let statistic = squares.sum::<f64>() / expected;
    assert!(statistic < bins + 5.0 * (2.0 * bins).sqrt(), "{counts:?}");
}

#[test]
fn exact_means_are_the_known_ones() {
    for (mean, known) in [
        (mean_tries::<Random>(1), 1.0),
        (mean_tries::<Random>(3), 45_360.0),
        (mean_tries::<Random>(4), 2_971_987_200.0),
        (mean_tries::<EndOfRow>(3), 1620.0),
        (mean_tries::<EndOfRow>(4), 5_080_320.0),
        (mean_tries::<Pairs>(4), 290_304.0),
    ] {
        assert!((mean.unwrap() / known - 1.0).abs() < 1e-12, "{mean:?}");
    }
    assert_eq!((mean_tries::<EndOfRow>(5).unwrap() / 1e8).round(), 3176.0);
    assert_eq!(mean_tries::<Pairs>(2), Some(f64::INFINITY));
    assert_eq!([mean_tries::<Random>(6), mean_tries::<Pairs>(6)], [None; 2]);
}

#[test]
fn the_tables_of_counts_agree_with_enumeration() {
    for n in 1..=4 {
        let squares = Vec::from_iter(testing::list(&*(MAGIC.lister)(n, Keep::All), None));
        assert_eq!(exact::squares(n), Some(squares.len() as u64));
        let pair_sum = (n * n + 1) as u32;
        let paired = |row: &[u32]| row.iter().all(|number| row.contains(&(pair_sum - number)));
        let count = squares.iter().filter(|s| s.chunks(n).all(paired)).count();
        let expected = n.is_multiple_of(2).then_some(count as u64);
        assert_eq!(exact::paired_squares(n), expected);
    }
}

#[test]
#[ignore = "slow: counts the squares of order 5"]
fn the_count_of_order_5_agrees_with_enumeration() {
    let counts = testing::count_all(&*(MAGIC.counter)(5, Isa::best()));
    assert_eq!(exact::squares(5), Some(counts.iter().sum()));
}

/// The trials' tries must follow the geometric law of the exact value, in mean and in shape, and
/// every solution must be as likely as any other.
fn assert_exact_law<A: Fast>(n: usize, trials: u64, solutions: usize) {
    let (mut rig, mean) = (fastest::<A>(n), mean_tries::<A>(n).unwrap());
    let (mut total, mut tenths) = (0, [0; 10]);
    let mut found = std::collections::BTreeMap::new();
    for seed in 0..trials {
        let (tally, solution) = rig.trial(seed);
        total += tally.tries;
        let longer = (1.0 - 1.0 / mean).powf(tally.tries as f64 - 0.5);
        tenths[(10.0 * longer) as usize] += 1;
        *found.entry(solution.unwrap()).or_insert(0) += 1;
    }
    let error = total as f64 / trials as f64 / mean - 1.0;
    assert!(error.abs() < 4.0 / (trials as f64).sqrt(), "{error}");
    assert_even(&tenths);
    let mut counts = Vec::from_iter(found.into_values());
    assert!(counts.len() <= solutions);
    counts.resize(solutions, 0);
    assert_even(&counts);
}

#[test]
fn trials_follow_the_exact_laws() {
    assert_exact_law::<Random>(3, 4000, 8);
    assert_exact_law::<EndOfRow>(3, 40_000, 8);
    assert_exact_law::<Pairs>(4, 1000, 2880);
}

#[test]
#[ignore = "slow: makes ten billion tries"]
fn many_more_trials_follow_the_exact_laws() {
    assert_exact_law::<Random>(3, 50_000, 8);
    assert_exact_law::<EndOfRow>(4, 800, 7040);
    assert_exact_law::<Pairs>(4, 12_000, 2880);
}

#[test]
fn every_number_is_as_likely_in_every_drawn_cell() {
    fn check<A: Algorithm>(n: usize, cells: usize) {
        let mut counts = vec![0; cells * n * n];
        for state in failures::<A>(n, Key::new(3, "even"), 0..30_000) {
            for (cell, &number) in state.cells[..cells].iter().enumerate() {
                counts[cell * n * n + number as usize - 1] += 1;
            }
        }
        assert_even(&counts);
    }
    // Sizes 7 and 8 draw from the try's own stream.
    check::<Random>(4, 4);
    check::<Random>(7, 7);
    check::<EndOfRow>(5, 4);
    check::<Pairs>(6, 36);
    check::<Pairs>(8, 64);
}

#[test]
fn trials_are_pinned() {
    let tries = |mut rig: Rig| [0, 1, 2].map(|seed| rig.trial(seed).0.tries);
    let rigs = [
        fastest::<Random>(3),
        fastest::<EndOfRow>(3),
        fastest::<EndOfRow>(4),
        fastest::<Pairs>(4),
    ];
    let pinned = [
        [14_512, 101_493, 114_881],
        [1122, 5701, 1413],
        [4_345_739, 5_439_260, 5_205_936],
        [41_892, 358_114, 451_525],
    ];
    assert_eq!(rigs.map(tries), pinned);
}

#[test]
fn the_tries_of_every_kind_of_size_are_pinned() {
    fn digest<A: Algorithm>(n: usize) -> u32 {
        let states = failures::<A>(n, Key::new(0, A::NAME), 65_000..67_000);
        let cells = states.into_iter().flat_map(|state| state.cells);
        cells.fold(0, |digest, cell| digest.wrapping_mul(1_000_003) ^ cell)
    }
    let digests = [
        [4, 5, 6, 7].map(digest::<Random>),
        [4, 5, 6, 7].map(digest::<EndOfRow>),
        [2, 4, 6, 8].map(digest::<Pairs>),
    ];
    let pinned = [
        [2261949676, 2830971601, 1024471515, 1675133118],
        [2108818675, 630664040, 831044199, 228850345],
        [10950762, 3655738182, 2440286274, 2816038540],
    ];
    assert_eq!(digests, pinned);
}

#[test]
fn a_trace_shows_the_cells_that_a_failed_try_filled() {
    let state = &failures::<Random>(4, Key::new(0, "trace"), 0..1)[0];
    assert!(state.cells[..4].iter().all(|&number| number > 0));
    assert_eq!((&state.cells[4..], state.h), (&[0; 12][..], 10));
}

#[test]
fn the_smallest_and_largest_sizes_work() {
    for entry in [
        Entry::fast::<Random>(),
        Entry::fast::<EndOfRow>(),
        Entry::fast::<Pairs>(),
    ] {
        let kernel = Kernel::Fast(Isa::best());
        let end = |n| {
            Rig::new(entry.clone(), n, &[], kernel)
                .span(0, 0..1, 0)
                .0
                .end
        };
        assert!(!entry.sizes.contains(&1) || end(1) == End::Solved);
        assert_eq!([end(2), end(*entry.sizes.end())], [End::Failed; 2]);
    }
}

#[test]
fn pairs_refuses_an_odd_size() {
    let refusal = Pairs::validate(5, &Params::default()).unwrap_err();
    assert!(refusal.to_string().contains("n must be even, not 5"));
}

#[test]
fn a_signal_ends_a_span_that_would_never_end() {
    for kernel in [Kernel::Plain, Kernel::Fast(Isa::best())] {
        let cancelled = AtomicBool::new(false);
        std::thread::scope(|scope| {
            scope.spawn(|| cancelled.store(true, Ordering::Relaxed));
            let watch = Watch::new(&cancelled);
            let mut search = Entry::fast::<Random>().search(6, &Params::default(), kernel);
            let span = Span::new(Key::new(0, "endless"), 7..u64::MAX, &watch);
            assert_eq!(search.run(&span, &mut |_| ()).end, End::Interrupted);
            let at_once = search.run(&span, &mut |_| ());
            assert_eq!((at_once.end, at_once.tries), (End::Interrupted, 1));
        });
    }
}
