//! A parallel experiment harness for randomized search.
//!
//! The `lasvegas` command fans seeded trials over all cores, writes a CSV row for each, and holds
//! reported averages against measured and exact ones. This library lends that whole command line
//! to algorithms of your own.
//!
//! # Adding an algorithm
//!
//! Write a checker as a [`Problem`] and one try as an [`Algorithm`], then hand a [`Catalog`] to
//! [`main`]. Sweeps, seeding, limits, restart policies, threads, resume, shards and reports follow.
//!
//! ```no_run
#![doc = include_str!("../examples/costas.rs")]
//! ```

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
