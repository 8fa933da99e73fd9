//! The flags by which `report` and `table` judge quality.

use std::path::PathBuf;

use crate::analysis::report::{QualityRequest, Target};
use crate::text::{quoted, typed};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Ranking by the quality of the answers")]
pub(super) struct QualityFlags {
    /// Rank by how low this metric or column gets [default: the experiment's objective]
    #[arg(long, value_name = "NAME", conflicts_with = "maximize")]
    minimize: Option<String>,
    /// Like --minimize, but higher is better
    #[arg(long, value_name = "NAME")]
    maximize: Option<String>,
    /// A CSV of the best known values, with the columns instance and value [default: the experiment's]
    #[arg(long, value_name = "FILE.csv")]
    best_known: Option<PathBuf>,
    /// Rank by the value that each trial had reached at this budget, in the unit of --cost
    #[arg(long, value_name = "BUDGET", value_parser = budget, conflicts_with = "target")]
    at: Option<f64>,
    /// Call a trial solved when it first reaches this value, or comes this near the best known one,
    /// and rank by cost
    #[arg(long, value_name = "VALUE|GAP%", value_parser = target, allow_hyphen_values = true)]
    target: Option<Target>,
}

fn budget(text: &str) -> Result<f64, String> {
    typed::real(text, 0.0, 1e19)
}

fn target(text: &str) -> Result<Target, String> {
    let number = |text| typed::real(text, f64::MIN, f64::MAX);
    let target = match text.trim().strip_suffix('%') {
        Some(percent) => number(percent).map(|percent| Target::Gap(percent / 100.0)),
        None => number(text).map(Target::Value),
    };
    target.map_err(|_| {
        format!(
            "{} is no value and no gap; write one like 7542 or 5%",
            quoted(text)
        )
    })
}

impl QualityFlags {
    pub(super) fn request<'a>(
        &'a self,
        statistics: &'a [String],
        draws_figures: bool,
    ) -> QualityRequest<'a> {
        QualityRequest {
            minimize: self.minimize.as_deref(),
            maximize: self.maximize.as_deref(),
            best_known: self.best_known.as_deref(),
            at: self.at,
            target: self.target,
            statistics,
            draws_figures,
        }
    }
}
