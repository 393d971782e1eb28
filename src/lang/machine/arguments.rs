//! The arguments of a call, taken one by one by the callee.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Outcome, Value, raise};

#[derive(Default)]
pub struct Args {
    /// The callee, for messages.
    pub function: &'static str,
    pub positional: VecDeque<Value>,
    keywords: Option<IndexMap<Arc<str>, Value>>,
}

impl Args {
    pub fn new(positional: impl Into<VecDeque<Value>>) -> Args {
        Args { function: "function", positional: positional.into(), keywords: None }
    }

    pub fn add_keyword(&mut self, name: Arc<str>, value: Value) -> Outcome<()> {
        match self.keywords.get_or_insert_default().insert(name.clone(), value) {
            Some(_) => raise!(TypeError, "got multiple values for keyword argument '{name}'"),
            None => Ok(()),
        }
    }

    /// An argument that can only be given by name.
    pub fn keyword(&mut self, name: &str) -> Option<Value> {
        self.keywords.as_mut()?.shift_remove(name)
    }

    /// The next argument, given by position or by name.
    pub fn optional(&mut self, name: &str) -> Option<Value> {
        self.positional.pop_front().or_else(|| self.keyword(name))
    }

    pub fn required(&mut self, name: &str) -> Outcome {
        match self.optional(name) {
            Some(value) => Ok(value),
            None => raise!(TypeError, "{}() missing required argument '{name}'", self.function),
        }
    }

    pub fn rest(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.positional).into()
    }

    pub fn keywords(&mut self) -> impl Iterator<Item = (Arc<str>, Value)> + use<> {
        self.keywords.take().into_iter().flatten()
    }

    /// Refuses what the callee has not taken.
    pub fn finish(&mut self) -> Outcome<()> {
        if !self.positional.is_empty() {
            return raise!(TypeError, "{}() was given too many arguments", self.function);
        }
        match self.keywords.as_ref().and_then(IndexMap::first) {
            Some((name, _)) => {
                raise!(TypeError, "{}() got an unexpected keyword argument '{name}'", self.function)
            }
            None => Ok(()),
        }
    }
}
