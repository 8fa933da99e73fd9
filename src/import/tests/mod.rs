mod columns;
mod sentences;
mod solutions;
mod tables;

use proptest::prelude::*;

use super::{Notes, Selection, Text, read_solutions, read_trials};
use crate::algorithm::{Form, Outcome, testing::seeded};
use crate::error::Result;

/// What a reader makes of these bytes, and all that it says. The file is called `f` in both.
fn read<T>(
    bytes: &[u8],
    reader: impl FnOnce(Text, &mut Notes) -> Result<T>,
) -> (Result<T, String>, Vec<String>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut notes = Notes::default();
    let result = Text::open(file.path())
        .and_then(|text| reader(text, &mut notes))
        .map_err(|error| {
            assert_eq!(error.exit_code(), 2, "{error}");
            error
                .to_string()
                .replace(file.path().to_str().unwrap(), "f")
        });
    (
        result,
        notes.messages("f").chain(notes.reading("f")).collect(),
    )
}

/// Each row as `CASE TRIES/STEPS`, with `!` if it is unsolved, or the error; and all that was said.
fn rows(text: &str, selection: Selection) -> (String, String) {
    let mut rows = Vec::new();
    let (result, notes) = read(text.as_bytes(), |text, notes| {
        read_trials(text, &selection, notes, &mut |row| {
            let [tries, steps] = [row.trial.tries, row.trial.steps]
                .map(|count| count.map_or(String::new(), |c| c.to_string()));
            let mark = if row.trial.outcome == Outcome::Solved {
                ""
            } else {
                "!"
            };
            rows.push(
                format!("{} {tries}/{steps}{mark}", row.case)
                    .trim()
                    .to_owned(),
            );
            Ok(())
        })
    });
    (
        result.map_or_else(|error| error, |()| rows.join(", ")),
        notes.join("\n"),
    )
}

#[track_caller]
fn assert_read(selection: &Selection, files: &[(&str, &str, &str)]) {
    for (text, expected, said) in files {
        let (rows, notes) = rows(text, selection.clone());
        let is_right = if expected.starts_with("f:") {
            rows.starts_with(expected)
        } else {
            rows == *expected
        };
        assert!(
            is_right && notes.contains(said),
            "{text:?}\n{rows}\n{notes}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_file_makes_a_reader_panic(
        text in "(tries|steps|outcome|case|c1|solution|solved|Total|Setting new|\\[|\\]|\\(|\\)|\\{|\\}|[0-9]{1,3}|0|1|1e400|[,;\t \"|.:Q-]|\n|\n|\r|é|\u{feff}|\0){0,40}"
    ) {
        let bytes = text.as_bytes();
        let by = Selection { by: vec!["case".into()], one_count: true, ..Selection::default() };
        for selection in [Selection::default(), by] {
            let _ = read(bytes, |text, notes| read_trials(text, &selection, notes, &mut |row| {
                assert!(row.trial.tries != Some(0) && row.trial.last_try_steps <= row.trial.steps);
                Ok(())
            }));
        }
        for form in [Form::Square, Form::Board, Form::List] {
            let _ = read(bytes, |text, notes| read_solutions(text, (form, None), None, notes, &mut |_| Ok(())));
        }
    }
}
