//! What a folder's own files tell where run.json cannot be trusted, or disagrees with them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::counts;
use super::files::{self, CLAIMS, ENUMERATIONS, JOURNAL, SUMMARY, TRIALS};

/// The files that only a run can have written, judged by their names and first lines. None, if
/// the folder is not plainly a result folder.
pub(super) fn files(dir: &Path) -> Vec<PathBuf> {
    let start = |path: &Path| {
        let mut bytes = Vec::new();
        // What cannot be read is not known to be ours.
        let _ = File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into_owned()
    };
    let mut ours = Vec::new();
    for (folder, header) in [
        (TRIALS, "case,algorithm,n,seed,trial,outcome,tries,"),
        (ENUMERATIONS, counts::HEADER),
        (JOURNAL, ""),
    ] {
        for entry in fs::read_dir(dir.join(folder))
            .into_iter()
            .flatten()
            .flatten()
        {
            let (name, text) = (entry.file_name(), start(&entry.path()));
            let Some(label) = name.to_str().and_then(|name| name.strip_suffix(".csv")) else {
                continue;
            };
            // A copy under another name is somebody's own.
            let is_ours = match folder {
                TRIALS => text
                    .lines()
                    .nth(1)
                    .is_none_or(|row| row.split(',').next() == Some(label)),
                _ => label
                    .split_once("+n=")
                    .is_some_and(|(_, n)| n.parse::<u8>().is_ok()),
            };
            if is_ours && text.starts_with(header) {
                ours.extend([
                    entry.path(),
                    files::csv(dir, JOURNAL, label),
                    files::log(dir, label),
                ]);
            }
        }
    }
    let tables = [
        (SUMMARY, "case,algorithm,n,trials,solved,"),
        (CLAIMS, "case,statistic,reported,"),
    ];
    let tables = tables.map(|(name, header)| (dir.join(name), header));
    ours.extend(
        tables
            .into_iter()
            .filter_map(|(path, header)| start(&path).starts_with(header).then_some(path)),
    );
    ours
}

/// Each label of summary.csv, and whether it counts any trials. `None` if there is no summary.
pub(super) fn summarised(dir: &Path) -> Option<HashMap<String, bool>> {
    let records = csv::Reader::from_path(dir.join(SUMMARY))
        .ok()?
        .into_records()
        .flatten();
    let case = |row: csv::StringRecord| Some((row.get(0)?.to_owned(), row.get(3)? != "0"));
    Some(records.filter_map(case).collect())
}
