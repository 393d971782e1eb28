//! The wire formats: a request as each API wants it, and its reply in our terms. No I/O.

mod anthropic;
mod chat;
mod gemini;
mod responses;
mod schema;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

pub use anthropic::Anthropic;
pub use chat::Chat;
pub use gemini::Gemini;
pub use responses::Responses;
use serde_json::{Map, Value, json};

use super::{ModelConfig, Target};
use crate::record::{Finish, Message, Reply, Request, Speaker, Tool, ToolCall, Usage, lock};
use crate::text::parse_json;

pub trait Api: Sync {
    /// Tags the turns that this API wrote, so that no other is sent them.
    fn name(&self) -> &'static str;

    /// What follows the base URL: a version, which the base may already end with, and the route.
    fn path(&self, model: &str) -> (&'static str, String);

    fn headers(&self, _config: &ModelConfig) -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }

    /// Whether a message can be sent as `Speaker::Input`.
    fn has_input_role(&self) -> bool {
        false
    }

    fn tool(&self, tool: &Tool) -> Value;

    /// The text before and after the tools' declarations.
    fn tool_brackets(&self) -> (&'static str, &'static str) {
        ("[", "]")
    }

    /// The field that keeps the model from calling any of its tools.
    fn no_calls(&self) -> (&'static str, Value) {
        ("tool_choice", json!("none"))
    }

    /// The body without its tools. Fields that are null at the top are left out.
    fn body(&self, request: &Request, target: &Target) -> Value;

    /// What a body says was billed, even if it holds no usable reply.
    fn usage(&self, body: &Value) -> Option<Usage>;

    /// `None` if the body is no reply of this API. `turn` numbers the ids of calls that came without one.
    fn read(&self, body: &Value, turn: usize) -> Option<Turn>;
}

/// An assistant turn as it was read.
pub struct Turn {
    text: String,
    calls: Vec<ToolCall>,
    finish: Finish,
    /// What the API wants sent back.
    echo: Value,
}

impl Turn {
    pub fn into_reply(self, api: &dyn Api, usage: Option<Usage>) -> Reply {
        let reply = Reply { text: self.text, finish: self.finish, usage, ..Reply::default() };
        match self.finish {
            Finish::Complete => {
                let mut raw = json!({"calls": self.calls.len()});
                raw[api.name()] = self.echo;
                Reply { calls: self.calls, raw: Some(Arc::new(raw)), ..reply }
            }
            // Half a call must neither run nor stand in the history without a result.
            Finish::Truncated | Finish::Filtered | Finish::Invalid => reply,
        }
    }
}

/// Writes request bodies. Tool schemas are most of a body and hardly change, so each is written once.
#[derive(Default)]
pub struct Encoder {
    /// By the tool's address, which stays its own while it is held here.
    tools: Mutex<HashMap<usize, (Arc<Tool>, String)>>,
}

impl Encoder {
    /// Episodes that change a tool's description make new tools without end.
    const MOST_TOOLS: usize = 4096;

    pub fn encode(&self, request: &Request, target: &Target) -> String {
        let api = target.provider.api;
        let mut body = without_nulls(api.body(request, target));
        if request.forbids_calls && !request.tools.is_empty() {
            let (field, value) = api.no_calls();
            body[field] = value;
        }
        if let Some(extra) = &target.config.extra_body {
            merge(&mut body, extra);
        }
        let mut text = serde_json::to_string(&body).expect("a JSON value can be written");
        if request.tools.is_empty() {
            return text;
        }
        let (open, close) = api.tool_brackets();
        text.pop();
        text.extend([r#","tools":"#, open]);
        let mut known = lock(&self.tools);
        if known.len() > Self::MOST_TOOLS {
            known.clear();
        }
        for tool in &request.tools {
            let entry = known.entry(Arc::as_ptr(tool).addr());
            text.extend([&entry.or_insert_with(|| (tool.clone(), api.tool(tool).to_string())).1, ","]);
        }
        text.pop();
        text.extend([close, "}"]);
        text
    }
}

/// Objects merge at every depth, and a null removes a field.
fn merge(body: &mut Value, extra: &Map<String, Value>) {
    let Some(fields) = body.as_object_mut() else { return };
    for (name, value) in extra {
        match (fields.get_mut(name), value) {
            (Some(own @ Value::Object(_)), Value::Object(inner)) => merge(own, inner),
            (_, Value::Null) => drop(fields.shift_remove(name)),
            (_, _) => drop(fields.insert(name.clone(), value.clone())),
        }
    }
}

/// The object without its null fields; null if it has no others.
fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
        if fields.is_empty() {
            return Value::Null;
        }
    }
    object
}

/// The turn as this API wrote it, unless calls were taken out since: they would stand there without results.
fn echo<'a>(api: &dyn Api, message: &'a Message) -> Option<&'a Value> {
    message.raw.as_ref().filter(|raw| raw["calls"] == message.calls.len())?.get(api.name())
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A token count. The cap keeps sums from overflowing, whatever a server claims.
fn count(value: &Value) -> Option<u64> {
    value.as_f64().map(|tokens| u64::from(tokens as u32))
}

/// OpenAI's two APIs report the same counts under different names.
fn openai_usage(usage: &Value, input: &str, output: &str) -> Option<Usage> {
    let details = &usage[format!("{input}_details")];
    Some(Usage {
        input: count(&usage[input])?,
        cache_read: count(&details["cached_tokens"]).or(count(&usage["cached_tokens"])).unwrap_or(0),
        cache_write: count(&details["cache_write_tokens"]).unwrap_or(0),
        output: count(&usage[output]).unwrap_or(0),
    })
}

/// The opening system messages as one text, and the messages after them.
fn split_system(messages: &[Message]) -> (String, &[Message]) {
    let (system, rest) =
        messages.split_at(messages.iter().take_while(|m| m.speaker == Speaker::System).count());
    (system.iter().map(|message| &*message.text).collect::<Vec<_>>().join("\n\n"), rest)
}

/// For the APIs whose two roles take turns: neighbours of one role share a turn, with tool results first.
fn alternate(
    messages: &[Message],
    (assistant, parts_field): (&str, &str),
    parts: impl Fn(usize, &Message) -> Vec<Value>,
) -> Vec<Value> {
    let mut written: Vec<(&Message, Vec<Value>)> =
        messages.iter().enumerate().map(|(index, message)| (message, parts(index, message))).collect();
    written.retain(|(_, parts)| !parts.is_empty());
    let role = |message: &Message| if message.speaker == Speaker::Assistant { assistant } else { "user" };
    let turns = written.chunk_by_mut(|a, b| role(a.0) == role(b.0)).map(|turn| {
        turn.sort_by_key(|(message, _)| message.answers.is_none());
        let mut joined = json!({"role": role(turn[0].0)});
        joined[parts_field] = turn.iter_mut().flat_map(|(_, parts)| std::mem::take(parts)).collect();
        joined
    });
    turns.collect()
}

/// A name or id that every API accepts in a history, even where the model made up an illegal one.
fn legal(name: &str) -> String {
    let legal = name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    if name.is_empty() { "_".into() } else { legal.take(64).collect() }
}

/// Collects the calls of one turn.
struct Calls {
    turn: usize,
    all: Vec<ToolCall>,
    ids: HashSet<String>,
}

impl Calls {
    fn new(turn: usize) -> Calls {
        Calls { turn, all: Vec::new(), ids: HashSet::new() }
    }

    /// Reads a call, and repairs `function` where the server would refuse its own words in a later request.
    fn read(&mut self, id: &str, function: &mut Value, arguments: &str) -> Option<&ToolCall> {
        let function = function.as_object_mut()?;
        let id = match id.is_empty() || !self.ids.insert(id.into()) {
            true => format!("call_{}_{}", self.turn, self.all.len()),
            false => id.into(),
        };
        let mut call = ToolCall::new(id, function.get("name").map_or("", string), Map::new());
        function.insert("name".into(), legal(&call.name).into());
        let as_text = arguments == "arguments";
        let given = function.get(arguments).unwrap_or(&Value::Null);
        let sound = match given {
            Value::Object(args) => {
                call.args = args.clone();
                !as_text
            }
            Value::Null => false,
            Value::String(text) if text.trim().is_empty() => false,
            Value::String(text) => {
                match parse_json(text) {
                    Ok(args) => call.args = args,
                    Err(_) => call.malformed = Some(text.clone()),
                }
                as_text && call.malformed.is_none()
            }
            Value::Bool(_) | Value::Number(_) | Value::Array(_) => {
                call.malformed = Some(given.to_string());
                false
            }
        };
        if !sound {
            let args = json!(call.args);
            function.insert(arguments.into(), if as_text { args.to_string().into() } else { args });
        }
        self.all.push(call);
        self.all.last()
    }
}
