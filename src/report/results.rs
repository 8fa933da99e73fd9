//! The tables of a result: the summary of each case, and the claims.

use std::collections::HashSet;
use std::fmt;

use super::markup::{Column, Filled, Line, Markup, Plain};
use super::rounding::rounded;
use super::table::{Grouped, left, numbers};
use crate::algorithm::Outcome;
use crate::stats::{Contradiction, ENOUGH_TRIALS, Estimate, Reported, Statistic, Summary, Verdict};
use crate::store::{Count, Family, Finding, Results};
use crate::text::{as_typed, figure, grouped, optional, printable};

pub(super) const ESTIMATE: [&str; 3] = ["measured", "95% interval", "exact"];

/// It follows an interval that has too few trials.
pub(super) const TOO_FEW: &str = "†";

pub(super) fn mark(estimate: &Estimate) -> &'static str {
    if estimate.too_few { TOO_FEW } else { "" }
}

fn meaning_of_mark() -> String {
    meaning_of_mark_for("trials")
}

/// `sampled` is what the marked intervals are made from.
pub(super) fn meaning_of_mark_for(sampled: &str) -> String {
    format!(
        "{TOO_FEW} Under {ENOUGH_TRIALS} {sampled} went into this interval: too few to be sure of its 95%."
    )
}

/// The text, and the meaning of the mark if it has one.
pub(super) fn explained(text: String) -> String {
    if text.contains(TOO_FEW) {
        format!("{text}\n\n{}", meaning_of_mark())
    } else {
        text
    }
}

/// The 95% interval.
pub(crate) fn interval(estimate: &Estimate) -> String {
    // Two long ends would not fit the table, and their last digits say nothing.
    let end = |x: f64| {
        if x >= 1e8 {
            format!("{x:.3e}")
        } else {
            figure(x)
        }
    };
    let mark = mark(estimate);
    match (estimate.low, estimate.high) {
        (Some(low), Some(high)) if low == high => String::new(),
        (Some(low), Some(high)) => format!("{} to {}{mark}", end(low), end(high)),
        (Some(low), None) => format!("over {}{mark}", end(low)),
        (None, _) => "-".to_owned(),
    }
}

/// A case's label and how its trials ended. The limits of a built-in algorithm go without saying.
pub(crate) fn heading(
    label: &str,
    trials: u64,
    count: impl Fn(Outcome) -> u64,
    is_complete: bool,
) -> String {
    let mut ends = String::new();
    if Outcome::OF_PROGRAMS.map(&count) != [0; 4] {
        ends.extend(endings(&count).iter().map(|end| format!(", {end}")));
    }
    let (solved, trials) = (grouped(count(Outcome::Solved)), grouped(trials));
    let unfinished = if is_complete { "" } else { " (unfinished)" };
    format!("{label}: {solved} of {trials} trials solved{ends}{unfinished}")
}

/// A case's label, how many of its trials have a value, and how they ended.
pub(super) fn heading_of_values(
    label: &str,
    [lacking, trials]: [u64; 2],
    count: impl Fn(Outcome) -> u64,
    is_complete: bool,
) -> String {
    let mut parts = vec![format!(
        "{label}: {} of {} trials have a value",
        grouped(trials - lacking),
        grouped(trials)
    )];
    if let solved @ 1.. = count(Outcome::Solved) {
        parts.push(format!("{} solved", grouped(solved)));
    }
    parts.extend(endings(count));
    parts.join(", ") + if is_complete { "" } else { " (unfinished)" }
}

/// Whether a statistic is worth showing where values count. Most are per solution, and so would
/// take a trial that met its limit with a value for a failure.
pub(super) fn suits_values(statistic: &str, is_all_solved: bool) -> bool {
    let is_fixed = Statistic::ALL.iter().any(|fixed| fixed.name() == statistic);
    let is_per_solution = is_fixed || ["mean_seconds", "mean_evaluations"].contains(&statistic);
    !is_per_solution || is_all_solved && statistic != Statistic::SolvedRate.name()
}

/// How many of the summary's trials have no value, if the folder states an objective.
fn without_value(results: &Results, summary: &Summary) -> Option<u64> {
    let plan = &results.plan;
    Some(summary.lacking[plan.columns.metric(&plan.objective.as_ref()?.name)?])
}

/// How the unsolved trials ended, like `3 max_seconds`.
pub(super) fn endings(count: impl Fn(Outcome) -> u64) -> Vec<String> {
    let ends = Outcome::ALL
        .into_iter()
        .filter(|&end| end != Outcome::Solved && count(end) > 0);
    ends.map(|end| format!("{} {}", grouped(count(end)), end.name()))
        .collect()
}

/// A statistic's name, value, interval and exact value, if it was measured.
pub(crate) fn statistic_row(name: &str, estimate: Estimate) -> Option<Vec<String>> {
    estimate.low.or(estimate.value)?;
    let (mut value, mut ends) = (optional(estimate.value), interval(&estimate));
    // A metric far from 0 may need more digits than a cost does.
    if ends
        .trim_end_matches(TOO_FEW)
        .split_once(" to ")
        .is_some_and(|(low, high)| low == high)
        && let [Some(mean), Some(low), Some(high)] = rounded(&estimate)
    {
        (value, ends) = (mean, format!("{low} to {high}{}", mark(&estimate)));
    }
    Some(vec![name.to_owned(), value, ends, optional(estimate.exact)])
}

/// The summary of each case or family, then the claims if there are any. A long sweep's would not fit in memory.
pub(crate) struct Tables<'a>(pub(crate) &'a Results);

impl Tables<'_> {
    fn lines(&self, at: usize) -> Vec<Line> {
        let (case, summary) = (&self.0.plan.cases[at], &self.0.summaries[at]);
        let says_something = |statistic: &Statistic| match statistic {
            Statistic::SolvedRate => summary.solved < summary.trials,
            Statistic::MeanTries => true,
            _ => case.takes_steps,
        };
        let shown = Statistic::ALL.into_iter().filter(says_something);
        let shown = shown.map(|s| (s.name(), summary.estimate(s)));
        let (lacking, trials) = (without_value(self.0, summary), summary.trials);
        let rows = shown.chain(summary.means());
        let rows =
            rows.filter(|row| lacking.is_none() || suits_values(row.0, summary.solved == trials));
        let rows = rows.filter_map(|(name, estimate)| statistic_row(name, estimate));
        let count = |outcome| summary.count(outcome);
        let (label, is_complete) = (&case.label, self.0.is_complete(at));
        let title = match lacking {
            Some(lacking) => heading_of_values(label, [lacking, trials], count, is_complete),
            None => heading(label, trials, count, is_complete),
        };
        Vec::from_iter([Line::Title(title)].into_iter().chain(rows.map(Line::Row)))
    }
}

/// A row for each family of several instances, over all its trials.
fn families(results: &Results, families: &[&Family]) -> Grouped {
    let metrics = results.plan.columns.metrics.iter().map(String::as_str);
    let measures = ["seconds", "tries", "steps"].into_iter().chain(metrics);
    let mut means = Vec::from_iter(measures.map(|measure| format!("mean_{measure}")));
    let mut counts = ["instances", "trials", "solved"].map(String::from);
    if results.plan.objective.is_some() {
        means.retain(|mean| suits_values(mean, false));
        counts[2] = "with a value".into();
    }
    let headings = numbers("family", &[&counts, &means[..]].concat());
    let mut table = Grouped::new([headings, vec![left("")]].concat());
    for Family {
        label,
        places,
        summary,
    } in families
    {
        let good =
            without_value(results, summary).map_or(summary.solved, |none| summary.trials - none);
        let counts = [places.len() as u64, summary.trials, good].map(grouped);
        let means = means
            .iter()
            .map(|name| optional(summary.named(name).and_then(|mean| mean.value)));
        let mut remarks = endings(|outcome| summary.count(outcome));
        if !places.iter().all(|&at| results.is_complete(at)) {
            remarks.push("unfinished".into());
        }
        table.row(
            [
                vec![label.clone()],
                counts.into(),
                means.collect(),
                vec![remarks.join(", ")],
            ]
            .concat(),
        );
    }
    table
}

impl fmt::Display for Tables<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (results, mut is_marked) = (self.0, false);
        let pooled = Vec::from_iter(results.families.iter().filter(|it| it.places.len() > 1));
        let in_family = HashSet::<usize>::from_iter(pooled.iter().flat_map(|it| it.places.clone()));
        let single = || (0..results.summaries.len()).filter(|at| !in_family.contains(at));
        let mut gap = "";
        if pooled.is_empty() || single().next().is_some() {
            let columns = numbers("case and statistic", &ESTIMATE);
            let lines = || single().flat_map(|at| self.lines(at));
            let filled = Filled::among(&columns, lines());
            let (columns, lines) = (filled.of(columns), || lines().map(|line| filled.line(line)));
            let watched = lines().inspect(|line| is_marked |= line.has(TOO_FEW));
            Plain::fitting(&columns, watched).write(f, &columns, lines())?;
            gap = "\n\n";
        }
        if !pooled.is_empty() {
            let table = families(results, &pooled).text();
            write!(f, "{gap}{table}")?;
            if results.plan.objective.is_none() {
                write!(
                    f,
                    "\n\n`lasvegas report` ranks the families, and summary.csv has each instance."
                )?;
            }
        }
        for total in results.totals() {
            write!(f, "\n{}", count(&total))?;
        }
        if !results.plan.claims.is_empty() {
            let claims = claims(&results.findings()).text();
            is_marked |= claims.contains(TOO_FEW);
            write!(f, "\n\n{claims}")?;
        }
        if is_marked {
            write!(f, "\n\n{}", meaning_of_mark())?;
        }
        Ok(())
    }
}

/// The claims, and how many of them hold.
pub(crate) fn verdicts(results: &Results) -> String {
    let findings = results.findings();
    let count = |verdict| findings.iter().filter(|f| f.verdict == verdict).count();
    explained(format!(
        "{}\n\n{} reproduced, {} not reproduced, {} inconclusive. A figure is reproduced when the whole interval\nlies within 10% of it; a count must match. claims.csv names the sources.",
        claims(&findings).text(),
        count(Verdict::Reproduced),
        count(Verdict::NotReproduced),
        count(Verdict::Inconclusive)
    ))
}

pub(super) fn count(total: &Count) -> String {
    let part = if total.partial { " in this shard" } else { "" };
    match total.count {
        Some(count) => format!("{}: {} solutions{part}", total.enumeration, grouped(count)),
        None => format!("{}: unfinished", total.enumeration),
    }
}

/// The headings of [`claim_row`].
pub(super) fn claim_columns() -> Vec<Column> {
    let headings = [&["reported"], &ESTIMATE[..], &["diff."]].concat();
    [
        numbers("case and statistic", &headings),
        vec![left("verdict")],
    ]
    .concat()
}

/// The difference is that of the measured from the reported value.
pub(super) fn claim_row(claim: &Finding) -> Vec<String> {
    let estimate = claim.measured;
    let (reported, difference) = match claim.reported {
        Reported::Value { value, .. } => {
            let change = estimate
                .value
                .map(|measured| 100.0 * (measured / value - 1.0));
            (as_typed(value), change.filter(|change| change.is_finite()))
        }
        Reported::AtLeast(least) => (format!(">= {}", as_typed(least)), None),
        Reported::AtMost(most) => (format!("<= {}", as_typed(most)), None),
    };
    vec![
        printable(&claim.statistic),
        reported,
        optional(estimate.value),
        interval(&estimate),
        optional(estimate.exact),
        difference.map_or_else(
            || "-".to_owned(),
            |percent| match percent.abs() {
                0.0..999.5 => format!("{percent:+.0}%")
                    .replace("-0%", "0%")
                    .replace("+0%", "0%"),
                _ => "huge".to_owned(),
            },
        ),
        claim.verdict.name().to_owned(),
    ]
}

pub(super) fn claims<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Grouped {
    let mut table = Grouped::new(claim_columns());
    for claim in findings {
        table.title(&printable(&claim.case));
        table.row(claim_row(claim));
    }
    table
}

pub(super) fn contradiction(label: &str, found: Option<Contradiction>) -> Option<String> {
    let Contradiction {
        statistic,
        p,
        estimate,
    } = found?;
    Some(format!(
        "{label} has {} = {}, which contradicts the exact {} (p < {:.0e})",
        statistic.name(),
        optional(estimate.value),
        optional(estimate.exact),
        10_f64.powf(p.max(1e-99).log10().ceil())
    ))
}

/// Each case's [`contradiction`], and what to do.
pub(crate) fn contradictions(results: &Results) -> Option<String> {
    let cases = results.plan.cases.iter().zip(&results.summaries);
    let lines =
        cases.filter_map(|(case, summary)| contradiction(&case.label, summary.contradiction()));
    let lines: Vec<String> = lines.collect();
    let remedy = "\nThe algorithm or its exact value is wrong; tell its author, with the seed";
    (!lines.is_empty()).then(|| lines.join("\n") + remedy)
}
