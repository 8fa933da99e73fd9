//! Joins the folders of all shards into the folder that one unsharded run would have written.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::trial_file::Position;
use super::{Manifest, Poll, Results, Row, Store, TrialFile, counts, erase, locked, top_up};
use crate::error::{Error, Result};
use crate::experiment::{Plan, Shard};

/// About how many bytes of rows are read ahead, over all shards together.
const READ_AHEAD: u64 = 8 << 20;
/// About how many numbers are written at a time.
const BATCH: usize = 1 << 16;

/// Every shard of one experiment, each finished, in order.
pub(crate) struct Shards {
    folders: Vec<(PathBuf, Manifest)>,
    /// What the shards' last runs no longer asked for, and some shard has not finished.
    pub(crate) left_out: BTreeSet<String>,
}

impl Shards {
    /// Checks every row, so that a merge never stops half-way for a fault in a shard.
    pub(crate) fn open(dirs: &[PathBuf]) -> Result<Self> {
        let read = dirs
            .iter()
            .map(|dir| Ok((dir.clone(), Manifest::read(dir)?)));
        let mut all: Vec<(PathBuf, Manifest)> = read.collect::<Result<_>>()?;
        let left_out = given_up(&all)?;
        for (_, Manifest { plan, .. }) in &mut all {
            *plan =
                plan.only(|label| !(left_out.contains(label) && plan.set_aside.contains(label)));
        }
        let Some((model_dir, model)) = all.first().map(|(dir, m)| (dir.clone(), m.plan.clone()))
        else {
            return Err(Error::Input(
                "there is nothing to merge; name each shard's folder".into(),
            ));
        };

        let mut faults = Vec::new();
        let mut shards: BTreeMap<u64, (PathBuf, Manifest)> = BTreeMap::new();
        for (dir, manifest) in all {
            let (name, shard) = (dir.display(), manifest.plan.shard);
            if let Some(difference) = difference(&manifest.plan, &model) {
                faults.push(format!(
                    "{name} is foreign to {}: {difference}",
                    model_dir.display()
                ));
            } else if let Some((other, _)) = shards.get(&shard.index) {
                faults.push(format!(
                    "shard {shard} is repeated: {} and {name}",
                    other.display()
                ));
            } else {
                if let Some(shortfall) = shortfall(&dir, &manifest.plan)? {
                    faults.push(format!(
                        "shard {shard} in {name} is unfinished: {shortfall}"
                    ));
                }
                shards.insert(shard.index, (dir, manifest));
            }
        }
        let of = model.shard.of;
        let missing: Vec<u64> = (1..=of)
            .filter(|index| !shards.contains_key(index))
            .collect();
        match missing[..] {
            [] => {}
            [index] => faults.push(format!("shard {index}/{of} is missing")),
            _ => faults.push(format!("shards {} of {of} are missing", ranges(&missing))),
        }
        if !faults.is_empty() {
            return Err(Error::Input(format!(
                "nothing was merged; run each shard to its end, and name each once:\n  {}",
                faults.join("\n  ")
            )));
        }
        Ok(Self {
            folders: shards.into_values().collect(),
            left_out,
        })
    }

    /// Adds to `out` what it lacks.
    pub(crate) fn merge(&self, out: &Path, force: bool, poll: Poll<'_>) -> Result<Results> {
        let place = out.canonicalize().ok();
        if place.is_some()
            && self
                .folders
                .iter()
                .any(|(dir, _)| dir.canonicalize().ok() == place)
        {
            let out = out.display();
            return Err(Error::Input(format!(
                "{out} is one of the shards; choose another --out"
            )));
        }
        let plan = Plan {
            shard: Shard::WHOLE,
            ..self.folders[0].1.plan.clone()
        };
        let is_fresh = force || Manifest::find(out)?.is_none();
        let mut store = Store::open(out, &plan, force, poll)?;
        let merged = self
            .fill(&mut store, &plan, poll)
            .and_then(|()| store.finish());
        // The shards still hold every row, so a failed merge is better gone. A folder that held
        // rows before stays as an unfinished run. Either way, the first failure is the one to report.
        if merged.is_err() {
            let _ = if is_fresh {
                erase(out, &plan)
            } else {
                store.finish().map(drop)
            };
            drop(store);
            if place.is_none() {
                let _ = std::fs::remove_dir(out);
            }
        }
        merged
    }

    fn fill(&self, store: &mut Store, plan: &Plan, poll: Poll<'_>) -> Result<()> {
        let earlier = store.manifest.sittings.clone();
        let sittings = self
            .folders
            .iter()
            .flat_map(|(_, manifest)| &manifest.sittings);
        store
            .manifest
            .sittings
            .extend(sittings.filter(|s| !earlier.contains(s)).cloned());

        for (at, case) in plan.cases.iter().enumerate() {
            let files = self
                .folders
                .iter()
                .map(|(dir, shard)| TrialFile::new(dir, &shard.plan, case));
            let mut rows = Interleaved::new(files);
            for missing in store.missing_trials(at) {
                rows.copy(missing, &mut |first, batch| {
                    poll()?;
                    store.add_trials(at, first, batch)
                })?;
            }
        }
        for (enumeration, writer) in plan.enumerations.iter().zip(&store.enumerations) {
            let mut sums = vec![0; enumeration.first_cells.clone().count()];
            for (dir, _) in &self.folders {
                let counts = counts::read(dir, enumeration)?.ok_or_else(|| changed(dir))?;
                counts::add_counts(&mut sums, &counts);
            }
            locked(writer).complete_with(sums)?;
        }
        Ok(())
    }
}

/// A case that was taken out of the experiment unfinished must not block the merge of the others.
fn given_up(shards: &[(PathBuf, Manifest)]) -> Result<BTreeSet<String>> {
    let labels: BTreeSet<&String> = shards.iter().flat_map(|(_, m)| &m.plan.set_aside).collect();
    let mut given_up = BTreeSet::new();
    for label in labels {
        for (dir, Manifest { plan, .. }) in shards {
            if !plan.set_aside.contains(label)
                || shortfall(dir, &plan.only(|l| l == label))?.is_some()
            {
                given_up.insert(label.clone());
                break;
            }
        }
    }
    Ok(given_up)
}

/// Why `plan` is no shard of the experiment that `model` is a shard of.
fn difference(plan: &Plan, model: &Plan) -> Option<String> {
    if plan.shard.of != model.shard.of {
        return Some(format!(
            "it is shard {}, not one of {}",
            plan.shard, model.shard.of
        ));
    }
    let work = |plan: &Plan| -> Vec<String> {
        let cases = plan
            .cases
            .iter()
            .map(|c| format!("{} trials of {}", c.trials, c.label));
        let mut work: Vec<_> = cases
            .chain(plan.enumerations.iter().map(|e| e.label.clone()))
            .collect();
        work.sort_unstable();
        work
    };
    let (has, wants) = (work(plan), work(model));
    let lone = |these: &[String], those: &[String]| {
        these
            .iter()
            .find(|item| those.binary_search(item).is_err())
            .cloned()
    };
    top_up::conflict(
        plan,
        &Plan {
            shard: plan.shard,
            ..model.clone()
        },
    )
    .or_else(|| lone(&has, &wants).map(|item| format!("only it has {item}")))
    .or_else(|| lone(&wants, &has).map(|item| format!("it lacks {item}")))
}

/// The first thing that `plan` asks for and the folder lacks.
pub(super) fn shortfall(dir: &Path, plan: &Plan) -> Result<Option<String>> {
    for case in &plan.cases {
        let rows = TrialFile::new(dir, plan, case).read_all(drop)?.rows;
        let wanted = plan.shard.share(case.trials);
        if rows < wanted {
            return Ok(Some(format!(
                "{} has {rows} of {wanted} trials",
                case.label
            )));
        }
    }
    for enumeration in &plan.enumerations {
        if counts::read(dir, enumeration)?.is_none() {
            return Ok(Some(format!("{} is not counted", enumeration.label)));
        }
    }
    Ok(None)
}

/// Rising numbers as `1-3,7`.
pub(crate) fn ranges(numbers: &[u64]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

fn changed(path: &Path) -> Error {
    let path = path.display();
    Error::Input(format!(
        "{path} changed during the merge; merge again once no run is using it"
    ))
}

/// One case's rows from all shards, in trial order. No file stays open, since there may be more
/// shards than a process can have files.
struct Interleaved {
    shards: Vec<(TrialFile, Position, VecDeque<Row>)>,
    next: u64,
}

impl Interleaved {
    fn new(files: impl Iterator<Item = TrialFile>) -> Self {
        let shards = files.map(|file| (file, Position::default(), VecDeque::new()));
        Self {
            shards: shards.collect(),
            next: 0,
        }
    }

    fn row(&mut self) -> Result<Row> {
        let of = self.shards.len() as u64;
        let (file, position, ahead) = &mut self.shards[(self.next % of) as usize];
        if ahead.is_empty() {
            let from = *position;
            let enough =
                |at: Position| at.rows > from.rows && at.offset - from.offset >= READ_AHEAD / of;
            *position = file.read(from, enough, |row| ahead.push_back(row))?;
        }
        self.next += 1;
        ahead.pop_front().ok_or_else(|| changed(&file.path))
    }

    fn copy(
        &mut self,
        trials: Range<u64>,
        write: &mut dyn FnMut(u64, &[Row]) -> Result<()>,
    ) -> Result<()> {
        while self.next < trials.start {
            self.row()?;
        }
        while self.next < trials.end {
            let (first, mut batch, mut numbers) = (self.next, Vec::new(), 0);
            while self.next < trials.end && numbers < BATCH {
                let row = self.row()?;
                numbers += 8 + row.solution.len();
                batch.push(row);
            }
            write(first, &batch)?;
        }
        Ok(())
    }
}
