//! How much one launch may do. Displays have watchdogs, and a signal waits for a launch's end.
//!
//! A launch of `blocks` blocks and `groups` groups of each takes about `groups` times the greater of
//! two things: one item's time for a group, and `blocks` over the card's throughput. So `groups` and
//! `blocks × groups` each have a bound, which grows only as far as a real launch has shown is safe.

use std::time::Duration;

use super::round::GROUPS;

const AIM: Duration = Duration::from_millis(80);
/// A launch between the aim and this changes nothing, so that the bounds come to rest.
const TOO_LONG: Duration = Duration::from_millis(140);
const FASTEST_GROWTH: f64 = 8.0;
/// Every `BATCH` of the kernel divides this.
const FEWEST_GROUPS: u32 = 32;
/// The eight items of each make a small work-group.
const FEWEST_BLOCKS: u32 = 8;
/// This bounds the memory of a round, on the card and here.
const MOST_BLOCKS: u32 = 1 << 18;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sizing {
    /// The blocks that keep every part of the card busy.
    full: u32,
    groups: f64,
    block_groups: f64,
}

impl Sizing {
    /// It starts with two million tries a launch.
    pub(super) fn new(full: u32) -> Self {
        Self {
            full: full.clamp(FEWEST_BLOCKS, MOST_BLOCKS),
            groups: 256.0,
            block_groups: 65536.0,
        }
    }

    /// The blocks of the next round. A slow card is kept full, and makes its blocks in parts.
    pub(super) fn blocks(&self) -> u32 {
        let fit = |groups: u32| (self.block_groups / f64::from(groups)) as u32;
        let blocks = fit(GROUPS).max(self.full.min(fit(FEWEST_GROUPS)));
        blocks.clamp(FEWEST_BLOCKS, MOST_BLOCKS)
    }

    /// The groups of each launch in a round of this many blocks: a power of two.
    pub(super) fn groups(&self, blocks: u32) -> u32 {
        let fit = self.groups.min(self.block_groups / f64::from(blocks));
        1 << (fit as u32).clamp(FEWEST_GROUPS, GROUPS).ilog2()
    }

    /// Takes the time of a round's slowest launch.
    pub(super) fn learn(&mut self, blocks: u32, groups: u32, time: Duration) {
        let groups = f64::from(groups) * AIM.div_duration_f64(time).min(FASTEST_GROWTH);
        let block_groups = f64::from(blocks) * groups;
        if time > TOO_LONG {
            (self.groups, self.block_groups) = (groups, block_groups);
        } else {
            self.groups = self.groups.max(groups);
            self.block_groups = self.block_groups.max(block_groups);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::algorithm::testing::seeded(256))]

        /// On a model card: `rate` tries a second when full, and `item_rate` for one item alone.
        #[test]
        fn launches_stay_short_and_come_to_use_the_whole_card(
            rate in (7.5..11.7).prop_map(|power| 10_f64.powf(power)),
            item_rate in (4.0..7.0).prop_map(|power| 10_f64.powf(power)),
            small_rounds in 0..6,
        ) {
            let mut sizing = Sizing::new((rate / item_rate / 8.0) as u32 + 1);
            let mut reached = 0.0;
            for round in 0..40 {
                let blocks = if round < small_rounds { 2 } else { sizing.blocks() };
                let groups = sizing.groups(blocks);
                let tries = f64::from(blocks) * f64::from(groups) * 32.0;
                let seconds = (tries / rate).max(f64::from(groups) * 4.0 / item_rate);
                prop_assert!(seconds < 0.2 && GROUPS.is_multiple_of(groups));
                sizing.learn(blocks, groups, Duration::from_secs_f64(seconds));
                reached = tries / seconds;
            }
            prop_assert!(reached > 0.9 * rate.min(f64::from(MOST_BLOCKS) * 8.0 * item_rate));
        }
    }

    #[test]
    fn a_card_that_slows_down_gets_less() {
        let mut sizing = Sizing::new(1024);
        sizing.learn(8192, GROUPS, AIM);
        assert_eq!((sizing.blocks(), sizing.groups(8192)), (8192, GROUPS));
        sizing.learn(8192, GROUPS, 32 * AIM);
        assert_eq!((sizing.blocks(), sizing.groups(1024)), (1024, 64));
    }
}
