//! What a program has reported by its end: the last text of each key, and what that means.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::algorithm::{Metric, Solution};
use crate::text::count::digits;
use crate::text::{MAX_COUNT, printable, quoted, typed};

/// A metric past this would overflow the sums behind its interval.
const LARGEST_METRIC: f64 = 1e30;

/// An `Err` of any method says why the value cannot be read.
#[derive(Default)]
pub(crate) struct Report {
    /// Each key with its text, the latest last.
    pub(super) values: Vec<(String, String)>,
    /// Whether some object had `null` or `None` for its solution.
    pub(super) has_null_solution: bool,
    /// Why something that was meant as a report could not be read.
    pub(crate) fault: Option<String>,
}

impl Report {
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        let found = self.values.iter().rfind(|value| value.0 == key);
        found.map(|value| &*value.1)
    }

    /// Each key of `later` takes the place of this one's.
    pub(in crate::program) fn replace_by(&mut self, later: Self) {
        self.values.extend(later.values);
    }

    fn value<T>(
        &self,
        key: &str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        let value = self.text(key).map(read);
        value.transpose().map_err(|why| format!("its {key} {why}"))
    }

    pub(crate) fn count(&self, key: &str) -> Result<Option<u64>, String> {
        self.value(key, |text| count(text, (key == "tries").into()))
    }

    /// Tries and restarts tell the same, so the last of either counts.
    pub(in crate::program) fn tries(&self) -> Result<Option<u64>, String> {
        let mut keys = self.values.iter().map(|value| &*value.0);
        match keys.rfind(|key| ["tries", "restarts"].contains(key)) {
            Some("restarts") => Ok(self.count("restarts")?.map(|restarts| restarts + 1)),
            _ => self.count("tries"),
        }
    }

    pub(in crate::program) fn metric(&self, name: &str) -> Result<Option<f64>, String> {
        if name == Metric::EVALUATIONS.name {
            return Ok(self.count(name)?.map(|count| count as f64));
        }
        self.value(name, real)
    }

    /// Without a `solved`, a solution that is `null` or `None` says that there is none.
    pub(crate) fn is_solved(&self) -> Result<Option<bool>, String> {
        let is_null = |text| matches!(text, "null" | "None");
        let has_none = self
            .text("solution")
            .map_or(self.has_null_solution, is_null);
        Ok(self.value("solved", truth)?.or(has_none.then_some(false)))
    }

    /// Its solution, where no problem says what one is. A plain list of whole numbers becomes
    /// cells, like any other solution. All else would lose by that, and stays as it was printed.
    pub(in crate::program) fn unread_solution(&self) -> Option<Solution> {
        let text = self.text("solution")?;
        let mut brackets = [('[', ']'), ('(', ')'), ('{', '}')].into_iter();
        let inner = brackets.find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
        let words = inner.unwrap_or(text).split([' ', '\t', ',']);
        let cell = |word: &str| match word.as_bytes() {
            [b'0', _, ..] => None,
            bytes => u32::try_from(digits(bytes)?).ok(),
        };
        Some(
            match words.filter(|word| !word.is_empty()).map(cell).collect() {
                Some(cells) => Solution::Cells(cells),
                None => Solution::Text(printable(&text.replace('\t', " "))),
            },
        )
    }
}

pub(super) fn count(text: &str, least: u64) -> Result<u64, String> {
    match digits(text.as_bytes()) {
        Some(count) if (least..=MAX_COUNT).contains(&count) => Ok(count),
        _ => typed::count(text, least, MAX_COUNT),
    }
}

pub(super) fn real(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        // Adding 0 turns −0 into 0.
        Ok(real) if real.abs() <= LARGEST_METRIC => Ok(real + 0.0),
        _ => typed::real(text, -LARGEST_METRIC, LARGEST_METRIC),
    }
}

pub(super) fn truth(text: &str) -> Result<bool, String> {
    match &*text.to_lowercase() {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => Err(format!(
            "{} is neither true nor false; print one of those",
            quoted(text)
        )),
    }
}

/// A value as text, without what NumPy prints around its numbers and arrays.
pub(super) fn plain(value: &[u8]) -> Cow<'_, str> {
    static WRAPPED: LazyLock<Regex> = LazyLock::new(|| {
        let forms =
            r"np\.(True|False)_|(?:np\.[a-z]+[0-9]*|array)\(([^()]*?)(?:,\s*dtype=[a-z]+[0-9]*)?\)";
        Regex::new(forms).expect("the expression is valid")
    });
    let text = String::from_utf8_lossy(value.trim_ascii());
    match memchr::memchr2(b'(', b'_', value) {
        Some(_) => WRAPPED.replace_all(&text, "$1$2").into_owned().into(),
        None => text,
    }
}
