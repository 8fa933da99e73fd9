//! A report for programs to read. What does not apply, or is not known, is `null`.

use serde_json::{Map, Value, json};

use super::analysis::{Comparison, Cutoff, Section, Subject};
use crate::stats::{COPIES, Quantity, Statistic};

pub(super) fn write(
    sections: &[Section],
    comparisons: &[Comparison<'_>],
    start_cost: u64,
) -> Value {
    let cases = sections.iter().flat_map(Section::subjects).map(case);
    json!({
        "start_cost": start_cost,
        "cases": cases.collect::<Value>(),
        "enumerations": sections.iter().flat_map(enumerations).collect::<Value>(),
        "claims": sections.iter().flat_map(claims).collect::<Value>(),
        "comparisons": comparisons.iter().flat_map(compared).collect::<Value>(),
    })
}

fn case(subject: Subject<'_>) -> Value {
    let Subject {
        summary, analysis, ..
    } = subject;
    let statistics = Statistic::ALL.map(|s| (s.name().to_owned(), json!(summary.estimate(s))));
    let [tries, steps] = Quantity::ALL.map(|quantity| {
        let spread = summary.spread(quantity);
        let [p50, p90, p99] = spread.percentiles;
        json!({
            "sd": spread.sd, "min": spread.min, "p50": p50, "p90": p90, "p99": p99, "max": spread.max,
            "histogram": analysis.histograms[quantity as usize],
        })
    });
    let race = |(copies, speed_up)| json!({ "copies": copies, "speed_up": speed_up });
    let contradiction =
        |(statistic, p): (Statistic, f64)| json!({ "statistic": statistic.name(), "p": p });
    json!({
        "source": subject.source,
        "case": subject.case.label,
        "trials": summary.trials,
        "solved": summary.solved,
        "complete": subject.is_complete,
        "statistics": Map::from_iter(statistics),
        "contradiction": summary.contradiction().map(contradiction),
        "tries": tries,
        "steps": steps,
        "cost": analysis.cost,
        "racing": COPIES.into_iter().zip(analysis.speed_ups).map(race).collect::<Value>(),
        "advice": match analysis.cutoff {
            Cutoff::Found(advice) => json!(advice),
            Cutoff::NoWholeTries | Cutoff::TooFewSolved => Value::Null,
        },
    })
}

fn enumerations(section: &Section) -> impl Iterator<Item = Value> {
    let Section {
        source, results, ..
    } = section;
    results.plan.enumerations.iter().enumerate().map(move |(at, enumeration)| {
        json!({ "source": source, "enumeration": enumeration.label, "count": results.count(at) })
    })
}

fn claims(section: &Section) -> impl Iterator<Item = Value> {
    section.results.findings().into_iter().map(|finding| {
        json!({
            "source": section.source,
            "case": finding.claim.case,
            "statistic": finding.claim.statistic,
            "reported": finding.claim.reported,
            "reported_by": finding.claim.source,
            "measured": finding.estimate,
            "verdict": finding.verdict.name(),
        })
    })
}

fn compared(comparison: &Comparison<'_>) -> impl Iterator<Item = Value> {
    let cheapest = comparison.cases[0].subject;
    comparison.cases[1..].iter().map(move |row| {
        json!({
            "source": row.subject.source,
            "case": row.subject.case.label,
            "cheapest_source": cheapest.source,
            "cheapest": cheapest.case.label,
            "ratio": row.ratio,
            "independent": !row.shares_streams,
        })
    })
}
