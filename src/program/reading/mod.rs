//! The one reader of what a program prints on stdout, for `run`, `solve`, checkers and
//! `check --command`. A key is read by its pattern if it has one, and else from reports: lines
//! like `KEY: VALUE`, and objects in braces.

mod braces;
mod key;
mod lines;
mod object;
mod points;
mod report;
#[cfg(test)]
mod tests;

use regex::bytes::Regex;

use super::messages::{Chunk, Moment, Stream};
use crate::algorithm::{Form, Metric, Objective, Point};
use crate::text::{quoted, typed, without_colours};
use key::{Key, value_of};
use lines::{LineReader, Lines, Part};
use object::Object;
pub(super) use points::Points;
pub(crate) use report::Report;

/// No key is longer, with any spaces around it.
const LONGEST_KEY: usize = 200;
/// The keys that are read after a prompt too.
const OF_OUTCOME: [&str; 2] = ["solved", "solution"];

/// What is to be read.
#[derive(Default)]
pub(crate) struct Wanted<'a> {
    pub(crate) keys: Vec<&'a str>,
    /// Each stands in for the reports of its key.
    pub(crate) patterns: &'a [(String, Regex)],
    /// Each value of this key is a point.
    pub(crate) objective: Option<&'a Objective>,
    /// The form and the size of a solution, where a problem gives them.
    pub(crate) solution: Option<(Form, usize)>,
}

pub(crate) struct Reading<'a> {
    lines: Lines,
    reader: Reader<'a>,
}

/// Is shown each line, without its colours.
type Listener<'a> = &'a mut dyn FnMut(&[u8]);

struct Reader<'a> {
    /// Those with patterns first.
    keys: Vec<Key<'a>>,
    patterns: usize,
    solution: Option<(Form, usize)>,
    /// The object whose last line may be still to come, and whether a prompt stood before it.
    object: Option<(Object, bool)>,
    points: Option<Points<'a>>,
    /// Of the piece of output that is being read.
    moment: Moment,
    /// How many values have been set.
    clock: u64,
    has_null_solution: bool,
    fault: Option<String>,
    listener: Option<Listener<'a>>,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(wanted: Wanted<'a>) -> Self {
        // Tries and restarts tell the same, so a pattern for one stands in for both.
        let family = |key: &'a str| if key == "restarts" { "tries" } else { key };
        let patterns = wanted
            .patterns
            .iter()
            .map(|(key, regex)| (&**key, Some(regex)));
        let has_pattern = |key| {
            patterns
                .clone()
                .any(|(other, _)| family(other) == family(key))
        };
        let others = wanted.keys.iter().filter(|key| !has_pattern(key));
        let keys = patterns.clone().chain(others.map(|&key| (key, None)));
        let is_objective = |name| wanted.objective.is_some_and(|it| it.name == name);
        let keys = keys.map(|(name, pattern)| Key::new(name, pattern, is_objective(name)));
        let cells = match wanted.solution {
            Some((Form::Square, n)) => n.saturating_mul(n),
            Some((_, n)) => n,
            None => 0,
        };
        Self {
            lines: Lines::new(cells.saturating_mul(12).clamp(1 << 20, 1 << 29)),
            reader: Reader {
                keys: keys.collect(),
                patterns: wanted.patterns.len(),
                solution: wanted.solution,
                object: None,
                points: wanted.objective.map(Points::new),
                moment: Moment::default(),
                clock: 0,
                has_null_solution: false,
                fault: None,
                listener: None,
            },
        }
    }

    /// For whoever also reads sentences.
    pub(crate) fn showing_lines_to(mut self, listener: Listener<'a>) -> Self {
        self.reader.listener = Some(listener);
        self
    }

    pub(crate) fn push(&mut self, chunk: &Chunk) {
        if chunk.stream == Stream::Out {
            self.reader.moment = chunk.moment;
            self.lines.push(&chunk.bytes, &mut self.reader);
            if let Some(points) = &mut self.reader.points {
                points.end_piece(chunk.bytes.len());
            }
        }
    }

    /// Unless the program `has_exited`, its last line may be cut in the middle of a number.
    pub(crate) fn report(self, has_exited: bool) -> Report {
        self.report_and_points(has_exited).0
    }

    pub(super) fn report_and_points(mut self, has_exited: bool) -> (Report, Option<Points<'a>>) {
        if has_exited {
            self.lines.finish(&mut self.reader);
            self.reader.end_object();
        }
        let Reader {
            mut keys,
            has_null_solution,
            fault,
            points,
            ..
        } = self.reader;
        keys.sort_by_key(|key| key.set_at);
        let values = (keys.iter()).filter_map(|key| Some((key.name.into(), key.text()?.into())));
        let values = values.collect();
        (
            Report {
                values,
                has_null_solution,
                fault,
            },
            points,
        )
    }
}

impl LineReader for Reader<'_> {
    fn may_be_report(&self, start: &[u8]) -> bool {
        let head = without_colours(&start[..start.len().min(4 * LONGEST_KEY)]).to_ascii_lowercase();
        self.object.is_some()
            || head.contains(&b'{')
            || memchr::memmem::find(&head, b"solution").is_some()
            || self.keys[..self.patterns]
                .iter()
                .any(|key| key.name == "solution")
    }

    #[inline]
    fn line(&mut self, coloured: &[u8], part: Part) {
        let line = without_colours(coloured);
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        if part == Part::Rest {
            if let Some((object, _)) = &mut self.object {
                object.line(line, false, &|_| false);
            }
            return;
        }
        let is_cut = part == Part::Start;
        for at in 0..self.patterns {
            let key = &self.keys[at];
            self.match_pattern(at, if key.sees_colours { coloured } else { line }, is_cut);
        }
        let is_inside = self.object.is_some() && self.continue_object(line, is_cut);
        if !is_inside && line.trim_ascii_start().starts_with(b"{") {
            self.begin_object(line, is_cut, false);
        } else if memchr::memchr3(b':', b'=', b'{', line).is_some()
            && !self.key_and_value(line, is_cut)
            && !is_inside
        {
            self.after_prompt(line, is_cut);
        }
        self.add_point();
        if let Some(listener) = &mut self.listener {
            listener(line);
        }
    }
}

impl Reader<'_> {
    #[inline]
    fn match_pattern(&mut self, at: usize, line: &[u8], is_cut: bool) {
        let key = &mut self.keys[at];
        let Some(pattern) = key.pattern.filter(|pattern| pattern.is_match(line)) else {
            return;
        };
        self.clock += 1;
        key.set(line, is_cut, self.clock);
        if key.is_objective {
            for groups in pattern.captures_iter(line) {
                self.offer(value_of(&groups).as_bytes());
            }
        }
    }

    /// The place of the key that a report calls so.
    fn key(&self, typed: &[u8]) -> Option<usize> {
        let typed = Some(typed)
            .filter(|it| it.len() <= LONGEST_KEY)?
            .trim_ascii();
        let folded = |byte: &u8| match byte {
            b' ' | b'-' => b'_',
            _ => byte.to_ascii_lowercase(),
        };
        let is =
            |name: &str| name.len() == typed.len() && typed.iter().map(folded).eq(name.bytes());
        let is_called = |key: &Key<'_>| is(key.name) || key.name == "steps" && is("state_changes");
        let found = self.keys[self.patterns..].iter().position(is_called);
        found.map(|at| self.patterns + at)
    }

    /// The key and the value of a line like `KEY: VALUE` or `KEY=VALUE`.
    fn split<'l>(&self, line: &'l [u8]) -> Option<(usize, &'l [u8])> {
        let mark = memchr::memchr2(b':', b'=', &line[..line.len().min(LONGEST_KEY + 1)])?;
        Some((self.key(&line[..mark])?, &line[mark + 1..]))
    }

    /// Whether the line starts with a key.
    fn key_and_value(&mut self, line: &[u8], is_cut: bool) -> bool {
        let found = self.split(line);
        found
            .inspect(|&(at, value)| self.set(at, value, is_cut))
            .is_some()
    }

    /// Nothing echoes what is typed at a prompt, so the next output stands on the prompt's line.
    fn after_prompt(&mut self, line: &[u8], is_cut: bool) {
        for end in memchr::memchr3_iter(b':', b'?', b'>', line) {
            let Some(rest) = line[end + 1..].strip_prefix(b" ") else {
                continue;
            };
            match rest.trim_ascii_start() {
                rest @ [b'{', ..] => return self.begin_object(rest, is_cut, true),
                rest @ [b's' | b'S', ..] if !is_cut => {
                    if let Some((at, value)) = self.split(rest)
                        && self.counts_after_prompt(at, value)
                    {
                        return self.set(at, value, false);
                    }
                }
                _ => {}
            }
        }
    }

    /// What looks like a prompt may be none, so a value that cannot be read is no fault there.
    fn counts_after_prompt(&self, at: usize, value: &[u8]) -> bool {
        let (name, text) = (self.keys[at].name, report::plain(value));
        match self.solution {
            _ if !OF_OUTCOME.contains(&name) => false,
            _ if name == "solved" => report::truth(&text).is_ok(),
            Some((form, n)) => form.read(&text, n).is_ok(),
            None => typed::words(&text).all(|word| word.parse::<f64>().is_ok()),
        }
    }

    fn set(&mut self, at: usize, value: &[u8], is_cut: bool) {
        // A key with no value is a heading.
        if !value.trim_ascii().is_empty() {
            self.clock += 1;
            self.keys[at].set(value, is_cut, self.clock);
            if self.keys[at].is_objective {
                self.offer(value);
            }
        }
    }

    fn offer(&mut self, value: &[u8]) {
        let Some(points) = &mut self.points else {
            return;
        };
        let text = report::plain(value);
        match report::real(&text) {
            Ok(value) => points.offer(value, self.moment),
            Err(_) if self.fault.is_some() => {}
            Err(_) => {
                let (name, text) = (&points.objective.name, quoted(&text));
                self.fault = Some(format!(
                    "its {name} {text} is no number up to 1e30 in size; print {name} only once it has a value"
                ));
            }
        }
    }

    /// Makes a point of the improvement that the line has brought, if any.
    #[inline]
    fn add_point(&mut self) {
        if let Some(points) = &mut self.points
            && let Some(value) = points.take_pending()
        {
            let count = |name: &str| {
                let key = self.keys.iter().find(|key| key.name == name)?;
                report::count(&key.text()?, 0).ok()
            };
            points.push(Point {
                nanos: Some(self.moment.nanos),
                steps: count("steps"),
                evaluations: count(Metric::EVALUATIONS.name),
                value,
            });
        }
    }
}
