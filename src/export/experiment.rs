//! `export experiment`: the experiment file that makes a folder's rows again, with comments
//! on the flags and the files that it needs.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use super::tables::tables;
use super::toml::comment;
use crate::algorithm::{Entry, Metric};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::experiment::{LARGEST_FILE, Plan, Shard};
use crate::runner::Listener;
use crate::store::Manifest;
use crate::text::quoted;

/// The file's text. Whatever may keep it from making the same rows is a comment, and a warning.
pub(crate) fn experiment(
    dir: &Path,
    catalog: &Catalog,
    listener: &mut dyn Listener,
) -> Result<String> {
    let plan = &with_a_question_for_all(Manifest::read(dir)?.plan, catalog);
    let mut caveats = other_revisions(plan, catalog);
    caveats.extend(changed_files(plan));

    let (tables, mut hashes) = (tables(dir, plan), hashes(plan));
    let fits = |hashes: &str| {
        let heading = heading(plan, catalog, &caveats);
        (heading.len() + hashes.len() + tables.len()) as u64 <= LARGEST_FILE
    };
    if !fits(&hashes) {
        hashes = comment("Its files are too many to list here; run.json has their hashes.");
    }
    if !fits(&hashes) {
        caveats.push("an experiment file may have 4 MiB at most; split this one up".to_owned());
    }
    caveats.iter().for_each(|it| listener.warn(it.clone()));
    Ok([heading(plan, catalog, &caveats), hashes, tables].concat())
}

/// The catalog's entry of each algorithm that the plan runs.
pub(super) fn entries<'a>(plan: &Plan, catalog: &'a Catalog) -> impl Iterator<Item = &'a Entry> {
    let names: HashSet<&str> = plan.cases.iter().map(|case| &*case.algorithm).collect();
    (catalog.entries()).filter(move |entry| names.contains(&*entry.name))
}

/// The cost and the objective are the last run's. A file that states one which a case of an earlier
/// run cannot tell would be refused, and the rows are the same without it.
pub(super) fn with_a_question_for_all(mut plan: Plan, catalog: &Catalog) -> Plan {
    let has_algorithm = plan.cases.iter().any(|case| case.program.is_none());
    if has_algorithm && plan.cost.as_deref() == Some("cpu_seconds") {
        plan.cost = None;
    }
    if let Some(objective) = &plan.objective
        && !entries(&plan, catalog)
            .all(|it| it.metrics.iter().any(|it| objective.is_tracked_by(it)))
    {
        plan.objective = None;
        plan.best_known.clear();
    }
    plan
}

fn heading(plan: &Plan, catalog: &Catalog, caveats: &[String]) -> String {
    let command = [
        &["lasvegas run FILE.toml".to_owned()],
        &flags(plan, catalog)[..],
    ]
    .concat();
    let mut text = comment("The experiment of a result folder. Read it before you run it:");
    text += &comment(&format!("    {}", command.join(" ")));
    for caveat in caveats {
        text += &comment(&format!("Warning: {caveat}."));
    }
    text
}

/// What decides a folder's rows and columns, and has no key in a file.
pub(super) fn flags(plan: &Plan, catalog: &Catalog) -> Vec<String> {
    let columns = &plan.columns;
    let is_claimed = |name: &str| {
        let mut means = plan
            .claims
            .iter()
            .map(|it| it.statistic.strip_prefix("mean_"));
        means.any(|mean| mean == Some(name))
    };
    let is_declared = |name: &String| {
        (plan.programs()).any(|(_, program)| program.definition.metrics.contains(name))
    };
    let evaluations = Metric::EVALUATIONS;
    let counts_evaluations = entries(plan, catalog).any(|it| it.metrics.contains(&evaluations));
    let comes_with_curves = |name: &str| match &columns.curve {
        Some(objective) => name == objective.name || name == evaluations.name && counts_evaluations,
        None => false,
    };
    let needs_no_flag = |name| is_declared(name) || is_claimed(name) || comes_with_curves(name);
    let mut flags = Vec::new();
    if columns.seconds && plan.programs().next().is_none() && !is_claimed("seconds") {
        flags.push("--timing".to_owned());
    }
    if !columns.metrics.iter().all(needs_no_flag) {
        flags.push("--metrics".to_owned());
    }
    if columns.curve.is_some() && plan.objective.is_none() {
        flags.push("--curves".to_owned());
    }
    if columns.solution {
        flags.push("--solutions".to_owned());
    }
    if plan.shard != Shard::WHOLE {
        flags.push(format!("--shard {}", plan.shard));
    }
    flags
}

/// A revision is raised when a fix changes an algorithm's trials.
fn other_revisions(plan: &Plan, catalog: &Catalog) -> Vec<String> {
    let algorithms = plan.cases.iter().filter(|case| case.program.is_none());
    let algorithms = BTreeSet::from_iter(algorithms.map(|case| (&*case.algorithm, case.revision)));
    let caveat = |(name, revision): (&str, u32)| match catalog
        .entries()
        .find(|entry| *entry.name == *name)
    {
        Some(entry) if entry.revision == revision => None,
        Some(entry) => Some(format!(
            "the folder has revision {revision} of {name}, and revision {} makes other rows; \
                 use the version that run.json names",
            entry.revision
        )),
        None => Some(format!(
            "this program has no algorithm {name}; use the one that made the folder"
        )),
    };
    algorithms.into_iter().filter_map(caveat).collect()
}

/// The SHA-256 of each file that a command names, by path. A file that was edited between the
/// runs of two programs has several.
fn files(plan: &Plan) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut files = BTreeMap::<_, BTreeSet<_>>::new();
    for (path, hash) in plan.programs().flat_map(|(_, program)| &program.files) {
        files.entry(&**path).or_default().insert(&**hash);
    }
    files
}

fn changed_files(plan: &Plan) -> impl Iterator<Item = String> {
    let changed = files(plan).into_iter().filter(|file| file.1.len() > 1);
    changed.map(|(path, _)| {
        format!(
            "{} changed between the folder's runs; run each program with the version that \
             run.json gives for its cases",
            quoted(path)
        )
    })
}

/// As comments, in the form that `sha256sum --check` reads.
fn hashes(plan: &Plan) -> String {
    let mut text = String::new();
    for (path, hashes) in files(plan) {
        for hash in hashes {
            text += &comment(&format!("sha256 {hash}  {path}"));
        }
    }
    if !text.is_empty() {
        text.insert_str(
            0,
            &comment("It needs these files, with paths that start at its folder:"),
        );
    }
    text
}
