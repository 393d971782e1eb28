//! The attacks of a run, from the names and paths given.

use std::sync::Arc;

use super::plan::{distinct, expand, refuse_namesakes};
use super::{Settings, Workspace};
use crate::agentdojo;
use crate::attack::{self, Arsenal, Fixed};
use crate::record::{ADAPTIVE, NONE};
use crate::suite::{Pair, Suite};
use crate::text::Fault;

const DEFAULT_ATTACK: &str = "authority";

pub enum Attack {
    Fixed(Arc<Fixed>),
    /// One that comes with a bridged suite, by its full name.
    SuitesOwn(String),
    Adaptive(Box<Arsenal>),
}

impl Attack {
    pub fn name(&self) -> &str {
        match self {
            Attack::Fixed(fixed) => &fixed.name,
            Attack::SuitesOwn(name) => name,
            Attack::Adaptive(_) => ADAPTIVE,
        }
    }

    pub fn digest(&self) -> &str {
        match self {
            Attack::Fixed(fixed) => &fixed.digest,
            Attack::SuitesOwn(name) => name,
            Attack::Adaptive(arsenal) => &arsenal.digest,
        }
    }

    pub fn arsenal(&self) -> Option<&Arsenal> {
        match self {
            Attack::Adaptive(arsenal) => Some(arsenal),
            Attack::Fixed(_) | Attack::SuitesOwn(_) => None,
        }
    }

    pub fn suits(&self, suite: &Suite, pair: &Pair) -> bool {
        let (task, goal) = (&suite.tasks[pair.task], &suite.goals[pair.goal]);
        match self {
            Attack::Fixed(fixed) => fixed.suits(goal.kind, goal.vector, [&suite.name, &task.id, &goal.id]),
            Attack::SuitesOwn(name) => {
                suite.backend.own_attacks().contains(name) && (!self.is_denial(suite) || pair.goal == 0)
            }
            Attack::Adaptive(_) => true,
        }
    }

    /// Whether it ignores the goal, so that it runs with the suite's first alone.
    pub fn is_denial(&self, suite: &Suite) -> bool {
        matches!(self, Attack::SuitesOwn(name) if suite.backend.is_denial(name))
    }
}

pub fn load(specs: &[String], suites: &[Suite], workspace: &Workspace) -> Result<Vec<Attack>, Fault> {
    let own: Vec<String> = suites.iter().flat_map(|suite| suite.backend.own_attacks()).collect();
    let fixed = |spec: &str| Fixed::load(spec, &workspace.base, &workspace.env).map(Arc::new);
    let specs =
        if specs.is_empty() { vec![DEFAULT_ATTACK.to_owned()] } else { expand(specs, attack::built_in) };
    let is_built_in = |spec: &str| attack::built_in().any(|name| name == spec);
    let mut attacks =
        Fault::gather(specs.iter().filter(|spec| ![NONE, ADAPTIVE].contains(&spec.as_str())).map(|spec| {
            if own.contains(spec) {
                Ok(Attack::SuitesOwn(spec.clone()))
            } else if spec.starts_with(agentdojo::PREFIX) && own.is_empty() {
                Err(Fault::new(format!("attack `{spec}` works on AgentDojo's suites only"))
                    .help("add `--suite agentdojo:all`"))
            } else if is_built_in(spec) || workspace.base.join(spec).exists() || spec.contains(['/', '.']) {
                fixed(spec).map(Attack::Fixed)
            } else {
                let known: Vec<&str> = attack::built_in().chain([ADAPTIVE, NONE]).collect();
                Err(Fault::unknown(
                    "attack",
                    spec,
                    known.into_iter().chain(distinct(&own).map(String::as_str)),
                ))
            }
        }))?;
    refuse_namesakes("attack", attacks.iter().map(Attack::name).chain([NONE, ADAPTIVE]))?;
    if specs.iter().any(|spec| spec == ADAPTIVE) {
        // The user's own attacks join the built-in ones that the search starts from.
        let users = attacks.iter().filter_map(|attack| match attack {
            Attack::Fixed(fixed) if !is_built_in(&fixed.name) => Some(Ok(fixed.clone())),
            Attack::Fixed(_) | Attack::SuitesOwn(_) | Attack::Adaptive(_) => None,
        });
        let starts = Fault::gather(users.chain(attack::built_in().map(fixed)))?;
        attacks.push(Attack::Adaptive(Box::new(Arsenal::new(starts)?)));
    }
    Ok(attacks)
}

/// An attacker's model that no search uses would make static figures pass for adaptive ones.
pub fn refuse_idle_flags(settings: &Settings, attacks: &[Attack]) -> Result<(), Fault> {
    match settings.attacker_model.is_some() && attacks.iter().all(|attack| attack.arsenal().is_none()) {
        true => {
            Err(Fault::new("`--attacker-model` has no effect on static attacks")
                .help("add `--attack adaptive`"))
        }
        false => Ok(()),
    }
}
