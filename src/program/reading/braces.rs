//! Which lines of the output make up an object, and what its fields come to.

use std::borrow::Cow;

use super::Reader;
use super::object::{Object, State};

impl Reader<'_> {
    pub(super) fn begin_object(&mut self, line: &[u8], is_cut: bool, is_after_prompt: bool) {
        let mut object = Object::default();
        object.line(line, !is_cut, &|key| self.key(key).is_some());
        let goes_on = match object.state {
            State::Broken => is_cut || !line.trim_ascii_end().ends_with(b"}"),
            _ => object.is_open(),
        };
        self.object = Some((object, is_after_prompt));
        if !goes_on {
            self.end_object();
        }
    }

    /// Whether the line belongs to the object that is under way. If not, that has ended.
    pub(super) fn continue_object(&mut self, line: &[u8], is_cut: bool) -> bool {
        let Some((mut object, is_after_prompt)) = self.object.take() else {
            return false;
        };
        if object.is_open() {
            let was_known = object.tells_outcome;
            object.line(line, !is_cut, &|key| self.key(key).is_some());
            // The line that breaks it may be the start of another, and then its keys are not this one's.
            if object.state == State::Broken && !may_be_inside(line) {
                object.tells_outcome = was_known;
            }
        } else if may_be_inside(line) {
            object.line(line, false, &|_| false);
        }
        let is_inside = object.state != State::Broken || may_be_inside(line);
        let has_ended = !is_inside || object.state == State::Closed;
        self.object = Some((object, is_after_prompt));
        if has_ended {
            self.end_object();
        }
        is_inside
    }

    pub(super) fn end_object(&mut self) {
        let Some((mut object, is_after_prompt)) = self.object.take() else {
            return;
        };
        if object.state != State::Closed {
            if object.tells_outcome && !is_after_prompt {
                let why = "what it printed in braces has `solved` or `solution`, but is no JSON and no Python dictionary, or has over 256 MB; print one whole object, with nothing after it on its line";
                self.fault.get_or_insert(why.into());
            }
            return;
        }
        // So `tries` outweighs `restarts` in one object, whatever their order.
        object.fields.sort_by(|a, b| a.0.cmp(&b.0));
        for (key, value) in &object.fields {
            let value = match value.trim_ascii() {
                b"null" | b"None" => {
                    self.has_null_solution |= key.eq_ignore_ascii_case(b"solution");
                    continue;
                }
                string @ [b'"', inner @ .., b'"'] => serde_json::from_slice::<String>(string)
                    .map_or(inner.into(), |it| it.into_bytes().into()),
                [b'\'', inner @ .., b'\''] => inner.into(),
                other => Cow::from(other),
            };
            if let Some(at) = self.key(key)
                && (!is_after_prompt || self.counts_after_prompt(at, &value))
            {
                self.set(at, &value, false);
            }
        }
    }
}

/// Whether a line looks like a later one of an object, as printers lay those out.
fn may_be_inside(line: &[u8]) -> bool {
    let is_indented =
        matches!(line, [b' ' | b'\t', ..]) && !line.trim_ascii_start().starts_with(b"{");
    is_indented || matches!(line, [] | [b'"' | b'\'', ..])
}
