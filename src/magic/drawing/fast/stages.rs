//! The sizes that have a fast kernel, and how each is tuned.

use super::first::{FirstStage, first_stage};
use super::rows::Rows;
use super::screen::SecondScreen;
use crate::gpu::Drawing;
use crate::magic::drawing::{EndOfRow, Pairs, Random};

pub(super) trait Stages: Rows {
    /// What the kernel for graphics cards calls this algorithm.
    const ON_CARD: Drawing;

    /// The code for a size that has a fast kernel. A second screen pays where the first stage lets
    /// many tries through.
    ///
    /// The constants of a first stage are the size, the head rows, the head words and the usual
    /// survivors in 64 tries. Those of a second screen are the size and its rows.
    fn stages(n: usize) -> Option<(FirstStage, Option<SecondScreen>)>;
}

impl Stages for Random {
    const ON_CARD: Drawing = Drawing::Random;

    #[rustfmt::skip]
    fn stages(n: usize) -> Option<(FirstStage, Option<SecondScreen>)> {
        Some(match n {
            3 => (first_stage::<Self, 3, 1, 1, 10>(), Some(SecondScreen::of::<Self, 3, 2>())),
            4 => (first_stage::<Self, 4, 1, 2, 6>(), Some(SecondScreen::of::<Self, 4, 3>())),
            5 => (first_stage::<Self, 5, 1, 3, 4>(), Some(SecondScreen::of::<Self, 5, 3>())),
            6 => (first_stage::<Self, 6, 1, 3, 3>(), Some(SecondScreen::of::<Self, 6, 3>())),
            _ => return None,
        })
    }
}

impl Stages for EndOfRow {
    const ON_CARD: Drawing = Drawing::EndOfRow;

    #[rustfmt::skip]
    fn stages(n: usize) -> Option<(FirstStage, Option<SecondScreen>)> {
        Some(match n {
            3 => (first_stage::<Self, 3, 2, 2, 3>(), None),
            4 => (first_stage::<Self, 4, 3, 4, 1>(), None),
            5 => (first_stage::<Self, 5, 3, 5, 8>(), Some(SecondScreen::of::<Self, 5, 4>())),
            6 => (first_stage::<Self, 6, 3, 9, 8>(), None),
            _ => return None,
        })
    }
}

impl Stages for Pairs {
    const ON_CARD: Drawing = Drawing::Pairs;

    #[rustfmt::skip]
    fn stages(n: usize) -> Option<(FirstStage, Option<SecondScreen>)> {
        Some(match n {
            4 => (first_stage::<Self, 4, 3, 4, 2>(), None),
            6 => (first_stage::<Self, 6, 5, 12, 2>(), None),
            _ => return None,
        })
    }
}
