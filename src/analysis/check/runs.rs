//! The count of each run of a program that `check` runs. A pattern of the user's decides it if
//! there is one; else a report line does, and else a sentence. Of one name, the last counts.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::RandomState;

use crate::import::sentences::{counts, is_failure, is_plural, mentions, stem};
use crate::import::{Counted, Selection, has, is_measure, quote, uncoloured};
use crate::program::Report;
use crate::text::count::{self, Thousands, is_number};

/// A run with more names than this has no count that could be told from the rest.
const MOST_NAMES: usize = 100;
/// The rest of a longer line is not searched for a count.
const LONGEST_LINE: usize = 1 << 16;
/// Lines wait to be read until they have so many bytes.
const MOST_WAITING: usize = 4 << 20;
/// Stands for the stem of a number that has words around it, but no name that we know.
const AMONG_WORDS: &str = " ";

#[derive(Default)]
pub(super) struct Run {
    /// The last number under each name, by the name's stem.
    named: BTreeMap<String, Mention>,
    /// How many lines hold a number alone.
    lone: u64,
    /// How many numbers stand on lines with words, counted up to two, and the last.
    among_words: (u64, Option<Mention>),
    pub(super) gave_up: bool,
}

struct Mention {
    name: String,
    number: String,
    line: String,
    is_reported: bool,
}

impl Mention {
    fn new(name: &str, number: &str, line: &str) -> Self {
        Self {
            name: name.into(),
            number: number.into(),
            line: line.into(),
            is_reported: false,
        }
    }
}

/// A run whose lines are still coming. Reading a sentence is slow, and a program may print
/// millions; but of lines that differ only in their digits, only the last has anything to tell.
pub(super) struct Sentences<'a> {
    selection: &'a Selection,
    run: Run,
    /// The last line of each shape. A line's shape has 0 for every digit.
    waiting: hashbrown::HashMap<Vec<u8>, Waiting, RandomState>,
    waiting_bytes: usize,
    shape: Vec<u8>,
    lines: u64,
    /// The last line that a pattern without names has matched.
    matched: String,
}

#[derive(Default)]
struct Waiting {
    line: Vec<u8>,
    number: u64,
    repeats: u64,
}

pub(super) struct RunCounts {
    pub(super) counted: Counted,
    /// `None` for a run that gave up without a count.
    pub(super) counts: Vec<Option<u64>>,
    /// What was taken for what.
    pub(super) reading: String,
}

impl<'a> Sentences<'a> {
    pub(super) fn new(selection: &'a Selection) -> Self {
        Self {
            selection,
            run: Run::default(),
            waiting: Default::default(),
            waiting_bytes: 0,
            shape: Vec::new(),
            lines: 0,
            matched: String::new(),
        }
    }

    pub(super) fn line(&mut self, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min(LONGEST_LINE)];
        if let Some(pattern) = &self.selection.pattern {
            let line = uncoloured(bytes);
            if pattern.is_match(&line) {
                match pattern.capture_names().flatten().next() {
                    Some(_) => self.run.note_counts(&line, self.selection),
                    None => line.as_ref().clone_into(&mut self.matched),
                }
            }
        }
        self.shape.clear();
        (self.shape).extend(
            bytes
                .iter()
                .map(|&byte| if byte.is_ascii_digit() { b'0' } else { byte }),
        );
        let waiting = self.waiting.entry_ref(&self.shape[..]).or_default();
        if waiting.repeats == 0 {
            self.waiting_bytes += 2 * bytes.len() + size_of::<Waiting>();
        }
        self.lines += 1;
        (waiting.number, waiting.repeats) = (self.lines, waiting.repeats + 1);
        bytes.clone_into(&mut waiting.line);
        if self.waiting_bytes > MOST_WAITING {
            self.read_waiting();
        }
    }

    fn read_waiting(&mut self) {
        let mut lines = Vec::from_iter(self.waiting.drain().map(|(_, waiting)| waiting));
        lines.sort_unstable_by_key(|waiting| waiting.number);
        for Waiting { line, repeats, .. } in lines {
            self.run
                .sentence(&uncoloured(&line), repeats, self.selection);
        }
        self.waiting_bytes = 0;
    }

    /// `report` is what the same output has in report lines and objects.
    pub(super) fn finish(mut self, report: &Report) -> Run {
        self.read_waiting();
        let (mut run, selection) = (self.run, self.selection);
        if let Ok(Some(is_solved)) = report.is_solved() {
            run.gave_up = !is_solved;
        }
        if selection.pattern.is_some() {
            if !self.matched.is_empty() {
                run.note_counts(&self.matched, selection);
            }
            return run;
        }
        for key in Counted::ALL.map(Counted::name) {
            // `Tries: 12 (3 ms)` is no report, but it is a sentence.
            if let (Ok(Some(_)), Some(text), true) =
                (report.count(key), report.text(key), selection.wants(key))
            {
                let same = run.named.values().find(|it| {
                    it.number == text
                        && Counted::suggested_by(&it.name) == Counted::suggested_by(key)
                });
                let mut mention = match same {
                    Some(it) => Mention::new(&it.name, text, &it.line),
                    None => Mention::new(key, text, &format!("{key}: {text}")),
                };
                mention.is_reported = true;
                run.named.insert(stem(key), mention);
            }
        }
        if let (1, Some(only)) = std::mem::take(&mut run.among_words)
            && run.named.is_empty()
            && selection.column.is_none()
            && !is_measure(&only.line)
            && count::value(&only.number, Thousands::COMMA).is_some()
        {
            run.named.insert(AMONG_WORDS.into(), only);
        }
        run
    }
}

impl Run {
    /// The line came so many times, but for its digits.
    fn sentence(&mut self, line: &str, repeats: u64, selection: &Selection) {
        let has_words = line.contains(char::is_alphabetic);
        if selection.pattern.is_none() && is_number(line) {
            self.note("", line.trim(), line);
            self.lone += repeats;
        } else if selection.pattern.is_none() && has_words {
            self.note_counts(line, selection);
            if self.among_words.0 < 2 {
                let numbers = mentions(line, &|_| true);
                self.among_words.0 += repeats * numbers.len() as u64;
                if let Some((_, number)) = numbers.last() {
                    self.among_words.1 = Some(Mention::new("", number, line));
                }
            }
        }
        if has_words {
            self.gave_up = is_failure(line) || self.gave_up && !has(line, "solved found success");
        }
    }

    fn note_counts(&mut self, line: &str, selection: &Selection) {
        for (name, number) in counts(line, selection) {
            self.note(name, number, line);
        }
    }

    fn note(&mut self, name: &str, number: &str, line: &str) {
        let stem = stem(name);
        if self.named.len() < MOST_NAMES || self.named.contains_key(&stem) {
            self.named.insert(stem, Mention::new(name, number, line));
        }
    }

    pub(super) fn is_silent(&self) -> bool {
        self.named.is_empty() && !self.gave_up
    }
}

/// How well a name fits. An earlier field outweighs the later ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    is_asked: bool,
    is_named: bool,
    runs: u64,
    is_plural: bool,
    kind: Reverse<Option<usize>>,
    is_reported: bool,
}

/// The counts under the one name that fits best, or the cause and the remedy.
pub(super) fn run_counts(runs: &[Run], selection: &Selection) -> Result<RunCounts, String> {
    let mut merits = BTreeMap::<&String, (Merit, &String)>::new();
    for (stem, mention) in runs.iter().flat_map(|run| &run.named) {
        let name = &mention.name;
        let kind = Counted::suggested_by(name);
        let (merit, shown) = merits.entry(stem).or_insert((Merit::default(), name));
        merit.is_asked = selection.counted.is_none() || selection.counted == kind;
        merit.is_named = !stem.trim().is_empty();
        merit.kind = Reverse(kind.map(|kind| kind as usize));
        merit.runs += 1;
        merit.is_reported |= mention.is_reported;
        if is_plural(name) {
            (merit.is_plural, *shown) = (true, name);
        }
    }
    let mut ranked = Vec::from_iter(merits);
    ranked.sort_by_key(|(_, (merit, _))| Reverse(*merit));
    let (stem, name) = match ranked[..] {
        [] => return Err("every run gave up, and none printed a count".into()),
        [(_, (best, a)), (_, (next, b)), ..] if best == next => {
            return Err(format!(
                "both {} and {} could name its count; choose one with --column or --pattern",
                quote(a),
                quote(b)
            ));
        }
        [(stem, (_, name)), ..] => (stem, name),
    };
    if stem.is_empty() && runs.iter().any(|run| run.lone > 1) {
        return Err("a run prints several bare numbers; give --pattern, or if each is a trial, pipe them to `check -`".into());
    }
    let count = |(number, run): (u64, &Run)| match run.named.get(stem) {
        Some(Mention { number: text, .. }) if text.replace('−', "-") == "-1" => Ok(None),
        Some(Mention { number: text, .. }) => count::parse(text, Thousands::COMMA)
            .map(|count| Some(count.value))
            .map_err(|_| {
                format!(
                    "{} in run {number} is no count; print a whole number, or give --pattern",
                    quote(text)
                )
            }),
        None if run.gave_up => Ok(None),
        None => Err(format!(
            "run {number} printed no {}; print it every time, or give --pattern",
            if name.is_empty() {
                "count".into()
            } else {
                quote(name)
            }
        )),
    };
    let counted = (selection.counted.or(Counted::suggested_by(name))).unwrap_or(Counted::Tries);
    let which = match &**stem {
        AMONG_WORDS => "only number on a line with words for its",
        _ => "last",
    };
    let Mention { number, line, .. } = runs
        .iter()
        .find_map(|run| run.named.get(stem))
        .expect("a run has it");
    Ok(RunCounts {
        counted,
        counts: (1..).zip(runs).map(count).collect::<Result<_, _>>()?,
        reading: format!(
            "took each run's {which} count of {}, like the {} in {}",
            counted.name(),
            quote(number),
            quote(line)
        ),
    })
}
