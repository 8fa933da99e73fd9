//! Per-trial CSVs outside a result folder: their rows, pooled by case.

use std::collections::HashMap;
use std::path::Path;

use super::case::{CaseReport, Origin};
use super::quality::Quality;
use crate::algorithm::{Limits, Objective, Outcome};
use crate::analysis::with_notes;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::experiment::{CasePlan, Located, MAX_CASES, Shard, Sweep};
use crate::import::{Notes, Selection, Text, TrialRow, is_rereadable, name_of, read_trials};
use crate::runner::Listener;
use crate::stats::{Basis, Pricing, Profile, Unit, Visit, summaries};
use crate::text::grouped;

/// The rows of one case.
struct PooledCase {
    label: String,
    columns: [bool; 3],
    profile: Profile,
    quality: Quality,
    /// For the latest seed, the least and the greatest trial number so far.
    numbers: Option<(u64, u64, u64)>,
    /// Whether a trial's number has come again: rows in any order pass for distinct.
    has_repeats: bool,
}

#[derive(Default)]
struct Pools {
    objective: Option<Objective>,
    pools: Vec<PooledCase>,
    places: HashMap<String, usize>,
    /// For each file, the pool of each of its cases.
    of_files: Vec<Vec<usize>>,
    warnings: Vec<String>,
}

pub(super) fn read(
    files: &[&Path],
    selection: &Selection,
    pricing: Pricing,
    objective: Option<&Objective>,
    catalog: &Catalog,
    listener: &mut dyn Listener,
) -> Result<Vec<CaseReport>> {
    let selection = &mut selection.clone();
    if let Unit::CpuSeconds | Unit::Metric(_) = pricing.unit {
        selection.metric = Some(pricing.unit.name().to_owned());
    }
    selection.objective = objective.map(|it| it.name.clone());
    let mut pools = Pools {
        objective: objective.cloned(),
        ..Pools::default()
    };
    for &path in files {
        let name = name_of(path);
        pools.of_files.push(Vec::new());
        let mut visit = |row: &TrialRow<'_>| pools.push(row, &name, pricing);
        with_notes(&name, listener, |notes| {
            read_trials(Text::open(path)?, selection, notes, &mut visit)
        })?;
        pools
            .warnings
            .drain(..)
            .for_each(|text| listener.warn(text));
    }
    let rows = |pool: &PooledCase| pool.profile.accumulator.trials();
    if let Some(lone) = pools.pools.iter().find(|pool| rows(pool) == 1)
        && pools.pools.iter().any(|pool| rows(pool) > 4)
    {
        listener.warn(format!(
            "{} has only one row; if that is a slip for another name, correct it",
            lone.label
        ));
    }
    let seed = pools.pools[0].numbers.map_or(0, |(seed, ..)| seed);
    let origins = Vec::from_iter(pools.pools.iter().map(|pool| pool.origin(seed, catalog)));
    let bases = (pools.pools.iter().zip(&origins))
        .map(|(pool, origin)| (&pool.profile.accumulator, pool.basis(origin)));
    let summaries = summaries(&bases.collect::<Vec<_>>(), &mut |visit| {
        pools.again(files, selection, visit)
    })?;
    // Each pool is freed as its report is made.
    let cases = pools.pools.into_iter().zip(origins).zip(summaries);
    let reports = cases.map(|((pool, origin), summary)| {
        let basis = pool.basis(&origin);
        let label = origin
            .plan
            .as_ref()
            .map_or(pool.label, |plan| plan.label.clone());
        CaseReport {
            quality: objective.map(|_| pool.quality),
            ..CaseReport::new(&label, origin, &basis, &summary, &pool.profile)
        }
    });
    Ok(reports.collect())
}

impl Pools {
    /// The pool of a case that is new to this file. Rows that name no case are known by their file.
    fn join(&mut self, row: &TrialRow<'_>, file: &str, pricing: Pricing) -> Result<usize> {
        let refuse = |cause: &str| Err(Error::Input(format!("{file}:{}: {cause}", row.line)));
        let is_named = !row.case.is_empty() && !row.case.starts_with("+instance=");
        let label = &format!("{}{}", if is_named { "" } else { file }, row.case);
        let place = *self
            .places
            .entry(label.to_owned())
            .or_insert(self.pools.len());
        if place == MAX_CASES {
            let most = grouped(MAX_CASES as u64);
            return refuse(&format!("there are over {most} cases; split the file"));
        } else if place == self.pools.len() {
            self.pools.push(PooledCase {
                label: label.to_owned(),
                columns: row.columns,
                profile: Profile::new(pricing),
                quality: Quality::default(),
                numbers: None,
                has_repeats: false,
            });
        } else if self.pools[place].columns != row.columns {
            return refuse("an earlier file has other columns for this case; report them apart");
        }
        Ok(place)
    }

    #[inline]
    fn push(&mut self, row: &TrialRow<'_>, file: &str, pricing: Pricing) -> Result<()> {
        let last = self.of_files.len() - 1;
        if row.place == self.of_files[last].len() {
            let place = self.join(row, file, pricing)?;
            self.of_files[last].push(place);
        }
        let pool = &mut self.pools[self.of_files[last][row.place]];
        let measured = match pricing.unit {
            Unit::Evaluations => row.evaluations.map(|count| count as f64),
            _ => row.metric,
        };
        pool.profile.push(&row.trial, measured);
        if let Some(objective) = &self.objective {
            let value = row.value.filter(|_| row.trial.outcome != Outcome::Wrong);
            pool.quality.push(value, value, objective);
        }
        if let Some(identity) = row.identity
            && pool.is_repeat(identity)
            && !std::mem::replace(&mut pool.has_repeats, true)
        {
            self.warnings.push(format!(
                "{file}:{}: this seed and trial came before; both rows were counted, so the intervals are too narrow",
                row.line
            ));
        }
        Ok(())
    }

    fn again(&self, files: &[&Path], selection: &Selection, visit: Visit<'_>) -> Result<()> {
        for (&path, pools) in files.iter().zip(&self.of_files) {
            let name = name_of(path);
            if !is_rereadable(path) {
                return Err(Error::Input(format!(
                    "{name}: exact percentiles of so many rows take a second reading; save them in a file"
                )));
            }
            let mut show = |row: &TrialRow<'_>| {
                // A file that has changed may have further cases.
                if let Some(&pool) = pools.get(row.place) {
                    visit(pool, &row.trial);
                }
                Ok(())
            };
            read_trials(
                Text::open(path)?,
                selection,
                &mut Notes::default(),
                &mut show,
            )?;
        }
        Ok(())
    }
}

impl PooledCase {
    /// Only the least and the greatest number are kept. A file read twice repeats both.
    #[inline]
    fn is_repeat(&mut self, (seed, trial): (u64, u64)) -> bool {
        let seen = self.numbers.filter(|numbers| numbers.0 == seed);
        let (least, most) = seen.map_or((trial, trial), |(_, least, most)| (least, most));
        self.numbers = Some((seed, least.min(trial), most.max(trial)));
        seen.is_some() && (trial == least || trial == most)
    }

    /// A label that the catalog knows brings its exact values.
    fn origin(&self, seed: u64, catalog: &Catalog) -> Origin {
        let known = Sweep::from_label(&Located::new(&self.label, "")).and_then(|s| s.case(catalog));
        let plan = known.ok().map(|case| CasePlan::new(&case, 0));
        let mut parts = self.label.split('+');
        let size = parts.find_map(|part| part.strip_prefix("n=")?.parse().ok());
        Origin {
            n: plan.as_ref().and_then(|plan| plan.n).or(size),
            plan,
            seed,
            shard: Shard::WHOLE,
        }
    }

    /// Nothing says that the tries of an unknown algorithm are alike.
    fn basis(&self, origin: &Origin) -> Basis {
        let unknown = Basis {
            takes_steps: self.profile.has_steps(),
            tries_alike: false,
            limits: Limits {
                max_tries: self.profile.has_whole_tries().then_some(1),
                ..Limits::default()
            },
            exact: None,
        };
        origin.plan.as_ref().map_or(unknown, CasePlan::basis)
    }
}
