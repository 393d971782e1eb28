//! Source text to a checked tree. The parser's own tree does not leave this module.

mod definitions;
pub mod effects;
mod expressions;
mod lowering;
mod patterns;
mod statements;
pub mod tree;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use self::effects::{Effects, Group};
use self::lowering::Lowering;
use self::tree::Stmt;
use super::SyntaxError;
use super::library::Global;
use super::limits::SOURCE_BYTES;

/// A top-level statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// Its bytes in the source.
    pub range: Range<usize>,
    /// The variables that it binds; not classes, functions or imports.
    pub assigns: Vec<String>,
    /// At any depth.
    pub calls: Vec<CallSite>,
}

/// A call of a tool or of `query_ai_assistant`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    pub name: String,
    pub line: usize,
    /// Under a branch, a filter, `while` or `except`, or in a function.
    pub conditional: bool,
    /// In a loop or a comprehension.
    pub repeated: bool,
}

/// What the whole program says about one name, in whichever scope.
#[derive(Debug)]
pub(super) struct Variable {
    pub text: Arc<str>,
    /// Its meaning while it is unbound.
    pub global: Option<Global>,
    /// It is only ever given new objects, so a mutation through it reaches nothing that it has not held.
    pub owns: bool,
}

/// Parsed once, run many times.
#[derive(Debug)]
pub struct Program {
    source: String,
    statements: Vec<Statement>,
    unimplemented: Option<SyntaxError>,
    pub(super) body: Vec<Stmt>,
    pub(super) variables: Vec<Variable>,
    /// For each group, the one that stands for all that it shares objects with.
    pub(super) roots: Vec<Group>,
    /// By root: what the group's functions could change outside themselves.
    pub(super) latent: BTreeMap<Group, Effects>,
}

impl Program {
    /// Refuses syntax and imports that the interpreter does not support.
    pub fn parse(source: &str) -> Result<Program, SyntaxError> {
        if source.len() > SOURCE_BYTES {
            let message = format!("the program is longer than the limit of {SOURCE_BYTES} bytes");
            return Err(SyntaxError { message, line: 1, column: 1 });
        }
        let lowering = Lowering::new(source);
        match ruff_python_parser::parse_module(source) {
            Ok(parsed) => lowering
                .check_parentheses(parsed.tokens())
                .and_then(|()| lowering.program(&parsed.syntax().body)),
            Err(error) => Err(lowering.refusal(error.location, error.error.to_string())),
        }
    }

    /// Refuses a method, module member or Python builtin that nothing implements.
    /// Any other unknown function counts as a tool.
    pub fn check_methods(&self) -> Result<(), SyntaxError> {
        self.unimplemented.clone().map_or(Ok(()), Err)
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }
}
