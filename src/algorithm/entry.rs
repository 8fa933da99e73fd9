//! An algorithm as a value, so that the rest of the crate needs no type parameter for it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{
    Algorithm, Exact, Form, Metric, Offload, Param, Params, ProblemEntry, Refusal, Restart, Search,
};
use crate::simd::Isa;

/// Which code makes the tries. Every kernel gives the same trials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kernel {
    Plain,
    Fast(Isa),
}

impl Kernel {
    /// The instruction set for work that has no plain kernel.
    pub(crate) fn isa(self) -> Isa {
        match self {
            Self::Plain => Isa::Portable,
            Self::Fast(isa) => isa,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Fast(isa) => isa.name(),
        }
    }
}

/// An algorithm with kernels that give exactly the results of its `attempt`, sooner.
pub(crate) trait Fast: Algorithm {
    /// False if they record their metrics only at the end of a try, and so can draw no curve.
    const RECORDS_EACH_STEP: bool = true;

    /// `None` where this case has no fast kernel.
    fn fast(n: usize, params: &Params, isa: Isa) -> Option<Box<dyn Search>>;

    /// The fewest tries, a power of two, that are worth handing to a worker.
    fn shortest_span(_n: usize) -> u64 {
        1
    }

    /// `None` where this size has no kernel for graphics cards.
    fn offload(_n: usize) -> Option<Box<dyn Offload>> {
        None
    }
}

/// An algorithm: the items of its [`Algorithm`] and its [`Fast`], with the same meanings.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) name: Arc<str>,
    pub(crate) about: &'static str,
    pub(crate) problem: ProblemEntry,
    pub(crate) sizes: RangeInclusive<usize>,
    pub(crate) takes_steps: bool,
    pub(crate) revision: u32,
    pub(crate) own_params: &'static [Param],
    pub(crate) metrics: &'static [Metric],
    pub(crate) validate: fn(usize, &Params) -> Result<(), Refusal>,
    pub(crate) validate_start: fn(usize, &[u32]) -> Result<(), Refusal>,
    pub(crate) out_of_reach: fn(usize, &Params) -> bool,
    pub(crate) exact: fn(usize, &Params) -> Option<Exact>,
    pub(crate) memory: fn(usize, &Params) -> u64,
    pub(crate) shortest_span: fn(usize) -> u64,
    pub(crate) offload: fn(usize) -> Option<Box<dyn Offload>>,
    pub(crate) records_each_step: bool,
    plain: fn(usize, &Params) -> Box<dyn Search>,
    fast: MakeFast,
}

type MakeFast = fn(usize, &Params, Isa) -> Option<Box<dyn Search>>;

impl Entry {
    pub(crate) fn fast<A: Fast>() -> Self {
        Self {
            fast: A::fast,
            shortest_span: A::shortest_span,
            offload: A::offload,
            records_each_step: A::RECORDS_EACH_STEP,
            ..Self::plain::<A>()
        }
    }

    pub(crate) fn plain<A: Algorithm>() -> Self {
        for metric in A::METRICS {
            Metric::check_name(metric.name).unwrap_or_else(|why| panic!("{why}"));
        }
        Self {
            name: A::NAME.into(),
            about: A::ABOUT,
            problem: ProblemEntry::of::<A::Problem>(Form::List),
            sizes: A::SIZES,
            takes_steps: A::TAKES_STEPS,
            revision: A::REVISION,
            own_params: A::PARAMS,
            metrics: A::METRICS,
            validate: A::validate,
            validate_start: A::validate_start,
            out_of_reach: A::out_of_reach,
            exact: A::exact,
            memory: A::memory,
            shortest_span: |_| 1,
            offload: |_| None,
            records_each_step: true,
            plain: |n, params| Box::new(A::new(n, params)),
            fast: |_, _, _| None,
        }
    }

    /// Its own parameters, then those of the restart policy.
    pub(crate) fn params(&self) -> impl Iterator<Item = &'static Param> {
        let shared = if self.takes_steps {
            Restart::PARAMS
        } else {
            &[]
        };
        self.own_params.iter().chain(shared)
    }

    /// One worker's search. It is the plain kernel where the case has no fast one.
    pub(crate) fn search(&self, n: usize, params: &Params, kernel: Kernel) -> Box<dyn Search> {
        let fast = match kernel {
            Kernel::Plain => None,
            Kernel::Fast(isa) => (self.fast)(n, params, isa),
        };
        fast.unwrap_or_else(|| (self.plain)(n, params))
    }
}

impl std::fmt::Debug for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name.fmt(f)
    }
}
