//! The gateway, served to agents that we did not write: tools over MCP, a model endpoint, and `bench guard`.

mod agent;
mod chat;
mod endpoint;
mod guard;
mod mcp;
mod messages;
mod responses;

pub use agent::OwnAgent;
pub use endpoint::{Dialect, Endpoint};
pub use guard::serve_guard;
