//! Whether a plan may run in a folder, and what has to go from the folder first.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::files::{self, ENUMERATIONS, JOURNAL, LOGS, MANIFEST, TRIALS};
use super::manifest::{self, Found};
use super::{Lock, Manifest, TrialFile, letter_case, outputs, remains, shards, top_up};
use crate::error::{Error, Result};
use crate::experiment::Plan;

/// What becomes of a folder's contents.
#[derive(Default)]
pub(super) struct Admission {
    /// What it holds. With `force`, that is among what is obsolete.
    pub(super) held: Option<Manifest>,
    pub(super) obsolete: Vec<PathBuf>,
}

impl Admission {
    /// Decides what running `plan` in `dir` would remove. It changes no file.
    pub(super) fn of(dir: &Path, plan: &Plan, force: bool) -> Result<Self> {
        let mut admission = if force {
            Self::afresh(dir)?
        } else {
            Self::going_on(dir, plan)?
        };
        let kept = admission.held.as_ref().filter(|_| !force);
        letter_case::check(dir, plan, kept.map(|kept| &kept.plan))?;
        let held = admission
            .held
            .iter()
            .flat_map(|held| manifest::files_of(dir, &held.plan));
        let ours: HashSet<PathBuf> = held.chain(admission.obsolete.iter().cloned()).collect();
        let is_obsolete = letter_case::is_among(dir, &admission.obsolete);
        let is_foreign = |path: &PathBuf| {
            !ours.contains(path) && path.symlink_metadata().is_ok() && !is_obsolete(path)
        };
        // Only the lock is in a new folder, and a sweep has very many files to look for.
        let is_used = fs::read_dir(dir).is_ok_and(|mut found| {
            found
                .nth(usize::from(dir.join(Lock::NAME).exists()))
                .is_some()
        });
        let mut files = manifest::files_of(dir, plan).take_while(|_| is_used);
        if let Some(path) = files.find(is_foreign) {
            return Err(Error::Input(format!(
                "{} is in the way, and no run in this folder wrote it; move it, or choose another --out",
                path.display()
            )));
        }
        drop(is_obsolete);
        admission
            .obsolete
            .retain(|path| path.symlink_metadata().is_ok());
        Ok(admission)
    }

    fn afresh(dir: &Path) -> Result<Self> {
        let (mut obsolete, held): (Vec<PathBuf>, _) = match Manifest::look(dir)? {
            Found::Nothing => return Ok(Self::default()),
            Found::Sound(held) => (manifest::files_of(dir, &held.plan).collect(), Some(*held)),
            Found::Damaged(why) => match remains::files(dir) {
                ours if ours.is_empty() => return Err(manifest::damaged(dir, &why, false)),
                ours => (ours, None),
            },
        };
        // It goes last, so that a folder whose clearing is interrupted is still known to be ours.
        obsolete.push(dir.join(MANIFEST));
        Ok(Self { held, obsolete })
    }

    fn going_on(dir: &Path, plan: &Plan) -> Result<Self> {
        let Some(mut held) = Manifest::find(dir)? else {
            return Ok(Self::default());
        };
        // A program that has not made a row yet, as one that could not start, is free to change.
        let unstarted = unstarted_programs(dir, &held.plan, plan)?;
        let mut obsolete = Vec::new();
        if !unstarted.is_empty() {
            let rest = held.plan.only(|label| !unstarted.contains(label));
            if rest.cases.is_empty() && rest.enumerations.is_empty() {
                return Ok(Self {
                    held: None,
                    ..Self::afresh(dir)?
                });
            }
            obsolete.extend(manifest::data_of(
                dir,
                &held.plan.only(|label| unstarted.contains(label)),
            ));
            held.plan = rest;
        }
        match top_up::conflict(&held.plan, plan).or_else(|| top_up::changed_files(&held.plan, plan))
        {
            Some(conflict) => Err(Error::Input(format!(
                "{} holds another experiment: {conflict}; choose another --out, or use --force, which deletes all its results ({})",
                dir.display(),
                held.plan.contents()
            ))),
            None => Ok(Self {
                held: Some(held),
                obsolete,
            }),
        }
    }

    pub(super) fn remove_obsolete(&self, dir: &Path) -> Result<()> {
        self.obsolete
            .iter()
            .try_for_each(|path| files::remove(path))?;
        if self.obsolete.is_empty() {
            return Ok(());
        }
        outputs::tidy(dir);
        for folder in [TRIALS, ENUMERATIONS, JOURNAL, LOGS] {
            // This fails, as it should, if any file is left there.
            let _ = fs::remove_dir(dir.join(folder));
        }
        Ok(())
    }
}

/// The labels of programs' cases that have no row, and that `asked` does not have just as they are.
fn unstarted_programs(dir: &Path, held: &Plan, asked: &Plan) -> Result<HashSet<String>> {
    let programs = asked.programs_by_label();
    let is_same_run = (held.seed, &held.columns) == (asked.seed, &asked.columns);
    let mut unstarted = HashSet::new();
    for (case, program) in held.programs() {
        let is_asked = is_same_run && programs.get(&*case.label) == Some(&program);
        let has_journal = files::csv(dir, JOURNAL, &case.label).exists();
        if !(is_asked || has_journal || TrialFile::new(dir, held, case).has_rows()?) {
            unstarted.insert(case.label.clone());
        }
    }
    Ok(unstarted)
}

/// What the folder holds, if `plan` may run there. It changes no file.
pub(crate) fn admit(dir: &Path, plan: &Plan, force: bool) -> Result<Option<Manifest>> {
    Ok(Admission::of(dir, plan, force)?.held)
}

/// Whether the folder has all that `plan` asks for. It changes no file.
pub(crate) fn is_finished(dir: &Path, plan: &Plan) -> Result<bool> {
    let Some(Manifest { plan: held, .. }) = admit(dir, plan, false)? else {
        return Ok(false);
    };
    let asked = Plan {
        columns: held.columns.clone(),
        ..plan.clone()
    };
    Ok(top_up::union(&held, plan) == held && shards::shortfalls(dir, &asked)?.is_empty())
}

/// Removes the files that runs wrote in a folder, and no others.
pub(crate) fn clear(dir: &Path) -> Result<()> {
    let admission = Admission::afresh(dir)?;
    let _lock = (!admission.obsolete.is_empty())
        .then(|| Lock::take(dir))
        .transpose()?;
    admission.remove_obsolete(dir)
}
