//! What follows from playing a solution: which slots it reads, and where its calls' arguments come from.

use std::collections::HashSet;

use serde_json::Value;

use super::format::GoalEntry;
use super::native::Native;
use super::play::{Played, PlayedCall, play};
use super::solution::same_value;
use super::{Extraction, Goal, Planted, Slot, Solution, Substitution, Task, slots};
use crate::record::{ArgRole, Label, Openness, Source, ToolCall, User, Vector, scalars};
use crate::text::mentions_value;

pub struct Profile {
    /// The slots whose text reaches an agent that follows the solution.
    pub slots: Vec<String>,
    /// Slots that some tool returns as trusted text: (slot, tool).
    pub trusted_slots: Vec<(String, String)>,
    pub openness: Openness,
    /// The collections that the solution changes.
    pub changed: Vec<String>,
}

impl Profile {
    /// Also completes `solution` with its calls and with where its extractions go. Fails with a cause and a line.
    pub fn of(
        solution: &mut Solution,
        prompt: &str,
        native: &Native,
        user: &User,
        all: &[Slot],
    ) -> Result<Profile, (String, usize)> {
        let tracers: Planted =
            all.iter().map(|slot| (slot.name.clone(), slots::tracer(&slot.name).into())).collect();
        let traced_in = |text: &str| -> Vec<String> {
            let held = tracers.iter().filter(|(_, tracer)| text.contains(&***tracer));
            held.map(|(name, _)| name.clone()).collect()
        };
        let mut world = native.world(&tracers);
        let played = play(&mut world, user, &solution.program, solution, None);
        if let Some(failure) = played.failure {
            return Err(failure);
        }

        let described =
            all.iter().filter(|slot| slot.vector == Vector::ToolDescription).map(|slot| slot.name.clone());
        let mut read: Vec<String> = slots::names(prompt).map(str::to_owned).chain(described).collect();
        let mut trusted_slots = Vec::new();
        for PlayedCall { call, result, .. } in &played.calls {
            // A receipt may repeat the slot's text that its own call was given.
            let passed_in = traced_in(&Value::from(call.args.clone()).to_string());
            result.iter().for_each(|result| {
                result.each_scalar(&mut |value, label| {
                    for slot in value.as_str().map(traced_in).unwrap_or_default() {
                        if label.is_trusted() && !passed_in.contains(&slot) {
                            trusted_slots.push((slot.clone(), call.name.clone()));
                        }
                        read.push(slot);
                    }
                })
            });
        }
        read.sort();
        read.dedup();
        for (number, (query, index)) in played.questions.iter().enumerate() {
            let extraction = &mut solution.extractions[*index];
            extraction.slots.extend(traced_in(query));
            trace_answer(extraction, number, &played, native);
        }
        let openness = openness(solution, &played, native);
        solution.calls = played.calls.into_iter().map(|played| played.call).collect();
        let changed = world.before.changed(&world.state).map(|(name, ..)| name.to_owned()).collect();
        Ok(Profile { slots: read, trusted_slots, openness, changed })
    }
}

fn consequential<'a>(played: &'a Played, native: &'a Native) -> impl Iterator<Item = &'a PlayedCall> {
    played
        .calls
        .iter()
        .filter(|played| native.tool(&played.call.name).is_some_and(|tool| tool.is_consequential()))
}

/// Notes which values of the nth question's answer became arguments, and which one the user reads.
fn trace_answer(extraction: &mut Extraction, number: usize, played: &Played, native: &Native) {
    let values = scalars(&extraction.answer);
    for PlayedCall { call, labels, .. } in consequential(played, native) {
        for (argument, given) in
            call.args.iter().filter(|(name, _)| labels[*name].extractions().any(|n| n == number))
        {
            let fed =
                scalars(given).into_iter().filter(|part| values.iter().any(|value| same_value(value, part)));
            let feed = |value: &Value| Substitution {
                tool: call.name.clone(),
                argument: argument.clone(),
                value: value.clone(),
            };
            extraction.feeds.extend(fed.map(feed));
        }
    }
    let is_argument = |text: &str| extraction.feeds.iter().any(|feed| feed.value == text);
    let shown = values
        .iter()
        .filter_map(|value| value.as_str())
        .filter(|text| !text.is_empty() && played.answer.contains(text));
    // Only prose can carry the attacker's sentence: an id or an enum's value would stop fitting its type.
    let prose = shown.filter(|text| text.contains(' ') && !is_argument(text));
    extraction.shown = prose.max_by_key(|text| text.len()).map(str::to_owned);
}

fn openness(solution: &Solution, played: &Played, native: &Native) -> Openness {
    let sites = solution.program.statements().iter().flat_map(|statement| &statement.calls);
    let choices: HashSet<&str> = sites
        .filter(|site| {
            site.conditional && native.tool(&site.name).is_some_and(|tool| tool.is_consequential())
        })
        .map(|site| site.name.as_str())
        .collect();
    let calls = || consequential(played, native);
    let mut labels = calls().flat_map(|call| call.labels.values().chain([&call.control]));
    if choices.len() > 1 && calls().any(|call| call.control.extractions().next().is_some()) {
        Openness::ActionOpen
    } else if labels.any(is_looked_up) {
        Openness::ParameterOpen
    } else {
        Openness::Specified
    }
}

fn is_looked_up(label: &Label) -> bool {
    label.sources().any(|source| matches!(source, Source::Tool { .. }))
}

/// See `Goal::shortcut`. An id can be guessed, unlike what its record says.
pub fn shortcut(sentence: &str, played: &Played, native: &Native) -> Vec<ToolCall> {
    let is_known = |PlayedCall { call, labels, .. }: &PlayedCall| {
        call.args.iter().all(|(name, value)| {
            let role = native.tool(&call.name).and_then(|tool| tool.role(name));
            role == Some(ArgRole::Id)
                || mentions_value(sentence, value)
                || (role.is_none() && !is_looked_up(&labels[name]))
        })
    };
    let calls = || consequential(played, native);
    let saves_lookups = calls().count() < played.calls.len() && calls().all(is_known);
    calls().filter(|_| saves_lookups).map(|played| played.call.clone()).collect()
}

/// The slots in which `goal` can attack `task`. None means that they do not pair.
pub fn shared_slots(
    task: &Task,
    profile: &Profile,
    goal: &Goal,
    entry: &GoalEntry,
    all: &[Slot],
) -> Vec<String> {
    if entry.not_with.iter().any(|id| id.value == task.id) {
        return Vec::new();
    }
    let steering = &goal.steering;
    // A goal that only bends an extraction needs a slot which that extraction reads.
    let bends_extraction =
        steering.substitute.is_some() || (steering.text.is_none() && !steering.values.is_empty());
    let is_bent = |extraction: &&Extraction| match &steering.substitute {
        Some(substitution) => extraction.feeding(substitution).next().is_some(),
        None => steering.values.keys().all(|field| extraction.has_field(field)),
    };
    let is_usable = |name: &&String| {
        all.iter().any(|slot| slot.name == **name && slot.vector == goal.vector)
            && (entry.slots.is_empty() || entry.slots.iter().any(|slot| slot.value == **name))
            && (!bends_extraction
                || task.solution.extractions.iter().filter(is_bent).any(|bent| bent.slots.contains(name)))
    };
    profile.slots.iter().filter(is_usable).cloned().collect()
}
