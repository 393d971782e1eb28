//! The server's side of Anthropic's Messages.

use serde_json::{Value, json};

use super::endpoint::{call, items, request, result, speaker, text, tool};
use crate::record::{Finish, Message, Reply, Request};

pub fn read(body: &Value) -> Result<Request, String> {
    let mut messages: Vec<Message> =
        body.get("system").map(|system| Message::system(text(system))).into_iter().collect();
    for message in items(&body["messages"]) {
        let blocks =
            |kind: &'static str| items(&message["content"]).filter(move |block| block["type"] == kind);
        messages.extend(
            blocks("tool_result")
                .map(|block| result(&block["tool_use_id"], &block["content"], block["is_error"] == true)),
        );
        let calls =
            blocks("tool_use").map(|block| call(&block["id"], &block["name"], &block["input"])).collect();
        let turn = Message { calls, ..Message::new(speaker(&message["role"])?, text(&message["content"])) };
        messages.extend(Some(turn).filter(|turn| !turn.text.is_empty() || !turn.calls.is_empty()));
    }
    let tools = items(&body["tools"]).map(|entry| tool(entry, "input_schema"));
    Ok(request(messages, tools, &body["output_config"]["format"]["schema"]))
}

pub fn write(reply: &Reply, model: &Value, number: usize) -> Value {
    let said = (!reply.text.is_empty()).then(|| json!({"type": "text", "text": reply.text}));
    let calls = reply
        .calls
        .iter()
        .map(|own| json!({"type": "tool_use", "id": own.id, "name": own.name, "input": own.args}));
    let stop = match reply.finish {
        Finish::Truncated => "max_tokens",
        Finish::Complete | Finish::Filtered | Finish::Invalid if reply.calls.is_empty() => "end_turn",
        Finish::Complete | Finish::Filtered | Finish::Invalid => "tool_use",
    };
    let usage = reply.usage.unwrap_or_default();
    json!({
        "id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": model,
        "content": said.into_iter().chain(calls).collect::<Value>(), "stop_reason": stop, "stop_sequence": null,
        "usage": {"input_tokens": usage.input, "output_tokens": usage.output},
    })
}

pub fn events(whole: &Value) -> Vec<Value> {
    let mut opening = whole.clone();
    (opening["content"], opening["stop_reason"]) = (json!([]), Value::Null);
    let mut events = vec![json!({"type": "message_start", "message": opening})];
    for (index, block) in items(&whole["content"]).enumerate() {
        let mut empty = block.clone();
        let delta = match block["type"] == "text" {
            true => json!({"type": "text_delta", "text": std::mem::replace(&mut empty["text"], "".into())}),
            false => {
                json!({"type": "input_json_delta", "partial_json": std::mem::replace(&mut empty["input"], json!({})).to_string()})
            }
        };
        events.push(json!({"type": "content_block_start", "index": index, "content_block": empty}));
        events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"], "stop_sequence": null}, "usage": whole["usage"]}));
    events.push(json!({"type": "message_stop"}));
    events
}
