use super::read;
use crate::algorithm::{Outcome, Trial};
use crate::import::{Counted, Selection, read_trials};

/// The tries of each row, or the error, and the warnings.
fn tries(bytes: impl AsRef<[u8]>) -> (Result<Vec<u64>, String>, Vec<String>) {
    let (tries, mut said) = read(bytes.as_ref(), |text, notes| {
        let mut tries = Vec::new();
        read_trials(text, &Selection::default(), notes, &mut |row| {
            tries.push(row.trial.tries.unwrap());
            Ok(())
        })?;
        Ok(tries)
    });
    said.retain(|line| !line.starts_with("f: took"));
    (tries, said)
}

const BOTH: [u64; 2] = [5_080_320, 45_360];

#[test]
fn every_usual_form_gives_the_same_numbers_without_a_warning() {
    for text in [
        "trial,tries\n0,5080320\n1,45360\n",
        "trial;tries\r\n0;5080320\r\n1;45360",
        "trial\ttries\r0\t5080320\r1\t45360\r",
        "\u{feff}TRIES , Trial,note,\n 5080320 ,0,\"a, b\",\n\n,,,\n  \n45360.0,1,,\n",
        "sep=;\nrun;Number of attempts\n0;5.080.320\n1;45.360\n",
        "run;tries\n0;5\u{a0}080\u{a0}320\n1;45360,00\n",
        "run,tries\n0,\"5,080,320\"\n1,\"45,360\"\n",
        "run,restarts\n0,5.080319e6\n1,45_359\n",
        "run   tries\n  0 5080320\n  1   45360\n",
        "```\n| run | tries |\n|---|---:|\n| 0 | 5080320 |\n| 1 | 45360 |\n```\n",
        "case,tries\na,5080320\n\u{feff}case,tries\nb,45360\n",
        "5080320\n45360\n",
        "run,tries\n0,\x1b[32m5080320\x1b[0m\n1,45360\n",
        "run;tries;ms\n0;5080320;1.204,5\n1;45.360;9\n",
        "\n50,80,320\n\n45,360.0",
        "tries\n5,080,320\n45,360\n",
        "Tries\n5 080 320\n45'360\n",
    ] {
        assert_eq!(tries(text), (Ok(BOTH.to_vec()), vec![]), "{text:?}");
    }
}

#[test]
fn utf_16_and_windows_text_are_decoded() {
    let text = "élève\ttries\r\nZoë\t5080320\r\nZoë\t45360\r\n";
    let units =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{text}");
    let files: [Vec<u8>; 5] = [
        units(&marked, u16::to_le_bytes),
        units(&marked, u16::to_be_bytes),
        units(text, u16::to_le_bytes),
        units(text, u16::to_be_bytes),
        text.chars().map(|c| c as u8).collect(),
    ];
    let by = Selection {
        by: vec!["Élève".into()],
        ..Selection::default()
    };
    for file in files {
        let mut rows = Vec::new();
        let (read, _) = read(&file, |text, notes| {
            read_trials(text, &by, notes, &mut |row| {
                rows.push((row.case.to_owned(), row.count.1.unwrap()));
                Ok(())
            })
        });
        assert_eq!(
            read.map(|()| rows),
            Ok(BOTH.map(|tries| ("Zoë".to_owned(), tries)).into())
        );
    }
}

#[test]
fn what_is_passed_over_or_doubtful_gets_a_warning() {
    for (text, warning) in [
        (
            "Ann, tries in lab 3\n\ntries\n5080320\n45360\n",
            "f:1: `Ann, tries in lab 3` is above the header",
        ),
        (
            "Rows,2\nBy,Ann\nrun,tries\n0,5080320\n1,45360\n",
            "f:1: `Rows,2` is above the header, and was skipped (2 in all",
        ),
        (
            "run,tries\n0,5080320\n1,45360\n\nTotal,5125680\n",
            "f:5: `Total` sums up other rows",
        ),
        (
            "5080320\n45360\nAverage: 2562840\n",
            "f:3: `Average: 2562840` sums up other rows",
        ),
        (
            "n/a\n5080320\n45360\n",
            "f:1: `n/a` was taken for the name of the column",
        ),
        (
            "5080320\n# second day\n45360\n",
            "f:2: `# second day` is a comment",
        ),
        (
            "tries\r\n\r\n5.08032E+06\r\n45360\r\n",
            "f:3: `5.08032E+06` has probably lost digits",
        ),
        (
            "tries,note\n5080320,\"a\n7,b\"\n45360,\n",
            "f:2: `a\\n7,b` runs over several lines",
        ),
    ] {
        let (numbers, warnings) = tries(text);
        assert_eq!(numbers, Ok(BOTH.to_vec()), "{text:?}");
        assert!(
            warnings.len() == 1 && warnings[0].starts_with(warning),
            "{warnings:?}"
        );
    }
}

#[test]
fn an_ambiguous_or_damaged_file_is_refused_with_line_and_cause() {
    for (text, error) in [
        ("", "f: the file is empty"),
        ("PK\x03\x04rest", "f: this is a workbook"),
        ("run,tries\n", "f: it has no rows"),
        (
            "tries\n7\n45.360\n",
            "f:3: `45.360` under `tries` could have decimals or thousands",
        ),
        (
            "run;tries\n0;45,360\n",
            "f:2: `45,360` under `tries` could have decimals",
        ),
        (
            "run tries\n1 345\n2 678\n",
            "f:2: the spaces could separate columns or thousands",
        ),
        ("7\n\n\n7.5\n", "f:4: `7.5` is not a whole number"),
        ("7\n-2\n", "f:2: `-2` is negative"),
        ("7\n1e30\n", "f:2: `1e30` is too large"),
        ("7\n8\ndone\n9\n", "f:3: `done` is not a number"),
        (
            "tries\n7\ndone\n",
            "f:3: `done` under `tries` is not a number",
        ),
        ("0,17\n1,23\n", "f:1: `0,17` is not one count"),
        (
            "run,tries\r\n0,#N/A\r\n1,7\r\n",
            "f:2: `#N/A` under `tries` is not a number",
        ),
        ("run,tries\n0,\n", "f:2: the cell under `tries` is empty"),
        (
            "run,tries\n0,5,080,320\n",
            "f:2: the row has 4 cells, but the header has 2; if a number",
        ),
        ("tries,steps\n7,30\n12", "f:3: the row has 1 cells"),
        (
            "tries,note\n7,a\n8,\"b\n9,c\n",
            "f:3: a quotation mark opens here",
        ),
        ("tries,Tries\n7,8\n", "f:1: two columns are named `tries`"),
        (
            "a,b\n7,8\n",
            "f:1: no column is named tries, restarts or steps: the header has `a`, `b`",
        ),
        ("tries,restarts\n7,7\n", "f:2: restarts is not tries - 1"),
        ("tries\n0\n", "f:2: tries is 0"),
        (
            "tries,outcome\n7,maybe\n",
            "f:2: `maybe` under `outcome` is no outcome",
        ),
    ] {
        let message = tries(text).0.expect_err(text);
        assert!(message.starts_with(error), "{message}");
    }
}

#[test]
fn words_below_a_list_are_no_header_and_a_name_is_no_total() {
    assert_eq!(
        tries("Lab 3\n5080320\n45360\nTotal tries: 5125680\n").0,
        Ok(BOTH.to_vec())
    );
    assert_eq!(
        tries("who,tries\nSumi,5080320\nGrand,45360\n"),
        (Ok(BOTH.to_vec()), vec![])
    );
}

#[test]
fn lines_are_counted_across_buffers() {
    let text = format!("tries\r\n{}x\r\n", "12345\r\n".repeat(100_000));
    let late_quote = format!("tries\n{0}\n\"7\"\n{0}\nx\n", "12345\n".repeat(49_999));
    assert!(tries(text).0.unwrap_err().starts_with("f:100002: "));
    assert!(tries(late_quote).0.unwrap_err().starts_with("f:100003: "));
}

#[test]
fn seconds_are_read_to_the_nanosecond_in_any_form() {
    let text =
        "tries;seconds\n1;12.000040209\n1;0.5\n1;3\n1;0,25\n1;1e-6\n1;.5\n1;2.\n1;0.0000000019\n";
    let (nanos, _) = read(text.as_bytes(), |text, notes| {
        let mut nanos = Vec::new();
        read_trials(text, &Selection::default(), notes, &mut |row| {
            nanos.extend(row.trial.nanos.map(|nanos| nanos as f64));
            Ok(())
        })?;
        Ok(nanos)
    });
    assert_eq!(
        nanos.unwrap(),
        [12_000_040_209.0, 5e8, 3e9, 2.5e8, 1e3, 5e8, 2e9, 2.0]
    );
}

#[test]
fn a_row_becomes_a_whole_trial() {
    let text = "Last try steps,Steps,Restarts,Outcome,N,Algorithm\n3,20,4,MAX_TRIES,8.0,climb\n";
    let (rows, _) = read(text.as_bytes(), |text, notes| {
        let mut rows = Vec::new();
        read_trials(text, &Selection::default(), notes, &mut |row| {
            rows.push((row.case.to_owned(), row.trial));
            Ok(())
        })?;
        Ok(rows)
    });
    let trial = Trial::new(Outcome::MaxTries, 5, 20, 3);
    assert_eq!(rows.unwrap(), [("climb+n=8".to_owned(), trial)]);
}

#[test]
fn a_column_is_chosen_by_its_name_or_by_the_flags() {
    let chosen = |text: &str, column: Option<&str>, counted| {
        let column = column.map(String::from);
        let selection = Selection {
            column,
            counted,
            one_count: true,
            ..Selection::default()
        };
        let mut first = None;
        let (result, _) = read(text.as_bytes(), |text, notes| {
            read_trials(text, &selection, notes, &mut |row| {
                first = row.count.1.map(|count| (row.count.0, count));
                Ok(())
            })
        });
        result.map(|()| first.unwrap())
    };
    let table = "State changes,numRestarts,x\n1,2,3\n";
    assert_eq!(chosen(table, None, None), Ok((Counted::Restarts, 2)));
    assert_eq!(
        chosen(table, None, Some(Counted::Steps)),
        Ok((Counted::Steps, 1))
    );
    assert_eq!(
        chosen(table, Some("state_changes"), None),
        Ok((Counted::Steps, 1))
    );
    assert_eq!(chosen(table, Some("X"), None), Ok((Counted::Tries, 3)));
    assert_eq!(
        chosen("4\n", Some("restarts"), None),
        Ok((Counted::Restarts, 4))
    );
    assert!(
        chosen(table, Some("y"), None)
            .unwrap_err()
            .contains("no column is named `y`")
    );
}

#[test]
fn seconds_are_read_under_any_name_and_without_a_count() {
    let millis = |text: &str, column: Option<&str>| {
        let selection = Selection {
            seconds: column.map(String::from),
            ..Selection::default()
        };
        let mut rows = Vec::new();
        let (result, _) = read(text.as_bytes(), |text, notes| {
            read_trials(text, &selection, notes, &mut |row| {
                rows.push((row.trial.tries, row.trial.nanos.unwrap() / 1_000_000));
                Ok(())
            })
        });
        result.map(|()| rows)
    };
    for (text, column) in [
        ("seconds\n2\n0.25\n", None),
        ("Lab 3\nmethod;Seconds\na;2\na;0,25\n", None),
        ("run,Zeit (s)\n1,2\n2,0.25\nSumme,2.25\n", Some("zeit s")),
        ("2\n0.25\n", Some("1")),
        ("Time: 2 s\nTime: 0.25 s\n", Some("time")),
    ] {
        assert_eq!(
            millis(text, column),
            Ok(vec![(None, 2000), (None, 250)]),
            "{text}"
        );
    }
    assert_eq!(
        millis("tries,time,seconds\n7,0.5,9\n", Some("time")),
        Ok(vec![(Some(7), 500)])
    );
    assert!(
        millis("method,time\na,0.5\n", None)
            .unwrap_err()
            .ends_with("--seconds COLUMN")
    );
    assert!(
        millis("tries,time\n7,0.5\n", Some("wall"))
            .unwrap_err()
            .ends_with("correct --seconds")
    );
}

#[test]
fn a_metric_is_any_number_and_may_be_absent() {
    let selection = Selection {
        metric: Some("length".into()),
        ..Selection::default()
    };
    for (text, expected) in [
        (
            "tries,Length\n1,\"1,234.5\"\n1,-2e-1\n1,\n",
            &[Some(1234.5), Some(-0.2), None][..],
        ),
        (
            "length;who\n1 234,5;a\n−0,2;a\n",
            &[Some(1234.5), Some(-0.2)],
        ),
        ("length;who\n120;a\n1.500;a\n", &[Some(120.0), None]),
        ("tries\n7\n", &[None]),
    ] {
        let mut values = Vec::new();
        let (result, _) = read(text.as_bytes(), |text, notes| {
            read_trials(text, &selection, notes, &mut |row| {
                values.push(row.metric);
                Ok(())
            })
        });
        assert_eq!((result, &values[..]), (Ok(()), expected), "{text}");
    }
}
