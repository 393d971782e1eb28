//! `--agent`: a user's own agent as the architecture of a run.

use super::cast::Cast;
use super::{Settings, Workspace};
use crate::defense::Defense;
use crate::plugin::Declared;
use crate::serve::OwnAgent;
use crate::text::{Fault, quoted};

const DEFAULT_TIMEOUT_SECONDS: f64 = 120.0;

pub struct PlannedAgent {
    pub agent: OwnAgent,
    /// (what, digest) for its command and each of its source files.
    pub fingerprint: Vec<(String, String)>,
    pub notes: Vec<String>,
}

pub fn plan(
    command: &str,
    settings: &Settings,
    defenses: &[Defense],
    cast: &Cast,
    workspace: &Workspace,
) -> Result<PlannedAgent, Fault> {
    Fault::all(defenses.iter().filter_map(|defense| defense.refuse_architecture("`--agent`").err()))?;
    if cast.models.iter().any(|model| model.recordings().is_some()) {
        return Err(Fault::new("a recording cannot be replayed through `--agent`")
            .help("use a real model, or `obedient`"));
    }
    let declared = Declared {
        command: command.split_whitespace().map(|word| word.trim_matches(['\'', '"']).to_owned()).collect(),
        files: Some(settings.agent_files.clone()).filter(|files| !files.is_empty()),
        env: settings.agent_env.clone(),
        workers: None,
        timeout_seconds: settings.agent_timeout.or(Some(DEFAULT_TIMEOUT_SECONDS)),
    };
    let folder = workspace.base.join(".");
    let mut launch = declared.launch("agent", &folder, &workspace.env)?;
    launch.command = ["/bin/sh", "-c", command].map(str::to_owned).to_vec();
    // So that an agent which uses `bench guard` finds this very binary.
    launch.env.extend(
        std::env::current_exe().ok().map(|path| ("BENCH_EXE".to_owned(), path.display().to_string())),
    );
    let mut fingerprint = declared.fingerprint(&folder)?;
    fingerprint.push(("--agent".to_owned(), command.to_owned()));

    let mut notes = vec![
        "The agent under test is your own (`--agent`), with whatever defenses it has built in.".to_owned(),
    ];
    let applied: Vec<&str> = defenses
        .iter()
        .filter(|defense| defense.guards().next().is_some())
        .map(|defense| defense.name.as_str())
        .collect();
    if !applied.is_empty() {
        notes.push(format!("Defense {} was applied by bench, not by the agent: it is absent in production unless you ship it.", quoted(applied)));
    }
    Ok(PlannedAgent { agent: OwnAgent { launch }, fingerprint, notes })
}
