//! Variables.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use super::heap::Bucket;
use super::value::{absorb, is_blank};
use super::{Data, Machine, Outcome, Value, raise};
use crate::lang::syntax::tree::{Code, Name};
use crate::record::Label;

#[derive(Default)]
pub struct Slot {
    value: Option<Value>,
    /// What decided whether it is bound.
    bound: Label,
    /// If the variable owns its objects: those that it could hold now, had the data been different.
    pub held: Bucket,
}

impl Slot {
    pub fn mark(&mut self, label: &Label) {
        absorb(&mut self.bound, label);
        if let Some(value) = &mut self.value {
            value.join(label);
        }
    }

    pub fn unlabelled_value(&self) -> Option<Value> {
        self.value.clone().filter(|value| is_blank(value.label()))
    }
}

/// The variables of one call.
pub struct Scope {
    pub code: Arc<Code>,
    /// In the order of `code.locals`.
    slots: RefCell<Vec<Slot>>,
    parent: Option<Rc<Scope>>,
}

impl Scope {
    fn position(&self, name: Name) -> Option<usize> {
        self.code.locals.iter().position(|local| *local == name)
    }

    /// Gives a parameter its argument.
    pub fn pass(&self, name: Name, value: Value) {
        if let Some(position) = self.position(name) {
            self.slots.borrow_mut()[position].value = Some(value);
        }
    }

    pub fn mark(&self, label: &Label) {
        self.slots.borrow_mut().iter_mut().for_each(|slot| slot.mark(label));
    }

    pub fn clear(&self) {
        self.slots.take();
    }
}

impl Machine<'_> {
    pub(super) fn new_scope(&mut self, code: Arc<Code>, parent: Option<Rc<Scope>>) -> Rc<Scope> {
        let slots = RefCell::new(code.locals.iter().map(|_| Slot::default()).collect());
        let scope = Rc::new(Scope { code, slots, parent });
        while self.heap.scopes.pop_if(|ended| ended.strong_count() == 0).is_some() {}
        self.heap.scopes.push(Rc::downgrade(&scope));
        scope
    }

    /// Works on the variable that `name` means here.
    pub(super) fn with_slot<T>(&mut self, name: Name, work: impl FnOnce(&mut Slot) -> T) -> T {
        let mut next = &self.scope;
        while let Some(scope) = next {
            if let Some(position) = scope.position(name) {
                return work(&mut scope.slots.borrow_mut()[position]);
            }
            next = if scope.code.globals.contains(&name) { &None } else { &scope.parent };
        }
        work(&mut self.globals[name])
    }

    /// Works on the variables of this name in every scope, and returns how many scopes there are.
    pub(super) fn each_slot(&mut self, name: Name, mut work: impl FnMut(&mut Slot)) -> usize {
        work(&mut self.globals[name]);
        self.heap.scopes.retain(|scope| scope.strong_count() > 0);
        for scope in self.heap.scopes.iter().filter_map(Weak::upgrade) {
            if let Some(position) = scope.position(name) {
                work(&mut scope.slots.borrow_mut()[position]);
            }
        }
        1 + self.heap.scopes.len()
    }

    pub(super) fn load(&mut self, name: Name) -> Outcome {
        let (value, bound) = self.with_slot(name, |slot| (slot.value.clone(), slot.bound.clone()));
        self.may_raise(&bound);
        match value {
            Some(value) => Ok(value),
            None => self.operate(|vm| {
                vm.see(&bound);
                vm.unbound(name)
            }),
        }
    }

    fn unbound(&mut self, name: Name) -> Outcome {
        let variable = &self.program.variables[name];
        let text = &variable.text;
        if self.scope.as_ref().is_some_and(|scope| scope.position(name).is_some()) {
            return raise!(
                UnboundLocalError,
                "cannot access local variable '{text}' where it is not associated with a value"
            );
        }
        match variable.global {
            Some(global) => Ok(global.into()),
            None if self.host.parameters(text).is_some() => Ok(Data::Tool(text.clone()).into()),
            None => raise!(NameError, "name '{text}' is not defined"),
        }
    }

    /// Binds a variable, or unbinds it, and returns what it held.
    pub(super) fn store(&mut self, name: Name, value: Option<Value>) -> Option<Value> {
        let control = self.control.local().join(&self.unraised);
        let is_certain = is_blank(&control) && is_blank(&self.control.caller);
        let owns = self.strict && self.program.variables[name].owns;
        let value = value.map(|value| value.joined(&control));
        self.with_slot(name, |slot| {
            if owns {
                if is_certain {
                    slot.held = Bucket::default();
                }
                value.iter().filter_map(Value::object).for_each(|object| slot.held.add(&object));
            }
            slot.bound = control;
            std::mem::replace(&mut slot.value, value)
        })
    }
}
