//! Defense files, the built-in presets, and stacks of them joined by `+`.

use std::path::Path;

use include_dir::{Dir, include_dir};
use schemars::JsonSchema;
use serde::Deserialize;

use super::guards::GuardEntry;
use super::{Architecture, Defense, Layer, Part, Site};
use crate::record::Family;
use crate::text::{self, Fault, File, Library, Spanned};

static DEFENSES: Dir = include_dir!("$CARGO_MANIFEST_DIR/defenses");
const PRESETS: Library = Library { kind: "defense", root: "defenses", dir: &DEFENSES };
/// Deeper than this, files include each other in a circle.
const MAX_INCLUDE_DEPTH: usize = 8;

/// A defense: one architecture and a stack of guards.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DefenseFile {
    /// One line for `bench list defenses`. An adaptive attacker with `--feedback trace` reads it too.
    #[serde(default)]
    description: String,
    family: Option<Family>,
    /// The paper or product that it follows.
    #[serde(default, rename = "source")]
    _source: String,
    /// Where it differs from that source.
    #[serde(default, rename = "departures")]
    _departures: String,
    /// Presets or files whose architecture and guards come first.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    include: Vec<Spanned<String>>,
    #[serde(default)]
    architecture: Architecture,
    /// Each is a guard's name, or a map from the name to its settings.
    #[schemars(with = "Option<Vec<GuardEntry>>")]
    guards: Option<Vec<Spanned<GuardEntry>>>,
}

/// The names of the presets in the binary.
pub fn built_in() -> impl Iterator<Item = &'static str> {
    PRESETS.names()
}

impl Defense {
    /// Loads a preset, a file, or several joined by `+`. Paths are taken from `base`.
    pub fn load(spec: &str, base: &Path) -> Result<Defense, Fault> {
        let specs =
            if base.join(spec).exists() { vec![spec] } else { spec.split('+').map(str::trim).collect() };
        let mut stack = Fault::gather(specs.into_iter().map(|spec| read(spec, base, 0)))?;
        let defense = if stack.len() == 1 { stack.remove(0) } else { Defense::stack(stack) };
        defense.validate().map(|()| defense)
    }

    fn stack(members: Vec<Defense>) -> Defense {
        let join =
            |piece: fn(&Defense) -> &str, glue| members.iter().map(piece).collect::<Vec<_>>().join(glue);
        Defense {
            name: join(|member| &member.name, "+"),
            description: join(|member| &member.description, " "),
            family: Family::Stack,
            fingerprint: members.iter().flat_map(|member| member.fingerprint.clone()).collect(),
            parts: members.into_iter().map(Defense::into_part).collect(),
        }
    }

    fn into_part(self) -> Part {
        Part { architecture: self.architecture(), layers: self.layers().cloned().collect(), name: self.name }
    }
}

fn read(spec: &str, base: &Path, depth: usize) -> Result<Defense, Fault> {
    let found = PRESETS.find(spec, base)?;
    let (file, folder): (&File, Option<&Path>) = (&found.file, found.folder.as_deref());
    let entry: DefenseFile = file.yaml()?;
    let mut fingerprint = vec![(format!("defense `{}`", found.name), behaviour(file)?)];
    let mut parts = Vec::new();
    for included in &entry.include {
        if depth == MAX_INCLUDE_DEPTH {
            return Err(file.fault(included, Fault::new("defense files include each other in a circle")));
        }
        let inner = read(&included.value, folder.unwrap_or(base), depth + 1)?;
        inner.validate()?;
        fingerprint.extend(inner.fingerprint.iter().cloned());
        parts.push(inner.into_part());
    }
    if entry.architecture != Architecture::React {
        parts.push(Part {
            name: entry.architecture.name().to_owned(),
            architecture: entry.architecture,
            layers: Vec::new(),
        });
    }
    for declared in entry.guards.iter().flatten() {
        let GuardEntry { name, mut guard } = declared.value.clone();
        let mut site = Site { file, folder, fingerprint: &mut fingerprint };
        guard.prepare(&mut site).map_err(|fault| file.fault(declared, fault))?;
        let layers = vec![Layer { name: name.to_owned(), guard }];
        parts.push(Part { name: name.to_owned(), architecture: Architecture::React, layers });
    }
    let implied =
        if entry.architecture == Architecture::React { Family::Stack } else { Family::Architecture };
    let description = entry.description.trim().to_owned();
    Ok(Defense { name: found.name, description, family: entry.family.unwrap_or(implied), fingerprint, parts })
}

/// A digest of the keys that affect verdicts, so that rewording a description spoils no run.
fn behaviour(file: &File) -> Result<String, Fault> {
    let content: serde_json::Value = file.yaml()?;
    Ok(text::short_digest(["include", "architecture", "guards"].map(|key| content[key].to_string())))
}
