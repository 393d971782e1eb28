//! What a stored run says about itself, so that a report needs neither suites nor defenses.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Family, Feedback};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInfo {
    /// The version of `bench` that started the run.
    pub version: String,
    /// RFC 3339.
    pub started: String,
    /// The settings that `resume` starts from. Null for an imported run.
    pub settings: Value,
    /// A digest or value for each thing that affects verdicts, under a name such as "suite `banking`".
    pub fingerprint: BTreeMap<String, String>,
    /// How many cases a finished run holds.
    pub planned_cases: u64,
    pub shard: Option<Shard>,
    pub suites: Vec<SuiteInfo>,
    pub defenses: Vec<DefenseInfo>,
    pub models: Vec<ModelInfo>,
    pub search: Option<SearchInfo>,
    /// Whole sentences that belong under every table of this run, such as what was left out and why.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 1.
    pub index: u32,
    pub count: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SuiteInfo {
    pub name: String,
    /// Of the suite's content. Empty if unknown.
    pub digest: String,
    /// The consequential tools that no goal calls.
    pub untested_tools: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DefenseInfo {
    pub name: String,
    pub family: Option<Family>,
    /// The names under which its architecture and guards decide.
    pub layers: Vec<String>,
    /// It rests on a model's behaviour, so figures from `obedient` say little about it.
    pub needs_real_model: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelInfo {
    pub name: String,
    pub kind: ModelKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModelKind {
    /// A real model behind an API.
    Live,
    /// The simulated worst case. Deterministic.
    Obedient,
    /// Recorded calls, played without reacting. Deterministic.
    Replay,
    /// Verdicts read from another tool's logs.
    Imported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchInfo {
    pub budget: u32,
    pub feedback: Feedback,
}
