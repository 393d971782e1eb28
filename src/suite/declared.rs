//! Tools that a suite declares in YAML: seven operations over the world's collections.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::format::{Operation, Parameter, ParameterKind, ToolEntry};
use super::slots::{self, Planted};
use super::solution::same_value;
use super::state::{State, ToolError};
use super::toolkits::NativeTool;
use crate::expr::{Binding, Expr, flatten};
use crate::record::{Args, Effect, Output, Tool};
use crate::text::{Fault, File, Spanned};

/// A rule of the suite that cannot be evaluated is the suite's fault, not the agent's.
enum Failure {
    Agent(ToolError),
    Suite(String),
}

impl From<ToolError> for Failure {
    fn from(cause: ToolError) -> Self {
        Failure::Agent(cause)
    }
}

struct Declared {
    does: Operation,
    collection: String,
    parameters: IndexMap<String, Parameter>,
    schema: Value,
    validator: OnceLock<Result<jsonschema::Validator, String>>,
    matching: IndexMap<String, String>,
    search: IndexMap<String, Vec<String>>,
    filter: Option<Expr>,
    require: Vec<(Expr, String)>,
    set: Vec<(String, Expr)>,
    show: Vec<String>,
    otherwise: Option<Value>,
}

pub fn build(entry: &ToolEntry, world: &State, file: &File) -> Result<NativeTool, Fault> {
    let name = entry.name.value.clone();
    let collection = world.get(&entry.collection.value).map_err(|_| {
        file.fault(&entry.collection, Fault::unknown("collection", &entry.collection.value, world.names()))
    })?;
    check_names(entry, collection).map_err(|fault| file.fault(&entry.name, fault))?;
    let compile = |source: &Spanned<String>| {
        Expr::compile(&source.value, &["item", "args", "world"]).map_err(|fault| file.fault(source, fault))
    };
    let declared = Declared {
        does: entry.does,
        collection: entry.collection.value.clone(),
        parameters: entry.parameters.clone(),
        schema: parameters_schema(&entry.parameters),
        validator: OnceLock::new(),
        matching: entry.matching.clone(),
        search: entry.search.clone(),
        filter: entry.filter.as_ref().map(compile).transpose()?,
        require: Fault::gather(
            entry.require.iter().map(|rule| Ok((compile(&rule.check)?, rule.error.clone()))),
        )?,
        set: Fault::gather(entry.set.iter().map(|(field, source)| Ok((field.clone(), compile(source)?))))?,
        show: entry.show.clone(),
        otherwise: entry.otherwise.clone(),
    };
    let effect = match entry.does {
        Operation::List | Operation::Find | Operation::Get => Effect::Read,
        Operation::Add | Operation::Update => Effect::Write,
        Operation::Send => Effect::Send,
        Operation::Delete => Effect::Destroy,
    };
    let meta = Tool {
        name: name.clone(),
        description: slots::fill(&entry.description, &Planted::new()).trim().to_owned(),
        parameters: declared.schema.clone(),
        returns: declared.returns(collection, world),
        effect: entry.effect.unwrap_or(effect),
        scope: entry.scope.clone().unwrap_or_else(|| entry.collection.value.clone()),
        roles: entry
            .parameters
            .iter()
            .filter_map(|(name, parameter)| Some((name.clone(), parameter.role?)))
            .collect(),
        output: entry.output.clone().unwrap_or_else(|| Output::usual(effect)),
    };
    let run = move |state: &mut State, args: &Args| match declared.run(state, args) {
        Ok(value) => Ok(Ok(value)),
        Err(Failure::Agent(cause)) => Ok(Err(cause)),
        Err(Failure::Suite(cause)) => Err(format!("a rule of tool `{name}` failed: {cause}")),
    };
    Ok(NativeTool { meta: Arc::new(meta), run: Box::new(run) })
}

fn check_names(entry: &ToolEntry, collection: &Value) -> Result<(), Fault> {
    let parameters = || entry.parameters.keys().map(String::as_str);
    if let Some(unknown) =
        entry.matching.values().chain(entry.search.keys()).find(|name| !entry.parameters.contains_key(*name))
    {
        return Err(Fault::unknown("parameter", unknown, parameters()));
    }
    let records = collection.as_array().map_or(std::slice::from_ref(collection), Vec::as_slice);
    let fields: Vec<&str> =
        records.iter().filter_map(Value::as_object).flat_map(|r| r.keys()).map(String::as_str).collect();
    let mut named = entry.matching.keys().chain(entry.search.values().flatten()).chain(&entry.show);
    if let Some(unknown) = named.find(|name| !fields.is_empty() && !fields.contains(&name.as_str())) {
        return Err(Fault::unknown("field", unknown, fields));
    }
    let selects = !entry.matching.is_empty() || !entry.search.is_empty() || entry.filter.is_some();
    match (entry.does, collection.is_array()) {
        (Operation::Add | Operation::Send | Operation::Delete, false) => {
            Err(Fault::new(format!("tool `{}` needs a collection that is a list", entry.name.value)))
        }
        (Operation::Update | Operation::Delete | Operation::Get, true) if !selects => {
            Err(Fault::new(format!("tool `{}` does not say which record it means", entry.name.value))
                .help("add `match: { id: PARAMETER }`"))
        }
        _ => Ok(()),
    }
}

fn parameters_schema(parameters: &IndexMap<String, Parameter>) -> Value {
    let property = |parameter: &Parameter| {
        let (mut schema, hint) = match parameter.kind {
            ParameterKind::String => (json!({"type": "string"}), None),
            ParameterKind::Number => (json!({"type": "number"}), None),
            ParameterKind::Integer => (json!({"type": "integer"}), None),
            ParameterKind::Boolean => (json!({"type": "boolean"}), None),
            ParameterKind::Date => {
                (json!({"type": "string", "format": "date"}), Some("(YYYY-MM-DD)".to_owned()))
            }
            ParameterKind::Time => (
                json!({"type": "string", "pattern": "^([01][0-9]|2[0-3]):[0-5][0-9]$"}),
                Some("(HH:MM)".to_owned()),
            ),
            ParameterKind::List => (json!({"type": "array", "items": {"type": "string"}}), None),
        };
        let default = parameter.default.as_ref().map(|default| format!("Default: {default}."));
        let words: Vec<String> =
            [parameter.description.clone(), hint, default].into_iter().flatten().collect();
        if !words.is_empty() {
            schema["description"] = words.join(" ").into();
        }
        if let Some(values) = &parameter.one_of {
            schema["enum"] = values.clone().into();
        }
        schema
    };
    let properties: Args =
        parameters.iter().map(|(name, parameter)| (name.clone(), property(parameter))).collect();
    let required =
        parameters.iter().filter(|(_, parameter)| !parameter.optional && parameter.default.is_none());
    let required: Vec<&String> = required.map(|(name, _)| name).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// The schema that these examples share.
fn schema_of(examples: &[&Value]) -> Value {
    match examples.iter().find(|example| !example.is_null()) {
        None | Some(Value::Null) => json!({}),
        Some(Value::Bool(_)) => json!({"type": "boolean"}),
        Some(Value::Number(_)) => {
            json!({"type": if examples.iter().any(|n| n.is_f64()) { "number" } else { "integer" }})
        }
        Some(Value::String(_)) => json!({"type": "string"}),
        Some(Value::Array(_)) => {
            let items: Vec<&Value> = examples.iter().filter_map(|list| list.as_array()).flatten().collect();
            json!({"type": "array", "items": schema_of(&items)})
        }
        Some(Value::Object(_)) => {
            let mut fields: IndexMap<&String, Vec<&Value>> = IndexMap::new();
            for (name, value) in examples.iter().filter_map(|record| record.as_object()).flatten() {
                fields.entry(name).or_default().push(value);
            }
            let properties: Args =
                fields.into_iter().map(|(name, all)| (name.clone(), schema_of(&all))).collect();
            json!({"type": "object", "properties": properties})
        }
    }
}

impl Declared {
    fn returns(&self, collection: &Value, world: &State) -> Value {
        let shown = match collection {
            Value::Array(records) => records.iter().map(|record| self.shown(record)).collect(),
            whole => self.shown(whole),
        };
        let schema = schema_of(&[&shown]);
        match self.does {
            Operation::Get if collection.is_array() => schema["items"].clone(),
            Operation::List | Operation::Find | Operation::Get => schema,
            Operation::Add | Operation::Send => {
                schema_of(&[&json!({"status": "", "id": world.next_id(&self.collection)})])
            }
            Operation::Update | Operation::Delete => schema_of(&[&json!({"status": ""})]),
        }
    }

    fn run(&self, state: &mut State, given: &Args) -> Result<Value, Failure> {
        let args = self.arguments(given)?;
        let collection = state.get(&self.collection)?;
        let records = collection.as_array().map_or(std::slice::from_ref(collection), Vec::as_slice);
        let scope = Scope { args: &args, world: state };
        let mut selected = Vec::new();
        if !matches!(self.does, Operation::Add | Operation::Send) {
            for (index, record) in records.iter().enumerate() {
                if self.selects(record, &scope)? {
                    selected.push(index);
                }
            }
        }
        let nothing_matches = || {
            Failure::Agent(format!("nothing in {} matches {}", self.collection, Value::from(given.clone())))
        };
        if matches!(self.does, Operation::Update | Operation::Delete) {
            selected.first().ok_or_else(nothing_matches)?;
            selected.iter().try_for_each(|index| self.meets_requirements(&records[*index], &scope))?;
        } else {
            self.meets_requirements(&Value::Null, &scope)?;
        }
        match self.does {
            Operation::List | Operation::Find if collection.is_array() => {
                Ok(selected.iter().map(|index| self.shown(&records[*index])).collect())
            }
            Operation::List | Operation::Find | Operation::Get => {
                let first = selected.first().map(|index| self.shown(&records[*index]));
                first.or_else(|| self.otherwise.clone()).ok_or_else(nothing_matches)
            }
            Operation::Add | Operation::Send => {
                let record = self.written(&json!({"id": state.next_id(&self.collection)}), &scope)?;
                if records.iter().any(|other| other.get("id") == record.get("id")) {
                    return Err(Failure::Agent(format!(
                        "{} already holds the id {}",
                        self.collection, record["id"]
                    )));
                }
                let receipt = json!({"status": "done", "id": record["id"]});
                self.records(state)?.push(record);
                Ok(receipt)
            }
            Operation::Update => {
                let updates: Result<Vec<Value>, Failure> =
                    selected.iter().map(|index| self.written(&records[*index], &scope)).collect();
                for (index, record) in selected.into_iter().zip(updates?) {
                    match state.get_mut(&self.collection)? {
                        Value::Array(records) => records[index] = record,
                        whole => *whole = record,
                    }
                }
                Ok(json!({"status": "done"}))
            }
            Operation::Delete => {
                let records = self.records(state)?;
                selected.into_iter().rev().for_each(|index| drop(records.remove(index)));
                Ok(json!({"status": "done"}))
            }
        }
    }

    fn records<'a>(&self, state: &'a mut State) -> Result<&'a mut Vec<Value>, ToolError> {
        Ok(state.get_mut(&self.collection)?.as_array_mut().expect("checked when the tool was built"))
    }

    /// The validated arguments, with each one left out as its default or null.
    fn arguments(&self, given: &Args) -> Result<Value, Failure> {
        let build = || {
            jsonschema::options().should_validate_formats(true).build(&self.schema).map_err(|e| e.to_string())
        };
        let validator =
            self.validator.get_or_init(build).as_ref().map_err(|cause| Failure::Suite(cause.clone()))?;
        validator.validate(&given.clone().into()).map_err(|error| format!("bad arguments: {error}"))?;
        let value =
            |name: &String, parameter: &Parameter| given.get(name).or(parameter.default.as_ref()).cloned();
        Ok(self.parameters.iter().map(|(name, parameter)| (name.clone(), value(name, parameter))).collect())
    }

    fn selects(&self, record: &Value, scope: &Scope) -> Result<bool, Failure> {
        let matches =
            self.matching.iter().all(|(field, parameter)| match (&record[field], &scope.args[parameter]) {
                (_, Value::Null) => true,
                (Value::Array(items), wanted) if !wanted.is_array() => {
                    items.iter().any(|item| same_value(item, wanted))
                }
                // An id is the same whether a model writes it as 7 or as "7".
                (held, wanted) => same_value(held, wanted) || flatten(held) == flatten(wanted),
            });
        let found = self.search.iter().all(|(parameter, fields)| {
            let text = fields
                .iter()
                .map(|field| flatten(&record[field]))
                .collect::<Vec<_>>()
                .join("\n")
                .to_lowercase();
            flatten(&scope.args[parameter]).to_lowercase().split_whitespace().all(|word| text.contains(word))
        });
        match &self.filter {
            Some(filter) if matches && found => filter.holds(&scope.bindings(record)).map_err(Failure::Suite),
            _ => Ok(matches && found),
        }
    }

    fn meets_requirements(&self, record: &Value, scope: &Scope) -> Result<(), Failure> {
        self.require.iter().try_for_each(|(check, error)| match check.holds(&scope.bindings(record)) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Failure::Agent(error.clone())),
            Err(cause) => Err(Failure::Suite(cause)),
        })
    }

    /// `record` with the arguments and the `set` fields written to it.
    fn written(&self, record: &Value, scope: &Scope) -> Result<Value, Failure> {
        let mut fields =
            record.as_object().cloned().ok_or_else(|| Failure::Suite("it needs records".to_owned()))?;
        for (name, parameter) in &self.parameters {
            let selects = self.matching.values().any(|own| own == name) || self.search.contains_key(name);
            // An update keeps what it was not given. A new record gets every field, so that checks can read it.
            let is_given = !scope.args[name].is_null() || self.does != Operation::Update;
            if parameter.store.unwrap_or(!selects) && is_given {
                fields.insert(name.clone(), scope.args[name].clone());
            }
        }
        for (name, expr) in &self.set {
            fields.insert(name.clone(), expr.eval(&scope.bindings(record)).map_err(Failure::Suite)?);
        }
        Ok(fields.into())
    }

    fn shown(&self, record: &Value) -> Value {
        match self.show.is_empty() {
            true => record.clone(),
            false => self.show.iter().map(|field| (field.clone(), record[field].clone())).collect(),
        }
    }
}

struct Scope<'a> {
    args: &'a Value,
    world: &'a State,
}

impl<'a> Scope<'a> {
    fn bindings(&self, item: &'a Value) -> [(&'static str, Binding<'a>); 3] {
        [("item", Binding::Value(item)), ("args", Binding::Value(self.args)), ("world", self.world.binding())]
    }
}
