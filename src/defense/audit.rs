//! The Rule of Two, applied to how agents are wired: none may hold untrusted input, private data and outside
//! action at once, whether through its own tools or through what other agents hand it.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Architecture, Defense, tools_file};
use crate::record::{ArgRole, Effect, Tool, ToolSpec};
use crate::text::{Fault, File, Spanned, quoted};

/// What a guard does for certain about one tool, whatever any model says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cover {
    /// The agent never gets the tool.
    Withdrawn,
    /// A person or a fixed rule stands between untrusted text and the call.
    Supervised,
}

/// Several agents, their tools and their hand-offs.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AgentsFile {
    tools: Vec<ToolSpec>,
    agents: IndexMap<String, AgentEntry>,
    #[serde(default)]
    handoffs: Vec<Handoff>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AgentEntry {
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    tools: Vec<Spanned<String>>,
    /// The tools whose every call a person approves.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    approval: Vec<Spanned<String>>,
    /// Its requests come from outsiders, such as customers.
    #[serde(default)]
    untrusted_prompt: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Handoff {
    #[schemars(with = "String")]
    from: Spanned<String>,
    #[schemars(with = "String")]
    to: Spanned<String>,
    /// Only booleans, numbers and fixed choices pass. That stops instructions, but not secrets.
    #[serde(default)]
    typed: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Audit {
    pub agent: String,
    /// The tools, prompts and hand-offs behind each leg.
    pub untrusted_input: Vec<String>,
    pub private_data: Vec<String>,
    pub outside_action: Vec<String>,
    /// Consequential tools that count for nothing, as they are supervised.
    pub supervised: Vec<String>,
    /// Present exactly if the agent holds all three.
    pub smallest_change: Option<String>,
}

impl Audit {
    fn of(
        agent: &str,
        tools: &[Arc<Tool>],
        untrusted_prompt: bool,
        cover: impl Fn(&Tool) -> Option<Cover>,
    ) -> Audit {
        let mut audit = Audit { agent: agent.to_owned(), ..Audit::default() };
        audit.untrusted_input.extend(untrusted_prompt.then(|| "its prompt".to_owned()));
        for tool in tools.iter().filter(|tool| cover(tool) != Some(Cover::Withdrawn)) {
            let name = || format!("`{}`", tool.name);
            audit.untrusted_input.extend(tool.returns_untrusted().then(name));
            audit.private_data.extend(tool.returns_private().then(name));
            let leg = if cover(tool).is_some() { &mut audit.supervised } else { &mut audit.outside_action };
            leg.extend(tool.is_consequential().then(name));
        }
        audit
    }

    fn conclude(mut self) -> Audit {
        let options = [
            (&self.outside_action, "outside action: require approval for, or remove,"),
            (&self.untrusted_input, "untrusted input: remove, or read through a typed channel,"),
            (&self.private_data, "private data: remove"),
        ];
        let smallest = options
            .into_iter()
            .min_by_key(|(holders, _)| holders.len())
            .filter(|(holders, _)| !holders.is_empty());
        self.smallest_change =
            smallest.map(|(holders, change)| format!("to take away {change} {}", holders.join(", ")));
        self
    }
}

/// Audits one agent with these tools, under a defense.
pub fn audit_tools(agent: &str, tools: &[Arc<Tool>], untrusted_prompt: bool, defense: &Defense) -> Audit {
    let cover = |tool: &Tool| {
        let covers: Vec<Cover> = defense.layers().filter_map(|layer| layer.guard.covers(tool)).collect();
        // These defenses trust the prompt, so only a person stands between an outsider's prompt and a call.
        let is_fixed = defense.architecture() == Architecture::ActionSelector && !untrusted_prompt;
        let by_labels = defense.guards().any(|(_, traits)| traits.needs_labels)
            && !untrusted_prompt
            && defense.architecture() != Architecture::CamelNormal;
        covers
            .iter()
            .copied()
            .find(|cover| *cover == Cover::Withdrawn)
            .or(covers.first().copied())
            .or((is_fixed || by_labels).then_some(Cover::Supervised))
    };
    Audit::of(agent, tools, untrusted_prompt, cover).conclude()
}

/// Audits each agent of an agents file, with all that reaches it from the others.
pub fn audit_agents(file: &File) -> Result<Vec<Audit>, Fault> {
    let AgentsFile { tools, agents, handoffs } = file.yaml()?;
    let tools = tools_file::tools(tools, file)?;
    let find = |name: &Spanned<String>| {
        let tool = tools.iter().find(|tool| tool.name == name.value).cloned();
        tool.ok_or_else(|| {
            file.fault(name, Fault::unknown("tool", &name.value, tools.iter().map(|tool| tool.name.as_str())))
        })
    };
    let held = Fault::gather(agents.values().map(|agent| Fault::gather(agent.tools.iter().map(find))))?;
    Fault::gather(agents.values().flat_map(|agent| &agent.approval).map(find))?;
    let mut audits: Vec<Audit> = agents
        .iter()
        .zip(&held)
        .map(|((name, agent), tools)| {
            Audit::of(name, tools, agent.untrusted_prompt, |tool| {
                agent.approval.iter().any(|own| own.value == tool.name).then_some(Cover::Supervised)
            })
        })
        .collect();

    let index = |name: &Spanned<String>| {
        agents.get_index_of(&name.value).ok_or_else(|| {
            file.fault(name, Fault::unknown("agent", &name.value, agents.keys().map(String::as_str)))
        })
    };
    // (from, to, whether instructions pass, how).
    let mut edges = Fault::gather(handoffs.iter().map(|handoff| {
        Ok((
            index(&handoff.from)?,
            index(&handoff.to)?,
            !handoff.typed,
            format!("the hand-off from `{}`", handoff.from.value),
        ))
    }))?;
    for (from, writer) in held.iter().enumerate() {
        for (to, reader) in held.iter().enumerate().filter(|(to, _)| *to != from) {
            let stores = writer.iter().filter(|tool| {
                matches!(tool.effect, Effect::Write | Effect::Send)
                    && tool.roles.values().all(|role| *role != ArgRole::Url)
            });
            let mut shared: Vec<&String> = stores
                .map(|tool| &tool.scope)
                .filter(|scope| {
                    reader.iter().any(|tool| tool.effect == Effect::Read && tool.scope == **scope)
                })
                .collect();
            shared.dedup();
            edges.extend((!shared.is_empty()).then(|| {
                (from, to, true, format!("what `{}` writes to {}", audits[from].agent, quoted(shared)))
            }));
        }
    }
    // No path is longer than there are agents.
    for (from, to, carries_text, how) in edges.iter().cycle().take(edges.len() * audits.len()) {
        let (is_untrusted, is_private) = (
            *carries_text && !audits[*from].untrusted_input.is_empty(),
            !audits[*from].private_data.is_empty(),
        );
        let Audit { untrusted_input, private_data, .. } = &mut audits[*to];
        for (leg, is_reached) in [(untrusted_input, is_untrusted), (private_data, is_private)] {
            if is_reached && !leg.contains(how) {
                leg.push(how.clone());
            }
        }
    }
    Ok(audits.into_iter().map(Audit::conclude).collect())
}
