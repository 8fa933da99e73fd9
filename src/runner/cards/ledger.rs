//! Which blocks of which trials the cards are to make next, and which trials that has settled.
//! It holds no lock and knows no card.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use crate::algorithm::{End, Tally};
use crate::gpu::BLOCK;
use crate::runner::trial::Made;

/// A round has many jobs of one length, so that a short one wastes little.
const LONGEST_PART: u64 = 64;
/// Tries past a success are wasted, so a trial has only this fraction of its expected length out
/// at once. It could be less, but an interruption loses all the trials that are begun.
const AHEAD: f64 = 1.0 / 32.0;
/// When nothing else is left, that may double this many times.
const DOUBLINGS: u32 = 7;

/// Consecutive tries of the trial with this index, from the start of a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub(super) index: u64,
    pub(super) first_block: u64,
    pub(super) tries: u32,
}

/// A try that succeeds, by its number in its trial, and its cells if they are kept.
pub(super) type Success = (u64, Vec<u32>);

#[derive(Default)]
struct Begun {
    next_block: u64,
    /// Handed out, and not yet reported.
    blocks_out: u64,
    earliest: Option<Success>,
}

pub(super) struct Ledger {
    unstarted: VecDeque<Range<u64>>,
    begun: BTreeMap<u64, Begun>,
    max_tries: u64,
    /// The most blocks of one trial that are normally out at once.
    ahead: u64,
}

impl Ledger {
    /// `success_rate` is that of a try, or 0 if it is too small to be known.
    pub(super) fn new(todo: Vec<Range<u64>>, max_tries: u64, success_rate: f64) -> Self {
        Self {
            unstarted: todo.into(),
            begun: BTreeMap::new(),
            max_tries,
            ahead: ((AHEAD / success_rate) as u64 / u64::from(BLOCK)).clamp(1, 1 << 48),
        }
    }

    /// A round of about this many blocks, oldest trials first. It is empty if the parts that are
    /// out will probably settle all that is left.
    pub(super) fn take(&mut self, blocks: u32) -> Vec<Part> {
        let (block, max_tries) = (u64::from(BLOCK), self.max_tries);
        let all_blocks = max_tries.div_ceil(block);
        let length = (u64::from(blocks) / 8).clamp(1, LONGEST_PART.min(self.ahead).min(all_blocks));
        let room = (u64::from(blocks) / length).max(1) as usize;
        let mut parts = Vec::new();
        let hand_out = |parts: &mut Vec<Part>, index, trial: &mut Begun, ahead| {
            while parts.len() < room
                && trial.earliest.is_none()
                && trial.next_block < all_blocks
                && trial.blocks_out < ahead
            {
                let tries = (length * block).min(max_tries - trial.next_block * block);
                parts.push(Part {
                    index,
                    first_block: trial.next_block,
                    tries: tries as u32,
                });
                trial.next_block += tries.div_ceil(block);
                trial.blocks_out += tries.div_ceil(block);
            }
        };
        for ahead in (0..=DOUBLINGS).map(|doublings| self.ahead << doublings) {
            for (&index, trial) in &mut self.begun {
                hand_out(&mut parts, index, trial, ahead);
            }
            while parts.len() < room
                && let Some(indices) = self.unstarted.front_mut()
            {
                match indices.next() {
                    Some(at) => hand_out(&mut parts, at, self.begun.entry(at).or_default(), ahead),
                    None => _ = self.unstarted.pop_front(),
                }
            }
            if parts.len() == room {
                break;
            }
        }
        parts
    }

    /// Takes a part's first success, and returns what its trial came to once that is settled.
    pub(super) fn report(&mut self, part: &Part, success: Option<Success>) -> Option<Made> {
        let trial = self.begun.get_mut(&part.index)?;
        trial.blocks_out -= u64::from(part.tries.div_ceil(BLOCK));
        trial.earliest = trial.earliest.take().into_iter().chain(success).min();
        let is_used_up = trial.next_block * u64::from(BLOCK) >= self.max_tries;
        if trial.blocks_out > 0 || trial.earliest.is_none() && !is_used_up {
            return None;
        }
        let (tries, end, solution) = match self.begun.remove(&part.index)?.earliest {
            Some((number, solution)) => (number + 1, End::Solved, solution),
            None => (self.max_tries, End::Failed, Vec::new()),
        };
        let tally = Tally {
            tries,
            end,
            ..Tally::default()
        };
        Some(Made {
            tally,
            solution,
            ..Made::default()
        })
    }

    /// The indices of the trials that are not settled.
    pub(super) fn rest(&self) -> Vec<Range<u64>> {
        let begun = self.begun.keys().map(|&index| index..index + 1);
        begun.chain(self.unstarted.iter().cloned()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::algorithm::testing::seeded(256))]

        /// Trial k succeeds at every multiple of `periods[k]`, counted from 1.
        #[test]
        fn rounds_of_any_size_reported_in_any_order_settle_each_trial_once_at_its_first_success(
            periods in prop::collection::vec(1..3_000_000_u64, 1..20),
            max_tries in prop_oneof![1..2_000_000_u64, Just(131_072), Just(1 << 59)],
            success_rate in prop_oneof![Just(0.0), Just(1e-8), Just(1e-3)],
            rounds in prop::collection::vec((1..300_u32, 0..3_usize), 1..9),
        ) {
            let all = periods.len() as u64;
            let mut ledger = Ledger::new(vec![0..all / 2, all / 2..all], max_tries, success_rate);
            let (mut out, mut settled) = (Vec::new(), BTreeMap::new());
            for &(blocks, late) in rounds.iter().cycle() {
                while out.len() < 3 && let parts @ [_, ..] = &ledger.take(blocks)[..] {
                    out.push(parts.to_vec());
                }
                if out.is_empty() {
                    break;
                }
                for part in out.remove(late % out.len()) {
                    let start = part.first_block * u64::from(BLOCK);
                    let number = (start + 1).next_multiple_of(periods[part.index as usize]) - 1;
                    let success = (number < start + u64::from(part.tries)).then_some((number, vec![]));
                    if let Some(Made { tally, .. }) = ledger.report(&part, success) {
                        let result = (tally.tries, tally.end == End::Solved);
                        prop_assert_eq!(settled.insert(part.index, result), None);
                    }
                }
                let rest = Vec::from_iter(ledger.rest().into_iter().flatten());
                prop_assert!((0..all).filter(|at| !settled.contains_key(at)).eq(rest));
            }
            let expected = periods.iter().map(|&period| (period.min(max_tries), period <= max_tries));
            prop_assert!(settled.into_values().eq(expected));
        }
    }
}
