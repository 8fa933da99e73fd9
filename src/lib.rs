//! A parallel experiment harness for randomized search.

// Imports point down this list only.
mod cli;

mod runner;

mod store;

mod experiment;

mod stats;

mod catalog;

mod magic;
mod queens;

mod algorithm;

mod random;

#[allow(unsafe_code)]
mod simd;

mod error;

pub use algorithm::{Algorithm, Exact, Param, Params, Problem, Refusal, State, Stop, Try};
pub use catalog::Catalog;
pub use cli::{find_squares, main};
