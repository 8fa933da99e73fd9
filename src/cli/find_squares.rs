//! The library's one-call enumeration of order 4.

use super::enumerate::display as print_squares;
use crate::magic::enumerate::MAGIC;
use crate::runner::Runner;
use crate::runner::listing::Scope;

/// Finds every 4×4 magic square of the numbers 1 to 16, and returns how many there are.
///
/// The search backtracks over a 4×4 array, with each choice of first cell as a task of its own, on
/// all cores. With `display` it also prints each square to stdout, in lexicographic order, as
/// `lasvegas enumerate magic -n 4 --display` does. If stdout fails, the printing stops and the
/// count is still returned.
///
/// ```
/// assert_eq!(lasvegas::find_squares(false), 7040);
/// ```
///
/// # Panics
/// If the system cannot start a thread.
pub fn find_squares(mut display: bool) -> usize {
    let (scope, mut found) = (Scope::all(MAGIC, 4), 0);
    let listed = Runner::default().list(&scope, |squares| {
        let before = found as u64;
        found += squares.len();
        display = display && print_squares(&scope, before, squares).is_ok();
        Ok(())
    });
    listed.unwrap_or_else(|error| panic!("{error}"));
    found
}
