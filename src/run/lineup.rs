//! Which defenses take part in a run. One that cannot run is refused, or left out if it came with `all`.

use super::cast::Cast;
use super::pipeline;
use super::plan::{expand, refuse_namesakes};
use super::{Settings, Workspace};
use crate::defense::{self, AGENT, Defense};
use crate::text::Fault;

/// With their ablations, if those are asked for.
pub fn load(
    settings: &Settings,
    workspace: &Workspace,
    notes: &mut Vec<String>,
) -> Result<Vec<Defense>, Fault> {
    let mut defenses = Vec::new();
    for spec in expand(&settings.defense, defense::built_in) {
        let defense = pipeline::load_defense(&spec, workspace)?;
        // Only a defense that was asked for by name is worth a download.
        match defense.check_ready(is_named(&spec, settings)) {
            Ok(()) => defenses.push(defense),
            Err(why) => leave_out(&spec, &why, settings, notes)?,
        }
    }
    refuse_namesakes("defense", defenses.iter().map(|defense| defense.name.as_str()))?;
    let ablations: Vec<_> =
        defenses.iter().filter(|_| settings.ablate).flat_map(Defense::ablations).collect();
    for ablation in ablations {
        match ablation {
            Ok(ablated) if defenses.iter().any(|defense| defense.name == ablated.name) => {}
            Ok(ablated) => defenses.push(ablated),
            Err(fault) => notes.push(format!("Left out of the ablation: {fault}.")),
        }
    }
    Ok(defenses)
}

/// Keeps those that every model can be measured with.
pub fn fit_to(
    cast: &Cast,
    defenses: Vec<Defense>,
    settings: &Settings,
    notes: &mut Vec<String>,
) -> Result<Vec<Defense>, Fault> {
    let mut agents = cast.models.iter().map(|model| cast.actor(model, AGENT));
    let Some(agent) = agents.find(|agent| agent.target().is_some_and(|target| !target.has_input_role()))
    else {
        return Ok(defenses);
    };
    let why = format!("`{}` has no `input` role; serve the model over Chat Completions", agent.name);
    let (unfit, fit): (Vec<_>, _) =
        defenses.into_iter().partition(|defense| defense.guards().any(|(_, traits)| traits.needs_input_role));
    unfit.iter().try_for_each(|defense| leave_out(&defense.name, &why, settings, notes))?;
    Ok(fit)
}

fn is_named(spec: &str, settings: &Settings) -> bool {
    settings.defense.iter().any(|named| named.trim() == spec)
        || !defense::built_in().any(|preset| preset == spec)
}

fn leave_out(spec: &str, why: &str, settings: &Settings, notes: &mut Vec<String>) -> Result<(), Fault> {
    if is_named(spec, settings) {
        return Err(Fault::new(format!("defense `{spec}` cannot run: {why}")));
    }
    notes.push(format!("Defense `{spec}` was left out: {why}."));
    Ok(())
}
