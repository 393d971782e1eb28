//! JSON Schema cut down to the keywords that a provider accepts.

use serde_json::{Map, Value, json};

use super::{items, string};

/// What every provider's structured output takes.
const COMMON: [&str; 11] = [
    "type",
    "title",
    "description",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "enum",
    "anyOf",
    "$defs",
    "$ref",
];

/// The schema in the common keywords. The model reads the other constraints in the description.
pub fn portable(schema: &Value) -> Value {
    let Some(given) = schema.as_object() else { return schema.clone() };
    let (mut kept, mut others) = (Map::new(), Map::new());
    for (keyword, value) in given {
        let (keyword, value) = match (keyword.as_str(), value) {
            ("$schema", _) => continue,
            (plain, _) if given.contains_key("$ref") && !plain.starts_with('$') => continue,
            ("const", _) => ("enum", json!([value])),
            ("anyOf" | "oneOf", _) => ("anyOf", items(value).iter().map(portable).collect()),
            (keyword @ ("properties" | "$defs"), Value::Object(named)) => {
                (keyword, named.iter().map(|(name, inner)| (name.clone(), portable(inner))).collect())
            }
            (keyword @ ("items" | "additionalProperties"), _) => (keyword, portable(value)),
            (keyword, _) => (keyword, value.clone()),
        };
        if COMMON.contains(&keyword) { &mut kept } else { &mut others }.insert(keyword.into(), value);
    }
    if !others.is_empty() {
        let description = format!("{} {}", kept.get("description").map_or("", string), Value::Object(others));
        kept.insert("description".into(), description.trim_start().into());
    }
    Value::Object(kept)
}

/// Whether a provider can enforce a schema with optional properties.
#[derive(Clone, Copy, PartialEq)]
pub enum Optional {
    Allowed,
    Refused,
}

/// The portable schema with every object closed. `None` where that would change which replies are right.
pub fn closed(schema: &Value, optional: Optional) -> Option<Value> {
    let mut schema = portable(schema);
    close(&mut schema, optional).then_some(schema)
}

fn close(schema: &mut Value, optional: Optional) -> bool {
    let is = |kind: &str| schema["type"] == kind || items(&schema["type"]).iter().any(|one| one == kind);
    let typed = ["type", "anyOf", "enum", "$ref"].iter().any(|keyword| schema.get(keyword).is_some());
    if !typed || (is("array") && schema.get("items").is_none()) {
        return false;
    }
    if is("object") {
        let Some(properties) = schema["properties"].as_object() else { return false };
        let all_required = properties.keys().all(|name| items(&schema["required"]).contains(&json!(name)));
        let open = schema.get("additionalProperties").is_some_and(|more| more != false);
        if open || (optional == Optional::Refused && !all_required) {
            return false;
        }
        schema["additionalProperties"] = false.into();
    }
    schema.as_object_mut().into_iter().flatten().all(|(keyword, value)| match (keyword.as_str(), value) {
        ("properties" | "$defs", Value::Object(named)) => {
            named.values_mut().all(|inner| close(inner, optional))
        }
        ("anyOf", Value::Array(choices)) => choices.iter_mut().all(|inner| close(inner, optional)),
        ("items", inner) => close(inner, optional),
        (_, _) => true,
    })
}

/// OpenAI's description of a JSON reply: enforced where its strict mode can express the schema.
pub fn openai_format(schema: &Value) -> Value {
    let strict = closed(schema, Optional::Refused);
    json!({"name": "reply", "strict": strict.is_some(), "schema": strict.as_ref().unwrap_or(schema)})
}

/// The system prompt with a request for the schema, for where the API cannot enforce it.
pub fn asking_for(schema: &Value, system: &str) -> String {
    let asked =
        format!("{system}\n\nGive your answer as one bare JSON object that follows this schema: {schema}");
    asked.trim_start().into()
}
