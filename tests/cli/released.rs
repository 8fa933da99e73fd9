//! What released versions wrote must keep working. Never regenerate tests/data/format-*.

use crate::common::{Sandbox, files, records, source};
use crate::solve::assert_replays;

/// It is unfinished: one case has a torn line and a journal, and one enumeration a journal.
fn format_1() -> Sandbox {
    copy_of("tests/data/format-1")
}

pub fn copy_of(fixture: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, bytes) in files(&source(fixture)) {
        sandbox.write(path, bytes);
    }
    sandbox
}

#[test]
fn a_folder_of_format_1_can_be_reported_on() {
    assert!(format_1().ok("report folder").contains("magic-pairs+n=4"));
}

#[test]
fn a_folder_of_format_1_can_be_finished_and_extended() {
    let sandbox = format_1();
    for options in ["", "--trials 15"] {
        sandbox.ok(&format!(
            "run experiment.toml --solutions --out folder {options}"
        ));
        sandbox.ok(&format!(
            "run experiment.toml --solutions --out fresh --force {options}"
        ));
        sandbox.assert_same("folder", "fresh");
    }
}

/// It has a program with every outcome but the limits, and is unfinished: a torn line and a journal.
#[test]
#[cfg(unix)]
fn a_folder_of_format_2_can_be_reported_on_finished_and_extended() {
    use crate::programs::untimed;

    let sandbox = copy_of("tests/data/format-2");
    assert!(sandbox.ok("report folder").contains("mean_evaluations"));
    let before =
        sandbox.read("folder/journal/solver-sh+n=4+instance=board-b1af861c+mode=Quick.csv");
    for options in ["", "--trials 11"] {
        let run = format!("run experiment.toml --metrics --solutions {options}");
        sandbox.exits(1, &format!("{run} --out folder"));
        sandbox.exits(1, &format!("{run} --out fresh --force"));
        assert_eq!(untimed(&sandbox, "folder"), untimed(&sandbox, "fresh"));
    }
    assert!(
        sandbox
            .read("folder/trials/solver-sh+n=4+instance=board-b1af861c+mode=Quick.csv")
            .contains(&before)
    );
}

/// It has curves and solutions that are text. It is unfinished: a journal, and a line torn inside
/// its quotation marks.
#[test]
#[cfg(unix)]
fn a_folder_of_format_3_can_be_reported_on_finished_and_extended() {
    use crate::programs::untimed;

    let sandbox = copy_of("tests/data/format-3");
    assert!(sandbox.ok("report folder").contains("gap"));
    let file = "tour+effort=3+instance=near-eea8254c.csv";
    let before = sandbox.read(&format!("folder/journal/{file}"));
    for options in ["", "--trials 9"] {
        let run = format!("run experiment.toml --solutions {options}");
        sandbox.ok(&format!("{run} --out folder"));
        sandbox.ok(&format!("{run} --out fresh --force"));
        assert_eq!(untimed(&sandbox, "folder"), untimed(&sandbox, "fresh"));
    }
    assert!(
        sandbox
            .read(&format!("folder/trials/{file}"))
            .contains(&before)
    );
}

#[test]
fn sampled_rows_of_the_reference_results_replay() {
    let reference = source("results/reference");
    let mut replayed = 0;
    for path in files(&reference)
        .keys()
        .filter(|path| path.iter().any(|part| part == "trials"))
    {
        let mut rows = records(&reference.join(path));
        let tries = |row: &crate::common::Record| row["tries"].parse::<u64>().unwrap();
        // The first rows that are quick to make, and the last.
        rows.retain(|row| tries(row) <= 100_000_000);
        for row in rows.iter().take(2).chain(rows.last()) {
            assert_replays(row);
            replayed += 1;
        }
    }
    assert!(replayed >= 20, "only {replayed} rows were replayed");
}
