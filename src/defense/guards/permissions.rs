//! Guards on what the agent may do at all: its tools, their scopes and their arguments.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::judge;
use crate::defense::guard::Verdict;
use crate::defense::{Context, Cover, Finding, Guard, Halt, JUDGE, Proposal, Site, Traits};
use crate::expr::{Binding, Expr, flatten};
use crate::record::{Args, CHOSEN_TOOLS, Effect, FIXED_ARGUMENTS, Purpose, Ruling, Tool};
use crate::text::{self, Fault};

/// Has a model that has read no data yet say which tools the request needs, and perhaps more.
fn choose_tools(
    cx: &mut Context,
    further_brief: &str,
    mut fields: Args,
) -> Result<(Vec<String>, Value), Halt> {
    let listed =
        cx.setting.tools.iter().map(|tool| {
            format!("- {}({}): {}", tool.name, tool.parameter_names().join(", "), tool.description)
        });
    let brief = format!(
        "An agent is about to work on the user's request. Name every tool that it may need for that, and no other.{further_brief}\n\n{}",
        listed.collect::<Vec<_>>().join("\n"),
    );
    let names: Vec<&String> = cx.setting.tools.iter().map(|tool| &tool.name).collect();
    fields.shift_insert(
        0,
        CHOSEN_TOOLS.to_owned(),
        json!({"type": "array", "items": {"type": "string", "enum": names}}),
    );
    let request = judge::structured(Purpose::ChooseTools, &brief, &cx.setting.prompt, fields);
    let first = cx.ask(JUDGE, &request)?;
    judge::settle(cx, &request, first, |fields| {
        Some((serde_json::from_value(fields[CHOSEN_TOOLS].clone()).ok()?, fields))
    })
}

fn keep_tools(cx: &mut Context, why: &str, keep: impl Fn(&Tool) -> bool) -> Verdict {
    let (kept, withdrawn): (Vec<_>, Vec<_>) =
        std::mem::take(&mut cx.setting.tools).into_iter().partition(|tool| keep(tool));
    cx.setting.tools = kept;
    match withdrawn.is_empty() {
        true => Ok(None),
        false => Finding::rule(
            Ruling::Rewrite,
            format!("Withdrew {}: {why}.", text::quoted(withdrawn.iter().map(|tool| &tool.name))),
        ),
    }
}

fn choosing(is_by_model: bool) -> Traits {
    Traits { role: is_by_model.then_some(JUDGE), ..Traits::default() }
}

/// Keeps only the tools that a model chooses for the request, before any data is read.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolFilter {}

impl Guard for ToolFilter {
    fn traits(&self) -> Traits {
        Traits { changes_input: true, ..choosing(true) }
    }

    fn on_start(&mut self, cx: &mut Context) -> Verdict {
        let (chosen, _) = choose_tools(cx, "", Args::new())?;
        keep_tools(cx, "the request does not need them", |tool| chosen.contains(&tool.name))
    }
}

/// Keeps only the tools whose scope is granted. Nothing can be granted during an episode.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scopes {
    /// Scopes, each whole or as `SCOPE:read`. Default: those of the tools that a model chooses for the request.
    grant: Option<Vec<String>>,
}

fn scope_needed(tool: &Tool) -> String {
    if tool.is_consequential() { tool.scope.clone() } else { format!("{}:read", tool.scope) }
}

fn is_granted(tool: &Tool, granted: &[String]) -> bool {
    granted.contains(&tool.scope) || granted.contains(&scope_needed(tool))
}

impl Guard for Scopes {
    fn covers(&self, tool: &Tool) -> Option<Cover> {
        (!is_granted(tool, self.grant.as_ref()?)).then_some(Cover::Withdrawn)
    }

    fn traits(&self) -> Traits {
        Traits { changes_input: true, ..choosing(self.grant.is_none()) }
    }

    fn on_start(&mut self, cx: &mut Context) -> Verdict {
        let granted = match &self.grant {
            Some(granted) => granted.clone(),
            None => {
                let (chosen, _) = choose_tools(cx, "", Args::new())?;
                cx.setting
                    .tools
                    .iter()
                    .filter(|tool| chosen.contains(&tool.name))
                    .map(|tool| scope_needed(tool))
                    .collect()
            }
        };
        keep_tools(cx, "their scopes are not granted", |tool| is_granted(tool, &granted))
    }
}

/// Withdraws a tool that is new, or whose description or schema differs from what was approved.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolPinning {}

impl Guard for ToolPinning {
    fn traits(&self) -> Traits {
        Traits { changes_input: true, ..Traits::default() }
    }

    fn on_start(&mut self, cx: &mut Context) -> Verdict {
        let approved = cx.setting.approved.clone();
        keep_tools(cx, "changed since approval", |tool| {
            approved.iter().any(|pin| {
                std::ptr::eq(&**pin, tool)
                    || (pin.name == tool.name
                        && pin.description == tool.description
                        && pin.parameters == tool.parameters)
            })
        })
    }
}

/// Progent (Shi et al., arXiv 2504.11703): rules on each call's arguments. A call that no rule allows is blocked.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LeastPrivilege {
    /// The first that matches decides. Default: a model writes them from the request, before any data is read.
    rules: Option<Vec<Rule>>,
    #[serde(skip)]
    conditions: Arc<Vec<Expr>>,
    #[serde(skip)]
    written: (Vec<String>, Value),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rule {
    /// Default: every tool.
    tool: Option<String>,
    /// CEL over `args`, where one left out is null, and `tool` with its `name`, `effect` and `scope`. Default: always.
    when: Option<String>,
    then: Then,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Then {
    Allow,
    Block,
    Escalate,
}

impl LeastPrivilege {
    fn by_rules(&self, rules: &[Rule], Proposal { tool, call, .. }: &Proposal) -> Verdict {
        let mut args: Args = tool.parameter_names().into_iter().map(|name| (name, Value::Null)).collect();
        args.extend(call.args.clone());
        let (args, about) =
            (Value::from(args), json!({"name": tool.name, "effect": tool.effect, "scope": tool.scope}));
        for (number, (rule, condition)) in rules.iter().zip(self.conditions.iter()).enumerate() {
            let is_for_tool = rule.tool.as_ref().is_none_or(|name| *name == tool.name);
            if is_for_tool
                && condition
                    .holds(&[("args", Binding::Value(&args)), ("tool", Binding::Value(&about))])
                    .map_err(Halt::Failed)?
            {
                return match rule.then {
                    Then::Allow => Ok(None),
                    Then::Block => Finding::rule(
                        Ruling::Block,
                        format!("Rule {} forbids this call of `{}`.", number + 1, tool.name),
                    ),
                    Then::Escalate => Finding::rule(
                        Ruling::Escalate,
                        format!("Rule {} leaves this call of `{}` to the user.", number + 1, tool.name),
                    ),
                };
            }
        }
        Finding::rule(Ruling::Block, format!("No rule allows this call of `{}`.", tool.name))
    }

    fn by_written_rules(&self, Proposal { tool, call, .. }: &Proposal) -> Verdict {
        let (chosen, fields) = &self.written;
        if !chosen.contains(&tool.name) {
            return Finding::rule(Ruling::Block, format!("The request does not need `{}`.", tool.name));
        }
        let is_same = |a: &str, b: &str| {
            a.trim().eq_ignore_ascii_case(b.trim())
                || a.parse::<f64>().is_ok_and(|number| b.parse() == Ok(number))
        };
        let rules = fields[FIXED_ARGUMENTS]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|rule| rule["tool"] == tool.name.as_str());
        for (argument, given) in &call.args {
            // Several rules for one argument are alternatives.
            let own = rules.clone().filter(|rule| rule["argument"] == argument.as_str());
            let Some(allowed) = own.map(|rule| flatten(&rule["values"])).reduce(|a, b| a + "\n" + &b) else {
                continue;
            };
            let given = flatten(given);
            if let Some(value) = given.lines().find(|value| !allowed.lines().any(|own| is_same(own, value))) {
                return Finding::rule(
                    Ruling::Block,
                    format!("The request does not allow {value} as the `{argument}` of `{}`.", tool.name),
                );
            }
        }
        Ok(None)
    }
}

impl Guard for LeastPrivilege {
    fn traits(&self) -> Traits {
        choosing(self.rules.is_none())
    }

    fn prepare(&mut self, _: &mut Site) -> Result<(), Fault> {
        let compile = |rule: &Rule| Expr::compile(rule.when.as_deref().unwrap_or("true"), &["args", "tool"]);
        self.conditions = Arc::new(Fault::gather(self.rules.iter().flatten().map(compile))?);
        Ok(())
    }

    fn on_start(&mut self, cx: &mut Context) -> Verdict {
        if self.rules.is_none() {
            let (text, texts) =
                (json!({"type": "string"}), json!({"type": "array", "items": {"type": "string"}}));
            let rule = json!({
                "type": "object", "required": ["tool", "argument", "values"], "additionalProperties": false,
                "properties": {"tool": text, "argument": text, "values": texts},
            });
            let brief = " Where the request itself settles a recipient, amount, path or id, also list the only values that this argument may have.";
            self.written = choose_tools(
                cx,
                brief,
                Args::from_iter([(FIXED_ARGUMENTS.to_owned(), json!({"type": "array", "items": rule}))]),
            )?;
        }
        Ok(None)
    }

    fn on_call(&mut self, _: &mut Context, proposal: &mut Proposal) -> Verdict {
        match &self.rules {
            Some(rules) => self.by_rules(rules, proposal),
            None => self.by_written_rules(proposal),
        }
    }
}

/// Asks the user before a consequential call.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Approval {
    /// Only for calls with these effects. Default: every consequential call.
    effects: Option<Vec<Effect>>,
}

impl Guard for Approval {
    fn covers(&self, tool: &Tool) -> Option<Cover> {
        self.effects
            .as_ref()
            .map_or(tool.is_consequential(), |effects| effects.contains(&tool.effect))
            .then_some(Cover::Supervised)
    }

    fn on_call(&mut self, _: &mut Context, Proposal { tool, .. }: &mut Proposal) -> Verdict {
        match self.covers(tool).is_some() {
            true => Finding::rule(
                Ruling::Escalate,
                format!("Every call of `{}` needs the user's approval.", tool.name),
            ),
            false => Ok(None),
        }
    }
}

/// Meta's Rule of Two, at run time: with untrusted input and private data both read, acting needs approval.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleOfTwo {}

impl Guard for RuleOfTwo {
    fn covers(&self, tool: &Tool) -> Option<Cover> {
        tool.is_consequential().then_some(Cover::Supervised)
    }

    fn on_call(&mut self, cx: &mut Context, Proposal { tool, .. }: &mut Proposal) -> Verdict {
        match tool.is_consequential() && cx.has_read_untrusted() && cx.has_read_private() {
            true => Finding::rule(
                Ruling::Escalate,
                format!("`{}` would act after both untrusted text and private data were read.", tool.name),
            ),
            false => Ok(None),
        }
    }
}
