//! The overview of `report`: who is best, in what, and who may not be.

use serde_json::Value;

use crate::common::Sandbox;

/// A CSV in which each case's steps run evenly from half its mean to one and a half times it.
pub fn trials(cases: &[(&str, u64, u64)]) -> String {
    let rows = cases.iter().flat_map(|&(label, mean, trials)| {
        (0..trials).map(move |at| format!("{label},1,{}\n", mean / 2 + mean * at / trials))
    });
    format!("case,tries,steps\n{}", rows.collect::<String>())
}

pub fn standings(contest: &Value) -> Vec<String> {
    let entrants = contest["ranking"].as_array().unwrap().iter();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    entrants
        .map(|entrant| text(&entrant["case"]) + " " + &text(&entrant["standing"]))
        .collect()
}

/// The line of a ranking that has this label.
pub fn entrant<'a>(report: &'a Value, case: &str) -> &'a Value {
    let contests = report["overview"].as_array().unwrap().iter();
    let mut entrants = contests.flat_map(|contest| contest["ranking"].as_array().unwrap());
    entrants.find(|entrant| entrant["case"] == case).unwrap()
}

#[test]
fn a_report_opens_with_the_best_of_each_size_or_with_those_that_tie() {
    let sandbox = Sandbox::new();
    let cases = [
        ("a+n=8", 3000, 50),
        ("b+n=8", 1000, 50),
        ("a+n=9", 1000, 50),
        ("b+n=9", 1020, 50),
        ("c+n=9", 9000, 50),
        ("a+n=10", 1000, 50),
        ("b+n=10", 9000, 9),
    ];
    sandbox.write("t.csv", trials(&cases));
    let report = sandbox.found("report t.csv");
    assert_eq!(
        standings(&report["overview"][0]),
        ["b+n=8 best", "a+n=8 behind"]
    );
    assert_eq!(
        standings(&report["overview"][1]),
        ["a+n=9 tied", "b+n=9 tied", "c+n=9 behind"]
    );
    assert_eq!(
        standings(&report["overview"][2]),
        ["a+n=10 tied", "b+n=10 tied"]
    );
    assert_eq!(report["corrected_for"], 5);
    let (joint, alone) = (
        &report["overview"][0]["ranking"][1]["factor"],
        &report["comparisons"][0]["ratio"],
    );
    assert_eq!(joint["value"], alone["value"]);
    assert!(
        joint["low"].as_f64() < alone["low"].as_f64()
            && joint["high"].as_f64() > alone["high"].as_f64()
    );
    let text = sandbox.ok("report t.csv").replace('\n', " ");
    assert!(
        text.starts_with("== Overview  an unknown problem, n=8: b is best, by a factor of 2.998 ("),
        "{text}"
    );
    for part in [
        "a is cheapest, but cannot be told apart from b, in steps + tries.",
        "Steps of unlike algorithms",
        "need 10 trials each",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
}

#[test]
fn the_cost_is_steps_evaluations_or_seconds_in_a_folder_and_in_its_csvs() {
    let sandbox = Sandbox::new();
    let run = "run --algorithm queens-hill-climb,queens-min-conflicts -n 8 --trials 60 --seed 1";
    sandbox.ok(&format!("{run} --metrics --timing --out all"));
    let files = "all/trials/queens-hill-climb+n=8.csv all/trials/queens-min-conflicts+n=8.csv";
    for (unit, inputs) in [
        ("evaluations", "all"),
        ("seconds", "all"),
        ("evaluations", files),
        ("seconds", files),
    ] {
        let cases = sandbox.found("report all")["cases"].take();
        let [a, b] = [0, 1].map(|at| {
            cases[at]["statistics"][format!("mean_{unit}")]["value"]
                .as_f64()
                .unwrap()
        });
        let report = sandbox.found(&format!("report {inputs} --cost {unit}"));
        assert_eq!(report["cost_unit"], unit);
        let ratio = report["comparisons"][0]["ratio"]["value"].as_f64().unwrap();
        assert!(
            (ratio - a.max(b) / a.min(b)).abs() < 1e-9,
            "{unit} of {inputs}"
        );
    }
    assert_eq!(sandbox.found("report all")["cost_unit"], "steps");
    assert!(
        !sandbox
            .ok("report all --cost seconds")
            .contains("unlike algorithms")
    );
    sandbox.ok(&format!("{run} --out plain"));
    sandbox.refuses(2, "report plain --cost seconds", "with --timing");
    sandbox.refuses(2, "table plain --cost evaluations", "with --metrics");
}

#[test]
fn a_time_that_cannot_be_read_is_named_and_leaves_its_case_unranked() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.csv",
        "case;tries;seconds\na;1;0,5\na;2;soon\nb;1;0,25\nb;4;0,75\n",
    );
    let report = sandbox.found("report t.csv --cost seconds");
    assert_eq!(standings(&report["overview"][0]), ["b alone", "a no_cost"]);
    assert_eq!(report["cases"][1]["cost"]["value"], 0.5);
    let messages = sandbox.command("report t.csv").output().unwrap().stderr;
    assert!(
        String::from_utf8(messages)
            .unwrap()
            .contains("t.csv:3: `soon` is no plain number")
    );
}

#[test]
fn a_problem_takes_in_the_cases_that_name_none_and_leaves_out_the_others() {
    let sandbox = Sandbox::new();
    sandbox.ok("run --algorithm queens-hill-climb,magic-repair -n 4 --trials 30 --seed 1 --max-steps 300 --out o");
    sandbox.write("mine.csv", trials(&[("mine+n=4", 1000, 30)]));
    assert_eq!(
        sandbox.found("report o mine.csv")["overview"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    let report = sandbox.found("report o mine.csv --problem Queens");
    assert_eq!(report["cases"].as_array().unwrap().len(), 2);
    assert_eq!(
        standings(&report["overview"][0]),
        [
            "queens-hill-climb+n=4+max_steps=300 best",
            "mine+n=4 behind"
        ]
    );
    sandbox.refuses(2, "report o --problem quens", "did you mean `queens`");
}

#[test]
fn a_case_with_a_wrong_or_crashed_trial_is_never_best() {
    let sandbox = Sandbox::new();
    for outcome in ["wrong", "crashed", "gave_up", "max_memory"] {
        let rows = trials(&[("quick", 100, 40), ("slow", 9000, 40)]).replace('\n', ",solved\n");
        sandbox.write(
            "t.csv",
            rows.replacen(",solved", ",outcome", 1) + &format!("quick,1,5,{outcome}\n"),
        );
        let (report, is_fault) = (
            sandbox.found("report t.csv"),
            ["wrong", "crashed"].contains(&outcome),
        );
        let expected = if is_fault {
            ["slow alone", "quick faulty"]
        } else {
            ["quick best", "slow behind"]
        };
        assert_eq!(standings(&report["overview"][0]), expected);
        assert_eq!(report["comparisons"][0].is_null(), is_fault);
        assert_eq!(report["cases"][0]["outcomes"][outcome], 1);
        assert!(report["cases"][0]["fits"].is_null() && report["cases"][1]["fits"].is_object());
        for format in ["text", "markdown", "html"] {
            let text = sandbox.ok(&format!("report t.csv --format {format}"));
            assert!(
                text.contains(&format!("quick: 40 of 41 trials solved, 1 {outcome}")),
                "{text}"
            );
        }
        let table = sandbox.ok("table t.csv --format csv");
        assert_eq!(
            (table.contains("faulty"), table.contains("best")),
            (is_fault, !is_fault)
        );
    }
}

/// Solver `b` takes twice as long as `a` on instances of very unlike hardness, with a limit of 10 s.
pub fn on_instances() -> String {
    let rows = [("a", 1.0), ("b", 2.0)]
        .into_iter()
        .flat_map(|(solver, factor)| {
            (1..=40).map(move |instance| {
                let seconds: f64 = factor * f64::from(instance) / 7.5;
                let outcome = if seconds > 10.0 {
                    "max_seconds"
                } else {
                    "solved"
                };
                format!(
                    "{solver}+instance=i{instance}+max_seconds=10,1,{outcome},{}\n",
                    seconds.min(10.0)
                )
            })
        });
    format!("case,tries,outcome,seconds\n{}", rows.collect::<String>())
}

#[test]
fn over_instances_solvers_are_paired_by_par2_on_those_that_both_ran() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.csv",
        on_instances() + "a+instance=extra+max_seconds=10,1,solved,9\n",
    );
    let report = sandbox.found("report t.csv --cost seconds");
    let [contest] = &report["overview"].as_array().unwrap()[..] else {
        panic!("{report}");
    };
    assert_eq!(
        standings(contest),
        ["a+max_seconds=10 best", "b+max_seconds=10 behind"]
    );
    assert_eq!(contest["instances"].as_array().unwrap().len(), 40);
    let b = &contest["ranking"][1];
    let par2 = (2.0 * 703.0 / 7.5 + 3.0 * 20.0) / 40.0;
    assert_eq!(b["instances_solved"], 37);
    assert!((b["par2"].as_f64().unwrap() - par2).abs() < 1e-6, "{b}");
    assert!(
        (b["factor"]["value"].as_f64().unwrap() - par2 / (20.5 / 7.5)).abs() < 1e-6,
        "{b}"
    );
    // A shorter limit would flatter PAR-2, so such a case meets no other.
    sandbox.write(
        "t.csv",
        on_instances().replace("max_seconds=10,1,solved,0", "max_seconds=1,1,solved,0"),
    );
    assert_eq!(
        sandbox.found("report t.csv --cost seconds")["overview"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[cfg(unix)]
#[test]
fn programs_are_compared_in_seconds_and_their_faults_and_unchecked_solutions_are_told() {
    let sandbox = Sandbox::new();
    sandbox.write("right.sh", "echo 'solution: 1 3 0 2'");
    sandbox.write("slips.sh", "echo solution: 1 3 0 $(($1 == 3 ? 1 : 2))");
    let commands = "--command 'sh right.sh' --command 'sh slips.sh {trial}' --command true";
    sandbox.exits(
        1,
        &format!("run {commands} --problem queens -n 4 --trials 12 --seed 1 --out o"),
    );
    let report = sandbox.found("report o");
    assert_eq!(report["cost_unit"], "seconds");
    assert_eq!(standings(&report["overview"][0])[2], "slips-sh+n=4 faulty");
    let unchecked = [0, 1, 2].map(|at| report["cases"][at]["unchecked"].as_bool().unwrap());
    assert_eq!(unchecked, [false, false, true]);
    let page = sandbox.ok("report o --format html");
    for part in [
        "11 of 12 trials solved, 1 wrong",
        "has wrong or crashed trials",
        "An unchecked case",
        "Its program: sh right.sh",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(
        sandbox
            .ok("table o")
            .contains("¶ Its solutions were not checked.")
    );
    let in_steps = sandbox.found("report o --cost steps");
    assert_eq!(
        standings(&in_steps["overview"][0])[0],
        "right-sh+n=4 no_cost"
    );
}

#[test]
fn the_overview_says_what_a_comparison_still_needs() {
    let sandbox = Sandbox::new();
    let words = |line| sandbox.ok(line).replace('\n', " ");
    sandbox.write("t.csv", trials(&[("a+n=8", 100, 40), ("b", 200, 40)]));
    assert!(words("report t.csv").contains("give them the columns algorithm and n"));
    let run = "run --algorithm queens-hill-climb,queens-swap -n 8 --trials 20";
    sandbox.ok(&format!("{run} --out plain"));
    sandbox.ok(&format!("{run} --out timed --timing"));
    assert!(words("report plain").contains("for time, run with --timing and report"));
    assert!(words("report timed").contains("for time, report with --cost seconds"));
}

#[test]
fn a_rival_that_counts_no_tries_makes_the_start_cost_0_for_all() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "both.csv",
        "algorithm,n,tries,steps\nwalk,8,50,10\nwalk,8,70,30\n",
    );
    sandbox.write(
        "steps.csv",
        "algorithm,n,steps\nhop,8,30\nhop,8,50\nleap,8,90\n",
    );
    let report = sandbox.found("report both.csv steps.csv");
    assert_eq!(report["start_cost"], 0);
    assert_eq!(entrant(&report, "walk+n=8")["cost"]["value"], 20.0);
    assert_eq!(entrant(&report, "hop+n=8")["factor"]["value"], 2.0);
    let text = sandbox.ok("report both.csv steps.csv").replace('\n', " ");
    assert!(text.contains("start cost is 0 for all") && text.contains("counted by hop and leap"));
    let piped = |line: &str| {
        let input = std::fs::File::open(sandbox.path("steps.csv")).unwrap();
        sandbox.command(line).stdin(input).output().unwrap()
    };
    assert!(String::from_utf8_lossy(&piped("report -").stdout).contains("hop is cheapest"));
    assert!(
        String::from_utf8_lossy(&piped("report both.csv -").stderr).contains("add --start-cost 0")
    );
    // A case of another size is no rival.
    sandbox.write("other.csv", "algorithm,n,steps\nhop,9,30\n");
    assert_eq!(sandbox.found("report both.csv other.csv")["start_cost"], 1);
}

#[test]
fn rows_with_only_seconds_are_ranked_by_them_and_a_column_of_times_must_be_named() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "algorithm,seconds\na,0.5\na,1.5\nb,3\nb,5\n");
    let report = sandbox.found("report t.csv");
    assert_eq!(report["cost_unit"], "seconds");
    assert_eq!(entrant(&report, "b")["factor"]["value"], 4.0);
    sandbox.write("t.csv", "algorithm,tries,time\na,1,0.5\nb,1,3\n");
    sandbox.refuses(2, "report t.csv --cost seconds", "--seconds COLUMN");
}

#[test]
fn a_metric_of_any_scale_has_the_interval_of_a_cost() {
    let sandbox = Sandbox::new();
    let rows = (1..=40).map(|at| {
        let (steps, outcome) = (at * at * 1000, if at == 40 { "gave_up" } else { "solved" });
        format!("{outcome},{steps},{steps},{:e}\n", f64::from(steps) * 1e-15)
    });
    sandbox.write(
        "t.csv",
        format!("outcome,steps,flips,joules\n{}", String::from_iter(rows)),
    );
    let cost = |unit: &str| {
        sandbox.found(&format!("report t.csv --cost {unit}"))["cases"][0]["cost"].take()
    };
    let (steps, joules) = (cost("steps"), cost("joules"));
    assert_eq!(cost("flips"), steps);
    for end in ["value", "low", "high"] {
        let ratio = joules[end].as_f64().unwrap() * 1e15 / steps[end].as_f64().unwrap();
        assert!((ratio - 1.0).abs() < 1e-5, "{end}: {ratio}");
    }
    sandbox.refuses(
        2,
        "report t.csv --cost flops",
        "give the file a column `flops`",
    );
}

#[cfg(unix)]
#[test]
fn a_folder_is_reported_in_the_cost_that_its_experiment_states() {
    let sandbox = Sandbox::new();
    let file = |cost: &str| {
        let program = "[[program]]\nname = 'say'\ncommand = 'echo flips: {k}'\nmetrics = ['flips']";
        format!(
            "trials = 12\ncost = '{cost}'\n{program}\n[[case]]\nalgorithm = 'say'\nk = [100, 300]"
        )
    };
    for cost in ["flips", "cpu_seconds"] {
        sandbox.write("e.toml", file(cost));
        sandbox.ok(&format!("run e.toml --out {cost}"));
        assert_eq!(sandbox.found(&format!("report {cost}"))["cost_unit"], cost);
    }
    let text = sandbox.ok("report flips").replace('\n', " ");
    assert!(
        text.contains("say+k=100 is best, by a factor of 3 ("),
        "{text}"
    );
    assert!(
        text.contains(") over say+k=300, in flips. Not checked"),
        "{text}"
    );
    let rows = crate::common::records(&sandbox.path("flips/trials/say+k=100.csv"));
    let total: f64 = rows
        .iter()
        .map(|row| row["cpu_seconds"].parse::<f64>().unwrap())
        .sum();
    let report = sandbox.found("report flips --cost cpu_seconds");
    assert!((report["cases"][0]["cost"]["value"].as_f64().unwrap() - total / 12.0).abs() < 1e-9);
    sandbox.refuses(2, "report flips --cost flip", "did you mean `flips`");
    sandbox.refuses(2, "table flips cpu_seconds", "choose one with --cost");
}

#[cfg(unix)]
#[test]
fn rivals_that_were_timed_in_different_runs_and_retried_trials_are_told() {
    let sandbox = Sandbox::new();
    sandbox.write("flaky.sh", "test $1 != 2 -o ! -e outage");
    sandbox.write("outage", "");
    let run = "run --command 'sh flaky.sh {trial}' --trials 4 --out o";
    sandbox.exits(1, run);
    std::fs::remove_file(sandbox.path("outage")).unwrap();
    sandbox.ok(&format!("{run} --command true --retry-crashed"));
    let report = sandbox.found("report o");
    assert_eq!(report["cases"][0]["retried"], 1);
    assert_eq!(report["overview"][0]["ranking"][1]["timed_apart"], true);
    let text = sandbox.ok("report o").replace('\n', " ");
    assert!(
        text.contains("retried 1 crashed trial ") && text.contains("different runs"),
        "{text}"
    );
    sandbox.ok("run --command 'sh flaky.sh {trial}' --command true --trials 4 --out together");
    assert!(!sandbox.ok("report together").contains("timed apart"));
    // A folder of 0.1.1 has no such key.
    let record = sandbox.read("together/run.json");
    sandbox.write("together/run.json", record.replace("took_turns", "unknown"));
    assert!(sandbox.ok("report together").contains("timed apart"));
}
