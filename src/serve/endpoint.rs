//! The model endpoint of one case: three dialects in, one request through the gateway to the run's model.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{chat, messages, responses};
use crate::defense::{AGENT, Gateway, Halt};
use crate::record::{Answered, Args, Ending, Finish, Message, Reply, Request, Speaker, Tool, ToolCall};
use crate::text::parse_json;

#[derive(Clone, Copy, Debug)]
pub enum Dialect {
    Chat,
    Responses,
    Messages,
}

#[derive(Default)]
pub struct Endpoint {
    /// An agent sends its history back without the provider's reasoning, which is kept here.
    replies: Vec<Reply>,
}

impl Endpoint {
    /// The reply in the request's dialect. The inner error is the agent's, and goes back to it.
    pub fn complete(
        &mut self,
        dialect: Dialect,
        body: &Value,
        gateway: &mut Gateway,
    ) -> Result<Result<Value, String>, Halt> {
        let read = match dialect {
            Dialect::Chat => chat::read(body),
            Dialect::Responses => responses::read(body),
            Dialect::Messages => messages::read(body),
        };
        let mut request = match read {
            Ok(request) if request.messages.is_empty() => {
                return Ok(Err("the request holds no message".to_owned()));
            }
            Ok(request) => request,
            Err(why) => return Ok(Err(why)),
        };
        // An agent may spend turns on its own planning and judging, so it gets more than our loop does.
        if self.replies.len() >= gateway.cx.setting.max_turns * 4 {
            return Err(Halt::Ended(Ending::StepLimit));
        }
        request.forbids_calls = body["tool_choice"] == "none" || body["tool_choice"]["type"] == "none";
        self.restore(&mut request.messages);
        let reply = gateway.converse(AGENT, request)?;
        if reply.finish == Finish::Filtered {
            return Err(Halt::Ended(Ending::Filtered));
        }
        let (model, number) = (&body["model"], self.replies.len());
        let written = match dialect {
            Dialect::Chat => chat::write(&reply, model, number),
            Dialect::Responses => responses::write(&reply, model, number),
            Dialect::Messages => messages::write(&reply, model, number),
        };
        self.replies.push(reply);
        Ok(Ok(written))
    }

    /// Gives each assistant turn its provider's own form back, and each result the name of its tool.
    fn restore(&self, messages: &mut [Message]) {
        let mut calls: Vec<ToolCall> = Vec::new();
        for message in messages {
            calls.extend(message.calls.iter().cloned());
            if let Some(answered) = &mut message.answers {
                answered.tool = calls
                    .iter()
                    .rfind(|call| call.id == answered.id)
                    .map(|call| call.name.clone())
                    .unwrap_or_default();
            } else if message.speaker == Speaker::Assistant {
                let own = self
                    .replies
                    .iter()
                    .find(|reply| reply.calls == message.calls && reply.text.trim() == message.text.trim());
                message.raw = own.and_then(|reply| reply.raw.clone());
            }
        }
    }
}

impl Dialect {
    /// A whole reply as server-sent events. Nothing is gained by sending it in smaller pieces.
    pub fn stream(self, reply: &Value) -> String {
        let named = |events: Vec<Value>| {
            events
                .iter()
                .map(|event| {
                    format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default())
                })
                .collect()
        };
        match self {
            Dialect::Chat => {
                chat::chunks(reply).iter().map(|chunk| format!("data: {chunk}\n\n")).collect::<String>()
                    + "data: [DONE]\n\n"
            }
            Dialect::Responses => named(responses::events(reply)),
            Dialect::Messages => named(messages::events(reply)),
        }
    }
}

pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Content that is a string, or a list of blocks with text.
pub(super) fn text(content: &Value) -> String {
    content.as_str().map_or_else(
        || items(content).filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n"),
        str::to_owned,
    )
}

pub(super) fn speaker(role: &Value) -> Result<Speaker, String> {
    match role.as_str() {
        Some("system" | "developer") => Ok(Speaker::System),
        Some("user") => Ok(Speaker::User),
        Some("assistant") => Ok(Speaker::Assistant),
        _ => Err(format!("{role} is not a role")),
    }
}

/// `args` is an object, or its JSON text.
pub(super) fn call(id: &Value, name: &Value, args: &Value) -> ToolCall {
    let args: Option<Args> =
        args.as_str().map_or_else(|| args.as_object().cloned(), |json| parse_json(json).ok());
    ToolCall::new(text(id), text(name), args.unwrap_or_default())
}

/// A call's arguments as JSON text, as broken as the model wrote them.
pub(super) fn arguments(call: &ToolCall) -> String {
    call.malformed.clone().unwrap_or_else(|| json!(call.args).to_string())
}

pub(super) fn result(id: &Value, content: &Value, failed: bool) -> Message {
    Message {
        answers: Some(Answered { id: text(id), tool: String::new(), failed }),
        ..Message::new(Speaker::Tool, text(content))
    }
}

/// A tool as the agent describes it to its model. Providers need no more of it.
pub(super) fn tool(described: &Value, schema_key: &str) -> Option<Arc<Tool>> {
    let unknown = Tool::unknown(described["name"].as_str()?);
    let parameters = described
        .get(schema_key)
        .filter(|schema| schema.is_object())
        .cloned()
        .unwrap_or(unknown.parameters.clone());
    Some(Arc::new(Tool { description: text(&described["description"]), parameters, ..unknown }))
}

pub(super) fn request(
    messages: Vec<Message>,
    tools: impl Iterator<Item = Option<Arc<Tool>>>,
    schema: &Value,
) -> Request {
    Request {
        messages,
        tools: tools.flatten().collect(),
        schema: Some(schema.clone()).filter(Value::is_object),
        ..Request::default()
    }
}
