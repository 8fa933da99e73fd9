//! `lasvegas list`.

use super::output::print;
use super::table::table;
use crate::algorithm::{Entry, Kind, Limits, Param, Restart};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::experiment::typed::grouped;

pub(super) fn run(catalog: &Catalog) -> Result<()> {
    let mut algorithms = table(&["algorithm", ">n", "steps", "a try"]);
    for Entry {
        name,
        about,
        sizes,
        takes_steps,
        ..
    } in &catalog.algorithms
    {
        let sizes = format!("{}..{}", sizes.start(), grouped(*sizes.end() as u64));
        algorithms.add_row([
            *name,
            &*sizes,
            if *takes_steps { "yes" } else { "no" },
            *about,
        ]);
    }
    let mut sections = vec![algorithms.trim_fmt()];
    let own = catalog
        .algorithms
        .iter()
        .map(|entry| (entry.name, entry.own_params));
    let shared = [
        ("any with steps", Restart::PARAMS),
        ("limits", Limits::PARAMS),
    ];
    for (owner, params) in own.chain(shared).filter(|(_, params)| !params.is_empty()) {
        let mut section = table(&[&format!("{owner:19}"), "default", "meaning"]);
        for param in params {
            let default = param.default_text().unwrap_or_else(|| "none".to_owned());
            section.add_row([format!("  {}", param.name), default, meaning(param)]);
        }
        sections.push(section.trim_fmt());
    }
    print(sections.join("\n\n"))
}

fn meaning(param: &Param) -> String {
    let values = match param.kind {
        Kind::Choice(words) => words.join(", "),
        Kind::Count {
            min,
            max: Param::MAX_COUNT,
        } => format!("from {min}"),
        Kind::Count { min, max } => format!("{min} to {}", grouped(max)),
        Kind::Real { min, max } => format!("{min} to {max}"),
    };
    format!("{} ({values})", param.about)
}
