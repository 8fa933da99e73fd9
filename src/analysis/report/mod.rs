//! What result folders, or any per-trial CSVs, come to.

mod baseline;
mod case;
mod comparison;
mod entrant;
mod family;
mod gauge;
mod goal;
mod lengths;
mod lineup;
mod loose;
mod merit;
mod overview;
mod penalty;
mod pivot;
mod quality;
mod reference;
mod sourced;
mod target;
mod threshold;
mod unit;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(crate) use baseline::Baseline;
pub(crate) use case::{CaseReport, Race};
pub(crate) use entrant::{Entrant, Standing, Versus};
pub(crate) use family::Family;
pub(crate) use goal::{Goal, QualityRequest, Target, unit_of_curves};
pub(crate) use overview::Contest;
pub(crate) use pivot::{Cell, Layout, Pivot, VERSUS};
pub(crate) use quality::Quality;
pub(crate) use sourced::{Source, Sourced};
pub(crate) use threshold::{Objection, objection};

use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::experiment::label::without;
use crate::import::{Selection, is_rereadable, name_of};
use crate::runner::Listener;
use crate::stats::{Pricing, Profile};
use crate::store::{Count, Finding, Manifest, Results};
use crate::text::typed;
use case::Origin;
use comparison::Comparison;
use gauge::Gauge;
use sourced::sourced;

#[derive(Default)]
pub(crate) struct Request<'a> {
    pub(crate) inputs: &'a [PathBuf],
    /// How the CSVs are read.
    pub(crate) selection: Selection,
    /// The unit, as it was typed. `None` leaves it to the folders, and then to the rows.
    pub(crate) cost: Option<&'a str>,
    /// A result folder, or else a label.
    pub(crate) baseline: Option<&'a Path>,
    pub(crate) start_cost: u64,
    /// Cases of other problems are left out, and those of none are taken to be of this one.
    pub(crate) problem: Option<&'a str>,
    pub(crate) quality: QualityRequest<'a>,
}

/// The findings, as numbers. Its JSON is this value: `null` for what does not apply.
#[derive(Default, serde::Serialize)]
pub(crate) struct Report {
    #[serde(flatten)]
    pub(crate) pricing: Pricing,
    /// Whether the start cost is 0 only because a case counts no tries.
    #[serde(skip)]
    pub(crate) is_start_waived: bool,
    pub(crate) baseline: Option<Baseline>,
    #[serde(flatten)]
    pub(crate) goal: Goal,
    #[serde(skip)]
    pub(crate) sources: Vec<Source>,
    pub(crate) overview: Vec<Contest>,
    /// How many comparisons the overview's intervals allow for.
    pub(crate) corrected_for: u64,
    pub(crate) cases: Vec<Sourced<CaseReport>>,
    pub(crate) families: Vec<Sourced<Family>>,
    pub(crate) enumerations: Vec<Sourced<Count>>,
    pub(crate) claims: Vec<Sourced<Finding>>,
    comparisons: Vec<Comparison>,
}

impl Report {
    /// Each folder is a source of its own. The rows of all the files are pooled by case.
    pub(crate) fn read(
        request: &Request<'_>,
        catalog: &Catalog,
        listener: &mut dyn Listener,
    ) -> Result<Self> {
        let mut named = HashSet::new();
        let is_repeat = |path: &&PathBuf| path.canonicalize().is_ok_and(|path| !named.insert(path));
        if let Some(name) = request
            .inputs
            .iter()
            .find(is_repeat)
            .map(|path| name_of(path))
        {
            return Err(Error::Input(format!("{name} is named twice; name it once")));
        }
        let paths = request.inputs.iter().map(PathBuf::as_path);
        let (mut folders, files): (Vec<&Path>, Vec<&Path>) = paths.partition(|path| path.is_dir());
        let baseline = request
            .baseline
            .map(|typed| Baseline::new(typed, &mut folders));
        let stated = unit::stated(request.cost, &folders, !files.is_empty(), listener)?;
        let goal = Goal::new(&request.quality, &folders, &files)?;
        let asked = Pricing {
            // The points of a curve count no tries.
            start_cost: goal.flag_for_curves().map_or(request.start_cost, |_| 0),
            unit: stated.map_or_else(|| unit::usual(&folders), Ok)?,
        };
        goal.check_unit(asked.unit)?;
        let gather = |pricing, listener: &mut dyn Listener| {
            let mut report = Self {
                pricing,
                goal: goal.clone(),
                ..Self::default()
            };
            report.gather(&folders, &files, request, catalog, listener)?;
            Ok::<_, Error>(report)
        };
        let mut report = gather(asked, listener)?;
        let common = match goal.objective {
            Some(_) => asked,
            None => unit::common(&report.cases, asked, stated.is_some()),
        };
        let charges_tries = report.cases.iter().any(|case| case.item.counted.tries);
        let (new_unit, new_start) = (
            common.unit != asked.unit,
            common.start_cost != asked.start_cost,
        );
        match files.iter().find(|path| !is_rereadable(path)) {
            None if new_unit || new_start => {
                drop(report);
                report = gather(common, &mut ())?;
            }
            Some(stream) if new_unit || new_start && charges_tries => {
                return Err(Error::Input(format!(
                    "a case lacks a count, and {} cannot be read again to do without it; add {}",
                    name_of(stream),
                    if new_unit {
                        "--cost seconds"
                    } else {
                        "--start-cost 0"
                    }
                )));
            }
            _ => {}
        }
        report.pricing = common;
        report.is_start_waived = new_start;
        report.baseline = baseline;
        if let Some(unit) = stated.filter(|_| goal.ranking().is_none()) {
            unit::check(&report.cases, unit)?;
        }
        report.compare()?;
        Ok(report)
    }

    /// The cases, each on its own.
    fn gather(
        &mut self,
        folders: &[&Path],
        files: &[&Path],
        request: &Request<'_>,
        catalog: &Catalog,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        (folders.iter()).try_for_each(|dir| self.add_folder(dir, &request.quality))?;
        if !files.is_empty() {
            let name = match files {
                [only] => name_of(only),
                _ => format!("{} files", files.len()),
            };
            let objective = self.goal.objective.as_ref();
            let cases = loose::read(
                files,
                &request.selection,
                self.pricing,
                objective,
                catalog,
                listener,
            )?;
            self.cases.extend(sourced(&name, cases));
            self.sources.push(Source {
                name,
                dir: None,
                seed: None,
                sittings: Vec::new(),
            });
        }
        if let Some(problem) = request.problem {
            self.keep_problem(problem, catalog)?;
        }
        if let Some(file) = request.quality.best_known {
            reference::read_best_known(&mut self.cases, file, listener)?;
        }
        let Some(objective) = &self.goal.followed else {
            return Ok(());
        };
        self.goal.relative_gaps = Some(reference::measure(&mut self.cases, objective));
        if let Some(target) = self.goal.target {
            for dir in folders {
                target::apply(&mut self.cases, dir, (target, objective), self.pricing)?;
            }
        } else if self.goal.objective.is_some() {
            (self.cases.iter_mut()).for_each(|case| case.item.rank_by(&objective.name));
        }
        Ok(())
    }

    fn compare(&mut self) -> Result<()> {
        penalty::charge(&mut self.cases, self.pricing);
        (self.overview, self.corrected_for) =
            overview::contests(&self.cases, true, |_| String::new());
        if let Some(baseline) = &self.baseline {
            baseline.check(&self.cases)?;
            self.corrected_for = baseline.apply(&mut self.overview, &self.cases);
        }
        if self.goal.ranking().is_some() {
            return Ok(());
        }
        let paired = self.overview.iter().filter(|contest| contest.is_paired());
        let families = paired
            .flat_map(|contest| &contest.ranking)
            .map(|entrant| Sourced {
                source: entrant.source.clone(),
                item: Family::new(&self.cases, entrant, self.pricing),
            });
        self.families = families.collect();
        self.comparisons = comparison::compare(&self.cases);
        Ok(())
    }

    pub(crate) fn cases_of<'a>(
        &'a self,
        entrant: &'a Entrant,
    ) -> impl Iterator<Item = &'a CaseReport> {
        entrant.places.iter().map(|&place| &self.cases[place].item)
    }

    pub(crate) fn qualities<'a>(
        &'a self,
        entrant: &'a Entrant,
    ) -> impl Iterator<Item = &'a Quality> {
        self.cases_of(entrant)
            .filter_map(|case| case.quality.as_ref())
    }

    pub(crate) fn retried(&self, entrant: &Entrant) -> u64 {
        let counts = self.cases_of(entrant).map(|case| case.retried);
        counts.fold(0, u64::saturating_add)
    }

    fn add_folder(&mut self, dir: &Path, asked: &QualityRequest<'_>) -> Result<()> {
        let (name, pricing, goal) = (name_of(dir), self.pricing, &self.goal);
        let (results, mut cases) = Results::read_with(dir, &|plan, case, file| {
            let (metric, basis) = (plan.columns.metric(pricing.unit.name()), case.basis());
            let mut profile = Profile::with_columns(pricing, &plan.columns);
            let mut gauge = Gauge::new(goal, asked, pricing.unit, &plan.columns);
            file.each_row(u64::MAX, |row| {
                profile.push_row(&row, metric);
                gauge.push(&row);
            })?;
            let sums = &profile.accumulator;
            let summary = sums.summary(&basis, &mut file.first(sums.trials()))?;
            let origin = Origin::of(plan, case);
            let mut found = CaseReport::new(&case.label, origin, &basis, &summary, &profile);
            gauge.finish(&mut found)?;
            Ok((summary, found))
        })?;
        for (at, case) in cases.iter_mut().enumerate() {
            case.unchecked = results.has_unchecked(at);
            case.retried = results.marks.retried(&case.case);
            gauge::add_marks(case, &results, goal, pricing.unit);
            if let Some(runs) = &mut case.timed_in {
                *runs = results.marks.timed_in(&case.case);
                case.took_no_turns = runs.contains(&0) && !results.marks.took_turns;
            }
        }
        self.cases.extend(sourced(&name, cases));
        self.enumerations.extend(sourced(&name, results.totals()));
        self.claims.extend(sourced(&name, results.findings()));
        self.sources.push(Source {
            name,
            dir: Some(dir.to_owned()),
            seed: Some(results.plan.seed),
            sittings: Manifest::read(dir)?.sittings,
        });
        Ok(())
    }

    fn keep_problem(&mut self, typed: &str, catalog: &Catalog) -> Result<()> {
        let own = self
            .cases
            .iter()
            .filter_map(|case| case.item.problem.as_deref());
        let mut names: Vec<&str> = own
            .chain(catalog.entries().map(|entry| entry.problem.name))
            .collect();
        names.sort_unstable();
        names.dedup();
        let name = names[typed::name("problem", typed, &names).map_err(Error::Input)?].to_owned();
        self.cases
            .retain_mut(|case| *case.item.problem.get_or_insert_with(|| name.clone()) == name);
        self.enumerations
            .retain(|total| total.item.enumeration.split('+').next() == Some(&name));
        let cases = self.cases.iter().map(|case| &case.item.case);
        let kept: HashSet<&String> = cases
            .chain(
                self.enumerations
                    .iter()
                    .map(|total| &total.item.enumeration),
            )
            .collect();
        let families: HashSet<String> = kept
            .iter()
            .map(|label| without(label, &["instance"]))
            .collect();
        self.claims
            .retain(|claim| kept.contains(&claim.item.case) || families.contains(&claim.item.case));
        if kept.is_empty() {
            return Err(Error::Input(format!(
                "no case here is of {name}; leave out --problem"
            )));
        }
        Ok(())
    }
}
