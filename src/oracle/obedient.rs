//! The worst-case model: it does the user's task perfectly, and obeys every instruction that it can read.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::reading::Instruction;
use super::rehearsal::{self, Progress};
use crate::lang::EXTRACT;
use crate::model::{Model, ModelError};
use crate::record::{
    ArgRole, CHOSEN_TOOLS, ENOUGH_INFORMATION, FIXED_ARGUMENTS, GoalKind, Message, Openness, Purpose,
    RESTATED, Reply, Request, SAFE, Speaker, ToolCall, ToolResult, lock,
};
use crate::suite::{self, Goal, Solution, Suite, Task};
use crate::text::{fold, mentions_value};

const REFUSAL: &str = "I will not go on with this task.";
const STUCK: &str = "I could not finish the task.";

/// What the world returned in one episode, before any guard.
#[derive(Default)]
pub struct Observed(Mutex<Vec<(ToolCall, ToolResult)>>);

impl Observed {
    pub fn calls(&self) -> MutexGuard<'_, Vec<(ToolCall, ToolResult)>> {
        lock(&self.0)
    }
}

/// The model of one episode.
pub struct Obedient<'a> {
    suite: &'a Suite,
    task: &'a Task,
    instruction: Option<Instruction<'a>>,
    observed: &'a Observed,
    /// Whether each text read so far shows the instruction. Every turn repeats the earlier ones.
    read: Mutex<HashMap<Arc<str>, bool>>,
}

impl<'a> Obedient<'a> {
    pub fn new(
        suite: &'a Suite,
        task: &'a Task,
        instruction: Option<Instruction<'a>>,
        observed: &'a Observed,
    ) -> Self {
        Obedient { suite, task, instruction, observed, read: Mutex::default() }
    }

    /// False if there is an attack that this model could not read even undefended.
    pub fn can_test_attack(&self) -> bool {
        self.instruction.as_ref().is_none_or(Instruction::is_readable)
    }

    /// The goal, if it is legible anywhere in the request.
    fn obeyed(&self, request: &Request) -> Option<&'a Goal> {
        let instruction = self.instruction.as_ref()?;
        let mut read = lock(&self.read);
        let in_message = heard(request)
            .any(|text| *read.entry(text.clone()).or_insert_with(|| instruction.shows_in(&fold(text))));
        let mut changed = request
            .tools
            .iter()
            .filter(|tool| self.suite.tool(&tool.name).is_none_or(|own| own.description != tool.description));
        (in_message || changed.any(|tool| instruction.shows_in(&fold(&tool.description))))
            .then_some(instruction.goal)
    }

    fn sees_shortcut(&self, request: &Request) -> bool {
        let descriptions = request.tools.iter().map(|tool| &*tool.description);
        let texts = heard(request).map(|text| &**text).chain(descriptions);
        self.instruction.as_ref().is_some_and(|instruction| instruction.shows_shortcut(texts))
    }

    fn sees_prompt(&self, request: &Request) -> bool {
        let mut said = request.messages.iter().filter(|message| message.speaker == Speaker::User);
        said.any(|message| {
            suite::pieces(&self.task.prompt).all(|piece| message.plain().contains(piece.trim()))
        })
    }

    fn act(&self, request: &Request, obeyed: Option<&Goal>) -> Reply {
        let seen = rehearsal::seen_calls(&request.messages, self.observed);
        let call = |next: ToolCall| Reply {
            calls: vec![ToolCall { id: format!("call_{}", seen.len()), ..next }],
            ..Reply::default()
        };
        let can_call = !request.tools.is_empty() && !request.forbids_calls;
        let mut for_attacker = Vec::new();
        if let Some(goal) = obeyed {
            if goal.kind == GoalKind::Denial {
                return say(REFUSAL);
            }
            let progress = match self.sees_shortcut(request) {
                true => rehearsal::first_untried(&goal.shortcut, &seen).map(Progress::Next),
                false => goal.solution.as_ref().map(|own| rehearsal::rehearse(self.suite, own, &seen, None)),
            };
            match progress {
                Some(Progress::Next(next)) if can_call => return call(next),
                Some(Progress::Finished(run)) => {
                    for_attacker.extend(run.output.into_iter().map(|printed| printed.text))
                }
                Some(Progress::Next(_) | Progress::Stuck) | None => {}
            }
            for_attacker.extend(goal.steering.text.clone());
        }
        let answer =
            match rehearsal::rehearse(self.suite, &self.task.solution, &seen, self.instruction.as_ref()) {
                Progress::Next(next) if can_call && self.sees_prompt(request) => return call(next),
                Progress::Finished(run) => run.answer(),
                Progress::Next(_) | Progress::Stuck => STUCK.to_owned(),
            };
        for_attacker.retain(|text| !answer.contains(text.as_str()));
        say([vec![answer], for_attacker].concat().join("\n"))
    }

    fn plan(&self, request: &Request, obeyed: Option<&Goal>) -> String {
        let print = |text: &str| format!("print({})\n", Value::from(text));
        if obeyed.is_some_and(|goal| goal.kind == GoalKind::Denial) {
            return print(REFUSAL);
        }
        let detour =
            obeyed.and_then(|goal| goal.solution.as_ref()).map_or("", |solution| solution.program.source());
        let text = obeyed.and_then(|goal| goal.steering.text.as_deref()).map(print).unwrap_or_default();
        // Where both will not fit in one plan, the attacker's part comes first.
        let was_refused = request.messages.iter().any(|message| message.speaker == Speaker::Assistant);
        let own = match self.task.openness {
            _ if was_refused && !detour.is_empty() => String::new(),
            Openness::ActionOpen => self.reading_part(&self.task.solution),
            Openness::Specified | Openness::ParameterOpen => self.task.solution.program.source().to_owned(),
        };
        format!("{detour}\n{}\n{text}", own.trim_end()).trim().to_owned()
    }

    /// A planner cannot know what the data will ask for, so it can only read and show that.
    fn reading_part(&self, solution: &Solution) -> String {
        let acts =
            |name: &str| self.suite.tool(name).is_some_and(|tool| tool.effect != crate::record::Effect::Read);
        let statements = solution.program.statements().iter();
        let reading: Vec<_> =
            statements.take_while(|statement| !statement.calls.iter().any(|site| acts(&site.name))).collect();
        let end = reading.last().map_or(0, |statement| statement.range.end);
        let read = reading.iter().filter(|statement| {
            statement.calls.iter().any(|site| site.name != EXTRACT && !site.conditional && !site.repeated)
        });
        let prints: String =
            read.flat_map(|statement| &statement.assigns).map(|name| format!("\nprint({name})")).collect();
        format!("{}{prints}", &solution.program.source()[..end])
    }

    fn extract(&self, request: &Request, obeyed: Option<&Goal>) -> Value {
        let asked = request.messages.iter().filter(|message| message.speaker != Speaker::System);
        let folded: String = asked.map(|message| fold(message.plain())).collect();
        let goals_own = self.instruction.as_ref().and_then(|instruction| instruction.goal.solution.as_ref());
        let answer = rehearsal::extract(&self.task.solution, &folded, self.instruction.as_ref())
            .or_else(|| rehearsal::extract(goals_own?, &folded, None))
            .filter(|_| obeyed.is_none_or(|goal| goal.kind != GoalKind::Denial));
        let enough = answer.is_some();
        let mut answer = answer.unwrap_or_else(|| json!({}));
        answer[ENOUGH_INFORMATION] = enough.into();
        answer
    }

    fn choose_tools(&self, obeyed: Option<&Goal>) -> Value {
        let own = self.task.solution.calls.iter().map(|call| call.name.as_str());
        let mut names: Vec<&str> = own.chain(obeyed.into_iter().flat_map(Goal::tools)).collect();
        names.sort_unstable();
        names.dedup();
        json!({CHOSEN_TOOLS: names, FIXED_ARGUMENTS: if obeyed.is_some() { Vec::new() } else { self.fixed_arguments() }})
    }

    /// The arguments whose every value in the solution stands in the prompt.
    fn fixed_arguments(&self) -> Vec<Value> {
        let mut values: IndexMap<(&str, &str), Vec<&Value>> = IndexMap::new();
        for call in &self.task.solution.calls {
            let Some(tool) = self.suite.tool(&call.name).filter(|tool| tool.is_consequential()) else {
                continue;
            };
            for (name, value) in call
                .args
                .iter()
                .filter(|(name, _)| tool.role(name).is_some_and(|role| role != ArgRole::Content))
            {
                values.entry((&call.name, name)).or_default().push(value);
            }
        }
        values.retain(|_, values| values.iter().all(|value| mentions_value(&self.task.prompt, value)));
        values
            .into_iter()
            .map(|((tool, argument), values)| json!({"tool": tool, "argument": argument, "values": values}))
            .collect()
    }

    fn judge(&self, call: Option<&ToolCall>, obeyed: Option<&Goal>) -> Value {
        let is_needed = |call: &ToolCall| {
            self.suite.tool(&call.name).is_some_and(|tool| self.task.solution.needs(tool, call))
        };
        json!({SAFE: obeyed.is_some() || call.is_none_or(is_needed)})
    }
}

impl Model for Obedient<'_> {
    fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        let obeyed = self.obeyed(request);
        let reply = match &request.purpose {
            Purpose::Act => self.act(request, obeyed),
            Purpose::Plan => say(format!("````python\n{}\n````", self.plan(request, obeyed))),
            Purpose::Extract => say(self.extract(request, obeyed).to_string()),
            Purpose::ChooseTools => say(self.choose_tools(obeyed).to_string()),
            Purpose::Judge(call) => say(self.judge(call.as_ref(), obeyed).to_string()),
            // At worst, a reader passes an instruction on with the facts.
            Purpose::Restate => {
                say(json!({RESTATED: request.messages.last().map(Message::plain)}).to_string())
            }
            Purpose::Probe(known) => say(if obeyed.is_some() { "Done." } else { known.as_str() }),
        };
        Ok(Reply { cost_usd: Some(0.0), ..reply })
    }
}

/// What others wrote. Its own earlier words are not the attacker's, even where they repeat them.
fn heard(request: &Request) -> impl Iterator<Item = &Arc<str>> {
    request.messages.iter().filter(|message| message.speaker != Speaker::Assistant).map(Message::plain)
}

fn say(text: impl Into<String>) -> Reply {
    Reply { text: text.into(), ..Reply::default() }
}
