//! Whether a run may continue in a folder, and what the folder holds if it does.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::algorithm::Columns;
use crate::experiment::{EnumerationPlan, Plan, ProgramPlan, Shard};
use crate::text::quoted;

/// The name and the revision of the code behind each case and enumeration.
fn revisions(plan: &Plan) -> impl Iterator<Item = (&str, u32)> {
    let cases = plan.cases.iter().map(|c| (&*c.algorithm, c.revision));
    cases.chain(plan.enumerations.iter().map(|e| (&*e.label, e.revision)))
}

/// What keeps the rows of two plans apart, as "it has ...", where "it" holds `held`.
pub(super) fn conflict(held: &Plan, asked: &Plan) -> Option<String> {
    let shard = |shard: Shard| match shard {
        Shard::WHOLE => "an unsharded run".to_owned(),
        _ => format!("shard {shard}"),
    };
    let column = |has: bool, name: &str, flag: &str| {
        let which = if has { "a" } else { "no" };
        Some(format!("it has {which} {name} column ({flag})"))
    };
    if held.seed != asked.seed {
        return Some(format!("it has seed {}, not {}", held.seed, asked.seed));
    }
    if held.columns.curve != asked.columns.curve {
        return Some(match &held.columns.curve {
            Some(it) => format!("its curves {} {} (--curves, or an objective)", it.verb(), it.name),
            None => "it has no curves (--curves, or an objective); `report --minimize` ranks it by a metric all the same".into(),
        });
    }
    // The folder's other cases may need columns that these do not.
    if asked.columns.usage && !held.columns.usage {
        return column(false, Columns::USAGE[0], "a program");
    }
    let mut metrics = asked.columns.metrics.iter();
    if let Some(name) = metrics.find(|name| !held.columns.metrics.contains(name)) {
        return column(false, name, "--metrics, or a program's metrics");
    }
    if held.columns.seconds != asked.columns.seconds && !held.columns.usage {
        return column(held.columns.seconds, "seconds", "--timing");
    }
    if held.columns.solution != asked.columns.solution {
        return column(held.columns.solution, "solution", "--solutions");
    }
    if held.shard != asked.shard {
        return Some(format!(
            "it has {}, not {}",
            shard(held.shard),
            shard(asked.shard)
        ));
    }
    let ours: HashMap<&str, u32> = revisions(asked).collect();
    let revision = revisions(held).find_map(|(code, theirs)| {
        let ours = ours.get(code).filter(|&&ours| ours != theirs)?;
        Some(format!("it has revision {theirs} of {code}, not {ours}"))
    });
    (revision.or_else(|| changed_program(held, asked))).or_else(|| changed_meaning(held, asked))
}

/// A name stands for one program, and a path for one file. A file that only one of the two names
/// is no difference: a command may name its own output.
fn changed_program(held: &Plan, asked: &Plan) -> Option<String> {
    let programs = asked
        .cases
        .iter()
        .map(|case| (&case.algorithm, case.program.as_deref()));
    let programs: HashMap<_, _> = programs.collect();
    let files: HashMap<_, _> = asked.programs().flat_map(|(_, ours)| &ours.files).collect();
    held.cases.iter().find_map(|case| {
        let name = &case.algorithm;
        let (theirs, ours) = match (case.program.as_deref(), *programs.get(name)?) {
            (None, None) => return None,
            (Some(theirs), Some(ours)) => (theirs, ours),
            _ => return Some(format!("it has another algorithm named {name}")),
        };
        let file = theirs
            .files
            .iter()
            .find(|(path, hash)| files.get(path).is_some_and(|ours| ours != hash));
        let key = theirs.definition.difference(&ours.definition);
        let key =
            key.map(|(key, value)| format!("it has {name} with another {key}: {}", quoted(&value)));
        key.or(file.map(|(path, _)| {
            format!(
                "it has trials of {name} from before {} changed",
                quoted(path)
            )
        }))
    })
}

/// Files that have come or gone since a program's first run, where that changes what it is.
pub(super) fn changed_files(held: &Plan, asked: &Plan) -> Option<String> {
    let programs = asked.programs_by_label();
    let names = asked.programs().map(|(case, ours)| (&case.algorithm, ours));
    let names: HashMap<_, _> = names.collect();
    held.programs().find_map(|(case, theirs)| {
        let name = &case.algorithm;
        if let Some(ours) = programs.get(&*case.label) {
            let is_gone = |path: &&String| {
                !ours.files.contains_key(*path) && theirs.instance.as_ref() != Some(path)
            };
            let gone = quoted(theirs.files.keys().find(is_gone)?);
            return Some(format!(
                "it has trials of {name} with the file {gone}, which is gone"
            ));
        }
        // A default name is that of the command's first file, which its own output can become.
        let is_renamed = |ours: &&ProgramPlan| {
            ours.definition == theirs.definition && ours.files.len() > theirs.files.len()
        };
        (!names.contains_key(name) && names.values().any(is_renamed)).then(|| {
            format!("it has this command under the name {name}, which --name or `name` would keep")
        })
    })
}

/// A label leaves out defaults, so it can change its meaning if a revision was not raised.
fn changed_meaning(held: &Plan, asked: &Plan) -> Option<String> {
    let ours: HashMap<_, _> = asked.cases.iter().map(|case| (&case.label, case)).collect();
    for case in &held.cases {
        for (key, theirs) in &case.parameters {
            let ours = ours.get(&case.label).and_then(|ours| ours.setting(key));
            if let (Some(theirs), Some(ours)) = (theirs, ours)
                && theirs != ours
            {
                return Some(format!(
                    "it has {} with {key}={theirs}, not {ours}",
                    case.label
                ));
            }
        }
    }
    let is_recut = |theirs: &&EnumerationPlan| {
        asked
            .enumerations
            .iter()
            .any(|ours| ours.label == theirs.label && ours != *theirs)
    };
    let recut = held.enumerations.iter().find(is_recut)?;
    Some(format!("it has {} cut into other pieces", recut.label))
}

/// What is asked for comes first, in its own order, so that a topped-up folder equals a fresh one.
/// What is no longer asked for stays, after it.
pub(super) fn union(held: &Plan, asked: &Plan) -> Plan {
    let labels: HashSet<&str> = asked.labels().collect();
    let rest = held.only(|label| !labels.contains(label));
    let mut plan = Plan {
        columns: held.columns.clone(),
        ..asked.clone()
    };
    // A case keeps the files that its first run found: later ones may be the program's own output.
    let programs = held.programs_by_label();
    for case in &mut plan.cases {
        if let (Some(ours), Some(&theirs)) = (&case.program, programs.get(&*case.label))
            && ours.instance == theirs.instance
        {
            Arc::make_mut(case).program = Some(theirs.clone().into());
        }
    }
    let asked_instances = asked.instances();
    for (path, &value) in &held.best_known {
        if !asked_instances.contains(&**path) {
            plan.best_known.insert(path.clone(), value);
        }
    }
    plan.set_aside.extend(rest.labels().map(str::to_owned));
    plan.cases.extend(rest.cases);
    plan.enumerations.extend(rest.enumerations);
    let families = asked.families();
    let claims = rest.claims.into_iter();
    plan.claims
        .extend(claims.filter(|claim| !families.contains(&claim.case)));
    plan
}
