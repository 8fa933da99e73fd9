//! Are the squares, boards or lists in a file solutions, and are they all of them?

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use super::with_notes;
use crate::algorithm::ProblemEntry;
use crate::algorithm::enumeration::Enumerable;
use crate::error::{Error, Result};
use crate::import::{Printed, Text, name_of, read_solutions};
use crate::runner::listing::Scope;
use crate::runner::{Listener, Runner};

/// Repeats of later solutions go unseen, which keeps memory under 200 MB.
const REMEMBERED: usize = 3_000_000;
/// So many missing solutions are shown.
const SHOWN: usize = 3;

pub(crate) struct Verify<'a> {
    pub(crate) problem: ProblemEntry,
    /// The size that was asked for. A solution of any other is invalid.
    pub(crate) n: Option<usize>,
    pub(crate) column: Option<&'a str>,
    pub(crate) allow_repeats: bool,
    /// What lists all the solutions, if a file must hold them all.
    pub(crate) complete: Option<(Enumerable, &'a Runner)>,
}

/// What one file holds.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) items: u64,
    pub(crate) wrong: u64,
    pub(crate) repeats: u64,
    /// The first fault's line, the number of its item, and what it is.
    pub(crate) first_fault: Option<(u64, u64, String)>,
    /// How many different solutions there are of each size.
    pub(crate) sizes: BTreeMap<usize, u64>,
    /// With `--complete`, what the file lacks of each size.
    pub(crate) coverage: Vec<Coverage>,
    /// The line of each solution, under 128 bits of hash.
    seen: HashMap<[u64; 2], u64>,
    hashers: [RandomState; 2],
}

pub(crate) struct Coverage {
    pub(crate) n: usize,
    pub(crate) held: u64,
    /// How many solutions there are, unless that takes long to count.
    pub(crate) all: Option<u64>,
    /// The first few that the file lacks.
    pub(crate) missing: Vec<Vec<u32>>,
    /// It holds as many as there are up to rotation and reflection.
    pub(crate) seems_distinct: bool,
}

impl Verify<'_> {
    /// Shows `on_fault` the line, the number from 1, and the fault of each item that has one.
    pub(crate) fn file(
        &self,
        path: &Path,
        on_fault: &mut dyn FnMut(u64, u64, &str) -> Result<()>,
        listener: &mut dyn Listener,
    ) -> Result<Findings> {
        let (name, form, mut found) = (name_of(path), self.problem.form, Findings::default());
        let mut judge = |printed: Printed| {
            let line = printed.line;
            if let Some(fault) = found.judge(printed, self) {
                on_fault(line, found.items, &fault)?;
                found.first_fault.get_or_insert((line, found.items, fault));
            }
            Ok(())
        };
        let stated = with_notes(&name, listener, |notes| {
            read_solutions(
                Text::open(path)?,
                (form, self.n),
                self.column,
                notes,
                &mut judge,
            )
        })?;
        let (noun, is_full) = (form.noun(), found.seen.len() == REMEMBERED);
        let refuse = |cause: &str| Err(Error::Input(format!("{name}: {cause}")));
        let is_unsolvable = self.n.is_some_and(|n| !(self.problem.solvable)(n));
        if found.items == 0 && !(is_unsolvable && stated == Some(0)) {
            let remedy = match (stated, self.n) {
                (Some(0), None) => "if its size has none, name that size with -n",
                (Some(1), None) => "if its 1 is the solution of size 1, add -n 1",
                _ => "print each as a grid, or as a list on one line",
            };
            return refuse(&format!("it holds no {noun}; {remedy}"));
        }
        if let Some(stated) = stated.filter(|&stated| stated != found.items) {
            listener.warn(format!(
                "{name}: the last number, {stated}, is not the count of its {noun}s"
            ));
        }
        match self.complete {
            Some(_) if is_full => {
                return refuse("--complete takes under 3,000,000 solutions; leave it out");
            }
            Some((enumerable, runner)) => {
                for (&n, &held) in &found.sizes {
                    if let Err(why) = (enumerable.validate)(n) {
                        return refuse(&why.to_string());
                    }
                    let coverage = found.coverage(enumerable, n, held, runner)?;
                    found.coverage.push(coverage);
                }
            }
            None if is_full => listener.warn(format!(
                "{name}: only repeats of its first {REMEMBERED} solutions were sought"
            )),
            None => {}
        }
        Ok(found)
    }
}

impl Findings {
    pub(crate) fn passes(&self) -> bool {
        self.first_fault.is_none() && self.coverage.iter().all(|size| size.missing.is_empty())
    }

    fn hash(&self, cells: &[u32]) -> [u64; 2] {
        self.hashers.each_ref().map(|with| with.hash_one(cells))
    }

    fn judge(&mut self, printed: Printed, verify: &Verify<'_>) -> Option<String> {
        self.items += 1;
        let checked =
            |(n, cells): (usize, Vec<u32>)| (verify.problem.check)(n, &cells).map(|()| (n, cells));
        let (n, cells) = match printed.cells.and_then(checked) {
            Ok(solution) => solution,
            Err(rule) => {
                self.wrong += 1;
                return Some(rule);
            }
        };
        let hash = self.hash(&cells);
        if let Some(first) = self.seen.get(&hash) {
            self.repeats += 1;
            let is_allowed =
                verify.allow_repeats || printed.from_trial && verify.complete.is_none();
            return (!is_allowed).then(|| format!("it repeats the one on line {first}"));
        }
        *self.sizes.entry(n).or_default() += 1;
        if self.seen.len() < REMEMBERED {
            self.seen.insert(hash, printed.line);
        }
        None
    }

    fn coverage(
        &self,
        enumerable: Enumerable,
        n: usize,
        held: u64,
        runner: &Runner,
    ) -> Result<Coverage> {
        // Whatever is missing shows among the first so many, so the work is in step with the file.
        let limit = Some(held + SHOWN as u64);
        let mut missing = Vec::new();
        runner.list(
            &Scope {
                limit,
                ..Scope::all(enumerable, n)
            },
            |solutions| {
                let lacked = solutions.filter(|cells| !self.seen.contains_key(&self.hash(cells)));
                missing.extend(lacked.take(SHOWN - missing.len()).map(<[u32]>::to_vec));
                Ok(())
            },
        )?;
        let mut coverage = Coverage {
            n,
            held,
            all: None,
            missing,
            seems_distinct: false,
        };
        if coverage.missing.len() < SHOWN {
            coverage.all = Some(held + coverage.missing.len() as u64);
        } else if n < enumerable.largest_quick_count {
            let [all, distinct] =
                [enumerable.counter, enumerable.distinct_counter].map(|counter| {
                    let counts = runner.count("", &*counter(n, runner.kernel.isa()), &mut ());
                    counts.map(|counts| counts.iter().sum::<u64>())
                });
            (coverage.all, coverage.seems_distinct) = (Some(all?), distinct? == held && held > 1);
        }
        Ok(coverage)
    }
}
