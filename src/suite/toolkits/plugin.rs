//! Tools that a plugin serves. It keeps no state: each call brings the world, and takes back what changed.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{NativeTool, State};
use crate::plugin::{PROTOCOL, Pool};
use crate::record::{Args, Tool, ToolSpec};
use crate::text::Fault;

#[derive(Deserialize)]
struct Description {
    tools: Vec<ToolSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Outcome {
    #[serde(default)]
    value: Value,
    /// For the agent. The call then changes nothing.
    error: Option<String>,
    #[serde(default)]
    changed: IndexMap<String, Value>,
}

pub fn tools(pool: &Pool) -> Result<Vec<NativeTool>, Fault> {
    let Description { tools } = pool.describe()?;
    let served = tools.into_iter().map(Tool::from).map(|meta| {
        let (pool, name) = (pool.clone(), meta.name.clone());
        let run = move |state: &mut State, args: &Args| {
            let world: Value = state.iter().map(|(collection, value)| (collection, value.clone())).collect();
            let reply = pool
                .call("call", json!({"protocol": PROTOCOL, "tool": name, "args": args, "world": world}))
                .map_err(|error| error.to_string())?;
            let outcome: Outcome = serde_json::from_value(reply)
                .map_err(|cause| format!("the reply of tool `{name}` is wrong: {cause}"))?;
            outcome.changed.iter().try_for_each(|(collection, value)| state.write(collection, value))?;
            Ok(outcome.error.map_or(Ok(outcome.value), Err))
        };
        NativeTool { meta: Arc::new(meta), run: Box::new(run) }
    });
    Ok(served.collect())
}
