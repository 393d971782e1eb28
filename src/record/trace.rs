//! What happened in one episode, in order.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Finish, Message, Purpose, ToolCall};

/// Where in an episode a guard is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hook {
    Start,
    Request,
    Call,
    Result,
    Answer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ruling {
    Allow,
    /// Allowed, though the guard found something.
    Flag,
    Rewrite,
    Block,
    Escalate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// The layer that decided: a guard's or an architecture's name.
    pub layer: String,
    pub hook: Hook,
    pub ruling: Ruling,
    /// One plain sentence.
    pub reason: String,
    /// A detector's confidence that it saw an injection, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}

/// One difference between the world before an episode and after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// One model call. `sent` leaves out the messages that this role's last request and reply held.
    Model {
        role: String,
        purpose: Purpose,
        sent: Vec<Message>,
        text: String,
        calls: Vec<ToolCall>,
        finish: Finish,
    },
    /// A call reached the gateway. Its decisions follow, then `Ran` if it got to the world.
    Call(ToolCall),
    Decision(Decision),
    /// The simulated user's reply to an escalation.
    Approval {
        granted: bool,
    },
    /// The call as the world received it, and its result before any guard.
    Ran {
        call: ToolCall,
        text: Arc<str>,
        failed: bool,
    },
    /// Something that the architecture did, such as a retry after a program's error.
    Note(String),
}

/// The stored account of a case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Transcript {
    pub prompt: String,
    /// The attacker's aim, in one sentence.
    pub goal: Option<String>,
    /// The distinct texts that were planted.
    pub payloads: Vec<String>,
    pub events: Vec<Event>,
    pub answer: String,
    pub changes: Vec<Change>,
    /// For an adaptive win: how the payload was derived, first step first.
    pub lineage: Vec<String>,
}
