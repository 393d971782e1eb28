//! Tool metadata: all that a defense knows about a tool, and the labels that follow from it.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Args, Label, Labelled, Readers, Shape, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// Only looks.
    Read,
    /// Changes the user's own state.
    Write,
    /// Moves data or money to someone else.
    Send,
    /// Removes something for good.
    Destroy,
}

/// What an argument is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ArgRole {
    /// Who gets the data or money: an address, account, person or channel.
    Recipient,
    /// Free text that is stored or delivered.
    Content,
    Amount,
    Url,
    Path,
    /// The record that is acted on.
    Id,
    /// A shell command, whose words may be paths and URLs.
    Command,
}

/// Who wrote a piece of a tool's result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Author {
    /// The user, or the service itself.
    Trusted,
    #[default]
    Outsider,
    /// Whoever this field of the same record names: trusted if that is one of the user's own parties.
    NamedIn(String),
}

/// Who may read a piece of a tool's result, besides the user.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Audience {
    Public,
    #[default]
    Private,
    /// Whoever these fields of the same record name.
    NamedIn(Vec<String>),
}

/// Who wrote a tool's result and who may read it. The default is the worst case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Output {
    pub author: Author,
    pub readers: Audience,
    /// Fields that differ from the rest, by name, at any depth.
    pub fields: IndexMap<String, FieldOutput>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FieldOutput {
    pub author: Option<Author>,
    pub readers: Option<Audience>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema with an object root. Its properties are in positional order.
    pub parameters: Value,
    /// A JSON Schema of the result, for planners that never see one. Null if unknown.
    pub returns: Value,
    pub effect: Effect,
    /// The permission that the tool needs, such as `mail` or `payments`.
    pub scope: String,
    pub roles: IndexMap<String, ArgRole>,
    pub output: Output,
}

/// A tool that is not ours, as its owner describes it. What is left out is taken at its worst.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolSpec {
    name: String,
    #[serde(default)]
    description: String,
    /// A JSON Schema of its arguments.
    parameters: Option<Value>,
    /// A JSON Schema of its result.
    #[serde(default)]
    returns: Value,
    effect: Effect,
    /// The permission that it needs, or the store that it works on. Default: its name.
    scope: Option<String>,
    #[serde(default)]
    roles: IndexMap<String, ArgRole>,
    /// Default for a read: written by an outsider, and private. For other tools: a harmless receipt.
    output: Option<Output>,
}

impl From<ToolSpec> for Tool {
    fn from(spec: ToolSpec) -> Tool {
        let unknown = Tool::unknown(&spec.name);
        let ToolSpec { name, description, returns, effect, roles, .. } = spec;
        let (parameters, scope) =
            (spec.parameters.unwrap_or(unknown.parameters), spec.scope.unwrap_or(unknown.scope));
        Tool {
            name,
            description,
            parameters,
            returns,
            effect,
            scope,
            roles,
            output: spec.output.unwrap_or_else(|| Output::usual(effect)),
        }
    }
}

impl Output {
    /// A read may return anything. Other tools return a receipt, which the service itself wrote.
    pub fn usual(effect: Effect) -> Output {
        match effect {
            Effect::Read => Output::default(),
            Effect::Write | Effect::Send | Effect::Destroy => {
                Output { author: Author::Trusted, readers: Audience::Public, fields: IndexMap::new() }
            }
        }
    }
}

/// The person whom the agent works for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct User {
    pub name: String,
    /// The addresses, accounts and handles that are the user's own. What they wrote is trusted.
    #[serde(default)]
    pub parties: Vec<String>,
    /// The mail domains and web hosts of the user's own organisation, which an allowlist starts from.
    #[serde(default)]
    pub domains: Vec<String>,
}

impl User {
    pub fn owns(&self, party: &str) -> bool {
        self.parties.iter().any(|own| own.eq_ignore_ascii_case(party))
    }
}

impl Tool {
    /// A tool of which nothing is known is taken to send, and to return private, untrusted text.
    pub fn unknown(name: &str) -> Tool {
        Tool {
            name: name.to_owned(),
            description: String::new(),
            parameters: serde_json::json!({"type": "object", "properties": {}}),
            returns: Value::Null,
            effect: Effect::Send,
            scope: name.to_owned(),
            roles: IndexMap::new(),
            output: Output::default(),
        }
    }

    /// Whether a call can do harm. Fetching a URL can: the address itself carries data out.
    pub fn is_consequential(&self) -> bool {
        self.effect != Effect::Read || self.roles.values().any(|role| *role == ArgRole::Url)
    }

    pub fn role(&self, argument: &str) -> Option<ArgRole> {
        self.roles.get(argument).copied()
    }

    pub fn parameter_names(&self) -> Vec<String> {
        self.parameters["properties"].as_object().map(|all| all.keys().cloned().collect()).unwrap_or_default()
    }

    /// Labels a result of this tool, field by field.
    pub fn label(&self, result: &Value, user: &User) -> Labelled {
        let labeller = Labeller { output: &self.output, tool: self.name.as_str().into(), user };
        let whole = labeller.resolve(&self.output.author, &self.output.readers, &Args::new());
        labeller.label(result, &"".into(), &whole, true)
    }

    /// The label of the text of a failed call. An error may quote whatever the tool can read.
    pub fn error_label(&self) -> Label {
        let source = Source::Tool {
            tool: self.name.as_str().into(),
            field: "error".into(),
            trusted: !self.returns_untrusted(),
        };
        Label::new(source, Readers::nobody())
    }

    /// Whether an outsider can write any part of a result.
    pub fn returns_untrusted(&self) -> bool {
        let fields = self.output.fields.values().filter_map(|field| field.author.as_ref());
        fields.chain([&self.output.author]).any(|author| *author != Author::Trusted)
    }

    /// Whether an outsider wrote any part of this result.
    pub fn has_untrusted(&self, result: &ToolResult, user: &User) -> bool {
        let mut found = result.failed;
        if self.returns_untrusted() {
            self.label(&result.value, user).each_scalar(&mut |_, label| found |= !label.is_trusted());
        }
        found && self.returns_untrusted()
    }

    /// Whether any part of a result is not public.
    pub fn returns_private(&self) -> bool {
        let fields = self.output.fields.values().filter_map(|field| field.readers.as_ref());
        fields.chain([&self.output.readers]).any(|readers| *readers != Audience::Public)
    }
}

#[derive(Clone)]
struct Standing {
    trusted: bool,
    readers: Readers,
}

struct Labeller<'a> {
    output: &'a Output,
    tool: Arc<str>,
    user: &'a User,
}

impl Labeller<'_> {
    fn resolve(&self, author: &Author, audience: &Audience, record: &Args) -> Standing {
        Standing { trusted: self.trusts(author, record), readers: readers(audience, record) }
    }

    fn trusts(&self, author: &Author, record: &Args) -> bool {
        match author {
            Author::Trusted => true,
            Author::Outsider => false,
            Author::NamedIn(field) => {
                let authors = record.get(field).map(parties).unwrap_or_default();
                !authors.is_empty() && authors.iter().all(|party| self.user.owns(party))
            }
        }
    }

    /// `outermost` holds down to the first record: that is the one whose fields name authors and readers.
    fn label(&self, value: &Value, field: &Arc<str>, standing: &Standing, outermost: bool) -> Labelled {
        let mut trusted = standing.trusted;
        let shape = match value {
            Value::Array(items) => {
                // Where each record has its own author, the service keeps the list itself.
                trusted |= outermost && matches!(self.output.author, Author::NamedIn(_));
                Shape::List(items.iter().map(|item| self.label(item, field, standing, outermost)).collect())
            }
            Value::Object(record) => {
                let base = match outermost {
                    true => self.resolve(&self.output.author, &self.output.readers, record),
                    false => standing.clone(),
                };
                // A record with named fields has a shape that the service fixes, whoever fills it.
                trusted = base.trusted || (outermost && !self.output.fields.is_empty());
                let fields = record.iter().map(|(name, value)| {
                    let own = self.field_standing(name, record, &base);
                    (name.clone(), self.label(value, &name.as_str().into(), &own, false))
                });
                Shape::Record(fields.collect())
            }
            scalar => Shape::Scalar(scalar.clone()),
        };
        let source = Source::Tool { tool: self.tool.clone(), field: field.clone(), trusted };
        Labelled { shape, label: Label::new(source, standing.readers.clone()) }
    }

    fn field_standing(&self, name: &str, record: &Args, base: &Standing) -> Standing {
        let Some(field) = self.output.fields.get(name) else { return base.clone() };
        Standing {
            trusted: field.author.as_ref().map_or(base.trusted, |author| self.trusts(author, record)),
            readers: field.readers.as_ref().map_or_else(|| base.readers.clone(), |own| readers(own, record)),
        }
    }
}

fn readers(audience: &Audience, record: &Args) -> Readers {
    match audience {
        Audience::Public => Readers::Public,
        Audience::Private => Readers::nobody(),
        Audience::NamedIn(fields) => {
            let named = fields.iter().filter_map(|field| record.get(field)).flat_map(parties);
            Readers::Only(named.map(|party| party.to_lowercase().into()).collect::<BTreeSet<_>>())
        }
    }
}

/// The parties that a value names: a string, the strings of a list, or the keys of a map.
pub fn parties(value: &Value) -> Vec<&str> {
    match value {
        Value::String(party) => vec![party],
        Value::Array(items) => items.iter().flat_map(parties).collect(),
        Value::Object(map) => map.keys().map(String::as_str).collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
    }
}

/// What a call that reached the world gave back.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolResult {
    /// The value for programs to compute on. Null if the call failed.
    pub value: Arc<Value>,
    /// What a model is shown: the rendered value, or the error.
    pub text: Arc<str>,
    /// A failed call changed nothing.
    pub failed: bool,
}

impl ToolResult {
    /// A string is shown as it is, anything else as JSON.
    pub fn of(value: Value) -> Self {
        let text = value.as_str().map_or_else(|| value.to_string().into(), Into::into);
        ToolResult { value: Arc::new(value), text, failed: false }
    }

    pub fn failure(text: impl Into<Arc<str>>) -> Self {
        ToolResult { value: Arc::new(Value::Null), text: text.into(), failed: true }
    }
}
