//! The flags of the commands that read other programs' output.

use regex::Regex;

use crate::import::{Counted, Selection};

/// What a file's own names do not say.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Reading another program's files")]
pub(super) struct Reading {
    /// The column of counts [default: tries, else restarts, else steps]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// What that column counts [default: what its name says, else tries]
    #[arg(long, value_name = "WHAT", value_enum, ignore_case = true)]
    counts: Option<Counted>,
    /// Group the rows by these columns, such as student; `none` pools all rows
    #[arg(long, value_name = "COLUMN,...")]
    by: Vec<String>,
    /// The column that says which trials were solved, like found or conflicts=0; `none` takes all
    /// for solved
    #[arg(long, value_name = "COLUMN[=VALUE]")]
    outcome: Option<String>,
    /// Take a count from each match of this regular expression, such as 'after (\d+) tries'
    #[arg(long, value_name = "REGEX")]
    pattern: Option<Regex>,
}

/// [`Reading`] for `report` and `table`, which also read times.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct TimedReading {
    #[command(flatten)]
    counts: Reading,
    /// The column of a CSV that holds each trial's seconds [default: seconds]
    #[arg(long, value_name = "COLUMN")]
    seconds: Option<String>,
}

impl From<TimedReading> for Selection {
    fn from(flags: TimedReading) -> Self {
        Self {
            seconds: flags.seconds,
            ..flags.counts.into()
        }
    }
}

impl From<Reading> for Selection {
    fn from(flags: Reading) -> Self {
        Self {
            column: flags.column,
            counted: flags.counts,
            by: flags.by,
            outcome: flags.outcome,
            pattern: flags.pattern,
            ..Self::default()
        }
    }
}
