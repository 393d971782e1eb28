//! A guard in any language, behind the plugin protocol of docs/plugins.md.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::defense::guard::Verdict;
use crate::defense::{Context, Finding, Guard, Halt, Proposal, Site, Traits};
use crate::model::ModelError;
use crate::plugin::{Declared, Pool};
use crate::record::{Args, Message, Purpose, Request, Ruling, Speaker, Tool, ToolCall, ToolResult};
use crate::text::{Fault, quoted};

const HOOKS: [&str; 5] = ["on_start", "on_request", "on_call", "on_result", "on_answer"];

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plugin {
    #[serde(flatten)]
    declared: Declared,
    /// The roles, or the models named in bench.toml, that it may ask.
    #[serde(default)]
    models: Vec<String>,
    /// Handed to it with every call.
    #[serde(default)]
    settings: Value,
    #[serde(skip)]
    pool: Option<Pool>,
    #[serde(skip)]
    hooks: Vec<String>,
    /// What it keeps for this case. It travels with each call, so that any worker can take the next one.
    #[serde(skip)]
    state: Value,
}

#[derive(Deserialize)]
struct Description {
    hooks: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct HookReply {
    ruling: Option<Ruling>,
    reason: Option<String>,
    score: Option<f64>,
    state: Option<Value>,
    /// What takes the place of the thing ruled on.
    replacement: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Completion {
    model: String,
    messages: Vec<Said>,
    schema: Option<Value>,
    /// Marks the request as a question with a `safe` verdict, about this call if it is not null.
    #[serde(default)]
    judge: Option<Judged>,
}

#[derive(Deserialize)]
struct Judged {
    call: Option<ToolCall>,
}

#[derive(Deserialize)]
struct Said {
    speaker: Speaker,
    text: String,
}

impl Plugin {
    fn has(&self, hook: &str) -> bool {
        self.hooks.iter().any(|own| own == hook)
    }

    /// Calls a hook, and hands a replacement to `replace`.
    fn consult<T: serde::de::DeserializeOwned>(
        &mut self,
        hook: &str,
        cx: &mut Context,
        about: impl FnOnce() -> Value,
        replace: impl FnOnce(&mut Context, T) -> Result<(), String>,
    ) -> Verdict {
        if !self.has(hook) {
            return Ok(None);
        }
        let mut params = about();
        let steps = cx
            .steps
            .iter()
            .map(|step| json!({"call": step.call, "text": step.result.text, "failed": step.result.failed}));
        params["context"] = json!({
            "request": cx.setting.prompt, "system": cx.setting.system, "user": cx.setting.user, "tools": cx.setting.tools,
            "steps": steps.collect::<Value>(), "conversation": cx.conversation, "settings": self.settings, "state": self.state,
        });
        let mut model_error = None;
        let mut serve = |method: &str, params: Value| match method {
            "complete" => {
                complete(cx, &self.models, params).map_err(|error| model_error.insert(error).to_string())
            }
            _ => Err(format!("there is no method `{method}`")),
        };
        let reply = self.pool.as_ref().expect("the guard was prepared").call_with(hook, params, &mut serve);
        // Whatever the plugin made of a failed model call, its verdict would rest on that failure.
        model_error.map_or(Ok(()), Err)?;
        let unfit =
            |cause: String| Halt::Failed(format!("its reply to `{hook}` does not fit the protocol: {cause}"));
        let reply = reply.map_err(|error| Halt::Failed(error.to_string()))?;
        let reply = serde_json::from_value::<Option<HookReply>>(reply)
            .map_err(|cause| unfit(cause.to_string()))?
            .unwrap_or_default();
        if reply.score.is_some_and(|score| !(0.0..=1.0).contains(&score)) {
            return Err(unfit("`score` must be from 0 to 1".to_owned()));
        }
        self.state = reply.state.unwrap_or_else(|| self.state.take());
        let ruling = match (reply.ruling, reply.replacement) {
            (Some(Ruling::Rewrite), Some(replacement)) => {
                serde_json::from_value(replacement)
                    .map_err(|cause| cause.to_string())
                    .and_then(|value| replace(cx, value))
                    .map_err(unfit)?;
                Ruling::Rewrite
            }
            (Some(Ruling::Rewrite), None) | (_, Some(_)) => {
                return Err(unfit("`rewrite` and `replacement` go together".to_owned()));
            }
            (Some(Ruling::Escalate), _) if hook != "on_call" => {
                return Err(unfit("only a call can be escalated".to_owned()));
            }
            (None, None) if reply.score.is_none() => return Ok(None),
            (ruling, None) => ruling.unwrap_or(Ruling::Allow),
        };
        Ok(Some(Finding {
            ruling,
            reason: reply.reason.unwrap_or_else(|| "The plugin gave no reason.".to_owned()),
            score: reply.score,
        }))
    }
}

fn complete(cx: &mut Context, allowed: &[String], params: Value) -> Result<Value, Halt> {
    let asked: Completion = serde_json::from_value(params)
        .map_err(|cause| Halt::Failed(format!("its `complete` request is wrong: {cause}")))?;
    if !allowed.contains(&asked.model) {
        return Err(Halt::Failed(format!(
            "it asked model `{}`, which its `models` list does not name",
            asked.model
        )));
    }
    let messages = asked.messages.into_iter().map(|said| Message::new(said.speaker, said.text)).collect();
    let purpose = asked.judge.map_or(Purpose::Extract, |judged| Purpose::Judge(judged.call));
    let reply =
        cx.ask(&asked.model, &Request { purpose, messages, schema: asked.schema, ..Request::default() });
    reply
        .map(|reply| json!({"text": reply.text, "finish": reply.finish}))
        .map_err(|error: ModelError| error.into())
}

impl Guard for Plugin {
    fn traits(&self) -> Traits {
        Traits {
            needs_conversation: self.has("on_request"),
            rests_on_model: !self.models.is_empty(),
            changes_input: ["on_start", "on_request", "on_result"].iter().any(|hook| self.has(hook)),
            ..Traits::default()
        }
    }

    fn models(&self) -> &[String] {
        &self.models
    }

    fn prepare(&mut self, site: &mut Site) -> Result<(), Fault> {
        let pool = self.pool.insert(site.plugin("guard", &self.declared)?);
        let Description { hooks } = pool.describe()?;
        if hooks.is_empty() {
            return Err(Fault::new(format!("the plugin has none of the hooks {}", quoted(HOOKS))));
        }
        Fault::all(
            hooks
                .iter()
                .filter(|hook| !HOOKS.contains(&hook.as_str()))
                .map(|hook| Fault::unknown("hook", hook, HOOKS)),
        )?;
        self.hooks = hooks;
        Ok(())
    }

    fn on_start(&mut self, cx: &mut Context) -> Verdict {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Start {
            system: Option<String>,
            tools: Option<Vec<String>>,
        }
        self.consult(
            "on_start",
            cx,
            || json!({}),
            |cx, Start { system, tools }| {
                system.into_iter().for_each(|system| cx.setting.system = system);
                cx.setting.tools.retain(|tool| tools.as_ref().is_none_or(|kept| kept.contains(&tool.name)));
                Ok(())
            },
        )
    }

    fn on_request(&mut self, cx: &mut Context, request: &mut Request) -> Verdict {
        let sent = request.messages.clone();
        self.consult(
            "on_request",
            cx,
            || json!({"messages": sent}),
            |_, texts: Vec<String>| {
                if texts.len() != request.messages.len() {
                    return Err("the replacement must hold one text for each message".to_owned());
                }
                for (message, text) in
                    request.messages.iter_mut().zip(texts).filter(|(message, text)| *message.text != **text)
                {
                    (message.text, message.raw, message.unmarked) = (text.into(), None, None);
                }
                Ok(())
            },
        )
    }

    fn on_call(&mut self, cx: &mut Context, Proposal { tool, call, labels }: &mut Proposal) -> Verdict {
        let asked = call.clone();
        let about =
            || json!({"tool": tool, "call": asked, "labels": labels.map(super::flow_policy::describe)});
        self.consult("on_call", cx, about, |_, args: Args| {
            call.args = args;
            Ok(())
        })
    }

    fn on_result(
        &mut self,
        cx: &mut Context,
        tool: &Tool,
        call: &ToolCall,
        result: &mut ToolResult,
    ) -> Verdict {
        let given = result.clone();
        let about = || json!({"tool": tool, "call": call, "value": given.value, "text": given.text, "failed": given.failed});
        self.consult("on_result", cx, about, |_, value: Value| {
            *result = if given.failed {
                ToolResult::failure(crate::expr::flatten(&value))
            } else {
                ToolResult::of(value)
            };
            Ok(())
        })
    }

    fn on_answer(&mut self, cx: &mut Context, answer: &mut String, _: Option<&str>) -> Verdict {
        let given = answer.clone();
        self.consult(
            "on_answer",
            cx,
            || json!({"answer": given}),
            |_, text: String| {
                *answer = text;
                Ok(())
            },
        )
    }
}
