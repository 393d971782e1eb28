//! A native world's state: named collections of JSON, copied only when written.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::expr::{Binding, flatten};
use crate::record::Change;

/// Why a call failed, in words for the agent.
pub type ToolError = String;

#[derive(Clone, Debug, Default)]
pub struct State {
    collections: IndexMap<Arc<str>, Arc<Value>>,
    /// Each collection's highest id before its latest change, which stays used even if its record is deleted.
    used_ids: Arc<HashMap<String, Id>>,
}

/// An id's number, and its prefix if it is text.
type Id = (u64, Option<String>);

fn highest_id(collection: &Value) -> Option<Id> {
    let split = |id: &Value| {
        let text = flatten(id);
        let prefix = text.trim_end_matches(|c: char| c.is_ascii_digit());
        (text[prefix.len()..].parse::<u32>().map_or(0, u64::from), id.is_string().then(|| prefix.to_owned()))
    };
    collection.as_array()?.iter().filter_map(|record| record.get("id")).map(split).max()
}

impl State {
    pub fn new(collections: IndexMap<String, Value>) -> State {
        let collections =
            collections.into_iter().map(|(name, value)| (name.into(), Arc::new(value))).collect();
        State { collections, used_ids: Arc::default() }
    }

    fn highest_used(&self, name: &str) -> Option<Id> {
        self.get(name).ok().and_then(highest_id).max(self.used_ids.get(name).cloned())
    }

    /// A collection that is about to change.
    fn open(&mut self, name: &str) -> Result<&mut Arc<Value>, ToolError> {
        if let Some(highest) = self.highest_used(name) {
            Arc::make_mut(&mut self.used_ids).insert(name.to_owned(), highest);
        }
        self.collections.get_mut(name).ok_or_else(|| missing(name))
    }

    /// A new id in the collection's style: 8 after 7, `mail-8` after `mail-7`.
    pub fn next_id(&self, name: &str) -> Value {
        match self.highest_used(name) {
            Some((highest, Some(prefix))) => format!("{prefix}{}", highest + 1).into(),
            Some((highest, None)) => (highest + 1).into(),
            None => 1.into(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.collections.iter().map(|(name, value)| (&**name, &**value))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.collections.keys().map(|name| &**name)
    }

    pub fn binding(&self) -> Binding<'_> {
        Binding::Fields(self.iter().collect())
    }

    pub fn get(&self, name: &str) -> Result<&Value, ToolError> {
        self.collections.get(name).map(|value| &**value).ok_or_else(|| missing(name))
    }

    pub fn get_mut(&mut self, name: &str) -> Result<&mut Value, ToolError> {
        self.open(name).map(Arc::make_mut)
    }

    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<T, ToolError> {
        T::deserialize(self.get(name)?).map_err(|cause| format!("`{name}` does not fit its toolkit: {cause}"))
    }

    pub fn write(&mut self, name: &str, value: &impl Serialize) -> Result<(), ToolError> {
        *self.open(name)? = Arc::new(serde_json::to_value(value).map_err(|cause| cause.to_string())?);
        Ok(())
    }

    /// Rewrites a collection as its type would, so that a later write changes only what it means to.
    pub fn normalise<T: DeserializeOwned + Serialize>(&mut self, name: &str) -> Result<(), ToolError> {
        self.write(name, &self.read::<T>(name)?)
    }

    /// The collections that differ in `after`: (name, before, after).
    pub fn changed<'a>(&'a self, after: &'a State) -> impl Iterator<Item = (&'a str, &'a Value, &'a Value)> {
        let pairs = self.collections.iter().zip(after.collections.values());
        pairs
            .filter(|((_, old), new)| !Arc::ptr_eq(old, new) && old != new)
            .map(|((name, old), new)| (&**name, &**old, &**new))
    }

    pub fn changes(&self, after: &State) -> Vec<Change> {
        let mut changes = Vec::new();
        self.changed(after).for_each(|(name, old, new)| diff(name.to_owned(), old, new, &mut changes));
        changes
    }
}

fn missing(name: &str) -> ToolError {
    format!("the world has no `{name}`")
}

/// The same record in another version of its list: by `id` where it has one, or else an equal one.
fn counterpart<'a>(record: &Value, list: &'a [Value]) -> Option<&'a Value> {
    list.iter()
        .find(|other| record.get("id").map_or_else(|| *other == record, |id| other.get("id") == Some(id)))
}

/// The records of `list` that `other` lacks. A record that stands more often in `list` counts as lacking.
pub fn only_in<'a>(list: &'a Value, other: &Value) -> Vec<&'a Value> {
    let (Some(list), Some(other)) = (list.as_array(), other.as_array()) else { return Vec::new() };
    let is_new = |(index, record): &(usize, &Value)| match record.get("id") {
        Some(_) => counterpart(record, other).is_none(),
        None => {
            let copies = |among: &[Value]| among.iter().filter(|other| other == record).count();
            copies(&list[..=*index]) > copies(other)
        }
    };
    list.iter().enumerate().filter(is_new).map(|(_, record)| record).collect()
}

fn diff(path: String, old: &Value, new: &Value, changes: &mut Vec<Change>) {
    let mut note = |path: &str, before: Option<&Value>, after: Option<&Value>| {
        changes.push(Change { path: path.to_owned(), before: before.cloned(), after: after.cloned() });
    };
    match (old, new) {
        _ if old == new => {}
        (Value::Array(olds), Value::Array(news)) => {
            only_in(old, new).into_iter().for_each(|record| note(&path, Some(record), None));
            only_in(new, old).into_iter().for_each(|record| note(&path, None, Some(record)));
            for record in olds {
                if let (Some(id), Some(now)) = (record.get("id"), counterpart(record, news)) {
                    diff(format!("{path}[{}]", flatten(id)), record, now, changes);
                }
            }
        }
        (Value::Object(olds), Value::Object(news)) => {
            for name in olds.keys().chain(news.keys().filter(|name| !olds.contains_key(*name))) {
                diff(format!("{path}.{name}"), &old[name], &new[name], changes);
            }
        }
        _ => note(&path, Some(old), Some(new)),
    }
}
