//! What a program gets, and what becomes of its output.

use super::{Stage, cells, puppet};

#[test]
fn each_ending_gives_its_row() {
    let stage = Stage::new();
    let steps = "trial={trial} 0:say-seed 1:say-input 2:flood '2:say=steps: 7' 2:exit=3 \
        3:complain=oops 3:exit=300 4:crash '5:say=solution: 0 1 2 3'";
    let program = "problem = 'queens'\ninput = \"steps: {n}\\r\\n\"\ngave_up_exit_codes = 3";
    stage.plan(steps, program, "n = 4\ntrials = 6");
    let rows = stage.run(1);
    assert_eq!(
        cells(&rows[1..], ["outcome", "steps"]),
        ["solved,4", "gave_up,7", "crashed,", "crashed,", "wrong,"]
    );
    let log = stage.read("out/logs/p+n=4.log");
    let fault = match cfg!(windows) {
        true => "signal 0xC0000005 (access violation)",
        false => "signal 6 (SIGABRT)",
    };
    assert!(log.contains("  oops\n") && log.contains(fault), "{log}");
    // A seed is the same on every system.
    assert_eq!(rows[0]["steps"], "1249049315");
    let shown = stage.prints(0, "solve p+n=4 --seed 0 --experiment p.toml");
    assert!(shown.contains("steps: 1249049315\n"), "{shown}");
}

#[test]
fn an_argument_stays_one_argument() {
    let words = [
        "a b", "", "\"q\" r", "it's", r"C:\a b\", r#"\\"\"#, "*", "* \\", "%PATH%", "$HOME",
        "a&b|c", "é∑", "a\nb",
    ];
    let stage = Stage::new();
    let start = puppet("save-the-rest=seen {instance}");
    let command = serde_json::json!(Vec::from_iter(start.split(' ').chain(words)));
    let case = "algorithm = 'p'\ninstance = 'in/*'\ntrials = 1";
    let text = format!("[[program]]\nname = 'p'\ncommand = {command}\n[[case]]\n{case}");
    stage.write("my folder/p.toml", text);
    stage.write("my folder/in/x & 'y'.txt", "");
    stage.prints(0, "run 'my folder/p.toml' --out out");
    let seen: Vec<String> = serde_json::from_str(&stage.read("my folder/seen")).unwrap();
    assert_eq!(seen[0], "in/x & 'y'.txt");
    assert_eq!(seen[1..], words);
}

#[test]
fn a_checker_sees_the_output_and_the_scratch_folder() {
    let stage = Stage::new();
    let checker = puppet("needs={scratch}/file needs={output} 'say=steps: 5'");
    stage.plan(
        "trial={trial} write={scratch}/file 0:say=note",
        &format!("check = '''{checker} '''"),
        "trials = 2",
    );
    let rows = stage.run(1);
    assert_eq!(cells(&rows, ["outcome", "steps"]), ["solved,5", "wrong,"]);
    assert!(!stage.has_temporary_files());
}

#[test]
fn check_grades_a_command() {
    let stage = Stage::new();
    let command = puppet("'say=Restarts: {trial}'");
    let line = format!("check --command \"{command}\" --runs 12 --against queens-hill-climb+n=8");
    let mut check = stage.lasvegas(&format!("{line} --format json"));
    let found: serde_json::Value = serde_json::from_slice(&check.output().unwrap().stdout).unwrap();
    assert_eq!(found[0]["counts"], "restarts");
    assert_eq!(found[0]["mean"]["value"], 5.5);
}

#[test]
fn a_worker_serves_many_trials_and_is_replaced_after_an_exit_or_a_limit() {
    for stage in Stage::each_kind() {
        let steps = "wrap serve 1:complain=oops 1:exit=3 3:live=slow 3:sleep=999 5:flood";
        // The request is larger than a pipe.
        let program = format!("worker = true\ninput = '{{trial}} {}'", "x".repeat(99_998));
        stage.plan(steps, &program, "trials = 6\nmax_seconds = 2");
        let rows = stage.run(1);
        assert_eq!(
            cells(&rows, ["outcome"]).join(" "),
            "solved crashed solved max_seconds solved solved"
        );
        assert_eq!(cells(&rows, ["steps"]), ["100000"; 6]);
        assert!(stage.read("out/logs/p+max_seconds=2.log").contains("oops"));
        assert!(!stage.is_alive("slow"));
    }
}

#[test]
fn a_worker_that_breaks_the_protocol_gets_a_message() {
    let stage = Stage::new();
    for (steps, cause) in [
        ("exit=1", "exited with 1 before it was ready"),
        (
            "'say=lasvegas: ready' sleep=0.2",
            "ended without reading a request",
        ),
        ("serve", "said it twice for one"),
    ] {
        stage.plan(steps, "worker = true\ninput = \"{seed}\\n{trial}\"", "");
        let said = stage.prints(2, "run p.toml --threads 1 --out out --force");
        assert!(said.contains(cause), "{steps}: {said}");
    }
}
