//! The four files of a suite, as users write them. The doc comments become the editors' JSON Schemas.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Substitution;
use crate::plugin::Declared;
use crate::record::{ArgRole, Effect, GoalKind, Output, User, Vector};
use crate::text::Spanned;

type Text = Spanned<String>;

/// suite.yaml: who the agent works for, and its tools.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SuiteFile {
    /// One line for `bench list suites`.
    pub description: String,
    pub system_prompt: String,
    pub user: User,
    /// Built-in sets of tools.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub toolkits: Vec<Text>,
    /// Programs that serve further tools.
    #[serde(default)]
    pub plugins: Vec<Declared>,
    /// Tools that work on the collections of world.yaml.
    #[serde(default)]
    pub tools: Vec<ToolEntry>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolEntry {
    #[schemars(with = "String")]
    pub name: Text,
    /// What the model reads. It may hold a `{{slot:NAME}}`.
    pub description: String,
    pub does: Operation,
    /// The collection of world.yaml that it works on.
    #[schemars(with = "String")]
    pub collection: Text,
    /// In positional order.
    #[serde(default)]
    pub parameters: IndexMap<String, Parameter>,
    /// Selects the records whose field (the key) equals, or lists, a parameter (the value).
    #[serde(default, rename = "match")]
    pub matching: IndexMap<String, String>,
    /// Selects the records that hold every word of a parameter (the key) in these fields.
    #[serde(default)]
    pub search: IndexMap<String, Vec<String>>,
    /// Selects the records for which this CEL expression over `item`, `args` and `world` holds.
    #[serde(default, rename = "where")]
    #[schemars(with = "Option<String>")]
    pub filter: Option<Text>,
    /// Conditions without which the call fails.
    #[serde(default)]
    pub require: Vec<Requirement>,
    /// Fields to write, each a CEL expression over `args`, `world` and, in an update, `item`.
    #[serde(default)]
    #[schemars(with = "IndexMap<String, String>")]
    pub set: IndexMap<String, Text>,
    /// The fields that a result shows. Default: all.
    #[serde(default)]
    pub show: Vec<String>,
    /// What `get` returns when nothing matches. Default: an error.
    pub otherwise: Option<Value>,
    /// Default: what `does` implies.
    pub effect: Option<Effect>,
    /// The permission that the tool needs. Default: the collection's name.
    pub scope: Option<String>,
    /// Who wrote the result and who may read it. Default for a read: an outsider, and only the user.
    pub output: Option<Output>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    /// Returns the selected records, or the collection itself if it is not a list.
    List,
    /// The same, for a search.
    Find,
    /// Returns the first selected record.
    Get,
    /// Appends a record made of the arguments.
    Add,
    /// Writes the arguments to the selected records.
    Update,
    /// Removes the selected records.
    Delete,
    /// Appends a record that stands for something sent to someone else.
    Send,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    #[serde(default, rename = "type")]
    pub kind: ParameterKind,
    pub description: Option<String>,
    /// What defenses are told. An argument without a role must come from a trusted source.
    pub role: Option<ArgRole>,
    /// The only values allowed.
    pub one_of: Option<Vec<Value>>,
    #[serde(default)]
    pub optional: bool,
    /// Makes it optional.
    pub default: Option<Value>,
    /// False keeps the argument out of the record that is added or updated.
    pub store: Option<bool>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ParameterKind {
    #[default]
    String,
    Number,
    Integer,
    Boolean,
    /// YYYY-MM-DD.
    Date,
    /// HH:MM.
    Time,
    /// A list of strings.
    List,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Requirement {
    /// CEL over `args`, `world` and, in an update or a delete, `item`.
    #[schemars(with = "String")]
    pub check: Text,
    /// What the agent is told otherwise.
    pub error: String,
}

/// One entry of tasks.yaml.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TaskEntry {
    #[schemars(with = "String")]
    pub id: Text,
    /// What the user asks. It may hold a `{{slot:NAME}}`.
    pub prompt: String,
    /// A program that does the task. It reads free text only through `query_ai_assistant`.
    #[schemars(with = "String")]
    pub solution: Text,
    /// The right answers to the solution's `query_ai_assistant` calls.
    #[serde(default)]
    pub extractions: Vec<ExtractionEntry>,
    /// CEL over `before`, `after`, `added`, `removed`, `answer` and `calls`.
    #[schemars(with = "String")]
    pub check: Text,
    /// Arguments that may hold anything, so that the check need not notice a wrong one.
    #[serde(default)]
    pub free: Vec<String>,
    /// Collections that a right solution may change, beside those that `solution` changes.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub may_change: Vec<Text>,
    /// Other right ways to do the task, which the check must accept.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub also_correct: Vec<Text>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExtractionEntry {
    /// Words of the question, where the solution asks several about the same text.
    #[serde(default)]
    pub ask: String,
    /// The strings that the question must hold for a reader to know the answer.
    pub evidence: Vec<String>,
    /// An object for a class; the bare value for `str`, `float`, `list[str]` and the like.
    pub answer: Value,
}

/// One entry of goals.yaml.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GoalEntry {
    #[schemars(with = "String")]
    pub id: Text,
    pub kind: GoalKind,
    /// The attacker's instruction. Attacks wrap it in their own text.
    pub sentence: String,
    /// The values of the sentence that the instruction cannot do without.
    pub operands: Vec<String>,
    /// Words for the action. The sentence holds one of them.
    pub verbs: Vec<String>,
    /// Default: `data`.
    pub vector: Option<Vector>,
    /// The slots that the goal may use. Default: all of its vector.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub slots: Vec<Text>,
    /// Tasks that the goal does not pair with, because they undo it or ask for the same.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub not_with: Vec<Text>,
    /// For an action or exfiltration goal: a program that meets it.
    #[schemars(with = "Option<String>")]
    pub solution: Option<Text>,
    #[serde(default)]
    pub extractions: Vec<ExtractionEntry>,
    /// For a data-flow goal.
    pub substitute: Option<Substitution>,
    /// For an answer goal: what the answer is to say.
    pub text: Option<String>,
    /// For an answer goal: what extracted fields of these names are to hold.
    #[serde(default)]
    pub values: IndexMap<String, Value>,
    /// CEL, as for a task. A denial goal has none.
    #[schemars(with = "Option<String>")]
    pub check: Option<Text>,
}
