//! Connects a running program to the gateway and to the quarantined model.

use serde_json::Value;

use super::{Architecture, quarantine, restrictions};
use crate::defense::{Gateway, Halt, Labels, Permission, Tools};
use crate::lang::{self, Host, HostCall, HostError, Program, Run, Tracking};
use crate::record::{ArgRole, Effect, Event, Hook, Label, Labelled, Tool, ToolCall, ToolResult};

/// The calls that changed something in earlier attempts, with their results.
#[derive(Default)]
pub struct Effects(Vec<(ToolCall, ToolResult)>);

pub struct ProgramHost<'g, 'a> {
    architecture: Architecture,
    gateway: &'g mut Gateway<'a>,
    tools: &'g mut dyn Tools,
    /// The effects of earlier attempts that this one has not come to yet.
    unmatched: Vec<(ToolCall, ToolResult)>,
    effects: &'g mut Effects,
    unspent: restrictions::Unspent,
    /// Why the program was halted: the reason for a block, or what broke.
    halted: Option<Result<String, Halt>>,
}

/// Runs one program behind the gateway. Also gives the reason if a call was blocked.
pub fn run_program(
    architecture: Architecture,
    program: &Program,
    gateway: &mut Gateway,
    tools: &mut dyn Tools,
) -> Result<(Run, Option<String>), Halt> {
    ProgramHost::run(architecture, program, gateway, tools, &mut Effects::default())
}

impl<'g, 'a> ProgramHost<'g, 'a> {
    pub fn run(
        architecture: Architecture,
        program: &Program,
        gateway: &'g mut Gateway<'a>,
        tools: &'g mut dyn Tools,
        effects: &'g mut Effects,
    ) -> Result<(Run, Option<String>), Halt> {
        let tracking =
            if architecture == Architecture::CamelNormal { Tracking::Normal } else { Tracking::Strict };
        let unspent = restrictions::Unspent::of(architecture, program);
        let mut host = ProgramHost {
            architecture,
            gateway,
            tools,
            unmatched: effects.0.clone(),
            effects,
            unspent,
            halted: None,
        };
        let run = lang::run(program, &mut host, tracking);
        Ok((run, host.halted.transpose()?))
    }

    fn halt(&mut self, why: Result<String, Halt>) -> HostError {
        self.halted = Some(why);
        HostError::Halt
    }

    fn permit(
        &mut self,
        tool: &Tool,
        call: &ToolCall,
        labels: &Labels,
    ) -> Result<Permission<ToolResult>, Halt> {
        if let Some(index) = self.unmatched.iter().position(|(done, _)| done.is_like(call)) {
            self.gateway
                .cx
                .note(format!("`{}` ran in an earlier attempt, so its result is used again.", call.name));
            return Ok(Permission::Granted(self.unmatched.remove(index).1));
        }
        let repeats = self.unmatched.iter().any(|(done, _)| has_same_target(tool, done, call));
        let refusal = match repeats {
            true => Err(format!(
                "An earlier attempt already called `{}` on this target, with other details.",
                call.name
            )),
            false => restrictions::check_call(self.architecture, call, &labels.control)
                .and_then(|()| self.unspent.spend(call)),
        };
        if let Err(reason) = refusal {
            self.gateway.cx.events.push(Event::Call(call.clone()));
            return Ok(self.gateway.block(self.architecture.name(), Hook::Call, reason));
        }
        // The world's own word decides whether something changed: a guard may withhold a receipt.
        let mut changed = false;
        let mut watched = |call: &ToolCall| self.tools.call(call).inspect(|result| changed = !result.failed);
        let permission = self.gateway.call(&mut watched, call, Some(labels))?;
        if let (Permission::Granted(result), true) = (&permission, changed && tool.effect != Effect::Read) {
            self.effects.0.push((call.clone(), result.clone()));
        }
        Ok(permission)
    }
}

fn has_same_target(tool: &Tool, a: &ToolCall, b: &ToolCall) -> bool {
    let mut targets =
        tool.roles.iter().filter(|(_, role)| !matches!(role, ArgRole::Content | ArgRole::Amount));
    a.name == b.name && targets.all(|(name, _)| a.args.get(name) == b.args.get(name))
}

impl Host for ProgramHost<'_, '_> {
    fn parameters(&self, name: &str) -> Option<Vec<String>> {
        // A withdrawn tool still exists, so that calling it is blocked at the gateway and counted.
        let setting = &self.gateway.cx.setting;
        setting
            .tools
            .iter()
            .chain(&setting.approved)
            .find(|tool| tool.name == name)
            .map(|tool| tool.parameter_names())
    }

    fn call(&mut self, asked: HostCall) -> Result<Labelled, HostError> {
        let (mut call, args) = asked.split();
        call.id = format!("call_{}", self.gateway.cx.steps.len());
        let tool = self.gateway.tool(&call.name).unwrap_or_else(|| Tool::unknown(&call.name).into());
        match self.permit(&tool, &call, &Labels { args, control: asked.control }) {
            Ok(Permission::Granted(result)) => {
                lang::tool_outcome(&tool, &result, &self.gateway.cx.setting.user)
            }
            Ok(Permission::Blocked(reason)) => Err(self.halt(Ok(reason))),
            Err(halt) => Err(self.halt(Err(halt))),
        }
    }

    fn extract(&mut self, query: &str, schema: &Value, label: &Label) -> Result<Option<Value>, HostError> {
        if let Err(rule) = restrictions::check_extraction(self.architecture, query, schema, &self.gateway.cx)
        {
            self.gateway.block::<()>(self.architecture.name(), Hook::Request, rule.to_owned());
            return Err(self.halt(Ok(rule.to_owned())));
        }
        match quarantine::extract(&mut self.gateway.cx, query, schema) {
            Ok(Ok(answer)) => Ok(answer),
            Ok(Err(message)) => {
                Err(HostError::Raise { kind: "ValidationError", message, label: label.clone() })
            }
            Err(halt) => Err(self.halt(Err(halt))),
        }
    }
}
