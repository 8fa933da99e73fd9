//! The sentences that open a ranking by quality.

use super::wording::{budget, exactly, gaps, objective, values};
use crate::analysis::report::{Contest, Entrant, Report, Standing};
use crate::experiment::label::setting;
use crate::report::headline::{Field, side};
use crate::report::words::{list, plural, share};

/// What a contest is ranked by, like `mean length within 100 steps`.
pub(in crate::report) fn measure(report: &Report, contest: &Contest) -> String {
    let name = objective(&report.goal);
    let within = budget(&report.goal, report.pricing.unit);
    match contest.is_paired() {
        true => format!("the mean gap of {name}{within}"),
        false => format!("mean {name}{within}"),
    }
}

/// The verdict, and then each caveat.
pub(in crate::report) fn sentences(report: &Report, contest: &Contest) -> Vec<String> {
    let (field, measure) = (Field::new(report, contest), measure(report, contest));
    let (verdict, compared) = match report.baseline {
        Some(_) => against_baseline(&field, &measure),
        None => winner(&field, &measure),
    };
    let mut sentences = vec![verdict];
    sentences.extend(without_values(&field));
    sentences.extend(records(&field));
    if compared
        .iter()
        .any(|&at| contest.ranking[at].versus.timed_apart)
    {
        sentences.push(
            "Their time limits were met in different runs, between which the machine may have changed."
                .to_owned(),
        );
    }
    if let left_out @ [_, ..] = &contest.left_out[..] {
        sentences.push(format!(
            "Left out, since no trial there has a value: {} ({}).",
            plural(left_out.len() as u64, "instance"),
            list(left_out.iter().cloned())
        ));
    }
    sentences.extend(field.flaws(&compared));
    sentences
}

/// An entrant's difference, and its interval: one of gaps over instances, and else of values.
pub(super) fn difference(report: &Report, contest: &Contest, entrant: &Entrant) -> [String; 2] {
    match contest.is_paired() {
        true => gaps(report, entrant.versus.difference),
        false => values(entrant.versus.difference),
    }
}

/// The verdict, and the entrants that it speaks of.
fn winner(field: &Field<'_>, measure: &str) -> (String, Vec<usize>) {
    let (ranking, name) = (&field.contest.ranking, &field.names[0]);
    let is_close = |it: &Entrant| it.versus.over.is_some() && it.standing != Standing::Behind;
    let close = field.those(is_close);
    let verdict = match ranking[0].standing {
        Standing::Best if side(&ranking[1]) == Some("worse") => {
            let [value, interval] = difference(field.report, field.contest, &ranking[1]);
            let next = &field.names[1];
            match &*interval {
                "" => format!("{name} is best, by {value} over {next}, in {measure}."),
                _ => format!("{name} is best, by {value} ({interval}) over {next}, in {measure}."),
            }
        }
        Standing::Best => {
            format!("{name} is best in {measure}, since trials without a value put a case behind.")
        }
        Standing::Tied if close.is_empty() => {
            format!("{name} leads in {measure}, but is not called best.")
        }
        Standing::Tied => {
            let others = field.listed(&close);
            format!("{name} leads in {measure}, but cannot be told apart from {others}.")
        }
        Standing::Alone => format!("{name} has no rival to be ranked against in {measure}."),
        _ => return (format!("no case can be ranked in {measure}."), Vec::new()),
    };
    let next = (1..field.contest.ranked().min(2)).filter(|at| !close.contains(at));
    (
        verdict,
        [0].into_iter()
            .chain(next)
            .chain(close.iter().copied())
            .collect(),
    )
}

fn against_baseline(field: &Field<'_>, measure: &str) -> (String, Vec<usize>) {
    let bases = Vec::from_iter(field.contest.bases());
    let compared = field.those(|entrant| side(entrant).is_some());
    if compared.is_empty() {
        let verdict = format!("no case here has a baseline to be held against in {measure}.");
        return (verdict, compared);
    }
    let groups = [
        ("better", ["is better", "are better"]),
        ("worse", ["is worse", "are worse"]),
        ("tied", ["cannot be told apart"; 2]),
    ];
    let parts = groups.into_iter().filter_map(|(word, verbs)| {
        let group = field.those(|entrant| side(entrant) == Some(word));
        let verb = verbs[usize::from(group.len() > 1)];
        (!group.is_empty()).then(|| format!("{} {verb}", field.listed(&group)))
    });
    let parts = Vec::from_iter(parts).join("; ");
    let verdict = format!("against {}, in {measure}, {parts}.", field.listed(&bases));
    (verdict, [compared, bases].concat())
}

fn without_values(field: &Field<'_>) -> Option<String> {
    let lacking = field
        .contest
        .ranking
        .iter()
        .zip(&field.names)
        .filter_map(|(entrant, name)| {
            let lacking = entrant.merit.without_value.filter(|&trials| trials > 0)?;
            Some(format!(
                "{} of those of {name}",
                share(lacking, entrant.trials)
            ))
        });
    let lacking = list(lacking);
    (!lacking.is_empty()).then(|| format!("Trials without a value: {lacking}."))
}

/// Values that are better than the best known.
fn records(field: &Field<'_>) -> Option<String> {
    let entrants = field.contest.ranking.iter().zip(&field.names);
    let records = entrants.flat_map(|(entrant, name)| {
        field.report.cases_of(entrant).filter_map(move |case| {
            let quality = case.quality.as_ref()?;
            let (found, known) = quality.beats_best_known.zip(quality.best_known)?;
            let instance = setting(&case.case, "instance")?;
            Some(format!(
                "{} for {} on {instance} by {name}",
                exactly(found),
                exactly(known)
            ))
        })
    });
    let records = list(records);
    (!records.is_empty()).then(|| format!("Better than the best known: {records}."))
}
