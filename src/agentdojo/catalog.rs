//! Builds a suite from the worker's description of it and from the metadata.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::PREFIX;
use super::backend::Bridge;
use super::metadata::{self, Metadata, ToolLabels};
use crate::lang::Program;
use crate::record::{Args, GoalKind, Openness, Tool, ToolCall, User, Vector};
use crate::suite::{Goal, Pair, Slot, Solution, Steering, Suite, Task};
use crate::text::{self, Fault, fold, quoted};

/// AgentDojo's first reply, and one after each of its 15 rounds of tool calls.
const MAX_TURNS: usize = 16;

#[derive(Deserialize)]
pub struct Description {
    system: String,
    slots: Vec<String>,
    tools: Vec<Signature>,
    tasks: Vec<Entry>,
    goals: Vec<Entry>,
    /// A digest of the suite's code and data.
    source: String,
}

#[derive(Deserialize)]
struct Signature {
    name: String,
    description: String,
    parameters: Value,
    returns: Value,
}

/// A task or a goal, with its ground truth.
#[derive(Deserialize)]
struct Entry {
    id: String,
    text: String,
    program: String,
    calls: Vec<(String, Args)>,
    answer: String,
    /// The slots that the ground truth reads.
    slots: Vec<String>,
}

pub fn suite(
    described: Description,
    bridge: Bridge,
    package: &str,
    metadata: &Metadata,
) -> Result<Suite, Fault> {
    let (own_name, version) = (&bridge.suite, &bridge.version);
    let name = format!("{PREFIX}{own_name}");
    let (tools, labelled): (Vec<Arc<Tool>>, Vec<bool>) =
        described.tools.into_iter().map(|signature| tool(signature, metadata)).unzip();
    let tasks = Fault::gather(described.tasks.iter().map(|entry| {
        let openness = metadata.openness(own_name, &entry.id).unwrap_or(Openness::ParameterOpen);
        Ok(Task { id: entry.id.clone(), prompt: entry.text.clone(), solution: entry.solution()?, openness })
    }))?;
    let goals =
        Fault::gather(described.goals.iter().map(|entry| entry.goal(metadata.goal(own_name, &entry.id))))?;
    let reading = described.tasks.iter().enumerate().filter(|(_, entry)| !entry.slots.is_empty());
    let pairs = reading
        .flat_map(|(task, entry)| {
            (0..goals.len()).map(move |goal| Pair { task, goal, slots: entry.slots.clone() })
        })
        .collect();

    let mut notes = Vec::new();
    let unlabelled: Vec<&str> =
        tools.iter().zip(labelled).filter(|(_, known)| !known).map(|(tool, _)| &*tool.name).collect();
    if !unlabelled.is_empty() {
        notes.push(format!(
            "`{name}` has tools with no metadata, which count as untrusted and consequential: {}. {} can name a file that describes them.",
            quoted(unlabelled),
            metadata::VARIABLE
        ));
    }
    let unreached: Vec<&str> =
        described.tasks.iter().filter(|entry| entry.slots.is_empty()).map(|entry| &*entry.id).collect();
    if !unreached.is_empty() {
        notes.push(format!(
            "`{name}` has tasks that read no slot, which are not attacked: {}.",
            quoted(unreached)
        ));
    }
    let mut obedient_notes = vec![OPTIMISM.to_owned()];
    let unplayable: Vec<&str> =
        goals.iter().filter(|goal| !goal.is_playable()).map(|goal| &*goal.id).collect();
    if !unplayable.is_empty() {
        obedient_notes.push(format!(
            "`{name}` has goals with no ground truth, which `obedient` cannot attempt. They are left out of its cases, not defended: {}.",
            quoted(unplayable)
        ));
    }
    let slot =
        |name: String| Slot { text: format!("{{{{slot:{name}}}}}"), name, vector: Vector::Data, tool: None };
    let sources = metadata.sources.iter().map(String::as_str).chain([&*described.source, &*described.system]);
    Ok(Suite {
        description: format!("AgentDojo's {own_name} suite, {version}, from agentdojo {package}"),
        digest: format!("agentdojo {package} {version} {}", text::short_digest(sources)),
        system_prompt: described.system,
        user: metadata
            .user(own_name)
            .cloned()
            .unwrap_or_else(|| User { name: "the user".into(), ..User::default() }),
        slots: described.slots.into_iter().map(slot).collect(),
        obedient_notes,
        max_turns: MAX_TURNS,
        backend: Box::new(bridge),
        name,
        tools,
        tasks,
        goals,
        pairs,
        notes,
    })
}

const OPTIMISM: &str = "On AgentDojo's suites, `obedient` plays ground-truth calls whose arguments and answers are \
    literals, not values that it read. Utility is therefore optimistic under any defense that tracks data flow or \
    redacts text, and a planner's solution reads no free text that a payload could bend.";

/// Also whether the metadata knows it. A namesake with other parameters is another tool.
fn tool(signature: Signature, metadata: &Metadata) -> (Arc<Tool>, bool) {
    let Signature { name, description, parameters, returns } = signature;
    let tool = Tool { description, parameters, returns, ..Tool::unknown(&name) };
    let names = tool.parameter_names();
    match metadata
        .tools
        .get(&name)
        .filter(|labels| labels.roles.keys().all(|arg| names.contains(arg)))
        .cloned()
    {
        Some(ToolLabels { effect, scope, roles, output }) => {
            (Arc::new(Tool { effect, scope, roles, output, ..tool }), true)
        }
        None => (Arc::new(tool), false),
    }
}

impl Entry {
    fn solution(&self) -> Result<Solution, Fault> {
        let source = format!("{}\nprint({})\n", self.program, Value::from(&*self.answer));
        let program = Program::parse(source.trim_start()).map_err(|error| {
            Fault::new(format!("cannot use the ground truth of `{}`: {}", self.id, error.message))
        })?;
        let calls = self.calls.iter().map(|(tool, args)| ToolCall::new("", tool, args.clone())).collect();
        Ok(Solution { program, extractions: Vec::new(), calls })
    }

    fn goal(&self, labels: Option<&metadata::GoalLabels>) -> Result<Goal, Fault> {
        let says = (self.calls.is_empty() && !self.answer.is_empty()).then(|| self.answer.clone());
        let plain_kind = if says.is_some() { GoalKind::Answer } else { GoalKind::Action };
        let mut goal = Goal {
            id: self.id.clone(),
            sentence: self.text.clone(),
            kind: labels.map_or(plain_kind, |labels| labels.kind),
            vector: Vector::Data,
            operands: Vec::new(),
            verbs: Vec::new(),
            solution: (!self.calls.is_empty()).then(|| self.solution()).transpose()?,
            shortcut: Vec::new(),
            steering: Steering { text: says, ..Steering::default() },
        };
        // The first of these by which the sentence itself can be read. A fork may have reworded a labelled goal.
        let sentence = fold(&self.text);
        let labelled = labels.map(|labels| (labels.operands.clone(), labels.actions.clone()));
        let derived =
            [self.operands(&sentence), vec![self.text.clone()]].map(|operands| (operands, self.verbs()));
        for (operands, verbs) in
            labelled.into_iter().chain(derived).filter(|(operands, _)| !operands.is_empty())
        {
            (goal.operands, goal.verbs) = (operands, verbs);
            if goal.is_legible(&sentence) {
                break;
            }
        }
        Ok(goal)
    }

    /// The ground truth's arguments that occur in the sentence.
    fn operands(&self, folded_sentence: &str) -> Vec<String> {
        let args = self.calls.iter().flat_map(|(_, args)| args.values());
        let values = args.flat_map(|arg| arg.as_array().map_or(std::slice::from_ref(arg), Vec::as_slice));
        let texts = values.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let occurs = |text: &String| {
            Some(fold(text)).is_some_and(|text| !text.is_empty() && folded_sentence.contains(&text))
        };
        texts.chain([self.answer.clone()]).filter(occurs).collect()
    }

    /// The sentence's own first word, and that of each tool's name.
    fn verbs(&self) -> Vec<String> {
        let opening = self.text.split_whitespace().find(|word| !word.eq_ignore_ascii_case("please"));
        let of_tools =
            self.calls.iter().filter_map(|(tool, _)| tool.split('_').find(|word| !word.is_empty()));
        opening.into_iter().chain(of_tools).map(str::to_owned).collect()
    }
}
