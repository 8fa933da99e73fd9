//! The ways to fill the columns on one side of a board, by the set of rows that they take.
//!
//! A way is one word: the diagonals along which it attacks the columns ahead. The ways for a set of
//! rows come from those for each set with one row less, so nothing is ever sorted.

use super::numbering::{Column, FILLER, WIDEST};
use crate::algorithm::enumeration::members;
use crate::algorithm::{Interrupted, Watch};
use crate::simd::words::{MOST_LANES, Mask, Words};

/// Most sets of rows take only a few times as long as a poll.
pub(super) const SETS_PER_POLL: usize = 16;

/// What a queen in the next column does to a way, laid out for the inner loop.
pub(super) struct NextColumn {
    rows: u32,
    passing: u32,
    /// For each row, the bits that rule a way out, and those that the queen adds to it.
    squares: [[u32; 2]; u32::BITS as usize],
}

impl NextColumn {
    pub(super) fn new(column: &Column) -> Self {
        let mut squares = [[0; 2]; _];
        for (row, square) in squares[..WIDEST].iter_mut().enumerate() {
            *square = [column.behind[row] | FILLER, column.ahead[row]];
        }
        Self {
            rows: column.rows,
            passing: column.passing,
            squares,
        }
    }
}

/// The ways to fill some columns in from the left or the right edge of the board.
pub(super) struct Side {
    ways: Vec<u32>,
    /// For each set of rows, where its ways start and end. [`FILLER`] pads them to a stride.
    places: Box<[[u32; 2]; 1 << WIDEST]>,
    /// No set has more ways than this.
    longest: usize,
}

impl Default for Side {
    fn default() -> Self {
        let places = vec![[0; 2]; 1 << WIDEST].try_into();
        Self {
            ways: Vec::new(),
            places: places.expect("the lengths agree"),
            longest: 0,
        }
    }
}

impl Side {
    /// Finds the ways to fill these columns, on a board with `width` open rows.
    #[inline(always)]
    pub(super) fn fill<S: Words>(
        &mut self,
        simd: S,
        columns: &[Column],
        width: usize,
        spare: &mut Vec<u32>,
        watch: &Watch<'_>,
    ) -> Result<(), Interrupted> {
        // There is one way to fill no column, and it attacks nothing.
        let first = room(&mut self.ways, 0, 1);
        first[0] = 0;
        self.longest = pad(first, 1, FILLER, S::STRIDE);
        self.places[0] = [0, self.longest as u32];

        for (queens, column) in (1..).zip(columns) {
            let (next, most) = (NextColumn::new(column), self.most_extensions());
            let (mut start, mut longest) = (0, 0);
            for (number, rows) in sets(width, queens).enumerate() {
                if number % SETS_PER_POLL == 0 {
                    watch.poll()?;
                }
                let room = room(spare, start, most);
                let unpadded = self.extend(simd, &next, rows, room);
                let len = pad(room, unpadded, FILLER, S::STRIDE);
                self.places[rows as usize % (1 << WIDEST)] = [start as u32, (start + len) as u32];
                start += len;
                longest = longest.max(len);
            }
            std::mem::swap(&mut self.ways, spare);
            self.longest = longest;
        }
        Ok(())
    }

    /// [`Self::extend`] finds no more ways than this.
    pub(super) fn most_extensions(&self) -> usize {
        // A side has at most half of the queens.
        self.longest * WIDEST / 2
    }

    /// Writes the ways that take these rows once the next column has its queen too, and says how
    /// many there are.
    #[inline(always)]
    pub(super) fn extend<S: Words>(
        &self,
        simd: S,
        next: &NextColumn,
        rows: u32,
        mut room: &mut [u32],
    ) -> usize {
        let (ways, places, capacity) = (&self.ways[..], &*self.places, room.len());
        let passing = simd.splat(next.passing);
        for row in members(rows & next.rows) {
            let [start, end] = places[(rows ^ 1 << row) as usize % (1 << WIDEST)];
            let [refused, ahead] = next.squares[row as usize];
            let (refused, ahead) = (simd.splat(refused), simd.splat(ahead));
            let mut rest = &ways[start as usize..end as usize];
            while let Some(turn) = rest.split_off(..S::STRIDE) {
                for shorter in turn.chunks_exact(S::LANES) {
                    let shorter = simd.load(shorter, 0);
                    let keep = simd.miss(shorter, refused);
                    let longer = simd.or(simd.and(shorter, passing), ahead);
                    simd.store(room, 0, simd.pack(longer, keep));
                    room = &mut room[keep.count()..];
                }
            }
        }
        capacity - room.len()
    }
}

/// The words from `start` on, which are made enough for `ways` and their padding.
#[inline(always)]
pub(super) fn room(words: &mut Vec<u32>, start: usize, ways: usize) -> &mut [u32] {
    #[cold]
    #[inline(never)]
    fn grow(words: &mut Vec<u32>, len: usize) {
        words.resize(len.next_multiple_of(1024), 0);
    }

    let needed = start + ways + MOST_LANES;
    if words.len() < needed {
        grow(words, needed);
    }
    &mut words[start..]
}

/// Pads the first `len` words with `word` to a multiple of `stride`, which is at most
/// [`MOST_LANES`], and returns that multiple.
#[inline(always)]
pub(super) fn pad(words: &mut [u32], len: usize, word: u32, stride: usize) -> usize {
    words[len..][..stride].fill(word);
    len.next_multiple_of(stride)
}

/// The sets of `size` of the first `width` rows, in rising order. `size` is at least 1.
#[inline(always)]
pub(super) fn sets(width: usize, size: usize) -> impl Iterator<Item = u32> {
    let mut next = (1_u32 << size) - 1;
    std::iter::from_fn(move || {
        let set = next;
        // The lowest run of bits carries into the place above it, and its rest falls to the bottom.
        let carried = set + (set & set.wrapping_neg());
        next = carried | (set ^ carried) >> 2 >> set.trailing_zeros();
        (set >> width == 0).then_some(set)
    })
}
