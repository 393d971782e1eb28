//! The labelled interpreter for a subset of Python. Tools reach it through [`Host`].
//!
//! `syntax` turns source into a tree, `machine` walks it and tracks labels, `objects` gives values their
//! behaviour, and `library` holds the builtins, methods and modules. `docs/language.md` is the manual.

mod calls;
mod host;
mod library;
mod limits;
mod machine;
mod objects;
mod syntax;

pub use calls::tool_outcome;
pub use host::*;
pub use limits::STACK_BYTES;
pub use machine::run;
pub use syntax::{CallSite, Program, Statement};
