//! Cost or quality against n, a cutoff, or any other setting that is a number.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::chart::{Axis, COLOURS, Chart, Ink, Point, Series, Stroke, extent};
use super::palette::Palette;
use super::plotter::{cost_label, mark};
use super::quality;
use crate::analysis::report::{CaseReport, Entrant, Report};
use crate::experiment::label::without;
use crate::report::quality::wording::objective;
use crate::report::words::{in_source, shared_and_own};
use crate::stats::Estimate;
use crate::text::figure;

const POLICY: [&str; 3] = ["restart", "cutoff", "growth"];
/// The most lines on a sheet. It decides the names of files, so it does not change.
const SHEET: usize = 7;
/// The figure of all algorithms has every line if there are no more than this.
const ALL_LINES: usize = 12;

/// The entrants that differ only in one setting.
struct Line<'a> {
    /// Their label without it.
    label: String,
    /// The case of the first.
    case: &'a CaseReport,
    entrants: Vec<&'a Entrant>,
    points: Vec<Point>,
    /// The sum of their places in their rankings, each from 0 for the best to 1.
    places: f64,
}

/// Lines that share a figure.
type Sheet<'a> = Vec<&'a Line<'a>>;

impl Line<'_> {
    /// Only lines that agree in this can share an axis: the problem, and whether it has instances.
    fn field(&self) -> (&Option<String>, bool) {
        let is_paired = self.entrants[0].instances_solved.is_some();
        (&self.case.problem, is_paired)
    }
}

/// Each chart, and whether a page needs it. Those of all algorithms across n come first.
pub(super) fn charts(report: &Report, palette: &Palette) -> Vec<(Chart, bool)> {
    let entrants = report.overview.iter().flat_map(|contest| &contest.ranking);
    let by_label: HashMap<_, _> = entrants
        .map(|entrant| ((&entrant.source, entrant.case.clone()), entrant))
        .collect();
    let mut charts = Vec::new();
    for ((_, key), lines) in lines(report) {
        let sheets = sheets(key, &lines);
        let mut wholes = Vec::new();
        if key == "n" {
            wholes = of_all_algorithms(&lines, &sheets);
        }
        let mut parts = Vec::new();
        for sheet in &sheets {
            let first = sheet[0];
            let uncut = (&first.entrants[0].source, without(&first.label, &POLICY));
            let uncut = match by_label.get(&uncut) {
                Some(entrant) if key == "cutoff" => {
                    measure(report, entrant).and_then(|it| it.value)
                }
                _ => None,
            };
            // A sheet with several lines is worth a look if it is much plainer than the whole.
            let is_repeat = wholes.iter().any(|(whole, _)| {
                let is_in_whole =
                    |line: &&Line<'_>| whole.iter().any(|it| std::ptr::eq(*it, *line));
                sheet.iter().all(is_in_whole) && (sheet.len() == 1 || whole.len() <= COLOURS)
            });
            parts.push((chart(report, palette, key, sheet, uncut), !is_repeat));
        }
        for (whole, all) in wholes {
            let mut chart = chart(report, palette, key, &whole, None);
            if whole.len() < all {
                let shown = whole.len();
                chart.about +=
                    &format!(" ({shown} of {all} lines, the best of each algorithm first)");
            }
            if parts.iter().any(|part| part.0.name == chart.name) {
                chart.name += "+all";
            }
            charts.push((chart, true));
        }
        charts.append(&mut parts);
    }
    charts
}

/// An entrant's cost, or its value, or over instances its gap.
fn measure(report: &Report, entrant: &Entrant) -> Option<Estimate> {
    match (report.goal.ranking(), entrant.instances_solved) {
        (None, _) => entrant.cost,
        (Some(_), None) => entrant.merit.value,
        (Some(_), Some(_)) => Some(
            entrant
                .merit
                .gap?
                .map(|gap| gap * quality::gap_scale(report)),
        ),
    }
}

/// The lines of each setting, with n first. A line may have only one point.
fn lines(report: &Report) -> BTreeMap<(bool, &str), Vec<Line<'_>>> {
    let mut entrants = Vec::new();
    for contest in &report.overview {
        let last = (contest.ranking.len() - 1).max(1) as f64;
        let ranked = contest.ranking.iter().enumerate();
        entrants.extend(ranked.map(|(at, entrant)| (entrant, at as f64 / last)));
    }
    entrants.sort_by_key(|(entrant, _)| entrant.places[0]);
    let (mut by_key, mut known) = (BTreeMap::<_, Vec<Line<'_>>>::new(), HashMap::new());
    for (entrant, place) in entrants {
        let case = &report.cases[entrant.places[0]].item;
        for (key, value) in case.settings() {
            let x = value.parse().ok().filter(|x: &f64| x.abs() < 1e30);
            let point = x
                .zip(measure(report, entrant))
                .and_then(|(x, cost)| Point::estimate(x, &cost, Some(mark(report, entrant))));
            let Some(point) = point else { continue };
            let label = without(&entrant.case, &[key]);
            let lines = by_key.entry((key != "n", key)).or_default();
            let at = *known
                .entry((key, &entrant.source, label.clone()))
                .or_insert(lines.len());
            if at == lines.len() {
                lines.push(Line {
                    label,
                    case,
                    entrants: Vec::new(),
                    points: Vec::new(),
                    places: 0.0,
                });
            }
            lines[at].entrants.push(entrant);
            lines[at].points.push(point.named(&entrant.case));
            lines[at].places += place;
        }
    }
    by_key
}

/// The lines of two points or more, in groups that belong together and can be told apart.
fn sheets<'a>(key: &str, lines: &'a [Line<'a>]) -> Vec<Sheet<'a>> {
    let lines = lines.iter().filter(|line| line.points.len() > 1);
    let mut per_problem = HashMap::<_, usize>::new();
    for line in lines.clone() {
        *per_problem.entry(&line.case.problem).or_default() += 1;
    }
    let mut subjects = BTreeMap::<_, Sheet<'_>>::new();
    for line in lines {
        let source = &line.entrants[0].source;
        let subject = match key {
            "n" if per_problem[&line.case.problem] <= SHEET => String::new(),
            "cutoff" => format!("{} {source}", without(&line.label, &POLICY)),
            _ => line.case.algorithm().to_owned(),
        };
        let (problem, is_paired) = line.field();
        let group = subjects.entry((problem, subject, is_paired)).or_default();
        group.push(line);
    }
    let sheets = subjects.values().flat_map(|lines| lines.chunks(SHEET));
    sheets.map(<[_]>::to_vec).collect()
}

/// For each problem whose algorithms are not all on one sheet: the lines of a figure that has them
/// all, and the number of lines that those were chosen from.
fn of_all_algorithms<'a>(lines: &'a [Line<'a>], sheets: &[Sheet<'a>]) -> Vec<(Sheet<'a>, usize)> {
    let mut fields = BTreeMap::<_, Sheet<'_>>::new();
    let swept = sheets.iter().flatten();
    let swept: HashSet<_> = swept.map(|it| (it.field(), it.case.algorithm())).collect();
    for line in lines {
        // An algorithm that ran at one size only is a lone point.
        if line.points.len() > 1 || !swept.contains(&(line.field(), line.case.algorithm())) {
            fields.entry(line.field()).or_default().push(line);
        }
    }
    fields.retain(|field, lines| {
        let mut own = sheets.iter().filter(|sheet| sheet[0].field() == *field);
        own.next().is_some_and(|sheet| sheet.len() < lines.len())
    });
    let chosen = fields.into_values().map(|all| (best_of(&all), all.len()));
    chosen.collect()
}

/// All the lines if they are few. Otherwise the best of each algorithm, and the next best while
/// there are colours left.
fn best_of<'a>(lines: &Sheet<'a>) -> Sheet<'a> {
    if lines.len() <= ALL_LINES {
        return lines.clone();
    }
    let mean_place = |at: usize| lines[at].places / lines[at].points.len() as f64;
    let mut order = Vec::from_iter(0..lines.len());
    order.sort_by(|&a, &b| mean_place(a).total_cmp(&mean_place(b)));
    let mut algorithms = HashSet::new();
    let (mut chosen, others): (Vec<usize>, Vec<usize>) =
        (order.into_iter()).partition(|&at| algorithms.insert(lines[at].case.algorithm()));
    chosen.extend(others);
    chosen.truncate(algorithms.len().clamp(COLOURS, 2 * COLOURS));
    chosen.sort_unstable();
    chosen.into_iter().map(|at| lines[at]).collect()
}

/// A line across n is one case, and has its look. A line across another setting joins several
/// cases: it takes the colour of the first, or else the next that is free.
fn inks(palette: &Palette, key: &str, sheet: &Sheet<'_>) -> Vec<Ink> {
    let mut inks = Vec::new();
    for line in sheet {
        inks.push(match palette.of(line.entrants[0]) {
            Ink::Look(look) if key != "n" => {
                let mut colours = (look..look + COLOURS).map(|look| Ink::Look(look % COLOURS));
                colours
                    .find(|ink| !inks.contains(ink))
                    .expect("a sheet has fewer lines than there are colours")
            }
            ink => ink,
        });
    }
    inks
}

fn chart(
    report: &Report,
    palette: &Palette,
    key: &str,
    sheet: &Sheet<'_>,
    uncut: Option<f64>,
) -> Chart {
    let (shared, own) = shared_and_own(sheet.iter().map(|line| &*line.label));
    let (problem, is_paired) = sheet[0].field();
    let name = match (shared.is_empty(), problem) {
        (false, _) => shared.clone(),
        (true, Some(problem)) => problem.clone(),
        (true, None) => "cases".into(),
    };
    // Several algorithms may share only settings, as `n=8`, which do not say what is plotted.
    let is_settings = shared.split('+').next().is_some_and(|it| it.contains('='));
    let subject = match problem {
        Some(problem) if is_settings => format!("{problem}+{name}"),
        _ => name.clone(),
    };
    let mut series = Vec::new();
    for ((line, own), ink) in sheet.iter().zip(own).zip(inks(palette, key, sheet)) {
        let mut points = line.points.clone();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        let label = match (sheet.len(), uncut) {
            (1, None) => String::new(),
            (1, Some(_)) => "with a cutoff".into(),
            _ => in_source(report, own, &line.entrants[0].source),
        };
        series.push(Series::new(label, ink, Stroke::Solid, points));
    }
    if let Some(y) = uncut {
        let (least, most) = extent(series.iter().flat_map(|it| &it.points).map(|point| point.x));
        let label = format!("no cutoff: {}", figure(y));
        series.push(Series::guide(label, [(least, y), (most, y)]));
    }
    let entrants = sheet.iter().flat_map(|line| line.entrants.iter().copied());
    let (kind, what, y) = match report.goal.ranking() {
        Some(_) => {
            let gap = if is_paired { "gap of " } else { "" };
            let what = format!("mean {gap}{}", objective(&report.goal));
            ("quality", what, quality::axis(report, is_paired, "mean "))
        }
        None => {
            let y = Axis::Amount(cost_label(report.pricing, entrants));
            ("cost", "cost".into(), y)
        }
    };
    Chart {
        name: format!("{kind}-by-{key}_{name}"),
        subject,
        about: format!("The {what} against {key}, with 95% intervals"),
        x: Axis::Setting(match key {
            "n" => "size n".into(),
            "cutoff" => "cutoff (steps)".into(),
            _ => key.to_owned(),
        }),
        y,
        series,
    }
}
