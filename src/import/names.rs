//! What a name says of the column or the number that it stands for.

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub(crate) enum Counted {
    Tries,
    Restarts,
    Steps,
}

impl Counted {
    pub(crate) const ALL: [Self; 3] = [Self::Tries, Self::Restarts, Self::Steps];

    pub(crate) fn name(self) -> &'static str {
        ["tries", "restarts", "steps"][self as usize]
    }

    /// What a name suggests, as in `Number of attempts` or `stateChanges`.
    pub(crate) fn suggested_by(name: &str) -> Option<Self> {
        let phrase = Phrase::new(name);
        // `Move total` counts steps, but `best_move` is one of them.
        let is_move = phrase.key.contains("move")
            && phrase.words().any(|word| word == "move")
            && phrase
                .words()
                .all(|word| word == "move" || is_among(word, TALLIES));
        // Run together, `bestepoch` holds a step too.
        let is_step = |word: &str| word.starts_with("step") || word.ends_with("step");
        let kind = if phrase.has("restart retries") {
            Self::Restarts
        } else if phrase.has("steps stepcount stepcnt moves statechange")
            || phrase.words().any(is_step)
            || is_move
        {
            Self::Steps
        } else {
            phrase.has("tries attempt").then_some(Self::Tries)?
        };
        let is_other = is_measure(name) || phrase.has("entries countries metries lasttry");
        (!is_other).then_some(kind)
    }
}

/// The words that turn a singular into a count, as in `Move total`.
pub(super) const TALLIES: &str = "total count cnt num";

/// A name or a line as its words, which punctuation, digits and `camelCase` set apart.
pub(super) struct Phrase {
    /// As [`key`] makes it.
    pub(super) key: String,
    /// Where each word starts in the key.
    starts: Vec<usize>,
}

impl Phrase {
    pub(super) fn new(text: &str) -> Self {
        let (mut key, mut starts, mut last) = (String::with_capacity(text.len()), Vec::new(), ' ');
        for c in text.chars() {
            if c.is_alphanumeric() {
                let is_hump = c.is_uppercase() && last.is_lowercase();
                if !last.is_alphanumeric() || is_hump || c.is_numeric() != last.is_numeric() {
                    starts.push(key.len());
                }
                if c.is_ascii() {
                    key.push(c.to_ascii_lowercase());
                } else {
                    key.extend(c.to_lowercase());
                }
            }
            last = c;
        }
        Self { key, starts }
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        let ends = self.starts.iter().skip(1).copied().chain([self.key.len()]);
        self.starts
            .iter()
            .zip(ends)
            .map(|(&start, end)| &self.key[start..end])
    }

    /// Whether it holds one of the `parts`, which spaces set apart. A part lies within a word, or
    /// starts with one: `state change` holds `statechange`, but `score start` holds no `restart`.
    pub(super) fn has(&self, parts: &str) -> bool {
        let fits = |at: usize, part: &[u8]| {
            let next = self
                .starts
                .get(self.starts.partition_point(|&start| start < at));
            next.is_none_or(|&next| next == at || next >= at + part.len())
        };
        // These texts are too short to repay the setting up of a search.
        let key = self.key.as_bytes();
        let holds = |part: &[u8]| {
            let mut windows = key.windows(part.len()).enumerate();
            windows.any(|(at, window)| window[0] == part[0] && window == part && fits(at, part))
        };
        parts.as_bytes().split(|&byte| byte == b' ').any(holds)
    }

    pub(super) fn has_word(&self, words: &str) -> bool {
        self.words().any(|word| is_among(word, words))
    }
}

/// A name without its letter case, spaces and punctuation: `Last try steps` is `lasttrysteps`.
pub(super) fn key(name: &str) -> String {
    let letters = name.chars().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// [`Phrase::has`], for one question about a text.
pub(crate) fn has(text: &str, parts: &str) -> bool {
    Phrase::new(text).has(parts)
}

pub(super) fn is_among(word: &str, words: &str) -> bool {
    (words.as_bytes().split(|&byte| byte == b' ')).any(|other| other == word.as_bytes())
}

/// Whether it names a limit, a rate, a time or an average, and so nothing that a trial counts.
pub(crate) fn is_measure(name: &str) -> bool {
    const WORDS: &str = "max maximum cutoff rate time sec secs second seconds ms mean avg average \
        size prob probability id";
    // `Tries (max 1000)` only remarks on a setting.
    let remark = name
        .split_once('(')
        .filter(|(_, remark)| remark.contains(char::is_numeric));
    let name = remark.map_or(name, |(name, _)| name);
    let phrase = Phrase::new(name);
    let mut words = phrase.words().peekable();
    while let Some(word) = words.next() {
        let is_measure = match (word, words.peek()) {
            ("time", Some(next)) => !next.starts_with("step"),
            ("per", Some(next)) => !is_among(next, "trial run solution"),
            _ => is_among(word, WORDS),
        };
        if is_measure {
            return true;
        }
    }
    name.ends_with("/s")
        || name.ends_with("/S")
        || phrase.key.starts_with("max")
        || phrase.has("limit persec")
}

/// Whether it may name how far from a solution a trial ended, which is 0 if it was solved.
pub(super) fn is_residual(name: &str) -> bool {
    let phrase = Phrase::new(name);
    has_residual(&phrase)
        && !phrase.has_word("initial init start starting first from before")
        && !is_measure(name)
}

/// Whether a name or a line has a word for the distance from a solution, like `conflicts`.
pub(super) fn has_residual(phrase: &Phrase) -> bool {
    phrase.has_word("h heuristic cost energy error errors loss penalty objective")
        || phrase.has("conflict attack violat collision clash threat unsat residual")
}
