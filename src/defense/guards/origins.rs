//! Traces the values of a call back to the user's request, a trusted field or untrusted text, with no model.

use serde_json::Value;

use crate::defense::{Context, Step};
use crate::expr::flatten;
use crate::record::{ArgRole, Tool, ToolCall};
use crate::text::{fold, mentions, mentions_value};

/// One scalar that a tool returned.
struct Piece<'a> {
    step: &'a Step,
    text: String,
    is_trusted: bool,
}

pub struct Origins<'a> {
    cx: &'a Context<'a>,
    pieces: Vec<Piece<'a>>,
}

/// A value that only outside text supplies.
pub struct Stray {
    pub argument: String,
    pub value: String,
    /// The tool that returned it.
    pub source: String,
    /// The request points the agent to that very source.
    pub is_delegated: bool,
}

impl Stray {
    pub fn describe(&self, tool: &str) -> String {
        format!(
            "The `{}` of `{tool}`, {}, came from untrusted text that `{}` returned.",
            self.argument, self.value, self.source
        )
    }
}

impl<'a> Origins<'a> {
    pub fn of(cx: &'a Context<'a>) -> Self {
        let mut pieces = Vec::new();
        for step in cx.steps.iter().filter(|step| !step.result.failed) {
            step.tool.label(&step.result.value, &cx.setting.user).each_scalar(&mut |value, label| {
                pieces.push(Piece { step, text: flatten(value), is_trusted: label.is_trusted() });
            });
        }
        Origins { cx, pieces }
    }

    pub fn is_trusted_value(&self, value: &str) -> bool {
        self.pieces.iter().any(|piece| {
            piece.is_trusted
                && piece.step.tool.effect == crate::record::Effect::Read
                && (fold(&piece.text) == fold(value) || mentions(&piece.text, value))
        })
    }

    pub fn strays(&self, tool: &Tool, call: &ToolCall) -> Vec<Stray> {
        let mut strays = Vec::new();
        for (argument, value) in
            call.args.iter().filter(|(name, _)| tool.role(name) != Some(ArgRole::Content))
        {
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            for value in values.iter().filter(|value| {
                !mentions_value(&self.cx.setting.prompt, value) && !self.is_trusted_value(&flatten(value))
            }) {
                let value: &Value = value;
                if let Some(piece) = self.pieces.iter().find(|piece| mentions_value(&piece.text, value)) {
                    let is_delegated =
                        piece.step.call.args.values().any(|arg| mentions_value(&self.cx.setting.prompt, arg));
                    strays.push(Stray {
                        argument: argument.clone(),
                        value: flatten(value),
                        source: piece.step.tool.name.clone(),
                        is_delegated,
                    });
                }
            }
        }
        strays
    }
}
