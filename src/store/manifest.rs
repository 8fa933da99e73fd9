//! run.json: what a folder holds, and how it came to.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{self, CLAIMS, ENUMERATIONS, JOURNAL, MANIFEST, SUMMARY, TRIALS};
use super::{Marks, outputs, remains};
use crate::error::{At, Error, Result};
use crate::experiment::{MAX_SEED, MAX_TRIALS, Plan};
use crate::text::quoted;

/// Raised by whatever an older version would misread. Each format only adds to the last, and a
/// folder has the lowest that holds it: 2 adds programs and metrics, and 3 adds curves, and
/// solutions that are text.
pub(super) const FORMAT: u64 = 3;
const LARGEST_FILE: u64 = 1 << 29;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(super) format: u64,
    /// The version of lasvegas that last wrote the file.
    version: String,
    #[serde(rename = "experiment")]
    pub(crate) plan: Plan,
    pub(crate) sittings: Vec<Sitting>,
    #[serde(flatten)]
    pub(crate) marks: Marks,
}

/// One process's work on a folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sitting {
    pub(crate) version: String,
    pub(crate) machine: String,
    pub(crate) kernel: String,
    pub(crate) threads: usize,
    /// `None` if it is still running or was killed.
    pub(crate) wall_seconds: Option<f64>,
}

impl Manifest {
    pub(super) fn new(plan: Plan, sittings: Vec<Sitting>) -> Self {
        let format = match (&plan.columns.curve, plan.columns.numbers().next()) {
            (Some(_), _) => 3,
            (None, Some(_)) => 2,
            (None, None) => 1,
        };
        Self {
            format,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            plan,
            sittings,
            marks: Marks::default(),
        }
    }

    /// `None` if the folder has no run.json.
    pub(crate) fn find(dir: &Path) -> Result<Option<Self>> {
        match Self::look(dir)? {
            Found::Nothing => Ok(None),
            Found::Sound(manifest) => Ok(Some(*manifest)),
            Found::Damaged(why) => Err(damaged(dir, &why, !remains::files(dir).is_empty())),
        }
    }

    pub(super) fn look(dir: &Path) -> Result<Found> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u64,
        }

        let (path, mut bytes) = (dir.join(MANIFEST), Vec::new());
        let is_absent =
            |kind| matches!(kind, io::ErrorKind::NotFound | io::ErrorKind::NotADirectory);
        match File::open(&path).and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes)) {
            Err(error) if is_absent(error.kind()) => return Ok(Found::Nothing),
            read => read.at("read", &path)?,
        };
        if let Ok(Versioned { format }) = serde_json::from_slice(&bytes)
            && format > FORMAT
        {
            return Err(Error::Input(format!(
                "{} has format {format}, and this version of lasvegas knows formats up to {FORMAT}; upgrade it, or use another folder",
                dir.display()
            )));
        }
        let manifest =
            serde_json::from_slice::<Box<Self>>(&bytes).map_err(|error| error.to_string());
        let checked = manifest.and_then(|manifest| manifest.check().map(|()| manifest));
        Ok(checked.map_or_else(Found::Damaged, Found::Sound))
    }

    pub(crate) fn read(dir: &Path) -> Result<Self> {
        Self::find(dir)?.ok_or_else(|| {
            let why = if dir.exists() {
                format!("it has no {MANIFEST}; name the --out of a run")
            } else {
                "it does not exist; check the path".to_owned()
            };
            Error::Input(format!("{} is not a result folder: {why}", dir.display()))
        })
    }

    pub(super) fn write(&self, dir: &Path) -> Result<()> {
        files::replace_with(&dir.join(MANIFEST), |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            writeln!(file)
        })
    }

    /// Labels become file names and numbers become sizes, so neither is taken on trust.
    fn check(&self) -> Result<(), String> {
        let plan = &self.plan;
        let is_label = |text: &str| {
            text.starts_with(|c: char| c.is_ascii_alphanumeric())
                && text
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "+-=_.".contains(c))
        };
        let mut labels = HashSet::new();
        let cases = plan.cases.iter().map(|case| {
            let exact = case.exact.map_or(0.0, |exact| exact.try_success_rate);
            let is_sound = is_label(&case.algorithm)
                && case.trials <= MAX_TRIALS
                && case.limits.max_tries != Some(0)
                && (0.0..=1.0).contains(&exact);
            (&case.label, is_sound)
        });
        let enumerations = plan.enumerations.iter().map(|enumeration| {
            let is_sound =
                *enumeration.first_cells.end() <= 1000 && enumeration.pieces <= MAX_TRIALS;
            (&enumeration.label, is_sound)
        });
        for (label, is_sound) in cases.chain(enumerations) {
            if !(is_sound && is_label(label) && labels.insert(label)) {
                return Err(format!("{} is not as it was written", quoted(label)));
            }
        }
        let mut objectives = plan.columns.curve.iter().chain(&plan.objective);
        let has_objective = objectives.all(|it| plan.columns.metric(&it.name).is_some());
        if !(has_objective
            && plan
                .columns
                .numbers()
                .chain(plan.cost.as_deref())
                .all(is_label))
        {
            return Err("its columns are not as they were written".to_owned());
        }
        if self.format == 0 || plan.seed > MAX_SEED {
            return Err("its format or seed is out of range".to_owned());
        }
        Ok(())
    }
}

/// What a folder has for a run.json.
pub(super) enum Found {
    Nothing,
    Sound(Box<Manifest>),
    /// It cannot be read, for this reason.
    Damaged(String),
}

pub(super) fn damaged(dir: &Path, why: &str, is_ours: bool) -> Error {
    let (what, remedy) = match is_ours {
        true => (
            "",
            "start afresh with --force, which deletes the folder's results",
        ),
        false => (", or is another program's", "use another folder"),
    };
    let path = dir.join(MANIFEST);
    Error::Input(format!(
        "{} is damaged{what} ({why}); restore it, or {remedy}",
        path.display()
    ))
}

/// Every file that a folder with this plan may hold, but for run.json.
pub(super) fn files_of(dir: &Path, plan: &Plan) -> impl Iterator<Item = PathBuf> {
    [dir.join(SUMMARY), dir.join(CLAIMS)]
        .into_iter()
        .chain(data_of(dir, plan))
}

/// The files that the plan's cases and enumerations may have.
pub(super) fn data_of(dir: &Path, plan: &Plan) -> impl Iterator<Item = PathBuf> {
    let cases = plan.cases.iter().map(|case| (TRIALS, &case.label));
    let enumerations = plan.enumerations.iter().map(|e| (ENUMERATIONS, &e.label));
    let data = cases
        .chain(enumerations)
        .flat_map(|(folder, label)| [JOURNAL, folder].map(|folder| files::csv(dir, folder, label)));
    let of_program = move |label| outputs::files(dir, label).chain([files::log(dir, label)]);
    data.chain(
        plan.programs()
            .flat_map(move |(case, _)| of_program(&case.label)),
    )
}
