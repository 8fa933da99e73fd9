//! What the keys and tables of an experiment file mean.

use std::path::Path;

use super::best_known::BestKnown;
use super::document::{Field, Table, read_text};
use super::{
    DEFAULT_TRIALS, Enumeration, Experiment, Located, MAX_CASES, MAX_SEED, MAX_TRIALS, Programs,
    Sweep, claim, collapse, objective,
};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::text::{nearest, same_name};

impl Experiment {
    pub(crate) fn from_file(path: &Path, catalog: &Catalog) -> Result<Self> {
        Self::from_toml(&path.to_string_lossy(), &read_text(path)?, catalog)
    }

    /// `name` is the file's path: messages name it, and programs run in its folder.
    pub(crate) fn from_toml(name: &str, text: &str, catalog: &Catalog) -> Result<Self> {
        let root = Table::parse(name, text)?;
        let keys = [
            "seed",
            "trials",
            "case",
            "enumeration",
            "claim",
            "program",
            "submitted",
            "best_known",
            "cost",
            "minimize",
            "maximize",
        ];
        let [
            seed,
            trials,
            cases,
            enumerations,
            claims,
            programs,
            submitted,
            best_known,
            question @ ..,
        ] = root.fields(keys)?;
        let [cost, minimize, maximize] = question.map(|field| field.map(Field::single).transpose());
        let objective = objective(minimize?, maximize?)?;
        let dir = Path::new(name).parent().unwrap_or(Path::new(""));
        let mut experiment = Self {
            programs: Programs::from_tables(
                tables(programs)?,
                tables(submitted)?.first(),
                dir,
                objective.as_ref().map(|stated| &stated.0),
                catalog,
            )?,
            ..Self::default()
        };
        if let Some(seed) = seed {
            experiment.seed = seed.single()?.count("seed", 0, MAX_SEED)?;
        }

        let shared_trials = trials_or(trials, DEFAULT_TRIALS)?;
        let mut all = Vec::new();
        for table in tables(cases)? {
            let (sweep, trials) = sweep(table)?;
            let trials = trials_or(trials, shared_trials)?;
            let cases = sweep.cases(catalog, &experiment.programs, MAX_CASES - all.len())?;
            all.extend(cases.into_iter().map(|case| (case, trials)));
        }
        experiment.cases = collapse(all);

        for table in tables(enumerations)? {
            add_enumerations(&mut experiment.enumerations, table, catalog)?;
        }
        if experiment.cases.is_empty() && experiment.enumerations.is_empty() {
            let remedy = "add a [[case]] with an algorithm and n, or an [[enumeration]]";
            return Err(root
                .heading
                .error(format!("there is nothing to run; {remedy}")));
        }
        if let Some(cost) = cost? {
            experiment.set_cost(cost)?;
        }
        if let Some((objective, typed)) = objective {
            experiment.set_objective(objective, typed)?;
        }
        if let Some(field) = best_known {
            experiment.best_known = Some(BestKnown::read(field, &experiment.programs)?);
        }
        experiment.claims = claim::read_all(tables(claims)?, &experiment, catalog)?;
        Ok(experiment)
    }
}

fn tables(field: Option<&Field>) -> Result<&[Table]> {
    field.map_or(Ok(&[]), Field::tables)
}

fn trials_or(field: Option<&Field>, default: u64) -> Result<u64> {
    field.map_or(Ok(default), |f| f.single()?.count("trials", 1, MAX_TRIALS))
}

/// A `[[case]]`: its sweep, and its `trials` if it has one.
fn sweep(table: &Table) -> Result<(Sweep, Option<&Field>)> {
    let named = |key| {
        table
            .fields
            .iter()
            .find(|field| same_name(&field.key.text, key))
    };
    let (algorithm, trials) = (named("algorithm"), named("trials"));
    if let Some(seed) = named("seed") {
        let remedy = "move it above the first [[case]]";
        return Err(seed
            .key
            .error(format!("the seed is the whole experiment's; {remedy}")));
    }
    if algorithm.is_none() {
        let resembles = |field: &&Field| nearest(&field.key.text, &["algorithm"]).is_some();
        if let Some(slip) = table.fields.iter().find(resembles) {
            slip.key.name("key", &["algorithm"])?;
        }
    }
    let mut sweep = Sweep::new(table.needs("algorithm", algorithm)?.list()?.to_vec());
    sweep.other_keys = &["algorithm", "trials"];
    let is_taken = |field| {
        [algorithm, trials]
            .iter()
            .flatten()
            .any(|f| std::ptr::eq(*f, field))
    };
    for field in table.fields.iter().filter(|field| !is_taken(*field)) {
        sweep.set(field.key.clone(), field.list()?.to_vec());
    }
    Ok((sweep, trials))
}

fn add_enumerations(all: &mut Vec<Enumeration>, table: &Table, catalog: &Catalog) -> Result<()> {
    let [problems, sizes] = table.fields(["problem", "n"])?;
    let sizes = &Located::without_ranges(table.needs("n", sizes)?.list()?)?;
    let mut seen = Vec::new();
    for problem in table.needs("problem", problems)?.list()? {
        // A repeated name would only repeat the work below.
        let name = Enumeration::new(problem, &sizes[0], catalog)?
            .enumerable
            .problem
            .name;
        if seen.contains(&name) {
            continue;
        }
        seen.push(name);
        for size in sizes {
            let enumeration = Enumeration::new(problem, size, catalog)?;
            if all.iter().all(|other| other.label() != enumeration.label()) {
                all.push(enumeration);
            }
        }
    }
    Ok(())
}

impl Enumeration {
    pub(crate) fn new(problem: &Located, size: &Located, catalog: &Catalog) -> Result<Self> {
        let names: Vec<&str> = catalog.enumerables.iter().map(|e| e.problem.name).collect();
        let enumerable = catalog.enumerables[problem.name("problem", &names)?];
        let n = size.count("n", 0, u32::MAX.into())? as usize;
        (enumerable.validate)(n).map_err(|refusal| size.error(refusal))?;
        Ok(Self { enumerable, n })
    }
}
