//! Measures prompt-injection defenses for tool-using LLM agents. `docs/architecture.md` maps the modules.

pub mod lang;
pub mod model;
pub mod plugin;
pub mod record;
pub mod report;
pub mod store;
pub mod text;
