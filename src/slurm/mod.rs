//! An experiment as a Slurm job array of shards, and a job that merges them.

mod client;
mod folder;
mod layout;
mod limits;
mod queue;
mod record;
mod script;
mod settings;
mod submit;
mod wait;

pub(crate) use client::{cluster_of, numbers};
pub(crate) use folder::JobFolder;
pub(crate) use layout::TaskLayout;
pub(crate) use limits::ClusterLimits;
pub(crate) use record::Request;
pub(crate) use script::{Scripts, quote};
pub(crate) use settings::SbatchOptions;
pub(crate) use submit::{Attempt, Submitted, submit};
pub(crate) use wait::JobWatch;
