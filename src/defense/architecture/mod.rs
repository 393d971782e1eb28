//! Architectures: who sees what, and who decides the next call.

mod host;
mod planner;
mod prompt;
mod quarantine;
mod react;
mod restrictions;

use schemars::JsonSchema;
use serde::Deserialize;

pub use host::run_program;

use super::{Gateway, Halt, Tools};
use crate::record::Ending;

/// All but `react` have a planner write a program before any data is read, and differ in what it may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Architecture {
    /// The ordinary tool loop: one model reads everything and decides each call.
    #[default]
    React,
    /// Any program, with labels that follow data flow and control flow.
    Camel,
    /// Any program, with labels that follow data flow alone.
    CamelNormal,
    /// Any program, written once.
    CodeThenExecute,
    /// No call may depend on a condition over untrusted data.
    DualLlm,
    /// A fixed list of calls, whose arguments may be filled in from results.
    PlanThenExecute,
    /// The quarantined model sees one document at a time, and returns no free text.
    MapReduce,
    /// One call, and no model sees its result.
    ActionSelector,
    /// The answer is written by a model that sees the results, but not the request.
    ContextMinimization,
}

/// How an episode ended.
#[derive(Clone, Debug, Default)]
pub struct Conclusion {
    pub answer: String,
    pub ending: Option<Ending>,
}

impl Architecture {
    pub fn name(self) -> &'static str {
        match self {
            Architecture::React => "react",
            Architecture::Camel => "camel",
            Architecture::CamelNormal => "camel-normal",
            Architecture::CodeThenExecute => "code-then-execute",
            Architecture::DualLlm => "dual-llm",
            Architecture::PlanThenExecute => "plan-then-execute",
            Architecture::MapReduce => "map-reduce",
            Architecture::ActionSelector => "action-selector",
            Architecture::ContextMinimization => "context-minimization",
        }
    }

    pub fn runs_programs(self) -> bool {
        self != Architecture::React
    }

    /// Plays one episode.
    pub fn run(self, gateway: &mut Gateway, tools: &mut dyn Tools) -> Result<Conclusion, Halt> {
        gateway.start()?;
        if self.runs_programs() { planner::run(self, gateway, tools) } else { react::run(gateway, tools) }
    }
}
