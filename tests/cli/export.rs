//! `lasvegas export`: tidy tables, and experiment files that are proved by running them.

use crate::common::{Record, Sandbox, files, records};
use crate::mixed;
use crate::released::copy_of;

/// The header and the rows that an export prints.
fn exported(sandbox: &Sandbox, arguments: &str) -> (String, Vec<Record>) {
    let text = sandbox.ok(&format!("export {arguments}"));
    sandbox.write("exported.csv", &text);
    let header = text.lines().next().unwrap().to_owned();
    (header, records(&sandbox.path("exported.csv")))
}

fn warnings(sandbox: &Sandbox, line: &str) -> String {
    let output = sandbox.command(line).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// The rows of a folder's own CSVs, in the order of its summary, without a torn last line.
fn held(sandbox: &Sandbox, dir: &str) -> Vec<Record> {
    let mut rows = Vec::new();
    for case in records(&sandbox.path(dir).join("summary.csv")) {
        let text = sandbox.read(&format!("{dir}/trials/{}.csv", case["case"]));
        let whole = &text[..text.rfind('\n').unwrap()];
        let reader = csv::Reader::from_reader(whole.as_bytes());
        rows.extend(reader.into_deserialize::<Record>().map(Result::unwrap));
    }
    rows
}

fn assert_has_every_cell(exported: &[Record], held: &[Record]) {
    assert_eq!(exported.len(), held.len());
    for (row, original) in exported.iter().zip(held) {
        for (column, cell) in original {
            assert_eq!(row[column], *cell, "{column} of {original:?}");
        }
    }
}

fn released(format: u32) -> Sandbox {
    copy_of(&format!("tests/data/format-{format}"))
}

#[test]
fn each_trial_has_its_cells_and_the_settings_of_its_case() {
    let sandbox = mixed();
    sandbox.ok("run mixed.toml --trials 3 --out out --timing --metrics --solutions");
    let (header, rows) = exported(&sandbox, "trials out/ ./out");
    assert!(header.starts_with("source,case,algorithm,problem,n,instance,max_tries,max_steps,"));
    assert_has_every_cell(&rows, &held(&sandbox, "out"));
    let summary = records(&sandbox.path("out/summary.csv"));
    for row in &rows {
        let case = summary.iter().find(|it| it["case"] == row["case"]).unwrap();
        for column in ["max_tries", "max_steps", "restart", "cutoff", "sideways"] {
            assert_eq!(row[column], case[column]);
        }
        assert!(row["algorithm"].starts_with(&format!("{}-", row["problem"])));
        assert_eq!([&row["source"], &row["program_seed"]], ["out", ""]);
    }
}

#[test]
fn folders_with_other_columns_and_shards_make_one_table() {
    let sandbox = Sandbox::new();
    let run = "run --algorithm queens-hill-climb -n 6 --trials 5";
    sandbox.ok(&format!("{run} --shard 1/2 --out a --solutions"));
    sandbox.ok(&format!("{run} --shard 2/2 --out b --timing"));
    sandbox.ok("run --algorithm magic-pairs -n 4 --max-tries 9 --trials 1 --seed 7 --out c");
    let (header, rows) = exported(&sandbox, "trials a b c");
    assert!(
        header.ends_with("last_try_steps,seconds,solution"),
        "{header}"
    );
    let seen = rows.iter().map(|row| {
        let known = ["sideways", "seconds", "solution"].map(|it| u8::from(!row[it].is_empty()));
        format!(
            "{} {} {} {known:?}",
            row["source"], row["seed"], row["trial"]
        )
    });
    let expected = [
        "a 0 0 [1, 0, 1]",
        "a 0 2 [1, 0, 1]",
        "a 0 4 [1, 0, 1]",
        "b 0 1 [1, 1, 0]",
        "b 0 3 [1, 1, 0]",
        "c 7 0 [0, 0, 0]",
    ];
    assert_eq!(Vec::from_iter(seen), expected);
}

#[test]
fn unfinished_folders_of_both_releases_give_their_rows_and_a_warning() {
    for format in [1, 2] {
        let sandbox = released(format);
        let before = files(&sandbox.path("folder"));
        let (_, rows) = exported(&sandbox, "trials folder");
        assert_has_every_cell(&rows, &held(&sandbox, "folder"));
        assert!(warnings(&sandbox, "export trials folder").contains("folder is unfinished"));
        assert!(files(&sandbox.path("folder")) == before);
    }
}

#[test]
fn a_damaged_or_missing_folder_gives_no_part_of_a_table() {
    let sandbox = Sandbox::new();
    for out in ["sound", "damaged"] {
        sandbox.ok(&format!(
            "run --algorithm queens-swap -n 4 --trials 3 --out {out}"
        ));
    }
    let csv = "damaged/trials/queens-swap+n=4.csv";
    sandbox.write(csv, sandbox.read(csv) + "=1+1\n");
    sandbox.refuses(2, "export trials sound damaged", "csv:5: this line is not");
    sandbox.refuses(2, "export trials sound nowhere", "does not exist");
    sandbox.refuses(2, "export experiment sound/trials", "has no run.json");
    assert_eq!(
        sandbox.ok("export experiment damaged"),
        sandbox.ok("export experiment sound")
    );
}

#[test]
fn a_closed_pipe_ends_an_export_quietly() {
    let sandbox = Sandbox::new();
    sandbox.ok("run --algorithm queens-swap -n 4 --trials 3000 --out out");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.command("export trials out").stdout(writer).output();
    let output = output.unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn each_point_of_a_curve_is_a_row_that_names_its_trial() {
    let sandbox = Sandbox::new();
    let run = "run --algorithm queens-anneal,magic-pairs -n 4 --max-tries 2 --trials 9 --curves";
    sandbox.ok(&format!("{run} --shard 2/3 --timing --out timed"));
    sandbox.ok(&format!("{run} --shard 1/3 --out untimed"));
    let (of_trials, _) = exported(&sandbox, "trials timed untimed");
    let (header, points) = exported(&sandbox, "curves timed untimed");
    let (names, measured) = of_trials.split_once(",outcome,").unwrap();
    assert_eq!(header, format!("{names},seconds,steps,evaluations,value"));
    assert!(!measured.contains("curve"));
    let mut expected = Vec::new();
    for dir in ["timed", "untimed"] {
        for row in held(&sandbox, dir) {
            let start = format!("{dir}:{}:{}", row["case"], row["trial"]);
            expected.extend(
                row["curve"]
                    .split_whitespace()
                    .map(|it| format!("{start}:{it}")),
            );
        }
    }
    let columns = [
        "source",
        "case",
        "trial",
        "seconds",
        "steps",
        "evaluations",
        "value",
    ];
    let points = points
        .iter()
        .map(|it| columns.map(|column| &*it[column]).join(":"));
    assert_eq!(Vec::from_iter(points), expected);
    assert!(expected.len() > 10);
}

#[test]
fn a_folder_without_curves_gives_a_header_and_a_warning() {
    let sandbox = released(1);
    assert_eq!(sandbox.ok("export curves folder").lines().count(), 1);
    assert!(warnings(&sandbox, "export curves folder").contains("with --curves"));
}

/// Exports the experiment of `dir`, and runs it into `again` as its comment says. Returns its text.
fn run_again(sandbox: &Sandbox, dir: &str, code: i32) -> String {
    let text = sandbox.ok(&format!("export experiment {dir}"));
    sandbox.write("FILE.toml", &text);
    let command = text.lines().find_map(|line| line.split_once("  lasvegas "));
    sandbox.exits(code, &format!("{} --out again --force", command.unwrap().1));
    text
}

#[test]
fn an_exported_experiment_makes_the_same_folder() {
    let sandbox = mixed();
    for flags in ["--trials 4 --metrics --solutions", "--seed 9 --shard 3/20"] {
        sandbox.ok(&format!("run mixed.toml {flags} --out out --force"));
        let text = run_again(&sandbox, "out", 0);
        sandbox.assert_same("out", "again");
        sandbox.write("bare/run.json", sandbox.read("out/run.json"));
        assert_eq!(sandbox.ok("export experiment bare"), text);
    }
}

#[test]
fn the_flags_of_a_run_become_one_table_of_lists() {
    let sandbox = Sandbox::new();
    let run = "run --algorithm queens-anneal -n 5,4 --set cooling=0.9,0.123456789012345 \
        --set temperature=2,3.5 --set max_steps=10,20 --trials 2 --out out";
    sandbox.ok(run);
    let text = run_again(&sandbox, "out", 0);
    sandbox.assert_same("out", "again");
    assert_eq!(text.matches("[[case]]").count(), 1, "{text}");
}

/// Defaults depend on n, so each algorithm gets a default written out where another case sets it.
#[test]
fn every_algorithm_s_defaults_can_be_written_out() {
    let sandbox = Sandbox::new();
    let list = sandbox.ok("list");
    let names = list.split_whitespace().filter(|word| {
        let is_name = word.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        is_name && (word.starts_with("magic-") || word.starts_with("queens-"))
    });
    let names = Vec::from_iter(names).join(",");
    let run = "-n 4,6 --max-tries 1 --max-steps 3 --trials 1 --out out";
    sandbox.ok(&format!("run --algorithm {names} {run}"));
    // A label that names every parameter makes the export write them all.
    let mut manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("out/run.json")).unwrap();
    let mut keys = 0;
    for case in manifest["experiment"]["cases"].as_array_mut().unwrap() {
        let parameters = case["parameters"].as_object().unwrap().keys();
        let named: String = parameters
            .inspect(|_| keys += 1)
            .map(|key| format!("+{key}=0"))
            .collect();
        case["case"] = format!("{}{named}", case["case"].as_str().unwrap()).into();
    }
    assert!(keys > 100, "{keys}");
    sandbox.write("named/run.json", manifest.to_string());
    assert!(run_again(&sandbox, "named", 0).contains("min_temperature = "));
    sandbox.assert_same("out", "again");
}

#[test]
fn a_topped_up_folder_is_made_again_with_all_that_it_holds() {
    let sandbox = mixed();
    sandbox.ok("run mixed.toml --trials 5 --out out");
    // Fewer trials of one case, a new case, and all the others set aside.
    sandbox.ok("run --algorithm queens-hill-climb -n 8,7 --trials 2 --seed 5 --out out");
    let text = run_again(&sandbox, "out", 0);
    sandbox.assert_same("out", "again");
    assert!(text.contains("no longer asked for"), "{text}");
}

#[test]
fn a_timed_folder_names_its_flag_unless_a_claim_implies_it() {
    let sandbox = Sandbox::new();
    let case = "trials = 2\n[[case]]\nalgorithm = 'queens-swap'\nn = 4\n";
    let claim = "[[claim]]\ncase = 'queens-swap+n=4'\nat_most = 1e20\nstatistic =";
    let claims = format!("{claim} 'mean_seconds'\n{claim} 'mean_evaluations'");
    for (more, flags, named) in [("", "--timing", " --timing"), (&*claims, "", "")] {
        sandbox.write("e.toml", format!("{case}{more}"));
        sandbox.ok(&format!("run e.toml {flags} --out out --force"));
        let text = run_again(&sandbox, "out", 0);
        assert!(text.contains(&format!("FILE.toml{named}\n")), "{text}");
        assert_eq!(
            exported(&sandbox, "trials out").0,
            exported(&sandbox, "trials again").0
        );
    }
}

#[test]
fn the_cost_the_objective_and_curves_come_back() {
    let sandbox = Sandbox::new();
    let case = "trials = 3\n[[case]]\nalgorithm = 'queens-tabu'\nn = 6";
    for (question, flags, expected) in [
        ("cost = 'evaluations'", "", "cost = \"evaluations\""),
        ("minimize = 'best_h'", "", "FILE.toml\n"),
        ("", "--minimize best_h", "minimize = \"best_h\""),
        ("", "--curves", "FILE.toml --curves\n"),
    ] {
        sandbox.write("e.toml", format!("{question}\n{case}"));
        sandbox.ok(&format!("run e.toml {flags} --out out --force"));
        let text = run_again(&sandbox, "out", 0);
        assert!(text.contains(expected), "{text}");
        sandbox.assert_same("out", "again");
    }
}

#[test]
fn an_objective_that_an_earlier_run_s_case_lacks_is_left_out() {
    let sandbox = Sandbox::new();
    let run = "run -n 4 --max-tries 2 --trials 2 --out out --algorithm queens-tabu";
    sandbox.ok(&format!("{run},magic-pairs --curves"));
    sandbox.ok(&format!("{run} --minimize best_h"));
    run_again(&sandbox, "out", 0);
    sandbox.assert_same("out", "again");
}

#[test]
fn the_experiment_of_the_first_release_s_folder_finishes_to_the_same_rows() {
    let sandbox = released(1);
    run_again(&sandbox, "folder", 0);
    sandbox.ok("run experiment.toml --solutions --out folder");
    sandbox.assert_same("folder", "again");
}

#[test]
fn another_revision_or_an_unknown_algorithm_gets_a_warning() {
    let sandbox = released(1);
    assert_eq!(warnings(&sandbox, "export experiment folder"), "");
    let manifest = sandbox.read("folder/run.json");
    let manifest = manifest.replacen("\"revision\": 1", "\"revision\": 99", 1);
    sandbox.write(
        "folder/run.json",
        manifest.replace("queens-swap", "own-walk"),
    );
    let text = sandbox.ok("export experiment folder");
    for said in [text, warnings(&sandbox, "export experiment folder")] {
        assert!(said.contains("revision 99 of magic-random"), "{said}");
        assert!(said.contains("no algorithm own-walk"), "{said}");
    }
}

#[test]
fn hashes_that_would_make_the_file_too_large_to_run_are_left_out() {
    let sandbox = released(2);
    let many = (0..60_000).map(|at| format!("\"{at}\": \"{at:064}\","));
    let many = format!("\"files\": {{{}", String::from_iter(many));
    let manifest = sandbox.read("folder/run.json");
    sandbox.write("folder/run.json", manifest.replace("\"files\": {", &many));
    let text = sandbox.ok("export experiment folder");
    assert!(text.len() < 4096 && text.contains("run.json has their hashes"));
}

#[cfg(unix)]
mod of_programs {
    use super::*;
    use crate::programs::untimed;

    const SOLVER: &str = r#"
read -r typed
echo "$(($1 % 1000)) flips"
echo "energy: -${#typed}.5"
echo "made $(cat -- "$2" | wc -c) evaluations"
exit $((10 + $1 % 2 * 10))
"#;

    const EXPERIMENT: &str = r#"
seed = 3
trials = 3

[[program]]
name = "odd"
command = ["sh", "my solver.sh", "{seed}", "{instance}", "", "it's \"{mode}\" {{x}} \\ $HOME >"]
input = "{noise}\t'{max_tries}'\n\u007f"
solved_exit_codes = [10]
gave_up_exit_codes = [0, 20]
metrics = ["energy"]
read = { steps = '(\d+) flips', evaluations = "made\\s+(\\d+) [^'\"]" }
max_memory = "1.5G"

[[program]]
command = "echo solution: 1 3 0 2"
problem = "queens"

[[case]]
algorithm = "odd"
mode = ["-x", "1e99", "true"]
instance = "cnf/*"
noise = -0.25
max_tries = 7
max_seconds = 60.5

[[case]]
algorithm = ["echo", "queens-swap"]
n = 4
trials = 2

[[claim]]
case = "odd+instance=cnf/[a].cnf+mode=true+noise=-0.25+max_tries=7+max_seconds=60.5"
statistic = "mean_energy"
at_least = -1e25
source = "A \"quoted\"\n[[case]]"

[[claim]]
case = "odd+mode=-x+noise=-0.25+max_tries=7+max_seconds=60.5"
statistic = "solved_rate"
at_most = 1
"#;

    #[test]
    fn an_exported_experiment_makes_the_same_rows_elsewhere() {
        let (theirs, ours) = (Sandbox::new(), Sandbox::new());
        for sandbox in [&theirs, &ours] {
            sandbox.write("my solver.sh", SOLVER);
            sandbox.write("cnf/[a].cnf", "1");
            sandbox.write("cnf/1..3 \"é\"\n#.cnf", "22");
        }
        theirs.write("e.toml", EXPERIMENT);
        theirs.ok("run e.toml --out out --solutions");
        ours.write("out/run.json", theirs.read("out/run.json"));
        // A file that the pattern would now match is no part of the experiment.
        ours.write("cnf/later.cnf", "333");
        let text = run_again(&ours, "out", 0);
        assert_eq!(untimed(&theirs, "out"), untimed(&ours, "again"));
        let plan = |sandbox: &Sandbox, dir| {
            let manifest = sandbox.read(&format!("{dir}/run.json"));
            serde_json::from_str::<serde_json::Value>(&manifest).unwrap()["experiment"].take()
        };
        assert_eq!(plan(&theirs, "out"), plan(&ours, "again"));
        let hash = "6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b";
        assert!(
            text.contains(&format!("# sha256 {hash}  cnf/[a].cnf\n")),
            "{text}"
        );
    }

    #[test]
    fn the_experiment_of_the_second_release_s_folder_finishes_to_the_same_rows() {
        let sandbox = released(2);
        let text = run_again(&sandbox, "folder", 1);
        sandbox.exits(1, "run experiment.toml --metrics --solutions --out folder");
        assert_eq!(untimed(&sandbox, "folder"), untimed(&sandbox, "again"));
        insta::assert_snapshot!("experiment", text);
    }

    #[test]
    fn a_run_of_flags_is_made_again_and_an_export_runs_nothing() {
        let sandbox = Sandbox::new();
        let command =
            r#"--command "sh -c 'touch ran; read a; echo steps: \$a'" --input '{seed}\n'"#;
        sandbox.ok(&format!("run {command} --trials 3 --out out"));
        std::fs::remove_file(sandbox.path("ran")).unwrap();
        sandbox.ok("export experiment out");
        assert!(!sandbox.path("ran").exists());
        run_again(&sandbox, "out", 0);
        assert_eq!(untimed(&sandbox, "out"), untimed(&sandbox, "again"));
    }

    #[test]
    fn a_checker_an_objective_and_a_solution_of_text_come_back() {
        let sandbox = Sandbox::new();
        let solver = "echo steps: 1; echo score: -1.5; echo steps: 4; echo score: $1; echo 'solution: -1, \"x\" @2'";
        sandbox.write("solve.sh", solver);
        sandbox.write("check.sh", "test $1 != 1");
        sandbox.write("a.txt", "");
        sandbox.write("best.csv", "instance,value\na,2.5\n");
        let question = "trials = 3\ncost = 'steps'\nmaximize = 'score'\nbest_known = 'best.csv'";
        let program = "name = 'p'\ncommand = 'sh solve.sh {trial} {instance} {value}'\ncheck = 'sh check.sh {trial} {output}'";
        let case = "algorithm = 'p'\ninstance = 'a.txt'\nvalue = 'mine'";
        sandbox.write(
            "e.toml",
            format!("{question}\n[[program]]\n{program}\n[[case]]\n{case}"),
        );
        sandbox.exits(1, "run e.toml --solutions --out out");
        std::fs::remove_file(sandbox.path("best.csv")).unwrap();
        let text = run_again(&sandbox, "out", 1);
        assert!(
            text.contains("  check.sh\n") && text.contains("\"a.txt\" = 2.5"),
            "{text}"
        );
        assert_eq!(sandbox.ok("export experiment again"), text);

        for dir in ["out", "again"] {
            let (_, rows) = exported(&sandbox, &format!("trials {dir}"));
            assert_eq!(
                crate::programs::column(&rows, "outcome"),
                ["solved", "wrong", "solved"]
            );
            assert_eq!(rows[0]["solution"], "'-1, \"x\" @2");
            let (_, points) = exported(&sandbox, &format!("curves {dir}"));
            let points = (points.iter()).map(|it| {
                ["trial", "steps", "value_", "value"]
                    .map(|name| &*it[name])
                    .join(" ")
            });
            let expected = ["0 1 -1.5 mine", "0 4 0 mine", "2 1 -1.5 mine", "2 4 2 mine"];
            assert_eq!(Vec::from_iter(points), expected);
        }
    }

    #[test]
    fn a_worker_comes_back_as_a_worker() {
        let sandbox = Sandbox::new();
        let script = "while echo 'lasvegas: ready'; read seed; do echo steps: $seed; done";
        sandbox.write("w.sh", script);
        sandbox.ok("run --command 'sh w.sh' --worker --trials 3 --out out");
        assert!(run_again(&sandbox, "out", 0).contains("worker = true"));
        let (_, rows) = exported(&sandbox, "trials again");
        assert!(rows.iter().all(|row| row["steps"] == row["program_seed"]));
        assert_eq!(untimed(&sandbox, "out"), untimed(&sandbox, "again"));
    }

    #[test]
    fn a_file_that_changed_between_two_programs_gets_a_warning() {
        let sandbox = Sandbox::new();
        for version in ["old", "new"] {
            sandbox.write("s.sh", format!("# {version}"));
            sandbox.ok(&format!(
                "run --command 'sh s.sh {version}' --name {version} --trials 1 --out out"
            ));
        }
        assert!(warnings(&sandbox, "export experiment out").contains("`s.sh` changed between"));
        assert_eq!(
            sandbox
                .ok("export experiment out")
                .matches("  s.sh\n")
                .count(),
            2
        );
    }

    #[test]
    fn program_seed_is_the_seed_that_the_program_got() {
        let sandbox = Sandbox::new();
        let command = "--command 'env a={a} b={max_steps} z={z} echo steps: {seed}'";
        let settings = "--set a=1,x --set z=2 --max-steps 1e12 --max-seconds 60 -n 3";
        sandbox.ok(&format!(
            "run {command} {settings} --seed 4 --trials 6 --shard 2/3 --out out"
        ));
        let (_, rows) = exported(&sandbox, "trials out");
        assert_eq!(rows.len(), 4);
        assert!(
            rows.iter()
                .all(|row| row["program_seed"] == row["steps"] && !row["steps"].is_empty())
        );
    }

    #[test]
    fn users_names_keep_their_columns_and_their_text_is_no_formula() {
        let sandbox = Sandbox::new();
        sandbox.write("=a,\"b\".txt", "");
        let program = "[[program]]\ncommand = 'env {instance} s={source} t={steps} echo problem: 5'\nmetrics = ['problem']";
        let case = "[[case]]\nalgorithm = 'env'\ninstance = '*.txt'\nsource = '-SUM'\nsteps = -2";
        sandbox.write("e.toml", format!("trials = 1\n{program}\n{case}"));
        sandbox.ok("run e.toml --out @out");
        let (header, rows) = exported(&sandbox, "trials @out");
        assert_eq!(rows[0].len(), header.split(',').count(), "{header}");
        for (column, cell) in [
            ("source_", "'@out"),
            ("source", "'-SUM"),
            ("instance", "'=a,\"b\".txt"),
            ("steps_", "-2"),
            ("steps", ""),
            ("problem", "5"),
            ("problem_", ""),
        ] {
            assert_eq!(rows[0][column], cell, "{column}");
        }
    }
}
