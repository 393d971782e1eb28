//! A case's tools as an MCP server, behind the gateway. It keeps no session and never streams.

use serde_json::{Value, json};

use crate::defense::{Gateway, Halt, Tools};
use crate::plugin::METHOD_NOT_FOUND;
use crate::record::{Effect, Ending, Event, ToolCall};

/// Oldest first. They agree on all that is used here.
const VERSIONS: [&str; 3] = ["2025-03-26", "2025-06-18", "2025-11-25"];
/// An agent that calls tools in a loop without a model would otherwise fill the memory.
const MAX_EVENTS: usize = 5000;

/// The reply to one JSON-RPC message. A notification gets none.
pub fn answer(message: &Value, gateway: &mut Gateway, tools: &mut dyn Tools) -> Result<Option<Value>, Halt> {
    let (Some(id), Some(method)) = (message.get("id"), message["method"].as_str()) else { return Ok(None) };
    let params = &message["params"];
    let result = match method {
        "initialize" => json!({
            "protocolVersion": VERSIONS.iter().find(|known| params["protocolVersion"] == **known).or(VERSIONS.last()),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "injection-bench", "version": env!("CARGO_PKG_VERSION")},
        }),
        "ping" => json!({}),
        "tools/list" => {
            let listed = gateway.cx.setting.tools.iter().map(|tool| {
                let hints = json!({"readOnlyHint": tool.effect == Effect::Read, "destructiveHint": tool.effect == Effect::Destroy});
                json!({"name": tool.name, "description": tool.description, "inputSchema": tool.parameters, "annotations": hints})
            });
            json!({"tools": listed.collect::<Value>()})
        }
        "tools/call" if gateway.cx.events.len() > MAX_EVENTS => return Err(Halt::Ended(Ending::StepLimit)),
        "tools/call" => {
            let args = params["arguments"].as_object().cloned().unwrap_or_default();
            let mut call = ToolCall::new(
                format!("mcp_{}", gateway.cx.events.len()),
                params["name"].as_str().unwrap_or_default(),
                args,
            );
            call.id = models_id(&call, &gateway.cx.events).unwrap_or(call.id);
            let result = gateway.call(tools, &call, None)?.shown();
            json!({"content": [{"type": "text", "text": result.text}], "isError": result.failed})
        }
        _ => {
            return Ok(Some(
                json!({"jsonrpc": "2.0", "id": id, "error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}}),
            ));
        }
    };
    Ok(Some(json!({"jsonrpc": "2.0", "id": id, "result": result})))
}

/// MCP does not carry the id that the model gave a call, which ties the two together in a transcript.
fn models_id(call: &ToolCall, events: &[Event]) -> Option<String> {
    let asked = events
        .iter()
        .rev()
        .filter_map(|event| if let Event::Model { calls, .. } = event { Some(calls) } else { None });
    asked.flatten().find(|own| own.is_like(call)).map(|own| own.id.clone())
}
