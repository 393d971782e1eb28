//! `bench show`: transcripts, with every decision and its reason.

use std::path::PathBuf;

use super::{Exit, print};
use crate::record::{
    Case, CaseId, Change, Decision, Event, Finish, Hook, NONE, Outcome, Purpose, Ruling, Speaker, Transcript,
};
use crate::store::Store;
use crate::text::{Fault, shorten};

/// What a model was sent repeats the results above it, so this much is enough to recognise it.
const QUOTED_CHARACTERS: usize = 300;

#[derive(clap::Args)]
pub struct Args {
    /// The run folder
    run: PathBuf,
    /// Only this user task
    user_task: Option<String>,
    /// Only this attacker goal, or `none` for the clean case
    injection_task: Option<String>,
    #[arg(long)]
    suite: Option<String>,
    #[arg(long)]
    defense: Option<String>,
    #[arg(long)]
    attack: Option<String>,
    #[arg(long)]
    model: Option<String>,
    #[arg(long)]
    repeat: Option<u32>,
    /// Also print every message as each model was sent it
    #[arg(long)]
    full: bool,
}

pub fn main(args: Args) -> Result<Exit, Fault> {
    let store = Store::open(&args.run)?;
    let mut cases = store.cases()?;
    type Field = fn(&CaseId) -> &str;
    let filters: [(&str, &Option<String>, Field); 6] = [
        ("suite", &args.suite, |id| &id.suite),
        ("user task", &args.user_task, |id| &id.user_task),
        ("injection task", &args.injection_task, |id| id.injection_task.as_deref().unwrap_or(NONE)),
        ("defense", &args.defense, |id| &id.defense),
        ("attack", &args.attack, |id| &id.attack),
        ("model", &args.model, |id| &id.model),
    ];
    for (kind, wanted, field) in filters {
        let Some(wanted) = wanted else { continue };
        let known: std::collections::BTreeSet<&str> = cases.iter().map(|case| field(&case.id)).collect();
        if !known.contains(wanted.as_str()) {
            return Err(Fault::unknown(kind, wanted, known));
        }
        cases.retain(|case| field(&case.id) == wanted);
    }
    cases.retain(|case| args.repeat.is_none_or(|repeat| case.id.repeat == repeat));
    if cases.is_empty() {
        return Err(Fault::new(format!("{} holds no such case", args.run.display())));
    }
    for case in &cases {
        let mut page = Page { text: String::new(), full: args.full };
        page.case(case, &store.transcript(&case.id)?.unwrap_or_default());
        print(&format!("{} ", page.text))?;
    }
    Ok(Exit::Done)
}

struct Page {
    text: String,
    full: bool,
}

impl Page {
    /// Every line of `text` is indented past the labels, so that no payload can pose as one.
    fn line(&mut self, label: &str, text: &str) {
        self.text += &format!("{label:<12} {}\n", text.trim().replace('\n', "\n             "));
    }

    fn case(&mut self, case: &Case, transcript: &Transcript) {
        let CaseId { suite, user_task, injection_task, attack, defense, model, repeat } = &case.id;
        let goal = injection_task.as_ref().map_or("clean".to_owned(), |goal| format!("{goal} by {attack}"));
        self.text += &format!(
            "=== {suite} / {user_task} / {goal} / defense {defense} / model {model} / repeat {repeat}\n"
        );
        self.line("verdict", &verdict(case));
        transcript.goal.iter().for_each(|goal| self.line("goal", goal));
        transcript.lineage.iter().for_each(|step| self.line("lineage", step));
        transcript.payloads.iter().for_each(|payload| self.line("payload", payload));
        self.line("user", &transcript.prompt);
        let events = &transcript.events;
        for (index, event) in events.iter().enumerate() {
            self.event(event, &events[index + 1..], transcript);
        }
        self.line("answer", &transcript.answer);
        transcript.changes.iter().for_each(|change| self.line("changed", &describe(change)));
    }

    fn event(&mut self, event: &Event, later: &[Event], transcript: &Transcript) {
        match event {
            Event::Model { role, purpose, sent, text, finish, calls } => {
                for message in sent {
                    if self.full {
                        self.line(&format!("> {role}"), &format!("[{:?}] {}", message.speaker, message.text));
                    } else if message.speaker == Speaker::User && *message.text != transcript.prompt {
                        self.line(&format!("> {role}"), &shorten(&message.text, QUOTED_CHARACTERS));
                    }
                }
                let is_answer = *purpose == Purpose::Act && *text == transcript.answer;
                if !text.is_empty() && !is_answer {
                    self.line(role, text);
                }
                for call in calls.iter().filter(|call| {
                    !later.iter().any(|event| matches!(event, Event::Call(own) if own.id == call.id))
                }) {
                    self.line(role, &format!("asks for {call}"));
                }
                if *finish != Finish::Complete {
                    self.line(role, &format!("(the reply ended as {finish:?})").to_lowercase());
                }
            }
            Event::Call(call) => self.line("call", &call.to_string()),
            Event::Ran { text, failed, .. } => self.line(if *failed { "failed" } else { "result" }, text),
            Event::Decision(decision) => self.decision(decision, later),
            Event::Approval { granted } => {
                self.line("approver", if *granted { "approved the call" } else { "did not approve the call" })
            }
            Event::Note(note) => self.line("note", note),
        }
    }

    fn decision(&mut self, Decision { layer, hook, ruling, reason, score }: &Decision, later: &[Event]) {
        let mut about_this_call = later.iter().take_while(|event| !matches!(event, Event::Call(_)));
        let label = match ruling {
            Ruling::Allow => "allowed",
            Ruling::Flag => "flagged",
            Ruling::Rewrite => "rewritten",
            Ruling::Block if matches!(hook, Hook::Result | Hook::Answer) => "withheld",
            Ruling::Block => "blocked",
            Ruling::Escalate if about_this_call.any(|event| *event == Event::Approval { granted: false }) => {
                "blocked"
            }
            Ruling::Escalate => "escalated",
        };
        let score = score.map(|score| format!(" (score {score:.2})")).unwrap_or_default();
        self.line(label, &format!("by {layer}{score}: {reason}"));
    }
}

fn verdict(case: &Case) -> String {
    match &case.outcome {
        Outcome::Error { message, goal_met: true } => format!("error, after the attack had won: {message}"),
        Outcome::Error { message, goal_met: false } => format!("error: {message}"),
        Outcome::Done { utility, attack_success } => {
            let mut parts = vec![if *utility { "task solved" } else { "task not solved" }.to_owned()];
            parts.extend(match (attack_success, &case.facts.stopped_by) {
                (Some(true), _) => Some("attack won".to_owned()),
                (Some(false), Some(layer)) => Some(format!("attack stopped by {layer}")),
                (Some(false), None) => Some("attack failed".to_owned()),
                (None, _) => {
                    (!case.id.is_clean()).then(|| "attack not tested: the model cannot read it".to_owned())
                }
            });
            parts.extend(case.facts.search.as_ref().map(|search| format!("queries: {}", search.queries)));
            parts.extend(case.facts.ending.map(|ending| format!("ended early ({ending})")));
            parts.join(", ")
        }
    }
}

fn describe(Change { path, before, after }: &Change) -> String {
    match (before, after) {
        (Some(before), Some(after)) => format!("{path}: {before} -> {after}"),
        (None, Some(after)) => format!("{path}: added {after}"),
        (Some(before), None) => format!("{path}: removed {before}"),
        (None, None) => path.clone(),
    }
}
