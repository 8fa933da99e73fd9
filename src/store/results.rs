//! What a folder's trials and counts come to: summary.csv and claims.csv.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::files::{self, CLAIMS, SUMMARY};
use super::{Manifest, TrialFile, counts};
use crate::algorithm::Limits;
use crate::error::Result;
use crate::experiment::{Claim, Plan};
use crate::stats::{Accumulator, Estimate, Reported, Source, Statistic, Summary, Verdict, number};

pub(crate) struct Results {
    pub(crate) plan: Plan,
    /// For each case of the plan, of its trials before the first gap.
    pub(crate) summaries: Vec<Summary>,
    /// For each enumeration of the plan that is finished, its counts by first cell.
    pub(crate) counts: Vec<Option<Vec<u64>>>,
}

/// A claim beside what was measured.
pub(crate) struct Finding<'a> {
    pub(crate) claim: &'a Claim,
    pub(crate) estimate: Estimate,
    pub(crate) verdict: Verdict,
}

impl Results {
    /// Summarises a folder from its trials, whether or not it is finished. It writes nothing.
    pub(crate) fn read(dir: &Path) -> Result<Self> {
        let plan = Manifest::read(dir)?.plan;
        let summaries = plan.cases.iter().map(|case| {
            let mut file = TrialFile::new(dir, &plan, case);
            let mut accumulator = Accumulator::default();
            file.pass(&mut |trial| accumulator.push(trial))?;
            accumulator.summary(&case.basis(), &mut file.first(accumulator.trials()))
        });
        Ok(Self {
            summaries: summaries.collect::<Result<_>>()?,
            counts: plan
                .enumerations
                .iter()
                .map(|e| counts::read(dir, e))
                .collect::<Result<_>>()?,
            plan,
        })
    }

    /// Whether the case at this place in the plan has all its trials.
    pub(crate) fn is_complete(&self, case: usize) -> bool {
        self.summaries[case].trials >= self.plan.shard.share(self.plan.cases[case].trials)
    }

    /// The count of the enumeration at this place in the plan, in this shard.
    pub(crate) fn count(&self, enumeration: usize) -> Option<u64> {
        let counts = self.counts[enumeration].as_ref()?;
        Some(
            counts
                .iter()
                .fold(0, |sum, count| count.saturating_add(sum)),
        )
    }

    pub(crate) fn findings(&self) -> Vec<Finding<'_>> {
        let labels = self.plan.cases.iter().map(|case| &case.label);
        let summaries: HashMap<&String, &Summary> = labels.zip(&self.summaries).collect();
        let estimate = |claim: &Claim| {
            if let Some(summary) = summaries.get(&claim.case) {
                let statistic = Statistic::ALL
                    .into_iter()
                    .find(|s| s.name() == claim.statistic)?;
                return Some(summary.estimate(statistic));
            }
            // A shard's count is only part of the count.
            let at = self
                .plan
                .enumerations
                .iter()
                .position(|e| e.label == claim.case)?;
            let count = Some(self.count(at).filter(|_| self.plan.shard.of == 1)? as f64);
            Some(Estimate {
                value: count,
                low: count,
                high: count,
                exact: count,
            })
        };
        let findings = self.plan.claims.iter().map(|claim| {
            let estimate = estimate(claim).unwrap_or_default();
            Finding {
                claim,
                estimate,
                verdict: claim.reported.verdict(&estimate),
            }
        });
        findings.collect()
    }

    pub(super) fn write(&self, dir: &Path) -> Result<()> {
        write_csv(&dir.join(SUMMARY), self.summary_rows())?;
        write_csv(&dir.join(CLAIMS), self.claim_rows())
    }

    fn summary_rows(&self) -> Vec<Vec<String>> {
        let cases = &self.plan.cases;
        let parameters: BTreeSet<&String> =
            cases.iter().flat_map(|c| c.parameters.keys()).collect();
        let mut header = texts(["case", "algorithm", "n", "trials", "solved", "complete"]);
        header.extend(Summary::columns());
        header.extend(Limits::PARAMS.iter().map(|limit| limit.name.to_owned()));
        header.extend(parameters.iter().map(|name| inert(name)));
        let mut rows = vec![header];
        for (at, (case, summary)) in cases.iter().zip(&self.summaries).enumerate() {
            let mut row = texts([&case.label, &case.algorithm]);
            row.extend(texts([case.n as u64, summary.trials, summary.solved]));
            row.push(self.is_complete(at).to_string());
            row.extend(summary.cells());
            row.extend(
                case.limits
                    .texts()
                    .map(|(_, text)| text.unwrap_or_default()),
            );
            row.extend(
                parameters
                    .iter()
                    .map(|&name| match case.parameters.get(name) {
                        Some(Some(setting)) => inert(&setting.to_string()),
                        _ => String::new(),
                    }),
            );
            rows.push(row);
        }
        rows
    }

    fn claim_rows(&self) -> Vec<Vec<String>> {
        let header = "case,statistic,reported,measured,low,high,exact,verdict,source";
        let mut rows = vec![texts(header.split(','))];
        for Finding {
            claim,
            estimate,
            verdict,
        } in self.findings()
        {
            let (Reported::Value { value: figure, .. }
            | Reported::AtLeast(figure)
            | Reported::AtMost(figure)) = claim.reported;
            let Estimate {
                value,
                low,
                high,
                exact,
            } = estimate;
            let mut row = vec![
                inert(&claim.case),
                inert(&claim.statistic),
                figure.to_string(),
            ];
            row.extend([value, low, high, exact].map(|x| x.map(number).unwrap_or_default()));
            row.extend([verdict.name().to_owned(), inert(&claim.source)]);
            rows.push(row);
        }
        rows
    }
}

fn texts(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// Free text that no spreadsheet takes for a formula: where one could, an apostrophe goes first.
/// A spreadsheet that splits at semicolons, tabs or line ends starts a cell after each of those.
fn inert(text: &str) -> String {
    let is_formula = |part: &str| {
        part.trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@'])
            && part.parse::<f64>().is_err()
    };
    let parts = text.split_inclusive([';', '\t', '\r', '\n']);
    parts
        .flat_map(|part| [if is_formula(part) { "'" } else { "" }, part])
        .collect()
}

fn write_csv(path: &Path, rows: Vec<Vec<String>>) -> Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row)
            .expect("every row has the header's length");
    }
    files::replace(path, &writer.into_inner().expect("memory takes any bytes"))
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn free_text_cannot_become_a_formula() {
        assert_eq!(inert("=HYPERLINK(\"x\")"), "'=HYPERLINK(\"x\")");
        assert_eq!(inert(" @SUM(A1)"), "' @SUM(A1)");
        assert_eq!(inert("a;+cmd\n-1+2"), "a;'+cmd\n'-1+2");
        assert_eq!(
            inert("Russell and Norvig, §4.1"),
            "Russell and Norvig, §4.1"
        );
        assert_eq!(inert("-0.5"), "-0.5");
    }
}
