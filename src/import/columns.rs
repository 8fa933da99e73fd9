//! Which of a table's columns holds what, by the flags, the names and the first rows.

use super::cases::Cases;
use super::names::{Counted, key};
use super::notes::{listed, quote};
use super::outcomes::Outcomes;
use super::selection::Selection;
use super::table::Table;
use crate::error::Result;
use crate::text::count::{self, NoCount, is_number};

#[derive(Default)]
pub(super) struct ColumnRoles {
    /// The column of each kind of count, in the order of [`Counted::ALL`].
    pub(super) counts: [Option<usize>; 3],
    pub(super) last_try_steps: Option<usize>,
    pub(super) seconds: Option<usize>,
    pub(super) evaluations: Option<usize>,
    pub(super) metric: Option<usize>,
    pub(super) objective: Option<usize>,
    /// The columns of the seed and of the trial's number.
    pub(super) identity: Option<(usize, usize)>,
    pub(super) outcomes: Outcomes,
    pub(super) cases: Cases,
    /// Whether lasvegas wrote the file. Then no note is needed, and an empty count is unknown.
    pub(super) is_ours: bool,
}

impl ColumnRoles {
    pub(super) fn of(table: &mut Table<'_>, selection: &Selection) -> Result<Self> {
        let is_there = |name: &str| table.names.iter().any(|other| key(other) == key(name));
        if is_there("mean_tries") && selection.column.is_none() {
            return Err(table.error("this is a summary; name the files under trials/ instead"));
        }
        let mut columns = Self {
            is_ours: ["case", "outcome", "last_try_steps"]
                .into_iter()
                .all(is_there),
            ..Self::default()
        };
        // Two columns of one of these names are both left out.
        let only = |name| table.column(name).ok().flatten();
        columns.identity = only("seed").zip(only("trial"));
        if !selection.one_count {
            (columns.last_try_steps, columns.evaluations) =
                (only("last_try_steps"), only("evaluations"));
            columns.metric = selection.metric.as_deref().and_then(only);
            columns.seconds = match &selection.seconds {
                Some(name) if !columns.is_ours => Some(table.named(name, "--seconds")?),
                _ => only("seconds"),
            };
        }
        if let Some(name) = &selection.objective {
            columns.objective = Some(table.named(name, "--minimize or --maximize")?);
        }
        columns.find_counts(table, selection)?;
        columns.last_try_steps =
            columns.counts[Counted::Steps as usize].and(columns.last_try_steps);
        columns.cases = Cases::of(table, selection, &columns.others(table), columns.is_ours)?;
        let limited = columns
            .first_count()
            .and_then(|(counted, at)| selection.is_only_limit[counted as usize].then_some(at));
        let flag = selection.outcome.as_deref();
        columns.outcomes = Outcomes::of(table, flag, &columns.others(table), limited)?;
        if !columns.is_ours {
            columns.tell(table, selection);
        }
        Ok(columns)
    }

    /// The first kind of count that has a column, and that column. A table of costs may have none.
    pub(super) fn first_count(&self) -> Option<(Counted, usize)> {
        let mut kinds = Counted::ALL.into_iter().zip(self.counts);
        kinds.find_map(|(kind, at)| Some((kind, at?)))
    }

    fn others(&self, table: &Table<'_>) -> Vec<usize> {
        let single = [
            self.outcomes.column,
            self.last_try_steps,
            self.seconds,
            self.evaluations,
            self.metric,
            self.objective,
        ];
        let used = self.counts.iter().chain(&single).flatten();
        let used: Vec<&usize> = used.chain(&self.cases.naming).collect();
        Vec::from_iter((0..table.names.len()).filter(|at| !used.contains(&at)))
    }

    fn find_counts(&mut self, table: &mut Table<'_>, selection: &Selection) -> Result<()> {
        let suggested = selection.column.as_deref().and_then(Counted::suggested_by);
        let counted = selection.counted.or(suggested);
        let mut first = match &selection.column {
            Some(_) if table.names == [""] && suggested.is_some() => Some((0, counted)),
            Some(name) => Some((table.named(name, "--column")?, counted)),
            None => None,
        };
        let kinds = Counted::ALL.into_iter();
        for kind in kinds.filter(|&kind| counted.is_none_or(|counted| counted == kind)) {
            // A program of which we ran trials may have told only its steps.
            let is_told = |&at: &usize| !self.is_ours || table.first(at).any(is_number);
            if first.is_none() {
                first = counting(table, kind)?
                    .filter(is_told)
                    .map(|at| (at, Some(kind)));
            }
        }
        let (column, kind) = match first {
            Some(first) => first,
            None if self.is_ours => (table.named("tries", "--column")?, None),
            None if counted.is_none()
                && self.seconds.or(self.metric).or(self.objective).is_some() =>
            {
                return Ok(());
            }
            None => {
                let remedy = if selection.one_count {
                    "choose one with --column"
                } else {
                    "choose one with --column, or one of seconds with --seconds COLUMN"
                };
                let wanted = counted.map_or("tries, restarts or steps", Counted::name);
                let only = table.only_column(wanted, remedy)?;
                (only, counted.or(Counted::suggested_by(&table.names[only])))
            }
        };
        let kind = kind.unwrap_or(Counted::Tries);
        let is_chosen = selection.column.is_some() || selection.counted.is_some();
        for other in Counted::ALL.into_iter().filter(|_| !selection.one_count) {
            self.counts[other as usize] = match counting(table, other) {
                found if !is_chosen => found?,
                // Tries and restarts tell the same, and the user has chosen between them.
                Ok(found) if (kind == Counted::Steps) != (other == Counted::Steps) => found,
                _ => None,
            }
            .filter(|&at| at != column);
        }
        self.counts[kind as usize] = Some(column);
        Ok(())
    }

    /// Says what was taken for what and what was left out, unless the names said it all.
    fn tell(&self, table: &mut Table<'_>, selection: &Selection) {
        let mut others = self.others(table);
        others.retain(|&at| !table.names[at].is_empty() && !table.numberings.contains(&at));
        let counts = self.counts.into_iter().zip(Counted::ALL.map(Counted::name));
        let naming = self.cases.naming.iter().map(|&at| (Some(at), "case"));
        let roles = counts
            .chain([(self.seconds, "seconds"), (self.outcomes.column, "outcome")])
            .chain(naming);
        let taken = roles.filter_map(|(at, role)| match &*table.names[at?] {
            "" => Some(format!("each number for the {role}")),
            name if key(name) == role => None,
            name => Some(format!("{} for the {role}", quote(name))),
        });
        let mut taken = Vec::from_iter(taken);
        if self.outcomes.column.is_none() && !others.is_empty() {
            taken.push("every trial for solved".into());
        }
        let left = listed(others.iter().map(|&at| &table.names[at]));
        for (verb, what) in [("took", taken.join(", ")), ("left out", left)] {
            if !what.is_empty() {
                table.notes.reading.push(format!("{verb} {what}"));
            }
        }
        if !selection.by.is_empty() {
            return;
        }
        for at in others {
            let ((values, rows), cells) = (table.variety(at), Vec::from_iter(table.first(at)));
            let is_in_blocks =
                cells.chunk_by(PartialEq::eq).count() == values && 3 * values <= rows;
            let are_words = !cells.into_iter().any(is_number);
            if values > 1 && (is_in_blocks || are_words && 2 * values <= rows) {
                let kind = "has several values, whose rows were pooled; --by with its name keeps them apart";
                table.notes.add(table.line, &table.names[at], kind);
            }
        }
    }
}

/// The column of that name, or else the only one whose name and cells suggest it. `Attempt` is as
/// likely to head the rows' numbers, so those suggest nothing.
fn counting(table: &Table<'_>, kind: Counted) -> Result<Option<usize>> {
    if let Some(column) = table.column(kind.name())? {
        return Ok(Some(column));
    }
    let is_count = |cell: &str| {
        let count = count::parse(cell, table.thousands);
        !matches!(count, Err(NoCount::NotANumber | NoCount::NotWhole))
    };
    let mut found = (0..table.names.len()).filter(|&at| {
        Counted::suggested_by(&table.names[at]) == Some(kind)
            && !table.numberings.contains(&at)
            && table.first(at).any(is_count)
    });
    match (found.next(), found.next()) {
        (Some(a), Some(b)) => Err(table.error(format_args!(
            "both {} and {} could hold the {}; choose one with --column",
            quote(&table.names[a]),
            quote(&table.names[b]),
            kind.name()
        ))),
        (only, _) => Ok(only),
    }
}
