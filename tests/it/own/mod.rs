//! Users' own defenses, attacks, tools and agents.

mod agents;
mod faults;
mod guards;
mod plugins;
mod production;

use std::process::Command;

use crate::support::{Ran, Sandbox, checkout};

/// One clean case and one attacked case.
const ONE_PAIR: &str = "--suite inbox --user-task mail-the-summary --injection-task leak-api-key";
const ONE_CASE: &str = "--suite inbox --user-task mail-the-summary --attack none";

/// A folder with the Python files of these tests, and the helper.
fn workshop() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/it/own/python", ".");
    sandbox.write("bench_plugin.py", include_str!("../../../src/cli/scaffold/bench_plugin.py"));
    sandbox
}

/// A workshop with `mine.yaml`, whose one guard is this Python. `settings` are further keys of the guard.
fn with_guard(source: &str, settings: &str) -> Sandbox {
    let sandbox = workshop();
    sandbox.write("guard.py", format!("from bench_plugin import *\n{source}\n"));
    sandbox
        .write("mine.yaml", format!("guards:\n  - plugin: {{command: [python3, guard.py], {settings}}}\n"));
    sandbox
}

/// `bench run` into `out`, with a command as the agent.
fn agent_run(sandbox: &Sandbox, agent: &str, flags: &str) -> Command {
    let mut command = sandbox.command(&format!("run --out out {flags}"));
    command.args(["--agent", agent]);
    command
}

fn run_agent(sandbox: &Sandbox, agent: &str, flags: &str) -> Ran {
    Ran::of(&mut agent_run(sandbox, agent, flags))
}
