//! The output of `table`: text, Markdown, LaTeX or CSV.

use super::latex::{self, Latex};
use super::markup::{Column, Line, Markdown, Markup, Plain};
use super::quality::wording::{budget, exactly, meaning_of_gap, objective, target};
use super::results::{TOO_FEW, mark};
use super::rounding::rounded;
use super::sheet;
use super::table::{WIDTH, left, right, wrapped};
use super::words::unit_of;
use crate::analysis::report::{Baseline, Cell, Pivot, VERSUS};
use crate::stats::{Estimate, number};

/// The sign for what may be amiss with a cell, its word in a CSV, and its meaning.
const REMARKS: [(&str, &str, &str); 8] = [
    (
        "‡",
        "faulty",
        "Has wrong or crashed trials, and is not ranked.",
    ),
    ("§", "unfinished", "Unfinished."),
    ("¶", "unchecked", "Its solutions were not checked."),
    (
        "°",
        "timed_apart",
        "Timed in another run than the case that it is held against.",
    ),
    (
        "#",
        "one_instance",
        "One instance makes half of its cost or more.",
    ),
    (
        "?",
        "no_value",
        "Has trials without a value, which count as the worst on their instance.",
    ),
    (
        "!",
        "overtime",
        "Worked on for over a tenth of its limit, and is not called best.",
    ),
    (
        "~",
        "unflushed",
        "Did not flush its output, so its values came late.",
    ),
];

/// Columns that do not fit go on in a further table.
pub(crate) fn text(pivot: &Pivot) -> String {
    let (columns, rows, names) = grid::<Plain>(pivot);
    let widths = Plain::fitting(&columns, rows.iter().cloned().map(Line::Row)).widths;
    let spaced = |widths: &[usize]| widths.iter().sum::<usize>() + Plain::GAP.len() * widths.len();
    let room = (WIDTH as usize + Plain::GAP.len()).saturating_sub(spaced(&widths[..names]));
    let (mut parts, mut first) = (Vec::new(), names);
    while first < columns.len() {
        let end = (first + 1..columns.len()).find(|&last| spaced(&widths[first..=last]) > room);
        let end = end.unwrap_or(columns.len());
        let is_filled = |row: &Vec<String>| row[first..end].iter().any(|cell| !cell.is_empty());
        let cases = rows.chunks(rows.len() / pivot.rows.len());
        let filled = cases.filter(|case| case.iter().any(is_filled)).flatten();
        let lines = filled.map(|row| Line::Row([&row[..names], &row[first..end]].concat()));
        let shown = [&columns[..names], &columns[first..end]].concat();
        parts.push(Plain::fitting(&shown, lines.clone()).table(&shown, lines));
        first = end;
    }
    parts.push(wrapped(&notes::<Plain>(pivot).join("\n")));
    parts.join("\n\n")
}

pub(crate) fn markdown(pivot: &Pivot) -> String {
    let (columns, rows, _) = grid::<Markdown>(pivot);
    let table = Markdown.table(&columns, rows.into_iter().map(Line::Row));
    table + "\n\n" + &notes::<Markdown>(pivot).join("\n")
}

pub(crate) fn latex(pivot: &Pivot) -> String {
    let (columns, rows, first_value) = grid::<Latex>(pivot);
    let cases = rows.chunks(rows.len() / pivot.rows.len());
    let table = latex::Table {
        columns,
        cases: cases.map(<[_]>::to_vec).collect(),
        keys: pivot.keys.len(),
        first_value,
        notes: notes::<Latex>(pivot),
    };
    table.written()
}

/// A row of the table is one line, with every digit.
pub(crate) fn csv(pivot: &Pivot) -> String {
    let mut header = pivot.keys.clone();
    for column in &pivot.columns {
        let named = |value| {
            ["", "_low", "_high", "_notes"]
                .map(|end| format!("{column} {value}{end}").trim_start().to_owned())
        };
        header.extend(pivot.values.iter().flat_map(named));
    }
    let rows = pivot.rows.iter().map(|(names, cells)| {
        let mut line = names.clone();
        for cell in cells {
            for value in 0..pivot.values.len() {
                let own = cell.as_ref().map(|cell| fields(cell, value));
                line.extend(own.unwrap_or_default());
            }
        }
        line
    });
    sheet::csv(header, rows)
}

fn fields(cell: &Cell, value: usize) -> [String; 4] {
    let (estimate, is_best) = cell.values[value];
    let remarks = REMARKS.map(|remark| remark.1).into_iter().zip(cell.remarks);
    let notes = [("best", is_best), ("too_few", estimate.too_few)]
        .into_iter()
        .chain(remarks);
    let notes: Vec<&str> = notes
        .filter_map(|(word, applies)| applies.then_some(word))
        .collect();
    let real = |x: Option<f64>| x.map(number).unwrap_or_default();
    [
        real(estimate.value),
        real(estimate.low),
        real(estimate.high),
        notes.join(" "),
    ]
}

/// The columns, the rows, and how many columns hold names. The values of a lone column stand side
/// by side, and those of several one under another.
fn grid<M: Markup>(pivot: &Pivot) -> (Vec<Column>, Vec<Vec<String>>, usize) {
    let texts = |names: &[String]| Vec::from_iter(names.iter().map(|name| M::text(name)));
    let shown = |cell: &Option<Cell>, value: usize| match cell {
        Some(cell) => self::cell::<M>(cell, value, pivot),
        None => String::new(),
    };
    let mut columns = Vec::from_iter(texts(&pivot.keys).into_iter().map(left));
    let (values, mut rows) = (0..pivot.values.len(), Vec::new());
    if let [column] = &pivot.columns[..] {
        let heading = |value| right(M::text(format!("{column} {value}").trim_start()));
        columns.extend(pivot.values.iter().map(heading));
        for (names, cells) in &pivot.rows {
            let cells = values.clone().map(|value| shown(&cells[0], value));
            rows.push([texts(names), cells.collect()].concat());
        }
        return (columns, rows, pivot.keys.len());
    }
    columns.push(left("statistic"));
    columns.extend(texts(&pivot.columns).into_iter().map(right));
    for (names, cells) in &pivot.rows {
        for value in values.clone() {
            let names = match value {
                0 => texts(names),
                _ => vec![String::new(); names.len()],
            };
            let cells = cells.iter().map(|cell| shown(cell, value)).collect();
            rows.push([names, texts(&pivot.values[value..=value]), cells].concat());
        }
    }
    (columns, rows, pivot.keys.len() + 1)
}

/// Whether the statistic is a value of a metric that some trial reached. Those keep their digits.
fn is_reached(statistic: &str) -> bool {
    let (measure, end) = statistic.rsplit_once('_').unwrap_or_default();
    ["min", "p50", "max"].contains(&end) && !["tries", "steps", "seconds"].contains(&measure)
}

fn cell<M: Markup>(cell: &Cell, value: usize, pivot: &Pivot) -> String {
    let (estimate, is_best): (Estimate, bool) = cell.values[value];
    let name = &pivot.values[value];
    let is_gap = name == "gap" || name == "difference" && cell.is_over_instances;
    let (estimate, sign) = match is_gap && pivot.goal.relative_gaps == Some(true) {
        true => (estimate.map(|share| 100.0 * share), M::text("%")),
        false => (estimate, String::new()),
    };
    let mark = M::text(mark(&estimate));
    let emphasised = |value: String| if is_best { M::strong(&value) } else { value };
    let shown = match rounded(&estimate).map(|x| x.map(|x| M::number(&x) + &sign)) {
        [Some(value), Some(low), Some(high)] => {
            format!("{} ({low} to {high}{mark})", emphasised(value))
        }
        [Some(_), ..] if is_reached(name) => {
            M::number(&estimate.value.map(exactly).unwrap_or_default())
        }
        [Some(value), ..] => emphasised(value),
        [None, Some(low), _] => format!("over {low}{mark}"),
        [None, None, _] => "-".into(),
    };
    let signs = REMARKS
        .iter()
        .zip(cell.remarks)
        .filter(|sign| sign.1 && value == 0);
    shown + &signs.map(|sign| M::text(sign.0.0)).collect::<String>()
}

fn notes<M: Markup>(pivot: &Pivot) -> Vec<String> {
    let cells = || pivot.rows.iter().flat_map(|row| row.1.iter().flatten());
    let values = || cells().flat_map(|cell| &cell.values);
    let unit = unit_of(pivot.pricing);
    let mut notes = vec!["In brackets: 95% intervals.".to_owned()];
    if pivot.values.iter().any(|value| value == "cost") {
        if !cells().all(|cell| cell.is_over_instances) {
            notes[0] += &format!(" Cost is per solution, in {unit}.");
        }
        let mut pooled = cells().filter(|cell| cell.is_over_instances).peekable();
        if pooled.peek().is_some() {
            let is_par2 = pooled.all(|cell| cell.is_par2);
            let cost = if is_par2 { "PAR-2" } else { "penalised" };
            notes[0] += &format!(" Over instances, cost is {cost}, in {unit}.");
        }
    }
    let goal = &pivot.goal;
    notes.extend(target(goal));
    if goal.at.is_some() {
        let budget = budget(goal, pivot.pricing.unit);
        notes.push(format!(
            "A trial's {} is its best{budget}.",
            objective(goal)
        ));
    }
    if pivot.values.iter().any(|value| value == "gap") {
        notes.push(meaning_of_gap(goal));
    }
    if pivot.values.iter().any(|value| VERSUS.contains(&&**value)) {
        let other = match &pivot.baseline {
            Some(Baseline::Case(label)) => label.clone(),
            Some(Baseline::Source(folder)) => format!("the same case in {folder}"),
            None if goal.ranking().is_some() => "the best".to_owned(),
            None => "the cheapest".to_owned(),
        };
        notes.push(match goal.ranking() {
            Some(_) => format!(
                "Against {other}. A difference above 0 is worse, and the intervals hold together."
            ),
            None => format!("Against {other}, in {unit}. The factors' intervals hold together."),
        });
    }
    if values().any(|value| value.1) {
        notes.push(format!(
            "{} the {} of its column, problem and size, told apart from all the others.",
            M::STRONG,
            goal.ranking().map_or("lowest", |_| "best")
        ));
    }
    if values().any(|value| value.0.too_few) {
        notes.push(format!(
            "{TOO_FEW} Too few trials or instances to be sure of the 95%."
        ));
    }
    for (at, (sign, _, meaning)) in REMARKS.into_iter().enumerate() {
        if cells().any(|cell| cell.remarks[at]) {
            notes.push(format!("{sign} {meaning}"));
        }
    }
    notes.iter().map(|note| M::text(note)).collect()
}
