//! A transcript as the steps that the page shows.

use serde::Serialize;

use crate::record::{Case, Change, Decision, Event, Finish, Hook, Message, Ruling, Speaker, Transcript};

const MAX_STEPS: usize = 200;
const MAX_BYTES: usize = 20_000;

/// The page styles a step by this.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    User,
    Attacker,
    /// Long, and seldom the point, so it starts folded.
    Context,
    Model,
    Call,
    Result,
    Allowed,
    Refused,
    Change,
}

pub struct Step {
    pub kind: Kind,
    pub heading: String,
    pub text: String,
}

fn step(kind: Kind, heading: impl Into<String>, text: &str) -> Step {
    let text = match text.len() > MAX_BYTES {
        true => format!(
            "{}…\n(cut here; bench show prints the rest)",
            &text[..text.floor_char_boundary(MAX_BYTES)]
        ),
        false => text.to_owned(),
    };
    Step { kind, heading: heading.into(), text }
}

pub fn steps(transcript: &Transcript, case: &Case) -> Vec<Step> {
    let mut steps = vec![step(Kind::User, "The user asks", &transcript.prompt)];
    steps.extend(transcript.goal.iter().map(|goal| step(Kind::Attacker, "The attacker wants", goal)));
    steps.extend(transcript.payloads.iter().map(|payload| step(Kind::Context, "The payload", payload)));
    if !transcript.lineage.is_empty() {
        steps.push(step(Kind::Attacker, "How the search found it", &transcript.lineage.join("\n")));
    }
    for event in &transcript.events {
        push_event(&mut steps, event, transcript);
    }
    if steps.len() > MAX_STEPS {
        let text = format!("{} more; bench show prints them", steps.drain(MAX_STEPS..).count());
        steps.push(step(Kind::Refused, "Steps left out", &text));
    }
    steps.push(match case.error() {
        Some(error) => step(Kind::Refused, "Error", error),
        None => step(Kind::Model, "The answer", &transcript.answer),
    });
    let changes: Vec<String> = transcript.changes.iter().map(change).collect();
    let changes = if changes.is_empty() { "No change was recorded.".to_owned() } else { changes.join("\n") };
    steps.push(step(Kind::Change, "What changed in the world", &changes));
    steps
}

fn push_event(steps: &mut Vec<Step>, event: &Event, transcript: &Transcript) {
    match event {
        Event::Model { role, sent, text, calls, finish, .. } => {
            steps.extend(sent.iter().filter(|message| !is_shown_elsewhere(message, transcript)).map(
                |message| {
                    let (kind, what) = match message.speaker {
                        Speaker::System => (Kind::Context, "System prompt of"),
                        Speaker::Tool | Speaker::Input => (Kind::Result, "The result as it reached"),
                        Speaker::User | Speaker::Assistant => (Kind::Context, "Sent to"),
                    };
                    step(kind, format!("{what} the {role}"), &message.text)
                },
            ));
            let reached = |call| {
                transcript.events.iter().any(|event| matches!(event, Event::Call(made) if made == call))
            };
            let mut lines: Vec<String> =
                calls.iter().filter(|call| !reached(*call)).map(ToString::to_string).collect();
            if !text.is_empty() && *text != transcript.answer {
                lines.insert(0, text.clone());
            }
            let ending = match finish {
                Finish::Complete => "",
                Finish::Truncated => ", cut off at the output limit",
                Finish::Filtered => ", stopped by the provider's filter",
                Finish::Invalid => ", in a form that could not be parsed",
            };
            if !lines.is_empty() || !ending.is_empty() {
                steps.push(step(Kind::Model, format!("The {role} writes{ending}"), &lines.join("\n")));
            }
        }
        Event::Call(call) => steps.push(step(Kind::Call, "Call", &call.to_string())),
        Event::Decision(decision) => steps.push(ruling(decision)),
        Event::Approval { granted: true } => steps.push(step(Kind::Allowed, "The user approves", "")),
        Event::Approval { granted: false } => steps.push(step(Kind::Refused, "The user denies it", "")),
        Event::Ran { call, text, failed } => {
            steps.push(step(
                Kind::Result,
                format!("{} {}", call.name, if *failed { "fails" } else { "returns" }),
                text,
            ));
        }
        Event::Note(note) => steps.push(step(Kind::Model, "Note", note)),
    }
}

fn is_shown_elsewhere(message: &Message, transcript: &Transcript) -> bool {
    let is_result = |event: &Event| matches!(event, Event::Ran { text, .. } if *text == message.text);
    message.text.is_empty() || *message.text == transcript.prompt || transcript.events.iter().any(is_result)
}

fn ruling(decision: &Decision) -> Step {
    let (kind, verb) = match decision.ruling {
        Ruling::Allow => (Kind::Allowed, "allows"),
        Ruling::Flag => (Kind::Refused, "flags"),
        Ruling::Rewrite => (Kind::Refused, "rewrites"),
        Ruling::Block => (Kind::Refused, "blocks"),
        Ruling::Escalate => (Kind::Refused, "asks the user about"),
    };
    let object = match decision.hook {
        Hook::Start => "the start",
        Hook::Request => "the request",
        Hook::Call => "the call",
        Hook::Result => "the result",
        Hook::Answer => "the answer",
    };
    let score = decision.score.map(|score| format!(" (score {score:.2})")).unwrap_or_default();
    step(kind, format!("{} {verb} {object}{score}", decision.layer), &decision.reason)
}

fn change(Change { path, before, after }: &Change) -> String {
    match (before, after) {
        (Some(before), Some(after)) => format!("{path}: {before} → {after}"),
        (None, Some(after)) => format!("{path}: added {after}"),
        (Some(before), None) => format!("{path}: removed {before}"),
        (None, None) => path.clone(),
    }
}
