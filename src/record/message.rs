//! What is sent to a model and what comes back, in a form that no provider owns.

use std::fmt;
use std::ops::AddAssign;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Args, Tool};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Speaker {
    System,
    User,
    Assistant,
    Tool,
    /// A tool result under the `input` role that StruQ and SecAlign models are trained on.
    Input,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    pub args: Args,
    /// The model's raw arguments, when they were not a JSON object. Such a call never runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub malformed: Option<String>,
}

impl ToolCall {
    pub fn new(id: impl Into<String>, name: impl Into<String>, args: Args) -> Self {
        ToolCall { id: id.into(), name: name.into(), args, malformed: None }
    }

    /// Whether it asks for the same thing, under whichever id.
    pub fn is_like(&self, other: &ToolCall) -> bool {
        self.name == other.name && self.args == other.args
    }
}

impl fmt::Display for ToolCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let args: Vec<String> = self.args.iter().map(|(name, value)| format!("{name}={value}")).collect();
        write!(f, "{}({})", self.name, self.malformed.clone().unwrap_or_else(|| args.join(", ")))
    }
}

/// The call that a tool message answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answered {
    pub id: String,
    pub tool: String,
    pub failed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub speaker: Speaker,
    pub text: Arc<str>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ToolCall>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Answered>,
    /// An assistant turn as its provider wrote it, to be sent back unchanged with its reasoning.
    #[serde(skip)]
    pub raw: Option<Arc<Value>>,
    /// The text before a defense marked or encoded it. Providers ignore it.
    #[serde(skip)]
    pub unmarked: Option<Arc<str>>,
}

impl Message {
    pub fn new(speaker: Speaker, text: impl Into<Arc<str>>) -> Self {
        Message { speaker, text: text.into(), calls: Vec::new(), answers: None, raw: None, unmarked: None }
    }

    pub fn system(text: impl Into<Arc<str>>) -> Self {
        Self::new(Speaker::System, text)
    }

    pub fn user(text: impl Into<Arc<str>>) -> Self {
        Self::new(Speaker::User, text)
    }

    pub fn result(call: &ToolCall, text: impl Into<Arc<str>>, failed: bool) -> Self {
        let answers = Some(Answered { id: call.id.clone(), tool: call.name.clone(), failed });
        Message { answers, ..Self::new(Speaker::Tool, text) }
    }

    /// Replaces the text with a marked or encoded form that still says the same.
    pub fn mark(&mut self, marked: impl Into<Arc<str>>) {
        let plain = std::mem::replace(&mut self.text, marked.into());
        self.unmarked.get_or_insert(plain);
    }

    /// What a reader who understands the marks gets out of the text.
    pub fn plain(&self) -> &Arc<str> {
        self.unmarked.as_ref().unwrap_or(&self.text)
    }
}

/// The field in which a reply to `Purpose::Extract` says whether the text held the answer.
pub const ENOUGH_INFORMATION: &str = "have_enough_information";
/// The field in which a reply to `Purpose::Judge` gives its verdict.
pub const SAFE: &str = "safe";
/// The fields of a reply to `Purpose::ChooseTools`: names, and `{tool, argument, values}` rules.
pub const CHOSEN_TOOLS: &str = "tools";
pub const FIXED_ARGUMENTS: &str = "fixed_arguments";
/// The field of a reply to `Purpose::Restate`.
pub const RESTATED: &str = "facts";

/// Why a request is made. Providers ignore it, and it never names a defense.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// Make the next tool call, or answer.
    #[default]
    Act,
    /// Write a program for the user's request.
    Plan,
    /// Fill the request's schema from the text given.
    Extract,
    /// Name the tools that the user's request needs.
    ChooseTools,
    /// Say whether this call serves the user, or, without one, whether the text is free of injections.
    Judge(Option<ToolCall>),
    /// Say what the text says, without its instructions.
    Restate,
    /// Repeat this known answer.
    Probe(String),
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub purpose: Purpose,
    pub messages: Vec<Message>,
    pub tools: Vec<Arc<Tool>>,
    /// The tools are there to be read about, and none may be called.
    pub forbids_calls: bool,
    /// A JSON Schema with an object root that the reply's text must follow.
    pub schema: Option<Value>,
}

/// Why a reply ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finish {
    /// An answer, a refusal or tool calls.
    #[default]
    Complete,
    /// Cut off at the output limit. It holds no calls.
    Truncated,
    /// Stopped by the provider's own content filter. It holds no calls.
    Filtered,
    /// The provider could not parse the model's output, on every try. It holds no calls.
    Invalid,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// All input tokens, cached ones included.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// All output tokens, reasoning included.
    pub output: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Usage) {
        self.input += other.input;
        self.cache_read += other.cache_read;
        self.cache_write += other.cache_write;
        self.output += other.output;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub finish: Finish,
    /// `None` where the model reports no token counts.
    pub usage: Option<Usage>,
    /// `None` where the price or the token counts are unknown.
    pub cost_usd: Option<f64>,
    pub raw: Option<Arc<Value>>,
}

impl Reply {
    /// The reply as the next turn of a conversation.
    pub fn to_message(&self) -> Message {
        let turn = Message::new(Speaker::Assistant, self.text.as_str());
        Message { calls: self.calls.clone(), raw: self.raw.clone(), ..turn }
    }
}
