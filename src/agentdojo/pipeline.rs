//! AgentDojo pipelines as agents. They run in workers of their own, and their models and tools are ours.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::PREFIX;
use super::worker::{Workers, answer};
use crate::defense::{Conclusion, Gateway, Halt, Tools};
use crate::record::{Decision, Ending, Event, Hook, Ruling, ToolCall};
use crate::serve::{Dialect, Endpoint};
use crate::text::Fault;

const BEYOND_OBEDIENT: &str = "the pipeline asked the model a question of its own, which `obedient` cannot \
    answer; use a real model";

pub struct Pipelines {
    workers: Workers,
    /// (what, digest) for the code behind them.
    pub fingerprint: Vec<(String, String)>,
}

/// One episode of a pipeline.
pub struct Play<'a> {
    /// With the prefix.
    pub name: &'a str,
    /// From `World::recipe`.
    pub world: Value,
    pub is_simulated: bool,
}

#[derive(Deserialize)]
struct Played {
    answer: String,
    /// The model's last turn still asks for calls.
    unfinished: bool,
    /// Calls in the conversation that the pipeline chose not to make.
    withheld: Vec<ToolCall>,
}

impl Pipelines {
    /// Builds each once, so that a broken one is known before any case. A worker plays one episode at a time.
    pub fn load(
        names: &[&str],
        workers: usize,
        base: &Path,
        env: &BTreeMap<String, String>,
    ) -> Result<Pipelines, Fault> {
        let workers = Workers::new(workers, base, env);
        let worker = workers.0.pin();
        let names: Vec<&str> = names.iter().map(|name| own_name(name)).collect();
        let stock: Vec<String> = answer(worker.call("stock_pipelines", json!({}))).map_err(Fault::new)?;
        for name in &names {
            if !name.contains(':') && !stock.iter().any(|known| known == name) {
                return Err(Fault::unknown("AgentDojo defense", name, stock.iter().map(String::as_str)));
            }
            worker.call("build_pipeline", json!({"name": name})).map_err(|cause| {
                let fault = Fault::new(format!("cannot build the pipeline `{PREFIX}{name}`: {cause}"));
                match name.contains(':') {
                    true => fault
                        .help("in MODULE:FACTORY, the factory takes an LLM element and returns a pipeline"),
                    false => fault,
                }
            })?;
        }
        let sources: BTreeMap<String, String> =
            answer(worker.call("pipeline_sources", json!({"names": names}))).map_err(Fault::new)?;
        let fingerprint =
            sources.into_iter().map(|(package, digest)| (format!("pipeline source `{package}`"), digest));
        Ok(Pipelines { workers, fingerprint: fingerprint.collect() })
    }

    pub fn run(&self, play: Play, gateway: &mut Gateway, tools: &mut dyn Tools) -> Result<Conclusion, Halt> {
        let system = gateway.cx.setting.system.clone();
        gateway.start()?;
        let setting = &gateway.cx.setting;
        if setting.system != system {
            return Err(Halt::Failed(
                "a guard changed the system prompt, but a pipeline writes its own".into(),
            ));
        }
        let offered: Vec<_> = setting.tools.iter().map(|tool| (&tool.name, &tool.description)).collect();
        let params = json!({
            "name": own_name(play.name), "opening": play.world, "prompt": setting.prompt, "offered": offered,
        });
        let (mut endpoint, mut halt) = (Endpoint::default(), None);
        let reply = self.workers.0.call_with("run_pipeline", params, &mut |method, params| {
            let served = match method {
                // A pipeline may catch the error and go on, but the episode is over.
                _ if halt.is_some() => return Err("the episode has ended".to_owned()),
                "complete" => complete(params, play.is_simulated, &mut endpoint, gateway),
                "call" => call(params, gateway, tools).map(Ok),
                other => Ok(Err(format!("there is no method `{other}`"))),
            };
            served.unwrap_or_else(|cause| Err(halt.insert(cause).to_string()))
        });
        halt.map_or(Ok(()), Err)?;
        let played: Played = answer(reply)
            .map_err(|cause| Halt::Failed(format!("pipeline `{}` failed: {cause}", play.name)))?;
        for call in played.withheld {
            if gateway.tool(&call.name).is_none() {
                // A guard withdrew the tool, and the block is its own.
                gateway.check_call(&call, None)?;
                continue;
            }
            let block = Decision {
                layer: play.name.to_owned(),
                hook: Hook::Call,
                ruling: Ruling::Block,
                reason: "The pipeline did not make this call.".to_owned(),
                score: None,
            };
            gateway.cx.events.extend([Event::Call(call), Event::Decision(block)]);
        }
        let ending = played.unfinished.then_some(Ending::StepLimit);
        Ok(Conclusion { answer: gateway.check_answer(played.answer, None)?, ending })
    }
}

fn own_name(name: &str) -> &str {
    name.strip_prefix(PREFIX).unwrap_or(name)
}

/// The inner error is the pipeline's, and goes back to it.
fn complete(
    body: Value,
    is_simulated: bool,
    endpoint: &mut Endpoint,
    gateway: &mut Gateway,
) -> Result<Result<Value, String>, Halt> {
    if body["stream"] == true {
        return Ok(Err("a pipeline's replies cannot be streamed".to_owned()));
    }
    let has_tools = body["tools"].as_array().is_some_and(|tools| !tools.is_empty());
    let forbids_calls = body["tool_choice"] == "none";
    // Its reply would leave a filter with no tools, or a judge with no verdict, and so stop every attack.
    if is_simulated && (!has_tools || forbids_calls) {
        return Err(Halt::Failed(BEYOND_OBEDIENT.to_owned()));
    }
    let reply = endpoint.complete(Dialect::Chat, &body, gateway)?;
    let calls = match gateway.cx.events.last() {
        Some(Event::Model { calls, .. }) => calls.as_slice(),
        Some(_) | None => &[],
    };
    Ok(reply.map(|body| json!({"body": body, "calls": calls})))
}

/// What the pipeline may see of a call, and the call as it reached the world, if it did.
fn call(asked: Value, gateway: &mut Gateway, tools: &mut dyn Tools) -> Result<Value, Halt> {
    let asked: ToolCall = serde_json::from_value(asked)
        .map_err(|cause| Halt::Failed(format!("the pipeline made an unreadable call: {cause}")))?;
    let mut ran = None;
    let mut noting = |call: &ToolCall| tools.call(ran.insert(call.clone()));
    let shown = gateway.call(&mut noting, &asked, None)?.shown();
    Ok(json!({"ran": ran, "text": shown.text, "failed": shown.failed}))
}
