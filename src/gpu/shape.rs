//! A case as the constants that its kernel is built with.

use std::fmt::Write;

/// The algorithms of `drawing.cl`, by its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Drawing {
    Random = 0,
    EndOfRow = 1,
    Pairs = 2,
}

/// An algorithm at a size from 3 to 6, and the words of its tries as docs/random-streams.md has them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) drawing: Drawing,
    pub(crate) n: usize,
    pub(crate) head_rows: usize,
    pub(crate) head_words: usize,
    /// For each random word of a try, the product of the bounds of its draws.
    pub(crate) products: Vec<u16>,
}

impl Shape {
    /// A screen that reaches the last row but one also looks at the corners, and few tries pass it.
    fn few_pass(&self) -> bool {
        self.head_rows == self.n - 1
    }

    /// The tries that an item can keep between batches.
    fn capacity(&self) -> usize {
        if self.few_pass() { 8 } else { 24 }
    }

    /// The items of a work-group: a power of two whose kept tries fit in this much local memory.
    pub(super) fn lanes(&self, local_bytes: u64) -> usize {
        let item_bytes = 4 * self.capacity() * (self.head_words / 2 + 1);
        let most = if self.head_words < 6 { 128 } else { 64 };
        // A compiler may want a little for itself.
        let fit = local_bytes.saturating_sub(256) / item_bytes as u64;
        1 << fit.clamp(1, most).ilog2()
    }

    /// The whole program. `has_ptx` lets it use NVIDIA's assembly language.
    pub(super) fn source(&self, lanes: usize, has_ptx: bool) -> String {
        let products: Vec<String> = self.products.iter().map(u16::to_string).collect();
        let is_sparse = self.few_pass() || self.drawing == Drawing::Random;
        let mut source = format!("#define PRODUCTS {}\n", products.join(","));
        let numbers = [
            ("N", self.n),
            ("ALGORITHM", self.drawing as usize),
            ("HEAD", self.head_words),
            ("WORDS", products.len()),
            ("SCREEN_ROWS", self.head_rows),
            ("LANES", lanes),
            ("CAPACITY", self.capacity()),
            ("BATCH", if is_sparse { 32 } else { 8 }),
        ];
        for (name, value) in numbers.into_iter().chain(has_ptx.then_some(("NVIDIA", 1))) {
            writeln!(source, "#define {name} {value}").expect("a string takes any text");
        }
        source + include_str!("drawing.cl")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_work_group_fits_in_the_least_local_memory_that_a_device_may_have() {
        let shape = Shape {
            drawing: Drawing::EndOfRow,
            n: 5,
            head_rows: 3,
            head_words: 5,
            products: Vec::new(),
        };
        // An item keeps 24 tries of 12 bytes.
        assert_eq!([48 << 10, 32 << 10].map(|b| shape.lanes(b)), [128, 64]);
    }
}
