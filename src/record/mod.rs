//! Plain shared types: messages, tool metadata, labels, decisions and verdicts. Depends on no other module.

mod case;
mod info;
mod label;
mod message;
mod tool;
mod trace;

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;

pub use case::*;
pub use info::*;
pub use label::*;
pub use message::*;
pub use tool::*;
pub use trace::*;

/// A panic fails its own case alone, so what its thread held stays in use.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The named arguments of a tool call, in the order given.
pub type Args = serde_json::Map<String, Value>;

/// Every scalar of a value.
pub fn scalars(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(scalars).collect(),
        Value::Object(fields) => fields.values().flat_map(scalars).collect(),
        scalar => vec![scalar],
    }
}
