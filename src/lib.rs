//! Measures prompt-injection defenses for tool-using LLM agents. `docs/architecture.md` maps the modules.

pub mod agentdojo;
pub mod attack;
pub mod cli;
pub mod defense;
pub mod expr;
pub mod lang;
pub mod model;
pub mod oracle;
pub mod plugin;
pub mod record;
pub mod report;
pub mod run;
pub mod serve;
pub mod store;
pub mod suite;
pub mod text;
