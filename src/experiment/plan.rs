//! An experiment as plain data: what run.json keeps, so that its readers need no catalog.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::label::without;
use super::{AnyCase, Case, Enumeration, Experiment, Shard};
use crate::algorithm::{Columns, Exact, Limits, Objective, Restart, Value};
use crate::program::{Definition, Invocation};
use crate::simd::Isa;
use crate::stats::{Basis, Reported};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) seed: u64,
    pub(crate) shard: Shard,
    pub(crate) columns: Columns,
    /// The default of `report --cost`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cost: Option<String>,
    /// `None` unless one was stated. The curves of `--curves` alone follow `best_h`, and state none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) objective: Option<Objective>,
    /// The objective's best known values, by the path of the instance.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) best_known: BTreeMap<String, f64>,
    pub(crate) cases: Vec<Arc<CasePlan>>,
    pub(crate) enumerations: Vec<EnumerationPlan>,
    pub(crate) claims: Vec<Claim>,
    /// The labels of cases and enumerations that an earlier run asked for and the last one did not.
    pub(crate) set_aside: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CasePlan {
    #[serde(rename = "case")]
    pub(crate) label: String,
    pub(crate) algorithm: String,
    pub(crate) revision: u32,
    /// Only a program may lack a problem or an n.
    pub(crate) problem: Option<String>,
    pub(crate) n: Option<usize>,
    /// The trials last asked for, over all shards. The CSV may hold more, from an earlier run.
    pub(crate) trials: u64,
    pub(crate) takes_steps: bool,
    pub(crate) limits: Limits,
    /// Every parameter of the algorithm, by name; `None` where it has no effect. A map would take
    /// twice the memory, and a sweep has very many.
    #[serde(serialize_with = "as_map", deserialize_with = "from_map")]
    pub(crate) parameters: Parameters,
    #[serde(with = "stored_exact")]
    pub(crate) exact: Option<Exact>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) program: Option<Box<ProgramPlan>>,
}

/// All that decides the rows of a program's case, besides its label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ProgramPlan {
    pub(crate) definition: Arc<Definition>,
    /// The path of the case's instance.
    pub(crate) instance: Option<String>,
    /// The SHA-256 of the instance, and of each file that the command names, by path.
    pub(crate) files: BTreeMap<String, String>,
}

type Parameters = Box<[(Cow<'static, str>, Option<Setting>)]>;

/// Pairs as a JSON object, in their own order.
pub(crate) fn as_map<K: Serialize, V: Serialize, S: serde::Serializer>(
    pairs: &[(K, V)],
    to: S,
) -> Result<S::Ok, S::Error> {
    to.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

fn from_map<'a, D: serde::Deserializer<'a>>(from: D) -> Result<Parameters, D::Error> {
    Ok(BTreeMap::deserialize(from)?.into_iter().collect())
}

/// A parameter's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Setting {
    Count(u64),
    Real(f64),
    Choice(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EnumerationPlan {
    #[serde(rename = "enumeration")]
    pub(crate) label: String,
    pub(crate) problem: String,
    pub(crate) revision: u32,
    pub(crate) n: usize,
    pub(crate) first_cells: RangeInclusive<u32>,
    /// The number of pieces, over all shards.
    pub(crate) pieces: u64,
}

/// A figure that somebody reported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    /// The label of one of the experiment's cases, families or enumerations.
    pub(crate) case: String,
    /// The name of a statistic, or `count`.
    pub(crate) statistic: String,
    pub(crate) reported: Reported,
    pub(crate) source: String,
}

impl Plan {
    pub(crate) fn new(experiment: &Experiment, shard: Shard, columns: Columns) -> Self {
        let case = |(case, trials): &(AnyCase, u64)| match case {
            AnyCase::Algorithm(case) => CasePlan::new(case, *trials),
            AnyCase::Program(case) => CasePlan::of_program(case, *trials),
        };
        Self {
            seed: experiment.seed,
            shard,
            columns,
            cost: experiment.cost.clone(),
            objective: experiment.objective.clone(),
            best_known: BTreeMap::new(),
            cases: experiment.cases.iter().map(case).map(Arc::new).collect(),
            enumerations: experiment
                .enumerations
                .iter()
                .map(EnumerationPlan::new)
                .collect(),
            claims: experiment.claims.clone(),
            set_aside: BTreeSet::new(),
        }
    }

    /// The labels of its cases, and then of its enumerations.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> + Clone {
        let cases = self.cases.iter().map(|case| &*case.label);
        cases.chain(self.enumerations.iter().map(|e| &*e.label))
    }

    /// Its cases and enumerations in a few words, for a message.
    pub(crate) fn contents(&self) -> String {
        let mut labels = self.labels();
        match (labels.next(), labels.count()) {
            (None, _) => "nothing".to_owned(),
            (Some(only), 0) => only.to_owned(),
            (Some(first), more) => format!("{first} and {more} more"),
        }
    }

    /// Whether the rows of this case depend on the speed of the machine.
    pub(crate) fn is_timed(&self, case: &CasePlan) -> bool {
        self.columns.seconds || case.limits.max_seconds.is_some()
    }

    /// The names of all its cases' parameters.
    pub(crate) fn parameters(&self) -> BTreeSet<&str> {
        let all = self.cases.iter().flat_map(|case| &case.parameters);
        all.map(|(name, _)| &**name).collect()
    }

    /// The cases of programs.
    pub(crate) fn programs(&self) -> impl Iterator<Item = (&CasePlan, &ProgramPlan)> {
        (self.cases.iter()).filter_map(|case| Some((&**case, case.program.as_deref()?)))
    }

    /// The paths of their instances.
    pub(crate) fn instances(&self) -> BTreeSet<&str> {
        self.cases.iter().filter_map(|it| it.instance()).collect()
    }

    /// The program of each case that has one, by the case's label.
    pub(crate) fn programs_by_label(&self) -> HashMap<&str, &ProgramPlan> {
        HashMap::from_iter(
            self.programs()
                .map(|(case, program)| (&*case.label, program)),
        )
    }

    pub(crate) fn families(&self) -> BTreeSet<String> {
        self.cases.iter().filter_map(|case| case.family()).collect()
    }

    /// The cases and enumerations whose label passes, and the claims on them or their families.
    pub(crate) fn only(&self, passes: impl Fn(&str) -> bool) -> Self {
        let mut plan = self.clone();
        plan.cases.retain(|case| passes(&case.label));
        plan.enumerations
            .retain(|enumeration| passes(&enumeration.label));
        let (families, kept) = (self.families(), plan.families());
        plan.claims.retain(|claim| {
            kept.contains(&claim.case) || !families.contains(&claim.case) && passes(&claim.case)
        });
        plan.set_aside.retain(|label| passes(label));
        plan
    }
}

impl CasePlan {
    pub(crate) fn new(case: &Case, trials: u64) -> Self {
        let setting = |name| match case.params.get(name)? {
            Value::Count(count) => Some(Setting::Count(count)),
            Value::Real(real) => Some(Setting::Real(real)),
            Value::Choice(word) => Some(Setting::Choice(word.to_owned())),
        };
        let parameters = case
            .entry
            .params()
            .map(|p| (p.name.into(), setting(p.name)));
        Self {
            label: case.label.clone(),
            algorithm: case.entry.name.to_string(),
            revision: case.entry.revision,
            problem: Some(case.entry.problem.name.to_owned()),
            n: Some(case.n),
            trials,
            takes_steps: case.entry.takes_steps,
            limits: case.limits,
            parameters: BTreeMap::from_iter(parameters).into_iter().collect(),
            exact: case.exact(),
            program: None,
        }
    }

    fn of_program(case: &Invocation, trials: u64) -> Self {
        let setting = |text: &String| {
            let count = text.parse().ok().map(Setting::Count);
            let number = count.or(text
                .parse()
                .ok()
                .filter(|x: &f64| x.is_finite())
                .map(Setting::Real));
            number
                .filter(|number| number.to_string() == *text)
                .unwrap_or_else(|| Setting::Choice(text.clone()))
        };
        let parameters = case
            .parameters
            .iter()
            .map(|(key, text)| (key.clone().into(), Some(setting(text))));
        Self {
            label: case.label.clone(),
            algorithm: case.program.name.clone(),
            revision: 1,
            problem: case.program.problem.map(|problem| problem.name.to_owned()),
            n: case.n,
            trials,
            takes_steps: true,
            limits: case.limits,
            parameters: parameters.collect(),
            exact: None,
            program: Some(Box::new(ProgramPlan {
                definition: Arc::clone(&case.program.definition),
                instance: case.instance.as_ref().map(|instance| instance.path.clone()),
                files: case.files.clone(),
            })),
        }
    }

    /// The path of its instance, if it has one.
    pub(crate) fn instance(&self) -> Option<&str> {
        self.program.as_ref()?.instance.as_deref()
    }

    /// The label that it shares with the cases of other instances, if it has one.
    pub(crate) fn family(&self) -> Option<String> {
        self.instance()?;
        Some(without(&self.label, &["instance"]))
    }

    /// What it has in common with its rivals: its problem, its n and its instance.
    pub(crate) fn contest(&self) -> (Option<&str>, Option<usize>, Option<&str>) {
        (self.problem.as_deref(), self.n, self.instance())
    }

    pub(crate) fn setting(&self, name: &str) -> Option<&Setting> {
        self.parameters
            .iter()
            .find(|named| named.0 == name)?
            .1
            .as_ref()
    }

    pub(crate) fn basis(&self) -> Basis {
        let restart = self.setting("restart");
        let are_alike = restart.is_none_or(|policy| Restart::has_tries_alike(&policy.to_string()));
        Basis {
            tries_alike: self.program.is_none() && are_alike,
            takes_steps: self.takes_steps,
            limits: self.limits,
            exact: self.exact,
        }
    }
}

impl EnumerationPlan {
    fn new(enumeration: &Enumeration) -> Self {
        let counter = enumeration.counter(Isa::Portable);
        Self {
            label: enumeration.label(),
            problem: enumeration.enumerable.problem.name.to_owned(),
            revision: enumeration.enumerable.revision,
            n: enumeration.n,
            first_cells: counter.first_cells(),
            pieces: counter.pieces(),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(f),
            Self::Real(real) => real.fmt(f),
            Self::Choice(word) => word.fmt(f),
        }
    }
}

/// Keeps serde and run.json's shape out of the public [`Exact`].
mod stored_exact {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Exact;

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Exact")]
    struct Fields {
        try_success_rate: f64,
        steps_when_solved: Option<f64>,
        steps_when_stuck: Option<f64>,
    }

    #[derive(Serialize, Deserialize)]
    struct Stored(#[serde(with = "Fields")] Exact);

    pub(super) fn serialize<S: Serializer>(
        exact: &Option<Exact>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        exact.map(Stored).serialize(to)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Exact>, D::Error> {
        Ok(Option::<Stored>::deserialize(from)?.map(|stored| stored.0))
    }
}
