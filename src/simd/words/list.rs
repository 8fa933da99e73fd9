//! A growing list of words that is read and written a vector at a time.

use super::{MOST_LANES, Mask, Words};

/// A test of a vector's words. A trait, since a closure would not get the caller's instruction set.
pub(crate) trait Sieve: Copy {
    fn passes<S: Words>(self, simd: S, words: S::Vector) -> S::Mask;
}

#[derive(Clone, Debug)]
pub(crate) struct List {
    /// Always at least `len + MOST_LANES` long, so a vector may start at any place up to `len`.
    words: Vec<u32>,
    len: usize,
}

impl Default for List {
    fn default() -> Self {
        Self::from(Vec::new())
    }
}

impl From<Vec<u32>> for List {
    fn from(mut words: Vec<u32>) -> Self {
        let len = words.len();
        words.resize(len + MOST_LANES, 0);
        Self { words, len }
    }
}

impl std::ops::Deref for List {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        // SAFETY: `words` is longer than `len`.
        unsafe { self.words.get_unchecked(..self.len) }
    }
}

impl List {
    #[inline(always)]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// The vector that starts at `at`. Lanes past the end of the list hold leftovers.
    #[inline(always)]
    pub(crate) fn vector<S: Words>(&self, simd: S, at: usize) -> S::Vector {
        assert!(at <= self.len);
        // SAFETY: `words` is longer than `len`.
        simd.load(unsafe { self.words.get_unchecked(at..at + MOST_LANES) }, 0)
    }

    /// Appends the first `count` lanes, or all if there are fewer.
    #[inline(always)]
    pub(crate) fn push<S: Words>(&mut self, simd: S, words: S::Vector, count: usize) {
        let len = self.len;
        self.reserve(S::LANES);
        // SAFETY: `words` is longer than `len` by a vector, and will be after this.
        unsafe { self.write(simd, len, words) };
        self.len = len + count.min(S::LANES);
    }

    /// Appends the words of `source` that pass, in order, and says how many did.
    #[inline(always)]
    pub(crate) fn sift<S: Words>(&mut self, simd: S, source: &Self, sieve: impl Sieve) -> usize {
        let (start, total) = (self.len, source.len);
        self.reserve(total);
        let (mut at, mut end) = (0, start);
        while at < total {
            let words = source.vector(simd, at);
            let keep = sieve.passes(simd, words) & simd.first(total - at);
            // SAFETY: at most `at` words have passed, and there is room for `total`.
            unsafe { self.write(simd, end, simd.pack(words, keep)) };
            end += keep.count();
            at += S::LANES;
        }
        self.len = end;
        end - start
    }

    /// # Safety
    /// `at` must be at most `len` plus what [`Self::reserve`] has made room for.
    #[inline(always)]
    unsafe fn write<S: Words>(&mut self, simd: S, at: usize, words: S::Vector) {
        // SAFETY: `reserve` leaves `MOST_LANES` words past the room that it makes.
        let place = unsafe { self.words.get_unchecked_mut(at..at + MOST_LANES) };
        simd.store(place, 0, words);
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        if self.words.len() - MOST_LANES - self.len < more {
            self.grow(more);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, more: usize) {
        let len = self.words.len().saturating_add(more).saturating_mul(2);
        self.words.resize(len, 0);
    }
}
