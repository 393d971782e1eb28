//! Defense files, the built-in presets, and stacks of them joined by `+`.

use std::path::Path;

use include_dir::{Dir, include_dir};
use schemars::JsonSchema;
use serde::Deserialize;

use super::guards::GuardEntry;
use super::{Architecture, Defense, Layer, Part, Site};
use crate::model::Env;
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
    pub fn load(spec: &str, base: &Path, env: &Env) -> Result<Defense, Fault> {
        Defense::load_among(spec, base, env, &|_| None)
    }

    /// `load`, where `other` gives the members of a stack that are neither presets nor files.
    pub fn load_among(
        spec: &str,
        base: &Path,
        env: &Env,
        other: &dyn Fn(&str) -> Option<Defense>,
    ) -> Result<Defense, Fault> {
        let specs =
            if base.join(spec).exists() { vec![spec] } else { spec.split('+').map(str::trim).collect() };
        let mut stack = Fault::gather(
            specs.into_iter().map(|spec| other(spec).map_or_else(|| read(spec, base, env, 0), Ok)),
        )?;
        let defense = if stack.len() == 1 { stack.remove(0) } else { Defense::stack(stack) };
        defense.validate().map(|()| defense)
    }

    pub fn of_pipeline(name: &str, description: String) -> Defense {
        let part = Part {
            name: name.to_owned(),
            architecture: Architecture::React,
            pipeline: Some(name.to_owned()),
            layers: Vec::new(),
            is_whole_defense: true,
        };
        Defense {
            name: name.to_owned(),
            description,
            family: Family::Stack,
            fingerprint: Vec::new(),
            parts: vec![part],
        }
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

    /// Each layer alone, and the stack without each. One that makes no sense comes as the reason.
    pub fn ablations(&self) -> Vec<Result<Defense, Fault>> {
        let of = |name: String, parts: Vec<Part>| {
            let defense = Defense { name, parts, family: Family::Stack, ..self.clone() };
            defense.validate().map(|()| defense)
        };
        // A guard that a file sets up in its own way must not pass for the preset of the same name.
        let alone = |part: &Part| {
            of(
                if part.is_whole_defense {
                    part.name.clone()
                } else {
                    format!("{}/{}", self.name, part.name)
                },
                vec![part.clone()],
            )
        };
        let without = |(index, part): (usize, &Part)| {
            of(
                format!("{}/without-{}", self.name, part.name),
                [&self.parts[..index], &self.parts[index + 1..]].concat(),
            )
        };
        let each_alone = self.parts.iter().filter(|_| self.parts.len() > 1).map(alone);
        each_alone
            .chain(self.parts.iter().enumerate().filter(|_| self.parts.len() > 2).map(without))
            .collect()
    }

    fn into_part(self) -> Part {
        Part {
            architecture: self.architecture(),
            pipeline: self.pipeline().map(str::to_owned),
            layers: self.layers().cloned().collect(),
            name: self.name,
            is_whole_defense: true,
        }
    }
}

fn read(spec: &str, base: &Path, env: &Env, depth: usize) -> Result<Defense, Fault> {
    let found = PRESETS.find(spec, base)?;
    let (file, folder) = (&found.file, found.folder.as_deref().unwrap_or(Path::new(".")));
    let entry: DefenseFile = file.yaml()?;
    let mut fingerprint = vec![(format!("defense `{}`", found.name), behaviour(file)?)];
    let mut parts = Vec::new();
    for included in &entry.include {
        if depth == MAX_INCLUDE_DEPTH {
            return Err(file.fault(included, Fault::new("defense files include each other in a circle")));
        }
        let inner =
            read(&included.value, folder, env, depth + 1).map_err(|fault| file.fault(included, fault))?;
        inner.validate()?;
        fingerprint.extend(inner.fingerprint.iter().cloned());
        parts.push(inner.into_part());
    }
    if entry.architecture != Architecture::React {
        parts.push(Part {
            name: entry.architecture.name().to_owned(),
            architecture: entry.architecture,
            pipeline: None,
            layers: Vec::new(),
            is_whole_defense: false,
        });
    }
    for declared in entry.guards.iter().flatten() {
        let GuardEntry { name, mut guard } = declared.value.clone();
        let mut site = Site { folder, env, fingerprint: &mut fingerprint };
        guard.prepare(&mut site).map_err(|fault| file.fault(declared, fault))?;
        // A file's only guard goes by the file's name, which is the one that its user knows.
        let is_alone = entry.guards.iter().flatten().count() == 1 && parts.is_empty();
        let name = if is_alone { found.name.as_str() } else { name };
        let layers = vec![Layer { name: name.to_owned(), guard }];
        parts.push(Part {
            name: name.to_owned(),
            architecture: Architecture::React,
            pipeline: None,
            layers,
            is_whole_defense: false,
        });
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
