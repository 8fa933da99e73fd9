//! Fetching memory ahead of random draws. This changes no result.

use crate::random::Stream;
use crate::simd::prefetch;

/// Draws between the scout and the search: time enough for a cache miss, yet few enough that the
/// slice has moved by less than a cache line.
const LEAD: usize = 12;

/// A copy of a try's generator that runs ahead of it.
///
/// The branch on a drawn queen cannot be predicted, so on a huge board the CPU would otherwise
/// wait out each cache miss in turn.
pub(super) struct Scout(Stream);

impl Scout {
    pub(super) fn new(stream: &Stream) -> Self {
        let mut stream = stream.clone();
        for _ in 0..LEAD {
            stream.word();
        }
        Self(stream)
    }

    /// Call this once for each draw from `items`, which must not be empty.
    #[inline(always)]
    pub(super) fn fetch(&mut self, items: &[u32]) {
        prefetch(&items[self.0.below(items.len() as u64) as usize]);
    }
}
