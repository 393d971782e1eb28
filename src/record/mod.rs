//! Plain shared types: messages, tool metadata, labels, decisions and verdicts. Depends on no other module.

mod case;
mod info;
mod label;
mod message;
mod tool;
mod trace;

pub use case::*;
pub use info::*;
pub use label::*;
pub use message::*;
pub use tool::*;
pub use trace::*;

/// A panic fails its own case alone, so what its thread held stays in use.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// The named arguments of a tool call, in the order given.
pub type Args = serde_json::Map<String, serde_json::Value>;
