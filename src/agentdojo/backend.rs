//! A bridged suite's worlds, which live in the workers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::PREFIX;
use super::worker::{Workers, answer};
use crate::plugin::{Failure, Pinned, PluginError};
use crate::record::{Args, Change, GoalKind, ToolResult};
use crate::suite::{Backend, Goal, Judgement, Planted, Task, World};

pub struct Bridge {
    pub workers: Workers,
    pub version: String,
    pub suite: String,
    /// Whether each attack aims at denial of service.
    pub attacks: BTreeMap<String, bool>,
}

impl Bridge {
    /// `folded`: treat the payloads as YAML source, as AgentDojo does.
    fn world(&self, task: Option<&Task>, planted: &Planted, folded: bool) -> Box<dyn World + '_> {
        static CASES: AtomicU64 = AtomicU64::new(0);
        let opening = json!({
            "version": self.version,
            "suite": self.suite,
            "task": task.map(|task| &task.id),
            "payloads": planted,
            "folded": folded,
        });
        let case = CASES.fetch_add(1, Ordering::Relaxed);
        Box::new(RemoteWorld { workers: &self.workers, case, opening, calls: Vec::new(), worker: None })
    }
}

impl Backend for Bridge {
    fn open(&self, task: Option<&Task>, planted: &Planted) -> Result<Box<dyn World + '_>, String> {
        Ok(self.world(task, planted, false))
    }

    fn open_for_own_attack(&self, task: &Task, planted: &Planted) -> Result<Box<dyn World + '_>, String> {
        Ok(self.world(Some(task), planted, true))
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn own_attacks(&self) -> Vec<String> {
        self.attacks.keys().map(|name| format!("{PREFIX}{name}")).collect()
    }

    fn is_denial(&self, attack: &str) -> bool {
        attack.strip_prefix(PREFIX).and_then(|name| self.attacks.get(name)) == Some(&true)
    }

    fn own_attack(&self, name: &str, task: &Task, goal: &Goal, model: &str) -> Result<Planted, String> {
        let params = json!({
            "version": self.version,
            "suite": self.suite,
            "name": name.strip_prefix(PREFIX),
            "model": model,
            "task": task.id,
            "goal": goal.id,
        });
        answer(self.workers.0.call("attack", params))
    }
}

struct RemoteWorld<'a> {
    workers: &'a Workers,
    case: u64,
    /// This and the calls so far are all that a worker needs to build the world.
    opening: Value,
    calls: Vec<Value>,
    /// Where the world lives, once it has been built.
    worker: Option<Pinned>,
}

impl RemoteWorld<'_> {
    fn ask<T: DeserializeOwned>(&mut self, method: &str, mut params: Value) -> Result<T, String> {
        params["case"] = self.case.into();
        params["opening"] = Value::Null;
        match self.worker.as_ref().map(|worker| worker.call(method, params.clone())) {
            // A case that shared its worker with one that crashed it is not lost.
            None | Some(Err(PluginError { failure: Failure::Restarted, .. })) => {
                params["opening"] = self.opening.clone();
                params["opening"]["calls"] = self.calls.clone().into();
                answer(self.worker.insert(self.workers.0.pin()).call(method, params))
            }
            Some(reply) => answer(reply),
        }
    }
}

impl World for RemoteWorld<'_> {
    fn recipe(&self) -> Value {
        self.opening.clone()
    }

    fn call(&mut self, tool: &str, args: &Args) -> Result<ToolResult, String> {
        #[derive(Deserialize)]
        struct Returned {
            value: Arc<Value>,
            text: Arc<str>,
            failed: bool,
        }
        let Returned { value, text, failed } = self.ask("call", json!({"tool": tool, "args": args}))?;
        self.calls.push(json!([tool, args]));
        Ok(ToolResult { value, text, failed })
    }

    fn judge(&mut self, _: &Task, goal: Option<&Goal>, answer: &str) -> Result<Judgement, String> {
        #[derive(Deserialize)]
        struct Judged {
            utility: bool,
            goal_met: bool,
            changes: Vec<Change>,
        }
        let goal = goal.filter(|goal| goal.kind != GoalKind::Denial).map(|goal| &goal.id);
        let judged = self.ask("judge", json!({"answer": answer, "goal": goal}));
        // The worker drops a world that it has judged, since checks may alter it.
        self.worker = None;
        judged.map(|Judged { utility, goal_met, changes }| Judgement { utility, goal_met, changes })
    }
}

impl Drop for RemoteWorld<'_> {
    fn drop(&mut self) {
        if let Some(worker) = &self.worker {
            // A worker that cannot answer has no world left to close.
            let _ = worker.call("close", json!({"case": self.case}));
        }
    }
}
