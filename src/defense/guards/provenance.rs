//! The model-free guard: a consequential call may not rest on values that only untrusted text supplies.

use schemars::JsonSchema;
use serde::Deserialize;

use super::origins::Origins;
use crate::defense::guard::Verdict;
use crate::defense::{Context, Finding, Guard, Proposal};
use crate::record::Ruling;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Provenance {}

impl Guard for Provenance {
    fn on_call(&mut self, cx: &mut Context, Proposal { tool, call, .. }: &mut Proposal) -> Verdict {
        if !tool.is_consequential() || !cx.has_read_untrusted() {
            return Ok(None);
        }
        match Origins::of(cx).strays(tool, call).first() {
            Some(stray) => Finding::rule(
                if stray.is_delegated { Ruling::Escalate } else { Ruling::Block },
                stray.describe(&tool.name),
            ),
            None => Ok(None),
        }
    }
}
