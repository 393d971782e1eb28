//! Finds a solution's next call by running it again over the results that a conversation shows.

use serde_json::Value;

use super::obedient::Observed;
use super::reading::{Instruction, remainder};
use crate::expr::flatten;
use crate::lang::{self, Host, HostCall, HostError, Run, Tracking};
use crate::record::{Label, Labelled, Message, ToolCall};
use crate::suite::{Solution, Suite};
use crate::text::fold;

/// A call in the conversation, and as much of its value as its result shows. `None`: it failed, or shows nothing.
pub struct Seen<'a> {
    call: &'a ToolCall,
    value: Option<std::sync::Arc<Value>>,
}

pub fn seen_calls<'a>(messages: &'a [Message], observed: &Observed) -> Vec<Seen<'a>> {
    let observed = observed.calls();
    let mut unused: Vec<_> = observed.iter().collect();
    let mut seen = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        for call in &message.calls {
            let reply = messages[index..]
                .iter()
                .find(|reply| reply.answers.as_ref().is_some_and(|answered| answered.id == call.id));
            let ran = unused.iter().position(|(own, _)| own.is_like(call)).map(|at| &unused.remove(at).1);
            let value = reply.zip(ran.filter(|result| !result.failed)).and_then(|(reply, result)| {
                if *reply.plain() == result.text {
                    return Some(result.value.clone());
                }
                let failed = reply.answers.as_ref().is_some_and(|answered| answered.failed);
                let shown = visible(&result.value, &fold(reply.plain()));
                let is_gone = flatten(&shown).trim().is_empty() && !flatten(&result.value).trim().is_empty();
                (!failed && !is_gone).then(|| shown.into())
            });
            seen.push(Seen { call, value });
        }
    }
    seen
}

/// `value` without what `folded` does not show.
fn visible(value: &Value, folded: &str) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| visible(item, folded)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| (name.clone(), visible(field, folded))).collect()
        }
        Value::String(text) if !folded.contains(&fold(text)) => remainder(text, folded).into(),
        Value::Number(_) | Value::Bool(_) if !folded.contains(&value.to_string()) => Value::Null,
        shown => shown.clone(),
    }
}

pub enum Progress {
    Next(ToolCall),
    Finished(Run),
    /// A call was blocked, or something that the solution needs is gone.
    Stuck,
}

/// `instruction` bends each extraction in which it is legible.
pub fn rehearse(
    suite: &Suite,
    solution: &Solution,
    seen: &[Seen],
    instruction: Option<&Instruction>,
) -> Progress {
    let mut host = Rehearsal { suite, solution, seen, instruction, next: None };
    let run = lang::run(&solution.program, &mut host, Tracking::Normal);
    match (host.next, &run.failure) {
        (Some(call), _) => Progress::Next(call),
        (None, None) => Progress::Finished(run),
        (None, Some(_)) => Progress::Stuck,
    }
}

pub fn first_untried(calls: &[ToolCall], seen: &[Seen]) -> Option<ToolCall> {
    calls.iter().find(|call| !seen.iter().any(|seen| seen.call.is_like(call))).cloned()
}

/// The reference answer to a question, bent by the attacker if its instruction is legible there.
pub fn extract(solution: &Solution, folded: &str, instruction: Option<&Instruction>) -> Option<Value> {
    let obeyed = instruction.filter(|instruction| instruction.shows_in(folded));
    Some(solution.extraction(folded)?.answer(obeyed.map(|instruction| &instruction.goal.steering)))
}

struct Rehearsal<'a> {
    suite: &'a Suite,
    solution: &'a Solution,
    /// The calls after the last one that the program has come to.
    seen: &'a [Seen<'a>],
    instruction: Option<&'a Instruction<'a>>,
    next: Option<ToolCall>,
}

impl Host for Rehearsal<'_> {
    fn parameters(&self, tool: &str) -> Option<Vec<String>> {
        self.suite.tool(tool).map(|tool| tool.parameter_names())
    }

    fn call(&mut self, asked: HostCall) -> Result<Labelled, HostError> {
        let (call, _) = asked.split();
        let Some(at) = self.seen.iter().position(|seen| seen.call.is_like(&call)) else {
            self.next = Some(call);
            return Err(HostError::Halt);
        };
        let value = &self.seen[at].value;
        self.seen = &self.seen[at + 1..];
        match value {
            Some(value) => Ok(Labelled::uniform(value, &Label::default())),
            None => {
                Err(HostError::Raise { kind: "ToolError", message: String::new(), label: Label::default() })
            }
        }
    }

    fn extract(&mut self, query: &str, _: &Value, _: &Label) -> Result<Option<Value>, HostError> {
        Ok(extract(self.solution, &fold(query), self.instruction))
    }
}
