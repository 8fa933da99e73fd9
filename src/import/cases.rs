//! The columns that name a row's case, and the cases that they name.

use std::collections::HashMap;

use super::names::{has, is_among, is_measure, key};
use super::selection::Selection;
use super::table::Table;
use crate::error::Result;
use crate::text::count::{self, is_number};
use crate::text::printable;

/// The names that say beyond doubt what a column holds.
const STATED: &str = "case algorithm n";
/// More values than this are groups only if they come often. Otherwise they identify or measure rows.
const FEW: usize = 10;

#[derive(Default)]
pub(super) struct Cases {
    /// The columns whose cells make up a label.
    pub(super) naming: Vec<usize>,
    /// The columns that would name the case, had the first rows shown more than one value.
    watched: Vec<usize>,
    /// The column of instances. It is also in `naming`.
    instance: Option<usize>,
    /// The cases' labels, in the order of their first rows.
    pub(super) labels: Vec<String>,
    /// Our own labels may differ in letter case alone.
    keeps_case: bool,
    by_label: HashMap<String, usize>,
    by_cells: HashMap<Vec<(usize, Vec<u8>)>, usize>,
    /// The last row's cell in each naming or watched column, and the index of its case.
    cells: Vec<(usize, Vec<u8>)>,
    last: Option<usize>,
}

fn is_size(name: &str) -> bool {
    let sizes = "n size boardsize problemsize order queens nqueens numqueens";
    is_among(&key(name), sizes)
}

impl Cases {
    /// Finds the naming columns: those of `--by`, or else likely ones among the `free` columns.
    pub(super) fn of(
        table: &Table<'_>,
        selection: &Selection,
        free: &[usize],
        is_ours: bool,
    ) -> Result<Self> {
        let mut cases = Self {
            keeps_case: is_ours,
            ..Self::default()
        };
        for names in selection.by.iter().filter(|name| !table.is_none(name)) {
            // A column's own name may have a comma.
            let is_one = table.column(names)?.is_some();
            for name in names.split(|c| c == ',' && !is_one) {
                cases.naming.push(table.named(name, "--by")?);
            }
        }
        if selection.by.is_empty() {
            cases.suggest(table, selection.one_count, free)?;
        }
        if selection.objective.is_some() {
            cases.instance = table.column("instance")?;
            cases.naming.retain(|&at| Some(at) != cases.instance);
            cases.naming.extend(cases.instance);
        }
        let columns = cases.naming.iter().chain(&cases.watched);
        cases.cells = columns.map(|&at| (at, Vec::new())).collect();
        Ok(cases)
    }

    fn suggest(&mut self, table: &Table<'_>, one_count: bool, free: &[usize]) -> Result<()> {
        let name = |at: usize| key(&table.names[at]);
        let is_method = |&&at: &&usize| {
            let words = "algo method solver strategy variant heuristic approach policy";
            let are_names = !is_measure(&table.names[at]) && !table.first(at).any(is_number);
            name(at) == "algorithm" || has(&table.names[at], words) && are_names
        };
        let sizes = free.iter().filter(|&&at| is_size(&table.names[at]));
        let found = free.iter().filter(is_method).chain(sizes).copied();
        for at in (table.column("case")?).map_or_else(|| found.collect(), |case| vec![case]) {
            let (values, rows) = table.variety(at);
            // Two batches of one sample have each of their rows' names twice.
            let often = 2 + usize::from(one_count);
            let are_groups =
                (2..rows).contains(&values) && (values <= FEW || often * values <= rows);
            let is_stated = is_among(&name(at), STATED) && !one_count;
            let is_numbering =
                table.numberings.contains(&at) && matches!(table.first(at).next(), Some("0" | "1"));
            if (is_stated || are_groups) && !is_numbering || values == 1 && one_count {
                self.naming.push(at);
            } else if values == 1 {
                self.watched.push(at);
            }
        }
        if self.naming.iter().any(|&at| !is_among(&name(at), STATED)) {
            self.naming.append(&mut self.watched);
            self.naming.sort_by_key(|&at| is_size(&table.names[at]));
        }
        Ok(())
    }

    /// The place of this row's case among the labels.
    #[inline]
    pub(super) fn place(&mut self, table: &Table<'_>, selection: &Selection) -> Result<usize> {
        match self.last {
            Some(last) if self.cells.iter().all(|(at, cell)| cell == table.bytes(*at)) => Ok(last),
            _ => self.find(table, selection),
        }
    }

    fn find(&mut self, table: &Table<'_>, selection: &Selection) -> Result<usize> {
        for (at, cell) in &mut self.cells {
            table.bytes(*at).clone_into(cell);
        }
        if let Some(&place) = self.by_cells.get(&self.cells) {
            return Ok(*self.last.insert(place));
        }
        let label = self.label(table, selection)?;
        let spelling = if self.keeps_case {
            label.clone()
        } else {
            label.to_lowercase()
        };
        let place = *self.by_label.entry(spelling).or_insert(self.labels.len());
        if place == self.labels.len() {
            self.labels.push(label);
        }
        self.by_cells.insert(self.cells.clone(), place);
        Ok(*self.last.insert(place))
    }

    fn label(&self, table: &Table<'_>, selection: &Selection) -> Result<String> {
        let has_changed = |&&at: &&usize| {
            let first = table.first(at).next().unwrap_or_default();
            !table.bytes(at).is_empty() && table.text(at).to_lowercase() != first.to_lowercase()
        };
        if let Some(&at) = self.watched.iter().find(has_changed) {
            let cause = "differs from the rows above; keep them apart with --by, or add --by none";
            return Err(table.cell_error(at, cause));
        }
        let is_alone = selection.one_count && selection.by.len() == 1 && self.naming.len() == 1;
        let mut parts = Vec::<String>::new();
        for &at in &self.naming {
            let (name, text) = (printable(&table.names[at]), printable(&table.text(at)));
            let is_needed =
                !selection.by.is_empty() || !selection.one_count && key(&name) == "case";
            match count::parse(&text, table.thousands) {
                _ if text.is_empty() && is_needed && !is_size(&name) => {
                    return Err(table.cell_error(at, "is empty; name the group in every row"));
                }
                _ if text.is_empty() => {}
                _ if Some(at) == self.instance => match parts.first() {
                    Some(label) if label.contains("+instance=") => {}
                    Some(_) => parts.push(format!("instance={}", text.replace('+', "_"))),
                    None => parts.push(format!("+instance={}", text.replace('+', "_"))),
                },
                Ok(n) if is_size(&name) && !is_alone => parts.push(format!("n={}", n.value)),
                _ if is_number(&text) && !is_alone && key(&name) != "case" => {
                    parts.push(format!("{name}={text}"))
                }
                _ => parts.push(text),
            }
        }
        Ok(parts.join("+"))
    }
}
