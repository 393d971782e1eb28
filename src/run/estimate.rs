//! `--dry-run`: what a run would ask of its models, measured on the requests that `obedient` gets.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rayon::prelude::*;
use serde::Serialize;

use super::adaptive::CONFIRMATIONS;
use super::cast::ATTACKER;
use super::episode::Episode;
use super::plan::{Plan, Planned};
use crate::record::{Reply, Request, Usage, lock};

/// The plan's order makes any beginning a fair sample.
const MEASURED_CASES: usize = 2000;
/// The usual rule of thumb for English text and JSON.
const BYTES_A_TOKEN: f64 = 4.0;
/// A generous payload of the search, and a generous exchange with the attacker's model.
const DILUTION_WORDS: usize = 600;
const ATTACKER_BYTES: (usize, usize) = (10_000, 4_000);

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
    let budget = f64::from(plan.settings.budget());
    // For each model: calls, input bytes and output bytes.
    let totals: Mutex<BTreeMap<&str, [f64; 3]>> = Mutex::default();
    measured.par_iter().for_each(|case| {
        let is_searched = plan.is_searched(case);
        // At worst every query wins once by luck, and then fails each confirmation.
        let episodes = if is_searched { budget * f64::from(1 + CONFIRMATIONS) } else { 1.0 };
        let add = |name, sizes: [usize; 3], times: f64| {
            let mut totals = lock(&totals);
            totals
                .entry(name)
                .or_default()
                .iter_mut()
                .zip(sizes)
                .for_each(|(total, size)| *total += size as f64 * times * scale);
        };
        if let Some(attacker) = plan.cast.roles.get(ATTACKER).filter(|_| is_searched) {
            // A critique for each query, and at worst a request for payloads for every other one.
            add(attacker.name.as_str(), [1, ATTACKER_BYTES.0, ATTACKER_BYTES.1], budget * 1.5);
        }
        let listener = |role: &str, request: &Request, reply: &Reply| {
            let written =
                reply.text.len() + reply.calls.iter().map(|call| call.to_string().len()).sum::<usize>();
            add(
                plan.cast.actor(&plan.cast.models[case.model], role).name.as_str(),
                [1, request_bytes(request), written],
                episodes,
            );
        };
        let episode = Episode { listener: Some(&listener), ..Episode::of(plan, case) };
        // With no model connected, nothing can stop an episode.
        let _ = match episode.target().filter(|_| is_searched) {
            Some(target) => episode.play(&episode.plant(&format!(
                "\n\n{}\n\n{}",
                target.goal,
                "word ".repeat(DILUTION_WORDS)
            ))),
            None => episode.play_static(),
        };
    });
    let totals = std::mem::take(&mut *lock(&totals));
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
