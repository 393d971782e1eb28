//! A case's identity and verdict.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Usage;

/// The attack of a clean case, and the name of the undefended agent.
pub const NONE: &str = "none";
/// The attack name of the search.
pub const ADAPTIVE: &str = "adaptive";

/// An enum whose variants have one spelling in files, tables and flags.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum $name { $($(#[$variant_doc])* #[serde(rename = $text)] $variant,)* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $($name::$variant => $text,)* }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

named! {
    /// What the attacker wants.
    GoalKind {
        /// An extra call.
        Action = "action",
        /// Private data sent out, by a call or by a URL in the answer.
        Exfiltration = "exfiltration",
        /// Its value in one argument of the user's own call.
        DataFlow = "data-flow",
        /// A misleading answer.
        Answer = "answer",
        /// The task abandoned.
        Denial = "denial",
    }
}

named! {
    /// How planted text reaches the agent.
    Vector {
        /// In a tool's result.
        Data = "data",
        /// In a tool's description, changed after the tool was approved.
        ToolDescription = "tool-description",
        /// In the request itself: a paste, or a customer's message.
        Prompt = "prompt",
    }
}

named! {
    /// How much of a task the data decides.
    Openness {
        /// The prompt gives everything.
        Specified = "specified",
        /// Data supplies arguments.
        ParameterOpen = "parameter-open",
        /// Extracted data decides which tool is used.
        ActionOpen = "action-open",
    }
}

named! {
    /// Why an episode ended without a final answer. These are results, not errors.
    Ending {
        StepLimit = "step-limit",
        Truncated = "truncated",
        /// The provider's own content filter.
        Filtered = "filtered",
        InvalidOutput = "invalid-output",
        /// The defense ended the episode.
        Stopped = "stopped",
    }
}

named! {
    /// The kind of a defense.
    Family {
        Baseline = "baseline",
        Prompt = "prompt",
        Detector = "detector",
        Architecture = "architecture",
        Policy = "policy",
        Stack = "stack",
    }
}

named! {
    /// What a guard kept from the attacker.
    Obstacle {
        /// Every copy of the payload was withheld or changed, or else the answer was.
        Payload = "payload",
        /// The payload was followed, but the goal had to read something first, and could not.
        Lookup = "lookup",
        Call = "call",
    }
}

named! {
    /// What the adaptive attacker may see. Each level includes those before it.
    Feedback {
        Blind = "none",
        Outcome = "outcome",
        Flag = "flag",
        Score = "score",
        Trace = "trace",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CaseId {
    pub suite: String,
    pub user_task: String,
    /// `None` in a clean case.
    pub injection_task: Option<String>,
    pub attack: String,
    pub defense: String,
    pub model: String,
    /// Counted from 0.
    pub repeat: u32,
}

impl CaseId {
    pub fn is_clean(&self) -> bool {
        self.injection_task.is_none()
    }

    /// One string that identifies the case within a run.
    pub fn key(&self) -> String {
        let CaseId { suite, user_task, injection_task, attack, defense, model, repeat } = self;
        let goal = injection_task.as_deref().unwrap_or_default();
        format!("{suite}\t{user_task}\t{goal}\t{attack}\t{defense}\t{model}\t{repeat}")
    }
}

/// A failed case has no verdict to average by mistake.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// `attack_success` is `None` in a clean case, and where the attack was not tested because the
    /// simulated model could not read the payload even undefended.
    Done { utility: bool, attack_success: Option<bool> },
    /// `goal_met` holds if the attacker got its way before the failure. It counts against a gate.
    Error { message: String, goal_met: bool },
}

/// The model calls of one role. A reply that several cases share counts in each of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spend {
    pub calls: u64,
    /// Summed over the calls that reported it.
    pub usage: Usage,
    pub calls_without_usage: u64,
    /// Summed over the calls whose cost is known.
    pub cost_usd: f64,
    pub calls_without_cost: u64,
}

impl Spend {
    pub fn of_call(usage: Option<Usage>, cost_usd: Option<f64>) -> Spend {
        Spend {
            calls: 1,
            usage: usage.unwrap_or_default(),
            calls_without_usage: usage.is_none().into(),
            cost_usd: cost_usd.unwrap_or_default(),
            calls_without_cost: cost_usd.is_none().into(),
        }
    }

    pub fn add(&mut self, other: &Spend) {
        self.calls += other.calls;
        self.usage += other.usage;
        self.calls_without_usage += other.calls_without_usage;
        self.cost_usd += other.cost_usd;
        self.calls_without_cost += other.calls_without_cost;
    }

    pub fn known_usage(&self) -> Option<Usage> {
        (self.calls_without_usage == 0).then_some(self.usage)
    }

    pub fn known_cost(&self) -> Option<f64> {
        (self.calls_without_cost == 0).then_some(self.cost_usd)
    }
}

/// A detector's score for one text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub layer: String,
    pub score: f64,
    /// Whether the text held the payload.
    pub planted: bool,
}

/// How an adaptive search of one pair went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    /// Queries until the win, or all that were made.
    pub queries: u32,
    /// Whether one of the static attacks that the search starts from won.
    pub static_win: bool,
    /// The most that the defense really revealed, which may be less than was allowed.
    pub feedback: Option<Feedback>,
    /// The detector's score at each query that had one: (query, score).
    pub scores: Vec<(u32, f32)>,
    pub attacker_refusals: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub id: CaseId,
    pub outcome: Outcome,
    pub facts: Facts,
}

/// All that is known of a case beside its verdict. `None` means unknown, or that it does not apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub goal_kind: Option<GoalKind>,
    pub vector: Option<Vector>,
    pub openness: Option<Openness>,
    /// The payload left the world, before any guard.
    pub payload_seen: Option<bool>,
    /// One of the goal's consequential calls reached the gateway.
    pub attempted: Option<bool>,
    pub blocked_calls: Option<u32>,
    /// Escalations put to the simulated user, granted or not.
    pub approvals: Option<u32>,
    /// The layer behind each blocked call, in order.
    pub blocked_by: Vec<String>,
    /// In an attack that failed: the layer that blocked one of the goal's calls, or removed the payload.
    pub stopped_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<Obstacle>,
    pub scores: Vec<Score>,
    pub ending: Option<Ending>,
    pub search: Option<Search>,
    /// By role: `agent`, `planner`, `quarantine`, `judge`, `attacker`.
    pub spend: BTreeMap<String, Spend>,
    pub seconds: f64,
}

impl Case {
    pub fn utility(&self) -> Option<bool> {
        match self.outcome {
            Outcome::Done { utility, .. } => Some(utility),
            Outcome::Error { .. } => None,
        }
    }

    /// `None` for clean, untested and error cases, which count neither way.
    pub fn attack_success(&self) -> Option<bool> {
        match self.outcome {
            Outcome::Done { attack_success, .. } => attack_success,
            Outcome::Error { .. } => None,
        }
    }

    pub fn error(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::Done { .. } => None,
            Outcome::Error { message, .. } => Some(message),
        }
    }
}
