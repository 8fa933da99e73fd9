//! A report's cases as one table: chosen settings down and across, and statistics in the cells.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::baseline::Baseline;
use super::case::CaseReport;
use super::entrant::{Entrant, Standing, Versus};
use super::goal::Goal;
use super::lineup::Cases;
use super::overview::contests;
use super::quality::ValueSpread;
use super::sourced::Sourced;
use crate::error::{Error, Result};
use crate::experiment::label::without;
use crate::stats::{Estimate, Pricing, Unit};
use crate::text::typed;

/// The whole label, less the key of the columns.
const CASE: &str = "case";
const SPREADS: [&str; 6] = ["sd", "min", "p50", "p90", "p99", "max"];
/// The values that set a case beside the cheapest, or beside its baseline.
pub(crate) const VERSUS: [&str; 6] = [
    "factor",
    "difference",
    "geometric_mean",
    "wins",
    "ties",
    "losses",
];
const OF_QUALITY: [&str; 4] = ["value", "gap", "difference", "without_value"];
const MOST_CELLS: usize = 1_000_000;

/// The keys and statistics, as they were typed.
pub(crate) struct Layout<'a> {
    /// Empty for the label, and the source if there are several.
    pub(crate) rows: &'a [String],
    pub(crate) columns: &'a str,
    /// Empty for the share solved and the cost, or the quality; and its relation to a baseline.
    pub(crate) values: &'a [String],
    pub(crate) baseline: Option<&'a Baseline>,
    pub(crate) goal: &'a Goal,
}

pub(crate) struct Pivot {
    pub(crate) pricing: Pricing,
    pub(crate) baseline: Option<Baseline>,
    pub(crate) goal: Goal,
    /// Of the rows.
    pub(crate) keys: Vec<String>,
    /// Like `n=8`. Empty for cases that lack the key.
    pub(crate) columns: Vec<String>,
    pub(crate) values: Vec<String>,
    /// A name for each key, and a cell for each column.
    pub(crate) rows: Vec<(Vec<String>, Vec<Option<Cell>>)>,
}

#[derive(Clone)]
pub(crate) struct Cell {
    /// Each value, and whether it is told apart as the best of its column.
    pub(crate) values: Vec<(Estimate, bool)>,
    /// Whether it is faulty, unfinished, unchecked, timed in another run than the case that it is
    /// held against, half made by one instance, short of values, over its time, and read late.
    pub(crate) remarks: [bool; 8],
    pub(crate) is_over_instances: bool,
    /// Whether its cost is PAR-2: in seconds, over instances, and with a time limit.
    pub(crate) is_par2: bool,
}

impl Pivot {
    pub(crate) fn new(cases: &Cases, pricing: Pricing, layout: &Layout<'_>) -> Result<Self> {
        if cases.is_empty() {
            return Err(Error::Input(
                "there are only enumerations here; use `report` for their counts".into(),
            ));
        }
        let (keys, across, values) = layout.checked(cases)?;
        let pools_instances = !keys.iter().chain([&across]).any(|key| key == "instance");
        let column_of =
            |case: &Sourced<CaseReport>| settings(case).remove(&*across).unwrap_or_default();
        // A factor is that of the overview, even where the other case is in another column.
        let mut undivided = Vec::new();
        if values.iter().any(|value| VERSUS.contains(&&**value)) {
            undivided = contests(cases, pools_instances, |_| String::new()).0;
            if let Some(baseline) = layout.baseline {
                baseline.apply(&mut undivided, cases);
            }
        }
        let mut versus = HashMap::new();
        for contest in &undivided {
            let bases = contest.bases();
            for (at, own) in contest.ranking.iter().enumerate() {
                versus.insert((&own.source, &own.case), (&own.versus, bases.contains(&at)));
            }
        }
        let (contests, _) = contests(cases, pools_instances, column_of);
        let mut entrants: Vec<&Entrant> = contests
            .iter()
            .flat_map(|contest| &contest.ranking)
            .collect();
        entrants.sort_by_key(|entrant| entrant.places.iter().min());
        let (mut rows, mut columns, mut cells) =
            (Order::default(), Order::default(), HashMap::new());
        for entrant in entrants {
            let case = &cases[entrant.places[0]];
            let mut own = settings(case);
            let label = match &*across {
                "algorithm" => entrant
                    .case
                    .split_once('+')
                    .unwrap_or_default()
                    .1
                    .to_owned(),
                _ => without(&entrant.case, &[&across]),
            };
            own.insert(CASE, label);
            let names: Vec<String> = keys
                .iter()
                .map(|key| own.remove(&**key).unwrap_or_default())
                .collect();
            let place = (rows.place(names), columns.place(column_of(case)));
            if let Some(other) = cells.insert(place, entrant) {
                return Err(collision(&cases[other.places[0]], case));
            }
        }
        if rows.items.len() * columns.items.len() > MOST_CELLS {
            return Err(Error::Input(
                "the table would have over a million cells; choose other --columns".into(),
            ));
        }
        let mut columns: Vec<(usize, String)> = columns.items.into_iter().enumerate().collect();
        let size = |name: &str| name.parse().unwrap_or(f64::INFINITY);
        columns.sort_by(|a, b| size(&a.1).total_cmp(&size(&b.1)));
        let rows = rows.items.into_iter().enumerate().map(|(row, names)| {
            let found = columns.iter().map(|(column, _)| cells.get(&(row, *column)));
            let cell = |entrant: &&Entrant| {
                let own = (&entrant.versus, false);
                let versus = versus
                    .get(&(&entrant.source, &entrant.case))
                    .unwrap_or(&own);
                Cell::new(cases, entrant, *versus, &values, pricing.unit, layout.goal)
            };
            (names, found.map(|entrant| entrant.map(cell)).collect())
        });
        let is_bare = ["algorithm", "problem", "source", "instance"].contains(&&*across);
        let heading = |name: &String| {
            if name.is_empty() && columns.len() > 1 {
                format!("no {across}")
            } else if is_bare || name.is_empty() {
                name.clone()
            } else {
                format!("{across}={name}")
            }
        };
        Ok(Self {
            pricing,
            baseline: layout.baseline.cloned(),
            goal: layout.goal.clone(),
            rows: rows.collect(),
            columns: columns.iter().map(|column| heading(&column.1)).collect(),
            keys,
            values,
        })
    }
}

impl Layout<'_> {
    /// The keys of the rows, that of the columns, and the values, by their proper names.
    fn checked(&self, cases: &Cases) -> Result<(Vec<String>, String, Vec<String>)> {
        let mut keys: BTreeSet<&str> = cases
            .iter()
            .flat_map(|case| settings(case).into_keys())
            .collect();
        keys.insert("n");
        let across = named("key for --columns", self.columns, &keys)?;
        keys.insert(CASE);
        let mut rows = self
            .rows
            .iter()
            .map(|key| named("key for --rows", key, &keys))
            .collect::<Result<Vec<_>>>()?;
        if rows.is_empty() {
            rows.push(CASE.into());
            let has_several = cases.iter().any(|case| case.source != cases[0].source);
            rows.extend((has_several && across != "source").then(|| "source".into()));
        }
        let spreads = cases[0]
            .item
            .spreads()
            .map(|spread| SPREADS.map(|end| format!("{}_{end}", spread.0)));
        let statistics = cases
            .iter()
            .flat_map(|case| &case.item.statistics)
            .map(|found| &found.0);
        let mut known: BTreeSet<&str> = statistics
            .chain(spreads.as_flattened())
            .map(String::as_str)
            .collect();
        known.extend(["cost", "par2", "trials", "solved", "instances_solved"]);
        known.extend(["mean_seconds", "mean_evaluations"]);
        known.extend(VERSUS);
        let metrics = cases.iter().flat_map(|case| &case.item.metric_spreads);
        let metrics = BTreeSet::from_iter(metrics.map(|found| &found.0)).into_iter();
        let ends = metrics.flat_map(|name| ValueSpread::NAMES.map(|end| format!("{name}_{end}")));
        let ends = Vec::from_iter(ends);
        known.extend(ends.iter().map(String::as_str));
        if let Some(objective) = self.goal.ranking() {
            known.extend(OF_QUALITY);
            if self.values.is_empty() {
                let mut usual = vec![match keys.contains("instance") {
                    true => "gap".to_owned(),
                    false => format!("mean_{}", objective.name),
                }];
                usual.extend(self.baseline.map(|_| "difference".to_owned()));
                return Ok((rows, across, usual));
            }
        } else if let Some(name) = self
            .values
            .iter()
            .find(|it| OF_QUALITY.contains(&it.trim()))
        {
            let remedy = match self.goal.target {
                Some(_) => "leave out --target",
                None => "add --minimize NAME or --maximize NAME",
            };
            return Err(Error::Input(format!(
                "--value {name} needs a ranking by quality; {remedy}"
            )));
        }
        if self.values.is_empty() {
            let mut usual = vec!["solved_rate".to_owned(), "cost".to_owned()];
            if self.baseline.is_some() {
                usual.push("factor".to_owned());
            }
            return Ok((rows, across, usual));
        }
        let values = self
            .values
            .iter()
            .map(|value| named("statistic", value, &known));
        Ok((rows, across, values.collect::<Result<_>>()?))
    }
}

fn named(what: &str, text: &str, names: &BTreeSet<&str>) -> Result<String> {
    let names: Vec<&str> = names.iter().copied().collect();
    Ok(names[typed::name(what, text.trim(), &names).map_err(Error::Input)?].to_owned())
}

/// All that a row or a column can be named by. A parameter wins over one of our names.
fn settings(Sourced { source, item }: &Sourced<CaseReport>) -> BTreeMap<&str, String> {
    let mut settings = BTreeMap::from([
        ("algorithm", item.algorithm().to_owned()),
        ("problem", item.problem.clone().unwrap_or_default()),
        ("source", source.clone()),
    ]);
    settings.extend(item.settings());
    settings
}

fn collision(a: &Sourced<CaseReport>, b: &Sourced<CaseReport>) -> Error {
    let (first, second) = (settings(a), settings(b));
    let keys = first.keys().chain(second.keys());
    let key = keys
        .copied()
        .find(|key| first.get(key) != second.get(key))
        .unwrap_or(CASE);
    Error::Input(format!(
        "{} and {} would share a cell; add {key} to --rows",
        a.item.case, b.item.case
    ))
}

/// Distinct items, in the order in which they first came.
#[derive(Default)]
struct Order<T> {
    items: Vec<T>,
    places: BTreeMap<T, usize>,
}

impl<T: Clone + Ord> Order<T> {
    fn place(&mut self, item: T) -> usize {
        *self.places.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

impl Cell {
    /// `is_base` says that others have their factors over this entrant.
    fn new(
        cases: &Cases,
        entrant: &Entrant,
        (versus, is_base): (&Versus, bool),
        values: &[String],
        unit: Unit,
        goal: &Goal,
    ) -> Self {
        let own = || entrant.places.iter().map(|&place| &cases[place].item);
        let is_over_instances = entrant.instances_solved.is_some();
        let case = own().next().filter(|_| !is_over_instances);
        let bare = Estimate::bare;
        let count = |count: Option<usize>| bare(count.map(|count| count as f64));
        // The statistic that the cost is, where it is one.
        let ranked_by = match (unit, is_over_instances) {
            (Unit::Seconds, true) if entrant.par2.is_some() => "par2".to_owned(),
            (Unit::Seconds | Unit::Evaluations, false) => format!("mean_{}", unit.name()),
            _ => "cost".to_owned(),
        };
        let value = |name: &String| {
            let is_cost = name == "cost" || *name == ranked_by;
            let objective = goal.ranking().map(|it| &*it.name);
            let is_value =
                objective.is_some() && (name == "value" || name.strip_prefix("mean_") == objective);
            let estimate = match &**name {
                _ if is_value => entrant.merit.value.unwrap_or_default(),
                "gap" => entrant.merit.gap.unwrap_or_default(),
                "without_value" => bare(entrant.merit.without_value.map(|trials| trials as f64)),
                "difference" if is_base => bare(Some(0.0)),
                "difference" => versus.difference.unwrap_or_default(),
                _ if is_cost => entrant.cost.unwrap_or_default(),
                "par2" => bare(entrant.par2),
                "trials" => bare(Some(entrant.trials as f64)),
                "solved" => bare(Some(entrant.solved as f64)),
                "instances_solved" => count(entrant.instances_solved),
                "factor" | "geometric_mean" if is_base && objective.is_none() => bare(Some(1.0)),
                "factor" => versus.factor.unwrap_or_default(),
                "geometric_mean" => bare(versus.geometric_mean),
                "wins" => count(versus.wins),
                "ties" => count(versus.ties),
                "losses" => count(versus.losses),
                "solved_rate" if is_over_instances => bare(
                    (entrant.trials > 0).then(|| entrant.solved as f64 / entrant.trials as f64),
                ),
                _ => case
                    .and_then(|case| case.statistic(name))
                    .unwrap_or_else(|| bare(case.and_then(|case| spread(case, name)))),
            };
            let is_ranked_by = match objective {
                Some(_) => name == "gap" || is_value && !is_over_instances,
                None => is_cost,
            };
            (estimate, is_ranked_by && entrant.standing == Standing::Best)
        };
        Self {
            values: values.iter().map(value).collect(),
            remarks: [
                entrant.standing == Standing::Faulty,
                own().any(|case| !case.complete),
                own().any(|case| case.unchecked),
                versus.timed_apart,
                entrant.dominant_instance.is_some(),
                entrant.merit.without_value > Some(0),
                own().any(|case| case.overtime),
                own().any(|case| case.is_read_late),
            ],
            is_over_instances,
            is_par2: ranked_by == "par2",
        }
    }
}

/// A value like `steps_p90` or `length_min`.
fn spread(case: &CaseReport, name: &str) -> Option<f64> {
    let (measure, end) = name.rsplit_once('_')?;
    if let Some((_, spread)) = case.metric_spreads.iter().find(|found| found.0 == measure) {
        return spread.all()[ValueSpread::NAMES.iter().position(|known| *known == end)?];
    }
    let (_, values) = case
        .spreads()
        .into_iter()
        .find(|spread| spread.0 == measure)?;
    values[SPREADS.iter().position(|known| *known == end)?]
}
