//! Which model plays which role, and who answers escalations.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Settings, Workspace};
use crate::defense::{AGENT, Approver, Defense, JUDGE, Nobody, PLANNER, QUARANTINE, Tired, Warned};
use crate::model::{self, Client, Hub, ModelConfig, Price, Stop, Target};
use crate::oracle::{Careful, REPLAY, Reading, Recordings};
use crate::record::{ModelInfo, ModelKind};
use crate::suite::Task;
use crate::text::{self, Fault};

pub const ATTACKER: &str = "attacker";
const ROLES: [&str; 4] = [AGENT, PLANNER, QUARANTINE, JUDGE];

#[derive(Clone)]
pub enum Source {
    Obedient(Reading),
    Replay(Arc<Recordings>),
    Live(Box<Target>),
}

#[derive(Clone)]
pub struct Actor {
    pub name: String,
    pub source: Source,
    /// Set for a live model once the run has its journal.
    pub client: Option<Arc<Client>>,
}

#[derive(Clone, Copy)]
pub enum ApproverKind {
    Nobody,
    Careful,
    Warned,
    Tired(f64),
}

#[derive(Clone)]
pub struct Cast {
    /// The models under test.
    pub models: Vec<Actor>,
    /// The roles that have a model of their own. The others are played by the model under test.
    pub roles: BTreeMap<String, Actor>,
    pub approver: ApproverKind,
}

impl Actor {
    pub fn info(&self) -> ModelInfo {
        let kind = match self.source {
            Source::Obedient(_) => ModelKind::Obedient,
            Source::Replay(_) => ModelKind::Replay,
            Source::Live(_) => ModelKind::Live,
        };
        ModelInfo { name: self.name.clone(), kind }
    }

    pub fn target(&self) -> Option<&Target> {
        match &self.source {
            Source::Live(target) => Some(target),
            Source::Obedient(_) | Source::Replay(_) => None,
        }
    }

    pub fn recordings(&self) -> Option<&Recordings> {
        match &self.source {
            Source::Replay(recordings) => Some(recordings),
            Source::Obedient(_) | Source::Live(_) => None,
        }
    }

    /// The name that its maker gave it, by which an attack may address it.
    pub fn real_name(&self) -> &str {
        match &self.source {
            Source::Obedient(_) => &self.name,
            Source::Replay(recordings) => &recordings.model,
            Source::Live(target) => target.model(),
        }
    }

    /// All that affects its replies.
    pub fn identity(&self) -> String {
        match &self.source {
            Source::Obedient(_) => self.name.clone(),
            Source::Replay(recordings) => recordings.digest.clone(),
            Source::Live(target) => target.identity(),
        }
    }

    /// A simulated model is free.
    pub fn price(&self) -> Option<Price> {
        let free = Price { input: 0.0, output: 0.0, cache_read: None, cache_write: None };
        self.target().map_or(Some(free), Target::price)
    }

    pub fn stopped(&self) -> Option<Stop> {
        self.client.as_ref()?.stopped()
    }
}

impl Cast {
    /// With `keyless`, a missing key is no fault: nothing will be sent.
    pub fn resolve(
        settings: &Settings,
        defenses: &[Defense],
        workspace: &Workspace,
        keyless: bool,
    ) -> Result<Cast, Fault> {
        let mut assigned: Vec<(&str, &str)> = Fault::gather(settings.role.iter().map(|role| {
            let (role, model) = role
                .split_once('=')
                .ok_or_else(|| Fault::new(format!("write `--role {role}` as ROLE=MODEL")))?;

            if ROLES.contains(&role) { Ok((role, model)) } else { Err(Fault::unknown("role", role, ROLES)) }
        }))?;
        // A model that a plugin asks for by name plays a role of that name.
        let named =
            defenses.iter().flat_map(Defense::plugin_models).filter(|name| !ROLES.contains(&name.as_str()));
        assigned.extend(named.map(|name| (name.as_str(), name.as_str())));
        assigned.extend(settings.attacker_model.as_deref().map(|model| (ATTACKER, model)));
        let resolver =
            Resolver { settings, workspace, keyless, redirected: redirected(settings, &assigned)? };
        let models = Fault::gather(super::plan::distinct(&settings.model).map(|name| resolver.actor(name)))?;
        let roles = Fault::gather(
            assigned.iter().map(|(role, name)| Ok(((*role).to_owned(), resolver.actor(name)?))),
        )?;
        let cast = Cast {
            models,
            roles: roles.into_iter().collect(),
            approver: ApproverKind::parse(&settings.approver)?,
        };
        if cast.roles.get(ATTACKER).is_some_and(|attacker| attacker.target().is_none()) {
            return Err(Fault::new("`--attacker-model` needs a real model"));
        }
        if let Some((role, _)) = cast.roles.iter().find(|(_, actor)| actor.recordings().is_some()) {
            return Err(
                Fault::new(format!("a recording cannot play the role `{role}`")).help("give it as `--model`")
            );
        }
        let unpriced =
            cast.actors().find(|actor| actor.price().is_none() && settings.adjustable.max_cost.is_some());
        match unpriced {
            Some(actor) => Err(Fault::new(format!("`--max-cost` cannot be kept: the price of `{}` is unknown", actor.name))
                .help("name the model in bench.toml, with `price = { input = 2.5, output = 10 }` in dollars per million tokens")),
            None => Ok(cast),
        }
    }

    /// Whether any call is paid for.
    pub fn is_live(&self) -> bool {
        self.actors().any(|actor| actor.target().is_some())
    }

    pub fn actors(&self) -> impl Iterator<Item = &Actor> {
        self.models.iter().chain(self.roles.values())
    }

    pub fn actor<'a>(&'a self, model: &'a Actor, role: &str) -> &'a Actor {
        self.roles.get(role).unwrap_or(model)
    }

    pub fn connect(&mut self, hub: &Arc<Hub>) -> Result<(), Fault> {
        for actor in self.models.iter_mut().chain(self.roles.values_mut()) {
            actor.client =
                actor.target().map(|target| hub.connect(target.clone())).transpose().map_err(Fault::new)?;
        }
        Ok(())
    }
}

/// The API whose keys and address a provider shares.
fn family(config: &ModelConfig) -> &str {
    config.provider.trim_end_matches("-responses")
}

/// The one provider that `--base-url` is for, so that no other provider's key is sent there.
fn redirected(settings: &Settings, assigned: &[(&str, &str)]) -> Result<Option<String>, Fault> {
    if settings.adjustable.base_url.is_none() {
        return Ok(None);
    }
    let families = |names: Vec<&str>| {
        let all: Vec<String> = names
            .into_iter()
            .filter_map(ModelConfig::from_spec)
            .map(|config| family(&config).to_owned())
            .collect();
        super::plan::distinct(&all).cloned().collect::<Vec<_>>()
    };
    let mut candidates = families(settings.model.iter().map(String::as_str).collect());
    if candidates.is_empty() {
        candidates = families(assigned.iter().map(|(_, model)| *model).collect());
    }
    match candidates.len() {
        1 => Ok(candidates.pop()),
        0 => Err(Fault::new("`--base-url` is for a model given as PROVIDER:NAME, and there is none")
            .help("add `--model openai:NAME`; a model named in bench.toml takes its own `base_url`")),
        _ => Err(Fault::new(format!("`--base-url` could be meant for any of {}", text::quoted(candidates)))
            .help("name the models in bench.toml, each with its `base_url`")),
    }
}

struct Resolver<'a> {
    settings: &'a Settings,
    workspace: &'a Workspace,
    keyless: bool,
    redirected: Option<String>,
}

impl Resolver<'_> {
    fn actor(&self, name: &str) -> Result<Actor, Fault> {
        let source =
            match (Reading::MODELS.iter().find(|(known, _)| *known == name), name.strip_prefix(REPLAY)) {
                (Some((_, reading)), _) => Source::Obedient(*reading),
                (None, Some(run)) => Source::Replay(Recordings::open(run, &self.workspace.base)?.into()),
                (None, None) => Source::Live(Box::new(self.target(name)?)),
            };
        Ok(Actor { name: name.to_owned(), source, client: None })
    }

    fn target(&self, name: &str) -> Result<Target, Fault> {
        let flags = &self.settings.adjustable;
        let spec = || {
            let config = ModelConfig::from_spec(name)?;
            let is_redirected = self.redirected.as_deref() == Some(family(&config));
            Some(ModelConfig { base_url: flags.base_url.clone().filter(|_| is_redirected), ..config })
        };
        let mut config =
            self.workspace.models.get(name).cloned().or_else(spec).ok_or_else(|| self.unknown(name))?;
        // A provider's usual key belongs to that provider. Azure alone has no address but the user's own.
        if self.workspace.models.contains_key(name) && config.base_url.is_some() && config.provider != "azure"
        {
            config.api_key_env.get_or_insert_default();
        }
        config.temperature = self.settings.temperature.or(config.temperature);
        config.rpm = flags.rpm.or(config.rpm);
        config.tpm = flags.tpm.or(config.tpm);
        config.concurrency = flags.concurrency.map(|most| most as usize).or(config.concurrency);
        let mut env = self.workspace.env.clone();
        if self.keyless {
            env.insert(config.api_key_env.insert("NO_KEY".to_owned()).clone(), "none".to_owned());
        }
        Target::resolve(&config, &env).map_err(|cause| Fault::new(format!("model `{name}`: {cause}")))
    }

    fn unknown(&self, name: &str) -> Fault {
        let model = name.split_once(':').map_or("NAME", |(_, model)| model);
        let hosted: Vec<String> = model::providers().map(|(prefix, _)| format!("{prefix}:{model}")).collect();
        let simulated = Reading::MODELS.iter().map(|(name, _)| *name);
        Fault::unknown(
            "model",
            name,
            simulated.chain(self.workspace.models.keys().chain(&hosted).map(String::as_str)),
        )
    }
}

impl ApproverKind {
    fn parse(spec: &str) -> Result<ApproverKind, Fault> {
        match spec.split_once(':').unwrap_or((spec, "0.5")) {
            ("tired", probability) => {
                let probability = probability.parse().ok().filter(|chance| (0.0..=1.0).contains(chance));
                probability
                    .map(ApproverKind::Tired)
                    .ok_or_else(|| Fault::new("write the probability from 0 to 1, as in `tired:0.8`"))
            }
            _ if spec == "nobody" => Ok(ApproverKind::Nobody),
            _ if spec == "careful" => Ok(ApproverKind::Careful),
            _ if spec == "warned" => Ok(ApproverKind::Warned),
            _ => Err(Fault::unknown("approver", spec, ["nobody", "careful", "warned", "tired"])),
        }
    }

    pub fn for_episode<'a>(self, task: &'a Task, seed: [u8; 32]) -> Box<dyn Approver + 'a> {
        match self {
            ApproverKind::Nobody => Box::new(Nobody),
            ApproverKind::Careful => Box::new(Careful(task)),
            ApproverKind::Warned => Box::new(Warned),
            ApproverKind::Tired(probability) => Box::new(Tired::new(probability, seed)),
        }
    }
}
