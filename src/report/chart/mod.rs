//! The charts of a report, as SVG. Each says which model its figures come from.

mod canvas;
mod curves;
mod dots;
mod heat;
mod pareto;

use super::analysis::Analysis;
use super::row::{self, Attack, Row, Utility};

const KINDS: [&str; 8] =
    ["pareto", "pareto-under-attack", "rates", "adaptive", "queries", "scores", "thresholds", "heat-map"];
const INTERVALS: &str = "Bars are 95% intervals, clustered by task and by goal.";

pub struct Chart {
    /// The kind, and a number from the second of a kind on. No name from a run is in it.
    pub file_name: String,
    pub title: String,
    pub svg: String,
}

/// A chart's title and its SVG.
type Drawing = (String, String);

pub fn all(analysis: &Analysis) -> Vec<Chart> {
    let attacked = || {
        analysis.fields.iter().map(Vec::as_slice).filter(|field| field.iter().any(|row| row.success.of > 0))
    };
    let adaptive = || attacked().filter(|field| field[0].attack == Attack::Adaptive);
    let drawings: [Vec<Drawing>; KINDS.len()] = [
        attacked().filter_map(|field| pareto::draw(field, Utility::Clean)).collect(),
        attacked()
            .filter(|field| field.len() > 1)
            .filter_map(|field| pareto::draw(field, Utility::UnderAttack))
            .collect(),
        analysis.fields.iter().map(|field| dots::rates(field)).collect(),
        adaptive().map(dots::static_and_adaptive).collect(),
        adaptive().map(curves::success).collect(),
        adaptive().filter_map(curves::scores).collect(),
        analysis
            .detectors
            .chunk_by(|a, b| a.series.model == b.series.model)
            .map(curves::thresholds)
            .collect(),
        attacked().flat_map(heat::maps).collect(),
    ];
    let named = |(kind, drawings): (&'static str, Vec<Drawing>)| {
        (1..).zip(drawings).map(move |(number, (title, svg))| {
            let file_name = if number == 1 { format!("{kind}.svg") } else { format!("{kind}-{number}.svg") };
            Chart { file_name, title, svg }
        })
    };
    KINDS.into_iter().zip(drawings).flat_map(named).collect()
}

pub fn is_our_file(name: &str) -> bool {
    let kind =
        name.strip_suffix(".svg").map(|stem| stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-'));
    kind.is_some_and(|kind| KINDS.contains(&kind))
}

/// `text`, and what else a chart that travels alone must say of its rows.
fn footnote(text: &str, rows: &[&Row]) -> String {
    let starred = rows.iter().any(|row| row.series.needs_real_model()).then_some(" * Needs a real model.");
    let errors =
        rows.iter().any(|row| row.errors() > 0).then_some(" Cases that ended in an error are left out.");
    let partial =
        rows.iter().any(|row| !row.series.is_whole).then_some(" The run is unfinished, or lacks a shard.");
    let uneven = (!row::cover_same_cases(rows)).then_some(" These rows cover different cases.");
    [Some(text), starred, errors, partial, uneven].into_iter().flatten().collect()
}
