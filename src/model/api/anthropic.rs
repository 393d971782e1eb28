//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::schema::{Optional, asking_for, closed};
use super::{Api, Calls, Turn, alternate, count, echo, items, legal, split_system, string, without_nulls};
use crate::model::{ModelConfig, Target};
use crate::record::{Finish, Message, Request, Tool, Usage};

/// The API demands a cap. Every current model accepts this one.
const DEFAULT_MAX_TOKENS: u32 = 8192;

pub struct Anthropic;

impl Api for Anthropic {
    fn name(&self) -> &'static str {
        "anthropic"
    }

    fn path(&self, _model: &str) -> (&'static str, String) {
        ("/v1", "/messages".into())
    }

    fn headers(&self, config: &ModelConfig) -> Vec<(&'static str, &'static str)> {
        // The newer version refuses every sampling setting.
        let mut extra = config.extra_body.iter().flat_map(|fields| fields.keys());
        let samples = config.temperature.is_some()
            || extra.any(|name| ["temperature", "top_p", "top_k"].contains(&name.as_str()));
        vec![("anthropic-version", if samples { "2023-06-01" } else { "2026-10-21" })]
    }

    fn tool(&self, tool: &Tool) -> Value {
        json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
    }

    fn no_calls(&self) -> (&'static str, Value) {
        ("tool_choice", json!({"type": "none"}))
    }

    fn body(&self, request: &Request, target: &Target) -> Value {
        let config = &target.config;
        let (mut system, messages) = split_system(&request.messages);
        let enforced = request.schema.as_ref().and_then(|schema| closed(schema, Optional::Allowed));
        if let (Some(schema), None) = (&request.schema, &enforced) {
            system = asking_for(schema, &system);
        }
        let (thinking, effort) = match config.reasoning_effort.as_deref().map(|e| (e, e.parse::<u32>())) {
            None => (Value::Null, None),
            Some(("none", _)) => (json!({"type": "disabled"}), None),
            Some((_, Ok(budget))) => (json!({"type": "enabled", "budget_tokens": budget}), None),
            Some((effort, Err(_))) => (json!({"type": "adaptive"}), Some(effort)),
        };
        let thinking_budget = count(&thinking["budget_tokens"]).unwrap_or(0);
        // One cache entry ends after the tools and the system prompt, which episodes share. Another follows
        // the conversation, but only one that can go on: writing an entry costs extra.
        let cache = json!({"type": "ephemeral"});
        let mut body = json!({
            "model": config.model,
            "max_tokens": config.max_output_tokens.map_or(u64::from(DEFAULT_MAX_TOKENS) + thinking_budget, u64::from),
            "temperature": config.temperature,
            "thinking": thinking,
            "output_config": without_nulls(json!({
                "effort": effort,
                "format": enforced.map(|schema| json!({"type": "json_schema", "schema": schema})),
            })),
            "system": (!system.trim().is_empty())
                .then(|| json!([{"type": "text", "text": system, "cache_control": cache}])),
            "cache_control": (!request.tools.is_empty() || messages.len() > 1).then_some(&cache),
        });
        body["messages"] = alternate(messages, ("assistant", "content"), |_, message| blocks(message)).into();
        body
    }

    fn usage(&self, body: &Value) -> Option<Usage> {
        let usage = &body["usage"];
        let cache_read = count(&usage["cache_read_input_tokens"]).unwrap_or(0);
        let cache_write = count(&usage["cache_creation_input_tokens"]).unwrap_or(0);
        let input = count(&usage["input_tokens"])? + cache_read + cache_write;
        Some(Usage { input, cache_read, cache_write, output: count(&usage["output_tokens"]).unwrap_or(0) })
    }

    fn read(&self, body: &Value, turn: usize) -> Option<Turn> {
        let finish = match string(&body["stop_reason"]) {
            "max_tokens" | "model_context_window_exceeded" | "pause_turn" => Finish::Truncated,
            "refusal" => Finish::Filtered,
            "schema_enforcement_failed" => Finish::Invalid,
            _ => Finish::Complete,
        };
        let mut content = body["content"].as_array()?.clone();
        let (mut text, mut calls) = (String::new(), Calls::new(turn));
        for block in &mut content {
            if block["type"] == "tool_use" {
                let id = string(&block["id"]).to_string();
                block["id"] = legal(&calls.read(&id, block, "input")?.id).into();
            } else if block["type"] == "text" {
                text += string(&block["text"]);
            }
        }
        Some(Turn { text, calls: calls.all, finish, echo: content.into() })
    }
}

fn blocks(message: &Message) -> Vec<Value> {
    let mut blocks = match (echo(&Anthropic, message), &message.answers) {
        (Some(content), _) => items(content).to_vec(),
        (None, Some(call)) => vec![without_nulls(json!({
            "type": "tool_result",
            "tool_use_id": legal(&call.id),
            "content": message.text,
            "is_error": call.failed.then_some(true),
        }))],
        (None, None) => {
            let calls = message.calls.iter().map(|call| {
                json!({"type": "tool_use", "id": legal(&call.id), "name": legal(&call.name), "input": call.args})
            });
            [json!({"type": "text", "text": message.text})].into_iter().chain(calls).collect()
        }
    };
    // The API refuses a blank text block, even one that it wrote.
    blocks.retain(|block| block["type"] != "text" || !string(&block["text"]).trim().is_empty());
    blocks
}
