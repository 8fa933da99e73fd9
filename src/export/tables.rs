//! A plan as the keys and tables of an experiment file.

use std::collections::HashSet;
use std::path::Path;

use super::sweeps::{CrossedLists, folded};
use super::toml::{comment, line, list, string, value};
use crate::experiment::{CasePlan, Claim, Plan};
use crate::program::{Definition, Template};
use crate::stats::Reported;
use crate::store::TrialFile;

const SET_ASIDE: &str = "The folder's last run no longer asked for this.";

/// `dir` is the folder that has the plan.
pub(super) fn tables(dir: &Path, plan: &Plan) -> String {
    let trials = Vec::from_iter(plan.cases.iter().map(|case| trials(dir, plan, case)));
    let mut text = format!("\nseed = {}\n", plan.seed);
    if let Some(first) = trials.first() {
        text += &format!("trials = {first}\n");
    }
    if let Some(cost) = &plan.cost {
        text += &line("cost", &string(cost));
    }
    if let Some(objective) = &plan.objective {
        text += &line(objective.verb(), &string(&objective.name));
    }
    let mut names = HashSet::new();
    for (case, program) in plan.programs() {
        if names.insert(&case.algorithm) {
            text += &program_table(&case.algorithm, &program.definition);
        }
    }
    if !plan.best_known.is_empty() {
        text += "\n[best_known]\n";
        text.extend((plan.best_known.iter()).map(|(path, best)| line(path, &value(best))));
    }

    let set_aside = |label: &String| match plan.set_aside.contains(label) {
        true => comment(SET_ASIDE),
        false => String::new(),
    };
    let keys = keys_in_labels(plan);
    let cases = plan.cases.iter().zip(&trials).map(|(case, &own)| {
        let mut rest = set_aside(&case.label);
        if own != trials[0] {
            rest.insert_str(0, &format!("trials = {own}\n"));
        }
        CrossedLists::single(settings(case, &keys).into_iter(), rest)
    });
    text += &sweep_tables("case", cases.collect());
    let enumerations = plan.enumerations.iter().map(|it| {
        let values = [("problem", string(&it.problem)), ("n", it.n.to_string())];
        let values = values.map(|(key, value)| (key.to_owned(), value));
        CrossedLists::single(values.into_iter(), set_aside(&it.label))
    });
    text += &sweep_tables("enumeration", enumerations.collect());
    text.extend(plan.claims.iter().map(claim_table));
    text
}

/// A later run may have asked for fewer trials than the folder holds. Only the case's CSV tells
/// that, and the export does without one that is missing or damaged.
fn trials(dir: &Path, plan: &Plan, case: &CasePlan) -> u64 {
    match TrialFile::new(dir, plan, case).rows() {
        Ok(rows @ 1..) => case.trials.max(plan.shard.number(rows - 1) + 1),
        _ => case.trials,
    }
}

/// Each algorithm's name with each key that any of its labels has. All its cases get those keys,
/// even at their defaults, so that `sideways = [0, 100]` is one table again.
fn keys_in_labels(plan: &Plan) -> HashSet<(&str, &str)> {
    let mut keys = HashSet::new();
    for case in &plan.cases {
        let settings = case.label.split('+').filter_map(|it| it.split_once('='));
        keys.extend(settings.map(|(key, _)| (&*case.algorithm, key)));
    }
    keys
}

/// The keys of one case, with their values as TOML.
fn settings(case: &CasePlan, keys: &HashSet<(&str, &str)>) -> Vec<(String, String)> {
    let mut settings = vec![
        ("algorithm", Some(string(&case.algorithm))),
        ("n", case.n.map(|n| n.to_string())),
        ("instance", case.instance().map(string)),
    ];
    for (key, setting) in &case.parameters {
        if keys.contains(&(&*case.algorithm, &**key)) {
            settings.push((key, setting.as_ref().map(value)));
        }
    }
    settings.extend(case.limits.texts().map(|(key, it)| (key, it.map(value))));
    (settings.into_iter())
        .filter_map(|(key, value)| Some((key.to_owned(), value?)))
        .collect()
}

fn sweep_tables(heading: &str, singles: Vec<CrossedLists>) -> String {
    let mut text = String::new();
    for CrossedLists { lists, rest } in folded(singles) {
        text += &format!("\n[[{heading}]]\n");
        for (key, values) in lists {
            text += &match &values[..] {
                [only] => line(&key, only),
                _ => line(&key, &list(values)),
            };
        }
        text += &rest;
    }
    text
}

/// Keys at their defaults are left out.
fn program_table(name: &str, definition: &Definition) -> String {
    // A field that is added to a definition must get its key here.
    let Definition {
        command,
        input,
        problem,
        solved_exit_codes,
        gave_up_exit_codes,
        metrics,
        read,
        max_memory,
        check,
        worker,
    } = definition;
    let mut text = "\n[[program]]\n".to_owned() + &line("name", &string(name));
    text += &line("command", &command_value(command));
    if *worker {
        text += &line("worker", "true");
    }
    if *worker || !input.source().is_empty() {
        text += &line("input", &string(input.source()));
    }
    if !check.is_empty() {
        text += &line("check", &command_value(check));
    }
    if let Some(problem) = problem {
        text += &line("problem", &string(problem));
    }
    if *solved_exit_codes != [0] {
        text += &line(
            "solved_exit_codes",
            &list(solved_exit_codes.iter().map(value)),
        );
    }
    if !gave_up_exit_codes.is_empty() {
        text += &line(
            "gave_up_exit_codes",
            &list(gave_up_exit_codes.iter().map(value)),
        );
    }
    if !metrics.is_empty() {
        text += &line("metrics", &list(metrics.iter().map(|name| string(name))));
    }
    if let Some(bytes) = max_memory {
        text += &line("max_memory", &value(bytes));
    }
    for (key, pattern) in read {
        text += &format!("read.{}", line(key, &string(pattern)));
    }
    text
}

/// One text if splitting it at spaces gives the words back, and else the list of the words.
fn command_value(command: &[Template]) -> String {
    let words = Vec::from_iter(command.iter().map(Template::source));
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "{}_-./=,:+@%".contains(c);
    match words
        .iter()
        .all(|word| !word.is_empty() && word.chars().all(is_plain))
    {
        true => string(&words.join(" ")),
        false => list(words.into_iter().map(string)),
    }
}

fn claim_table(claim: &Claim) -> String {
    let mut text = "\n[[claim]]\n".to_owned() + &line("case", &string(&claim.case));
    text += &line("statistic", &string(&claim.statistic));
    text += &match claim.reported {
        Reported::Value {
            value: figure,
            tolerance,
        } => line("value", &value(figure)) + &line("tolerance", &value(tolerance)),
        Reported::AtLeast(figure) => line("at_least", &value(figure)),
        Reported::AtMost(figure) => line("at_most", &value(figure)),
    };
    if !claim.source.is_empty() {
        text += &line("source", &string(&claim.source));
    }
    text
}
