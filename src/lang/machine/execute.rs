//! Runs statements.

use std::mem;

use super::value::absorb;
use super::{Cursor, Machine, Outcome, Stop, Value, raise};
use crate::lang::syntax::effects::Site;
use crate::lang::syntax::tree::*;
use crate::record::Label;

/// How a statement ended.
pub enum Exit {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl Machine<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Outcome<Exit> {
        for statement in block {
            match self.execute(statement)? {
                Exit::Next => {}
                exit => return Ok(exit),
            }
        }
        Ok(Exit::Next)
    }

    pub(super) fn enter(&mut self, statement: &Stmt) -> Outcome<()> {
        (self.line, self.group) = (statement.line, statement.group);
        self.charge(1)
    }

    pub(super) fn execute(&mut self, statement: &Stmt) -> Outcome<Exit> {
        (self.line, self.group) = (statement.line, statement.group);
        self.deepen()?;
        let exit = self.execute_kind(statement);
        self.depth -= 1;
        exit
    }

    fn execute_kind(&mut self, statement: &Stmt) -> Outcome<Exit> {
        match &statement.kind {
            StmtKind::Expr(expr) => drop(self.evaluate(expr)?),
            StmtKind::Assign(targets, value) => {
                let value = self.evaluate(value)?;
                for target in targets {
                    self.assign(target, value.clone())?;
                }
            }
            StmtKind::Update(target, operator, value, site) => {
                self.update(target, *operator, value, site.as_ref())?
            }
            StmtKind::Delete(targets) => targets.iter().try_for_each(|target| self.delete(target))?,
            StmtKind::If(branch) => {
                let (holds, condition) = self.test(&branch.test)?;
                let chosen = if holds { &branch.then } else { &branch.otherwise };
                return self.under(&condition, &branch.effects, |vm| vm.block(chosen));
            }
            StmtKind::Loop(repeated) => return self.repeat(statement, repeated),
            StmtKind::Try(attempt) => return self.attempt(statement, attempt),
            StmtKind::Break => return Ok(Exit::Break),
            StmtKind::Continue => return Ok(Exit::Continue),
            StmtKind::Return(value) => return Ok(Exit::Return(self.evaluate(value)?)),
            StmtKind::Raise(error) => self.throw(error.as_ref())?,
            StmtKind::Yield(_) => unreachable!("a generator steps through the statements that yield"),
        }
        Ok(Exit::Next)
    }

    pub(super) fn test(&mut self, test: &Expr) -> Outcome<(bool, Label)> {
        let value = self.evaluate(test)?;
        self.observe(|vm| Ok(vm.truth(&value)))
    }

    fn assign(&mut self, target: &Target, value: Value) -> Outcome<()> {
        match target {
            Target::Name(name) => drop(self.store(*name, Some(value))),
            Target::Part(object, part, site) => {
                let (object, part) = (self.evaluate(object)?, self.part(part)?);
                self.change(site, &object, &part, Some(value))?;
            }
            Target::Unpack(targets, star) => {
                let (values, seen) = self.observe(|vm| vm.unpack(value, targets.len(), *star))?;
                for (target, value) in targets.iter().zip(values) {
                    self.assign(target, value.joined(&seen))?;
                }
            }
        }
        Ok(())
    }

    /// Sets a part of an object, or deletes it.
    fn change(
        &mut self,
        site: &Site,
        object: &Value,
        part: &Part<Value>,
        value: Option<Value>,
    ) -> Outcome<()> {
        self.mutate(site, object, |vm| vm.set_part(object, part, value).map(|()| Value::NONE)).map(drop)
    }

    fn update(
        &mut self,
        target: &Target,
        operator: Operator,
        value: &Expr,
        site: Option<&Site>,
    ) -> Outcome<()> {
        let updated = |vm: &mut Self, old: Value| {
            let value = vm.evaluate(value)?;
            match site {
                Some(site) => vm.mutate(site, &old, |vm| vm.in_place(operator, &old, value)),
                None => vm.operate(|vm| vm.binary_spelled(operator, "=", &old, &value)),
            }
        };
        match target {
            Target::Name(name) => {
                let old = self.load(*name)?;
                let new = updated(self, old)?;
                self.assign(target, new)
            }
            Target::Part(object, part, site) => {
                let (object, part) = (self.evaluate(object)?, self.part(part)?);
                let old = self.operate(|vm| vm.get_part(&object, &part))?;
                let new = updated(self, old)?;
                self.change(site, &object, &part, Some(new))
            }
            Target::Unpack(..) => unreachable!("the parser refuses an update of several targets"),
        }
    }

    fn delete(&mut self, target: &Target) -> Outcome<()> {
        match target {
            Target::Name(name) => self.load(*name).map(|_| drop(self.store(*name, None))),
            Target::Part(object, part, site) => {
                let (object, part) = (self.evaluate(object)?, self.part(part)?);
                self.change(site, &object, &part, None)
            }
            Target::Unpack(targets, _) => targets.iter().try_for_each(|target| self.delete(target)),
        }
    }

    /// What a loop draws from, and the label of that.
    pub(super) fn start_loop(&mut self, head: &LoopHead) -> Outcome<(Cursor, Label)> {
        match head {
            LoopHead::While(_) => Ok(Default::default()),
            LoopHead::For(_, items) => {
                let items = self.evaluate(items)?;
                self.observe(|vm| vm.cursor(items))
            }
        }
    }

    /// Whether the loop has another round. `source` takes in what decided which item that has.
    pub(super) fn next_round(
        &mut self,
        head: &LoopHead,
        (cursor, source): &mut (Cursor, Label),
    ) -> Outcome<bool> {
        match head {
            LoopHead::While(test) => {
                let (holds, condition) = self.test(test)?;
                self.decides_loop(&condition);
                Ok(holds)
            }
            LoopHead::For(target, _) => {
                let item;
                (item, *source) = self.observe(|vm| {
                    vm.see(source);
                    vm.next(cursor)
                })?;
                self.decides_loop(source);
                item.map_or(Ok(false), |item| self.assign(target, item.joined(source)).map(|()| true))
            }
        }
    }

    fn decides_loop(&mut self, label: &Label) {
        if self.strict {
            absorb(&mut self.control.looping, label);
        }
    }

    fn repeat(&mut self, statement: &Stmt, repeated: &Loop) -> Outcome<Exit> {
        // An outer loop's labels are part of the branch while this one runs.
        let branch = self.control.branch.clone();
        let (round, looping) = (mem::take(&mut self.control.round), mem::take(&mut self.control.looping));
        self.control.branch = branch.join(&round).join(&looping);
        let ended = self.rounds(statement, repeated);
        let course = mem::replace(&mut self.control.looping, looping);
        (self.control.branch, self.control.round) = (branch, round);
        self.under(&course, &repeated.effects, |vm| match ended? {
            Exit::Next => vm.block(&repeated.otherwise),
            Exit::Break | Exit::Continue => Ok(Exit::Next),
            exit @ Exit::Return(_) => Ok(exit),
        })
    }

    fn rounds(&mut self, statement: &Stmt, repeated: &Loop) -> Outcome<Exit> {
        let mut source = self.start_loop(&repeated.head)?;
        while self.next_round(&repeated.head, &mut source)? {
            let exit = self.block(&repeated.body);
            let round = mem::take(&mut self.control.round);
            self.settle(&repeated.body_effects, &round)?;
            self.control.round = Label::NONE;
            if let exit @ (Exit::Break | Exit::Return(_)) = exit? {
                return Ok(exit);
            }
            self.enter(statement)?;
        }
        Ok(Exit::Next)
    }

    fn throw(&mut self, error: Option<&Expr>) -> Outcome<()> {
        let error = match error {
            Some(error) => Some(self.evaluate(error)?),
            None => self.handling.last().cloned(),
        };
        let thrown = self.operate(|vm| match error {
            Some(error) => vm.throw_value(error),
            None => raise!(RuntimeError, "No active exception to reraise"),
        });
        thrown.map(drop)
    }

    /// Fails with an exception, or with a new one of an exception class.
    pub fn throw_value<T>(&mut self, error: Value) -> Outcome<T> {
        Err(Stop::Raised(Box::new((self.as_exception(error)?, self.line))))
    }

    fn attempt(&mut self, statement: &Stmt, attempt: &Try) -> Outcome<Exit> {
        let outer = self.unraised.clone();
        // With a `finally`, code still runs after an exception in a handler.
        let still_open = usize::from(!attempt.finally.is_empty());
        self.open_tries += 1;
        let mut outcome = self.block(&attempt.body);
        self.open_tries -= 1 - still_open;
        outcome = match outcome {
            Ok(Exit::Next) => self.block(&attempt.otherwise),
            Err(Stop::Raised(raised)) => {
                self.enter(statement).and_then(|()| self.handle(&attempt.handlers, *raised))
            }
            other => other,
        };
        self.open_tries -= still_open;
        if !matches!(outcome, Err(Stop::Limit(_) | Stop::Halt)) {
            match self.block(&attempt.finally) {
                Ok(Exit::Next) => {}
                overriding => outcome = overriding,
            }
        }
        let course = mem::replace(&mut self.unraised, outer);
        self.settle(&attempt.effects, &course)?;
        outcome
    }

    fn handle(&mut self, handlers: &[Handler], raised: (Value, usize)) -> Outcome<Exit> {
        let error = &raised.0;
        for handler in handlers {
            if let Some(class) = &handler.class {
                let class = self.evaluate(class)?;
                let (fits, seen) = self.observe(|vm| vm.is_instance(error, &class))?;
                if self.strict {
                    absorb(&mut self.unraised, &seen);
                }
                if !fits {
                    continue;
                }
            }
            handler.name.map(|name| self.store(name, Some(error.clone())));
            self.handling.push(error.clone());
            let exit = self.block(&handler.body);
            self.handling.pop();
            handler.name.map(|name| self.store(name, None));
            return exit;
        }
        let (error, line) = raised;
        Err(Stop::Raised(Box::new((error.joined(&self.unraised), line))))
    }
}
