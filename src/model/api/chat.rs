//! OpenAI's Chat Completions, and the many servers that imitate it.

use serde_json::{Value, json};

use super::{Api, Calls, Turn, echo, legal, openai_usage, schema, string, without_nulls};
use crate::model::Target;
use crate::record::{Finish, Message, Request, Speaker, Tool, Usage};

pub struct Chat;

impl Api for Chat {
    fn name(&self) -> &'static str {
        "chat"
    }

    fn path(&self, _model: &str) -> (&'static str, String) {
        ("", "/chat/completions".into())
    }

    fn has_input_role(&self) -> bool {
        true
    }

    fn tool(&self, tool: &Tool) -> Value {
        let function =
            json!({"name": tool.name, "description": tool.description, "parameters": tool.parameters});
        json!({"type": "function", "function": function})
    }

    fn body(&self, request: &Request, target: &Target) -> Value {
        let config = &target.config;
        // OpenAI's reasoning models refuse the old name, and other servers may not know the new one.
        let cap = match config.provider.as_str() {
            "azure" => "max_completion_tokens",
            "openai" if target.hosted => "max_completion_tokens",
            _ => "max_tokens",
        };
        let format = |schema| json!({"type": "json_schema", "json_schema": schema::openai_format(schema)});
        let mut body = json!({
            "model": config.model,
            "temperature": config.temperature,
            "reasoning_effort": config.reasoning_effort,
            cap: config.max_output_tokens,
            "response_format": request.schema.as_ref().map(format),
        });
        body["messages"] = request.messages.iter().map(message).collect();
        body
    }

    fn usage(&self, body: &Value) -> Option<Usage> {
        openai_usage(&body["usage"], "prompt_tokens", "completion_tokens")
    }

    fn read(&self, body: &Value, turn: usize) -> Option<Turn> {
        let choice = &body["choices"][0];
        let finish = match string(&choice["finish_reason"]) {
            "length" => Finish::Truncated,
            "content_filter" => Finish::Filtered,
            "error" => return None,
            _ => Finish::Complete,
        };
        let mut fields = match choice["message"].as_object() {
            Some(fields) => fields.clone(),
            None if finish == Finish::Complete => return None,
            None => Default::default(),
        };
        // Unknown fields stay, since signatures and reasoning hide in them. Empty lists are refused as input.
        fields.retain(|name, value| !value.is_null() && *value != json!([]) && name != "annotations");
        let mut echo = Value::Object(fields);
        let text = match &echo["content"] {
            Value::Array(parts) => parts.iter().map(|part| string(&part["text"])).collect(),
            Value::String(text) if !text.is_empty() => text.clone(),
            _ => string(&echo["refusal"]).into(),
        };
        let mut calls = Calls::new(turn);
        for call in echo.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten() {
            let id = string(&call["id"]).to_string();
            call["id"] = calls.read(&id, call.get_mut("function")?, "arguments")?.id.clone().into();
            call["type"] = "function".into();
        }
        echo["role"] = "assistant".into();
        if echo["content"].is_null() {
            echo["content"] = if calls.all.is_empty() { "".into() } else { Value::Null };
        }
        Some(Turn { text, calls: calls.all, finish, echo })
    }
}

fn message(message: &Message) -> Value {
    if let Some(turn) = echo(&Chat, message) {
        return turn.clone();
    }
    let role = match message.speaker {
        Speaker::System => "system",
        Speaker::Assistant => "assistant",
        Speaker::Input => "input",
        Speaker::Tool if message.answers.is_some() => "tool",
        Speaker::User | Speaker::Tool => "user",
    };
    let calls = message.calls.iter().map(|call| {
        let function = json!({"name": legal(&call.name), "arguments": json!(call.args).to_string()});
        json!({"id": call.id, "type": "function", "function": function})
    });
    without_nulls(json!({
        "role": role,
        "content": message.text,
        "tool_call_id": message.answers.as_ref().map(|call| &call.id),
        "tool_calls": (!message.calls.is_empty()).then(|| calls.collect::<Value>()),
    }))
}
