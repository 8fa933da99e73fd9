//! Outside programs as algorithms.

use std::collections::BTreeSet;
use std::process::Command;

use crate::common::{Record, Sandbox, files, records, source};

/// A sandbox whose `p.sh` is this script, and whose `p.toml` runs it with its seed and its trial.
pub fn with_script(script: &str, program: &str, case: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p.sh", script);
    let command = "command = 'sh p.sh {seed} {trial}'";
    let text =
        format!("[[program]]\nname = 'p'\n{command}\n{program}\n[[case]]\nalgorithm = 'p'\n{case}");
    sandbox.write("p.toml", text);
    sandbox
}

/// Of all the cases in a folder.
pub fn rows(sandbox: &Sandbox, dir: &str) -> Vec<Record> {
    let trials = sandbox.path(dir).join("trials");
    (files(&trials)
        .keys()
        .flat_map(|name| records(&trials.join(name))))
    .collect()
}

pub fn column(rows: &[Record], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].clone()).collect()
}

/// What does not depend on the machine.
pub fn untimed(sandbox: &Sandbox, dir: &str) -> Vec<Record> {
    let mut rows = rows(sandbox, dir);
    for row in &mut rows {
        row.retain(|name, _| !name.ends_with("seconds") && name != "peak_bytes");
        if let Some(curve) = row.get_mut("curve") {
            let points = curve.split(' ').filter_map(|point| point.split_once(':'));
            *curve = points.map(|point| point.1).collect::<Vec<_>>().join(" ");
        }
    }
    rows
}

#[test]
fn each_way_to_report_gives_its_row() {
    // What it does, and then its outcome, tries, steps, energy and solution.
    let table = [
        ("", "solved,,,,"),
        (
            "echo 'Tries: 1,200'; echo ' STEPS = 7 '; echo Energy=-1.5",
            "solved,1200,7,-1.5,",
        ),
        (
            r"printf 'tries: 9\r\nRestarts: 2\rState changes: 1e3'",
            "solved,3,1000,,",
        ),
        (
            r#"echo '{"Steps": 4, "tries": null, "solution": [2, 4, 1, 3]}'"#,
            "solved,,4,,1 3 0 2",
        ),
        (
            "echo 'solution: [[0,0,1,0],[1,0,0,0],[0,0,0,1],[0,1,0,0]]'",
            "solved,,,,1 3 0 2",
        ),
        (
            "echo 'Solution:'; echo 'steps: soon'; echo 'steps: 5'",
            "solved,,5,,",
        ),
        (
            r"printf '\377\376steps\n\377: \377\nsteps: 6\n'",
            "solved,,6,,",
        ),
        (
            "echo 'steps: 2'; echo 'solved: False'; echo 'solution: none'",
            "gave_up,,2,,",
        ),
        ("echo 'solved: true'; exit 3", "gave_up,,,,"),
        ("echo 'solution: 0 1 2 3'", "wrong,,,,"),
        ("echo 'solution: 1 3 0'", "wrong,,,,"),
        ("echo 'solution: none'", "wrong,,,,"),
        ("echo 'steps: 8'; echo oops >&2; exit 1", "crashed,,8,,"),
        ("kill -s SEGV $$", "crashed,,,,"),
        ("echo 'steps: NaN'", "crashed,,,,"),
        ("echo 'energy: NaN'; exit 3", "crashed,,,,"),
        ("echo 'steps: -1'", "crashed,,,,"),
        ("echo 'tries: 0'", "crashed,,,,"),
        ("echo 'solved: maybe'", "crashed,,,,"),
    ];
    let arms: String = (table
        .iter()
        .enumerate()
        .map(|(at, row)| format!("{at}) {};;\n", row.0)))
    .collect();
    let program = "problem = 'queens'\nmetrics = ['energy']\ngave_up_exit_codes = 3";
    let case = format!("n = 4\ntrials = {}", table.len());
    let sandbox = with_script(&format!("case $2 in\n{arms}esac"), program, &case);
    sandbox.exits(1, "run p.toml --solutions --out out");
    let found = rows(&sandbox, "out");
    for (row, (script, expected)) in found.iter().zip(table) {
        let cells = ["outcome", "tries", "steps", "energy", "solution"].map(|name| &*row[name]);
        assert_eq!(cells.join(","), expected, "{script}");
    }
    assert_eq!(found.len(), table.len());
    let header = "last_try_steps,seconds,cpu_seconds,peak_bytes,energy,solution\n";
    assert!(sandbox.read("out/trials/p+n=4.csv").contains(header));
    let summary = &records(&sandbox.path("out/summary.csv"))[0];
    let names = [
        "solved",
        "gave_up",
        "wrong",
        "crashed",
        "out_of_memory",
        "mean_steps",
        "mean_energy",
    ];
    assert_eq!(
        names.map(|name| &*summary[name]),
        ["7", "2", "3", "7", "0", "", ""]
    );
    let log = sandbox.read("out/logs/p+n=4.log");
    for entry in [
        "Trial 9, wrong: in its solution, the queens",
        "Trial 12, crashed: it exited with 1",
        "  oops\n",
    ] {
        assert!(log.contains(entry), "{log}");
    }
    assert!(
        sandbox
            .read("out/run.json")
            .contains("\"unchecked\": [\n    \"p+n=4\"")
    );
    // The fault stays until the folder is made afresh.
    sandbox.exits(1, "run p.toml --solutions --out out");
    sandbox.ok("run p.toml --trials 1 --out out --force");
    assert!(!sandbox.path("out/logs").exists());
}

#[test]
fn a_failure_is_never_taken_for_a_success() {
    let table = [
        (
            r#"echo '{"solved": false, "tries": 5, "best": Infinity}'"#,
            "gave_up",
        ),
        (r#"echo '{"solution": [0,0,0,0], "rate": NaN}'"#, "wrong"),
        (
            r#"printf '{"a": "%02000000d", "solved": false}' 0"#,
            "gave_up",
        ),
        (r#"printf '{\n  "solved": false\n}\n'"#, "gave_up"),
        ("echo \"{'solved': False, 'solution': None}\"", "gave_up"),
        (r"printf '\033[31msolved: false\033[0m\n'", "gave_up"),
        ("printf 'Enter n: '; echo 'solved: false'", "gave_up"),
        ("printf 'n? '; echo 'Solution: 0 0 0 0'", "wrong"),
        (r#"echo '{"solved": false, '"#, "crashed"),
        ("echo 'Initial solution: 0 0 0 0'", "solved"),
    ];
    let arms = table
        .iter()
        .enumerate()
        .map(|(at, row)| format!("{at}) {};;\n", row.0));
    let script = format!("case $2 in\n{}esac", String::from_iter(arms));
    let sandbox = with_script(&script, "problem = 'queens'", "n = 4\ntrials = 10");
    sandbox.exits(1, "run p.toml --out out");
    assert_eq!(
        column(&rows(&sandbox, "out"), "outcome"),
        table.map(|row| row.1)
    );
}

#[test]
fn a_solution_that_no_problem_reads_is_kept_as_text_through_a_merge() {
    let script = r#"case $2 in 0) echo solution: 1 -2 3;; 1) echo 'solution: -1, "a"';; 2) echo 'solution: =A1';; *) echo 'solution: [4, 5]';; esac"#;
    let sandbox = with_script(script, "", "trials = 4");
    sandbox.ok("run p.toml --solutions --shard 1/2 --out a");
    sandbox.ok("run p.toml --solutions --shard 2/2 --out b");
    sandbox.ok("merge a b --out out");
    assert_eq!(
        column(&rows(&sandbox, "out"), "solution"),
        ["1 -2 3", "'-1, \"a\"", "'=A1", "4 5"]
    );
    // A version that knows only cells would take those lines for damage.
    sandbox.ok("run p.toml --solutions --out out");
    assert!(sandbox.read("out/run.json").contains("\"format\": 3"));
    sandbox.ok("run --command 'echo solution: 4 5' --solutions --trials 1 --out cells");
    assert!(sandbox.read("cells/run.json").contains("\"format\": 2"));
}

#[test]
fn crashed_trials_are_made_again_with_their_seeds_and_no_others() {
    let script =
        "echo $2 >> started; [ -e outage ] && [ $(($2 % 4)) = 3 ] && exit 9; echo steps: $1";
    let sandbox = with_script(script, "", "trials = 10");
    sandbox.ok("run p.toml --out clean");
    sandbox.write("outage", "");
    sandbox.exits(1, "run p.toml --out out");
    sandbox.exits(1, "run p.toml --out out --retry-crashed");
    assert_eq!(
        sandbox.read("out/logs/p.log").matches("Trial 3,").count(),
        1
    );
    std::fs::remove_file(sandbox.path("outage")).unwrap();
    sandbox.exits(1, "run p.toml --out out");
    sandbox.write("started", "");
    sandbox.ok("run p.toml --out out --retry-crashed --threads 1");
    assert_eq!(sandbox.read("started"), "3\n7\n");
    assert_eq!(untimed(&sandbox, "out"), untimed(&sandbox, "clean"));
    let manifest: serde_json::Value = serde_json::from_str(&sandbox.read("out/run.json")).unwrap();
    assert_eq!(manifest["retried"]["p"], 4);
    assert!(!sandbox.path("out/logs").exists() && !sandbox.path("out/journal").exists());
}

#[test]
fn output_is_kept_up_to_its_size_through_a_merge_and_goes_with_force() {
    let script = "echo first $2; [ $2 = 1 ] && head -c 2000000 /dev/zero; [ $2 = 2 ] && head -c 700000 /dev/zero; echo last; echo oops >&2";
    let sandbox = with_script(script, "", "trials = 3");
    sandbox.ok("run p.toml --keep-output --shard 1/2 --out a");
    sandbox.ok("run p.toml --keep-output --shard 2/2 --out b");
    sandbox.ok("merge a b --out out");
    let kept = |name: &str| sandbox.read(&format!("out/output/p/{name}"));
    assert_eq!(
        [kept("0.stdout"), kept("0.stderr")],
        ["first 0\nlast\n", "oops\n"]
    );
    let (cut, whole) = (kept("1.stdout").replace('\0', ""), kept("2.stdout"));
    assert_eq!(
        cut,
        "first 1\n\n[lasvegas left out 951,437 bytes here]\nlast\n"
    );
    assert!(whole == format!("first 2\n{}last\n", "\0".repeat(700_000)));
    sandbox.write("a/output/p/notes.txt", "mine");
    for dir in ["a", "out"] {
        sandbox.ok(&format!("run p.toml --force --out {dir}"));
    }
    assert_eq!(files(&sandbox.path("a/output")).len(), 1);
    assert!(!sandbox.path("out/output").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf_8_is_passed_over_unless_the_pattern_means_it() {
    use std::os::unix::ffi::OsStrExt;
    let (sandbox, odd) = (Sandbox::new(), |bytes| {
        std::path::Path::new(std::ffi::OsStr::from_bytes(bytes))
    });
    for name in [
        &b"cnf/a.cnf"[..],
        b"cnf/.b.cnf",
        b"cnf/.git/c.cnf",
        b"cnf/caf\xe9.txt",
        b"d\xe9/cnf/a.cnf",
    ] {
        sandbox.write(odd(name), name);
    }
    let line = |pattern: &str| {
        format!(
            "run --command 'cat {{instance}}' --instance '{pattern}' --trials 1 --out out --force"
        )
    };
    for (pattern, cases) in [
        ("cnf/*.cnf", 1),
        ("cnf/**/*.cnf", 1),
        ("./cnf/.*.cnf", 1),
        ("cnf/../cnf/?.cnf", 1),
    ] {
        sandbox.ok(&line(pattern));
        assert_eq!(rows(&sandbox, "out").len(), cases, "{pattern}");
    }
    for pattern in ["cnf/*", "*/cnf/a.cnf", "**/a.cnf"] {
        sandbox.refuses(2, &line(pattern), "is not UTF-8");
    }
    let mut inside = sandbox.command(&line("cnf/*.cnf"));
    assert!(
        inside
            .current_dir(sandbox.path("").join(odd(b"d\xe9")))
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn a_failure_to_start_names_its_own_cause() {
    let sandbox = Sandbox::new();
    for flags in [
        "--command cat --input 8",
        "--command 'ls {scratch}'",
        "--command true --checker true",
    ] {
        let mut command = sandbox.command(&format!("run {flags} --out out --force"));
        let output = command
            .env("TMPDIR", sandbox.path("gone"))
            .output()
            .unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            said.contains("gone: No such file or directory (os error 2); set TMPDIR"),
            "{said}"
        );
    }
    sandbox.write("dos.sh", "#!/bin/sh\r\n");
    assert!(
        sandbox
            .says(2, "run --command ./dos.sh")
            .contains("check that it is executable")
    );
    assert!(
        Command::new("chmod")
            .arg("+x")
            .arg(sandbox.path("dos.sh"))
            .status()
            .unwrap()
            .success()
    );
    assert!(
        sandbox
            .says(2, "run --command ./dos.sh")
            .contains("carriage return")
    );
}

#[test]
fn placeholders_input_and_the_label_are_as_documented() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Echo.sh",
        "read -r size; echo \"$size $LASVEGAS_SEED $*\" >> seen",
    );
    let flags =
        "--command 'sh Echo.sh {seed} {trial} {Mode} {big} {max_tries} {{x}}' --input '{n}\\n'";
    sandbox.ok(&format!(
        "run {flags} -n 8 --set mode=Fast --set big=1e6 --max-tries 5 --max-seconds 60 --trials 1"
    ));
    let label = "echo-sh+n=8+big=1000000+max_seconds=60+max_tries=5+mode=Fast";
    assert_eq!(column(&rows(&sandbox, "results/echo-sh"), "case"), [label]);
    // The seed is frozen: it follows from the key, which has no limits.
    let line = |limit| format!("8 1395226080 1395226080 0 Fast 1000000 {limit} {{x}}\n");
    assert_eq!(sandbox.read("seen"), line(5));
    let shown = sandbox.ok(&format!(
        "solve echo-sh+n=8+big=1e6+mode=Fast+max_tries=7 --seed 0 {flags}"
    ));
    assert!(
        shown.starts_with("$ sh Echo.sh 1395226080 0 Fast") && shown.contains("outcome: solved"),
        "{shown}"
    );
    assert_eq!(sandbox.read("seen"), line(5) + &line(7));
}

#[test]
fn a_files_name_stays_text() {
    let sandbox = Sandbox::new();
    let names = [
        "a b",
        "c;touch x",
        "$(touch y)",
        "-rf",
        "=1+1",
        "q\"r,s",
        "{n}",
        "[z]",
    ];
    for (at, name) in names.iter().enumerate() {
        sandbox.write(format!("in/{name}"), format!("steps: {at}"));
    }
    let text = "trials = 1\n[[program]]\ncommand = ['cat', '{instance}']\n[[case]]\nalgorithm = 'cat'\ninstance = ['[!e]*', '[z]']";
    sandbox.write("in/e.toml", text);
    sandbox.ok("run in/e.toml --out out");
    let steps = BTreeSet::from_iter(column(&rows(&sandbox, "out"), "steps"));
    assert_eq!(steps.len(), names.len());
    let summary = records(&sandbox.path("out/summary.csv"));
    let paths = BTreeSet::from_iter(column(&summary, "instance"));
    let safe = names.map(|name| {
        if name.starts_with(['-', '=']) {
            format!("'{name}")
        } else {
            name.to_owned()
        }
    });
    assert_eq!(paths, safe.into());
    assert_eq!(files(&sandbox.path("in")).len(), names.len() + 1);
    let replay = format!(
        "solve {} --seed 0 --experiment in/e.toml",
        summary[0]["case"]
    );
    assert!(
        sandbox
            .ok(&replay)
            .starts_with("$ cat '$(touch y)'\nsteps: 2\n\ncase: cat+instance=")
    );
}

const COUNTING: &str = "echo $1 >> started; echo steps: $1; echo tries: 1";

#[test]
fn top_ups_and_shards_give_the_rows_of_one_run_and_start_each_trial_once() {
    let case = "n = [6, 8]\n[[case]]\nalgorithm = 'queens-hill-climb'\nn = 6\n\
        [[claim]]\ncase = 'p+n=6'\nstatistic = 'mean_seconds'\nat_most = 100";
    let sandbox = with_script(COUNTING, "", case);
    sandbox.ok("run p.toml --trials 3 --out whole");
    sandbox.ok("run p.toml --trials 12 --out whole");
    let started = sandbox.read("started");
    assert_eq!(
        [
            started.lines().count(),
            BTreeSet::from_iter(started.lines()).len()
        ],
        [24; 2]
    );
    for shard in 1..=2 {
        sandbox.ok(&format!(
            "run p.toml --trials 12 --shard {shard}/2 --out {shard}"
        ));
    }
    sandbox.ok("merge 1 2 --out merged");
    assert_eq!(untimed(&sandbox, "merged"), untimed(&sandbox, "whole"));
    assert_eq!(
        records(&sandbox.path("merged/claims.csv"))[0]["verdict"],
        "reproduced"
    );

    // A built-in case alone takes the folder's columns; a program cannot add its own to a folder.
    let climb = "run --algorithm queens-hill-climb -n 6 --trials 20 --out";
    sandbox.ok(&format!("{climb} whole"));
    assert_eq!(rows(&sandbox, "whole").len(), 44);
    sandbox.ok(&format!("{climb} bare --timing"));
    sandbox.refuses(2, "run p.toml --out bare", "no cpu_seconds column");

    sandbox.write("p.sh", format!("{COUNTING} "));
    sandbox.refuses(
        2,
        "run p.toml --trials 13 --out whole",
        "before `p.sh` changed",
    );
    sandbox.ok("run p.toml --trials 12 --shard 2/2 --out 2 --force");
    sandbox.refuses(2, "merge 1 2 --out mixed", "before `p.sh` changed");
    sandbox.write("p.toml", sandbox.read("p.toml").replace("{trial}", "x"));
    sandbox.refuses(2, "run p.toml --out whole", "with another command");
}

#[test]
fn a_shard_with_a_crash_succeeds_and_its_merge_does_not() {
    let sandbox = with_script("echo trial $2 >&2; [ $2 != 3 ]", "", "trials = 6");
    sandbox.ok("run p.toml --shard 1/2 --out 1");
    sandbox.ok("run p.toml --shard 2/2 --out 2");
    sandbox.exits(1, "merge 1 2 --out out");
    assert_eq!(rows(&sandbox, "out").len(), 6);
    assert!(sandbox.read("out/logs/p.log").contains("  trial 3\n"));
}

#[test]
fn a_command_that_always_crashes_stops_the_run_and_can_be_mended() {
    let sandbox = with_script("echo no such module >&2; exit 1", "", "trials = 500");
    let output = sandbox
        .command("run p.toml --threads 4 --out out")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("stderr:\n  no such module"));
    assert_eq!(rows(&sandbox, "out"), []);
    sandbox.write("p.sh", "[ $2 -ge 4 ]");
    sandbox.exits(1, "run p.toml --trials 6 --out out");
    let outcomes = column(&rows(&sandbox, "out"), "outcome").join(" ");
    assert_eq!(outcomes, "crashed crashed crashed crashed solved solved");
}

#[test]
fn a_mistake_in_a_program_is_named_before_any_work() {
    let sandbox = with_script("", "", "");
    for (flags, message) in [
        ("no-such-program", "not on the PATH; install it"),
        ("p.sh", "write ./ before it"),
        ("./absent", "there is no file `./absent`"),
        ("''", "the command is empty"),
        ("'sh \"p.sh'", "never closed"),
        ("'sh p.sh > log'", "no shell runs the command"),
        ("'sh p.sh 2>/dev/null'", "no shell runs the command"),
        ("'sh ~/p.sh'", "write the whole path"),
        ("'OMP_NUM_THREADS=1 sh p.sh'", "put `env` before it"),
        ("'sh p.sh {n}'", "needs a value for n"),
        ("'sh p.sh' --problem queens", "needs a value for n"),
        ("'sh p.sh' --problem kings -n 4", "unknown problem"),
        ("'sh p.sh {tenure}'", "--set tenure=VALUE"),
        ("'sh p.sh {print $1}'", "write {{ for a brace"),
        ("'sh p.sh {trials}'", "cannot be a placeholder"),
        (
            "'sh p.sh {steps_max}' --set steps_max=9",
            "cannot be a placeholder",
        ),
        (
            "'sh p.sh' --set tenure=3",
            "only those that its command has",
        ),
        ("'sh p.sh' --max-tries 3", "put {max_tries} in the command"),
        ("'sh p.sh {x}' --set x=a/b", "no number and no word"),
        (
            "'sh p.sh {instance}' --instance '*.cnf'",
            "matches the instance",
        ),
        ("'sh p.sh' --name queens", "built-in algorithm or problem"),
        (
            "'sh p.sh' --command 'sh p.sh 1'",
            "two programs are named p-sh",
        ),
        ("'sh p.sh' --trials 3e9", "2,147,483,647 seeds"),
        ("sh p.sh", "the whole command in quotation marks"),
    ] {
        sandbox.refuses(2, &format!("run --command {flags}"), message);
    }
    for (program, message) in [
        (
            "read = { steps = '(' }",
            "p.toml:4: `(` is no regular expression",
        ),
        ("read = { flips = 'x' }", "unknown count or declared metric"),
        ("metrics = ['seconds']", "already has a meaning"),
        ("metrics = ['cost', 'Cost low']", "`cost_low` ends in _low"),
        ("metrics = ['seconds_high']", "ends in _high"),
        ("metrics = ['tries_exact']", "ends in _exact"),
        ("gave_up_exit_codes = [0]", "give each code one meaning"),
        ("max_memory = 512", "write one like"),
    ] {
        with_script("", program, "").refuses(2, "run p.toml", message);
    }
    sandbox.exits(2, "run --command ./p.sh");
}

#[test]
fn help_shows_the_size_as_it_is_typed() {
    let sandbox = Sandbox::new();
    for (line, times) in [("run --help", 2), ("solve -h", 1), ("completions fish", 2)] {
        assert_eq!(sandbox.ok(line).matches(" {n} ").count(), times, "{line}");
    }
}

#[test]
fn the_examples_run() {
    let sandbox = Sandbox::new();
    for (path, bytes) in files(&source("examples/programs")) {
        sandbox.write(path, bytes);
    }
    if Command::new("python3").arg("--version").output().is_err() {
        return println!("left out: the example programs, since there is no python3");
    }
    sandbox.compile("-O2 -o walksat walksat.c");
    sandbox.ok("run walksat.toml --trials 3");
    let found = rows(&sandbox, "results/walksat");
    assert_eq!(column(&found, "unsatisfied"), ["0"; 12]);
    assert!(
        found
            .iter()
            .all(|row| row["outcome"] == "solved" && !row["steps"].is_empty())
    );

    sandbox.write("bad.txt", "s SATISFIABLE\nv 1 2 3 0\n");
    let checker = "--checker 'python3 check_model.py cnf/small.cnf {output}'";
    let said = sandbox.says(
        1,
        &format!("run --command 'cat bad.txt' {checker} --trials 1"),
    );
    assert!(said.contains("does not satisfy the clause"), "{said}");

    let flags = "--worker --input '{seed} {n} 0.1' --problem queens -n 6 --trials 9 --solutions";
    let java = Command::new("javac")
        .arg("-version")
        .output()
        .map(|_| "java Walk.java");
    for command in ["python3 walk.py"].into_iter().chain(java) {
        let said = sandbox.says(
            0,
            &format!("run --command '{command}' {flags} --out walk --force"),
        );
        assert!(!said.contains("fresh worker"), "{said}");
        assert!(
            rows(&sandbox, "walk")
                .iter()
                .all(|row| !row["solution"].is_empty())
        );
    }

    sandbox.ok("run tabu.toml --trials 2 --solutions");
    let found = rows(&sandbox, "results/tabu");
    assert_eq!(column(&found, "best_h"), ["0"; 12]);
    assert!(found.iter().all(|row| !row["solution"].is_empty()));
}

#[test]
fn files_that_change_come_or_go_never_mix_two_programs() {
    let sandbox = with_script("[ $2 != 2 ] || echo '# edited' >> p.sh", "", "trials = 9");
    sandbox.exits(2, "run p.toml --threads 1 --out out");
    assert_eq!(rows(&sandbox, "out").len(), 2);

    // A file that every trial writes is output, and was no part of the program when it first ran.
    let copy = "run --command 'cp {instance} model.txt' --instance p.sh --threads 1 --out copy";
    sandbox.ok(&format!("{copy} --trials 2"));
    sandbox.refuses(2, copy, "this command under the name cp");
    sandbox.ok(&format!("{copy} --trials 4 --name cp"));
    assert_eq!(rows(&sandbox, "copy").len(), 4);

    let reader = "run --command 'sh -c : model.txt \"<\"' --name reader --out read";
    sandbox.ok(&format!("{reader} --trials 2"));
    std::fs::remove_file(sandbox.path("model.txt")).unwrap();
    sandbox.refuses(2, reader, "`model.txt`, which is gone");
}
