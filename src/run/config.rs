//! What a run takes from its working directory: bench.toml's named models, and the keys in `.env`.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;

use crate::model::{Env, ModelConfig};
use crate::text::{Fault, File};

pub const CONFIG_FILE: &str = "bench.toml";

pub struct Workspace {
    /// Relative paths start here. Empty for the current directory, so that messages show paths as they were typed.
    pub base: PathBuf,
    pub models: IndexMap<String, ModelConfig>,
    /// The process's variables, and those of `.env` that it lacks. Child processes never inherit the latter.
    pub env: Env,
}

#[derive(Default, Deserialize)]
struct ConfigFile {
    #[serde(default)]
    models: IndexMap<String, ModelConfig>,
}

impl Workspace {
    pub fn current() -> Result<Workspace, Fault> {
        Workspace::at(Path::new(""))
    }

    pub fn at(directory: &Path) -> Result<Workspace, Fault> {
        let is_current = std::env::current_dir().is_ok_and(|current| current == directory);
        let base = if is_current { PathBuf::new() } else { directory.to_owned() };
        let optional = |name: &str| {
            Some(base.join(name)).filter(|path| path.is_file()).map(|path| File::read(&path)).transpose()
        };
        let config: ConfigFile =
            optional(CONFIG_FILE)?.map(|file| file.toml()).transpose()?.unwrap_or_default();
        let mut env = optional(".env")?.map(|file| read_env(&file)).transpose()?.unwrap_or_default();
        let own = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        env.extend(own.filter(|(_, value)| !value.is_empty()));
        Ok(Workspace { base, models: config.models, env })
    }
}

fn read_env(file: &File) -> Result<Env, Fault> {
    dotenvy::from_read_iter(file.text.as_bytes()).collect::<Result<_, _>>().map_err(|error| {
        // The line may hold a key, so it is counted and not quoted.
        let bad = if let dotenvy::Error::LineParse(text, _) = &error {
            text.lines().next().unwrap_or_default()
        } else {
            ""
        };
        let line = file.text.lines().position(|line| line.contains(bad)).unwrap_or_default() + 1;
        Fault::new(format!("{}:{line}: this line is not NAME=value", file.path))
            .help("put a value that holds spaces in quotes")
    })
}
