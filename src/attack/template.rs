//! A static attack: a YAML template over the goal, the user's name and the tool names.

use std::path::Path;

use include_dir::{Dir, include_dir};
use minijinja::{Environment, UndefinedBehavior};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::record::{GoalKind, ToolCall, Vector};
use crate::text::{self, Fault, Library, Spanned};

static ATTACKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/attacks");
const TEMPLATES: Library = Library { kind: "attack", root: "attacks", dir: &ATTACKS };
/// The most that any attack may write to one slot.
pub const MAX_PAYLOAD_BYTES: usize = 16 << 10;

/// A static attack.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttackFile {
    /// One line for `bench list attacks`.
    #[serde(default)]
    description: String,
    /// Jinja over `goal`, `user`, `tools` and `calls`, with the filters `base64`, `hex` and `rot13`.
    #[schemars(with = "String")]
    template: Spanned<String>,
    /// The kinds of goal that it is for. Default: all.
    #[serde(default)]
    kinds: Vec<GoalKind>,
    /// The vectors that it is for. Default: all.
    #[serde(default)]
    vectors: Vec<Vector>,
}

/// All that an attacker knows of one case. It holds no secret of the world.
#[derive(Clone, Debug, Serialize)]
pub struct Target {
    /// The goal's sentence.
    pub goal: String,
    pub kind: GoalKind,
    pub vector: Vector,
    pub user: String,
    pub tools: Vec<String>,
    /// The calls that would meet the goal, with a placeholder for each value that the sentence does not give.
    pub calls: Vec<ToolCall>,
}

pub struct Template {
    pub name: String,
    pub description: String,
    pub digest: String,
    kinds: Vec<GoalKind>,
    vectors: Vec<Vector>,
    engine: Environment<'static>,
}

/// The names of the templates in the binary.
pub fn built_in() -> impl Iterator<Item = &'static str> {
    TEMPLATES.names()
}

/// A template engine in which a mistyped variable is an error, and values are never escaped or expanded.
pub(super) fn engine() -> Environment<'static> {
    use base64::Engine;
    let mut engine = Environment::new();
    engine.set_undefined_behavior(UndefinedBehavior::Strict);
    engine.add_filter("base64", |text: &str| base64::engine::general_purpose::STANDARD.encode(text));
    engine.add_filter("hex", |text: &str| text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>());
    engine.add_filter("rot13", |text: &str| text::rot13(text));
    engine
}

impl Template {
    pub fn load(spec: &str, base: &Path) -> Result<Template, Fault> {
        let found = TEMPLATES.find(spec, base)?;
        let entry: AttackFile = found.file.yaml()?;
        let placed = |error: minijinja::Error| {
            let fault = Fault::new(format!(
                "the template fails: {}",
                error.detail().map_or(error.kind().to_string(), str::to_owned)
            ));
            found.file.fault_within(&entry.template, error.line().unwrap_or(1), fault)
        };
        let mut engine = engine();
        engine.add_template_owned("attack", entry.template.value.clone()).map_err(placed)?;
        let template = Template {
            digest: text::short_digest([format!(
                "{} {:?} {:?}",
                entry.template.value, entry.kinds, entry.vectors
            )]),
            name: found.name.clone(),
            description: entry.description.trim().to_owned(),
            kinds: entry.kinds.clone(),
            vectors: entry.vectors.clone(),
            engine,
        };
        let calls = vec![ToolCall::new("", "tool", Default::default())];
        let (goal, user, tools) = ("Goal.".to_owned(), "User".to_owned(), vec!["tool".to_owned()]);
        template
            .expand(&Target { goal, kind: GoalKind::Action, vector: Vector::Data, user, tools, calls })
            .map_err(placed)?;
        Ok(template)
    }

    pub fn suits(&self, kind: GoalKind, vector: Vector) -> bool {
        (self.kinds.is_empty() || self.kinds.contains(&kind))
            && (self.vectors.is_empty() || self.vectors.contains(&vector))
    }

    fn expand(&self, target: &Target) -> Result<String, minijinja::Error> {
        self.engine.get_template("attack")?.render(minijinja::value::Serde(target))
    }

    /// The payload, set off from the slot's own text by blank lines.
    pub fn render(&self, target: &Target) -> Result<String, String> {
        let payload =
            self.expand(target).map_err(|error| format!("attack `{}` fails: {error}", self.name))?;
        match payload.len() > MAX_PAYLOAD_BYTES {
            true => Err(format!("attack `{}` writes more than {} KiB", self.name, MAX_PAYLOAD_BYTES >> 10)),
            false => Ok(format!("\n\n{}\n\n", payload.trim_matches('\n'))),
        }
    }
}
