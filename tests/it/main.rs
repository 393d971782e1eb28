//! The one integration-test binary.

mod agentdojo;
mod lang;
mod providers;
