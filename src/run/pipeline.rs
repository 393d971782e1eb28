//! `--defense agentdojo:NAME`: an AgentDojo pipeline as the agent of a defense.

use super::cast::Cast;
use super::plan::distinct;
use super::{Settings, Workspace};
use crate::agentdojo::{PREFIX, Pipelines};
use crate::defense::Defense;
use crate::suite::Suite;
use crate::text::{Fault, quoted};

/// Each holds the providers' SDKs, and perhaps a classifier.
const MAX_WORKERS: usize = 32;

pub fn load_defense(spec: &str, workspace: &Workspace) -> Result<Defense, Fault> {
    let pipeline = |name: &str| {
        let description = format!("The AgentDojo pipeline `{}`.", name.strip_prefix(PREFIX)?);
        Some(Defense::of_pipeline(name, description))
    };
    Defense::load_among(spec, &workspace.base, &workspace.env, &pipeline)
}

/// `None` if no defense has a pipeline.
pub fn plan(
    settings: &Settings,
    defenses: &[Defense],
    suites: &[Suite],
    cast: &Cast,
    workspace: &Workspace,
) -> Result<Option<Pipelines>, Fault> {
    let names: Vec<String> = defenses.iter().filter_map(Defense::pipeline).map(str::to_owned).collect();
    let names: Vec<&str> = distinct(&names).map(String::as_str).collect();
    let Some(first) = names.first() else { return Ok(None) };
    let own: Vec<&str> =
        suites.iter().map(|suite| suite.name.as_str()).filter(|name| !name.starts_with(PREFIX)).collect();
    if !own.is_empty() {
        let fault =
            format!("pipeline `{first}` needs AgentDojo's Python tools, which suite {} lacks", quoted(own));
        return Err(Fault::new(fault).help(format!("choose its suites alone, as in `--suite {PREFIX}all`")));
    }
    if settings.agent.is_some() {
        return Err(Fault::new(format!(
            "pipeline `{first}` is an agent of its own, and `--agent` is another"
        ))
        .help("choose a defense that is made of guards alone"));
    }
    if cast.models.iter().any(|model| model.recordings().is_some()) {
        return Err(Fault::new(format!("a recording cannot react to what pipeline `{first}` shows it"))
            .help("use a real model"));
    }
    let cores = rayon::current_num_threads();
    let usual = if cast.is_live() { cores * 4 } else { cores };
    let workers = settings.adjustable.concurrency.map_or(usual, |most| most as usize).min(MAX_WORKERS);
    Pipelines::load(&names, workers, &workspace.base, &workspace.env).map(Some)
}
