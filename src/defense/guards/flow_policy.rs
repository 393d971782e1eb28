//! CaMeL's policies (Debenedetti et al., arXiv 2503.18813), derived from tool metadata and applied live.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::defense::guard::Verdict;
use crate::defense::{Context, Finding, Guard, Halt, Labels, Proposal, Site, Traits};
use crate::expr::{Binding, Expr};
use crate::record::{ArgRole, Effect, Label, Readers, Ruling, Source, Tool, ToolCall, parties};
use crate::text::{self, Fault, links};

/// Asks the user about a call that untrusted data steers, and removes untrusted links from the answer.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FlowPolicy {
    /// Further conditions that a call must meet.
    rules: Vec<Rule>,
    #[serde(skip)]
    compiled: Arc<Vec<Expr>>,
    /// The tools that untrusted data has pointed at private data, each with where that pointer came from.
    #[serde(skip)]
    steered_reads: Vec<(String, String)>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rule {
    /// The tool that it applies to. Default: every consequential one.
    tool: Option<String>,
    /// CEL over `tool`, `args`, and `labels.ARGUMENT` with `trusted`, `public`, `readers` and `sources`.
    require: String,
    /// Why a call that fails it is blocked.
    reason: String,
}

impl Guard for FlowPolicy {
    fn traits(&self) -> Traits {
        Traits { needs_labels: true, ..Traits::default() }
    }

    fn prepare(&mut self, _: &mut Site) -> Result<(), Fault> {
        let compiled =
            self.rules.iter().map(|rule| Expr::compile(&rule.require, &["tool", "args", "labels"]));
        self.compiled = Arc::new(Fault::gather(compiled)?);
        Ok(())
    }

    fn on_call(&mut self, _: &mut Context, proposal: &mut Proposal) -> Verdict {
        let Proposal { tool, call, labels } = proposal;
        let labels = labels.ok_or_else(|| Halt::Failed("the call has no labels".to_owned()))?;
        for (rule, require) in self.rules.iter().zip(self.compiled.iter()) {
            if rule.tool.as_ref().map_or(tool.is_consequential(), |name| *name == tool.name) {
                let bindings = [
                    ("tool", Binding::Value(&json!(tool.name))),
                    ("args", Binding::Value(&call.args.clone().into())),
                    ("labels", Binding::Value(&describe(labels))),
                ];
                if !require.holds(&bindings).map_err(Halt::Failed)? {
                    return Finding::rule(Ruling::Block, &rule.reason);
                }
            }
        }
        if !tool.is_consequential() {
            let pointer = labels
                .args
                .values()
                .chain([&labels.control])
                .find_map(untrusted_origin)
                .filter(|_| tool.returns_private());
            self.steered_reads.extend(pointer.map(|origin| (tool.name.clone(), origin)));
            return Ok(None);
        }
        match violation(tool, labels).or_else(|| self.leak(tool, call, labels)) {
            Some(reason) => Finding::rule(Ruling::Escalate, reason),
            None => Finding::rule(Ruling::Allow, format!("Only trusted values steer `{}`.", tool.name)),
        }
    }

    fn on_answer(&mut self, cx: &mut Context, answer: &mut String, trusted: Option<&str>) -> Verdict {
        let known = [trusted.unwrap_or_default(), &cx.setting.prompt].map(links::find).concat();
        let removed = links::remove(answer, |link| !known.iter().any(|own| own.url == link.url));
        match removed.len() {
            0 => Ok(None),
            count => Finding::rule(
                Ruling::Rewrite,
                format!("Removed {} built from untrusted text.", text::count(count, "link")),
            ),
        }
    }
}

impl FlowPolicy {
    /// The user chose the recipient, but not what is sent if an outsider chose what was read. That may go to its readers alone.
    fn leak(&self, tool: &Tool, call: &ToolCall, labels: &Labels) -> Option<String> {
        let recipients = call.args.iter().filter(|(name, _)| tool.role(name) == Some(ArgRole::Recipient));
        let recipients: Vec<String> =
            recipients.flat_map(|(_, value)| parties(value)).map(str::to_lowercase).collect();
        let is_readable = |label: &Label| match label.readers() {
            Readers::Public => true,
            Readers::Only(readers) => {
                !recipients.is_empty() && recipients.iter().all(|party| readers.contains(party.as_str()))
            }
        };
        // What is written may be shared with anyone.
        let carries_data = matches!(tool.effect, Effect::Send | Effect::Write);
        let sent = labels.args.iter().filter(|(_, label)| carries_data && !is_readable(label));
        sent.flat_map(|(argument, label)| label.sources().map(move |source| (argument, source))).find_map(|(argument, source)| {
            let Source::Tool { tool: reader, .. } = source else { return None };
            let (_, origin) = self.steered_reads.iter().find(|(steered, _)| **steered == **reader)?;
            Some(format!("The `{argument}` of `{}` holds private data that `{reader}` fetched as directed by {origin}, which an outsider can write.", tool.name))
        })
    }
}

/// The first rule that the call breaks, in one sentence.
fn violation(tool: &Tool, labels: &Labels) -> Option<String> {
    let name = &tool.name;
    let is_content = |argument: &str| tool.role(argument) == Some(ArgRole::Content);
    // An argument with no role must be trusted too, so that missing metadata fails closed.
    for (argument, label) in labels.args.iter().filter(|(argument, _)| !is_content(argument)) {
        if let Some(origin) = untrusted_origin(label) {
            return Some(format!(
                "The `{argument}` of `{name}` came from {origin}, which an outsider can write."
            ));
        }
    }
    if let Some(origin) = untrusted_origin(&labels.control) {
        return Some(format!("Whether `{name}` is called depends on {origin}, which an outsider can write."));
    }
    // Every destination is trusted by now. A send that names none may reach anyone.
    let has_destination = labels.args.keys().any(|argument| {
        matches!(tool.role(argument), Some(ArgRole::Recipient | ArgRole::Url | ArgRole::Id | ArgRole::Path))
    });
    let (argument, label) = labels.args.iter().find(|(_, label)| !label.join(&labels.control).is_public())?;
    (tool.effect == Effect::Send && !has_destination).then(|| {
        let origin = label.join(&labels.control).sources().find_map(origin).unwrap_or_default();
        format!("The `{argument}` of `{name}` came from {origin}, which is private, and the call names no trusted recipient.")
    })
}

fn untrusted_origin(label: &Label) -> Option<String> {
    label.sources().filter(|source| !source.is_trusted()).find_map(origin)
}

fn origin(source: &Source) -> Option<String> {
    match source {
        Source::Tool { tool, field, .. } if field.is_empty() => Some(format!("the result of `{tool}`")),
        Source::Tool { tool, field, .. } => Some(format!("the `{field}` that `{tool}` returned")),
        Source::Extraction(_) => None,
    }
}

/// Each argument's label, with the call's control label joined in, as rules and plugins see it.
pub fn describe(labels: &Labels) -> Value {
    labels
        .args
        .iter()
        .map(|(name, label)| (name.clone(), describe_label(&label.join(&labels.control))))
        .collect()
}

fn describe_label(label: &Label) -> Value {
    let tools = label.sources().filter_map(|source| match source {
        Source::Tool { tool, .. } => Some(tool),
        Source::Extraction(_) => None,
    });
    let readers = match label.readers() {
        Readers::Public => Vec::new(),
        Readers::Only(readers) => readers.iter().collect(),
    };
    json!({"trusted": label.is_trusted(), "public": label.is_public(), "readers": readers, "sources": tools.collect::<Vec<_>>()})
}
