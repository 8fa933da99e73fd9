//! The pieces of an experiment file. All text comes from somebody's run.json, and stays text: it
//! can end no string and no comment.

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use crate::text::printable;

/// About the most bytes of a list on one line.
const WIDTH: usize = 80;

/// `value` is TOML already.
pub(super) fn line(key: &str, value: &str) -> String {
    format!("{} = {value}\n", key.to_toml_key())
}

pub(super) fn comment(text: &str) -> String {
    format!("# {}\n", printable(text))
}

/// On one line. A pattern keeps its backslashes as they are, if it can.
pub(super) fn string(text: &str) -> String {
    let forms = TomlStringBuilder::new(text);
    let plain = forms.as_basic_pretty().or_else(|| forms.as_literal());
    plain.unwrap_or_else(|| forms.as_basic()).to_toml_value()
}

/// A number if TOML reads it back with the same digits, and else a string. The reader of
/// experiment files takes either.
pub(super) fn value(value: impl ToString) -> String {
    let text = value.to_string();
    let is_whole = text.parse::<i64>().is_ok_and(|x| x.to_string() == text);
    let is_real = text.contains('.') && text.parse::<f64>().is_ok_and(|x| x.to_string() == text);
    if is_whole || is_real {
        text
    } else {
        string(&text)
    }
}

/// An array of items that are TOML already. A long one fills several lines.
pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < WIDTH => *line += &format!(", {item}"),
            _ => lines.push(item),
        }
    }
    match lines.len() {
        0 | 1 => format!("[{}]", lines.concat()),
        _ => format!("[\n  {},\n]", lines.join(",\n  ")),
    }
}
