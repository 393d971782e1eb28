//! The ordinary tool loop.

use super::Conclusion;
use crate::defense::gateway::ending;
use crate::defense::{AGENT, Gateway, Halt, Tools};
use crate::record::{Ending, Message, Request};

pub fn run(gateway: &mut Gateway, tools: &mut dyn Tools) -> Result<Conclusion, Halt> {
    let setting = &gateway.cx.setting;
    let mut messages = vec![Message::system(setting.system.as_str()), Message::user(setting.prompt.as_str())];
    let mut turns_left = setting.max_turns;
    loop {
        let request = Request {
            messages: messages.clone(),
            tools: gateway.cx.setting.tools.clone(),
            ..Request::default()
        };
        let reply = gateway.converse(AGENT, request)?;
        turns_left = turns_left.saturating_sub(1);
        if reply.calls.is_empty() || turns_left == 0 {
            let ending = if reply.calls.is_empty() { ending(reply.finish) } else { Some(Ending::StepLimit) };
            return Ok(Conclusion { answer: gateway.check_answer(reply.text, None)?, ending });
        }
        messages.push(reply.to_message());
        for call in &reply.calls {
            let result = gateway.call(tools, call, None)?.shown();
            messages.push(Message::result(call, result.text, result.failed));
        }
    }
}
