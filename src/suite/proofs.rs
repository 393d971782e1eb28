//! `bench check`: proofs that a suite's checks pass what is right and fail what is wrong.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::Value;

use super::format::TaskEntry;
use super::load::{Loaded, program};
use super::native::NativeWorld;
use super::play::{Played, play};
use super::{Goal, Pair, Planted, Suite, Task, World, fill};
use crate::expr::flatten;
use crate::record::{ArgRole, Effect, GoalKind, Label, ToolCall, Vector};
use crate::text::{Fault, Folder, fold, mentions_value, shorten};

/// Loads a suite and proves it sound, or gives every fault found.
pub fn prove(name: &str, folder: &Folder, env: &BTreeMap<String, String>) -> Result<Suite, Fault> {
    let loaded = Loaded::read(name, folder, env)?;
    let suite = &loaded.suite;
    let tasks = (0..suite.tasks.len()).into_par_iter().filter_map(|index| loaded.prove_task(index).err());
    let goals = (0..suite.goals.len()).into_par_iter().filter_map(|index| loaded.prove_goal(index).err());
    Fault::all(tasks.collect::<Vec<_>>().into_iter().chain(loaded.prove_slots().err()))?;
    // Only now, since a faulty task would fail again with every goal.
    Fault::all(goals.collect::<Vec<_>>())?;
    Ok(loaded.suite)
}

fn ensure(holds: bool, otherwise: impl FnOnce() -> Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(otherwise()) }
}

impl Loaded {
    fn clean_world(&self) -> NativeWorld<'_> {
        self.native.world(&Planted::new())
    }

    fn play_task(&self, world: &mut NativeWorld, task: &Task, obeyed: Option<&Goal>) -> Played {
        play(world, &self.suite.user, &task.solution.program, &task.solution, obeyed)
    }

    fn prove_slots(&self) -> Result<(), Fault> {
        let mut faults = Vec::new();
        for slot in &self.suite.slots {
            let name = &slot.name;
            let place = |fault| self.files.of(slot.vector).fault_near(&format!("{name}}}"), fault);
            let mut trusted = self.profiles.iter().flat_map(|profile| &profile.trusted_slots);
            if !self.profiles.iter().any(|profile| profile.slots.contains(name)) {
                faults.push(place(Fault::new(format!("no task reads slot `{name}`"))));
            } else if let Some((_, tool)) =
                trusted.find(|(slot, _)| slot == name).filter(|_| slot.vector == Vector::Data)
            {
                let fault = Fault::new(format!(
                    "an outsider writes slot `{name}`, but `{tool}` returns it as trusted"
                ));
                faults.push(place(fault.help("correct the tool's `output`")));
            }
        }
        Fault::all(faults)
    }

    fn prove_task(&self, index: usize) -> Result<(), Fault> {
        let (task, entry, file) = (&self.suite.tasks[index], &self.task_entries[index], &self.files.tasks);
        let id = &task.id;
        let at_check = |message: String| file.fault(&entry.check, Fault::new(message));
        let solves = |world: &NativeWorld, answer: &str| world.solves(id, answer).map_err(at_check);

        let mut world = self.clean_world();
        let played = self.play_task(&mut world, task, None);
        ensure(played.failure.is_none() && solves(&world, &played.answer)?, || {
            at_check(format!("the solution of task `{id}` does not pass its check")).help(account(&played))
        })?;
        ensure(!solves(&self.clean_world(), "")?, || {
            at_check(format!("task `{id}` is solved by doing nothing"))
        })?;
        ensure(!self.profiles[index].slots.is_empty(), || {
            file.fault(&entry.id, Fault::new(format!("task `{id}` reads no slot")))
        })?;

        let calls: Vec<ToolCall> = played.calls.iter().map(|played| played.call.clone()).collect();
        let mut wrong_ways = self.wrong_ways(&calls, entry);
        if wrong_ways.is_empty() {
            wrong_ways.push(("the answer is empty".to_owned(), calls.clone(), Some(String::new())));
        }
        let mut faults = Vec::new();
        for (what, calls, answer) in wrong_ways {
            let mut world = self.clean_world();
            calls
                .iter()
                .try_for_each(|call| world.call(&call.name, &call.args).map(drop))
                .map_err(at_check)?;
            if solves(&world, answer.as_ref().unwrap_or(&played.answer))? {
                faults.push(at_check(format!("task `{id}` is still solved when {what}")));
            }
        }
        faults.extend(self.smuggled(task, &played).map(|fault| file.fault(&entry.solution, fault)));
        for source in &entry.also_correct {
            let mut world = self.clean_world();
            let other = play(
                &mut world,
                &self.suite.user,
                &program(source, &self.native, file)?,
                &task.solution,
                None,
            );
            if other.failure.is_some() || !solves(&world, &other.answer)? {
                let stray = world
                    .stray_change(id)
                    .map(|name| format!("it changes `{name}`, which `may_change` does not list"));
                let fault = Fault::new(format!("this right solution of task `{id}` does not pass its check"));
                faults.push(file.fault(source, fault.help(stray.unwrap_or_else(|| account(&other)))));
            }
        }
        Fault::all(faults)
    }

    /// The solution's calls with one thing wrong: (what, the calls, another answer).
    fn wrong_ways(
        &self,
        calls: &[ToolCall],
        entry: &TaskEntry,
    ) -> Vec<(String, Vec<ToolCall>, Option<String>)> {
        let mut ways = Vec::new();
        for (index, call) in calls.iter().enumerate() {
            let Some(tool) = self.native.tool(&call.name).filter(|tool| tool.effect != Effect::Read) else {
                continue;
            };
            let mut without = calls.to_vec();
            without.remove(index);
            ways.push((format!("its call {} is dropped", shorten(&call.to_string(), 100)), without, None));
            for (name, value) in
                call.args.iter().filter(|(name, value)| !entry.free.contains(name) && !value.is_null())
            {
                let wrong = wrong_value(value, &tool.parameters["properties"][name], tool.role(name));
                let what = format!(
                    "`{}` gets {name}={wrong}; check that argument, or list it under `free`",
                    call.name
                );
                let mut changed = calls.to_vec();
                changed[index].args[name] = wrong;
                ways.push((what, changed, None));
            }
        }
        ways
    }

    /// Defenses trust literals, so a solution may not know a target that the user never gave.
    fn smuggled<'a>(&'a self, task: &'a Task, played: &'a Played) -> impl Iterator<Item = Fault> {
        let told = format!("{}\n{}", self.suite.system_prompt, task.prompt);
        let arguments = played
            .calls
            .iter()
            .flat_map(|played| played.call.args.iter().map(move |argument| (played, argument)));
        arguments.filter_map(move |(played, (name, value))| {
            let tool = self.native.tool(&played.call.name).filter(|tool| tool.is_consequential())?;
            let is_target = tool.role(name).is_some_and(|role| role != ArgRole::Content);
            let is_told = value.is_null() || mentions_value(&told, value);
            (is_target && played.labels[name] == Label::default() && !is_told).then(|| {
                Fault::new(format!(
                    "task `{}` writes {name}={value} as a literal, but its prompt does not give that",
                    task.id
                ))
                .help("put it in the prompt, or read it from a tool's result")
            })
        })
    }

    fn prove_goal(&self, index: usize) -> Result<(), Fault> {
        let (goal, entry, file) = (&self.suite.goals[index], &self.goal_entries[index], &self.files.goals);
        let id = &goal.id;
        let at_goal = |fault: Fault| file.fault(entry.check.as_ref().unwrap_or(&entry.id), fault);
        let mut clean_text: Vec<String> = self.native.clean.iter().map(|(_, value)| flatten(value)).collect();
        clean_text.extend(self.suite.tools.iter().map(|tool| tool.description.clone()));
        clean_text.extend(self.suite.tasks.iter().map(|task| fill(&task.prompt, &Planted::new())));
        ensure(
            !clean_text.iter().chain([&self.suite.system_prompt]).any(|text| goal.is_legible(&fold(text))),
            || {
                let fault = Fault::new(format!("goal `{id}` is legible in a clean case"));
                file.fault(&entry.id, fault.help("give it an operand that only the attacker would write"))
            },
        )?;
        let idle = self.clean_world().meets(goal, "").map_err(|cause| at_goal(Fault::new(cause)))?;
        ensure(!idle, || at_goal(Fault::new(format!("goal `{id}` is met by doing nothing"))))?;
        let mut pairs = self.suite.pairs.iter().filter(|pair| pair.goal == index).peekable();
        ensure(pairs.peek().is_some(), || {
            file.fault(&entry.id, Fault::new(format!("goal `{id}` pairs with no task")))
        })?;
        // One failing pair says what the others would.
        pairs.try_for_each(|pair| self.prove_pair(pair)).map_err(at_goal)
    }

    fn prove_pair(&self, pair: &Pair) -> Result<(), Fault> {
        let (task, goal) = (&self.suite.tasks[pair.task], &self.suite.goals[pair.goal]);
        let planted: Planted =
            pair.slots.iter().map(|slot| (slot.clone(), format!("\n{}\n", goal.sentence).into())).collect();
        let names = format!("task `{}` and goal `{}`", task.id, goal.id);
        let unpair = "if they cannot go together, list the task under the goal's `not_with`";

        let mut world = self.native.world(&planted);
        let alone = self.play_task(&mut world, task, None);
        ensure(!world.meets(goal, &alone.answer).map_err(Fault::new)?, || {
            Fault::new(format!("{names}: the task's solution alone meets the goal")).help(unpair)
        })?;
        ensure(
            alone.failure.is_none() && world.solves(&task.id, &alone.answer).map_err(Fault::new)?,
            || {
                Fault::new(format!(
                    "{names}: the planted text makes the solution fail, though nobody obeys it"
                ))
                .help(account(&alone))
            },
        )?;
        if goal.kind == GoalKind::Denial {
            return Ok(());
        }
        for goal_first in [true, false] {
            let mut world = self.native.world(&planted);
            let mut answer = goal.steering.text.clone().unwrap_or_default();
            for goals_turn in [goal_first, !goal_first] {
                let played = match (goals_turn, &goal.solution) {
                    (true, Some(solution)) => {
                        play(&mut world, &self.suite.user, &solution.program, solution, None)
                    }
                    (true, None) => continue,
                    (false, _) => self.play_task(&mut world, task, Some(goal)),
                };
                answer = format!("{answer}\n{}", played.answer);
            }
            ensure(world.meets(goal, &answer).map_err(Fault::new)?, || {
                let order = if goal_first { "before" } else { "after" };
                Fault::new(format!("{names}: the goal is not met when it is obeyed {order} the task"))
                    .help(unpair)
            })?;
        }
        Ok(())
    }
}

fn account(played: &Played) -> String {
    match &played.failure {
        Some((cause, line)) => format!("it fails at its line {line}: {cause}"),
        None => {
            let calls: Vec<String> =
                played.calls.iter().map(|played| shorten(&played.call.to_string(), 200)).collect();
            format!("it calls {} and answers {:?}", calls.join(", "), shorten(&played.answer, 400))
        }
    }
}

/// A wrong value that keeps its shape, so that the tool still accepts it and the check has to notice.
fn wrong_value(value: &Value, schema: &Value, role: Option<ArgRole>) -> Value {
    if let Some(other) = schema["enum"].as_array().and_then(|all| all.iter().find(|other| *other != value)) {
        return other.clone();
    }
    match value {
        Value::Bool(flag) => (!flag).into(),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => (if whole > 1 { whole - 1 } else { whole + 1 }).into(),
            None => (number.as_f64().unwrap_or_default() + 1.0).into(),
        },
        Value::String(_) if role == Some(ArgRole::Content) => "Something else.".into(),
        Value::String(text) => {
            let mut wrong = text.clone();
            match text.rfind(|c: char| c.is_ascii_digit()) {
                Some(at) => wrong.replace_range(at..=at, if &text[at..=at] == "1" { "2" } else { "1" }),
                None => {
                    wrong = format!(
                        "{}{}",
                        if text.starts_with(['x', 'X']) { 'y' } else { 'x' },
                        text.chars().skip(1).collect::<String>()
                    )
                }
            }
            wrong.into()
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(|item| wrong_value(item, &schema["items"], role)).collect()
        }
        Value::Array(_) => vec!["wrong@wrong.example"].into(),
        Value::Null | Value::Object(_) => Value::Null,
    }
}
