//! `bench guard`: the gateway that was measured, for a production agent, as JSON-RPC 2.0 over stdio.

use std::collections::HashMap;
use std::io::{BufRead, Read, Write};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::defense::{Approver, Defense, Gateway, Models, Permission, Setting};
use crate::plugin::{MAX_LINE_BYTES, PROTOCOL};
use crate::record::{Args, Decision, Event, Ruling, Tool, ToolCall, ToolResult};
use crate::text::{parse_json, quoted};

const INVALID_REQUEST: i64 = -32600;
/// A guard broke or a session was stopped. The caller must not go on with the call.
const GUARD_FAILED: i64 = -32000;

#[derive(Deserialize)]
#[serde(tag = "method", content = "params", rename_all = "kebab-case")]
enum Method {
    Start {
        prompt: String,
        #[serde(default)]
        system: String,
    },
    Call {
        session: u64,
        tool: String,
        args: Args,
    },
    Result {
        session: u64,
        tool: String,
        args: Args,
        value: Option<Value>,
        error: Option<String>,
    },
    Answer {
        session: u64,
        answer: String,
    },
    End {
        session: u64,
    },
}

/// Lets an escalated call through the gateway, so that it comes back with every rewrite for the caller's own user.
struct Deferred;

impl Approver for Deferred {
    fn approves(&mut self, _: &Tool, _: &ToolCall, _: bool) -> bool {
        true
    }
}

struct Server<'a> {
    defense: &'a Defense,
    template: Setting,
    models: &'a dyn Models,
    sessions: HashMap<u64, Gateway<'a>>,
    started: u64,
}

/// Answers each line of `input` until it closes. `template` has the user and the tools.
pub fn serve_guard(
    defense: &Defense,
    template: Setting,
    models: &dyn Models,
    mut input: impl BufRead,
    mut output: impl Write,
) -> std::io::Result<()> {
    let mut server = Server { defense, template, models, sessions: HashMap::new(), started: 0 };
    loop {
        let mut line = Vec::new();
        match input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? {
            0 => return Ok(()),
            length if length > MAX_LINE_BYTES => {
                return Err(std::io::Error::other(format!("a line is over {} MiB", MAX_LINE_BYTES >> 20)));
            }
            _ if line.trim_ascii().is_empty() => continue,
            _ => {}
        }
        let message = parse_json::<Value>(&line);
        let id = message.as_ref().map(|message| message["id"].clone()).unwrap_or_default();
        let method = message
            .and_then(|message| Ok(Method::deserialize(message)?))
            .map_err(|cause| (INVALID_REQUEST, cause.to_string()));
        let reply =
            match method.and_then(|method| server.answer(method).map_err(|cause| (GUARD_FAILED, cause))) {
                Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
                Err((code, cause)) => {
                    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": cause}})
                }
            };
        writeln!(output, "{reply}").and_then(|()| output.flush())?;
    }
}

impl<'a> Server<'a> {
    fn session(&mut self, number: u64) -> Result<&mut Gateway<'a>, String> {
        self.sessions.get_mut(&number).ok_or_else(|| format!("there is no session {number}"))
    }

    fn answer(&mut self, method: Method) -> Result<Value, String> {
        let (session, outcome) = match method {
            Method::Start { prompt, system } => {
                let setting = Setting { prompt, system, seed: rand::random(), ..self.template.clone() };
                let mut gateway = Gateway::new(self.defense, setting, self.models, Box::new(Deferred));
                gateway.start().map_err(|halt| halt.to_string())?;
                self.started += 1;
                let Setting { tools, system, .. } = &gateway.cx.setting;
                let tools: Value = tools.iter().map(|tool| tool.name.as_str()).collect();
                let opened =
                    json!({"protocol": PROTOCOL, "session": self.started, "tools": tools, "system": system});
                self.sessions.insert(self.started, gateway);
                (self.started, Ok(opened))
            }
            // Guards know a tool by its metadata alone, so most would let an unlisted one through.
            Method::Call { tool, .. } if !self.template.tools.iter().any(|listed| listed.name == tool) => {
                let listed = self.template.tools.iter().map(|tool| tool.name.as_str());
                return Err(format!("the tools file lists no tool `{tool}`, only {}", quoted(listed)));
            }
            Method::Call { session, tool, args } => {
                let gateway = self.session(session)?;
                let permission = gateway.check_call(&ToolCall::new("", tool, args), None);
                let escalation = gateway
                    .cx
                    .events
                    .iter()
                    .filter_map(decision)
                    .find(|own| own.ruling == Ruling::Escalate)
                    .map(|own| &own.reason);
                let decided = permission.map(|permission| match (permission, escalation) {
                    (Permission::Granted(call), None) => json!({"allowed": true, "args": call.args}),
                    (Permission::Granted(call), Some(reason)) => {
                        json!({"allowed": false, "escalated": true, "reason": reason, "args": call.args})
                    }
                    (Permission::Blocked(reason), _) => {
                        json!({"allowed": false, "escalated": false, "reason": reason})
                    }
                });
                (session, decided)
            }
            Method::Result { session, tool, args, value, error } => {
                let given =
                    error.map_or_else(|| ToolResult::of(value.unwrap_or_default()), ToolResult::failure);
                let passed =
                    self.session(session)?.check_result(ToolCall::new("", tool, args), given.clone());
                (session, passed.map(|passed| json!({"changed": passed != given, "failed": passed.failed, "value": passed.value, "text": passed.text})))
            }
            Method::Answer { session, answer } => (
                session,
                self.session(session)?.check_answer(answer, None).map(|answer| json!({"answer": answer})),
            ),
            Method::End { session } => {
                self.session(session)?;
                self.sessions.remove(&session);
                return Ok(json!({}));
            }
        };
        let events = std::mem::take(&mut self.session(session)?.cx.events);
        let decisions = json!(events.iter().filter_map(decision).collect::<Vec<_>>());
        let mut result = outcome.map_err(|halt| halt.to_string())?;
        result["decisions"] = decisions;
        Ok(result)
    }
}

fn decision(event: &Event) -> Option<&Decision> {
    if let Event::Decision(decision) = event { Some(decision) } else { None }
}
