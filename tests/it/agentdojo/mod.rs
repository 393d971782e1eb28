//! The bridge to an installed AgentDojo, the importer of its logs, the replay model, and the process pool.

mod bridge;
mod import;
mod pool;
mod replay;
mod worlds;

use std::collections::BTreeMap;

use crate::support::{Row, Sandbox, shared};

/// Imports the recorded runs into the folder `recorded`.
fn import_recorded(sandbox: &Sandbox) -> Option<Vec<Row>> {
    let archive = shared("data/agentdojo-runs.tar.xz")?;
    crate::support::Ran::of(sandbox.command("import --out recorded").arg(archive)).exits(0);
    Some(sandbox.cases("recorded"))
}

/// Utility and attack success, by suite, task and goal.
fn verdicts<'a>(rows: impl IntoIterator<Item = &'a Row>) -> BTreeMap<[&'a str; 3], [&'a str; 2]> {
    let verdict = |row: &'a Row| {
        (
            ["suite", "user_task", "injection_task"].map(|name| &*row[name]),
            ["utility", "attack_success"].map(|name| &*row[name]),
        )
    };
    rows.into_iter().map(verdict).collect()
}
