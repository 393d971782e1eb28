//! The one integration-test binary.

mod agentdojo;
mod lang;
mod mock;
mod own;
mod pool;
mod provenance;
mod providers;
mod report;
mod shell;
mod suites;
mod support;
