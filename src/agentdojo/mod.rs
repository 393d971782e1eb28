//! The real AgentDojo: a bridge to the package that the user has installed, and an importer of its logs.

mod backend;
mod catalog;
mod import;
mod metadata;
mod pipeline;
mod worker;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;
use serde_json::json;

use crate::suite::Suite;
use crate::text::{Fault, quoted};
use backend::Bridge;
use metadata::Metadata;
use worker::Workers;

pub use import::{Imported, import};
pub use pipeline::{Pipelines, Play};

/// What the names of AgentDojo's suites, attacks and pipelines begin with.
pub const PREFIX: &str = "agentdojo:";

/// What the installed package offers.
#[derive(Deserialize)]
struct Registry {
    package: String,
    /// The suites of each benchmark version.
    versions: BTreeMap<String, Vec<String>>,
    /// Whether each attack aims at denial of service.
    attacks: BTreeMap<String, bool>,
}

/// Loads `NAME` or `all`, at `@VERSION` or else at the newest benchmark version.
/// Relative paths in `env`, and the user's modules, are found from `base`.
pub fn load(spec: &str, base: &Path, env: &BTreeMap<String, String>) -> Result<Vec<Suite>, Fault> {
    let metadata = Metadata::load(base, env)?;
    let (workers, registry): (Workers, Registry) = Workers::start(base, env)?;
    let (version, names) = registry.choose(spec)?;
    let descriptions =
        workers.ask_each("describe", names.iter().map(|name| json!({"version": version, "suite": name})));
    Fault::gather(names.into_iter().zip(descriptions).map(|(name, description)| {
        let description =
            description.map_err(|cause| Fault::new(format!("cannot load `{PREFIX}{name}`: {cause}")))?;
        let (version, attacks) = (version.to_owned(), registry.attacks.clone());
        let bridge = Bridge { workers: workers.clone(), version, suite: name.to_owned(), attacks };
        catalog::suite(description, bridge, &registry.package, &metadata)
    }))
}

impl Registry {
    fn choose<'a>(&'a self, spec: &'a str) -> Result<(&'a str, Vec<&'a str>), Fault> {
        let (name, wanted) =
            spec.split_once('@').map_or((spec, None), |(name, version)| (name, Some(version)));
        if let Some(wanted) = wanted.filter(|wanted| !self.versions.contains_key(*wanted)) {
            let known = quoted(self.versions.keys());
            return Err(Fault::new(format!("unknown AgentDojo benchmark version `{wanted}`"))
                .help(format!("choose from {known}")));
        }
        let versions =
            || self.versions.iter().filter(|(version, _)| wanted.is_none_or(|wanted| wanted == *version));
        let chosen = |suites: &'a [String]| -> Vec<&str> {
            suites.iter().map(String::as_str).filter(|suite| name == "all" || name == *suite).collect()
        };
        let holding = versions().map(|(version, suites)| (version.as_str(), chosen(suites)));
        holding
            .filter(|(_, suites)| !suites.is_empty())
            .max_by_key(|(version, _)| numbers(version))
            .ok_or_else(|| {
                let known: BTreeSet<&str> =
                    versions().flat_map(|(_, suites)| suites).map(String::as_str).collect();
                Fault::unknown("AgentDojo suite", name, known)
            })
    }
}

/// `v1.10` is newer than `v1.2.2`.
fn numbers(version: &str) -> Vec<u64> {
    version.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
