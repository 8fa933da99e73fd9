//! Runs an algorithm for its unit tests, with no runner and no files.

use super::{Entry, Kernel, Kind, Params, Restart, Search, Span, Tally, Value, Watch};
use crate::random::Key;
use crate::simd::Isa;

/// The defaults for size `n`, but for `settings`.
pub(crate) fn params(entry: &Entry, n: usize, settings: &[(&str, &str)]) -> Params {
    let mut params = Params::default();
    for param in entry.params() {
        let given = settings.iter().find(|s| s.0 == param.name);
        let value = given.map(|&(_, text)| match param.kind {
            Kind::Count { .. } => Value::Count(text.parse().unwrap()),
            Kind::Real { .. } => Value::Real(text.parse().unwrap()),
            Kind::Choice(words) => Value::Choice(words.iter().find(|w| **w == text).unwrap()),
        });
        if let Some(value) = value.or(param.default(n)) {
            params.push(param.name, value);
        }
    }
    assert!(settings.iter().all(|s| params.get(s.0).is_some()));
    params
}

/// Every fast kernel of this CPU.
pub(crate) fn fast_kernels() -> impl Iterator<Item = Kernel> {
    Isa::available().into_iter().map(Kernel::Fast)
}

/// One kernel of one case.
pub(crate) struct Rig {
    entry: Entry,
    n: usize,
    restart: Restart,
    search: Box<dyn Search>,
}

impl Rig {
    pub(crate) fn new(entry: Entry, n: usize, settings: &[(&str, &str)], kernel: Kernel) -> Self {
        let params = params(&entry, n, settings);
        Self {
            restart: Restart::of(&params),
            search: entry.search(n, &params, kernel),
            entry,
            n,
        }
    }

    /// A whole trial.
    pub(crate) fn trial(&mut self, seed: u64) -> (Tally, Option<Vec<u32>>) {
        self.span(seed, 0..u64::MAX, u64::MAX)
    }

    /// Some of a trial's tries, and the solution, checked, if one of them succeeds.
    pub(crate) fn span(
        &mut self,
        seed: u64,
        tries: std::ops::Range<u64>,
        max_steps: u64,
    ) -> (Tally, Option<Vec<u32>>) {
        let watch = Watch::never();
        let span = Span {
            max_steps,
            restart: self.restart,
            ..Span::new(Key::new(seed, self.entry.name), tries, &watch)
        };
        let mut solution = None;
        let tally = self.search.run(&span, &mut |cells| {
            assert_eq!((self.entry.problem.check)(self.n, cells), Ok(()));
            solution = Some(cells.to_vec());
        });
        (tally, solution)
    }
}

/// Property tests that make the same cases on every run.
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
