//! Finding a neighbour's column from the number of neighbours in each.

use std::hint::select_unpredictable;

/// The counts that are summed, or looked through, together.
pub(super) const GROUP: usize = 8;

/// The place whose count includes item number `index` of them all, and its number there.
#[inline(always)]
pub(super) fn locate<T: Copy + Into<u32>>(counts: &[T], index: usize) -> (usize, usize) {
    // The place is random, so a branch on it would be mispredicted.
    let (mut place, mut before, mut end) = (0, 0, 0);
    for &count in &counts[..counts.len() - 1] {
        end += count.into() as usize;
        place += usize::from(end <= index);
        before = select_unpredictable(end <= index, end, before);
    }
    (place, index - before)
}

/// The same, sooner, given the sum of each [`GROUP`] of the counts.
#[inline(always)]
pub(super) fn locate_in_groups<T: Copy + Into<u32>>(
    counts: &[T],
    sums: &[u32],
    index: usize,
) -> (usize, usize) {
    let groups = counts.as_chunks::<GROUP>().0;
    let (group, index) = locate(&sums[..groups.len()], index);
    let (place, index) = locate(&groups[group], index);
    (group * GROUP + place, index)
}
