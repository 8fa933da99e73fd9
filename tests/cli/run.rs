use std::io::Read;
use std::process::Stdio;

use crate::common::{Record, Sandbox, files, records};
use crate::{MIXED, mixed};

const CLIMB: &str = "run --algorithm queens-hill-climb -n 8";

fn summary(options: &str) -> Record {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{CLIMB} --out out {options}"));
    records(&sandbox.path("out/summary.csv")).remove(0)
}

fn number(record: &Record, column: &str) -> f64 {
    record[column].parse().unwrap()
}

#[test]
fn threads_and_kernels_change_no_byte() {
    let sandbox = mixed();
    sandbox.ok("run mixed.toml --solutions --out plain --threads 1 --kernel plain");
    for (threads, kernel) in [(1, "auto"), (2, "portable"), (7, "auto")] {
        sandbox.ok(&format!(
            "run mixed.toml --solutions --out {threads} --threads {threads} --kernel {kernel}"
        ));
        sandbox.assert_same("plain", &threads.to_string());
    }
}

#[test]
fn a_kernel_of_another_architecture_is_refused_here_and_passed_on_to_slurm() {
    let sandbox = mixed();
    let is_arm = cfg!(target_arch = "aarch64");
    let other = if is_arm { "avx2" } else { "neon" };
    let refusal = format!("this CPU cannot run --kernel {other}; use auto or ");
    sandbox.refuses(2, &format!("run mixed.toml --kernel {other}"), &refusal);
    let script = sandbox.ok(&format!(
        "slurm mixed.toml --shards 2 --dry-run --kernel {other}"
    ));
    assert!(script.contains(&format!("--kernel {other}")), "{script}");
    let plan = sandbox.ok("run mixed.toml --dry-run");
    assert_eq!(plan.contains("kernel neon"), is_arm, "{plan}");
}

#[test]
fn other_cases_change_no_trial_and_the_seed_does() {
    let sandbox = mixed();
    sandbox.ok("run mixed.toml");
    sandbox.ok(&format!("{CLIMB} --trials 300 --seed 5 --out five"));
    sandbox.ok(&format!("{CLIMB} --trials 300 --out zero"));
    let tries = |dir: &str| -> Vec<String> {
        let rows = records(&sandbox.path(&format!("{dir}/trials/queens-hill-climb+n=8.csv")));
        rows.into_iter().map(|row| row["tries"].clone()).collect()
    };
    assert_eq!(tries("results/mixed"), tries("five"));
    assert_ne!(tries("zero"), tries("five"));
}

#[test]
fn a_folder_has_the_documented_files_and_columns() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{CLIMB} --timing --solutions"));
    let dir = "results/queens-hill-climb";
    let names: Vec<_> = files(&sandbox.path(dir)).into_keys().collect();
    let trials = "trials/queens-hill-climb+n=8.csv";
    assert_eq!(
        names,
        ["claims.csv", "run.json", "summary.csv", trials].map(std::path::PathBuf::from)
    );

    let header = |name: &str| {
        sandbox
            .read(&format!("{dir}/{name}"))
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        header(trials),
        "case,algorithm,n,seed,trial,outcome,tries,restarts,steps,last_try_steps,seconds,solution"
    );
    assert_eq!(
        header("claims.csv"),
        "case,statistic,reported,measured,low,high,exact,verdict,source"
    );
    let statistics = "solved_rate mean_tries mean_restarts mean_steps try_success_rate steps_when_solved steps_when_stuck";
    let estimates: String = statistics
        .split(' ')
        .map(|s| format!("{s},{s}_low,{s}_high,{s}_exact,"))
        .collect();
    let spreads = ["tries", "steps"]
        .map(|q| format!("{q}_sd,{q}_min,{q}_p50,{q}_p90,{q}_p99,{q}_max,"))
        .concat();
    let settings = "max_tries,max_steps,max_seconds,cutoff,growth,heuristic,pick,restart,sideways";
    let seconds =
        "mean_seconds,mean_seconds_low,mean_seconds_high,seconds_p50,seconds_p90,seconds_p99";
    assert_eq!(
        header("summary.csv"),
        format!("case,algorithm,n,trials,solved,complete,{estimates}{spreads}{settings},{seconds}")
    );

    let rows = records(&sandbox.path(&format!("{dir}/{trials}")));
    assert_eq!(
        (rows.len(), &*rows[999]["trial"], &*rows[0]["seed"]),
        (1000, "999", "0")
    );
    assert!(
        rows.iter()
            .all(|row| number(row, "seconds") < 600.0 && row["solution"].len() == 15)
    );
}

#[test]
fn costs_per_solution_hold_under_max_tries() {
    let summary = summary("--max-tries 1 --trials 2e5");
    assert!(
        (number(&summary, "mean_restarts") - 6.126).abs() < 0.15,
        "{summary:?}"
    );
    assert!((number(&summary, "mean_restarts_exact") - 6.126_301).abs() < 1e-5);
    assert!((number(&summary, "solved_rate_exact") - 0.140_325_25).abs() < 1e-6);
    assert_eq!(summary["tries_p50"], "");
}

#[test]
fn exact_values_are_left_out_where_they_do_not_apply() {
    for options in ["--max-steps 10", "--set restart=fixed --set cutoff=3"] {
        let summary = summary(options);
        assert_eq!(summary["mean_tries_exact"], "", "{options}");
        assert!(number(&summary, "mean_steps") > 10.0, "{options}");
    }
    assert_ne!(summary("--max-seconds 1000")["mean_tries_exact"], "");
}

#[test]
fn claims_get_verdicts_and_their_sources_stay_text() {
    let sandbox = mixed();
    sandbox.ok("run mixed.toml --out out");
    let claims = records(&sandbox.path("out/claims.csv"));
    assert_eq!(
        (&*claims[0]["verdict"], &*claims[0]["source"]),
        ("reproduced", "'=1+1")
    );
    assert_eq!(
        (&*claims[1]["verdict"], &*claims[1]["measured"]),
        ("reproduced", "7040")
    );
}

#[test]
fn a_file_may_be_saved_and_typed_in_the_usual_ways() {
    let sandbox = mixed();
    sandbox.ok("run mixed.toml --out plain");
    let typed = MIXED
        .replace("70_000", "\"70,000\"")
        .replace("= 2000", "= 2e3");
    let typed = format!(
        "\u{feff}{}",
        typed
            .replace("magic-random", "Magic_Random")
            .replace('\n', "\r\n")
    );
    sandbox.write("utf8.toml", &typed);
    sandbox.write(
        "utf16.toml",
        typed
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    for name in ["utf8", "utf16"] {
        sandbox.ok(&format!("run {name}.toml --out {name}"));
        sandbox.assert_same("plain", name);
    }
}

#[test]
fn a_dry_run_gives_expected_tries_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let table = sandbox.ok("reproduce --dry-run");
    assert!(
        table.contains("290,304") && table.contains("5,080,320"),
        "{table}"
    );
    assert!(files(&sandbox.path("")).is_empty());
}

#[test]
fn a_dry_run_tells_what_is_left_to_do_and_what_force_would_delete() {
    let sandbox = Sandbox::new();
    let run = "run --algorithm queens-hill-climb -n 6,8";
    sandbox.ok(&format!("{run} --trials 100"));
    let before = files(&sandbox.path(""));
    let more = sandbox.ok(&format!("{run} --trials 877 --dry-run"));
    assert!(
        more.contains(" 777 ") && more.contains("holds: 200."),
        "{more}"
    );
    let anew = sandbox.ok(&format!("{run} --trials 877 --dry-run --force"));
    assert!(
        anew.contains(" 877 ") && anew.contains("n=6 and 1 more"),
        "{anew}"
    );
    assert!(files(&sandbox.path("")) == before);
}

#[test]
fn tables_fit_100_columns() {
    let sandbox = mixed();
    for line in ["list", "run mixed.toml", "reproduce --trials 2"] {
        let text = sandbox.ok(line);
        assert!(text.lines().count() > 10, "{text}");
        assert!(
            text.lines().all(|line| line.chars().count() <= 100),
            "{text}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("solve magic-random -n 4 --seed 1 --trace");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn completions_know_the_flags() {
    assert!(
        Sandbox::new()
            .ok("completions bash")
            .contains("--max-tries")
    );
}

#[test]
fn a_long_sweep_shows_every_case_in_one_table() {
    let sandbox = Sandbox::new();
    let run = "run --algorithm queens-swap -n 4 --set max_tries=1..1003 --trials 1 --out out";
    for line in [&format!("{run} --dry-run"), run] {
        let shown = sandbox.ok(line);
        assert_eq!(shown.matches("queens-swap+").count(), 1003);
        assert_eq!(shown.matches("\n-----").count(), 1);
    }
    assert_eq!(sandbox.read("out/summary.csv").lines().count(), 1004);
}
