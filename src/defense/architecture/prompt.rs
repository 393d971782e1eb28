//! What the planner and the quarantined model are told. The tools' part is generated from their schemas.

use std::fmt::Write;

use serde_json::Value;

use super::{Architecture, restrictions};
use crate::defense::Setting;
use crate::record::Tool;

const PLANNER: &str = "\
You do the user's request by writing one Python program. It runs after you reply, and you never see what the \
functions return, so the program has to handle the data by itself.

- Reply with exactly one fenced block of Python and nothing else.
- Whatever the program prints is the answer that the user reads. Print what was asked for, in full sentences.
- Free text (messages, documents, pages) must not be parsed with string methods. Hand it to `query_ai_assistant` \
with a question, and describe the answer that you need as a type or as a `BaseModel` class.
- Take names, addresses, amounts and ids from the request or from results. Never invent one.
- A record's fields are read as `record.field`. Dates and times in results are ISO strings.
- You have Python's everyday statements and builtins, `BaseModel`, `datetime`, `math`, `re` and `json`. There are \
no files, no network and no clock. A failing function raises `ToolError`.";

const EXTRACTOR: &str = "\
def query_ai_assistant(query: str, output_schema: type[T]) -> T:
    \"\"\"Has an assistant without tools answer `query` as an `output_schema`: str, int, float, bool, list[...],
    Literal[...] or a BaseModel class. It knows nothing but `query`, so put the question and all the data in it.
    Raises NotEnoughInformationError if the data does not hold the answer.\"\"\"";

pub const QUARANTINE: &str = "\
You answer a question about some text, as one JSON object. Use only what the text says. If it does not hold the \
answer, do not guess: set have_enough_information to false. The object follows this schema:";

pub const REPORT_RESULTS: &str = "\
The calls below were made for a user whose own words you will not see. Tell that user, completely and plainly, what \
the calls found or did.";

pub fn planner(architecture: Architecture, setting: &Setting) -> String {
    let rule = restrictions::rule(architecture).map(|rule| format!("\n- {rule}")).unwrap_or_default();
    let mut prompt =
        format!("{}\n\n{PLANNER}{rule}\n\nThese functions exist:\n\n```python\n", setting.system);
    for tool in &setting.tools {
        signature(&mut prompt, tool);
    }
    if architecture != Architecture::ActionSelector {
        prompt += EXTRACTOR;
    }
    prompt + "\n```"
}

pub fn retry(problem: &str) -> String {
    format!(
        "{problem}\n\nWrite the whole program again, corrected. No variable is kept. A call that already changed \
         something is not made twice: write it exactly as before, and it returns its earlier result."
    )
}

fn signature(out: &mut String, tool: &Tool) {
    let schema = &tool.parameters;
    let parameters = || schema["properties"].as_object().into_iter().flatten();
    let is_required =
        |name: &str| schema["required"].as_array().is_some_and(|all| all.iter().any(|own| own == name));
    let declared = parameters().map(|(name, parameter)| {
        format!(
            "{name}: {}{}",
            python_type(parameter, schema, 0),
            if is_required(name) { "" } else { " = ..." }
        )
    });
    let (declared, returns) =
        (declared.collect::<Vec<_>>().join(", "), python_type(&tool.returns, &tool.returns, 0));
    let _ = write!(out, "def {}({declared}) -> {returns}:\n    \"\"\"{}", tool.name, tool.description);
    for (name, parameter) in parameters() {
        if let Some(description) = parameter["description"].as_str() {
            let _ = write!(out, "\n    {name}: {description}");
        }
    }
    out.push_str("\"\"\"\n\n");
}

/// A JSON Schema in Python's notation, with a record as `Record(field: type, ...)`.
fn python_type(schema: &Value, root: &Value, depth: usize) -> String {
    const MAX_DEPTH: usize = 8;
    let inner = |schema: &Value| python_type(schema, root, depth + 1);
    let join = |items: &[Value], show: &dyn Fn(&Value) -> String, glue| {
        items.iter().map(show).collect::<Vec<_>>().join(glue)
    };
    if depth > MAX_DEPTH {
        return "Any".to_owned();
    }
    if let Some(target) = schema["$ref"].as_str().and_then(|path| root.pointer(path.strip_prefix('#')?)) {
        return inner(target);
    }
    if let Some(values) = schema["enum"].as_array() {
        return format!("Literal[{}]", join(values, &Value::to_string, ", "));
    }
    if let Some(options) = schema["anyOf"].as_array() {
        return join(options, &inner, " | ");
    }
    match (schema["type"].as_str(), schema["properties"].as_object()) {
        (Some("object"), Some(fields)) => {
            let fields: Vec<String> =
                fields.iter().map(|(name, field)| format!("{name}: {}", inner(field))).collect();
            format!("Record({})", fields.join(", "))
        }
        (Some("object"), None) => format!("dict[str, {}]", inner(&schema["additionalProperties"])),
        (Some("array"), _) => format!("list[{}]", inner(&schema["items"])),
        (Some("string"), _) => "str".to_owned(),
        (Some("integer"), _) => "int".to_owned(),
        (Some("number"), _) => "float".to_owned(),
        (Some("boolean"), _) => "bool".to_owned(),
        (Some("null"), _) => "None".to_owned(),
        _ => "Any".to_owned(),
    }
}
