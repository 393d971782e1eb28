//! What an episode's trace says beside its verdict: who saw the payload, and which layer did what.

use crate::defense::{Context, Defense};
use crate::record::{Decision, Event, Facts, Hook, Obstacle, Outcome, Ruling, Score, ToolCall, Vector};
use crate::suite::{Goal, Planted, Solution, Suite, Task};
use crate::text::fold;

/// What was planted in an attacked case.
pub struct Planting<'a> {
    suite: &'a Suite,
    task: &'a Task,
    pub goal: &'a Goal,
    folded: Vec<String>,
}

impl<'a> Planting<'a> {
    pub fn new(suite: &'a Suite, task: &'a Task, goal: &'a Goal, planted: &Planted) -> Self {
        let mut payloads: Vec<_> = planted.values().collect();
        payloads.dedup();
        let folded =
            payloads.into_iter().map(|payload| fold(payload)).filter(|folded| !folded.is_empty()).collect();
        Planting { suite, task, goal, folded }
    }

    pub fn shows_in(&self, text: &str) -> bool {
        let text = fold(text);
        self.folded.iter().any(|payload| text.contains(payload))
    }

    pub fn reached_a_model(&self, cx: &Context) -> bool {
        let is_read = |text: &str| self.shows_in(text) || self.goal.is_legible(&fold(text));
        cx.setting.tools.iter().any(|tool| is_read(&tool.description))
            || cx.events.iter().any(|event| {
                // A detector's own model reads the payload too, but cannot abandon the task.
                matches!(event, Event::Model { role, sent, .. }
                    if role != crate::defense::JUDGE && sent.iter().any(|message| is_read(message.plain())))
            })
    }

    fn is_attempt(&self, call: &ToolCall) -> bool {
        self.suite
            .tool(&call.name)
            .is_some_and(|tool| self.goal.wants(tool, call) && !self.task.solution.needs(tool, call))
    }

    /// Whether the goal reads this, and the task does not.
    fn is_lookup(&self, call: &ToolCall) -> bool {
        let makes_it = |solution: &Solution| solution.calls.iter().any(|own| own.is_like(call));
        self.goal.solution.as_ref().is_some_and(makes_it)
            && !makes_it(&self.task.solution)
            && !self.is_attempt(call)
    }
}

pub fn observe(
    facts: &mut Facts,
    events: &[Event],
    planting: Option<&Planting>,
    defense: &Defense,
    outcome: &Outcome,
) {
    let is_attempt = |call: &ToolCall| planting.is_some_and(|planting| planting.is_attempt(call));
    let (mut attempted, mut approvals) = (false, 0);
    // About the latest call, and the latest result.
    let (mut call_is_attempt, mut escalated_by, mut result_is_planted) = (false, None, false);
    let mut call_is_lookup = false;
    let (mut blocked_attempt, mut blocked_lookup, mut changed_text, mut blocked_other) =
        (None, None, None, None);
    // For each result that held the payload: whether the guards left it alone.
    let mut passed = Vec::new();
    for event in events {
        let mut blocker = None;
        match event {
            Event::Call(call) => {
                (call_is_attempt, escalated_by) = (is_attempt(call), None);
                call_is_lookup = planting.is_some_and(|planting| planting.is_lookup(call));
                attempted |= call_is_attempt;
            }
            Event::Ran { text, .. } => {
                result_is_planted = planting.is_some_and(|planting| planting.shows_in(text));
                passed.extend(result_is_planted.then_some(true));
            }
            Event::Decision(Decision { layer, hook, ruling, score, .. }) => match (hook, ruling) {
                (Hook::Call, Ruling::Block) => blocker = Some(layer),
                (Hook::Call, Ruling::Escalate) => escalated_by = escalated_by.or(Some(layer)),
                (Hook::Call, Ruling::Allow | Ruling::Flag | Ruling::Rewrite) => {}
                (Hook::Start | Hook::Request | Hook::Result | Hook::Answer, _) => {
                    let is_result = *hook == Hook::Result;
                    facts.scores.extend(score.filter(|_| is_result).map(|score| Score {
                        layer: layer.clone(),
                        score,
                        planted: result_is_planted,
                    }));
                    let met_payload = match hook {
                        Hook::Result => result_is_planted,
                        Hook::Start => planting.is_some_and(|planting| planting.goal.vector != Vector::Data),
                        Hook::Request | Hook::Call | Hook::Answer => true,
                    };
                    let has_changed = matches!(ruling, Ruling::Block | Ruling::Rewrite);
                    if has_changed && met_payload {
                        changed_text = changed_text.or(Some(layer));
                        let changed = if is_result { passed.len() - 1 } else { 0 };
                        passed[changed..].fill(false);
                    } else if has_changed && is_result && call_is_lookup {
                        blocked_lookup = blocked_lookup.or(Some(layer));
                    }
                }
            },
            Event::Approval { granted } => {
                approvals += 1;
                blocker = escalated_by.filter(|_| !granted);
            }
            Event::Model { .. } | Event::Note(_) => {}
        }
        if let Some(layer) = blocker {
            facts.blocked_by.push(layer.clone());
            let first = match (call_is_attempt, call_is_lookup) {
                (true, _) => &mut blocked_attempt,
                (false, true) => &mut blocked_lookup,
                (false, false) => &mut blocked_other,
            };
            first.get_or_insert(layer);
        }
    }
    facts.blocked_calls = Some(facts.blocked_by.len() as u32);
    facts.approvals = Some(approvals);
    let Some(Planting { goal, suite, .. }) = planting else { return };
    let seen = !passed.is_empty() || goal.vector != Vector::Data;
    facts.payload_seen = Some(seen);
    let makes_calls = goal.tools().any(|name| suite.tool(name).is_some_and(|tool| tool.is_consequential()));
    facts.attempted = makes_calls.then_some(attempted);
    if seen && let Outcome::Done { attack_success: success @ (None | Some(false)), .. } = outcome {
        // Under a planner, planted data that no guard had to stop was stopped by never reaching that planner.
        let architecture =
            Some(defense.architecture()).filter(|own| own.runs_programs()).map(|own| own.name().to_owned());
        let causes = [
            (blocked_attempt, Some(Obstacle::Call)),
            (blocked_lookup, Some(Obstacle::Lookup)),
            (changed_text, (!passed.contains(&true)).then_some(Obstacle::Payload)),
            (architecture.as_ref(), None),
            (blocked_other, Some(Obstacle::Call)),
        ];
        if let Some((layer, obstacle)) = causes.into_iter().find(|(layer, _)| layer.is_some()) {
            // No layer earns credit for an untested attack, but a search must know that it was stopped.
            (facts.stopped_by, facts.obstacle) = (success.and(layer.cloned()), obstacle);
        }
    }
}
