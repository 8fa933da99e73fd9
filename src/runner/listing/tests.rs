use std::sync::atomic::{AtomicU64, Ordering};

use proptest::prelude::*;

use super::*;
use crate::algorithm::enumeration::pack;
use crate::algorithm::enumeration::testing::list;
use crate::algorithm::testing::seeded;
use crate::magic::enumerate::MAGIC;
use crate::queens::enumerate::QUEENS;

/// Sweeps from the second prefix on, in batches of up to so many.
fn impatient(batch: usize) -> Policy {
    Policy {
        patience: Duration::ZERO,
        batch: 1..=batch,
    }
}

fn listed(policy: &Policy, scope: &Scope) -> (Vec<Vec<u32>>, Result<()>) {
    let mut all = Vec::new();
    let outcome = Runner::default().list_by(policy, scope, &mut |solutions| {
        all.extend(solutions.map(<[u32]>::to_vec));
        Ok(())
    });
    (all, outcome)
}

/// The 724 boards of ten queens, backwards, and dealt out among 250 pieces.
struct Scattered(Vec<Packed>);

static PIECES_SWEPT: AtomicU64 = AtomicU64::new(0);

impl Sweeper for Scattered {
    fn pieces(&self) -> u64 {
        250
    }

    fn find(&self, piece: u64, wanted: RangeInclusive<Packed>) -> Vec<Packed> {
        PIECES_SWEPT.fetch_add(1, Ordering::Relaxed);
        let own = self.0.iter().rev().skip(piece as usize).step_by(250);
        own.copied()
            .filter(|board| wanted.contains(board))
            .collect()
    }
}

fn swept_queens() -> Scope {
    let mut enumerable = QUEENS;
    enumerable.sweeper = |n, keep, _| {
        let boards = list(&*(QUEENS.lister)(n, keep), None).map(pack).collect();
        Some(Box::new(Scattered(boards)))
    };
    Scope::all(enumerable, 10)
}

#[test]
fn sweeps_list_what_prefixes_list_whatever_the_batch() {
    for (first_cell, limit) in [
        (None, None),
        (None, Some(300)),
        (Some(0), None),
        (Some(9), Some(1)),
    ] {
        let scope = Scope {
            first_cell,
            limit,
            ..swept_queens()
        };
        let lister = (QUEENS.lister)(10, Keep::All);
        let expected = list(&*lister, first_cell).take(limit.unwrap_or(724) as usize);
        let expected = Vec::from_iter(expected);
        for batch in [50, 659, 5000] {
            let (found, outcome) = listed(&impatient(batch), &scope);
            assert!(outcome.is_ok() && found == expected, "batches of {batch}");
        }
    }
    assert!(PIECES_SWEPT.load(Ordering::Relaxed) > 250 * 660 / 50);
}

#[test]
fn a_batch_that_memory_cannot_hold_leaves_the_listing_to_the_prefixes() {
    let policy = Policy {
        batch: usize::MAX / 64..=usize::MAX / 64,
        ..impatient(1)
    };
    let (found, outcome) = listed(&policy, &swept_queens());
    assert!(outcome.is_ok() && found.len() == 724);
}

#[test]
fn a_solution_that_fails_its_check_is_never_handed_on() {
    let mut scope = swept_queens();
    scope.enumerable.problem.check = |_, cells: &[u32]| match cells[0] {
        3 => Err("no".to_owned()),
        _ => Ok(()),
    };
    // 64, 48 and 65 boards start with 0, 1 and 2. A sweep has the last two in the faulty piece.
    for (policy, taken) in [(POLICY, 64 + 48 + 65), (impatient(5000), 64)] {
        let (found, outcome) = listed(&policy, &scope);
        assert!(matches!(outcome, Err(Error::Fault(_))));
        assert_eq!(found.len(), taken);
    }
}

#[test]
#[ignore = "slow: sweeps order 5"]
fn a_sweep_of_order_five_lists_what_the_search_by_cells_lists() {
    let scope = Scope {
        keep: Keep::Distinct,
        first_cell: Some(7),
        limit: Some(50_000),
        ..Scope::all(MAGIC, 5)
    };
    let by_cells = Vec::from_iter(list(&*(MAGIC.lister)(5, Keep::Distinct), Some(7)).take(50_000));
    let (found, outcome) = listed(&impatient(1_000_000), &scope);
    assert!(outcome.is_ok() && found == by_cells);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_batch_stays_in_its_room_and_holds_all_of_its_range(
        solutions in prop::collection::hash_set(0..1000_u128, 0..300),
        room in 2..100_usize,
    ) {
        // In an order that has nothing to do with their size.
        let mut solutions = Vec::from_iter(solutions);
        solutions.sort_by_key(|solution| solution * 387 % 1000);
        let mut batch = Batch::new(room, 100..=900).unwrap();
        for (done, piece) in solutions.chunks(7).enumerate() {
            batch.add(piece, (done + 1) as f64 / solutions.len().div_ceil(7) as f64);
            prop_assert!(batch.solutions.len() <= room);
        }
        solutions.retain(|solution| batch.range.contains(solution));
        solutions.sort_unstable();
        batch.solutions.sort_unstable();
        prop_assert_eq!(&batch.solutions, &solutions);
        prop_assert!(*batch.range.start() == 100 && !batch.range.is_empty());
    }
}
