//! The command line: the only code that talks to a terminal.

mod check;
mod enumerate;
mod report;
mod verify;

use std::process::ExitCode;

use clap::Parser;

use crate::catalog::Catalog;
pub use enumerate::find_squares;

#[derive(Debug, Parser)]
enum Command {
    Enumerate(enumerate::Args),
    Verify(verify::Args),
    Report(report::Args),
    Check(check::Args),
}

/// Runs the command line with these algorithms.
pub fn main(catalog: &Catalog) -> ExitCode {
    let result = match Command::parse() {
        Command::Enumerate(args) => enumerate::run(args, catalog),
        Command::Verify(args) => verify::run(args, catalog),
        Command::Report(args) => report::run(args, catalog),
        Command::Check(args) => check::run(args, catalog),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            error.exit_code().into()
        },
        |()| ExitCode::SUCCESS,
    )
}
