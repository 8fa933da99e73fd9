//! Findings in, text out: plain, Markdown, JSON, CSV, LaTeX, HTML or SVG. Nothing here prints.

mod case;
pub(crate) mod catalog;
pub(crate) mod check;
mod cutoff;
mod details;
pub(crate) mod devices;
mod document;
pub(crate) mod estimate;
pub(crate) mod examples;
mod family;
pub(crate) mod faults;
pub(crate) mod figure;
pub(crate) mod findings;
pub(crate) mod forecast;
pub(crate) mod grade;
mod headline;
mod html;
mod latex;
mod link;
mod markup;
mod notes;
mod overview;
pub(crate) mod page;
pub(crate) mod pivot;
mod quality;
mod ranking;
pub(crate) mod results;
mod rounding;
mod sheet;
mod table;
pub(crate) mod threshold;
pub(crate) mod trial;
pub(crate) mod verify;
mod words;

pub(crate) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("findings are plain data")
}
