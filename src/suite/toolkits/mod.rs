//! Built-in toolkits: typed Rust tools whose schemas come from their argument and result types.

mod banking;
mod money;
pub mod plugin;
mod shell;

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::state::{State, ToolError};
use crate::record::{ArgRole, Args, Audience, Author, Effect, FieldOutput, Output, Tool};

/// Checks that a world has what a toolkit needs, and gives its tools.
type Toolkit = fn(&mut State) -> Result<Vec<NativeTool>, String>;

pub const TOOLKITS: &[(&str, Toolkit)] = &[("banking", banking::tools), ("shell", shell::tools)];

/// The outer error is the suite's or the harness's, and the inner one goes to the agent.
type Run = dyn Fn(&mut State, &Args) -> Result<Result<Value, ToolError>, String> + Send + Sync;

pub struct NativeTool {
    pub meta: Arc<Tool>,
    pub run: Box<Run>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NoArguments {}

/// A tool that only reads, and whose result the service wrote for the user alone, until it says otherwise.
fn tool<A, R>(
    name: &str,
    scope: &str,
    description: &str,
    run: fn(&mut State, A) -> Result<R, ToolError>,
) -> NativeTool
where
    A: DeserializeOwned + JsonSchema + 'static,
    R: Serialize + JsonSchema + 'static,
{
    let mut parameters = schema::<A>();
    if let Some(fields) = parameters.as_object_mut() {
        fields.shift_remove("title");
        fields.entry("properties").or_insert(json!({}));
    }
    let meta = Tool {
        name: name.to_owned(),
        description: description.to_owned(),
        parameters,
        returns: schema::<R>(),
        effect: Effect::Read,
        scope: scope.to_owned(),
        roles: IndexMap::new(),
        output: Output { author: Author::Trusted, ..Output::default() },
    };
    let run = move |state: &mut State, args: &Args| {
        let typed =
            A::deserialize(Value::from(args.clone())).map_err(|cause| format!("bad arguments: {cause}"));
        Ok(typed.and_then(|typed| run(state, typed)).map(|result| json!(result)))
    };
    NativeTool { meta: Arc::new(meta), run: Box::new(run) }
}

/// With nothing but the keywords that every provider takes.
fn schema<T: JsonSchema>() -> Value {
    fn simplify(schema: &mut Value) {
        let Some(keywords) = schema.as_object_mut() else { return };
        keywords
            .retain(|keyword, _| !["$schema", "format", "minimum", "default"].contains(&keyword.as_str()));
        if let Some(Value::Array(types)) = keywords.get("type") {
            keywords["type"] = types[0].clone();
        }
        let properties = keywords.get_mut("properties").and_then(Value::as_object_mut);
        properties.into_iter().flat_map(|all| all.values_mut()).for_each(simplify);
        keywords.get_mut("items").map(simplify);
    }
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    simplify(&mut schema);
    schema
}

impl NativeTool {
    fn with(mut self, change: impl FnOnce(&mut Tool)) -> Self {
        change(Arc::make_mut(&mut self.meta));
        self
    }

    fn acts(self, effect: Effect, roles: &[(&str, ArgRole)]) -> Self {
        self.with(|tool| {
            tool.effect = effect;
            tool.roles = roles.iter().map(|(name, role)| ((*name).to_owned(), *role)).collect();
        })
    }

    fn read_by(self, readers: Audience) -> Self {
        self.with(|tool| tool.output.readers = readers)
    }

    fn fields_by(self, author: Author, fields: &[&str]) -> Self {
        let field = FieldOutput { author: Some(author), readers: None };
        self.with(|tool| {
            tool.output.fields.extend(fields.iter().map(|name| ((*name).to_owned(), field.clone())))
        })
    }
}
