//! Numbers and names as people type them. An `Err` names the cause and the remedy.

use super::count::{self, NoCount, Thousands, digits, is_grouped};
use super::{grouped, quoted, quoted_up_to};

/// The largest count: spreadsheets, R and pandas keep every number up to it whole.
pub(crate) const MAX_COUNT: u64 = 999_999_999_999_999;

fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let plain = text.replace(if is_grouped(text, ',') { ',' } else { '_' }, "");
    // Adding 0 turns −0 into 0, so that both make one label.
    plain
        .parse()
        .ok()
        .filter(|x: &f64| x.is_finite())
        .map(|x| x + 0.0)
}

/// A whole number in `min..=max`: `1000000`, `1_000_000`, `1,000,000` or `1e6`.
pub(crate) fn count(text: &str, min: u64, max: u64) -> Result<u64, String> {
    const NOT_WHOLE: &str = "is not a whole number; write one like 1000, 1_000 or 1e3";
    let max = max.min(MAX_COUNT);
    // As in TOML, an underscore may stand between any digits. `10,00` is a slip, and not 10.
    let has_stray_comma = text.contains([',', '，']) && !is_grouped(text.trim(), ',');
    let cause = match count::parse(&text.replace('_', ""), Thousands::COMMA) {
        _ if has_stray_comma => NOT_WHOLE,
        Ok(count) if (min..=max).contains(&count.value) => return Ok(count.value),
        Ok(_) | Err(NoCount::Negative | NoCount::TooLarge) => &format!(
            "is out of range; choose a number from {} to {}",
            grouped(min),
            grouped(max)
        ),
        Err(NoCount::Ambiguous) => {
            "could be a fraction or thousands; write the number without a point"
        }
        Err(NoCount::NotANumber | NoCount::NotWhole) => NOT_WHOLE,
    };
    Err(format!("{} {cause}", quoted(text)))
}

/// A number in `min..=max`.
pub(crate) fn real(text: &str, min: f64, max: f64) -> Result<f64, String> {
    let shown = quoted(text);
    match number(text) {
        Some(x) if (min..=max).contains(&x) => Ok(x),
        Some(_) => Err(format!(
            "{shown} is out of range; choose a number from {min} to {max}"
        )),
        None => Err(format!("{shown} is not a number; write one like 2 or 0.5")),
    }
}

/// An amount of memory: `500M`, `2G` or `1.5 GiB`, each unit 1024 of the last, as for Java and Slurm.
pub(crate) fn bytes(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let amount = lower.trim_end_matches(char::is_alphabetic);
    let unit = lower[amount.len()..]
        .trim_end_matches('b')
        .trim_end_matches('i');
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|known| *known == unit);
    let size = number(amount)
        .zip(power)
        .map(|(x, power)| x * 1024_f64.powi(power as i32));
    // A bare 512 is meant as megabytes, and no program fits in less than one.
    let size = size.filter(|size| (1e6..1e18).contains(size));
    size.map(|size| size as u64).ok_or_else(|| {
        format!(
            "{} is no size from 1M up; write one like \"500M\" or \"2G\"",
            quoted(text)
        )
    })
}

/// The numbers of `FROM..TO` or `FROM..TO:STEP`, both ends included. `None` if it has no `..`.
pub(crate) fn range(text: &str) -> Option<Result<impl Iterator<Item = u64>, String>> {
    let (from, rest) = text.split_once("..")?;
    let (to, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let [from, to, step] = [from, to, step].map(|part| count(part, 0, MAX_COUNT));
    Some(match (from, to, step) {
        (Ok(from), Ok(to), Ok(step @ 1..)) if from <= to && !rest.starts_with('.') => {
            Ok((from..=to).step_by(step as usize))
        }
        _ => Err(format!(
            "{} is no range of whole numbers; write one like 8..64, or 8..64:8 for every eighth",
            quoted(text)
        )),
    })
}

/// The items of a flag's list. `100,200` is two items, but `1,000` is one: no item starts with 0.
pub(crate) fn list(text: &str) -> Result<Vec<&str>, String> {
    let text = text.trim();
    let items: Vec<&str> = text.split(',').map(str::trim).collect();
    let padded = |item: &&str| item.len() == 3 && item.starts_with('0') && !item.contains('.');
    if !items[1..].iter().any(padded) {
        Ok(items)
    } else if is_grouped(text, ',') {
        Ok(vec![text])
    } else {
        Err(format!(
            "{} mixes commas between numbers with commas in them; write thousands like 1_000",
            quoted(text)
        ))
    }
}

/// The items of a printed list, whatever its punctuation.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_between = |c: char| {
        c.is_whitespace()
            || matches!(
                c,
                ',' | ';' | '|' | '│' | '[' | ']' | '(' | ')' | '{' | '}' | '"'
            )
    };
    text.split(is_between)
        .map(|word| word.trim_matches('\''))
        .filter(|word| !word.is_empty() && *word != "/")
}

/// The cells of a square or a board on one line, where a `/` may end each row.
pub(crate) fn cells(text: &str) -> Result<Vec<u32>, String> {
    let mut cells = Vec::new();
    for word in words(text) {
        for part in word.split('/').filter(|part| !part.is_empty()) {
            // The message quotes `n/a` whole.
            cells.push(cell(part).or_else(|_| cell(word))?);
        }
    }
    Ok(cells)
}

/// One cell of a square or a board.
#[inline]
pub(crate) fn cell(word: &str) -> Result<u32, String> {
    let value = digits(word.as_bytes()).or_else(|| count::value(word, Thousands::COMMA));
    let value = value
        .ok_or_else(|| format!("{} is not a whole number from 0 up", quoted_up_to(word, 40)))?;
    u32::try_from(value).map_err(|_| format!("{value} is too large"))
}

/// A code fence, or a line drawn across a table.
pub(crate) fn is_decoration(line: &str) -> bool {
    let line = line.trim();
    let drawn = |c| "-=+|:* \t".contains(c) || ('─'..='╿').contains(&c);
    line.starts_with("```") || line.chars().all(drawn) && line.chars().count() > 2
}

fn folded(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' '], "-")
}

/// Whether two names are the same, but for letter case and `_` or a space in place of `-`.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    folded(a) == folded(b)
}

/// The place of `typed` among `names`. `what` is the kind of thing named, for the message.
pub(crate) fn name(what: &str, typed: &str, names: &[&str]) -> Result<usize, String> {
    let found = names.iter().position(|name| same_name(name, typed));
    found.ok_or_else(|| {
        let hint =
            nearest(typed, names).map_or_else(String::new, |n| format!("did you mean `{n}`? "));
        let choose = if hint.is_empty() { "choose" } else { "Choose" };
        let names = names.join(", ");
        format!(
            "unknown {what} {}; {hint}{choose} from: {names}",
            quoted(typed)
        )
    })
}

/// The name that `typed` is most likely a slip for.
pub(crate) fn nearest<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    let typed: String = folded(typed).chars().take(200).collect();
    let likeness = |name: &str| {
        let name = folded(name);
        let is_part =
            typed.len() > 2 && (name.contains(&typed) || name.len() > 2 && typed.contains(&name));
        strsim::normalized_damerau_levenshtein(&typed, &name) + if is_part { 0.4 } else { 0.0 }
    };
    let scored = names.iter().rev().map(|name| (likeness(name), *name));
    let (score, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= 0.4).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_people_type_them() {
        for text in [
            "1000000",
            "1_000_000",
            "1,000,000",
            "1e6",
            " 1E+6 ",
            "1000000.0",
            "0.1e7",
        ] {
            assert_eq!(count(text, 0, u64::MAX), Ok(1_000_000), "{text}");
        }
        assert_eq!(count("999999999999999", 0, u64::MAX), Ok(MAX_COUNT));
    }

    #[test]
    fn doubtful_counts_are_refused() {
        for text in [
            "", "1.5", "1,5", "1.000", "10,00", "-1", "1e15", "inf", "nan", "1e999", "ten",
        ] {
            assert!(count(text, 0, u64::MAX).is_err(), "{text}");
        }
    }

    #[test]
    fn a_comma_separates_items_unless_it_can_only_mark_thousands() {
        assert_eq!(list("100,200"), Ok(vec!["100", "200"]));
        assert_eq!(list("0,100"), Ok(vec!["0", "100"]));
        assert_eq!(list("1,0.5"), Ok(vec!["1", "0.5"]));
        assert_eq!(list("1,000,000"), Ok(vec!["1,000,000"]));
        assert!(list("1,000,10,000").is_err());
    }

    #[test]
    fn a_range_includes_both_ends() {
        let numbers = |text| range(text).map(|found| found.ok().map(Vec::from_iter));
        assert_eq!(numbers("8..10"), Some(Some(vec![8, 9, 10])));
        assert_eq!(numbers("8 .. 20:5"), Some(Some(vec![8, 13, 18])));
        assert_eq!(numbers("1e3..2_000:1e3"), Some(Some(vec![1000, 2000])));
        assert_eq!(numbers("0.5"), None);
        for bad in ["9..8", "1..5:0", "..5", "1..", "0...0", "0.1..0.9", "1..=5"] {
            assert_eq!(numbers(bad), Some(None), "{bad}");
        }
    }

    #[test]
    fn a_size_has_binary_units() {
        let sizes = ["2G", "2 gb", "2048MiB", "0.001953125T", "2147483648"].map(bytes);
        assert_eq!(sizes, [const { Ok(2 << 30) }; 5]);
        assert!(
            ["512", "G", "-1G", "2X"]
                .iter()
                .all(|bad| bytes(bad).is_err())
        );
    }

    #[test]
    fn a_slip_gets_the_nearest_name() {
        let names = ["magic-random", "magic-pairs", "queens-hill-climb"];
        assert_eq!(name("algorithm", "Magic_Pairs", &names), Ok(1));
        assert_eq!(nearest("magic-pears", &names), Some("magic-pairs"));
        assert_eq!(nearest("hill-climb", &names), Some("queens-hill-climb"));
        assert_eq!(nearest("zzz", &names), None);
    }
}
