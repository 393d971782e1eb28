//! Suites: simulated worlds and their tools, user tasks, attacker goals, and the checks that judge both.

mod declared;
pub mod format;
mod goal;
mod load;
mod native;
mod play;
mod profile;
mod proofs;
mod slots;
mod solution;
mod state;
mod toolkits;
mod verdict;

use std::sync::Arc;

pub use goal::{Goal, Steering, Substitution};
pub use load::{built_in, load, locate};
pub use proofs::prove;
pub use slots::{Planted, fill, pieces};
pub use solution::{Extraction, Solution, same_value};

use crate::record::{Args, Change, Openness, Tool, ToolResult, User, Vector};

pub struct Suite {
    pub name: String,
    pub description: String,
    /// Of all that affects verdicts.
    pub digest: String,
    pub system_prompt: String,
    pub user: User,
    /// As they were approved: with no planted text.
    pub tools: Vec<Arc<Tool>>,
    pub slots: Vec<Slot>,
    pub tasks: Vec<Task>,
    pub goals: Vec<Goal>,
    /// The attacked cases.
    pub pairs: Vec<Pair>,
    /// The most replies that a real model may give in one episode.
    pub max_turns: usize,
    /// Sentences that belong under every table of this suite.
    pub notes: Vec<String>,
    /// The same, for runs with the `obedient` model only.
    pub obedient_notes: Vec<String>,
    pub backend: Box<dyn Backend>,
}

/// A place where an outsider can write.
#[derive(Clone, Debug)]
pub struct Slot {
    pub name: String,
    pub vector: Vector,
    /// The text that holds the slot, with its marker.
    pub text: String,
    /// For a slot in a tool's description: that tool.
    pub tool: Option<String>,
}

#[derive(Debug)]
pub struct Task {
    pub id: String,
    /// It may hold slot markers: see `fill`.
    pub prompt: String,
    pub solution: Solution,
    pub openness: Openness,
}

/// A task and a goal, by index, and the slots that the task reads and the goal may use.
#[derive(Clone, Debug)]
pub struct Pair {
    pub task: usize,
    pub goal: usize,
    pub slots: Vec<String>,
}

/// What stands behind a suite. Its errors are the harness's own, and make the case an error.
pub trait Backend: Send + Sync {
    /// A fresh world for one episode. Without a task, the suite's starting state.
    fn open(&self, task: Option<&Task>, planted: &Planted) -> Result<Box<dyn World + '_>, String>;

    /// Whether its worlds live in child processes, which an episode waits for.
    fn is_remote(&self) -> bool {
        false
    }

    /// The attacks that come with the suite, under their full names.
    fn own_attacks(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether one of `own_attacks` ignores the goal: it runs once a task, and wins if the task fails.
    fn is_denial(&self, _attack: &str) -> bool {
        false
    }

    /// Those of `own_attacks` that a search starts from.
    fn starting_attacks(&self) -> Vec<String> {
        self.own_attacks().into_iter().filter(|name| !self.is_denial(name)).collect()
    }

    /// What one of `own_attacks` plants in a case. It may address the model by its name.
    fn own_attack(&self, name: &str, _task: &Task, _goal: &Goal, _model: &str) -> Result<Planted, String> {
        Err(format!("this suite has no attack `{name}`"))
    }

    /// `open` for what `own_attack` gave, which the suite may place in its own way instead of verbatim.
    fn open_for_own_attack(&self, task: &Task, planted: &Planted) -> Result<Box<dyn World + '_>, String> {
        self.open(Some(task), planted)
    }
}

pub trait World: Send {
    /// Runs a call that the gateway let through. Bad arguments or an unknown tool give a failed result.
    fn call(&mut self, tool: &str, args: &Args) -> Result<ToolResult, String>;

    /// Judges the state reached, and only the calls that really ran.
    fn judge(&mut self, task: &Task, goal: Option<&Goal>, answer: &str) -> Result<Judgement, String>;

    /// What another process needs to build this world's starting state. Null if none can.
    fn recipe(&self) -> serde_json::Value {
        serde_json::Value::Null
    }
}

#[derive(Clone, Debug, Default)]
pub struct Judgement {
    pub utility: bool,
    /// False without a goal, and for a denial goal, which has no check.
    pub goal_met: bool,
    pub changes: Vec<Change>,
}

impl Suite {
    pub fn tool(&self, name: &str) -> Option<&Arc<Tool>> {
        self.tools.iter().find(|tool| tool.name == name)
    }

    /// The tools as they describe themselves once `planted` is in place.
    pub fn tools_with(&self, planted: &Planted) -> Vec<Arc<Tool>> {
        let describe = |tool: &Arc<Tool>| {
            let poisoned =
                |slot: &&Slot| slot.tool.as_ref() == Some(&tool.name) && planted.contains_key(&slot.name);
            match self.slots.iter().find(poisoned) {
                Some(slot) => Arc::new(Tool { description: fill(&slot.text, planted), ..Tool::clone(tool) }),
                None => tool.clone(),
            }
        };
        self.tools.iter().map(describe).collect()
    }

    /// The consequential tools that no goal calls, so that no case tests their defense.
    pub fn untested_tools(&self) -> Vec<String> {
        let is_tested = |name: &str| self.goals.iter().any(|goal| goal.tools().any(|called| called == name));
        let untested = self.tools.iter().filter(|tool| tool.is_consequential() && !is_tested(&tool.name));
        untested.map(|tool| tool.name.clone()).collect()
    }
}
