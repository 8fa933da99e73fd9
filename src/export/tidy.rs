//! What the tables of trials and of curves share: the columns that name a trial, and the writer.

use std::collections::{BTreeSet, HashSet};
use std::io::{BufWriter, Write};

use super::folders::{Folders, HeldCase};
use crate::algorithm::{Columns, Limits};
use crate::error::{Error, Result};
use crate::experiment::{Plan, label};
use crate::program::seed_of;
use crate::random::Key;
use crate::text::spreadsheet_safe;

/// The columns of a folder's CSVs that tell how a trial went, in any of the folders. A curve
/// is no single value, and has a table of its own.
pub(super) fn measured_columns(folders: &Folders) -> Vec<String> {
    let mut all = Columns::default();
    for columns in folders.plans().map(|plan| &plan.columns) {
        all.seconds |= columns.seconds;
        all.usage |= columns.usage;
        all.solution |= columns.solution;
        for metric in &columns.metrics {
            if all.metric(metric).is_none() {
                all.metrics.push(metric.clone());
            }
        }
    }
    all.names()
}

/// Anybody's text as a cell of a CSV, which no spreadsheet takes for a formula.
pub(super) fn text_cell(text: &str) -> String {
    match spreadsheet_safe(text) {
        safe if safe.contains([',', '"', '\n', '\r']) => {
            format!("\"{}\"", safe.replace('"', "\"\""))
        }
        safe => safe,
    }
}

/// A CSV whose rows start with the columns that name a trial. Most cells are the same in all rows
/// of a case, so they are quoted once and not by a CSV writer, which would take a third of the time.
pub(super) struct TidyTable<W: Write> {
    out: BufWriter<W>,
    /// The names of the parameters of every case in every folder.
    parameters: BTreeSet<String>,
    /// The cells that name the present case, and a comma after each.
    case_cells: String,
    /// What the seeds of the present case follow from, if it is a program's.
    program_key: Option<Key>,
    line: Vec<u8>,
}

impl<W: Write> TidyTable<W> {
    /// Writes the header. After the columns that name a trial come `last_columns`.
    ///
    /// Where names clash, a column of the folders' CSVs keeps its name. A parameter comes next,
    /// and a column that only an export has comes last. The loser gets a trailing `_`.
    pub(super) fn new(folders: &Folders, last_columns: &[String], out: W) -> Result<Self> {
        let parameters: BTreeSet<&str> = folders.plans().flat_map(Plan::parameters).collect();

        let measured = measured_columns(folders);
        let mut taken = HashSet::from(Columns::IDENTITY.map(String::from));
        taken.extend(measured.iter().cloned());
        let mut unique = |name: &str| {
            let mut name = name.to_owned();
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            name
        };
        let parameter_names = Vec::from_iter(parameters.iter().map(|name| unique(name)));
        let mut ours = |name: &str| match Columns::IDENTITY.contains(&name) {
            true => name.to_owned(),
            false => unique(name),
        };
        let first = ["source", "case", "algorithm", "problem", "n", "instance"];
        let mut header = Vec::from(first.map(&mut ours));
        header.extend(Limits::PARAMS.iter().map(|limit| ours(limit.name)));
        header.extend(parameter_names);
        header.extend(["seed", "trial", "program_seed"].map(&mut ours));
        header.extend(
            last_columns
                .iter()
                .map(|name| match measured.contains(name) {
                    true => name.clone(),
                    false => ours(name),
                }),
        );

        let header = Vec::from_iter(header.iter().map(|name| text_cell(name)));
        let mut out = BufWriter::with_capacity(1 << 18, out);
        writeln!(out, "{}", header.join(",")).map_err(Error::Output)?;
        Ok(Self {
            out,
            parameters: parameters.into_iter().map(String::from).collect(),
            case_cells: String::new(),
            program_key: None,
            line: Vec::new(),
        })
    }

    /// The rows that follow are this case's.
    pub(super) fn start_case(&mut self, held: &HeldCase<'_>) {
        let (case, program) = (held.case, held.case.program.as_ref());
        let mut cells = vec![
            Some(held.dir.to_string_lossy().into_owned()),
            Some(case.label.clone()),
            Some(case.algorithm.clone()),
            case.problem.clone(),
            case.n.map(|n| n.to_string()),
            case.instance().map(String::from),
        ];
        cells.extend(case.limits.texts().map(|(_, value)| value));
        let settings = self.parameters.iter().map(|name| case.setting(name));
        cells.extend(settings.map(|setting| setting.map(ToString::to_string)));
        cells.push(Some(held.plan.seed.to_string()));
        let cells = cells.into_iter().map(Option::unwrap_or_default);
        self.case_cells = cells.map(|cell| text_cell(&cell) + ",").collect();
        // Limits only cut a trial short, so they have no part in its seed.
        let identity = label::without(&case.label, &case.limits.texts().map(|(key, _)| key));
        self.program_key = program.map(|_| Key::new(held.plan.seed, &identity));
    }

    /// A row of the trial with this number. Free text in `last_cells` must be a [`text_cell`].
    pub(super) fn write(
        &mut self,
        trial: u64,
        last_cells: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<()> {
        let (line, mut digits) = (&mut self.line, itoa::Buffer::new());
        line.clear();
        line.extend_from_slice(self.case_cells.as_bytes());
        line.extend_from_slice(digits.format(trial).as_bytes());
        line.push(b',');
        if let Some(key) = self.program_key {
            line.extend_from_slice(digits.format(seed_of(key, trial)).as_bytes());
        }
        for cell in last_cells {
            line.push(b',');
            line.extend_from_slice(cell.as_ref());
        }
        line.push(b'\n');
        self.out.write_all(line).map_err(Error::Output)
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.out.flush().map_err(Error::Output)
    }
}
