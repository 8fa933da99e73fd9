//! The random words of the drawing algorithms, laid out so that tries can run side by side.
//!
//! A trial's tries come in blocks. Each try owns a row of 16-bit words, and a [`WordPlan`] says
//! which draws each word serves. The first words of the row, the head, sit at fixed places in the
//! block's xoshiro256++ streams. The others, the tail, are a keyed hash, so a try that fails early
//! never pays for them. No word depends on how another try fared.

use super::key::{GAMMA, mix};
use super::{Key, Stream};

/// The tries in a block.
pub(crate) const BLOCK: usize = 1 << 16;
/// The xoshiro256++ streams of a block, whatever the vector width.
const STREAMS: usize = 8;
/// The 16-bit words in 64 bits. The least significant comes first.
pub(crate) const QUARTERS: usize = 4;
/// The consecutive tries that one step of all the streams gives a word each.
pub(crate) const GROUP: usize = STREAMS * QUARTERS;

/// The values that a word can have.
const WORD_VALUES: u32 = 1 << 16;
/// A word takes on one more draw only if it then rejects fewer values than this. Near here, the
/// replacements cost as much as another word would.
const REJECTION_LIMIT: u32 = 384;
/// More words than any try owns.
const MAX_WORDS: usize = 256;

/// The consecutive draws that one word serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WordDraws {
    /// The product of their bounds.
    pub(crate) product: u16,
    /// 2¹⁶ mod `product`: how many values are rejected.
    pub(crate) rejected: u16,
}

impl WordDraws {
    pub(crate) const EMPTY: Self = Self {
        product: 1,
        rejected: 0,
    };

    /// These draws and one more, if that fits.
    #[inline(always)]
    pub(crate) fn and(self, bound: u8) -> Option<Self> {
        let product = self.product.checked_mul(bound.into())?;
        let rejected = WORD_VALUES % u32::from(product);
        (rejected < REJECTION_LIMIT).then_some(Self {
            product,
            rejected: rejected as u16,
        })
    }

    /// Lemire's test. The words that pass it give every outcome of the draws equally often.
    #[inline(always)]
    fn accepts(self, word: u16) -> bool {
        word.wrapping_mul(self.product) >= self.rejected
    }
}

/// Which draws each word of a try serves, and how many of the words are head words.
#[derive(Clone, Debug)]
pub(crate) struct WordPlan {
    pub(crate) words: Vec<WordDraws>,
    pub(crate) head: usize,
}

impl WordPlan {
    /// The plan for a try that draws below these bounds in turn. The head is the words that serve
    /// the first `head_draws` draws.
    pub(crate) fn new(bounds: impl Iterator<Item = u8>, head_draws: usize) -> Self {
        let mut words = vec![WordDraws::EMPTY];
        let mut head = 1;
        for (draw, bound) in bounds.enumerate() {
            let last = words.len() - 1;
            match words[last].and(bound) {
                Some(longer) => words[last] = longer,
                None => words.push(WordDraws::EMPTY.and(bound).expect("one draw always fits")),
            }
            if draw < head_draws {
                head = words.len();
            }
        }
        assert!(words.len() <= MAX_WORDS);
        Self { words, head }
    }
}

/// Takes a draw below `bound` off a word: the high half of their product. The low half is left
/// for the next draw.
#[inline(always)]
fn split(word: u16, bound: u8) -> (u8, u16) {
    let product = u32::from(word) * u32::from(bound);
    ((product >> 16) as u8, product as u16)
}

/// The keys of one block. A try's `place` is its number within the block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    key: Key,
    hash_seed: u64,
}

impl Block {
    #[inline]
    pub(crate) fn new(trial: Key, number: u64) -> Self {
        // Try numbers stay below 2⁶³, so this is no try's own key.
        let key = trial.child((1 << 63) + number);
        let hash_seed = key.child(STREAMS as u64).words()[0];
        Self { key, hash_seed }
    }

    /// The first state of each stream.
    #[inline(always)]
    pub(crate) fn streams(&self) -> [Key; STREAMS] {
        std::array::from_fn(|stream| self.key.child(stream as u64))
    }

    /// A try's tail words from `QUARTERS * index` on.
    #[inline(always)]
    pub(crate) fn tail(&self, place: u16, index: usize) -> u64 {
        self.hash(0, place, index)
    }

    /// What stands in for word `index` of a try when `draws` reject it.
    #[inline]
    pub(crate) fn replacement(&self, place: u16, index: usize, draws: WordDraws) -> u16 {
        (1..)
            .map(|round| self.hash(round, place, index) as u16)
            .find(|&word| draws.accepts(word))
            .expect("the rounds never end")
    }

    /// An output of SplitMix64, another for each round, place and index.
    #[inline(always)]
    fn hash(&self, round: u64, place: u16, index: usize) -> u64 {
        // With the place apart, lanes multiply only its 16 bits.
        let start = (round * MAX_WORDS as u64 + index as u64) * BLOCK as u64;
        let seed = self.hash_seed.wrapping_add(start.wrapping_mul(GAMMA));
        mix(seed.wrapping_add(u64::from(place).wrapping_mul(GAMMA)))
    }
}

/// One of the four words in 64 bits.
#[inline(always)]
pub(crate) fn quarter(bits: u64, index: usize) -> u16 {
    (bits >> (16 * index)) as u16
}

/// Deals the draws of one try at a time. It is quickest when the tries come in order.
#[derive(Clone, Debug)]
pub(crate) struct Dealer {
    plan: WordPlan,
    /// The trial's key and the block's number.
    dealing: (Key, u64),
    block: Block,
    streams: [Stream; STREAMS],
    /// The groups that each stream has served, and its outputs for the last of them. A stream runs
    /// only for its own tries, so that a single try, such as a card's solution, is quick to make.
    groups: [usize; STREAMS],
    outputs: Vec<[u64; STREAMS]>,
    place: usize,
    index: usize,
    /// What is left of the current word, and the product of the bounds drawn from it.
    word: u16,
    drawn: u16,
}

impl Dealer {
    pub(crate) fn new(plan: WordPlan) -> Self {
        let trial = Key::new(0, "");
        let block = Block::new(trial, 0);
        Self {
            dealing: (trial, 0),
            block,
            streams: block.streams().map(Stream::new),
            groups: [0; STREAMS],
            outputs: vec![[0; STREAMS]; plan.head],
            place: 0,
            index: 0,
            word: 0,
            drawn: 1,
            plan,
        }
    }

    /// Turns to the first draw of try `number`.
    #[inline]
    pub(crate) fn begin(&mut self, trial: Key, number: u64) {
        let dealing = (trial, number / BLOCK as u64);
        self.place = (number % BLOCK as u64) as usize;
        let (groups, stream) = (self.place / GROUP + 1, self.place % GROUP / QUARTERS);
        if dealing != self.dealing || groups < self.groups[stream] {
            self.dealing = dealing;
            self.block = Block::new(trial, dealing.1);
            self.streams = self.block.streams().map(Stream::new);
            self.groups = [0; STREAMS];
        }
        while self.groups[stream] < groups {
            for outputs in &mut self.outputs {
                outputs[stream] = self.streams[stream].word();
            }
            self.groups[stream] += 1;
        }
        self.turn_to(0);
    }

    /// The try's next draw. `bound` must be the one that the plan was made with.
    #[inline]
    pub(crate) fn below(&mut self, bound: u8) -> u8 {
        if bound > 1 && self.drawn == self.plan.words[self.index].product {
            self.turn_to(self.index + 1);
        }
        self.drawn *= u16::from(bound);
        let draw;
        (draw, self.word) = split(self.word, bound);
        draw
    }

    #[inline]
    fn turn_to(&mut self, index: usize) {
        (self.index, self.word, self.drawn) = (index, self.word(index), 1);
    }

    #[inline]
    fn word(&self, index: usize) -> u16 {
        let (place, draws) = (self.place, self.plan.words[index]);
        let word = match index.checked_sub(self.plan.head) {
            None => quarter(
                self.outputs[index][place % GROUP / QUARTERS],
                place % QUARTERS,
            ),
            Some(tail) => quarter(
                self.block.tail(place as u16, tail / QUARTERS),
                tail % QUARTERS,
            ),
        };
        if draws.accepts(word) {
            word
        } else {
            self.block.replacement(place as u16, index, draws)
        }
    }
}

#[cfg(test)]
mod tests;
