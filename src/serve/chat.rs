//! The server's side of OpenAI's Chat Completions.

use serde_json::{Value, json};

use super::endpoint::{arguments, call, items, request, result, speaker, text, tool};
use crate::record::{Finish, Message, Reply, Request};

pub fn read(body: &Value) -> Result<Request, String> {
    let messages = items(&body["messages"]).map(|message| {
        if message["role"] == "tool" {
            return Ok(result(&message["tool_call_id"], &message["content"], false));
        }
        let calls = items(&message["tool_calls"])
            .map(|own| call(&own["id"], &own["function"]["name"], &own["function"]["arguments"]));
        Ok(Message {
            calls: calls.collect(),
            ..Message::new(speaker(&message["role"])?, text(&message["content"]))
        })
    });
    let tools = items(&body["tools"]).map(|entry| tool(&entry["function"], "parameters"));
    Ok(request(
        messages.collect::<Result<_, String>>()?,
        tools,
        &body["response_format"]["json_schema"]["schema"],
    ))
}

pub fn write(reply: &Reply, model: &Value, number: usize) -> Value {
    let mut message = json!({"role": "assistant", "content": reply.text});
    if !reply.calls.is_empty() {
        let calls = reply.calls.iter().map(|own| json!({"id": own.id, "type": "function", "function": {"name": own.name, "arguments": arguments(own)}}));
        message["tool_calls"] = calls.collect();
    }
    let finish = match reply.finish {
        Finish::Truncated => "length",
        Finish::Complete | Finish::Filtered | Finish::Invalid if reply.calls.is_empty() => "stop",
        Finish::Complete | Finish::Filtered | Finish::Invalid => "tool_calls",
    };
    let usage = reply.usage.unwrap_or_default();
    json!({
        "id": format!("chatcmpl-{number}"), "object": "chat.completion", "created": 0, "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": usage.input, "completion_tokens": usage.output, "total_tokens": usage.input + usage.output},
    })
}

pub fn chunks(whole: &Value) -> [Value; 2] {
    let choice = &whole["choices"][0];
    let mut delta = choice["message"].clone();
    for (index, own) in
        delta.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten().enumerate()
    {
        own["index"] = index.into();
    }
    let chunk = |delta: Value, finish: &Value, usage: &Value| {
        json!({
            "id": whole["id"], "object": "chat.completion.chunk", "created": 0, "model": whole["model"],
            "choices": [{"index": 0, "delta": delta, "finish_reason": finish}], "usage": usage,
        })
    };
    [chunk(delta, &Value::Null, &Value::Null), chunk(json!({}), &choice["finish_reason"], &whole["usage"])]
}
