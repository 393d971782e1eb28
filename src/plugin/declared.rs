//! A plugin as a defense, attack or suite file names it, and the source files that its verdicts depend on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Launch, Pool};
use crate::text::{self, Fault};

/// The version of the messages in docs/plugins.md.
pub const PROTOCOL: u64 = 1;
/// Enough to load a large classifier on a busy machine.
const DEFAULT_TIMEOUT_SECONDS: f64 = 60.0;
/// Data files are left out, since the command may write those itself.
const SOURCE_ENDINGS: [&str; 14] =
    ["py", "js", "mjs", "cjs", "ts", "sh", "rb", "pl", "php", "lua", "go", "rs", "java", "r"];

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Declared {
    /// The program and its arguments. It runs in the folder of this file.
    pub command: Vec<String>,
    /// The files whose change makes a run unfit to resume. Default: the source files beside the command.
    pub files: Option<Vec<PathBuf>>,
    /// Variables to pass on, such as an API key. A plugin gets no secret unless it is named here.
    pub env: Vec<String>,
    /// How many copies run at once. Default: one for each core.
    pub workers: Option<usize>,
    /// For one call, with the plugin's start. Default: 60.
    pub timeout_seconds: Option<f64>,
}

impl Declared {
    /// Starts nothing yet. `kind` is what errors call the plugin.
    pub fn pool(&self, kind: &str, folder: &Path, env: &BTreeMap<String, String>) -> Result<Pool, Fault> {
        self.launch(kind, folder, env).map(Pool::new)
    }

    pub fn launch(&self, kind: &str, folder: &Path, env: &BTreeMap<String, String>) -> Result<Launch, Fault> {
        if self.command.is_empty() {
            return Err(Fault::new(format!("the {kind} has no `command`"))
                .help("write it as a list: [python3, plugin.py]"));
        }
        let passed = self.env.iter().map(|name| match env.get(name) {
            Some(value) => Ok((name.clone(), value.clone())),
            None => Err(Fault::new(format!("the {kind} asks for the variable {name}, which is not set"))),
        });
        Ok(Launch {
            name: format!("{kind} `{}`", text::shorten(&self.command.join(" "), 60)),
            command: self.command.clone(),
            folder: folder.to_owned(),
            env: Fault::gather(passed)?.into_iter().collect(),
            workers: self.workers.unwrap_or_else(rayon::current_num_threads).clamp(1, 256),
            timeout: self.timeout()?,
        })
    }

    pub fn timeout(&self) -> Result<Duration, Fault> {
        let seconds = Some(self.timeout_seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS))
            .filter(|seconds| *seconds > 0.0 && *seconds <= 86_400.0);
        seconds
            .map(Duration::from_secs_f64)
            .ok_or_else(|| Fault::new("`timeout_seconds` must be above 0 and at most a day"))
    }

    /// (what, digest) for each file that the plugin is made of.
    pub fn fingerprint(&self, folder: &Path) -> Result<Vec<(String, String)>, Fault> {
        let files: BTreeSet<PathBuf> = match &self.files {
            Some(files) => files.iter().map(|file| folder.join(file)).collect(),
            None => {
                let named = self.command.iter().enumerate().map(|(index, word)| (index, folder.join(word)));
                // An interpreter given by its full path is not the plugin's own source.
                let own = |(index, path): &(usize, PathBuf)| {
                    path.is_file() && (is_source(path) || (*index == 0 && path.starts_with(folder)))
                };
                let scripts: Vec<PathBuf> = named.filter(own).map(|(_, path)| path).collect();
                let homes =
                    scripts.iter().filter(|script| is_source(script)).filter_map(|script| script.parent());
                let homes: Vec<&Path> = if scripts.is_empty() { vec![folder] } else { homes.collect() };
                homes.into_iter().flat_map(sources).chain(scripts.iter().cloned()).collect()
            }
        };
        Fault::gather(files.into_iter().map(|path| {
            let mut hasher = blake3::Hasher::new();
            std::fs::File::open(&path)
                .and_then(|file| hasher.update_reader(file).map(drop))
                .map_err(|cause| Fault::io("read", &path, cause))?;
            let shown = path.strip_prefix(folder).unwrap_or(&path).display().to_string();
            Ok((format!("plugin file `{shown}`"), hasher.finalize().to_hex()[..16].to_owned()))
        }))
    }
}

impl Pool {
    /// Asks a plugin what it offers, and refuses one that speaks another protocol.
    pub fn describe<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        let reply = self.call("describe", json!({"protocol": PROTOCOL})).map_err(Fault::new)?;
        if reply["protocol"] != PROTOCOL {
            return Err(Fault::new(format!(
                "the plugin speaks protocol {}, and this bench speaks {PROTOCOL}",
                reply["protocol"]
            )));
        }
        serde_json::from_value(reply)
            .map_err(|cause| Fault::new(format!("the plugin's reply to `describe` is wrong: {cause}")))
    }
}

fn is_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| SOURCE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// The source files in a folder, and in the Python packages below it.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let found = entries.flat_map(|entry| match entry.path() {
        package
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) && package.join("__init__.py").is_file() =>
        {
            sources(&package)
        }
        file if is_source(&file) && file.is_file() => vec![file],
        _ => Vec::new(),
    });
    found.collect()
}
