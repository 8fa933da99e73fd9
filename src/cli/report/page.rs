//! A report for people to read.

use super::analysis::{Comparison, Cutoff, Section, Subject};
use super::document::Document;
use crate::cli::figures::{figure, optional};
use crate::cli::findings::{claims, contradiction, enumerations, heading, interval, statistic_row};
use crate::cli::table::Grouped;
use crate::experiment::typed::grouped;
use crate::stats::{Advice, COPIES, Class, LEAST_SOLVED, Quantity, Statistic, Summary};

/// The length of a histogram's longest bar.
const BAR: f64 = 32.0;

pub(super) fn write(
    sections: &[Section],
    comparisons: &[Comparison<'_>],
    start_cost: u64,
) -> Document {
    let mut page = Document::default();
    for section in sections {
        if sections.len() > 1 {
            page.heading(1, &section.source);
        }
        section
            .subjects()
            .for_each(|subject| case(&mut page, subject, start_cost));
        if !section.results.plan.enumerations.is_empty() {
            page.heading(2, "Enumerations");
            enumerations(&section.results).for_each(|line| page.prose(line));
        }
        if !section.results.plan.claims.is_empty() {
            page.heading(2, "Claims");
            page.table(claims(&section.results));
        }
    }
    if !comparisons.is_empty() {
        page.heading(if sections.len() > 1 { 1 } else { 2 }, "Comparisons");
        compared(&mut page, comparisons, sections.len() > 1);
    }
    let mut subjects = sections.iter().flat_map(Section::subjects);
    if !comparisons.is_empty() || subjects.any(|subject| subject.case.takes_steps) {
        page.prose(format!(
            "A cost is steps, plus {} for each try (--start-cost). Steps of different algorithms \
             take different times. Cutoffs are advised for cases with max_tries=1.",
            grouped(start_cost)
        ));
    }
    page
}

fn case(page: &mut Document, subject: Subject<'_>, start_cost: u64) {
    let Subject {
        case,
        summary,
        analysis,
        ..
    } = subject;
    page.heading(2, heading(&case.label, summary, subject.is_complete));
    let mut statistics = Grouped::new(&["statistic", ">measured", ">95% interval", ">exact"]);
    for row in Statistic::ALL
        .into_iter()
        .filter_map(|s| statistic_row(summary, s))
    {
        statistics.row(row);
    }
    page.table(statistics);
    if let Some(line) = contradiction(&case.label, summary) {
        page.prose(line + ".");
    }
    page.table(spreads(summary));
    for (quantity, bins) in Quantity::ALL.into_iter().zip(&analysis.histograms) {
        // Where every trial has one try, the steps tell all.
        if bins.len() > 1 || quantity == Quantity::Steps || !case.takes_steps {
            page.table(histogram(quantity, bins, summary.trials));
        }
    }
    if analysis.speed_ups.iter().any(Option::is_some) {
        let headings = COPIES.map(|copies| format!(">{copies}"));
        let headings = headings.iter().map(String::as_str);
        let mut race = Grouped::new(
            &["copies racing"]
                .into_iter()
                .chain(headings)
                .collect::<Vec<_>>(),
        );
        let cells = analysis
            .speed_ups
            .map(|x| x.map_or_else(|| "-".into(), |x| format!("{x:.1}")));
        race.row(["speed-up".to_owned()].into_iter().chain(cells).collect());
        page.table(race);
    }
    match analysis.cutoff {
        Cutoff::NoWholeTries if analysis.cost.is_some() && analysis.speed_ups[0].is_none() => {
            page.prose("The speed-up from racing needs 20 trials or more, all of them solved.");
        }
        Cutoff::NoWholeTries => {}
        Cutoff::TooFewSolved => page.prose(format!(
            "Advice on a cutoff needs {LEAST_SOLVED} solved tries; run more trials."
        )),
        Cutoff::Found(advice) => page.prose(advise(&advice, start_cost)),
    }
}

fn spreads(summary: &Summary) -> Grouped {
    let mut table = Grouped::new(&["length", ">sd", ">min", ">median", ">90%", ">99%", ">max"]);
    for quantity in Quantity::ALL {
        let spread = summary.spread(quantity);
        let [p50, p90, p99] = spread.percentiles;
        let lengths = [spread.min, p50, p90, p99, spread.max];
        if lengths.iter().any(Option::is_some) {
            let cells = lengths.map(|length| optional(length.map(|length| length as f64)));
            table.row([&[quantity.name().into(), optional(spread.sd)], &cells[..]].concat());
        }
    }
    table
}

fn histogram(quantity: Quantity, bins: &[Class], trials: u64) -> Grouped {
    let mut table = Grouped::new(&[&format!(">{}", quantity.name()), ">solved", ">share", ""]);
    let tallest = bins.iter().map(|bin| bin.count).max().unwrap_or(1) as f64;
    for &Class { least, most, count } in bins {
        table.row(vec![
            if least == most {
                grouped(least)
            } else {
                format!("{} to {}", grouped(least), grouped(most))
            },
            grouped(count),
            format!("{:.1}%", 100.0 * count as f64 / trials as f64),
            "█".repeat((BAR * count as f64 / tallest).round() as usize),
        ]);
    }
    table
}

fn advise(advice: &Advice, start_cost: u64) -> String {
    let Advice { cutoff, cost, .. } = *advice;
    let at_least = if advice.at_least { "at least " } else { "" };
    let charge = format!("With a start cost of {}", grouped(start_cost));
    let without = format!("{at_least}{} without one", figure(advice.cost_without));
    let range = cost
        .high
        .map(|_| format!(" ({})", interval(&cost)))
        .unwrap_or_default();
    let best = format!(
        "the best fixed cutoff is {}. A solution then costs {}{range}, against {without}",
        grouped(cutoff),
        optional(cost.value)
    );
    if advice.helps {
        format!(
            "{charge}, {best}: a gain of {at_least}{:.2} times. Use --set restart=fixed --set cutoff={cutoff}.",
            advice.gain
        )
    } else if advice.at_least {
        format!(
            "{charge}, {best}. The longest tries were cut short, so a later cutoff may be better; raise the limit."
        )
    } else {
        format!("{charge}, no fixed cutoff clearly helps: a solution costs {without}.")
    }
}

fn compared(page: &mut Document, comparisons: &[Comparison<'_>], name_sources: bool) {
    for Comparison { cases } in comparisons {
        let first = cases[0].subject.case;
        let group = match (&*first.problem, first.n) {
            ("", 0) => "cases of an unknown problem".to_owned(),
            ("", n) => format!("an unknown problem, n={n}"),
            (problem, n) => format!("{problem}, n={n}"),
        };
        // The label comes last, where its length moves nothing.
        let mut table = Grouped::new(&[">cost", ">ratio", ">95% interval", &group]);
        for row in cases {
            let Subject { case, source, .. } = row.subject;
            let source = if name_sources {
                format!(" in {source}")
            } else {
                String::new()
            };
            let mark = if row.shares_streams { " *" } else { "" };
            table.row(vec![
                optional(row.cost.value),
                row.ratio
                    .map_or_else(|| "1".to_owned(), |ratio| optional(ratio.value)),
                row.ratio.as_ref().map(interval).unwrap_or_default(),
                format!("{}{source}{mark}", case.label),
            ]);
        }
        page.table(table);
    }
    if comparisons
        .iter()
        .flat_map(|group| &group.cases)
        .any(|row| row.shares_streams)
    {
        page.prose(
            "* This case shares its random streams with the cheapest, so the two are not \
             independent, and the interval is wider than it need be.",
        );
    }
}
