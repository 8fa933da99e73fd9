//! File systems that ignore letter case, where the cases `mode=a` and `mode=A` would share files.
//!
//! That is a property of a folder and not of a platform: Linux mounts such disks, and macOS and
//! Windows can be told to respect case. So the folder is asked, and only when the answer matters.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::files::{ENUMERATIONS, JOURNAL, LOGS, TRIALS};
use super::outputs::OUTPUT;
use crate::error::{Error, Result};
use crate::experiment::Plan;

/// Whether names that differ only in letter case are one file in the nearest folder that exists,
/// from `path` upward. A new folder takes that from its parent.
///
/// It makes an empty file there for a moment. Where that fails, no results can be written either.
pub(crate) fn ignores_letter_case(path: &Path) -> bool {
    let nearest = path.ancestors().find(|folder| folder.is_dir());
    let folder = nearest.unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    let probe = builder.prefix(".lasvegas-probe-").tempfile_in(folder);
    probe.is_ok_and(|probe| {
        let name = probe.path().file_name().unwrap_or_default();
        folder.join(name.to_ascii_uppercase()).exists()
    })
}

/// Tells whether a path in the result folder `dir` is one of `files` under another spelling.
pub(super) fn is_among(dir: &Path, files: &[PathBuf]) -> impl Fn(&Path) -> bool {
    let lowercase = |path: &Path| path.as_os_str().to_ascii_lowercase();
    // Few runs ever ask, and a sweep has very many files.
    let spellings = LazyCell::new(move || match is_ignored_in(dir) {
        true => files.iter().map(|file| lowercase(file)).collect(),
        false => HashSet::new(),
    });
    move |path| spellings.contains(&lowercase(path))
}

/// Whether any place for the files that are named after labels ignores letter case.
fn is_ignored_in(dir: &Path) -> bool {
    let folders = [TRIALS, ENUMERATIONS, JOURNAL, LOGS, OUTPUT].map(|folder| dir.join(folder));
    folders.iter().any(|folder| ignores_letter_case(folder))
}

/// Refuses a plan if one of its labels would share files with another, or with one that the folder
/// keeps from earlier runs.
pub(super) fn check(dir: &Path, asked: &Plan, kept: Option<&Plan>) -> Result<()> {
    let labels = kept.into_iter().chain([asked]).flat_map(Plan::labels);
    match alike(labels) {
        Some((first, second)) if is_ignored_in(dir) => Err(Error::Input(format!(
            "the file system of {} ignores letter case, so {first} and {second} would share one \
             file; make the two differ in more than letter case, or give each its own --out",
            dir.display()
        ))),
        _ => Ok(()),
    }
}

/// The first two labels that differ only in letter case. Labels are ASCII.
fn alike<'a>(labels: impl Iterator<Item = &'a str> + Clone) -> Option<(&'a str, &'a str)> {
    // One of the two has a capital. Most sweeps have none, and then the map stays empty.
    let has_capital = |label: &&str| label.bytes().any(|byte| byte.is_ascii_uppercase());
    let capitalised = labels.clone().filter(has_capital);
    let by_lowercase: HashMap<String, &str> = capitalised
        .map(|label| (label.to_ascii_lowercase(), label))
        .collect();
    let mut pairs =
        labels.filter_map(|label| Some((label, *by_lowercase.get(&label.to_ascii_lowercase())?)));
    pairs.find(|(label, other)| label != other)
}
