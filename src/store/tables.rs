//! summary.csv and claims.csv.

use std::path::Path;

use super::Results;
use super::files::{self, CLAIMS, SUMMARY};
use crate::algorithm::{Limits, Outcome};
use crate::error::Result;
use crate::experiment::{CasePlan, Plan};
use crate::stats::{Quantity, Reported, Summary, number};
use crate::text::spreadsheet_safe;

/// A column's name, and what makes its cell.
type Column = (String, Box<dyn Fn(&CasePlan, &Summary) -> Option<String>>);

fn column(
    name: impl Into<String>,
    cell: impl Fn(&CasePlan, &Summary) -> Option<String> + 'static,
) -> Column {
    (name.into(), Box::new(cell))
}

impl Results {
    pub(super) fn write(&self, dir: &Path) -> Result<()> {
        write_csv(&dir.join(SUMMARY), self.summary_rows())?;
        write_csv(&dir.join(CLAIMS), self.claim_rows())
    }

    fn summary_rows(&self) -> impl Iterator<Item = Vec<String>> {
        let (cases, columns) = (&self.plan.cases, last_columns(&self.plan));
        let mut header = texts(["case", "algorithm", "n", "trials", "solved", "complete"]);
        header.extend(Summary::columns());
        header.extend(Limits::PARAMS.iter().map(|limit| limit.name.to_owned()));
        header.extend(columns.iter().map(|column| spreadsheet_safe(&column.0)));
        let rows = cases.iter().enumerate().map(move |(at, case)| {
            let summary = &self.summaries[at];
            let mut row = texts([&case.label, &case.algorithm]);
            row.push(case.n.map(|n| n.to_string()).unwrap_or_default());
            row.extend(texts([summary.trials, summary.solved]));
            row.push(self.is_complete(at).to_string());
            row.extend(summary.cells());
            row.extend(case.limits.texts().map(|limit| limit.1.unwrap_or_default()));
            let last = columns.iter().map(|(_, cell)| cell(case, summary));
            row.extend(last.map(Option::unwrap_or_default));
            row
        });
        [header].into_iter().chain(rows)
    }

    fn claim_rows(&self) -> Vec<Vec<String>> {
        let header = "case,statistic,reported,measured,low,high,exact,verdict,source";
        let mut rows = vec![texts(header.split(','))];
        for finding in self.findings() {
            let (Reported::Value { value: figure, .. }
            | Reported::AtLeast(figure)
            | Reported::AtMost(figure)) = finding.reported;
            let [case, statistic, source] = [finding.case, finding.statistic, finding.reported_by]
                .map(|text| spreadsheet_safe(&text));
            let (mut row, it) = (vec![case, statistic, figure.to_string()], finding.measured);
            row.extend(
                [it.value, it.low, it.high, it.exact].map(|x| x.map(number).unwrap_or_default()),
            );
            row.extend([finding.verdict.name().to_owned(), source]);
            rows.push(row);
        }
        rows
    }
}

fn texts(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// The parameters, and then what seconds, metrics and programs add. Where one of those has a
/// parameter's name, the parameter wins.
fn last_columns(plan: &Plan) -> Vec<Column> {
    let (parameters, mut added) = (plan.parameters(), Vec::new());
    if plan.columns.seconds {
        added.extend(mean_columns("seconds"));
        for (at, percent) in [50, 90, 99].into_iter().enumerate() {
            added.push(column(format!("seconds_p{percent}"), move |_, summary| {
                let nanos = summary.spread(Quantity::Seconds).percentiles[at]?;
                Some(number(nanos as f64 / 1e9))
            }));
        }
    }
    for metric in &plan.columns.metrics {
        added.extend(mean_columns(metric));
    }
    if plan.columns.usage {
        for outcome in Outcome::OF_PROGRAMS {
            let name = outcome.name().replace("max_memory", "out_of_memory");
            added.push(column(name, move |_, it| {
                Some(it.count(outcome).to_string())
            }));
        }
    }
    if !plan.instances().is_empty() {
        added.push(column("instance", |case, _| {
            case.instance().map(spreadsheet_safe)
        }));
    }
    added.retain(|column| !parameters.contains(&*column.0));
    let settings = parameters.into_iter().map(|name| {
        let key = name.to_owned();
        column(name, move |case, _| {
            Some(spreadsheet_safe(&case.setting(&key)?.to_string()))
        })
    });
    settings.chain(added).collect()
}

fn mean_columns(quantity: &str) -> [Column; 3] {
    [(0, ""), (1, "_low"), (2, "_high")].map(|(at, end)| {
        let name = format!("mean_{quantity}");
        column(format!("{name}{end}"), move |_, summary| {
            let mean = summary.named(&name)?;
            [mean.value, mean.low, mean.high][at].map(number)
        })
    })
}

fn write_csv(path: &Path, rows: impl IntoIterator<Item = Vec<String>>) -> Result<()> {
    files::replace_with(path, |file| {
        let mut writer = csv::Writer::from_writer(file);
        rows.into_iter()
            .try_for_each(|row| writer.write_record(row))?;
        writer.flush()
    })
}
