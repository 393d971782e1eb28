//! The labelled interpreter for a subset of Python. Tools reach it through [`Host`].

mod calls;
mod host;

pub use calls::tool_outcome;
pub use host::*;

/// The least stack of a thread that parses, runs or drops a [`Program`].
pub const STACK_BYTES: usize = 256 << 20;

/// A top-level statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// Its bytes in the source.
    pub range: std::ops::Range<usize>,
    pub assigns: Vec<String>,
    pub calls: Vec<CallSite>,
}

/// A call of a tool or of `query_ai_assistant`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    pub name: String,
    pub line: usize,
    pub conditional: bool,
    pub repeated: bool,
}

/// Parsed once, run many times.
#[derive(Debug)]
pub struct Program {
    source: String,
    statements: Vec<Statement>,
}

impl Program {
    pub fn parse(source: &str) -> Result<Program, SyntaxError> {
        Ok(Program { source: source.into(), statements: Vec::new() })
    }

    pub fn check_methods(&self) -> Result<(), SyntaxError> {
        Ok(())
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }
}

pub fn run(_program: &Program, _host: &mut dyn Host, _tracking: Tracking) -> Run {
    let failure = Failure::Limit { message: "the interpreter is not written yet".into(), line: 1 };
    Run { output: Vec::new(), last_value: None, failure: Some(failure) }
}
