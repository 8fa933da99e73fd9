//! `lasvegas verify`: are the squares or boards in a file solutions?

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::output::say;
use super::reading::{fail_with_all, with_warnings};
use crate::algorithm::Problem;
use crate::error::{Error, Result};
use crate::magic::Magic;
use crate::queens::Queens;
use crate::store::foreign::{Notes, Printed, Puzzle, name_of, read_solutions};

/// Repeats of later solutions go unseen, which keeps memory under 200 MB.
const REMEMBERED: usize = 3_000_000;

/// Check squares or boards that any program printed; name each one's first broken rule, and repeats
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasvegas verify magic squares.txt
  lasvegas verify queens --allow-repeats students/*.txt
  java MagicSquares | lasvegas verify magic -")]
pub(super) struct Args {
    /// What the files hold
    #[arg(value_enum, ignore_case = true)]
    problem: Which,
    /// Grids, one solution a line, or CSVs of ours; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Count a solution that comes twice in a file, but do not call it a fault
    #[arg(long)]
    allow_repeats: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Which {
    Magic,
    Queens,
}

/// What one file holds.
#[derive(Default)]
struct Findings {
    items: u64,
    wrong: u64,
    repeats: u64,
    faults: u64,
    /// The line of each solution, under 128 bits of hash.
    seen: HashMap<[u64; 2], u64>,
    hashers: [RandomState; 2],
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut faulty, mut unread) = (0, Vec::new());
    for path in &args.files {
        let result = with_warnings(path, |notes| verify(path, &args, notes, &mut out));
        out.flush().map_err(Error::Output)?;
        match result {
            Ok(faults) => faulty += usize::from(faults > 0),
            Err(error @ Error::Output(_)) => return Err(error),
            Err(error) => unread.push(error),
        }
    }
    fail_with_all(unread)?;
    match (faulty, args.files.len()) {
        (0, _) => Ok(()),
        (_, 1) => Err(Error::Fault("the file has faults".into())),
        (_, files) => Err(Error::Fault(format!("faults in {faulty} of {files} files"))),
    }
}

/// Prints a line for each fault and one for the file. Returns the number of faults.
fn verify(path: &Path, args: &Args, notes: &mut Notes, out: &mut impl Write) -> Result<u64> {
    let (puzzle, noun) = match args.problem {
        Which::Magic => (Puzzle::Magic, "square"),
        Which::Queens => (Puzzle::Queens, "board"),
    };
    let name = name_of(path);
    let mut found = Findings::default();
    let stated = read_solutions(path, puzzle, notes, &mut |printed| {
        let line = printed.line;
        let Some(fault) = found.judge(printed, args) else {
            return Ok(());
        };
        found.faults += 1;
        writeln!(out, "{name}:{line}: {noun} {}: {fault}", found.items).map_err(Error::Output)
    })?;
    let Findings {
        items,
        wrong,
        repeats,
        ..
    } = found;
    if items == 0 && stated != Some(0) {
        return Err(Error::Input(format!(
            "{name}: it holds no {noun}; print each as a grid, or as a list on one line"
        )));
    }
    if let Some(stated) = stated.filter(|&stated| stated != items) {
        say(format!(
            "warning: {name}: the last number, {stated}, is not the count of its {noun}s"
        ));
    }
    if found.seen.len() == REMEMBERED {
        say(format!(
            "warning: {name}: only repeats of its first {REMEMBERED} solutions were sought"
        ));
    }
    let plural = if items == 1 { "" } else { "s" };
    let valid = items - wrong;
    writeln!(
        out,
        "{name}: {items} {noun}{plural}, {valid} valid, {wrong} invalid, {repeats} repeated"
    )
    .map_err(Error::Output)?;
    Ok(found.faults)
}

impl Findings {
    fn judge(&mut self, printed: Printed, args: &Args) -> Option<String> {
        let check = match args.problem {
            Which::Magic => Magic::check,
            Which::Queens => Queens::check,
        };
        self.items += 1;
        let cells = match printed
            .cells
            .and_then(|(n, cells)| check(n, &cells).map(|()| cells))
        {
            Ok(cells) => cells,
            Err(rule) => {
                self.wrong += 1;
                return Some(rule);
            }
        };
        let hash = self
            .hashers
            .each_ref()
            .map(|hasher| hasher.hash_one(&cells));
        if let Some(first) = self.seen.get(&hash) {
            self.repeats += 1;
            let is_fault = !(args.allow_repeats || printed.from_trial);
            return is_fault.then(|| format!("it repeats the one on line {first}"));
        }
        if self.seen.len() < REMEMBERED {
            self.seen.insert(hash, printed.line);
        }
        None
    }
}
