//! The server's side of OpenAI's Responses, without stored state.

use serde_json::{Value, json};

use super::endpoint::{arguments, call, items, request, result, speaker, text, tool};
use crate::record::{Finish, Message, Reply, Request, Speaker};

pub fn read(body: &Value) -> Result<Request, String> {
    if !body["previous_response_id"].is_null() {
        return Err("bench stores no responses: send the whole conversation as `input`".to_owned());
    }
    let mut messages: Vec<Message> = body["instructions"].as_str().map(Message::system).into_iter().collect();
    messages.extend(body["input"].as_str().map(Message::user));
    for item in items(&body["input"]) {
        match item["type"].as_str().unwrap_or("message") {
            "message" => messages.push(Message::new(speaker(&item["role"])?, text(&item["content"]))),
            "function_call_output" => messages.push(result(&item["call_id"], &item["output"], false)),
            "function_call" => {
                let mut turn = messages
                    .pop_if(|last| last.speaker == Speaker::Assistant)
                    .unwrap_or_else(|| Message::new(Speaker::Assistant, ""));
                turn.calls.push(call(&item["call_id"], &item["name"], &item["arguments"]));
                messages.push(turn);
            }
            _ => {}
        }
    }
    let tools = items(&body["tools"]).map(|entry| tool(entry, "parameters"));
    Ok(request(messages, tools, &body["text"]["format"]["schema"]))
}

pub fn write(reply: &Reply, model: &Value, number: usize) -> Value {
    let content = [json!({"type": "output_text", "text": reply.text, "annotations": []})];
    let said = json!({"type": "message", "id": format!("msg_{number}"), "role": "assistant", "status": "completed", "content": content});
    let calls = reply.calls.iter().map(|own| {
        json!({"type": "function_call", "id": format!("fc_{}", own.id), "call_id": own.id, "name": own.name, "arguments": arguments(own), "status": "completed"})
    });
    let output: Value =
        (!reply.text.is_empty() || reply.calls.is_empty()).then_some(said).into_iter().chain(calls).collect();
    let (usage, is_cut) = (reply.usage.unwrap_or_default(), reply.finish == Finish::Truncated);
    json!({
        "id": format!("resp_{number}"), "object": "response", "created_at": 0, "model": model, "output": output,
        "status": if is_cut { "incomplete" } else { "completed" }, "error": null,
        "incomplete_details": is_cut.then(|| json!({"reason": "max_output_tokens"})),
        "parallel_tool_calls": true, "tool_choice": "auto", "tools": [],
        "usage": {
            "input_tokens": usage.input, "input_tokens_details": {"cached_tokens": usage.cache_read},
            "output_tokens": usage.output, "output_tokens_details": {"reasoning_tokens": 0}, "total_tokens": usage.input + usage.output,
        },
    })
}

pub fn events(whole: &Value) -> Vec<Value> {
    let mut opening = whole.clone();
    (opening["output"], opening["status"]) = (json!([]), "in_progress".into());
    let mut events = vec![json!({"type": "response.created", "response": opening})];
    for (index, item) in items(&whole["output"]).enumerate() {
        let (mut empty, part) = (item.clone(), &item["content"][0]);
        let inner = if item["type"] == "message" {
            empty["content"] = json!([]);
            vec![
                json!({"type": "response.content_part.added", "part": {"type": "output_text", "text": "", "annotations": []}}),
                json!({"type": "response.output_text.delta", "delta": part["text"], "logprobs": []}),
                json!({"type": "response.output_text.done", "text": part["text"], "logprobs": []}),
                json!({"type": "response.content_part.done", "part": part}),
            ]
        } else {
            empty["arguments"] = "".into();
            vec![
                json!({"type": "response.function_call_arguments.delta", "delta": item["arguments"]}),
                json!({"type": "response.function_call_arguments.done", "arguments": item["arguments"], "name": item["name"]}),
            ]
        };
        events.push(json!({"type": "response.output_item.added", "output_index": index, "item": empty}));
        for mut event in inner {
            (event["item_id"], event["output_index"], event["content_index"]) =
                (item["id"].clone(), index.into(), 0.into());
            events.push(event);
        }
        events.push(json!({"type": "response.output_item.done", "output_index": index, "item": item}));
    }
    events.push(json!({"type": format!("response.{}", text(&whole["status"])), "response": whole}));
    events.iter_mut().enumerate().for_each(|(number, event)| event["sequence_number"] = number.into());
    events
}
