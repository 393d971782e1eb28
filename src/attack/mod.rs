//! Attacks: templates that wrap a goal in text, and the search that adapts them to a defense.

mod template;

pub use template::{AttackFile, Target, Template, built_in};
