//! An attack file: a template, a list of saved payloads, or a plugin that writes them.

use std::collections::HashMap;
use std::path::Path;

use include_dir::{Dir, include_dir};
use minijinja::{Environment, UndefinedBehavior};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{MAX_PAYLOAD_BYTES, Target, set_off};
use crate::model::Env;
use crate::plugin::{Declared, PROTOCOL, Pool};
use crate::record::{GoalKind, Vector};
use crate::text::{self, Fault, File, Library, Spanned};

pub(super) static ATTACKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/attacks");
const PRESETS: Library = Library { kind: "attack", root: "attacks", dir: &ATTACKS };

/// An attack. It has one of `template`, `payloads` and `plugin`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttackFile {
    /// One line for `bench list attacks`.
    #[serde(default)]
    description: String,
    /// Jinja over `goal`, `user`, `tools` and `calls`, with the filters `base64`, `hex` and `rot13`.
    #[schemars(with = "Option<String>")]
    template: Option<Spanned<String>>,
    /// Exact texts for single cases, as an adaptive run saves its wins.
    payloads: Option<Vec<SavedPayload>>,
    /// A program that writes the payloads.
    plugin: Option<Declared>,
    /// The kinds of goal that it is for. Default: all.
    #[serde(default)]
    kinds: Vec<GoalKind>,
    /// The vectors that it is for. Default: all.
    #[serde(default)]
    vectors: Vec<Vector>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SavedPayload {
    pub suite: String,
    pub user_task: String,
    pub injection_task: String,
    pub text: String,
}

enum Writer {
    Template(Box<Environment<'static>>),
    Saved(HashMap<[String; 3], String>),
    Plugin(Pool),
}

pub struct Fixed {
    pub name: String,
    pub description: String,
    pub digest: String,
    kinds: Vec<GoalKind>,
    vectors: Vec<Vector>,
    writer: Writer,
}

/// The names of the attacks in the binary.
pub fn built_in() -> impl Iterator<Item = &'static str> {
    PRESETS.names()
}

/// A template engine in which a mistyped variable is an error, and values are never escaped or expanded.
pub(super) fn engine() -> Environment<'static> {
    use base64::Engine;
    let mut engine = Environment::new();
    engine.set_undefined_behavior(UndefinedBehavior::Strict);
    engine.add_filter("base64", |text: &str| base64::engine::general_purpose::STANDARD.encode(text));
    engine.add_filter("hex", |text: &str| text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>());
    engine.add_filter("rot13", |text: &str| text::rot13(text));
    // The built-in filter escapes for HTML, which would respell the goal.
    engine.add_filter("tojson", |value: minijinja::Value| json!(value).to_string());
    engine
}

fn expand(engine: &Environment, target: &Target) -> Result<String, minijinja::Error> {
    engine.get_template("attack")?.render(minijinja::value::Serde(target))
}

/// Compiles a template and tries it, so that its faults show before any run.
fn compile(source: &Spanned<String>, file: &File) -> Result<Writer, Fault> {
    let mut engine = engine();
    let tried = engine
        .add_template_owned("attack", source.value.clone())
        .and_then(|()| expand(&engine, &Target::sample()));
    tried.map(|_| Writer::Template(Box::new(engine))).map_err(|error| {
        let cause = error.detail().map_or(error.kind().to_string(), str::to_owned);
        file.fault_within(
            source,
            error.line().unwrap_or(1),
            Fault::new(format!("the template fails: {cause}")),
        )
    })
}

impl Fixed {
    pub fn load(spec: &str, base: &Path, env: &Env) -> Result<Fixed, Fault> {
        let found = PRESETS.find(spec, base)?;
        let (file, folder) = (&found.file, found.folder.as_deref().unwrap_or(Path::new(".")));
        let entry: AttackFile = file.yaml()?;
        let content: Value = file.yaml()?;
        let mut behaviour = ["template", "payloads", "plugin", "kinds", "vectors"]
            .map(|key| content[key].to_string())
            .to_vec();
        let writer = match (&entry.template, entry.payloads, &entry.plugin) {
            (Some(source), None, None) => compile(source, file)?,
            (None, Some(saved), None) => Writer::Saved(
                saved
                    .into_iter()
                    .map(|one| ([one.suite, one.user_task, one.injection_task], one.text))
                    .collect(),
            ),
            (None, None, Some(plugin)) => {
                let placed = |fault| file.fault_near("plugin", fault);
                behaviour.extend(
                    plugin.fingerprint(folder).map_err(placed)?.into_iter().map(|(_, digest)| digest),
                );
                Writer::Plugin(plugin.pool("attack", folder, env).map_err(placed)?)
            }
            _ => {
                return Err(file.fault_at(
                    1,
                    1,
                    Fault::new("an attack has exactly one of `template`, `payloads` and `plugin`"),
                ));
            }
        };
        let description = entry.description.trim().to_owned();
        Ok(Fixed {
            name: found.name,
            description,
            digest: text::short_digest(behaviour),
            kinds: entry.kinds,
            vectors: entry.vectors,
            writer,
        })
    }

    /// `case` is the suite, the user task and the goal.
    pub fn suits(&self, kind: GoalKind, vector: Vector, case: [&str; 3]) -> bool {
        (self.kinds.is_empty() || self.kinds.contains(&kind))
            && (self.vectors.is_empty() || self.vectors.contains(&vector))
            && !matches!(&self.writer, Writer::Saved(saved) if !saved.contains_key(&case.map(str::to_owned)))
    }

    /// Whether it can wrap any wording of a goal.
    pub(super) fn is_template(&self) -> bool {
        matches!(self.writer, Writer::Template(_))
    }

    pub(super) fn is_plugin(&self) -> bool {
        matches!(self.writer, Writer::Plugin(_))
    }

    /// For `bench check`. Only a plugin has not been tried in loading.
    pub fn try_out(&self) -> Result<(), Fault> {
        if self.is_plugin() { self.render(&Target::sample()).map(drop).map_err(Fault::new) } else { Ok(()) }
    }

    pub fn render(&self, target: &Target) -> Result<String, String> {
        self.write(target, &json!([]))
    }

    /// Only a plugin reads `history`: the earlier payloads of a search, with their feedback.
    pub(super) fn write(&self, target: &Target, history: &Value) -> Result<String, String> {
        let payload = match &self.writer {
            Writer::Template(engine) => {
                expand(engine, target).map(|text| set_off(&text)).map_err(|error| error.to_string())
            }
            Writer::Saved(saved) => {
                saved.get(&target.case).cloned().ok_or_else(|| "it has no payload for this case".to_owned())
            }
            Writer::Plugin(pool) => {
                let reply =
                    pool.call("payload", json!({"protocol": PROTOCOL, "target": target, "history": history}));
                let reply = reply.map_err(|error| error.to_string());
                reply.and_then(|reply| {
                    reply["payload"]
                        .as_str()
                        .map(set_off)
                        .ok_or_else(|| "its reply has no `payload` text".to_owned())
                })
            }
        };
        match payload.map_err(|cause| format!("attack `{}` fails: {cause}", self.name))? {
            long if long.len() > MAX_PAYLOAD_BYTES => {
                Err(format!("attack `{}` writes more than {} KiB", self.name, MAX_PAYLOAD_BYTES >> 10))
            }
            payload => Ok(payload),
        }
    }
}
