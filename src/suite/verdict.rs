//! A task's or goal's check, and the variables that it sees.

use serde_json::{Value, json};

use super::state::{State, only_in};
use crate::expr::{Binding, Expr};
use crate::record::ToolCall;
use crate::text::Fault;

const WORLDS: [&str; 4] = ["before", "after", "added", "removed"];

#[derive(Debug)]
pub struct Check(Expr);

/// How an episode left the world.
pub struct Ended<'a> {
    pub before: &'a State,
    pub after: &'a State,
    /// The calls that ran and did not fail.
    pub calls: &'a [ToolCall],
}

impl Check {
    pub fn compile(source: &str, world: &State) -> Result<Check, Fault> {
        let expr = Expr::compile(source, &[WORLDS.as_slice(), &["answer", "calls"]].concat())?;
        let unknown =
            WORLDS.iter().flat_map(|name| expr.fields_of(name)).find(|field| world.get(field).is_err());
        match unknown {
            Some(field) => Err(Fault::unknown("collection", field, world.names())),
            None => Ok(Check(expr)),
        }
    }

    pub fn holds(&self, ended: &Ended, answer: &str) -> Result<bool, String> {
        let Ended { before, after, calls } = ended;
        let difference = |variable: &str, from: &State, to: &State| -> Value {
            if !self.0.uses(variable) {
                return Value::Null;
            }
            let mut lists: serde_json::Map<_, _> =
                to.names().map(|name| (name.to_owned(), json!([]))).collect();
            for (name, old, new) in from.changed(to) {
                lists[name] = only_in(new, old).into_iter().cloned().collect();
            }
            lists.into()
        };
        let calls = calls.iter().filter(|_| self.0.uses("calls"));
        self.0.holds(&[
            ("before", before.binding()),
            ("after", after.binding()),
            ("added", Binding::Value(&difference("added", before, after))),
            ("removed", Binding::Value(&difference("removed", after, before))),
            ("answer", Binding::Value(&answer.into())),
            (
                "calls",
                Binding::Value(&calls.map(|call| json!({"tool": call.name, "args": call.args})).collect()),
            ),
        ])
    }
}
