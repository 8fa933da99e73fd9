//! Where a drawing try's draws come from.

use crate::algorithm::Try;
use crate::random::block::{Dealer, Plan};

/// The largest size that draws from blocks. Up to here a byte tells a magic line from any other.
pub(super) const MAX_BLOCK_SIZE: usize = 8;

/// The draws that a try makes if it breaks no rule. They do not depend on what is drawn.
pub(super) trait Schedule {
    /// The bounds of the draws that fill `row`, in order.
    fn bounds(n: usize, row: usize) -> impl Iterator<Item = usize>;

    /// How many rows are drawn from head words.
    fn head_rows(n: usize) -> usize;

    /// The bounds of the draws that fill the first `rows` rows.
    fn bounds_of_rows(n: usize, rows: usize) -> impl Iterator<Item = usize> {
        (0..rows).flat_map(move |row| Self::bounds(n, row))
    }

    /// `None` for a size that does not draw from blocks.
    fn plan(n: usize) -> Option<Plan> {
        (n <= MAX_BLOCK_SIZE).then(|| {
            let bounds = Self::bounds_of_rows(n, n).map(|bound| bound as u8);
            Plan::new(bounds, Self::bounds_of_rows(n, Self::head_rows(n)).count())
        })
    }
}

/// Exactly uniform draws: from the block's words for a small square, else from the try's own stream.
pub(super) struct Dice(Option<Dealer>);

impl Dice {
    pub(super) fn new<S: Schedule>(n: usize) -> Self {
        Self(S::plan(n).map(Dealer::new))
    }

    /// Call this before a try's first draw.
    #[inline]
    pub(super) fn begin(&mut self, cx: &Try<'_>) {
        if let Some(dealer) = &mut self.0 {
            let (trial, number) = cx.position();
            dealer.begin(trial, number);
        }
    }

    /// A draw from `0..bound`, which must be the next bound of the [`Schedule`].
    #[inline]
    pub(super) fn below(&mut self, cx: &mut Try<'_>, bound: usize) -> usize {
        match &mut self.0 {
            Some(dealer) => dealer.below(bound as u8).into(),
            None => cx.below(bound),
        }
    }
}
