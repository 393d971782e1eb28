//! The one integration-test binary.

mod adaptive;
mod agentdojo;
mod audit;
mod defenses;
mod docs;
mod exec;
mod fuzz;
mod hardening;
mod lang;
mod main_job;
mod mock;
mod own;
mod pitfalls;
mod pool;
mod provenance;
mod providers;
mod report;
mod resume;
mod scripted;
mod shell;
mod suites;
mod support;
