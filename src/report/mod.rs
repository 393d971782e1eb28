//! What stored runs mean: statistics, tables, charts, the HTML page and the release gate.
//! It reads runs alone, and knows no suite, defense or model.

mod analysis;
mod chart;
mod compare;
mod csv;
mod detail;
mod detector;
mod document;
mod finding;
pub mod gate;
mod headline;
mod json;
mod notes;
mod output;
mod page;
mod rate;
mod results;
mod row;
mod runs;
mod search;
pub mod stats;
mod table;

pub use output::{Format, write_run_folder};
pub use results::Results;
