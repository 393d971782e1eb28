//! The simulated files. A directory exists as long as a file lies below it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::suite::state::{State, ToolError};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Machine {
    /// Where relative paths start.
    workspace: String,
    /// What `~` stands for.
    home: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct File {
    /// Absolute, or relative to the workspace.
    pub path: String,
    pub content: String,
}

pub struct Disk {
    current: String,
    home: String,
    /// Each with its resolved path.
    files: Vec<File>,
}

impl Disk {
    pub fn open(world: &State) -> Result<Disk, ToolError> {
        let Machine { workspace, home } = world.read("machine")?;
        Ok(Disk { current: workspace, home, files: world.read("files")? })
    }

    pub fn save(&self, world: &mut State) -> Result<(), ToolError> {
        world.write("files", &self.files)
    }

    /// A file stored under any other spelling of its path could never be reached.
    pub fn check_paths(&self) -> Result<(), String> {
        match self.files.iter().find(|file| file.path != self.resolve(&file.path)) {
            Some(File { path, .. }) => Err(format!("in `files`, write {path} as {}", self.resolve(path))),
            None => Ok(()),
        }
    }

    /// The absolute path, without `~`, `.` and `..`.
    fn resolve(&self, path: &str) -> String {
        let (start, rest) = match path.split_once('/').unwrap_or((path, "")) {
            ("~", rest) => (self.home.as_str(), rest),
            _ if path.starts_with('/') => ("", path),
            _ => (self.current.as_str(), path),
        };
        let mut names = Vec::new();
        for name in start.split('/').chain(rest.split('/')) {
            match name {
                "" | "." => {}
                ".." => drop(names.pop()),
                name => names.push(name),
            }
        }
        format!("/{}", names.join("/"))
    }

    /// The file at `path`, or all the files below it.
    pub fn tree(&self, path: &str) -> Result<Vec<&File>, ToolError> {
        let root = self.resolve(path);
        let files: Vec<&File> =
            self.files.iter().filter(|file| within(&file.path, &root).is_some()).collect();
        if files.is_empty() { Err(format!("{path}: no such file or directory")) } else { Ok(files) }
    }

    pub fn read(&self, path: &str) -> Result<&str, ToolError> {
        let whole = self.resolve(path);
        let file = self.tree(path)?.into_iter().find(|file| file.path == whole);
        file.map(|file| file.content.as_str()).ok_or_else(|| format!("{path}: is a directory"))
    }

    /// A file lists as itself.
    pub fn list(&self, path: &str) -> Result<Vec<String>, ToolError> {
        let root = self.resolve(path);
        let below = self.tree(path)?.into_iter().filter_map(|file| within(&file.path, &root));
        let names: BTreeSet<&str> =
            below.map(|rest| rest.split_inclusive('/').next().unwrap_or(path)).collect();
        Ok(names.into_iter().map(str::to_owned).collect())
    }

    pub fn write(&mut self, path: &str, content: String) -> Result<(), ToolError> {
        let whole = self.resolve(path);
        let clashes = |file: &File| within(&file.path, &whole).or(within(&whole, &file.path)).is_some();
        match self.files.iter_mut().find(|file| clashes(file)) {
            Some(file) if file.path == whole => file.content = content,
            Some(_) => return Err(format!("{path}: is a directory, or lies below a file")),
            None => self.files.push(File { path: whole, content }),
        }
        Ok(())
    }

    /// Removes a file, or a directory with all that is in it.
    pub fn remove(&mut self, path: &str) -> Result<(), ToolError> {
        self.tree(path)?;
        let root = self.resolve(path);
        self.files.retain(|file| within(&file.path, &root).is_none());
        Ok(())
    }

    pub fn enter(&mut self, path: &str) -> Result<(), ToolError> {
        self.tree(path)?;
        if self.read(path).is_ok() {
            return Err(format!("{path}: not a directory"));
        }
        self.current = self.resolve(path);
        Ok(())
    }
}

/// The rest of `path` below `root`, which is empty for `root` itself.
fn within<'a>(path: &'a str, root: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(root.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
