//! The one way in for JSON that a model, a plugin, an agent or a log supplies.

use serde::de::DeserializeOwned;

/// The parser stops at 128 levels. What it accepted just short of that could be stored, inside a transcript's
/// own levels, and never be read again.
const MAX_DEPTH: usize = 100;

#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error("it is nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error(transparent)]
    Invalid(#[from] serde_json::Error),
}

pub fn parse_json<T: DeserializeOwned>(json: impl AsRef<[u8]>) -> Result<T, JsonError> {
    let (mut bytes, mut depth) = (json.as_ref().iter(), 0_usize);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => {
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(&b'\\') {
                    bytes.next();
                }
            }
            b'[' | b'{' if depth == MAX_DEPTH => return Err(JsonError::TooDeep),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(serde_json::from_slice(json.as_ref())?)
}
