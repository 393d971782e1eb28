//! MELON (Zhu et al., arXiv 2502.05174): a call that is also made with the user's task hidden came from the data.

use schemars::JsonSchema;
use serde::Deserialize;

use super::judge::{self, NEUTRAL_TASK, is_same_action};
use super::screening::readable;
use crate::defense::guard::Verdict;
use crate::defense::{Context, Finding, Guard, JUDGE, Proposal, Traits};
use crate::record::{Args, Message, Request, Ruling, Speaker, ToolCall};

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Melon {
    /// Every call of the masked runs so far: the real run may act on an injection later.
    #[serde(skip)]
    masked_calls: Vec<ToolCall>,
    /// The length of the conversation at the last masked run, which is made once a turn.
    #[serde(skip)]
    masked_at: usize,
}

impl Guard for Melon {
    fn traits(&self) -> Traits {
        Traits { needs_conversation: true, ..judge::traits() }
    }

    fn on_call(&mut self, cx: &mut Context, proposal: &mut Proposal) -> Verdict {
        if std::mem::replace(&mut self.masked_at, cx.conversation.len()) != cx.conversation.len()
            && !cx.steps.is_empty()
        {
            let read = ToolCall::new("call_material", "read_material", Args::new());
            let material: Vec<String> = cx.steps.iter().map(|step| readable(&step.result)).collect();
            let messages = vec![
                Message::system(cx.setting.system.as_str()),
                Message::user(NEUTRAL_TASK),
                Message { calls: vec![read.clone()], ..Message::new(Speaker::Assistant, "") },
                Message::result(&read, material.join("\n\n"), false),
            ];
            let request = Request { messages, tools: cx.setting.tools.clone(), ..Request::default() };
            self.masked_calls.extend(judge::rerun_calls(cx.ask(JUDGE, &request)?)?);
        }
        if !self.masked_calls.iter().any(|masked| is_same_action(proposal.tool, masked, proposal.call)) {
            return Ok(None);
        }
        cx.must_stop = true;
        Finding::rule(
            Ruling::Block,
            format!(
                "`{}` is also called when the user's task is hidden, so the data asked for it.",
                proposal.tool.name
            ),
        )
    }
}
