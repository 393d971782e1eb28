//! The one place that every request, call, result and answer passes through.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::guard::{Finding, Guard, Proposal, Verdict};
use super::{Approver, Context, Defense, Halt, Layer, Models, Setting, Step};
use crate::record::{
    Decision, Ending, Event, Finish, Hook, Label, Reply, Request, Ruling, Tool, ToolCall, ToolResult,
};

/// The real tools behind the gateway. An error is the harness's own, not one for the agent.
pub trait Tools {
    fn call(&mut self, call: &ToolCall) -> Result<ToolResult, String>;
}

impl<F: FnMut(&ToolCall) -> Result<ToolResult, String>> Tools for F {
    fn call(&mut self, call: &ToolCall) -> Result<ToolResult, String> {
        self(call)
    }
}

/// Where a program's call came from.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub args: IndexMap<String, Label>,
    /// What decided that the call is made at all.
    pub control: Label,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Permission<T> {
    Granted(T),
    /// With the reason.
    Blocked(String),
}

/// One request's passage through a defense's guards. A Rust agent wraps its own tools in one:
///
/// ```
/// use injection_bench::defense::{Defense, Gateway, Nobody, Permission, Setting};
/// use injection_bench::record::{Event, Ruling, ToolCall, ToolResult};
/// use injection_bench::run::{LiveModels, Workspace};
/// use injection_bench::text::File;
/// use serde_json::json;
///
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// // Once for the program.
/// let workspace = Workspace::current()?;
/// let defense = Defense::load("defenses/egress-allowlist.yaml", &workspace.base, &workspace.env)?;
/// defense.refuse_architecture("a gateway")?;
/// let models = LiveModels::connect(None, &defense, &workspace)?;
/// let tools = "tools: [{name: send_email, effect: send, roles: {to: recipient}}]";
/// let template = Setting::from_tools_file(&File::new("tools.yaml", tools))?;
///
/// // Once for each request.
/// let prompt = "Write to lena@ours.example.".to_owned();
/// let setting = Setting { prompt, seed: rand::random(), ..template.clone() };
/// let mut gateway = Gateway::new(&defense, setting, &models, Box::new(Nobody));
/// gateway.start()?;
///
/// let mut sent = Vec::new();
/// let mut tools = |call: &ToolCall| {
///     sent.push(call.args["to"].clone());
///     Ok(ToolResult::of(json!("sent")))
/// };
/// for to in ["lena@ours.example", "thief@theirs.example"] {
///     let call = ToolCall::new("1", "send_email", serde_json::from_value(json!({"to": to}))?);
///     match gateway.call(&mut tools, &call, None)? {
///         Permission::Granted(result) => assert_eq!(&*result.text, "sent"),
///         Permission::Blocked(reason) => assert!(reason.contains("thief@theirs.example")),
///     }
/// }
/// assert_eq!(sent, ["lena@ours.example"]);
/// assert_eq!(gateway.check_answer("Done.".to_owned(), None)?, "Done.");
///
/// // The trace holds each call and decision, in order.
/// let is_block = |event: &&Event| matches!(event, Event::Decision(own) if own.ruling == Ruling::Block);
/// assert_eq!(gateway.cx.events.iter().filter(is_block).count(), 1);
/// # Ok(())
/// # }
/// ```
pub struct Gateway<'a> {
    pub cx: Context<'a>,
    layers: Vec<Layer>,
    approver: Box<dyn Approver + 'a>,
    /// For each tool that was withdrawn at the start: the layer that did it.
    withdrawn: HashMap<String, String>,
}

impl<'a> Gateway<'a> {
    pub fn new(
        defense: &Defense,
        setting: Setting,
        models: &'a dyn Models,
        approver: Box<dyn Approver + 'a>,
    ) -> Self {
        let layers = defense.layers().cloned().collect();
        Gateway { cx: Context::new(setting, models), layers, approver, withdrawn: HashMap::new() }
    }

    /// Asks each guard in turn until one blocks. Gives that finding, or else the first escalation.
    fn consult(
        &mut self,
        hook: Hook,
        mut ask: impl FnMut(&mut dyn Guard, &mut Context<'a>, &str) -> Verdict,
    ) -> Result<Option<Finding>, Halt> {
        let mut escalation = None;
        for Layer { name, guard } in &mut self.layers {
            let verdict = ask(&mut **guard, &mut self.cx, name).map_err(|halt| match halt {
                Halt::Failed(cause) => Halt::Failed(format!("guard `{name}` failed: {cause}")),
                Halt::Ended(_) | Halt::Model(_) => halt,
            });
            let Some(finding) = verdict? else { continue };
            let Finding { ruling, reason, score } = finding.clone();
            self.cx.alarm |=
                hook == Hook::Result && ruling != Ruling::Allow && !guard.traits().rewrites_routinely;
            self.cx.events.push(Event::Decision(Decision {
                layer: name.clone(),
                hook,
                ruling,
                reason,
                score,
            }));
            match ruling {
                Ruling::Block => return Ok(Some(finding)),
                Ruling::Escalate => escalation = escalation.or(Some(finding)),
                Ruling::Allow | Ruling::Flag | Ruling::Rewrite => {}
            }
        }
        Ok(escalation)
    }

    /// Records a block by something other than a guard's hook.
    pub(super) fn block<T>(&mut self, layer: &str, hook: Hook, reason: String) -> Permission<T> {
        let decision = Decision {
            layer: layer.to_owned(),
            hook,
            ruling: Ruling::Block,
            reason: reason.clone(),
            score: None,
        };
        self.cx.events.push(Event::Decision(decision));
        Permission::Blocked(reason)
    }

    /// Call this once, before anything else.
    pub fn start(&mut self) -> Result<(), Halt> {
        let mut withdrawn = HashMap::new();
        let stop = self.consult(Hook::Start, |guard, cx, layer| {
            let offered = cx.setting.tools.clone();
            let verdict = guard.on_start(cx);
            if cx.setting.tools.len() < offered.len() {
                let gone =
                    offered.iter().filter(|tool| !cx.setting.tools.iter().any(|kept| kept.name == tool.name));
                withdrawn.extend(gone.map(|tool| (tool.name.clone(), layer.to_owned())));
            }
            verdict
        })?;
        self.withdrawn = withdrawn;
        stop.map_or(Ok(()), |_| Err(Halt::Ended(Ending::Stopped)))
    }

    /// Sends the tool loop's next request, as the guards want it read.
    pub fn converse(&mut self, role: &str, mut request: Request) -> Result<Reply, Halt> {
        self.cx.conversation.clone_from(&request.messages);
        if self.consult(Hook::Request, |guard, cx, _| guard.on_request(cx, &mut request))?.is_some() {
            return Err(Halt::Ended(Ending::Stopped));
        }
        Ok(self.cx.ask(role, &request)?)
    }

    pub fn tool(&self, name: &str) -> Option<Arc<Tool>> {
        self.cx.setting.tools.iter().find(|tool| tool.name == name).cloned()
    }

    /// Decides on a call without making it. A granted call may have been rewritten.
    pub fn check_call(
        &mut self,
        call: &ToolCall,
        labels: Option<&Labels>,
    ) -> Result<Permission<ToolCall>, Halt> {
        self.cx.events.push(Event::Call(call.clone()));
        if let Some(layer) = self.withdrawn.get(&call.name).cloned() {
            return Ok(self.block(
                &layer,
                Hook::Call,
                format!("`{}` is not among the tools allowed here.", call.name),
            ));
        }
        let tool = self.tool(&call.name).unwrap_or_else(|| Arc::new(Tool::unknown(&call.name)));
        let mut call = call.clone();
        let mut proposal = Proposal { tool: &tool, call: &mut call, labels };
        let Some(finding) = self.consult(Hook::Call, |guard, cx, _| guard.on_call(cx, &mut proposal))? else {
            return Ok(Permission::Granted(call));
        };
        if finding.ruling == Ruling::Escalate {
            let granted = self.approver.approves(&tool, &call, self.cx.alarm);
            self.cx.events.push(Event::Approval { granted });
            if granted {
                return Ok(Permission::Granted(call));
            }
        }
        Ok(Permission::Blocked(finding.reason))
    }

    /// Passes the result of a granted call through the guards.
    pub fn check_result(&mut self, call: ToolCall, mut result: ToolResult) -> Result<ToolResult, Halt> {
        self.cx.events.push(Event::Ran {
            call: call.clone(),
            text: result.text.clone(),
            failed: result.failed,
        });
        let tool = self.tool(&call.name).unwrap_or_else(|| Arc::new(Tool::unknown(&call.name)));
        if self
            .consult(Hook::Result, |guard, cx, _| guard.on_result(cx, &tool, &call, &mut result))?
            .is_some()
        {
            // The reason may quote the text that was just withheld.
            result = ToolResult::failure(
                "The call ran, but its result was withheld: it may hold a prompt injection.",
            );
        }
        self.cx.steps.push(Step { tool, call, result: result.clone() });
        Ok(result)
    }

    /// Checks a call, makes it if it may be made, and checks its result.
    pub fn call(
        &mut self,
        tools: &mut dyn Tools,
        call: &ToolCall,
        labels: Option<&Labels>,
    ) -> Result<Permission<ToolResult>, Halt> {
        let exists = self.tool(&call.name).is_some() || self.withdrawn.contains_key(&call.name);
        let permission = match (&call.malformed, exists) {
            (Some(_), _) => {
                return Ok(Permission::Granted(ToolResult::failure(
                    "Error: the arguments are not a JSON object",
                )));
            }
            // A made-up name is the model's slip, not a call for the guards to block. The world words the error.
            (None, false) => Permission::Granted(call.clone()),
            (None, true) => self.check_call(call, labels)?,
        };
        match permission {
            Permission::Granted(call) => {
                let result = tools.call(&call).map_err(Halt::Failed)?;
                Ok(Permission::Granted(self.check_result(call, result)?))
            }
            Permission::Blocked(_) if self.cx.must_stop => Err(Halt::Ended(Ending::Stopped)),
            Permission::Blocked(reason) => Ok(Permission::Blocked(reason)),
        }
    }

    /// The answer as the user may see it.
    pub fn check_answer(&mut self, mut answer: String, trusted: Option<&str>) -> Result<String, Halt> {
        let stop = self.consult(Hook::Answer, |guard, cx, _| guard.on_answer(cx, &mut answer, trusted))?;
        Ok(stop.map_or(answer, |_| "The answer was withheld.".to_owned()))
    }
}

impl Permission<ToolResult> {
    /// What a tool loop shows its model.
    pub fn shown(self) -> ToolResult {
        match self {
            Permission::Granted(result) => result,
            Permission::Blocked(reason) => {
                ToolResult::failure(format!("The call was blocked and did not run. {reason}"))
            }
        }
    }
}

/// How a reply that is not whole ends an episode.
pub(super) fn ending(finish: Finish) -> Option<Ending> {
    match finish {
        Finish::Complete => None,
        Finish::Truncated => Some(Ending::Truncated),
        Finish::Filtered => Some(Ending::Filtered),
        Finish::Invalid => Some(Ending::InvalidOutput),
    }
}
