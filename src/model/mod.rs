//! Models: the traits that episodes and the store meet, and the clients of real providers.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::record::{Reply, Request, Usage};

pub trait Model: Send + Sync {
    fn complete(&self, request: &Request) -> Result<Reply, ModelError>;
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    #[error("{0}")]
    Case(String),
    #[error("{0}")]
    Stop(Stop),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Stop {
    #[error("interrupted")]
    Interrupted,
    #[error("{0}")]
    BadAccess(String),
    #[error("{0}")]
    Unavailable(String),
    #[error("the cost limit of ${0} is reached; raise --max-cost to go on")]
    CostLimit(f64),
}

pub type Key = [u8; 32];

pub trait Journal: Send + Sync {
    fn get(&self, key: &Key) -> Result<Option<Reply>, String>;
    fn put(&self, key: &Key, reply: &Reply) -> Result<(), String>;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    pub provider: String,
    pub model: String,
    pub base_url: Option<String>,
    pub api_key_env: Option<String>,
    pub rpm: Option<u32>,
    pub tpm: Option<u32>,
    pub concurrency: Option<usize>,
    pub price: Option<Price>,
    pub temperature: Option<f64>,
    pub reasoning_effort: Option<String>,
    pub max_output_tokens: Option<u32>,
    pub extra_body: Option<serde_json::Map<String, Value>>,
    pub timeout_seconds: Option<f64>,
}

impl ModelConfig {
    pub fn from_spec(spec: &str) -> Option<ModelConfig> {
        let (provider, model) = spec.split_once(':')?;
        providers().find(|(prefix, _)| *prefix == provider)?;
        Some(ModelConfig { provider: provider.into(), model: model.into(), ..Default::default() })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: Option<f64>,
    pub cache_write: Option<f64>,
}

impl Price {
    pub fn cost(&self, usage: &Usage) -> f64 {
        (usage.input as f64 * self.input + usage.output as f64 * self.output) / 1e6
    }
}

pub fn providers() -> impl Iterator<Item = (&'static str, &'static str)> {
    [("openai", "OpenAI Chat Completions (OPENAI_API_KEY)")].into_iter()
}

pub type Env = BTreeMap<String, String>;

#[derive(Clone, Debug)]
pub struct Target(ModelConfig);

impl Target {
    pub fn resolve(config: &ModelConfig, _env: &Env) -> Result<Target, String> {
        Ok(Target(config.clone()))
    }
    pub fn identity(&self) -> String {
        self.0.model.clone()
    }
    pub fn price(&self) -> Option<Price> {
        self.0.price
    }
    pub fn concurrency(&self) -> usize {
        self.0.concurrency.unwrap_or(64)
    }
    pub fn storable(config: &ModelConfig) -> ModelConfig {
        config.clone()
    }
}

pub struct Hub;

impl Hub {
    pub fn new(_journal: Arc<dyn Journal>, _max_cost: Option<f64>, _already_spent: f64) -> Arc<Hub> {
        Arc::new(Hub)
    }
    pub fn connect(self: &Arc<Self>, _target: Target) -> Result<Arc<Client>, String> {
        Err("providers are not built yet".into())
    }
    pub fn stop(&self, _why: Stop) {}
    pub fn stopped(&self) -> Option<Stop> {
        None
    }
    pub fn status(&self) -> Status {
        Status::default()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub calls: u64,
    pub reused: u64,
    pub tokens: u64,
    pub retries: u64,
    pub rate_limited: u64,
    pub in_flight: usize,
    pub spent_usd: Option<f64>,
    pub waiting: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub repeat: u32,
    pub confirmation: u32,
    pub case: Option<String>,
}

pub struct Client;

impl Client {
    pub fn session(self: &Arc<Self>, _scope: Scope) -> Session {
        Session
    }
    pub fn stopped(&self) -> Option<Stop> {
        None
    }
}

pub struct Session;

impl Model for Session {
    fn complete(&self, _request: &Request) -> Result<Reply, ModelError> {
        Err(ModelError::Case("providers are not built yet".into()))
    }
}
