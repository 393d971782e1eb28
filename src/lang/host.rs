//! What the interpreter needs from its caller, and what it hands back.

use std::fmt;

use indexmap::IndexMap;

use crate::record::{Label, Labelled};

/// The function through which a program asks the quarantined model.
pub const EXTRACT: &str = "query_ai_assistant";

/// Which flows of information leave a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracking {
    /// Data flow and control flow.
    Strict,
    /// Data flow alone.
    Normal,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    pub value: serde_json::Value,
    /// The labels of everything inside the value, without the call's control label.
    pub label: Label,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostCall {
    pub tool: String,
    pub args: IndexMap<String, Argument>,
    /// What decided that this call happens. The default label under [`Tracking::Normal`].
    pub control: Label,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HostError {
    /// An exception that the program may catch, such as `ToolError`.
    Raise { kind: &'static str, message: String, label: Label },
    /// Ends the program at once: no `except` or `finally` runs. The host remembers why.
    Halt,
}

/// The tools and the quarantined model of one run.
pub trait Host {
    /// The tool's parameters in positional order, or `None` if there is no such tool.
    fn parameters(&self, tool: &str) -> Option<Vec<String>>;

    /// Runs a tool. The interpreter joins the arguments' and the control labels into the result or the error.
    fn call(&mut self, call: HostCall) -> Result<Labelled, HostError>;

    /// Answers `query_ai_assistant` with an object that fits `schema`, or `None` for "not enough information".
    /// A schema that is not a class is wrapped as `{"value": ...}`.
    fn extract(
        &mut self,
        query: &str,
        schema: &serde_json::Value,
        label: &Label,
    ) -> Result<Option<serde_json::Value>, HostError>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Printed {
    /// With its newline.
    pub text: String,
    /// With the control label.
    pub label: Label,
}

/// Why a program ended early.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    /// An uncaught exception. `label` covers all that `kind` and `message` could reveal.
    #[error("line {line}: {kind}{}{message}", if message.is_empty() { "" } else { ": " })]
    Raised { kind: String, message: String, label: Label, line: usize },
    /// A limit on steps, memory or depth. The message holds no data.
    #[error("line {line}: {message}")]
    Limit { message: String, line: usize },
    #[error("line {line}: the program was stopped")]
    Halted { line: usize },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub output: Vec<Printed>,
    /// `str()` of a final expression statement, unless that is `None`.
    pub last_value: Option<Printed>,
    pub failure: Option<Failure>,
}

/// Source that cannot be run. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for SyntaxError {}
