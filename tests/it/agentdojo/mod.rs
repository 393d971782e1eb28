//! The bridge to an installed AgentDojo, its pipelines, the importer of its logs, and the replay model.

mod bridge;
pub mod import;
mod pipeline;
mod replay;
mod worlds;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::support::{Ran, Row, Sandbox, shared};

/// Answers from the recorded Claude runs until it is dropped.
struct ReplayServer {
    child: Child,
    url: String,
}

impl ReplayServer {
    fn start(python: &str) -> Option<ReplayServer> {
        let script = shared("tools/replay_server.py")?;
        let child = Command::new(python).arg(script).stdout(Stdio::piped()).spawn().unwrap();
        let mut server = ReplayServer { child, url: String::new() };
        server.url = BufReader::new(server.child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Some(server)
    }
}

impl Drop for ReplayServer {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn with_own_suite(sandbox: &Sandbox, words: &str) -> Ran {
    Ran::of(sandbox.command(words).env("BENCH_AGENTDOJO_MODULES", "memos"))
}

/// Imports the recorded runs into the folder `recorded`.
fn import_recorded(sandbox: &Sandbox) -> Option<Vec<Row>> {
    let archive = shared("data/agentdojo-runs.tar.xz")?;
    Ran::of(sandbox.command("import --out recorded").arg(archive)).exits(0);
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
