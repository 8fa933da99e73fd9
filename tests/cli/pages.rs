//! From `example` to a page with figures.

use std::collections::BTreeMap;

use crate::common::{Sandbox, files, records, source};
use crate::comparing::{on_instances, trials};

/// The figures that `report` writes, by name. Those on its page are among them.
fn figures(sandbox: &Sandbox, inputs: &str) -> BTreeMap<String, String> {
    let page = sandbox.ok(&format!("report {inputs} --format html --figures figures"));
    let found = files(&sandbox.path("figures")).into_iter();
    let texts = found.map(|(name, bytes)| {
        (
            name.display().to_string(),
            String::from_utf8(bytes).unwrap(),
        )
    });
    let figures = BTreeMap::from_iter(texts);
    for figure in between(&page, "<figure data-file=\"", "</figure>") {
        let (name, svg) = figure.split_once("\">").unwrap();
        assert_eq!(figures[name], svg);
    }
    assert!(figures.values().all(|svg| !svg.contains("NaN")));
    figures
}

/// Each text from a `start` to the next `end`.
fn between<'a>(page: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    let rests = page.split(start).skip(1);
    rests.map(|rest| rest.split(end).next().unwrap()).collect()
}

/// What a reader sees of this HTML.
fn seen(html: &str) -> String {
    let texts = html.split('<').enumerate().map(|(at, part)| match at {
        0 => part,
        _ => part.split_once('>').unwrap().1,
    });
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&amp;", "&"),
    ];
    (entities.iter()).fold(texts.collect(), |text: String, (code, sign)| {
        text.replace(code, sign)
    })
}

/// The statements that open the page of these inputs, each with its details.
fn answer(sandbox: &Sandbox, inputs: &str) -> Vec<String> {
    let page = sandbox.ok(&format!("report {inputs} --format html"));
    let statements = between(&page, "<p class=\"verdict\">", " <span class=\"links\">");
    Vec::from_iter(
        statements
            .iter()
            .map(|it| seen(&it.replace("</p>", " ")).trim().to_owned()),
    )
}

/// The lines that a page offers for a shell.
fn commands(page: &str) -> Vec<String> {
    let blocks = between(page, "<pre class=\"command\">", "</pre>");
    let lines = blocks.iter().flat_map(|block| block.lines());
    lines.map(seen).collect()
}

/// Runs such a line, and gives what it prints.
fn paste(sandbox: &Sandbox, line: &str) -> String {
    let arguments = line.strip_prefix("lasvegas ").unwrap();
    sandbox.ok(arguments.split(" > ").next().unwrap())
}

#[test]
fn every_experiment_is_an_example() {
    let sandbox = Sandbox::new();
    let list = sandbox.ok("example");
    for (path, bytes) in files(&source("experiments")) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(
            list.lines()
                .any(|line| line.starts_with(&format!("{name}  ")) && line.trim() != name),
            "add \"{name}\" to EXAMPLES in src/cli/example.rs, and open its file with a comment"
        );
        assert_eq!(sandbox.ok(&format!("example {name}")).as_bytes(), bytes);
    }
    sandbox.refuses(2, "example restart", "did you mean `restarts`");
}

const SWEEP: &str = r#"
seed = 11
trials = 40

[[case]]
algorithm = "queens-hill-climb"
n = [6, 8]
sideways = [0, 5]

[[case]]
algorithm = "queens-hill-climb"
n = 8
restart = "fixed"
cutoff = [3, 6]

[[case]]
algorithm = "queens-hill-climb"
n = 8
max_steps = [1, 20]

[[case]]
algorithm = "queens-hill-climb"
n = 5
max_tries = 1
trials = 200

[[case]]
algorithm = "magic-end-of-row"
n = 3

[[claim]]
case = "magic-end-of-row+n=3"
statistic = "mean_tries"
at_most = 3000

[[claim]]
case = "queens-hill-climb+n=8"
statistic = "mean_tries"
at_most = 20
"#;

#[test]
fn a_page_has_its_figures_claims_and_commands_and_needs_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("sweep.toml", SWEEP);
    sandbox.ok("run sweep.toml --out o");
    let figures = figures(&sandbox, "o");
    for (name, part) in [
        ("cost-by-n_queens-hill-climb", "sideways=5"),
        (
            "cost-by-sideways_queens-hill-climb",
            "cost per solution (steps + tries)",
        ),
        (
            "cost-by-cutoff_queens-hill-climb+n=8+restart=fixed",
            "no cutoff",
        ),
        ("ranking_queens+n=8", "none solved: at least this"),
        ("ranking_queens+n=8", "has unsolved trials"),
        ("run-lengths_queens+n=8", "longest unsolved trial"),
        (
            "cost-by-cutoff_queens-hill-climb+n=5+max_tries=1",
            "best cutoff: ",
        ),
        ("running-mean_magic-end-of-row+n=3", "reported: at most"),
        ("tries_queens-hill-climb+n=8", "exact"),
        ("running-mean_queens-hill-climb+n=8", "sample too small"),
    ] {
        let svg = figures
            .get(&format!("{name}.svg"))
            .unwrap_or_else(|| panic!("{name}: {:?}", figures.keys()));
        assert!(svg.contains(part), "{name} lacks {part}");
    }
    let page = sandbox.ok("report o --format html");
    assert!(page.contains("&lt;= 20") && page.contains("o: seed 11"));
    assert_eq!(page, sandbox.ok("report o --format html"));
    let links = page.replace("xmlns=\"http://www.w3.org/2000/svg\"", "");
    let links = links.replace("href=\"#", "");
    assert!(
        ["://", "src=", "href=", "url("]
            .iter()
            .all(|link| !links.contains(link))
    );
}

#[test]
fn a_claim_that_does_not_hold_comes_first_with_its_source_and_what_it_allows() {
    let sandbox = Sandbox::new();
    let claim = |value| {
        format!(
            "[[claim]]\ncase = 'queens-hill-climb+n=8'\nstatistic = 'mean_tries'\nvalue = {value}\ntolerance = 0.2\nsource = '<Book {value}>'\n"
        )
    };
    let cases = "trials = 1000\n[[case]]\nalgorithm = 'queens-hill-climb'\nn = 8\n";
    sandbox.write("e.toml", [cases, &claim(7), &claim(9), &claim(20)].concat());
    sandbox.ok("run e.toml --out o");
    let [failed, open, all] = &answer(&sandbox, "o")[..] else {
        panic!("{:?}", answer(&sandbox, "o"));
    };
    assert!(
        failed.starts_with("A claim does not hold: queens-hill-climb+n=8 takes 7."),
        "{failed}"
    );
    assert!(failed.contains(" tries per solution, where 20 was reported. Reported by: <Book 20>."));
    assert!(failed.contains("the claim allows 16 to 24."), "{failed}");
    assert!(
        open.starts_with("A claim is inconclusive") && open.contains("<Book 9>"),
        "{open}"
    );
    assert!(
        all.starts_with("Reproduced: 1 of 3 claims.") && all.contains("within 20% of"),
        "{all}"
    );
}

#[test]
fn the_best_cutoff_is_the_answer() {
    let sandbox = Sandbox::new();
    sandbox.ok("run --algorithm queens-min-conflicts -n 8 --max-tries 1 --trials 500 --out o");
    let advice = sandbox.found("report o")["cases"][0]["advice"].take();
    assert_eq!(advice["helps"], true);
    let opening = format!(
        "queens-min-conflicts+n=8: the best fixed cutoff is {} step",
        advice["cutoff"]
    );
    assert!(answer(&sandbox, "o")[0].starts_with(&opening));
}

#[test]
fn a_sweep_names_a_winner_only_at_the_sizes_where_it_is_told_apart() {
    let sandbox = Sandbox::new();
    let (mut labels, sizes) = (
        Vec::new(),
        [(4, 900), (5, 900), (6, 900), (7, 101), (8, 10)],
    );
    for (n, cost) in sizes {
        labels.extend([(format!("a+n={n}"), 100), (format!("b+n={n}"), cost)]);
    }
    labels.push(("b+n=9".into(), 10));
    let cases = Vec::from_iter(labels.iter().map(|(label, cost)| (&**label, *cost, 40)));
    sandbox.write("t.csv", trials(&cases));
    let verdict = &answer(&sandbox, "t.csv --problem queens")[0];
    let expected = "queens, in steps + tries per solution: b is best at n=8; a is best at n=4 to 6; no case is clearly best at n=7; only one is ranked at n=9. At n=8, b is best, by a factor of";
    assert!(verdict.starts_with(expected), "{verdict}");
    let page = sandbox.ok("report t.csv --problem queens --format html");
    let sweeps = between(&page, "id=\"sweeps\"", "</section>")[0];
    let counts = ["<table", "scope=\"row\"", "<small>best<"].map(|it| sweeps.matches(it).count());
    assert_eq!(counts, [1, 2, 4]);

    let verdict = &answer(&sandbox, "t.csv --problem queens --baseline a")[0];
    let expected = "Against the baseline a, in steps + tries: 3 cases cost more; 1 case costs less; 1 case cannot be told apart.";
    assert!(verdict.starts_with(expected), "{verdict}");
}

#[test]
fn the_commands_of_a_page_make_the_same_rows_and_tables_again() {
    let sandbox = Sandbox::new();
    let run = "run --algorithm queens-anneal,queens-swap -n 6 --max-steps 50 --seed 5";
    let folder = "\"it's $here\"";
    for (flags, asked) in [
        ("--trials 30 --metrics --solutions", "--cost=evaluations"),
        ("--trials 40 --curves --shard 2/3", "--start-cost 3"),
        ("--trials 12", "--baseline queens-swap+max_steps=50"),
    ] {
        sandbox.ok(&format!("{run} {flags} --force --out {folder}"));
        let page = sandbox.ok(&format!("report {folder} {asked} --format html"));
        let [file] = between(&page, "<div class=\"file\" data-file=\"", "</div>")[..] else {
            panic!("one file is expected");
        };
        let (name, text) = file.split_once("\">").unwrap();
        sandbox.write(name, seen(text));
        let [cases @ .., whole, report] = &commands(&page)[..] else {
            panic!("too few commands");
        };
        let out = |line: &str| line.split(" --out ").nth(1).unwrap().to_owned();
        paste(&sandbox, whole);
        sandbox.assert_same(&out(whole), "it's $here");
        let tables = |page: &str| between(page, "<table", "</table>").concat();
        assert_eq!(tables(&paste(&sandbox, report)), tables(&page), "{report}");

        assert_eq!(cases.len(), 2);
        for line in cases {
            paste(&sandbox, line);
            for path in files(&sandbox.path(&out(line)).join("trials")).into_keys() {
                let rows = |dir: &str| records(&sandbox.path(dir).join("trials").join(&path));
                let filled = |dir: &str| {
                    let mut rows = rows(dir);
                    rows.iter_mut()
                        .for_each(|row| row.retain(|_, cell| !cell.is_empty()));
                    rows
                };
                assert_eq!(filled(&out(line)), filled("it's $here"), "{line}");
            }
        }
    }
}

#[test]
fn a_minor_figure_is_on_the_page_only_where_it_says_something() {
    let sandbox = Sandbox::new();
    let mut rows = String::from("case,tries,steps\n");
    for trial in 0..400 {
        let rare = if trial == 300 { 1_000_000 } else { 0 };
        rows += &format!("steady,{},{}\n", 1 + trial % 7, 10 + trial % 20);
        rows += &format!("heavy,1,{}\n", 10 + trial % 2 + rare);
    }
    sandbox.write("t.csv", rows);
    let page = sandbox.ok("report t.csv --format html");
    let files = figures(&sandbox, "t.csv");
    for (name, is_shown) in [
        ("run-lengths_steady.svg", true),
        ("running-mean_steady.svg", false),
        ("tries_steady.svg", false),
        ("run-lengths_heavy.svg", false),
        ("running-mean_heavy.svg", true),
    ] {
        assert_eq!(page.contains(&files[name]), is_shown, "{name}");
    }
}

#[test]
fn a_cost_made_of_tries_has_the_interval_of_mean_tries() {
    let sandbox = Sandbox::new();
    sandbox.ok("run --algorithm magic-end-of-row -n 3 --trials 40 --out o");
    let case = sandbox.found("report o")["cases"][0].take();
    for end in ["low", "high"] {
        assert_eq!(case["cost"][end], case["statistics"]["mean_tries"][end]);
    }
}

#[test]
fn the_mark_of_a_ranking_over_instances_counts_instances() {
    let sandbox = Sandbox::new();
    let rows =
        (0..24).map(|at| format!("s{}+instance=i{},solved,{}\n", at % 2, at / 2, 1 + at % 5));
    sandbox.write(
        "t.csv",
        "case,outcome,seconds\n".to_owned() + &String::from_iter(rows),
    );
    assert!(
        sandbox
            .ok("report t.csv")
            .contains("† Under 20 instances went")
    );
}

#[test]
fn instances_get_a_cactus_and_a_scatter_plot() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", on_instances());
    let figures = figures(&sandbox, "t.csv --cost seconds");
    let kinds: Vec<&str> = figures
        .keys()
        .filter_map(|name| name.split('_').next())
        .collect();
    assert_eq!(kinds, ["cactus", "ranking", "scatter"]);
    let text = sandbox.ok("report t.csv --cost seconds");
    assert!(
        text.contains("40 instances, max_seconds=10: a is best"),
        "{text}"
    );
    assert_eq!(
        text.matches("==").count(),
        3,
        "a table for each solver, not a section for each case"
    );
    assert_eq!(text.matches("1 max_seconds").count(), 3, "{text}");
    let page = sandbox.ok("report t.csv --cost seconds --format html");
    let table = between(&page, "Instance by case", "</table>")[0];
    let rows = between(table, "<tr><th scope=\"row\">", "</tr>");
    assert!(
        rows.len() == 10 && rows[0].contains("1 of 1 unsolved"),
        "{table}"
    );
    assert!(page.contains("30 easier instances"));
}

#[test]
fn a_label_is_neither_markup_nor_a_path_and_any_costs_can_be_drawn() {
    let sandbox = Sandbox::new();
    let cases = [
        ("../<b id='x'>&", 100, 40),
        ("../<B id='x'>&", 0, 40),
        ("once", 1, 1),
        ("huge", 10_u64.pow(15), 40),
    ];
    sandbox.write("<i>.csv", trials(&cases));
    for start_cost in [0, 1] {
        let inputs = format!("<i>.csv --start-cost {start_cost}");
        let page = sandbox.ok(&format!("report {inputs} --format html"));
        assert!(page.contains("../&lt;b id=") && !page.contains("<b ") && !page.contains("<i>"));
        std::fs::remove_dir_all(sandbox.path("figures")).ok();
        let names = figures(&sandbox, &inputs)
            .into_keys()
            .map(|name| name.to_lowercase());
        let names: std::collections::BTreeSet<String> = names.collect();
        assert_eq!(names.len(), files(&sandbox.path("figures")).len());
        assert!(names.iter().all(|name| !name.contains(['/', '<'])));
    }
    sandbox.refuses(3, "report <i>.csv --figures <i>.csv", "cannot create");
}

#[test]
fn a_page_of_many_cases_stays_small_and_says_what_it_leaves_out() {
    let sandbox = Sandbox::new();
    for (count, parts) in [(400, "figures"), (1500, "figures and details")] {
        let labels: Vec<String> = (0..count).map(|k| format!("a+k={k}")).collect();
        let cases: Vec<_> = labels.iter().map(|label| (&**label, 1000, 40)).collect();
        sandbox.write("t.csv", trials(&cases));
        let page = sandbox.ok("report t.csv --format html");
        assert!(page.len() < 3_000_000, "{count}: {}", page.len());
        assert!(page.contains(&format!("later {parts} are left out")));
        assert!(page.contains("<h3>a+k=0") && page.contains(&format!("k={}<", count - 1)));
        let ids = std::collections::HashSet::<_>::from_iter(between(&page, " id=\"", "\""));
        assert!(
            between(&page, "href=\"#", "\"")
                .iter()
                .all(|to| ids.contains(to))
        );
    }
}
