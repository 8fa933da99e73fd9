use super::large::MOST_QUEENS;
use super::medium::LARGEST_SIDE;
use crate::algorithm::{Span, Try, Watch};
use crate::queens::search::hill_climb::fast::tests::compare_metered;
use crate::queens::search::hill_climb::tests::rules;
use crate::random::Key;

/// Holds every fast kernel to the plain one from this start, and in the random try after it.
fn compare_from(start: &[u32], seed: u64) {
    let (n, watch) = (start.len(), Watch::never());
    // On a large board the plain kernel is slow.
    let (tries, rule_count) = if n < 100 { (0..2, 6) } else { (0..1, 1) };
    let span = Span {
        start: Some(start),
        ..Span::new(Key::new(seed, "crowd"), tries, &watch)
    };
    for [heuristic, pick] in rules().take(rule_count) {
        compare_metered(n, &[heuristic, pick, ("sideways", "20")], &span);
    }
}

/// Adds columns until the board is one whose lines can be crowded.
fn widened(mut start: Vec<u32>) -> Vec<u32> {
    start.extend((start.len()..=LARGEST_SIDE).map(|column| column as u32 - 1));
    start
}

#[test]
fn all_the_queens_on_one_line_overflow_no_byte() {
    for n in [17, 32, 33, 63, 64, 70] {
        compare_from(&vec![n - 1; n as usize], 0);
        compare_from(&Vec::from_iter(0..n), 0);
        compare_from(&Vec::from_iter((0..n).rev()), 0);
    }
    // A byte that wrapped round would see two queens here.
    compare_from(&[0; 258], 0);
}

/// By `lines` and `any`, queens join lines that are full already.
#[test]
fn lines_that_are_just_full_may_get_crowded_on_the_way() {
    let full = u32::from(MOST_QUEENS);
    for seed in 0..30 {
        let mut start = Vec::from_iter((0..2 * full).map(|column| 10 + 9 * (column / full)));
        Try::seeded(seed, |cx| cx.shuffle(&mut start));
        compare_from(&widened(start), seed);
    }
}

#[test]
fn a_queen_on_three_full_lines_overflows_no_byte() {
    // The three lines through the middle cell take the other columns in turn.
    let middle = 3 * (u32::from(MOST_QUEENS) - 1) / 2;
    let row = |column: u32| {
        let turn = if column < middle { column } else { column - 1 };
        [middle, column, 2 * middle - column][turn as usize % 3]
    };
    let start = Vec::from_iter((0..=2 * middle).map(row));
    compare_from(&start, 0);
    compare_from(&widened(start), 0);
}
