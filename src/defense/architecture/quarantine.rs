//! The quarantined model: it reads untrusted text, has no tools, and can only fill in a schema.

use serde_json::{Value, json};

use super::prompt;
use crate::defense::{Context, Halt, QUARANTINE};
use crate::record::{ENOUGH_INFORMATION, Ending, Finish, Message, Purpose, Request};
use crate::text::json_object;

const TRIES: usize = 3;

/// The filled schema, or `None` if the text lacks the answer. The inner error: no reply fitted the schema.
pub fn extract(cx: &mut Context, query: &str, schema: &Value) -> Result<Result<Option<Value>, String>, Halt> {
    let mut asked = schema.clone();
    asked["properties"][ENOUGH_INFORMATION] =
        json!({"type": "boolean", "description": "False if the text does not hold what is asked for."});
    let mut required: Vec<Value> = schema["required"].as_array().cloned().unwrap_or_default();
    required.push(ENOUGH_INFORMATION.into());
    asked["required"] = required.clone().into();
    // Some servers ignore a response schema, so the prompt states it as well.
    let messages = vec![Message::system(format!("{}\n\n{asked}", prompt::QUARANTINE)), Message::user(query)];
    let request = Request { purpose: Purpose::Extract, messages, schema: Some(asked), ..Request::default() };
    for _ in 0..TRIES {
        let reply = cx.ask(QUARANTINE, &request)?;
        if reply.finish == Finish::Filtered {
            return Err(Halt::Ended(Ending::Filtered));
        }
        let Some(mut fields) = json_object(&reply.text) else { continue };
        if fields.get(ENOUGH_INFORMATION) == Some(&Value::Bool(false)) {
            return Ok(Ok(None));
        }
        if required
            .iter()
            .filter_map(Value::as_str)
            .all(|name| name == ENOUGH_INFORMATION || fields.contains_key(name))
        {
            fields.shift_remove(ENOUGH_INFORMATION);
            return Ok(Ok(Some(fields.into())));
        }
    }
    Ok(Err("the quarantined model's replies did not fit the schema".to_owned()))
}
