//! The models of guards that serve a production agent: paced and retried as in a run, with nothing stored.

use std::sync::Arc;

use super::cast::Cast;
use super::{Settings, Workspace};
use crate::defense::{Defense, Models};
use crate::model::{Hub, Journal, Key, Model, ModelError, Scope};
use crate::record::{Reply, Request};
use crate::text::Fault;

pub struct LiveModels(Cast);

struct Forgetful;

impl Journal for Forgetful {
    fn get(&self, _: &Key) -> Result<Option<Reply>, String> {
        Ok(None)
    }

    fn put(&self, _: &Key, _: &Reply) -> Result<(), String> {
        Ok(())
    }
}

impl LiveModels {
    pub fn connect(
        model: Option<String>,
        defense: &Defense,
        workspace: &Workspace,
    ) -> Result<LiveModels, Fault> {
        let settings = Settings {
            model: model.into_iter().collect(),
            approver: "nobody".to_owned(),
            ..Settings::default()
        };
        let mut cast = Cast::resolve(&settings, std::slice::from_ref(defense), workspace, false)?;
        let needs_default = defense.guards().any(|(_, traits)| traits.role.is_some())
            || defense.plugin_models().any(|name| !cast.roles.contains_key(name));
        if (needs_default && cast.models.is_empty()) || cast.actors().any(|actor| actor.target().is_none()) {
            return Err(Fault::new(format!("defense `{}` needs a real model", defense.name))
                .help("add `--model PROVIDER:NAME`"));
        }
        cast.connect(&Hub::new(Arc::new(Forgetful), None, 0.0))?;
        Ok(LiveModels(cast))
    }
}

impl Models for LiveModels {
    fn ask(&self, role: &str, request: &Request) -> Result<Reply, ModelError> {
        let client = self.0.roles.get(role).or(self.0.models.first()).and_then(|actor| actor.client.as_ref());
        client
            .ok_or_else(|| ModelError::Case(format!("role `{role}` has no model")))?
            .session(Scope::default())
            .complete(request)
    }
}
