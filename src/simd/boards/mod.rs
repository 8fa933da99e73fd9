//! Lanes for the cells of one small board: a byte a cell, and the whole board in a few vectors.
//! A larger board uses a grid for 32 or 64 cells of one column or row.

#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

/// A byte shuffle reaches this far, so no column may be longer.
const SHUFFLE_REACH: usize = 16;

/// A byte for each cell of an 8×8 or a 16×16 board, column after column; or for 32 or 64 cells in
/// a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Grid<const CELLS: usize>(pub(crate) [u8; CELLS]);

impl<const CELLS: usize> Grid<CELLS> {
    pub(crate) const SIDE: usize = match CELLS {
        64 => 8,
        256 => 16,
        _ => panic!("a whole board has 64 or 256 cells"),
    };

    pub(crate) const ZERO: Self = Self([0; CELLS]);

    /// The number, below 16, by which [`Boards::spread`] knows a cell within its column.
    pub(crate) fn pointer(cell: usize) -> u8 {
        (cell % SHUFFLE_REACH) as u8
    }
}

/// Some cells of a [`Grid`], a bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellSet<const CELLS: usize>([u64; 4]);

impl<const CELLS: usize> CellSet<CELLS> {
    const WORDS: usize = CELLS.div_ceil(64);

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        let [a, b, c, d] = self.0;
        a | b | c | d == 0
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        let [a, b, c, d] = self.0;
        (a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()) as usize
    }

    /// Cell number `index` of the set, in the order of the grid. `index` must be below `len`,
    /// except that 0 of an empty set gives some cell.
    #[inline(always)]
    pub(crate) fn nth(self, simd: impl Boards, index: usize) -> usize {
        // The word is as good as random, so a branch on it would be mispredicted.
        let (mut found, mut before) = ((self.0[0], 0, 0), 0);
        for word in 1..Self::WORDS {
            before += self.0[word - 1].count_ones() as usize;
            let this = (self.0[word], 64 * word, before);
            found = std::hint::select_unpredictable(index >= before, this, found);
        }
        let (bits, first_cell, skipped) = found;
        (first_cell + simd.nth_bit(bits, index - skipped)) % CELLS
    }

    /// Bit k is cell k.
    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        const { assert!(CELLS <= 64) };
        self.0[0]
    }

    /// The cells, in the order of the grid.
    #[inline(always)]
    pub(crate) fn cells(self) -> impl Iterator<Item = usize> {
        let mut rest = self.bits();
        std::iter::from_fn(move || {
            let first = (rest != 0).then(|| rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            first
        })
    }
}

/// Arithmetic on whole grids, cell by cell. Every sum and difference must fit in a byte, and what
/// is compared by size (`min`, `lowest`, `at_most`, `count_below`) must be below 128.
pub(crate) trait Boards: Copy {
    /// The bytes of the vector registers that a kernel can count on to hold grids.
    const REGISTER_BYTES: usize;

    fn splat<const C: usize>(self, value: u8) -> Grid<C>;

    fn add<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C>;

    fn sub<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C>;

    fn and<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C>;

    fn min<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> Grid<C>;

    /// Adds 1 to `counts` where `a` is below `b`.
    fn count_below<const C: usize>(self, counts: Grid<C>, a: Grid<C>, b: Grid<C>) -> Grid<C>;

    /// Adds 1 to `counts` where `a` equals `b`.
    fn count_equal<const C: usize>(self, counts: Grid<C>, a: Grid<C>, b: Grid<C>) -> Grid<C>;

    /// Fills each column with one of its `values`. Every cell of that column of `pointers` holds
    /// the [`Grid::pointer`] of that one, plus any multiple of 16 below 128.
    fn spread<const C: usize>(self, values: Grid<C>, pointers: Grid<C>) -> Grid<C>;

    /// The lowest value of the grid, in every cell.
    fn lowest<const C: usize>(self, grid: Grid<C>) -> Grid<C>;

    /// The sum of each eight cells, which are below 128, as a little-endian number in their place.
    fn sum_eights<const C: usize>(self, grid: Grid<C>) -> Grid<C>;

    fn is_zero<const C: usize>(self, grid: Grid<C>) -> bool;

    /// The cells where `a` is at most `b`.
    fn at_most<const C: usize>(self, a: Grid<C>, b: Grid<C>) -> CellSet<C>;

    /// The place of set bit number `index`, from the lowest.
    fn nth_bit(self, bits: u64, index: usize) -> usize;
}
