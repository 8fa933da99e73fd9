//! The folders of one export. Every row is checked before the first is written, so a damaged
//! folder gives an error and no half of a table.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use csv::ByteRecord;

use crate::error::{At, Error, Result};
use crate::experiment::{CasePlan, Plan};
use crate::runner::Listener;
use crate::store::{Results, TrialFile};
use crate::text::grouped;

pub(crate) struct Folders(Vec<Folder>);

struct Folder {
    dir: PathBuf,
    plan: Plan,
    /// For each case of the plan, its rows before the first gap: those that `report` counts.
    rows: Vec<u64>,
}

/// One case of one folder.
pub(super) struct HeldCase<'a> {
    pub(super) dir: &'a Path,
    pub(super) plan: &'a Plan,
    pub(super) case: &'a CasePlan,
    /// The number of rows to export. A run may be adding more to the file.
    rows: u64,
}

impl Folders {
    /// A folder that is named twice is read once.
    pub(crate) fn read(dirs: &[PathBuf], listener: &mut dyn Listener) -> Result<Self> {
        let (mut folders, mut seen) = (Vec::new(), HashSet::new());
        for dir in dirs {
            if !seen.insert(dir.canonicalize().unwrap_or_else(|_| dir.clone())) {
                continue;
            }
            let Results {
                plan, summaries, ..
            } = Results::read(dir)?;
            let rows = Vec::from_iter(summaries.iter().map(|summary| summary.trials));
            let lacking = (plan.cases.iter().zip(&rows))
                .map(|(case, &rows)| plan.shard.share(case.trials).saturating_sub(rows));
            if let lacking @ 1.. = lacking.sum() {
                let (dir, lacking) = (dir.display(), grouped(lacking));
                listener.warn(format!(
                    "{dir} is unfinished: it lacks {lacking} of its trials"
                ));
            }
            folders.push(Folder {
                // Without the slash that a shell's completion adds.
                dir: dir.components().collect(),
                plan,
                rows,
            });
        }
        Ok(Self(folders))
    }

    pub(super) fn without_curves(&self) -> impl Iterator<Item = &Path> {
        let folders = self.0.iter().filter(|it| it.plan.columns.curve.is_none());
        folders.map(|folder| &*folder.dir)
    }

    pub(super) fn plans(&self) -> impl Iterator<Item = &Plan> {
        self.0.iter().map(|folder| &folder.plan)
    }

    /// The cases that have rows, in the order of the folders and of their summaries.
    pub(super) fn cases(&self) -> impl Iterator<Item = HeldCase<'_>> {
        let all = self.0.iter().flat_map(|Folder { dir, plan, rows }| {
            (plan.cases.iter().zip(rows)).map(move |(case, &rows)| HeldCase {
                dir,
                plan,
                case,
                rows,
            })
        });
        all.filter(|held| held.rows > 0)
    }
}

impl HeldCase<'_> {
    /// Visits each trial's number, and its cells in these columns. One that the folder lacks is
    /// empty. The cells are text as the folder has it, so a number keeps its digits.
    pub(super) fn each_row(
        &self,
        columns: &[String],
        mut visit: impl FnMut(u64, Cells<'_>) -> Result<()>,
    ) -> Result<()> {
        let path = &TrialFile::new(self.dir, self.plan, self.case).path;
        let reader = csv::ReaderBuilder::new()
            .buffer_capacity(1 << 16)
            .from_path(path);
        let mut reader = reader.map_err(io::Error::from).at("read", path)?;
        let header = reader.headers().map_err(io::Error::from).at("read", path)?;
        let place = |column: &String| header.iter().position(|name| name == column);
        let places = Vec::from_iter(columns.iter().map(place));

        let mut row = ByteRecord::new();
        for index in 0..self.rows {
            let has_row = reader.read_byte_record(&mut row);
            if !has_row.map_err(io::Error::from).at("read", path)? {
                return Err(Error::Input(format!(
                    "{} was cut short during the export; export again once no run is using it",
                    path.display()
                )));
            }
            let (row, places) = (&row, &places[..]);
            visit(self.plan.shard.number(index), Cells { row, places })?;
        }
        Ok(())
    }
}

/// The cells of one row in the columns that were asked for.
pub(super) struct Cells<'a> {
    row: &'a ByteRecord,
    places: &'a [Option<usize>],
}

impl<'a> Cells<'a> {
    /// `column` is an index into the columns that were asked for.
    pub(super) fn get(&self, column: usize) -> &'a [u8] {
        self.places[column].map_or(&[], |place| &self.row[place])
    }
}
