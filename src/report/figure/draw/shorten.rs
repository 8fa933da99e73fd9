//! Shortens a long name where it is like its rivals, and keeps the words that set it apart.

use std::collections::{BTreeSet, HashSet};

use super::text::{SEPARATORS, legible, width, words};

/// Each name within `room` pixels. Names that differ still differ.
pub(super) fn all_shortened(names: &[&str], room: f64) -> Vec<String> {
    let short = Vec::from_iter(names.iter().map(|name| shortened(name, names, room)));
    let distinct = (0..names.len()).map(|at| {
        let is_twin = |other: usize| short[other] == short[at] && names[other] != names[at];
        if (0..names.len()).any(is_twin) {
            let number = format!(" ({})", at + 1);
            shortened(names[at], names, room - width(&number)) + &number
        } else {
            short[at].clone()
        }
    });
    distinct.collect()
}

/// The name within `room` pixels, with `…` for each run of words that is left out.
pub(super) fn shortened(name: &str, rivals: &[&str], room: f64) -> String {
    let name = legible(name);
    if width(&name) <= room {
        return name;
    }
    let rivals = rivals.iter().map(|rival| legible(rival));
    let rivals: Vec<String> = rivals.filter(|rival| *rival != name).collect();
    let words = words(&name);
    let mut is_kept = vec![false; words.len()];
    let mut fitting = "…".to_owned();
    for at in by_importance(&name, &words, &rivals) {
        is_kept[at] = true;
        let longer = joined(&words, &is_kept);
        if width(&longer) > room {
            break;
        }
        fitting = longer;
    }
    fitting
}

/// The places of the words. First come those at which the name parts from a rival, then the rest of
/// the settings that not all rivals have, and then the others from the start.
fn by_importance(name: &str, own: &[&str], rivals: &[String]) -> Vec<usize> {
    let last = own.len() - 1;
    let fork = |rival: &String| {
        let is_same = |(a, b): &(&&str, &str)| {
            a.trim_end_matches(SEPARATORS) == b.trim_end_matches(SEPARATORS)
        };
        let alike = own.iter().zip(words(rival)).take_while(is_same);
        alike.count().min(last)
    };
    let mut forks: BTreeSet<usize> = rivals.iter().map(fork).collect();
    if forks.is_empty() {
        forks.insert(last);
    }
    let settings: Vec<&str> = name.split('+').collect();
    let mut shared: HashSet<&str> = settings.iter().copied().collect();
    for rival in rivals {
        shared = rival.split('+').filter(|it| shared.contains(it)).collect();
    }
    let (mut ranked, mut setting) = (Vec::new(), 0);
    for (at, word) in own.iter().enumerate() {
        let distance = forks.iter().map(|fork| fork.abs_diff(at)).min();
        let rank = match distance {
            Some(0) => (0, at),
            Some(distance) if !shared.contains(settings[setting]) => (1, distance),
            _ => (2, at),
        };
        ranked.push((rank, at));
        setting += usize::from(word.ends_with('+'));
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, at)| at).collect()
}

fn joined(words: &[&str], is_kept: &[bool]) -> String {
    let mut text = String::new();
    for (at, word) in words.iter().enumerate() {
        if is_kept[at] {
            text += word;
        } else if at == 0 || is_kept[at - 1] {
            text.push('…');
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn what_differs_stays_wherever_it_stands() {
        let name = |destroy, heat| {
            format!(
                "large-neighbourhood-search+destroy={destroy}+repair=greedy-insertion+heat={heat}+segment_length=100"
            )
        };
        let names = [name("random", 10), name("worst", 10), name("worst", 20)];
        assert_eq!(
            all_shortened(&names.each_ref().map(|name| &**name), 295.0),
            [
                "large-…destroy=random+…heat=10+…",
                "large-…destroy=worst+…heat=10+…",
                "large-…destroy=worst+…heat=20+…"
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::algorithm::testing::seeded(128))]

        #[test]
        fn names_fit_and_stay_apart(
            start in "[aW中+_-]{0,90}",
            middles in prop::collection::btree_set("[ab中+\u{ffff}]{0,40}", 1..8),
            end in "[aW中+_-]{0,90}",
        ) {
            let names = Vec::from_iter(middles.iter().map(|middle| format!("{start}{middle}{end}")));
            let short = all_shortened(&Vec::from_iter(names.iter().map(|name| &**name)), 300.0);
            prop_assert!(short.iter().all(|name| width(name) < 300.001), "{short:?}");
            prop_assert_eq!(BTreeSet::from_iter(&short).len(), names.len());
        }
    }
}
