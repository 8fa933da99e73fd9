//! `lasvegas example`: the files of experiments/, for whoever has only the program.

use super::output::print;
use crate::error::{Error, Result};
use crate::report::examples;
use crate::text::typed;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../experiments/", $name, ".toml")))),*]
    };
}

/// Each name with its text.
const EXAMPLES: &[(&str, &str)] = embedded![
    "enumerations",
    "gpu-end-of-row",
    "gpu-pairs",
    "gpu-random",
    "growth",
    "magic-drawing",
    "magic-uncut",
    "queens-lab",
    "queens-million",
    "queens-sideways",
    "reproduce",
    "restarts",
    "searches-reference",
];

/// List the ready-made experiments, or print one to start from
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas example
  lasvegas example restarts > restarts.toml
  lasvegas run restarts.toml")]
pub(super) struct Args {
    /// The experiment to print [default: list them all]
    name: Option<String>,
}

pub(super) fn run(args: Args) -> Result<()> {
    match args.name {
        Some(name) => print(text(&name)?.trim_end()),
        None => print(examples::list(EXAMPLES)),
    }
}

pub(super) fn text(name: &str) -> Result<&'static str> {
    let names: Vec<&str> = EXAMPLES.iter().map(|example| example.0).collect();
    let stem = name
        .trim_start_matches("experiments/")
        .trim_end_matches(".toml");
    Ok(EXAMPLES[typed::name("example", stem, &names).map_err(Error::Input)?].1)
}
