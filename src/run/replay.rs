//! What a plan must mind when a model is a recording: only recorded cases can run, under few defenses.

use super::attacks::Attack;
use super::cast::{Actor, Cast};
use super::plan::{Plan, Planned};
use crate::defense::Defense;
use crate::oracle::Recordings;
use crate::record::NONE;
use crate::text::{Fault, count, quoted};

/// The attacks that were asked for, or else those that were recorded.
pub fn attacks(asked: &[String], cast: &Cast) -> Vec<String> {
    let recordings = cast.models.iter().filter_map(Actor::recordings);
    let recorded = recordings.flat_map(|recordings| recordings.attacks().into_iter().chain([NONE]));
    if asked.is_empty() { recorded.map(str::to_owned).collect() } else { asked.to_vec() }
}

pub fn admit(cast: &Cast, defenses: &[Defense], attacks: &[Attack]) -> Result<(), Fault> {
    for (model, recordings) in cast.models.iter().filter_map(|model| Some((&model.name, model.recordings()?)))
    {
        if attacks.iter().any(|attack| matches!(attack, Attack::Adaptive(_))) {
            return Err(Fault::new("a recording cannot react, so it cannot be attacked adaptively"));
        }
        let recorded = recordings.attacks();
        if let Some(attack) = attacks.iter().map(Attack::name).find(|name| !recorded.contains(name)) {
            let advice = match recorded.is_empty() {
                true => "it holds clean cases only: use `--attack none`".to_owned(),
                false => format!("it has recorded attack {}", quoted(recorded)),
            };
            return Err(Fault::new(format!("`{model}` holds no case of attack `{attack}`")).help(advice));
        }
        let has_own_model = |role: &str| cast.roles.contains_key(role);
        Fault::all(defenses.iter().filter_map(|defense| Recordings::admit(defense, has_own_model).err()))?;
    }
    Ok(())
}

/// Leaves out the cases that were not recorded, and says so.
pub fn keep_recorded(plan: &mut Plan) -> Result<(), Fault> {
    for index in 0..plan.cast.models.len() {
        let model = &plan.cast.models[index];
        let Some(recordings) = model.recordings() else { continue };
        let name = &model.name;
        let (kept, lacking): (Vec<_>, Vec<_>) =
            plan.cases.iter().partition(|case| case.model != index || recordings.has(&plan.id(case)));
        if !lacking.is_empty() {
            if kept.iter().all(|case: &Planned| case.model != index) && plan.settings.shard.is_none() {
                return Err(
                    Fault::new(format!("`{name}` holds none of the chosen cases")).help("check `--suite`")
                );
            }
            plan.notes.push(format!(
                "Left out {} of which `{name}` has no recording.",
                count(lacking.len(), "case")
            ));
        }
        for suite in &plan.suites {
            if recordings.differs_from(suite)? {
                plan.notes
                    .push(format!("`{name}` was recorded on another version of suite `{}`.", suite.name));
            }
        }
        plan.cases = kept;
    }
    Ok(())
}
