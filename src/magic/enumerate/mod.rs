//! Finds every magic square of one order.

mod cells;
mod listing;

use crate::algorithm::enumeration::{Counter, Enumerable, Keep};
use crate::algorithm::{Problem, Refusal};
use crate::magic::Magic;
use crate::simd::Isa;
use listing::Squares;

const LARGEST: usize = 5;

pub(crate) const MAGIC: Enumerable = Enumerable {
    problem: Magic::NAME,
    revision: 1,
    validate,
    counter: |n, isa| counter(n, Keep::All, isa),
    distinct_counter: |n, isa| counter(n, Keep::Distinct, isa),
    lister: |n, keep| Box::new(Squares::new(n, keep)),
    largest_quick_count: LARGEST,
    check: Magic::check,
    draw: Magic::draw,
};

pub(crate) fn enumerables() -> Vec<Enumerable> {
    vec![MAGIC]
}

fn validate(n: usize) -> Result<(), Refusal> {
    let reason = match n {
        0 => "a square has at least one cell",
        1..=LARGEST => return Ok(()),
        _ => "order 6 already has more than 10^19 squares",
    };
    Err(Refusal::new(format!(
        "cannot enumerate magic squares of order {n}: {reason}; choose n from 1 to {LARGEST}"
    )))
}

fn counter(n: usize, keep: Keep, _isa: Isa) -> Box<dyn Counter> {
    Box::new(Squares::new(n, keep))
}

#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn order_four_by_first_cell() {
        let counter = counter(4, Keep::All, Isa::Portable);
        let mut counts = [0; 16];
        for piece in 0..counter.pieces() {
            counter
                .count(piece, &mut counts, &crate::algorithm::Watch::never())
                .unwrap();
        }
        assert_eq!(counts[..8], [416, 400, 404, 476, 432, 456, 460, 476]);
    }
}
