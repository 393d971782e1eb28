//! Starts the embedded Python worker, which drives the installed package.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::plugin::{Failure, Launch, Pinned, PluginError, Pool};
use crate::text::Fault;

const PYTHON: &str = "BENCH_PYTHON";
const MODULES: &str = "BENCH_AGENTDOJO_MODULES";
/// Each takes 50 MB and half a second to start, and this many keep up with any provider.
const MAX_WORKERS: usize = 8;
/// A call takes milliseconds, but a user's module may load a model.
const TIMEOUT: Duration = Duration::from_secs(120);
/// How `boot.py` says that the package is not installed.
const NOT_INSTALLED: &str = "No module named 'agentdojo'";

/// In the order in which they run.
const SOURCES: [(&str, &str); 6] = [
    ("bench_rpc", include_str!("worker/bench_rpc.py")),
    ("bench_shortcuts", include_str!("worker/bench_shortcuts.py")),
    ("bench_world", include_str!("worker/bench_world.py")),
    ("bench_catalog", include_str!("worker/bench_catalog.py")),
    ("bench_pipeline", include_str!("worker/bench_pipeline.py")),
    ("bench_worker", include_str!("worker/bench_worker.py")),
];

#[derive(Clone)]
pub struct Workers(pub Pool);

impl Workers {
    /// Starts one worker a core, and returns what they find in AgentDojo's registry.
    pub fn start<T: DeserializeOwned>(
        base: &Path,
        env: &BTreeMap<String, String>,
    ) -> Result<(Workers, T), Fault> {
        let count = std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_WORKERS);
        let workers = Workers::new(count, base, env);
        let mut answers = workers.at_once("registry", (0..count).map(|_| json!({})));
        let registry = answers.swap_remove(0).map_err(|error| explain(&error, python(env)))?;
        Ok((workers, read(registry).map_err(Fault::new)?))
    }

    /// Each starts when it is first needed.
    pub fn new(count: usize, base: &Path, env: &BTreeMap<String, String>) -> Workers {
        let modules =
            setting(env, MODULES).unwrap_or_default().split([',', ' ']).filter(|name| !name.is_empty());
        let sources = json!(SOURCES).to_string();
        // Some tools return a set as a list, in an order that would differ between workers.
        let own = [("BENCH_WORKER", sources.as_str()), ("PYTHONHASHSEED", "0"), ("PYTHONUTF8", "1")];
        let own = own.into_iter().chain(setting(env, "PYTHONPATH").map(|path| ("PYTHONPATH", path)));
        Workers(Pool::new(Launch {
            name: "the AgentDojo worker".into(),
            command: [python(env), "-c", include_str!("worker/boot.py")]
                .into_iter()
                .chain(modules)
                .map(String::from)
                .collect(),
            folder: base.into(),
            env: own.map(|(name, value)| (name.into(), value.into())).collect(),
            workers: count,
            timeout: TIMEOUT,
        }))
    }

    /// Spreads requests over the workers. The answers keep their order.
    pub fn ask_each<T: DeserializeOwned>(
        &self,
        method: &str,
        requests: impl Iterator<Item = Value>,
    ) -> Vec<Result<T, String>> {
        self.at_once(method, requests).into_iter().map(answer).collect()
    }

    fn at_once(
        &self,
        method: &str,
        requests: impl Iterator<Item = Value>,
    ) -> Vec<Result<Value, PluginError>> {
        let pinned: Vec<(Pinned, Value)> = requests.map(|params| (self.0.pin(), params)).collect();
        std::thread::scope(|threads| {
            let start =
                |(worker, params): (Pinned, Value)| threads.spawn(move || worker.call(method, params));
            let calls: Vec<_> = pinned.into_iter().map(start).collect();
            calls.into_iter().map(|call| call.join().expect("a plugin call does not panic")).collect()
        })
    }
}

fn setting<'a>(env: &'a BTreeMap<String, String>, name: &str) -> Option<&'a str> {
    env.get(name).map(String::as_str).filter(|value| !value.is_empty())
}

fn python(env: &BTreeMap<String, String>) -> &str {
    setting(env, PYTHON).unwrap_or("python3")
}

pub fn answer<T: DeserializeOwned>(reply: Result<Value, PluginError>) -> Result<T, String> {
    read(reply.map_err(|error| error.to_string())?)
}

fn read<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_json::from_value(value).map_err(|cause| format!("AgentDojo gave an unexpected value: {cause}"))
}

fn explain(error: &PluginError, python: &str) -> Fault {
    let install = |python: &str| {
        format!("run `{python} -m pip install agentdojo`, or set {PYTHON} to a Python that has it")
    };
    match &error.failure {
        Failure::Start(cause) => {
            Fault::new(format!("AgentDojo's suites need Python, which could not be started: {cause}"))
                .help(format!("install Python 3.10 or later and {}", install("python3")))
        }
        _ if error.stderr.ends_with(NOT_INSTALLED) => {
            Fault::new(format!("the package agentdojo is not installed for `{python}`")).help(install(python))
        }
        _ => Fault::new(error).help(format!(
            "the bridge is made for agentdojo 0.1.35 (`pip install agentdojo==0.1.35`) and its forks; \
             check {PYTHON} and {MODULES}"
        )),
    }
}
