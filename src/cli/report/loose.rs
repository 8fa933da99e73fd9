//! Per-trial CSVs outside a result folder: their rows, pooled by case.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::analysis::{Analysis, Cutoff, Section};
use crate::algorithm::Limits;
use crate::catalog::Catalog;
use crate::cli::output::say;
use crate::cli::reading::with_warnings;
use crate::error::{Error, Result};
use crate::experiment::typed::grouped;
use crate::experiment::{CasePlan, Columns, Given, MAX_CASES, Plan, Shard, Sweep};
use crate::stats::{Basis, Profile, Quantity, Statistic, Summary, Visit, summaries};
use crate::store::Results;
use crate::store::foreign::{Known, Notes, TrialRow, is_rereadable, name_of, read_trials};

/// The rows of one case.
struct Pool {
    label: String,
    known: Known,
    profile: Profile,
    /// For the latest seed, the least and the greatest trial number so far.
    numbers: Option<(u64, u64, u64)>,
    /// Whether a trial's number has come again: rows in any order pass for distinct.
    has_repeats: bool,
}

#[derive(Default)]
struct Pools {
    pools: Vec<Pool>,
    places: HashMap<String, usize>,
    /// Rows of one case tend to come together.
    last: usize,
}

pub(super) fn read(files: &[&Path], start_cost: u64, catalog: &Catalog) -> Result<Section> {
    let mut pools = Pools::default();
    for &path in files {
        let name = name_of(path);
        let mut visit = |row: TrialRow<'_>| pools.push(&row, &name, start_cost);
        with_warnings(path, |notes| read_trials(path, notes, &mut visit))?;
    }
    let cases: Vec<CasePlan> = pools.pools.iter().map(|pool| pool.case(catalog)).collect();
    let bases = pools.pools.iter().zip(&cases).map(|(pool, case)| {
        let basis = case.basis();
        // Nothing says that the tries of an unknown algorithm are alike.
        let tries_alike = basis.tries_alike && !case.problem.is_empty();
        (
            &pool.profile.accumulator,
            Basis {
                tries_alike,
                ..basis
            },
        )
    });
    let mut summaries = summaries(&bases.collect::<Vec<_>>(), &mut |visit| {
        pools.again(files, visit)
    })?;
    let analyses = (pools.pools.iter().zip(&cases).zip(&mut summaries))
        .map(|((pool, case), summary)| pool.analyse(case, summary))
        .collect();
    let plan = Plan {
        set_aside: Default::default(),
        seed: pools.pools[0].numbers.map_or(0, |(seed, ..)| seed),
        shard: Shard::WHOLE,
        columns: Columns::default(),
        cases,
        enumerations: Vec::new(),
        claims: Vec::new(),
    };
    Ok(Section {
        source: match files {
            [only] => name_of(only),
            _ => format!("{} files", files.len()),
        },
        results: Results {
            plan,
            summaries,
            counts: Vec::new(),
        },
        analyses,
    })
}

/// Rows that name no case are known by their file.
fn label<'a>(row: &TrialRow<'a>, file: &'a str) -> &'a str {
    if row.case.is_empty() { file } else { row.case }
}

impl Pools {
    #[inline]
    fn find(&self, label: &str, last: usize) -> Option<usize> {
        match self.pools.get(last) {
            Some(pool) if pool.label == label => Some(last),
            _ => self.places.get(label).copied(),
        }
    }

    #[inline]
    fn push(&mut self, row: &TrialRow<'_>, file: &str, start_cost: u64) -> Result<()> {
        let refuse = |cause: &str| Error::Input(format!("{file}:{}: {cause}", row.line));
        let label = label(row, file);
        self.last = match self.find(label, self.last) {
            Some(place) => place,
            None if self.pools.len() == MAX_CASES => {
                let most = grouped(MAX_CASES as u64);
                return Err(refuse(&format!(
                    "there are over {most} cases; split the file"
                )));
            }
            None => {
                self.places.insert(label.to_owned(), self.pools.len());
                self.pools.push(Pool {
                    label: label.to_owned(),
                    known: row.known,
                    profile: Profile::new(start_cost),
                    numbers: None,
                    has_repeats: false,
                });
                self.pools.len() - 1
            }
        };
        let pool = &mut self.pools[self.last];
        if pool.known != row.known {
            return Err(refuse(
                "an earlier file has other columns for this case; report them apart",
            ));
        }
        pool.profile.push(&row.trial);
        if let Some(identity) = row.identity
            && pool.is_repeat(identity)
            && !std::mem::replace(&mut pool.has_repeats, true)
        {
            say(format!(
                "warning: {file}:{}: this seed and trial came before; both rows were counted, so the intervals are too narrow",
                row.line
            ));
        }
        Ok(())
    }

    fn again(&self, files: &[&Path], visit: Visit<'_>) -> Result<()> {
        for &path in files {
            let (name, mut last) = (name_of(path), 0);
            if !is_rereadable(path) {
                return Err(Error::Input(format!(
                    "{name}: exact percentiles of so many rows take a second reading; save them in a file"
                )));
            }
            read_trials(path, &mut Notes::default(), &mut |row| {
                if let Some(place) = self.find(label(&row, &name), last) {
                    visit(place, &row.trial);
                    last = place;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

impl Pool {
    /// Only the least and the greatest number are kept. A file read twice repeats both.
    #[inline]
    fn is_repeat(&mut self, (seed, trial): (u64, u64)) -> bool {
        let seen = self.numbers.filter(|numbers| numbers.0 == seed);
        let (least, most) = seen.map_or((trial, trial), |(_, least, most)| (least, most));
        self.numbers = Some((seed, least.min(trial), most.max(trial)));
        seen.is_some() && (trial == least || trial == most)
    }

    /// A label that the catalog knows brings its exact values. Any other case has no problem.
    fn case(&self, catalog: &Catalog) -> CasePlan {
        let trials = self.profile.accumulator.trials();
        let known = Sweep::from_label(&Given::new(&self.label, "")).and_then(|s| s.case(catalog));
        if let Ok(case) = known {
            return CasePlan::new(&case, trials);
        }
        let size = self
            .label
            .split('+')
            .find_map(|part| part.strip_prefix("n=")?.parse().ok());
        CasePlan {
            label: self.label.clone(),
            algorithm: String::new(),
            revision: 0,
            problem: String::new(),
            n: size.unwrap_or(0),
            trials,
            takes_steps: self.profile.has_steps(),
            limits: Limits {
                max_tries: self.profile.has_whole_tries().then_some(1),
                ..Limits::default()
            },
            parameters: BTreeMap::new(),
            exact: None,
        }
    }

    /// Leaves out whatever rests on a column that the files lack.
    fn analyse(&self, case: &CasePlan, summary: &mut Summary) -> Analysis {
        let mut analysis = Analysis::of(case, summary, &self.profile);
        let Known {
            tries,
            steps,
            last_try_steps,
        } = self.known;
        if !(tries && steps && (last_try_steps || self.profile.has_whole_tries())) {
            summary.forget(
                &[Statistic::StepsWhenSolved, Statistic::StepsWhenStuck],
                None,
            );
        }
        let lacking = match (tries, steps) {
            (false, _) => Quantity::Tries,
            (_, false) if case.takes_steps => Quantity::Steps,
            _ => return analysis,
        };
        let resting: &[Statistic] = match lacking {
            Quantity::Tries => &[
                Statistic::MeanTries,
                Statistic::MeanRestarts,
                Statistic::TrySuccessRate,
            ],
            Quantity::Steps => &[Statistic::MeanSteps],
        };
        summary.forget(resting, Some(lacking));
        analysis.histograms[lacking as usize].clear();
        Analysis {
            cost: None,
            speed_ups: [None; 6],
            cutoff: Cutoff::NoWholeTries,
            ..analysis
        }
    }
}
