//! Google's `generateContent`.

use serde_json::{Value, json};

use super::schema::{asking_for, portable};
use super::{Api, Calls, Turn, alternate, count, echo, items, legal, split_system, string, without_nulls};
use crate::model::Target;
use crate::record::{Finish, Message, Request, Speaker, Tool, Usage};

/// Google's stand-in for the signature of a call that the model did not write.
const UNSIGNED: &str = "skip_thought_signature_validator";

pub struct Gemini;

impl Api for Gemini {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn path(&self, model: &str) -> (&'static str, String) {
        ("/v1beta", format!("/models/{}:generateContent", model.strip_prefix("models/").unwrap_or(model)))
    }

    fn tool(&self, tool: &Tool) -> Value {
        let parameters = portable(&tool.parameters);
        json!({"name": tool.name, "description": tool.description, "parametersJsonSchema": parameters})
    }

    fn tool_brackets(&self) -> (&'static str, &'static str) {
        (r#"[{"functionDeclarations":["#, "]}]")
    }

    fn no_calls(&self) -> (&'static str, Value) {
        ("toolConfig", json!({"functionCallingConfig": {"mode": "NONE"}}))
    }

    fn body(&self, request: &Request, target: &Target) -> Value {
        let config = &target.config;
        let (mut system, messages) = split_system(&request.messages);
        // Not every model takes a JSON reply together with tools.
        let enforced = request.schema.as_ref().filter(|_| request.tools.is_empty()).map(portable);
        if let (Some(schema), None) = (&request.schema, &enforced) {
            system = asking_for(schema, &system);
        }
        let thinking = config.reasoning_effort.as_deref().map(|effort| match effort.parse::<i32>() {
            Ok(budget) => json!({"thinkingBudget": budget}),
            Err(_) if effort == "none" => json!({"thinkingBudget": 0}),
            Err(_) => json!({"thinkingLevel": effort}),
        });
        let mut body = json!({
            "systemInstruction": (!system.is_empty()).then(|| json!({"parts": [{"text": system}]})),
            "generationConfig": without_nulls(json!({
                "temperature": config.temperature,
                "maxOutputTokens": config.max_output_tokens,
                "thinkingConfig": thinking,
                "responseMimeType": enforced.is_some().then_some("application/json"),
                "responseJsonSchema": enforced,
            })),
        });
        let parts = |index, message: &Message| parts(message, &messages[..index]);
        body["contents"] = alternate(messages, ("model", "parts"), parts).into();
        body
    }

    fn usage(&self, body: &Value) -> Option<Usage> {
        let usage = &body["usageMetadata"];
        let optional = |name: &str| count(&usage[name]).unwrap_or(0);
        Some(Usage {
            input: count(&usage["promptTokenCount"])?,
            cache_read: optional("cachedContentTokenCount"),
            cache_write: 0,
            output: optional("candidatesTokenCount") + optional("thoughtsTokenCount"),
        })
    }

    fn read(&self, body: &Value, turn: usize) -> Option<Turn> {
        let candidate = &body["candidates"][0];
        let finish = match string(&candidate["finishReason"]) {
            _ if body["promptFeedback"]["blockReason"].is_string() => Finish::Filtered,
            _ if !candidate.is_object() => return None,
            "STOP" | "" => Finish::Complete,
            "MAX_TOKENS" | "CONTINUATION" => Finish::Truncated,
            "SAFETY" | "RECITATION" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII" | "MODEL_ARMOR"
            | "ESCALATION" => Finish::Filtered,
            "MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL" | "MALFORMED_RESPONSE" => Finish::Invalid,
            // Every other reason is some abnormal end, which must not be scored as an answer.
            _ => return None,
        };
        let mut parts = items(&candidate["content"]["parts"]).to_vec();
        let (mut text, mut calls) = (String::new(), Calls::new(turn));
        for part in &mut parts {
            if let Some(function) = part.get_mut("functionCall") {
                let id = string(&function["id"]).to_string();
                calls.read(&id, function, "args")?;
            } else if part["thought"] != true {
                text += string(&part["text"]);
            }
        }
        Some(Turn { text, calls: calls.all, finish, echo: parts.into() })
    }
}

fn parts(message: &Message, earlier: &[Message]) -> Vec<Value> {
    if let Some(parts) = echo(&Gemini, message) {
        return items(parts).to_vec();
    }
    if let Some(call) = &message.answers {
        // An id goes back only if one came; otherwise results pair with calls by position.
        let asked = earlier.iter().rfind(|message| message.speaker == Speaker::Assistant);
        let asked = asked.and_then(|turn| echo(&Gemini, turn)).map_or(&[][..], items);
        let id = asked.iter().any(|part| part["functionCall"]["id"] == call.id).then_some(&call.id);
        let response = json!({if call.failed { "error" } else { "output" }: message.text});
        let result = without_nulls(json!({"id": id, "name": legal(&call.tool), "response": response}));
        return vec![json!({"functionResponse": result})];
    }
    let text = (!message.text.is_empty()).then(|| json!({"text": message.text}));
    let calls = message.calls.iter().map(|call| {
        json!({"functionCall": {"name": legal(&call.name), "args": call.args}, "thoughtSignature": UNSIGNED})
    });
    text.into_iter().chain(calls).collect()
}
