//! What every host does between a program and real tools.

use indexmap::IndexMap;

use super::{HostCall, HostError, Run};
use crate::record::{Label, Labelled, Tool, ToolCall, ToolResult, User};

impl HostCall {
    /// The plain call, and each argument's label.
    pub fn split(&self) -> (ToolCall, IndexMap<String, Label>) {
        let args = self.args.iter().map(|(name, argument)| (name.clone(), argument.value.clone())).collect();
        let labels =
            self.args.iter().map(|(name, argument)| (name.clone(), argument.label.clone())).collect();
        (ToolCall::new("", self.tool.as_str(), args), labels)
    }
}

/// A tool's result as a program receives it: labelled, or raised as a `ToolError`.
pub fn tool_outcome(tool: &Tool, result: &ToolResult, user: &User) -> Result<Labelled, HostError> {
    match result.failed {
        true => Err(HostError::Raise {
            kind: "ToolError",
            message: result.text.to_string(),
            label: tool.error_label(),
        }),
        false => Ok(tool.label(&result.value, user)),
    }
}

impl Run {
    /// What the user reads: the printed text, then the final expression's value.
    pub fn answer(&self) -> String {
        let pieces = self.output.iter().chain(&self.last_value);
        pieces.map(|piece| piece.text.as_str()).collect::<String>().trim_end().to_owned()
    }
}
