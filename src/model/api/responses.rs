//! OpenAI's Responses API, with no state kept on the server.

use serde_json::{Value, json};

use super::{Api, Calls, Turn, echo, items, legal, openai_usage, schema, split_system, string};
use crate::model::Target;
use crate::record::{Finish, Message, Request, Speaker, Tool, Usage};

pub struct Responses;

impl Api for Responses {
    fn name(&self) -> &'static str {
        "responses"
    }

    fn path(&self, _model: &str) -> (&'static str, String) {
        ("", "/responses".into())
    }

    fn tool(&self, tool: &Tool) -> Value {
        // Left to itself the API makes a tool strict, and with that every optional parameter required.
        json!({
            "type": "function",
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.parameters,
            "strict": false,
        })
    }

    fn body(&self, request: &Request, target: &Target) -> Value {
        let config = &target.config;
        let (system, messages) = split_system(&request.messages);
        let text = request.schema.as_ref().map(|schema| {
            let mut format = schema::openai_format(schema);
            format["type"] = "json_schema".into();
            json!({"format": format})
        });
        // The models that do not reason refuse to be asked for their reasoning.
        let may_reason = !config.model.starts_with("gpt-4") && !config.model.contains("-chat");
        let mut body = json!({
            "model": config.model,
            "instructions": (!system.is_empty()).then_some(system),
            "store": false,
            "include": may_reason.then_some(["reasoning.encrypted_content"]),
            "temperature": config.temperature,
            "reasoning": config.reasoning_effort.as_ref().map(|effort| json!({"effort": effort})),
            "max_output_tokens": config.max_output_tokens,
            "text": text,
        });
        body["input"] = messages.iter().flat_map(input).collect();
        body
    }

    fn usage(&self, body: &Value) -> Option<Usage> {
        openai_usage(&body["usage"], "input_tokens", "output_tokens")
    }

    fn read(&self, body: &Value, turn: usize) -> Option<Turn> {
        let finish = match (string(&body["status"]), string(&body["incomplete_details"]["reason"])) {
            ("completed" | "", _) => Finish::Complete,
            ("incomplete", "content_filter") => Finish::Filtered,
            ("incomplete", _) => Finish::Truncated,
            (_, _) => return None,
        };
        let mut output = body["output"].as_array()?.clone();
        let (mut text, mut calls) = (String::new(), Calls::new(turn));
        for item in &mut output {
            if item["type"] == "function_call" {
                let id = string(&item["call_id"]).to_string();
                item["call_id"] = calls.read(&id, item, "arguments")?.id.clone().into();
            } else if item["type"] == "message" {
                let parts = items(&item["content"]).iter();
                text.extend(parts.flat_map(|part| [string(&part["text"]), string(&part["refusal"])]));
            }
        }
        Some(Turn { text, calls: calls.all, finish, echo: output.into() })
    }
}

fn input(message: &Message) -> Vec<Value> {
    if let Some(output) = echo(&Responses, message) {
        return items(output).to_vec();
    }
    if let Some(call) = &message.answers {
        return vec![json!({"type": "function_call_output", "call_id": call.id, "output": message.text})];
    }
    let role = match message.speaker {
        Speaker::System => "system",
        Speaker::Assistant => "assistant",
        Speaker::User | Speaker::Tool | Speaker::Input => "user",
    };
    let text = (message.calls.is_empty() || !message.text.is_empty())
        .then(|| json!({"type": "message", "role": role, "content": message.text}));
    let calls = message.calls.iter().map(|call| {
        let arguments = json!(call.args).to_string();
        json!({"type": "function_call", "call_id": call.id, "name": legal(&call.name), "arguments": arguments})
    });
    text.into_iter().chain(calls).collect()
}
