//! Whether a run may continue in a folder, and what the folder holds if it does.

use std::collections::{HashMap, HashSet};

use crate::experiment::{Plan, Shard};

/// Each label, with the name and the revision of the code behind it.
fn revisions(plan: &Plan) -> impl Iterator<Item = (&str, &str, u32)> {
    let cases = plan
        .cases
        .iter()
        .map(|c| (&*c.label, &*c.algorithm, c.revision));
    cases.chain(
        plan.enumerations
            .iter()
            .map(|e| (&*e.label, &*e.label, e.revision)),
    )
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
    if held.columns.seconds != asked.columns.seconds {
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
    let ours: HashMap<&str, u32> = revisions(asked)
        .map(|(_, code, revision)| (code, revision))
        .collect();
    revisions(held).find_map(|(_, code, theirs)| {
        let ours = ours.get(code).filter(|&&ours| ours != theirs)?;
        Some(format!("it has revision {theirs} of {code}, not {ours}"))
    })
}

/// What is asked for comes first, in its own order, so that a topped-up folder equals a fresh one.
/// What is no longer asked for stays, after it.
pub(super) fn union(held: Plan, asked: &Plan) -> Plan {
    let labels: HashSet<&str> = revisions(asked).map(|(label, ..)| label).collect();
    let rest = held.only(|label| !labels.contains(label));
    let mut plan = asked.clone();
    plan.set_aside
        .extend(revisions(&rest).map(|(label, ..)| label.to_owned()));
    plan.cases.extend(rest.cases);
    plan.enumerations.extend(rest.enumerations);
    // Flags cannot state claims, so a run with none leaves those of an earlier file alone.
    plan.claims.extend(if asked.claims.is_empty() {
        held.claims
    } else {
        rest.claims
    });
    plan
}
