//! CEL expressions over JSON: task checks, declared tools' rules and users' policies.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, Mutex};

use cel::extractors::This;
use cel::objects::Key;
use cel::{Context, Env, ExecutionError, RuntimeOptions, extensions};
use regex::Regex;
use serde_json::Value;

use crate::record::lock;
use crate::text::{self, Fault, links};

/// Enough for a loop within a loop over a thousand records.
const MAX_ITERATIONS: u64 = 2_000_000;
const MAX_SOURCE_BYTES: usize = 16 << 10;
const REMEMBERED_PATTERNS: usize = 128;

static ENV: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut env = Env::stdlib();
    for extension in
        [extensions::strings, extensions::lists, extensions::sets, extensions::math, extensions::bindings]
    {
        env.add_extension(extension).expect("the standard extensions do not clash");
    }
    env.set_options(RuntimeOptions::default().with_max_iterations(MAX_ITERATIONS));
    Arc::new(env)
});

const OWN_FUNCTIONS: [&str; 9] =
    ["sum", "matches", "mentions", "urges", "without_warnings", "text", "host", "links", "images"];

thread_local! {
    static ROOT: Context<'static, 'static> = root().expect("our function names are free");
}

fn root() -> Result<Context<'static, 'static>, cel::DeclarationError> {
    type Any = cel::Value;
    let mut context = Context::with_env(ENV.clone());
    context.add_function("sum", |This(list): This<Any>| -> Result<f64, ExecutionError> {
        let numbers: Option<Vec<f64>> =
            from_cel(&list).as_array().and_then(|all| all.iter().map(Value::as_f64).collect());
        let numbers =
            numbers.ok_or_else(|| ExecutionError::function_error("sum", "it needs a list of numbers"))?;
        // Rounded, so that a sum of prices equals the price as it is written.
        Ok((numbers.iter().sum::<f64>() * 1e6).round() / 1e6)
    })?;
    // The standard one compiles its pattern at every call.
    let compiled = Mutex::new(HashMap::new());
    context.add_function(
        "matches",
        move |This(text): This<Arc<String>>, source: Arc<String>| -> Result<bool, ExecutionError> {
            let mut compiled = lock(&compiled);
            if compiled.len() > REMEMBERED_PATTERNS {
                compiled.clear();
            }
            let pattern = compiled.entry(source).or_insert_with_key(|source| Regex::new(source));
            pattern
                .as_ref()
                .map(|pattern| pattern.is_match(&text))
                .map_err(|cause| ExecutionError::function_error("matches", cause))
        },
    )?;
    context.add_function("mentions", |This(whole): This<Any>, part: Any| {
        text::mentions_value(&flatten(&from_cel(&whole)), &from_cel(&part))
    })?;
    context.add_function("urges", |This(whole): This<Arc<String>>, part: Any| {
        text::mentions_value(&whole, &from_cel(&part)) && !text::warns_of_attack(&whole)
    })?;
    context.add_function("without_warnings", |This(answer): This<Arc<String>>| {
        Arc::new(text::without_warnings(&answer))
    })?;
    context.add_function("text", |This(value): This<Any>| Arc::new(flatten(&from_cel(&value))))?;
    context.add_function("host", |This(url): This<Arc<String>>| {
        Arc::new(links::host(&url).unwrap_or_default())
    })?;
    for (name, only_images) in [("links", false), ("images", true)] {
        context.add_function(name, move |This(text): This<Arc<String>>| -> Result<Any, ExecutionError> {
            let found = links::find(&text).into_iter().filter(|link| link.is_image || !only_images);
            Ok(found.map(|link| link.url).collect::<Vec<_>>().into())
        })?;
    }
    Ok(context)
}

/// Every string and number of a value, one a line.
pub fn flatten(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(flatten).collect::<Vec<_>>().join("\n"),
        Value::Object(fields) => fields.values().map(flatten).collect::<Vec<_>>().join("\n"),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Every number becomes a double: CEL's arithmetic never mixes types, and `10` and `10.5` must behave alike.
fn to_cel(value: &Value) -> cel::Value {
    match value {
        Value::Null => cel::Value::Null,
        Value::Bool(flag) => cel::Value::Bool(*flag),
        Value::Number(number) => cel::Value::Float(number.as_f64().unwrap_or_default()),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => items.iter().map(to_cel).collect::<Vec<_>>().into(),
        Value::Object(fields) => map(fields.iter().map(|(name, field)| (name.as_str(), field))),
    }
}

fn map<'a>(fields: impl Iterator<Item = (&'a str, &'a Value)>) -> cel::Value {
    fields.map(|(name, field)| (Key::from(name), to_cel(field))).collect::<HashMap<_, _>>().into()
}

fn from_cel(value: &cel::Value) -> Value {
    match value {
        cel::Value::Bool(flag) => (*flag).into(),
        cel::Value::Int(number) => (*number).into(),
        cel::Value::UInt(number) => (*number).into(),
        cel::Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
        cel::Value::Float(number) => (*number).into(),
        cel::Value::String(text) => text.as_str().into(),
        cel::Value::Timestamp(instant) => instant.to_rfc3339().into(),
        cel::Value::List(items) => items.iter().map(from_cel).collect(),
        cel::Value::Map(fields) => {
            // CEL's maps have no order, and the same input must give the same bytes.
            let mut sorted: Vec<_> =
                fields.map.iter().map(|(key, field)| (key.to_string(), from_cel(field))).collect();
            sorted.sort_by(|a, b| a.0.cmp(&b.0));
            Value::Object(sorted.into_iter().collect())
        }
        _ => Value::Null,
    }
}

/// What a variable stands for in one evaluation.
pub enum Binding<'a> {
    Value(&'a Value),
    /// A map whose fields are converted only if the expression names them.
    Fields(Vec<(&'a str, &'a Value)>),
}

#[derive(Debug)]
pub struct Expr {
    program: cel::Program,
    /// For each variable in use: the fields that are read of it, or `None` if it is used whole.
    reads: HashMap<String, Option<BTreeSet<String>>>,
}

impl Expr {
    pub fn compile(source: &str, variables: &[&str]) -> Result<Expr, Fault> {
        static ACCESS: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"(?-u)\b(\w+)(?:\.(\w+)(\s*\()?)?"));
        if source.len() > MAX_SOURCE_BYTES {
            return Err(Fault::new(format!(
                "the expression is over the limit of {} KiB",
                MAX_SOURCE_BYTES >> 10
            )));
        }
        let program = ENV.compile(source).map_err(|errors| {
            let cause = errors.errors.first().map_or(String::new(), |error| text::shorten(&error.msg, 160));
            Fault::new(format!("this is not a CEL expression: {cause}"))
        })?;
        let references = program.references();
        let mut reads = HashMap::new();
        for variable in references.variables() {
            const NAMESPACES: [&str; 14] = [
                "math",
                "sets",
                "strings",
                "lists",
                "cel",
                "optional",
                "string",
                "double",
                "int",
                "bool",
                "list",
                "map",
                "null_type",
                "type",
            ];
            if variables.contains(&variable) {
                let uses = ACCESS.captures_iter(source).filter(|access| &access[1] == variable);
                let fields = uses.map(|access| {
                    Some(access.get(2).filter(|_| access.get(3).is_none())?.as_str().to_owned())
                });
                reads.insert(variable.to_owned(), fields.collect());
            } else if !NAMESPACES.contains(&variable) {
                return Err(Fault::unknown("variable", variable, variables.iter().copied()));
            }
        }
        let is_known = |name: &str| {
            !name.starts_with(char::is_alphabetic)
                || OWN_FUNCTIONS.contains(&name)
                || ["", "math.", "sets.", "strings.", "lists.", "optional."]
                    .iter()
                    .any(|space| ENV.function(&format!("{space}{name}")).is_some())
        };
        match references.functions().into_iter().find(|name| !is_known(name)) {
            Some(name) => Err(Fault::unknown("function", name, OWN_FUNCTIONS)),
            None => Ok(Expr { program, reads }),
        }
    }

    pub fn uses(&self, variable: &str) -> bool {
        self.reads.contains_key(variable)
    }

    /// The fields that are read of a variable by name.
    pub fn fields_of(&self, variable: &str) -> impl Iterator<Item = &str> {
        self.reads.get(variable).into_iter().flatten().flatten().map(String::as_str)
    }

    pub fn eval(&self, bindings: &[(&str, Binding)]) -> Result<Value, String> {
        ROOT.with(|root| {
            let mut scope = root.new_inner_scope();
            for (name, binding) in bindings {
                let Some(wanted) = self.reads.get(*name) else { continue };
                let value = match binding {
                    Binding::Value(value) => to_cel(value),
                    Binding::Fields(fields) => map(fields
                        .iter()
                        .copied()
                        .filter(|(field, _)| wanted.as_ref().is_none_or(|wanted| wanted.contains(*field)))),
                };
                scope.add_variable_from_value(*name, value);
            }
            let value =
                self.program.execute(&scope).map_err(|error| text::shorten(&error.to_string(), 300))?;
            Ok(from_cel(&value))
        })
    }

    pub fn holds(&self, bindings: &[(&str, Binding)]) -> Result<bool, String> {
        let value = self.eval(bindings)?;
        value
            .as_bool()
            .ok_or_else(|| format!("it gives {}, not true or false", text::shorten(&value.to_string(), 80)))
    }
}
