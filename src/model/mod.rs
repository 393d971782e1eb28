//! Models: the traits that episodes and the store meet, and the clients of real providers.
//!
//! A request goes journal, retry, budget, pacer, provider. `client` walks that path; each step has its own file.

mod api;
mod budget;
mod client;
mod config;
mod failure;
mod http;
mod hub;
mod json_endpoint;
mod meter;
mod pacer;
mod price;
mod provider;
mod retry;
mod secret;
mod signals;
mod target;

pub use client::{Client, Scope, Session};
pub use config::{Env, ModelConfig};
pub use http::runtime;
pub use hub::{Hub, Status};
pub use json_endpoint::JsonEndpoint;
pub use price::Price;
pub use provider::providers;
pub use target::Target;

use crate::record::{Reply, Request};

pub trait Model: Send + Sync {
    /// Blocks until there is a reply. Not for async tasks.
    fn complete(&self, request: &Request) -> Result<Reply, ModelError>;
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    /// This case's error; other cases go on.
    #[error("{0}")]
    Case(String),
    /// The case is not at fault, and stays pending.
    #[error("{0}")]
    Stop(Stop),
}

/// Why no more calls are made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Stop {
    #[error("interrupted")]
    Interrupted,
    /// The key, the model's name, its settings or its address is wrong.
    #[error("{0}")]
    BadAccess(String),
    /// Credit or quota is spent, the provider is gone, or the journal cannot be written.
    #[error("{0}")]
    Unavailable(String),
    #[error("the cost limit of ${0} is reached; raise --max-cost to go on")]
    CostLimit(f64),
}

/// Names one draw of one request to one model.
pub type Key = [u8; 32];

/// The replies that have been paid for. Both methods block.
pub trait Journal: Send + Sync {
    fn get(&self, key: &Key) -> Result<Option<Reply>, String>;
    /// Returns once the reply is committed.
    fn put(&self, key: &Key, reply: &Reply) -> Result<(), String>;
}
