use proptest::prelude::*;

use super::*;
use crate::algorithm::Solution;
use crate::program::REPORTED;

fn chunk(bytes: &[u8], nanos: u64, is_late: bool) -> Chunk {
    Chunk {
        stream: Stream::Out,
        moment: Moment { nanos, is_late },
        bytes: bytes.into(),
    }
}

fn read_in(text: &str, piece: usize, patterns: &[(String, Regex)]) -> Report {
    let mut reading = Reading::new(Wanted {
        keys: REPORTED.into(),
        patterns,
        ..Wanted::default()
    });
    (text.as_bytes().chunks(piece)).for_each(|bytes| reading.push(&chunk(bytes, 0, false)));
    reading.report(true)
}

/// The keys that were read, in the order of the alphabet, or `fault`.
fn read(text: &str) -> String {
    let mut report = read_in(text, 1 << 16, &[]);
    report.values.sort();
    let values = report
        .values
        .iter()
        .map(|(key, text)| format!("{key}={text}"));
    report
        .fault
        .map_or(Vec::from_iter(values).join(" "), |_| "fault".into())
}

const FAILURES: [&str; 14] = [
    r#"{"solved": false, "tries": 5, "best": Infinity}"#,
    r#"{"rate": NaN, "low": -Infinity, "tries": 5, "solved": false}"#,
    "{\n  \"tries\": 5,\n  \"runs\": [\n    {\"solved\": true}\n  ],\n  \"last\": {\n    \"tries\": 9\n  },\n  \"solved\": false\n}\n",
    "{\r\n\"tries\": 5,\r\n\"seen\": [\r\n1,\r\n2\r\n],\r\n\"solved\": false\r\n}\r\n",
    "{'solved': False, 'tries': 5, 'best': inf, 'at': (1, 2), 7: None, 'why': <End.STUCK: 2>}",
    "{'note': 'it\\'s \"solved\": true, }'\n         'and more',\n 'solved': np.False_,\n 'tries': np.int64(5)}",
    "\x1b[1;31msolved\x1b(B\x1b[m: \x1b[1mfalse\x1b[0m\n\x1b[2Ktries: 5",
    "\x1b[1;39m{\n  \x1b[34;1m\"solved\"\x1b[0m: false,\n  \"tries\": 5\n\x1b[1;39m}\x1b[0m",
    "Enter n: solved: false\ntries: 5",
    "Size? Seed> Solved = no\ntries: 5",
    "Enter n: {\"solved\": false, \"steps\": 3}\ntries: 5",
    "\u{feff}{\"solved\": \"false\", \"tries\": \"5\", \"restarts\": 1}",
    "{ starting\ntries: 5\n{\"seen\": [1, 2\n{\"solved\": false}",
    "{\n  solved: false\n  tries: 5\n}",
];

#[test]
fn a_failure_is_read_in_every_form() {
    for text in FAILURES {
        let report = read_in(text, 1 << 16, &[]);
        let found = (
            report.is_solved(),
            report.tries(),
            report.text("steps"),
            &report.fault,
        );
        assert_eq!(found, (Ok(Some(false)), Ok(Some(5)), None, &None), "{text}");
    }
}

#[test]
fn a_solution_that_is_null_is_a_failure_unless_more_is_told() {
    for (text, is_solved) in [
        ("{\"solution\": null, \"steps\": 5}", Some(false)),
        ("{'Solution': None}", Some(false)),
        ("solution: None", Some(false)),
        ("{\"solution\": null, \"solved\": true}", Some(true)),
        ("{\"solution\": null}\n{\"solution\": [1, 3, 0, 2]}", None),
        ("{\"steps\": null}", None),
    ] {
        assert_eq!(
            read_in(text, 1 << 16, &[]).is_solved(),
            Ok(is_solved),
            "{text}"
        );
    }
}

#[test]
fn words_before_a_key_make_it_no_report() {
    for text in [
        "Mean steps: 4",
        "Initial solution: 0 0 0 0",
        "Enter n: steps: 4",
        "Status: solved: almost",
        "Error: solution: none found",
        "Not solved: true",
        "n:solved: false",
        "{1, 2, 'solved'}",
        "{ checking the solution: fine",
        r#"{"status": "solved", "best": {"solved": false}}"#,
        r#"{"steps": 5, "cut off"#,
        "the solution is {not ready}",
    ] {
        assert_eq!(read(text), "", "{text}");
    }
}

#[test]
fn an_outcome_in_braces_that_cannot_be_parsed_is_a_fault() {
    for text in [
        r#"{"solved": false"#,
        r#"{"solved": }"#,
        r#"{"solved" false}"#,
        r#"{"tries": 5 "solved": false}"#,
        r#"{"solved": false} in 3 s"#,
        "{solved=false, tries=5}",
        "{ solution: [ 0, 0 ] }",
        "{\"solution\": [0, 0\n{\"steps\": 3}",
        "{\n  \"best\": ,\n  \"solved\": false\n}",
        "{\n  \"solved\": false,\nsteps: 3",
    ] {
        assert_eq!(read(text), "fault", "{text}");
    }
}

#[test]
fn a_report_may_be_long_and_a_key_is_seen_past_its_limit() {
    let long = |bytes: usize| {
        format!(
            "{{\"trace\": \"{}\", \"solved\": false}}\n",
            "a".repeat(bytes)
        )
    };
    assert_eq!(read(&long(3 << 20)), "solved=false");
    let cells = "1 ".repeat(1 << 20);
    assert!(read(&format!("solution: {cells}")) == format!("solution={}", cells.trim()));
    assert_eq!(read(&long(lines::LONGEST_REPORT + (2 << 20))), "fault");
}

#[test]
fn a_solution_that_no_problem_reads_loses_nothing() {
    let kept = |text: &str| read_in(text, 9, &[]).unread_solution().unwrap();
    for list in [
        "solution: [1, 3, 0]",
        "solution: 1 3 0",
        "n? solution: (1,3,0)",
        "{'solution': array([1, 3,\n       0], dtype=int32)}",
        "solution: [np.int64(1), np.int64(3), np.int64(0)]",
        "{\n \"solution\": [\n  1,\n  3,\n  0\n ]\n}",
    ] {
        assert_eq!(kept(list), Solution::Cells(vec![1, 3, 0]), "{list}");
    }
    for text in [
        "1 -2 3",
        "0101",
        "[[1, 2], [3]]",
        "0.5 1/2",
        "a,\"b\"",
        "9999999999",
    ] {
        assert_eq!(
            kept(&format!("solution: {text}")),
            Solution::Text(text.into())
        );
    }
    assert_eq!(
        kept(r#"{"solution": "a\nb"}"#),
        Solution::Text("a\\nb".into())
    );
}

fn pattern(key: &str, regex: &str) -> (String, Regex) {
    (key.into(), Regex::new(regex).unwrap())
}

#[test]
fn a_pattern_takes_the_place_of_reports_and_its_last_match_counts() {
    let patterns = [
        pattern("restarts", r"(\d+) again"),
        pattern("steps", r"\x1b\[1m(\d+)"),
    ];
    let text = "1 again, \x1b[32m2\x1b[0m again\n\x1b[1m7\x1b[0m 8\ntries: 9\nsteps: 9";
    let report = read_in(text, 5, &patterns);
    assert_eq!(
        (report.tries(), report.count("steps")),
        (Ok(Some(3)), Ok(Some(7)))
    );
}

/// Each piece comes a nanosecond after the last, and those from `late` on after SIGTERM.
fn curve(pieces: &[&str], late: u64, patterns: &[(String, Regex)]) -> Vec<(u64, Option<u64>, f64)> {
    let objective = Objective {
        name: "gain".into(),
        maximize: true,
    };
    let mut reading = Reading::new(Wanted {
        keys: vec!["gain", "steps"],
        patterns,
        objective: Some(&objective),
        solution: None,
    });
    for (at, piece) in (0..).zip(pieces) {
        reading.push(&chunk(piece.as_bytes(), at, at >= late));
    }
    let points = reading
        .report_and_points(true)
        .1
        .unwrap()
        .curve
        .into_points();
    Vec::from_iter(
        points
            .iter()
            .map(|it| (it.nanos.unwrap(), it.steps, it.value)),
    )
}

#[test]
fn each_improvement_is_a_point_with_the_counts_so_far() {
    let pieces = [
        "gain: -2.5\nsteps: 4\n",
        "gain: -3\n{\"gain\": 1, \"steps\": 6}\nga",
        "in: 1\ngain: 2\n",
        "gain: 3\ngain: 4\n",
        "gain: 5\n",
    ];
    let early = [(0, None, -2.5), (1, Some(6), 1.0), (2, Some(6), 2.0)];
    assert_eq!(
        curve(&pieces, 3, &[]),
        [&early[..], &[(3, Some(6), 3.0)]].concat()
    );
    let patterns = [pattern("gain", r"g(\d)"), pattern("steps", r"at (\d)")];
    let matched = curve(&["g3 g1 at 2\n", "g2 at 5\ng4\n"], 9, &patterns);
    assert_eq!(matched, [(0, Some(2), 3.0), (1, Some(5), 4.0)]);
}

#[test]
fn only_a_small_first_piece_with_more_to_follow_shows_a_flush() {
    let (objective, full) = (Objective::best_h(), "best_h: 9\n".repeat(500));
    for (pieces, is_flushed) in [
        (&["best_h: 9\n", "best_h: 8\n"][..], true),
        (&[&full, "best_h: 8\n"], false),
        (&["starting\n", "best_h: 9\nbest_h: 8\n"], false),
    ] {
        let mut reading = Reading::new(Wanted {
            keys: vec!["best_h"],
            objective: Some(&objective),
            ..Wanted::default()
        });
        (0..)
            .zip(pieces)
            .for_each(|(at, piece)| reading.push(&chunk(piece.as_bytes(), at, false)));
        assert_eq!(
            reading.report_and_points(true).1.unwrap().were_flushed(),
            is_flushed
        );
    }
}

proptest! {
    #![proptest_config(crate::algorithm::testing::seeded(300))]

    #[test]
    fn any_output_is_read_alike_in_any_pieces(
        text in r#"(\{|\}|\[|\]|"|'|\\|: |,|\n| |solved|steps|false|7|<|\x1b\[m){0,30}"#,
        piece in 1..9_usize,
    ) {
        let (whole, pieces) = (read_in(&text, 1 << 16, &[]), read_in(&text, piece, &[]));
        prop_assert_eq!((whole.values, whole.fault), (pieces.values, pieces.fault));
    }

    #[test]
    fn json_is_split_as_its_own_parser_splits_it(other in r#"[ -~é\n]{0,20}"#, steps in 0..99_u64, is_pretty: bool) {
        let object = serde_json::json!({"a": other, "steps": steps, "z": [{"steps": other}, [other]]});
        let text = if is_pretty { format!("{object:#}") } else { object.to_string() };
        prop_assert_eq!(read(&text), format!("steps={steps}"));
    }
}
