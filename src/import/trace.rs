//! A search's trace: each state with its h, its lower neighbours and its action; then the totals.

use super::grids::{self, Item};
use super::names::{Phrase, is_among, key};
use super::sentences::{is_failure, mentions};
use super::text::Text;
use crate::algorithm::Form;
use crate::algorithm::printed::Shape;
use crate::error::Result;
use crate::text::count::{self, Thousands};

/// More states than this come from a program that never ends.
const MOST_STATES: usize = 1_000_000;

/// A number as it was printed, but a whole one in plain digits; and its line.
pub(crate) type Said = Option<(u64, String)>;

pub(crate) struct State {
    pub(crate) line: u64,
    pub(crate) shape: Shape,
    pub(crate) h: Said,
    pub(crate) lower: Said,
    /// The line of the action that follows the state, and whether that is a restart or a step.
    pub(crate) action: Option<(u64, bool)>,
}

#[derive(Default)]
pub(crate) struct Trace {
    /// Never empty.
    pub(crate) states: Vec<State>,
    /// The line that announces a solution.
    pub(crate) solved: Option<u64>,
    pub(crate) steps: Said,
    pub(crate) restarts: Said,
}

#[derive(PartialEq)]
enum Cue {
    H,
    Lower,
    Steps,
    Restarts,
    Step,
    Restart,
    Solved,
}

/// What a line says, each with its number if it has one. Before the end, `Restart 2` is no total.
fn cues(line: &str, is_over: bool) -> Vec<(Cue, &str)> {
    let all = Phrase::new(line);
    let is_solved = (all.has("solutionfound foundasolution foundsolution solved goal")
        || is_among(&all.key, "solution finalsolution"))
        && !is_failure(line);
    let named = |name: &str| {
        let (phrase, last) = (
            Phrase::new(name),
            name.rsplit(' ').next().unwrap_or_default(),
        );
        let is_total = |word: &str| {
            phrase.has(word)
                && (is_over || is_solved || phrase.has(&format!("{word}s {word}count {word}total")))
        };
        // Neither the h of the best neighbour, nor how many there are in all.
        let are_many =
            phrase.has("neighbors neighbours neighborcount neighbourcount successors states moves");
        let is_bare = is_among(phrase.key.trim_end_matches('s'), "neighbor neighbour");
        if is_bare || are_many && phrase.has("lower better found improv") {
            Some(Cue::Lower)
        } else if is_total("restart") {
            Some(Cue::Restarts)
        } else if ["change", "step", "move"].into_iter().any(is_total) {
            Some(Cue::Steps)
        } else {
            let is_h = last.eq_ignore_ascii_case("h")
                || phrase.has("currenth hvalue heuristic conflicts attack");
            (is_h && !phrase.has("best lowe neighbo")).then_some(Cue::H)
        }
    };
    let numbers = mentions(line, &|name| named(name).is_some()).into_iter();
    let mut cues =
        Vec::from_iter(numbers.filter_map(|(name, number)| Some((named(name)?, number))));
    if is_solved {
        cues.push((Cue::Solved, ""));
    } else if all.has("restart") && cues.iter().all(|(cue, _)| *cue != Cue::Restarts) {
        cues.push((Cue::Restart, ""));
    } else if all.has("settingnew newcurrentstate newstate movingto") {
        cues.insert(0, (Cue::Step, ""));
    }
    cues
}

pub(super) fn is_trace(text: &Text) -> bool {
    let lines = text
        .head()
        .filter(|line| line.contains(char::is_alphabetic))
        .take(200);
    let cues = Vec::from_iter(
        lines.flat_map(|line| Vec::from_iter(cues(&line, false).into_iter().map(|(cue, _)| cue))),
    );
    let has = |cue| cues.contains(&cue);
    let goes_on = has(Cue::Step) || has(Cue::Restart);
    has(Cue::Step) && has(Cue::Solved)
        || u8::from(has(Cue::H)) + u8::from(has(Cue::Lower)) + u8::from(goes_on) > 1
}

#[derive(Default)]
struct Reader {
    done: Vec<Trace>,
    trace: Trace,
    /// An h that is printed before its state.
    h: Said,
}

/// Each trace in the file, with all its states or only its last.
pub(crate) fn read_traces(text: Text, form: Form, keep_all: bool) -> Result<Vec<Trace>> {
    let place = text.place.clone();
    let (mut reader, mut kept, mut announced) = (Reader::default(), 0, 0);
    grids::read(text, form, true, &mut |line, item| {
        match item {
            Item::Shape(shape) => reader.state(line, shape),
            Item::Lone(1) if announced == line => reader.state(line, Shape::Grid(vec![vec![1]])),
            Item::Lone(_) => return Ok(()),
            Item::Words(text) | Item::Beside(text, _) | Item::Stray(text, _) => {
                announced = if key(text) == "currentstate" {
                    line + 1
                } else {
                    0
                };
                reader.words(line, text);
                return Ok(());
            }
        }
        let states = &mut reader.trace.states;
        if !keep_all && states.len() > 2 {
            states.remove(0);
        }
        kept += usize::from(keep_all);
        if kept > MOST_STATES {
            return Err(place.error_at(
                line,
                "it has over a million states; check that the program ends",
            ));
        }
        Ok(())
    })?;
    reader.close();
    Ok(reader.done)
}

impl Reader {
    /// A board after the end, with no word of its own, is no further trace.
    fn close(&mut self) {
        let mut trace = std::mem::take(&mut self.trace);
        // One queen is solved as it stands. Any other such board is the first cell of a larger one.
        let is_of_one = trace.states.len() == 1 && trace.solved.is_some();
        for state in &mut trace.states {
            if state.shape.size() == Some(1) && !is_of_one {
                state.shape = Shape::Damaged("it breaks off after its first cell".into());
            }
        }
        let is_told =
            |state: &State| state.h.is_some() || state.lower.is_some() || state.action.is_some();
        if trace.states.iter().any(is_told) || trace.solved.is_some() {
            self.done.push(trace);
        }
    }

    fn state(&mut self, line: u64, shape: Shape) {
        let (trace, mut h) = (&mut self.trace, self.h.take());
        let is_first = trace.states.len() == 1;
        if let Some(last) = trace.states.last_mut() {
            let goes_on =
                last.action.is_some() || last.lower.as_ref().is_some_and(|(_, lower)| lower != "0");
            let is_next_run = trace.restarts.is_some() && h.is_some();
            if !goes_on && last.shape == shape && !is_next_run {
                last.h = last.h.take().or(h);
                return;
            } else if trace.solved.is_some() && (!goes_on || is_next_run) {
                self.close();
            } else if is_first
                && !goes_on
                && last.lower.is_none()
                && last.shape.size() != shape.size()
            {
                // That was part of a banner.
                h = h.or(trace.states.remove(0).h);
            } else if trace.solved.is_none() {
                (trace.steps, trace.restarts) = (None, None);
            }
        }
        self.trace.states.push(State {
            line,
            shape,
            h,
            lower: None,
            action: None,
        });
    }

    fn words(&mut self, line: u64, text: &str) {
        let trace = &mut self.trace;
        for (cue, number) in cues(text, trace.solved.is_some()) {
            let count = count::value(number, Thousands::COMMA);
            let said = Some((line, count.map_or(number.into(), |count| count.to_string())));
            let is_open = trace.solved.is_none();
            match (cue, trace.states.last_mut()) {
                (Cue::H, Some(last)) if is_open && last.h.is_none() && last.action.is_none() => {
                    last.h = said
                }
                (Cue::H, _) => self.h = said,
                (_, None) => {}
                (Cue::Solved, _) => _ = trace.solved.get_or_insert(line),
                (Cue::Steps, _) => trace.steps = said,
                (Cue::Restarts, _) => trace.restarts = said,
                (Cue::Lower, Some(last)) if is_open => (last.lower, self.h) = (said, None),
                (Cue::Restart, Some(last)) if is_open => last.action = Some((line, true)),
                (Cue::Step, Some(last)) if is_open => _ = last.action.get_or_insert((line, false)),
                _ => {}
            }
        }
    }
}
