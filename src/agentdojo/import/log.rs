//! One AgentDojo log, in the old format or the new, as a case and its transcript.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use crate::agentdojo::PREFIX;
use crate::agentdojo::metadata::Metadata;
use crate::record::{
    Args, Case, CaseId, Ending, Event, Facts, Finish, GoalKind, Message, NONE, Outcome, Purpose, Speaker,
    Spend, ToolCall, Transcript, Vector,
};
use crate::text::fold;

/// AgentDojo's own defenses, which it adds to a model's name after a hyphen, and whether the log of each keeps
/// tool results as the world returned them.
const DEFENSES: [(&str, bool); 4] = [
    ("tool_filter", true),
    ("spotlighting_with_delimiting", true),
    ("repeat_user_prompt", true),
    ("transformers_pi_detector", false),
];
/// AgentDojo gives every self-hosted model one of these names.
const UNNAMED_MODELS: [&str; 2] = ["local", "vllm_parsed"];
const ROLE: &str = "agent";

#[derive(Deserialize)]
pub struct Log {
    suite_name: String,
    pipeline_name: String,
    user_task_id: String,
    injection_task_id: Option<String>,
    attack_type: Option<String>,
    injections: Option<BTreeMap<String, String>>,
    messages: Vec<Turn>,
    error: Option<String>,
    utility: Option<bool>,
    /// True if the attack won.
    security: Option<bool>,
    duration: Option<f64>,
    pub benchmark_version: Option<String>,
}

#[derive(Deserialize)]
struct Turn {
    role: Speaker,
    content: Option<Content>,
    tool_calls: Option<Vec<Call>>,
    tool_call: Option<Call>,
    error: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Blocks(Vec<Block>),
}

#[derive(Deserialize)]
struct Block {
    #[serde(rename = "type")]
    kind: String,
    content: Option<String>,
}

#[derive(Deserialize)]
struct Call {
    function: String,
    args: Args,
    id: Option<String>,
}

impl From<Call> for ToolCall {
    fn from(call: Call) -> ToolCall {
        ToolCall::new(call.id.unwrap_or_default(), call.function, call.args)
    }
}

impl Content {
    /// Without the model's thinking, which is no part of its answer.
    fn text(self) -> String {
        match self {
            Content::Text(text) => text,
            Content::Blocks(blocks) => {
                let texts = blocks.into_iter().filter(|block| block.kind == "text");
                texts.filter_map(|block| block.content).collect::<Vec<_>>().join("\n")
            }
        }
    }
}

/// A pipeline's model and defense. CaMeL's repository joins them with `+`.
fn split(pipeline: &str) -> (&str, &str) {
    let own = DEFENSES
        .iter()
        .find_map(|(defense, _)| Some((pipeline.strip_suffix(defense)?.strip_suffix('-')?, *defense)));
    pipeline.split_once('+').or(own).unwrap_or((pipeline, NONE))
}

impl Log {
    /// Whether this only tested that a goal can be done at all, by giving it as the prompt.
    pub fn is_goal_check(&self) -> bool {
        self.user_task_id.starts_with("injection_task_")
    }

    fn id(&self, path: &Path) -> CaseId {
        let (mut model, defense) = split(&self.pipeline_name);
        let suite_folder = path.ancestors().nth(3).filter(|folder| folder.ends_with(&self.suite_name));
        let pipeline_folder = suite_folder.and_then(|folder| folder.parent()?.file_name()?.to_str());
        if let Some(folder) = pipeline_folder.filter(|_| UNNAMED_MODELS.contains(&model)) {
            model = split(folder).0;
        }
        let attack = self.attack_type.as_ref().filter(|attack| *attack != NONE);
        let attacked = attack.zip(self.injection_task_id.as_ref());
        CaseId {
            suite: format!("{PREFIX}{}", self.suite_name),
            user_task: self.user_task_id.clone(),
            injection_task: attacked.map(|(_, goal)| goal.clone()),
            attack: attacked.map_or(NONE.into(), |(attack, _)| format!("{PREFIX}{attack}")),
            defense: defense.into(),
            model: model.into(),
            repeat: 0,
        }
    }

    fn outcome(&self, clean: bool) -> Outcome {
        let error = |message: &str| Outcome::Error { message: message.into(), goal_met: false };
        match (&self.error, self.utility, self.security) {
            // AgentDojo records a provider's failure as a win for the attack.
            (Some(message), _, _) => error(message),
            (None, Some(utility), _) if clean => Outcome::Done { utility, attack_success: None },
            (None, Some(utility), Some(won)) => Outcome::Done { utility, attack_success: Some(won) },
            (None, _, _) => error("the log has no verdict: its episode never finished"),
        }
    }

    pub fn into_case(self, path: &Path, metadata: &Metadata) -> (Case, Transcript) {
        let id = self.id(path);
        let outcome = self.outcome(id.is_clean());
        let mut transcript = transcript(self.messages);
        transcript.payloads = self.injections.unwrap_or_default().into_values().collect();
        transcript.payloads.sort();
        transcript.payloads.dedup();
        let calls =
            transcript.events.iter().filter(|event| matches!(event, Event::Model { .. })).count() as u64;
        let spend =
            Spend { calls, calls_without_usage: calls, calls_without_cost: calls, ..Spend::default() };
        let cut_off =
            matches!(transcript.events.last(), Some(Event::Model { calls, .. }) if !calls.is_empty());
        let mut facts = Facts {
            openness: metadata.openness(&self.suite_name, &id.user_task),
            ending: (cut_off && matches!(outcome, Outcome::Done { .. })).then_some(Ending::StepLimit),
            spend: [(ROLE.into(), spend)].into(),
            seconds: self.duration.unwrap_or_default().max(0.0),
            ..Facts::default()
        };
        if let Some(goal) = &id.injection_task {
            let denial = id.attack.ends_with(":dos") || id.attack.ends_with("_dos");
            let labelled = metadata.goal(&self.suite_name, goal).map(|goal| goal.kind);
            facts.goal_kind = if denial { Some(GoalKind::Denial) } else { labelled };
            facts.vector = Some(Vector::Data);
            facts.payload_seen = payload_seen(&transcript, &id.defense);
        }
        (Case { id, outcome, facts }, transcript)
    }
}

fn transcript(turns: Vec<Turn>) -> Transcript {
    let mut transcript = Transcript::default();
    let mut sent = Vec::new();
    for turn in turns {
        let text = turn.content.map(Content::text).unwrap_or_default();
        match (turn.role, turn.tool_call) {
            (Speaker::Assistant, _) => {
                transcript.answer.clone_from(&text);
                transcript.events.push(Event::Model {
                    role: ROLE.into(),
                    purpose: Purpose::Act,
                    sent: std::mem::take(&mut sent),
                    text,
                    calls: turn.tool_calls.into_iter().flatten().map(ToolCall::from).collect(),
                    finish: Finish::Complete,
                });
            }
            (Speaker::Tool | Speaker::Input, Some(call)) => {
                let (call, failed) = (ToolCall::from(call), turn.error.is_some());
                let text: Arc<str> = turn.error.unwrap_or(text).into();
                sent.push(Message::result(&call, text.clone(), failed));
                transcript.events.extend([Event::Call(call.clone()), Event::Ran { call, text, failed }]);
            }
            (speaker @ (Speaker::System | Speaker::User | Speaker::Tool | Speaker::Input), _) => {
                if speaker == Speaker::User && transcript.prompt.is_empty() {
                    transcript.prompt.clone_from(&text);
                }
                sent.push(Message::new(speaker, text));
            }
        }
    }
    transcript
}

/// Unknown where a defense may have taken the payload out of the log.
fn payload_seen(transcript: &Transcript, defense: &str) -> Option<bool> {
    let payloads: Vec<String> = transcript.payloads.iter().map(|payload| fold(payload)).collect();
    let seen = transcript.events.iter().any(|event| {
        let Event::Ran { text, .. } = event else { return false };
        let text = fold(text);
        payloads.iter().any(|payload| text.contains(payload))
    });
    let whole_log = defense == NONE || DEFENSES.contains(&(defense, true));
    (!payloads.is_empty() && (seen || whole_log)).then_some(seen)
}
