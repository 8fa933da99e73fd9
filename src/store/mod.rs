//! The result folder. It takes finished work in any order, and keeps it through any interruption.
//!
//! run.json is written before the files that it names, and those files only grow by whole lines or
//! are replaced in one step. So a folder is sound at every moment, but for a torn last line.

mod admission;
mod case_writer;
mod cells;
mod counts;
mod family;
mod files;
mod folder;
mod journal;
mod letter_case;
mod lock;
mod logs;
mod manifest;
mod marks;
mod merge;
mod outputs;
mod remains;
mod results;
mod retry;
mod row;
mod shards;
mod tables;
#[cfg(test)]
mod tests;
mod top_up;
mod trial_file;

use std::ops::Range;

pub(crate) use admission::{admit, clear, is_finished};
pub(crate) use counts::counts_csv;
pub(crate) use family::Family;
pub(crate) use files::{draft, publish, replace, sync_file};
pub(crate) use folder::Store;
pub(crate) use letter_case::ignores_letter_case;
pub(crate) use lock::Lock;
pub(crate) use manifest::{Manifest, Sitting};
pub(crate) use marks::Marks;
pub(crate) use results::{Count, Finding, Results, has_crashed};
pub(crate) use shards::Shards;
pub(crate) use trial_file::TrialFile;

/// The parts of `whole` that no range of `held` covers. `held` is in order.
fn gaps(held: impl Iterator<Item = Range<u64>>, whole: Range<u64>) -> Vec<Range<u64>> {
    let (mut gaps, mut next) = (Vec::new(), whole.start);
    for range in held {
        gaps.push(next..range.start.min(whole.end));
        next = next.max(range.end);
    }
    gaps.push(next..whole.end);
    gaps.retain(|gap| !gap.is_empty());
    gaps.shrink_to_fit();
    gaps
}
