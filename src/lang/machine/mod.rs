//! Runs a program: the state of one run, and its limits.

mod arguments;
mod calls;
mod cursor;
mod evaluate;
mod execute;
mod flow;
mod generator;
mod heap;
mod scope;
mod tools;
mod value;

use std::rc::Rc;

pub use self::arguments::Args;
pub use self::calls::Closure;
pub use self::cursor::Cursor;
use self::flow::Control;
use self::heap::Heap;
use self::scope::{Scope, Slot};
pub use self::tools::query_ai_assistant;
use self::value::Mutable;
pub use self::value::{Data, List, Map, Value};
use super::limits::*;
use super::syntax::effects::Group;
use super::syntax::tree::StmtKind;
use super::{Failure, Host, Printed, Program, Run, Tracking};
use crate::record::Label;

/// Why evaluation cannot go on.
pub enum Stop {
    /// A built-in exception, which gets its label when the operation that found it ends.
    Error(&'static str, String),
    /// An exception, and the line that raised it.
    Raised(Box<(Value, usize)>),
    Limit(String),
    Halt,
}

pub type Outcome<T = Value> = Result<T, Stop>;

/// `raise!(ValueError, "no {thing}")` is an `Err` with that built-in exception.
macro_rules! raise {
    ($kind:ident, $($message:tt)*) => {
        Err($crate::lang::machine::Stop::Error(stringify!($kind), format!($($message)*)))
    };
}
pub(super) use raise;

pub struct Machine<'a> {
    program: &'a Program,
    host: &'a mut dyn Host,
    strict: bool,
    globals: Vec<Slot>,
    /// `None` at the top level.
    scope: Option<Rc<Scope>>,
    heap: Heap,
    /// The labels of all that the operation in progress has looked at.
    seen: Label,
    /// The objects that the operations in progress have changed.
    written: Vec<Rc<dyn Mutable>>,
    control: Control,
    /// What decided that no exception has been raised since the outermost open `try` began.
    unraised: Label,
    open_tries: usize,
    /// The exceptions whose handlers are running.
    handling: Vec<Value>,
    group: Group,
    line: usize,
    steps_left: usize,
    depth: usize,
    call_depth: usize,
    data_depth: usize,
    extractions: usize,
    output: Vec<Printed>,
    /// The regular expressions compiled so far.
    pub patterns: Vec<Rc<super::library::Pattern>>,
}

/// Runs `program` to its end or its first failure, on a thread with [`STACK_BYTES`] of stack.
pub fn run(program: &Program, host: &mut dyn Host, tracking: Tracking) -> Run {
    let mut machine = Machine {
        program,
        host,
        strict: tracking == Tracking::Strict,
        globals: program.variables.iter().map(|_| Slot::default()).collect(),
        scope: None,
        heap: Heap::default(),
        seen: Label::NONE,
        written: Vec::new(),
        control: Control::default(),
        unraised: Label::NONE,
        open_tries: 0,
        handling: Vec::new(),
        group: 0,
        line: 1,
        steps_left: STEPS,
        depth: 0,
        call_depth: 0,
        data_depth: 0,
        extractions: 0,
        output: Vec::new(),
        patterns: Vec::new(),
    };
    let (last_value, failure) = match machine.top_level() {
        Ok(last_value) => (last_value, None),
        Err(stop) => (None, Some(machine.failure(stop))),
    };
    Run { output: machine.output, last_value, failure }
}

impl Machine<'_> {
    fn top_level(&mut self) -> Outcome<Option<Printed>> {
        let body = &self.program.body;
        let Some(last @ super::syntax::tree::Stmt { kind: StmtKind::Expr(expr), .. }) = body.last() else {
            return self.block(body).map(|_| None);
        };
        self.block(&body[..body.len() - 1])?;
        self.enter(last)?;
        let value = self.evaluate(expr)?;
        let (text, label) =
            self.observe(|vm| if vm.is_none(&value) { Ok(None) } else { vm.str(&value).map(Some) })?;
        Ok(text.map(|text| Printed { text: text + "\n", label }))
    }

    fn failure(&mut self, stop: Stop) -> Failure {
        match stop {
            Stop::Limit(message) => Failure::Limit { message, line: self.line },
            Stop::Halt => Failure::Halted { line: self.line },
            Stop::Error(kind, message) => {
                Failure::Raised { kind: kind.into(), message, label: self.control_label(), line: self.line }
            }
            Stop::Raised(raised) => {
                let (error, line) = *raised;
                // The exception's own `__str__` may raise another, and so on: the steps bound that.
                let mut error = error;
                loop {
                    match self.observe(|vm| Ok((vm.open(&error).type_name().to_string(), vm.str(&error)?))) {
                        Ok(((kind, message), label)) => {
                            return Failure::Raised { kind, message, label, line };
                        }
                        Err(Stop::Raised(next)) => error = next.0,
                        Err(other) => return self.failure(other),
                    }
                }
            }
        }
    }

    /// Pays for work before it is done.
    pub fn charge(&mut self, steps: usize) -> Outcome<()> {
        if steps > self.steps_left {
            self.steps_left = 0;
            return Err(Stop::Limit(format!("the program needs more than the limit of {STEPS} steps")));
        }
        self.steps_left -= steps;
        Ok(())
    }

    /// Pays for a string of this length.
    pub fn reserve_text(&mut self, bytes: usize) -> Outcome<()> {
        check_text(bytes)?;
        self.charge(bytes / BYTES_COPIED_PER_STEP)
    }

    /// Pays for going through a string character by character.
    pub fn scan(&mut self, text: &str) -> Outcome<()> {
        check_text(text.len())?;
        self.charge(text.len() / BYTES_SCANNED_PER_STEP)
    }

    /// Appends to a string that is being built.
    pub fn append(&mut self, text: &mut String, more: &str) -> Outcome<()> {
        check_text(text.len() + more.len())?;
        self.charge(more.len() / BYTES_COPIED_PER_STEP)?;
        text.push_str(more);
        Ok(())
    }

    /// Goes one level into a value, which may hold itself.
    pub fn descend<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.data_depth >= DATA_DEPTH {
            return Err(Stop::Limit(format!("data is nested deeper than the limit of {DATA_DEPTH} levels")));
        }
        self.charge(1)?;
        self.data_depth += 1;
        let outcome = work(self);
        self.data_depth -= 1;
        outcome
    }

    /// Goes one level into the program. The caller takes `depth` down again.
    fn deepen(&mut self) -> Outcome<()> {
        if self.depth >= EVALUATION_DEPTH {
            return Err(Stop::Limit(format!(
                "evaluation is deeper than the limit of {EVALUATION_DEPTH} levels"
            )));
        }
        self.charge(1)?;
        self.depth += 1;
        Ok(())
    }

    pub fn print(&mut self, text: String) -> Outcome<()> {
        self.charge(OBJECT_STEPS + text.len() / BYTES_SCANNED_PER_STEP)?;
        self.output.push(Printed { text, label: self.seen.join(&self.control_label()) });
        Ok(())
    }
}

fn check_text(bytes: usize) -> Outcome<()> {
    if bytes > TEXT_BYTES {
        return Err(Stop::Limit(format!("a string is longer than the limit of {TEXT_BYTES} bytes")));
    }
    Ok(())
}
