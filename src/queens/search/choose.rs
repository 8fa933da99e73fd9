//! An exactly uniform choice among the numbers that pass a test, without testing them all.

use crate::algorithm::{Stop, Try};

/// A uniformly random number below `count` that `passes`, or `None` if none does.
///
/// It draws up to `count` times and takes the first that passes, which is soon if many do. Only
/// then does it test every number, and draw one of those that pass. Either way they are all alike.
#[inline(always)]
pub(super) fn choose(
    count: usize,
    cx: &mut Try<'_>,
    passes: impl Fn(usize) -> bool,
) -> Result<Option<usize>, Stop> {
    for _ in 0..count {
        cx.poll()?;
        let number = cx.below(count);
        if passes(number) {
            return Ok(Some(number));
        }
    }
    let mut passing = (0..count).filter(|&number| passes(number));
    Ok(match passing.clone().count() {
        0 => None,
        total => passing.nth(cx.below(total)),
    })
}
