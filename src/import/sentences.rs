//! Counts among words, as in `Restarts: 3` or `solved after 45,360 tries`.

use std::sync::LazyLock;

use regex::Regex;

use super::names::{Phrase, has, is_among, key};
use super::selection::Selection;
use crate::text::count::is_number;
use crate::text::typed::words;

/// After these words a number is an index, as in `Run 3`, and not a count.
const NUMBERED: &str = "run trial test case solution board attempt try";

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[-−]?(?-u:\b)[0-9]+(?:[,._'’\u{a0}\u{202f}][0-9]+| [0-9]{3}(?-u:\b))*(?:[eE][-+]?[0-9]+)?";
    Regex::new(number).expect("the expression is valid")
});

/// Each number in a line that has a `wanted` name, and that name. The name is the words before
/// it, as in `Total steps: 22`, or those after it, as in `22 steps`.
pub(crate) fn mentions<'a>(
    line: &'a str,
    wanted: &dyn Fn(&str) -> bool,
) -> Vec<(&'a str, &'a str)> {
    const CLAUSE: [char; 8] = [',', ';', '.', '|', '!', '{', '\t', '['];
    let numbers: Vec<_> = NUMBER.find_iter(line).collect();
    let trim = |words: &'a str| words.trim_matches(|c: char| !c.is_alphanumeric());
    let ends_in_number = numbers
        .last()
        .is_some_and(|last| !wanted(&line[last.end()..]));
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, number) in numbers.iter().enumerate() {
        let gap = &line[number.end()..numbers.get(at + 1).map_or(line.len(), |next| next.start())];
        let before = line[start..number.start()].trim_end();
        let is_firm = before.ends_with([':', '=']);
        let before = trim(before)
            .rsplit([':', '=', '('])
            .next()
            .unwrap_or_default();
        let before = trim(before.rsplit(CLAUSE).next().unwrap_or_default());
        let after = gap.split(CLAUSE).next().unwrap_or_default();
        // In `run 1 steps 22`, the word is the next number's. In `with 3 restarts:`, it is not.
        let names_next = |next: &regex::Match<'_>| !starts_with_list(&line[next.start()..]);
        let is_next = match after.split_once([':', '=']) {
            // As in `run 8 restarts: none`.
            Some((_, value)) if is_among(&key(value), "none null na") => true,
            Some(_) if is_among(&key(before), NUMBERED) => true,
            Some(_) => numbers.get(at + 1).is_some_and(names_next),
            None => {
                after == gap
                    && at + 1 < numbers.len()
                    && ends_in_number
                    && !after.trim().contains(' ')
            }
        };
        let mut words = after.split_whitespace().take(2);
        let named = words.find_map(|word| Some(trim(word)).filter(|word| wanted(word)));
        let named = named.or(Some("tries").filter(|_| trim(after) == "try"));
        let named = named.or(Some("steps").filter(|_| key(after).starts_with("statechange")));
        let is_rate = has(after, "persec") || after.contains('/');
        start = number.end();
        if let Some(name) = named.filter(|_| !(is_next || is_firm && wanted(before))) {
            if !is_rate && wanted(name) {
                found.push((name, number.as_str()));
            }
            start += after.find(name).map_or(0, |at| at + name.len());
        } else if wanted(before) {
            found.push((before, number.as_str()));
        }
    }
    found
}

/// Whether the text starts with the cells of a board, and not with a single value.
fn starts_with_list(text: &str) -> bool {
    let is_cell = |word: &&str| is_number(word) && word.len() < 3;
    words(text).take(4).filter(is_cell).count() == 4
}

/// The counts in a line, by the user's pattern or else by their names.
pub(crate) fn counts<'a>(line: &'a str, selection: &'a Selection) -> Vec<(&'a str, &'a str)> {
    let Some(pattern) = &selection.pattern else {
        let mut found = mentions(line, &|name| selection.wants(name));
        // In `Move 3 to row 5`, the word is a verb.
        if words(line)
            .next()
            .is_some_and(|first| first.eq_ignore_ascii_case("move"))
        {
            found.retain(|(name, _)| {
                !name.eq_ignore_ascii_case("move") || selection.column.is_some()
            });
        }
        return found;
    };
    let names: Vec<&str> = pattern.capture_names().flatten().collect();
    let mut found = Vec::new();
    for groups in pattern.captures_iter(line) {
        if names.is_empty() {
            let first = groups.iter().skip(1).flatten().next();
            found.push(("", first.unwrap_or(groups.get_match()).as_str()));
        }
        for &name in &names {
            found.extend(groups.name(name).map(|text| (name, text.as_str())));
        }
    }
    found
}

/// Whether the line says that a trial is over and unsolved.
pub(crate) fn is_failure(line: &str) -> bool {
    // As in `"solved": false` or `success=0 steps=9`, but not `Solved: 0 restarts`.
    static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
        let denial = r#"(?i-u)(solved|success)["']?\s*[:=]\s*["']?(false|(no|0)["']?\s*($|[;|}]|,\s*["'a-z]|\w+[:=]))"#;
        Regex::new(denial).expect("the expression is valid")
    });
    let words = "nosolution notfound notfind cannotfind notsolve cannotsolve unsolved gaveup givingup failedto failedafter";
    let phrase = Phrase::new(line);
    (phrase.has(words) || is_among(&phrase.key, "failed failure") || DENIAL.is_match(line))
        && !phrase.has("restarting retrying again")
}

/// `1 step` and `2 steps` have one stem.
pub(crate) fn stem(name: &str) -> String {
    key(name).trim_end_matches('s').to_owned()
}

/// Whether a name is a plural. A singular, as in `Step 3`, only tells how far a trial is.
pub(crate) fn is_plural(name: &str) -> bool {
    has(name, "steps moves changes tries attempts restarts")
}
