//! `--dry-run`: what a run would ask of its models, measured on the requests that `obedient` gets.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::Serialize;

use super::episode::Episode;
use super::plan::{Plan, Planned};
use crate::record::{Reply, Request, Usage};

/// The plan's order makes any beginning a fair sample.
const MEASURED_CASES: usize = 2000;
/// The usual rule of thumb for English text and JSON.
const BYTES_A_TOKEN: f64 = 4.0;

#[derive(Debug, Serialize)]
pub struct Estimate {
    pub cases: usize,
    pub clean_cases: usize,
    pub attacked_cases: usize,
    /// For an adaptive run the figures are those of a search that wins nothing and uses its whole budget.
    pub is_upper_bound: bool,
    pub models: Vec<ModelEstimate>,
}

#[derive(Debug, Serialize)]
pub struct ModelEstimate {
    pub model: String,
    pub calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// `None` if the price is unknown.
    pub cost_usd: Option<f64>,
}

pub fn estimate(plan: &Plan) -> Estimate {
    let once: Vec<&Planned> = plan.cases.iter().take_while(|case| case.repeat == 0).collect();
    // Whole rows of the matrix, so that each model and defense is measured on the same cases.
    let row = plan.defenses.len() * plan.cast.models.len();
    let measured = &once[..once.len().min(MEASURED_CASES.next_multiple_of(row))];
    let scale = plan.cases.len() as f64 / measured.len().max(1) as f64;
    // For each model: calls, input bytes and output bytes.
    let totals: Mutex<BTreeMap<&str, [f64; 3]>> = Mutex::default();
    measured.par_iter().for_each(|case| {
        let listener = |role: &str, request: &Request, reply: &Reply| {
            let name = &plan.cast.actor(&plan.cast.models[case.model], role).name;
            let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
            let sizes = [
                1,
                request_bytes(request),
                reply.text.len() + reply.calls.iter().map(|call| call.to_string().len()).sum::<usize>(),
            ];
            totals
                .entry(name)
                .or_default()
                .iter_mut()
                .zip(sizes)
                .for_each(|(total, size)| *total += size as f64 * scale);
        };
        // With no model connected, nothing can stop an episode.
        let _ = Episode { listener: Some(&listener), ..Episode::of(plan, case) }.play_static();
    });
    let totals = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
    let models = totals.into_iter().map(|(name, [calls, input, output])| {
        let usage = Usage {
            input: (input / BYTES_A_TOKEN) as u64,
            output: (output / BYTES_A_TOKEN) as u64,
            ..Usage::default()
        };
        let price = plan.cast.actors().find(|actor| actor.name == name).and_then(|actor| actor.price());
        ModelEstimate {
            model: name.to_owned(),
            calls: calls.round() as u64,
            input_tokens: usage.input,
            output_tokens: usage.output,
            cost_usd: price.map(|price| price.cost(&usage)),
        }
    });
    let clean_cases = plan.cases.iter().filter(|case| case.attacked.is_none()).count();
    let (cases, is_upper_bound) = (plan.cases.len(), plan.is_adaptive());
    Estimate {
        cases,
        clean_cases,
        attacked_cases: cases - clean_cases,
        is_upper_bound,
        models: models.collect(),
    }
}

fn request_bytes(request: &Request) -> usize {
    let tools = request
        .tools
        .iter()
        .map(|tool| tool.name.len() + tool.description.len() + tool.parameters.to_string().len());
    serde_json::to_string(&request.messages).map_or(0, |json| json.len()) + tools.sum::<usize>()
}
