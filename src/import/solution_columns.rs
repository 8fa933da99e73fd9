//! The columns of a table that hold solutions: one of lists, or one for each cell.

use std::collections::HashMap;

use super::layout::{Layout, NONE};
use super::names::{has, is_among, key};
use super::notes::{listed, quote};
use super::table::Table;
use super::text::Text;
use crate::algorithm::Form;
use crate::algorithm::printed::{Piece, pieces};
use crate::error::Result;
use crate::text::count::is_number;

/// The file's layout, if it is a table of solutions, and its columns of lists.
pub(super) fn layout(text: &Text, form: Form) -> Option<(Layout, Vec<usize>)> {
    // Grids of numbers under a line of words can look like a table that is ambiguous.
    let with = |wanted: &dyn Fn(&str) -> bool| {
        let layout = Layout::with_column(text, wanted).ok()??;
        let lists = lists(&layout, form);
        (layout.separator != NONE).then_some((layout, lists))
    };
    let has_more = |names: &[String]| (4..names.len()).contains(&series(names).len());
    with(&|name| is_among(&key(name), "c1 solution lasttrysteps")).or_else(|| {
        with(&|name| has(name, "board square solution state queens") || key(name).ends_with('1'))
            .filter(|(layout, lists)| !lists.is_empty() || has_more(&layout.names))
    })
}

fn lists(layout: &Layout, form: Form) -> Vec<usize> {
    let is_list = |cell: &String| {
        !is_number(cell)
            && matches!(
                pieces(cell, form).0[..],
                [Piece::List(_)] | [Piece::Row(_), _, ..]
            )
    };
    let rows = layout
        .first
        .iter()
        .take(20)
        .filter(|row| row.len() == layout.names.len());
    Vec::from_iter((0..layout.names.len()).filter(|&at| rows.clone().any(|row| is_list(&row[at]))))
}

/// The longest run of names like `c1`, `c2`, ..., from 0 or from 1.
fn series(names: &[String]) -> Vec<usize> {
    let keys = Vec::from_iter(names.iter().map(|name| key(name)));
    let places: HashMap<&String, usize> = keys.iter().zip(0..).collect();
    let stems = keys.iter().filter_map(|key| key.strip_suffix('1'));
    let all = stems
        .filter(|stem| stem.ends_with(char::is_alphabetic))
        .map(|stem| {
            let place = |number: usize| places.get(&format!("{stem}{number}")).copied();
            Vec::from_iter(place(0).into_iter().chain((1..).map_while(place)))
        });
    all.max_by_key(Vec::len).unwrap_or_default()
}

pub(super) fn columns(table: &mut Table<'_>, lists: &[usize]) -> Result<Vec<usize>> {
    let (series, is_ours) = (series(&table.names), table.column("c1")?.is_some());
    let names = listed(lists.iter().map(|&at| &table.names[at]));
    let (taken, columns) = match (table.column("solution")?, lists) {
        _ if is_ours => return Ok(series),
        (Some(at), _) if lists.is_empty() || lists.contains(&at) => return Ok(vec![at]),
        (_, &[only]) => (names, vec![only]),
        (_, []) if series.len() > 3 => {
            let [first, last] = [0, series.len() - 1].map(|at| quote(&table.names[series[at]]));
            (format!("{first} to {last}"), series)
        }
        (_, []) => {
            return Err(
                table.error("these trials have no solution column; run them with --solutions")
            );
        }
        _ => {
            return Err(table.error(format_args!(
                "each of {names} could hold the solutions; choose one with --column"
            )));
        }
    };
    table.notes.reading.push(format!(
        "took {taken} for the solutions; left out the other columns"
    ));
    Ok(columns)
}
