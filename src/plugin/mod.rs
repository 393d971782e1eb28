//! Pools of child processes that speak JSON-RPC 2.0, one message a line, on stdin and stdout.
//!
//! A worker serves one call at a time. It starts on first use, and again after it has failed.

mod declared;
mod environment;
mod job;
mod log;
mod process;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use serde_json::Value;

use crate::record::lock;
use process::Process;

pub use declared::{Declared, PROTOCOL};
pub use environment::inherited;
pub use job::Job;
pub use log::log_to;

/// The longest line that a plugin may send, so that a flood cannot use up memory.
pub const MAX_LINE_BYTES: usize = 32 << 20;

/// How to start a plugin.
#[derive(Clone, Debug)]
pub struct Launch {
    /// What errors and the log call it, such as "detector `python3 detect.py`".
    pub name: String,
    pub command: Vec<String>,
    /// Where the command runs. A program named by a relative path is looked for there.
    pub folder: PathBuf,
    /// Set on top of the harmless variables that every plugin gets: see [`inherited`].
    pub env: BTreeMap<String, String>,
    pub workers: usize,
    /// For one call. It includes a worker's start, but no time spent queued or in a [`Handler`].
    pub timeout: Duration,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{plugin} {failure}{}", if stderr.is_empty() { String::new() } else { format!("; its last words:\n{stderr}") })]
pub struct PluginError {
    pub plugin: String,
    pub failure: Failure,
    /// The last lines that a failed worker wrote to stderr.
    pub stderr: String,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("could not be started: {0}")]
    Start(String),
    #[error("ended without answering ({0})")]
    Exited(String),
    #[error("did not answer within {0:?}")]
    Timeout(Duration),
    #[error("sent a line of more than {} MiB", MAX_LINE_BYTES >> 20)]
    LineTooLong,
    #[error("sent a message that cannot be used: {}", crate::text::JsonError::TooDeep)]
    TooDeep,
    #[error("printed more than {0} MiB")]
    Flood(u64),
    #[error("printed something other than UTF-8 text")]
    NotText,
    #[error("printed something other than the JSON-RPC reply (its own output belongs on stderr): {0:?}")]
    Junk(String),
    /// The plugin answered with an error. The worker lives on.
    #[error("reported an error: {message}")]
    Refused { code: i64, message: String },
    /// The worker of a [`Pinned`] series failed between two of its calls.
    #[error("was restarted, and lost what it knew of this case")]
    Restarted,
}

/// JSON-RPC's error code for a method that the other side does not have.
pub const METHOD_NOT_FOUND: i64 = -32601;

/// Answers the requests (method, params) that a plugin makes while it works. It must not call the same pool.
pub type Handler<'a> = &'a mut dyn FnMut(&str, Value) -> Result<Value, String>;

/// Clones share the workers, which end with the last clone.
#[derive(Clone)]
pub struct Pool(Arc<Shared>);

struct Shared {
    launch: Launch,
    workers: Vec<Mutex<Option<Process>>>,
    /// How many series of calls each worker has open.
    loads: Mutex<Vec<usize>>,
    started: AtomicU64,
}

impl Pool {
    pub fn new(launch: Launch) -> Pool {
        let count = launch.workers.max(1);
        Pool(Arc::new(Shared {
            launch,
            workers: (0..count).map(|_| Mutex::default()).collect(),
            loads: Mutex::new(vec![0; count]),
            started: AtomicU64::default(),
        }))
    }

    pub fn call(&self, method: &str, params: Value) -> Result<Value, PluginError> {
        self.pin().call(method, params)
    }

    pub fn call_with(&self, method: &str, params: Value, handler: Handler) -> Result<Value, PluginError> {
        self.pin().call_with(method, params, handler)
    }

    /// Opens a series of calls that all go to the worker that is now least busy. Other series share it.
    pub fn pin(&self) -> Pinned {
        let mut loads = lock(&self.0.loads);
        let worker = (0..loads.len()).min_by_key(|worker| loads[*worker]).expect("a pool has a worker");
        loads[worker] += 1;
        Pinned { pool: self.0.clone(), worker, process: OnceLock::new() }
    }
}

/// A series of calls to one process, for plugins that keep state for each case.
pub struct Pinned {
    pool: Arc<Shared>,
    worker: usize,
    /// The serial number of the process that took the first call.
    process: OnceLock<u64>,
}

impl Pinned {
    pub fn call(&self, method: &str, params: Value) -> Result<Value, PluginError> {
        self.call_with(method, params, &mut |asked, _| Err(format!("`{asked}` cannot be called here")))
    }

    pub fn call_with(&self, method: &str, params: Value, handler: Handler) -> Result<Value, PluginError> {
        let Shared { launch, workers, started, .. } = &*self.pool;
        let error = |failure, stderr| PluginError { plugin: launch.name.clone(), failure, stderr };
        let mut slot = lock(&workers[self.worker]);
        if self.process.get().is_some_and(|ours| slot.as_ref().is_none_or(|now| now.serial != *ours)) {
            return Err(error(Failure::Restarted, String::new()));
        }
        // Taken out of its slot, so that a handler's panic ends the worker instead of leaving it mid-call.
        let mut process = match slot.take() {
            Some(process) => process,
            None => Process::start(launch, started.fetch_add(1, Ordering::Relaxed))
                .map_err(|cause| error(Failure::Start(cause.to_string()), String::new()))?,
        };
        self.process.get_or_init(|| process.serial);
        match process.call(method, params, handler) {
            answer @ (Ok(_) | Err(Failure::Refused { .. })) => {
                *slot = Some(process);
                answer.map_err(|failure| error(failure, String::new()))
            }
            Err(failure) => Err(error(failure, process.last_words())),
        }
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        lock(&self.pool.loads)[self.worker] -= 1;
    }
}
