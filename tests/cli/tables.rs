//! `table`. The snapshots hold its four forms.

use crate::common::{Sandbox, records};
use crate::comparing::{on_instances, trials};

fn sweep() -> Sandbox {
    let sandbox = Sandbox::new();
    let cases = [
        ("a+n=10+k=1", 1000, 50),
        ("a+n=10+k=2", 1020, 50),
        ("a+n=8+k=1", 4000, 50),
        ("a+n=8+k=2", 1000, 50),
    ];
    sandbox.write("t.csv", trials(&cases));
    sandbox
}

#[test]
fn the_best_of_a_column_is_marked_only_where_it_is_told_apart() {
    let sandbox = sweep();
    sandbox.write("out.csv", sandbox.ok("table t.csv --format csv"));
    let rows = records(&sandbox.path("out.csv"));
    let column = |name: &str| rows.iter().map(|row| &*row[name]).collect::<Vec<_>>();
    assert_eq!(column("case"), ["a+k=1", "a+k=2"]);
    assert_eq!(column("n=8 cost"), ["3961", "991"]);
    assert_eq!(column("n=8 cost_notes"), ["", "best"]);
    assert_eq!(column("n=10 cost_notes"), ["", ""]);
    assert_eq!(
        sandbox
            .ok("table t.csv --format markdown")
            .matches("**")
            .count(),
        2
    );
    // Sizes are not ranked against each other.
    assert!(
        !sandbox
            .ok("table t.csv --columns k --format csv")
            .contains("best")
    );
}

#[test]
fn rows_columns_and_values_are_chosen_by_name() {
    let sandbox = sweep();
    let table = sandbox.ok(
        "table t.csv --rows algorithm,N --columns k --value steps_max,trials --format markdown",
    );
    let lines = [
        "| algorithm | n | statistic | k=1 | k=2 |",
        "| a | 8 | steps_max | 5,920 | 1,480 |",
        "|  |  | trials | 50 | 50 |",
    ];
    assert!(lines.iter().all(|line| table.contains(line)), "{table}");
    sandbox.refuses(2, "table t.csv --rows algorithm", "add k to --rows");
    sandbox.refuses(
        2,
        "table t.csv --columns tenure",
        "choose from: algorithm, k, n, problem, source",
    );
    sandbox.refuses(
        2,
        "table t.csv --value mean_step",
        "did you mean `mean_steps`",
    );
}

#[test]
fn instances_are_pooled_unless_they_are_a_key() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", on_instances());
    let lines = |flags: &str| {
        sandbox
            .ok(&format!("table t.csv --cost seconds --format csv {flags}"))
            .lines()
            .count()
    };
    assert_eq!(
        (lines(""), lines("--rows instance --columns algorithm")),
        (3, 41)
    );
    assert!(sandbox.ok("table t.csv --cost seconds").contains("PAR-2"));
    sandbox.write("t.csv", on_instances().replace("+max_seconds=10", ""));
    let unlimited = sandbox.ok("table t.csv --cost seconds");
    assert!(
        unlimited.contains("cost is penalised, in seconds"),
        "{unlimited}"
    );
}

/// scripts/tests/test_latex.py compiles such tables, and measures them.
#[test]
fn a_latex_table_is_made_as_narrow_as_it_must_be_and_keeps_its_numbers() {
    let sandbox = Sandbox::new();
    let table = |name: &str, sizes: u64| {
        let labels = Vec::from_iter((1..=sizes).map(|n| format!("{name}+n={n}")));
        let cases = Vec::from_iter(labels.iter().map(|label| (&**label, 1000, 400)));
        sandbox.write("t.csv", trials(&cases));
        let table = sandbox.ok("table t.csv --format latex");
        assert_eq!(table.matches("(0.990").count() as u64, sizes);
        let is_stacked = table.contains("size(0.990--1.000)");
        let has_title = table.contains(&format!("\\itshape {name}}}"));
        [is_stacked, has_title, table.contains("% This is wider")]
    };
    assert_eq!(table("a", 1), [false, false, false]);
    assert_eq!(table("a", 3), [true, false, false]);
    assert_eq!(
        table("queens-hill-climb+sideways=100", 3),
        [true, true, false]
    );
    assert_eq!(table("a", 8), [true, true, true]);
}

#[test]
fn a_label_stays_text_in_every_form() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", trials(&[(r"=[1]\input{x}_%&#$^~<|>é中", 100, 30)]));
    let table = |format: &str| sandbox.ok(&format!("table t.csv --format {format}"));
    assert!(table("csv").contains("\n'=[1]"));
    assert!(table("markdown").contains(r"=\[1\]\\input{x}\_%\&\#\$^\~\<\|>é中"));
    let latex = r"={[}1{]}\texttt{\char92}input\{x\}\_\%\&\#\$\texttt{\char94}\texttt{\char126}\texttt{\char60}\texttt{\char124}\texttt{\char62}é{[}U+4E2D{]} & ";
    assert!(table("latex").contains(latex), "{}", table("latex"));
}

#[test]
fn cases_without_the_key_of_the_columns_have_a_heading_too() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", trials(&[("a+k=1", 100, 40), ("a", 200, 40)]));
    let table = sandbox.ok("table t.csv --columns k --value cost --format markdown");
    assert!(
        table.starts_with("| case | statistic | k=1 | no k |"),
        "{table}"
    );
}
