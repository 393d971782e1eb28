//! Generators, and with them comprehensions: steps through the statements that yield, and runs the others whole.
//!
//! The control label of a generator only grows. What decided one item also decides the position of every later
//! one, so little would be gained by taking it down.

use std::rc::Rc;
use std::sync::Arc;

use super::execute::Exit;
use super::flow::Control;
use super::scope::Scope;
use super::value::absorb;
use super::{Cursor, Machine, Outcome, Value};
use crate::lang::syntax::tree::{Block, Loop, Stmt, StmtKind};
use crate::record::Label;

pub struct Generator {
    pub scope: Rc<Scope>,
    control: Control,
    /// Innermost last.
    open: Vec<Open>,
}

enum Open {
    /// With the position of its next statement.
    Block(Block, usize),
    Loop(Arc<Loop>, (Cursor, Label)),
}

impl Generator {
    pub fn new(scope: Rc<Scope>) -> Self {
        Generator { open: vec![Open::Block(scope.code.body.clone(), 0)], scope, control: Control::default() }
    }
}

impl Machine<'_> {
    pub(super) fn resume(&mut self, generator: &mut Generator) -> Outcome<Option<Value>> {
        let Generator { scope, control, open } = generator;
        let mut sources = Label::NONE;
        let item = self.in_frame(scope.clone(), control, |vm| vm.run_to_yield(scope, open, &mut sources));
        self.see(&sources);
        item.inspect_err(|_| open.clear())
    }

    /// `sources` takes in the labels of what the loops draw from, which count under normal tracking too.
    fn run_to_yield(
        &mut self,
        scope: &Scope,
        open: &mut Vec<Open>,
        sources: &mut Label,
    ) -> Outcome<Option<Value>> {
        // All of a function's statements are in one group.
        self.enter(&scope.code.body[0])?;
        while let Some(innermost) = open.last_mut() {
            self.charge(1)?;
            match innermost {
                Open::Loop(repeated, source) => {
                    let goes_on = self.next_round(&repeated.head, source)?;
                    absorb(sources, &source.1);
                    let next = if goes_on { repeated.body.clone() } else { repeated.otherwise.clone() };
                    open.truncate(open.len() - usize::from(!goes_on));
                    open.push(Open::Block(next, 0));
                }
                Open::Block(block, position) if *position == block.len() => drop(open.pop()),
                Open::Block(block, position) => {
                    *position += 1;
                    let (block, position) = (block.clone(), *position - 1);
                    if let Some(item) = self.step(&block[position], open)? {
                        return Ok(Some(item));
                    }
                }
            }
        }
        Ok(None)
    }

    fn step(&mut self, statement: &Stmt, open: &mut Vec<Open>) -> Outcome<Option<Value>> {
        self.line = statement.line;
        match &statement.kind {
            StmtKind::Yield(item) => return self.evaluate(item).map(Some),
            StmtKind::If(branch) if statement.yields => {
                let (holds, condition) = self.test(&branch.test)?;
                if self.strict {
                    absorb(&mut self.control.branch, &condition);
                }
                open.push(Open::Block(if holds { branch.then.clone() } else { branch.otherwise.clone() }, 0));
            }
            StmtKind::Loop(repeated) if statement.yields => {
                open.push(Open::Loop(repeated.clone(), self.start_loop(&repeated.head)?));
            }
            _ => {
                let exit = self.execute(statement)?;
                let innermost_loop =
                    || open.iter().rposition(|open| matches!(open, Open::Loop(..))).unwrap_or(0);
                open.truncate(match exit {
                    Exit::Next => open.len(),
                    Exit::Continue => innermost_loop() + 1,
                    Exit::Break => innermost_loop(),
                    Exit::Return(_) => 0,
                });
            }
        }
        Ok(None)
    }
}
