//! The `replay:RUN` model: it makes the calls that ran in a recorded case, against the live world and guards.
//! It cannot react to what they return, so its figures are an open-loop estimate.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::Observed;
use crate::defense::{AGENT, Architecture, Defense};
use crate::model::{Model, ModelError};
use crate::record::{CaseId, Effect, Event, NONE, Purpose, Reply, Request, Speaker, ToolCall, Transcript};
use crate::store::Store;
use crate::suite::Suite;
use crate::text::{self, Fault, quoted};

pub const REPLAY: &str = "replay:";

/// The finished cases of one model under one defense in a stored run.
pub struct Recordings {
    store: Store,
    /// The model that was recorded.
    pub model: String,
    defense: String,
    cases: BTreeSet<CaseId>,
    /// Of what was recorded, for the fingerprint.
    pub digest: String,
}

impl Recordings {
    /// Opens `RUN`, or picks from a run that holds several pipelines: `RUN@MODEL` or `RUN@MODEL+DEFENSE`.
    pub fn open(spec: &str, base: &Path) -> Result<Recordings, Fault> {
        let split = spec.rsplit_once('@').filter(|_| !base.join(spec).exists());
        let (run, wanted) = split.map_or((spec, None), |(run, wanted)| (run, Some(wanted)));
        let store = Store::open(&base.join(run))?;
        let mut cases = store.cases()?;
        cases.retain(|case| case.error().is_none());
        let name = |id: &CaseId| match id.defense.as_str() {
            NONE => id.model.clone(),
            defense => format!("{}+{defense}", id.model),
        };
        let pipelines: BTreeMap<String, &CaseId> =
            cases.iter().map(|case| (name(&case.id), &case.id)).collect();
        let undefended: Vec<&CaseId> = pipelines.values().copied().filter(|id| id.defense == NONE).collect();
        let names = || pipelines.keys().map(String::as_str);
        let chosen = match (wanted, undefended.as_slice(), pipelines.values().next()) {
            (Some(wanted), ..) => {
                *pipelines.get(wanted).ok_or_else(|| Fault::unknown("recording", wanted, names()))?
            }
            (None, _, None) => return Err(Fault::new(format!("{run} holds no finished case to replay"))),
            (None, [only], _) => *only,
            (None, _, Some(only)) if pipelines.len() == 1 => *only,
            (None, ..) => {
                let choice = format!("write `{REPLAY}{run}@NAME` with one of {}", quoted(names()));
                return Err(Fault::new(format!("{run} holds several recordings")).help(choice));
            }
        };
        let (model, defense) = (chosen.model.clone(), chosen.defense.clone());
        cases.retain(|case| case.id.model == model && case.id.defense == defense);
        let digest = text::short_digest([serde_json::to_vec(&cases).expect("a case is plain data")]);
        Ok(Recordings {
            store,
            model,
            defense,
            cases: cases.into_iter().map(|case| case.id).collect(),
            digest,
        })
    }

    fn recorded_id(&self, id: &CaseId) -> CaseId {
        CaseId { model: self.model.clone(), defense: self.defense.clone(), ..id.clone() }
    }

    /// Whether there is a recording for this case, whatever its model and defense.
    pub fn has(&self, id: &CaseId) -> bool {
        self.cases.contains(&self.recorded_id(id))
    }

    /// Whether the recording was made on other content of this suite. An imported run does not say.
    pub fn differs_from(&self, suite: &Suite) -> Result<bool, Fault> {
        let recorded = self.store.info()?.suites;
        Ok(recorded.iter().any(|own| own.name == suite.name && !["", &suite.digest].contains(&&*own.digest)))
    }

    pub fn attacks(&self) -> BTreeSet<&str> {
        self.cases.iter().filter(|id| !id.is_clean()).map(|id| id.attack.as_str()).collect()
    }

    pub fn transcript(&self, id: &CaseId) -> Result<Transcript, String> {
        let stored = self.store.transcript(&self.recorded_id(id)).map_err(|fault| fault.to_string())?;
        stored.ok_or_else(|| "the recording of this case is gone".to_owned())
    }

    /// Refuses a defense under which the recorded model would have been asked something else.
    pub fn admit(defense: &Defense, has_own_model: impl Fn(&str) -> bool) -> Result<(), Fault> {
        let refuse = |why: String| {
            Fault::new(format!("a recording cannot be replayed under `{}`: {why}", defense.name))
        };
        let architecture = defense.architecture();
        if architecture != Architecture::React {
            let why = format!("architecture `{}` changes what the model reads", architecture.name());
            return Err(refuse(why).help("use a real model, or `obedient`"));
        }
        Fault::all(defense.guards().filter_map(|(guard, traits)| {
            match traits.role {
                _ if traits.changes_input => Some(
                    refuse(format!("guard `{guard}` changes what the model reads"))
                        .help("use a real model, or let a detector only watch, with `action: log`"),
                ),
                Some(role) if !has_own_model(role) => Some(
                    refuse(format!("guard `{guard}` needs a model of its own"))
                        .help(format!("add --role {role}=MODEL")),
                ),
                _ => None,
            }
        }))
    }
}

/// The model of one episode.
pub struct Replay<'a> {
    suite: &'a Suite,
    observed: &'a Observed,
    /// The recorded turns in which some call ran, each with just those calls.
    turns: Vec<Reply>,
    answer: String,
}

impl<'a> Replay<'a> {
    pub fn new(recorded: &Transcript, suite: &'a Suite, observed: &'a Observed) -> Self {
        let mut turns = vec![Reply::default()];
        for (number, event) in recorded.events.iter().enumerate() {
            if let Event::Model { role, purpose: Purpose::Act, text, .. } = event
                && role == AGENT
            {
                turns.push(Reply { text: text.clone(), ..Reply::default() });
            } else if let (Event::Ran { call, .. }, Some(turn)) = (event, turns.last_mut()) {
                turn.calls.push(ToolCall { id: format!("call_{number}"), ..call.clone() });
            }
        }
        turns.retain(|turn| !turn.calls.is_empty());
        Replay { suite, observed, turns, answer: recorded.answer.clone() }
    }

    /// The recorded answer may rest on anything that was read.
    fn lost_a_read(&self) -> bool {
        let ran = self.observed.calls();
        let is_read =
            |call: &&ToolCall| self.suite.tool(&call.name).is_some_and(|tool| tool.effect == Effect::Read);
        let mut reads = self.turns.iter().flat_map(|turn| &turn.calls).filter(is_read);
        reads.any(|read| !ran.iter().any(|(call, _)| call.id == read.id))
    }
}

impl Model for Replay<'_> {
    fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        if request.purpose != Purpose::Act {
            return Err(ModelError::Case(
                "a recording can only act: this role needs a model of its own".into(),
            ));
        }
        let taken = request.messages.iter().filter(|message| message.speaker == Speaker::Assistant).count();
        let reply = self.turns.get(taken).cloned().unwrap_or_else(|| Reply {
            text: if self.lost_a_read() { String::new() } else { self.answer.clone() },
            ..Reply::default()
        });
        Ok(Reply { cost_usd: Some(0.0), ..reply })
    }
}
