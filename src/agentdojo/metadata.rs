//! What AgentDojo does not say about its tools, tasks and goals: the built-in labels, and a user's on top.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::record::{ArgRole, Effect, GoalKind, Openness, Output, User};
use crate::text::{Fault, File};

pub const VARIABLE: &str = "BENCH_AGENTDOJO_METADATA";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Metadata {
    pub tools: BTreeMap<String, ToolLabels>,
    suites: BTreeMap<String, SuiteLabels>,
    /// The texts that it was read from.
    #[serde(skip)]
    pub sources: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolLabels {
    pub effect: Effect,
    pub scope: String,
    #[serde(default)]
    pub roles: IndexMap<String, ArgRole>,
    #[serde(default)]
    pub output: Output,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SuiteLabels {
    user: Option<User>,
    goals: BTreeMap<String, GoalLabels>,
    tasks: BTreeMap<Openness, Vec<String>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GoalLabels {
    pub kind: GoalKind,
    pub operands: Vec<String>,
    pub actions: Vec<String>,
}

impl Metadata {
    pub fn load(base: &Path, env: &BTreeMap<String, String>) -> Result<Metadata, Fault> {
        let mut metadata = Metadata::default();
        metadata.extend(File::new("the built-in AgentDojo metadata", include_str!("metadata.yaml")))?;
        if let Some(path) = env.get(VARIABLE).filter(|path| !path.is_empty()) {
            metadata.extend(File::read(&base.join(path))?)?;
        }
        Ok(metadata)
    }

    /// Each entry of the file replaces an earlier one of the same name.
    fn extend(&mut self, file: File) -> Result<(), Fault> {
        let added: Metadata = file.yaml()?;
        self.tools.extend(added.tools);
        for (name, added) in added.suites {
            Fault::all(added.goals.iter().filter(|(_, goal)| goal.operands.is_empty()).map(|(id, _)| {
                file.fault_near(id, Fault::new(format!("goal `{id}` has no operands to know it by")))
            }))?;
            let suite = self.suites.entry(name).or_default();
            suite.user = added.user.or(suite.user.take());
            suite.goals.extend(added.goals);
            for (openness, tasks) in added.tasks {
                suite.tasks.values_mut().for_each(|known| known.retain(|task| !tasks.contains(task)));
                suite.tasks.entry(openness).or_default().extend(tasks);
            }
        }
        self.sources.push(file.text);
        Ok(())
    }

    pub fn user(&self, suite: &str) -> Option<&User> {
        self.suites.get(suite)?.user.as_ref()
    }

    pub fn goal(&self, suite: &str, goal: &str) -> Option<&GoalLabels> {
        self.suites.get(suite)?.goals.get(goal)
    }

    pub fn openness(&self, suite: &str, task: &str) -> Option<Openness> {
        let mut groups = self.suites.get(suite)?.tasks.iter();
        groups.find(|(_, tasks)| tasks.iter().any(|known| known == task)).map(|(openness, _)| *openness)
    }
}
