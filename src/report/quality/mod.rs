//! A report whose cases are ranked by the quality of their answers.

pub(super) mod details;
pub(super) mod overview;
pub(super) mod verdict;
pub(super) mod wording;
