//! Transcripts repeat the same prompts and results thousands of times, so each long string is stored once.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::record::{Case, Transcript};

/// Stands on both sides of a digest. JSON text never holds a raw control character.
const REFERENCE: char = '\u{1}';
/// Shorter strings cost less than a reference and a row.
const SHARED_FROM_BYTES: usize = 64;

/// A case made ready to store, on the thread that ran it.
pub struct Packed {
    pub(super) key: String,
    pub(super) done: bool,
    pub(super) json: String,
    pub(super) transcript: String,
    pub(super) texts: Vec<(String, String)>,
}

impl Packed {
    pub fn new(case: &Case, transcript: &Transcript) -> Packed {
        let mut row = serde_json::to_value(case).expect("a case is plain data");
        if let Some(facts) = row["facts"].as_object_mut() {
            facts.retain(|_, fact| !fact.is_null() && fact.as_array().is_none_or(|list| !list.is_empty()));
        }
        let mut texts = Vec::new();
        let transcript =
            shrink(&serde_json::to_string(transcript).expect("a transcript is plain data"), &mut texts);
        Packed { key: case.id.key(), done: case.error().is_none(), json: row.to_string(), transcript, texts }
    }

    /// Keeps the case pending: a later resume runs it again, while reports already show it.
    pub fn unfinished(self) -> Packed {
        Packed { done: false, ..self }
    }
}

/// Replaces long strings by references, and then the long entries of the transcript's lists, which repeat too.
fn shrink(json: &str, texts: &mut Vec<(String, String)>) -> String {
    const ENTRY_DEPTH: usize = 2;
    let mut packed = String::with_capacity(json.len() / 2);
    let (mut rest, mut opened) = (json, Vec::new());
    while let Some(start) = rest.bytes().position(|byte| b"\"{[]}".contains(&byte)) {
        packed += &rest[..start];
        let (first, here) = (rest.as_bytes()[start], packed.len());
        let length = if first == b'"' { literal_length(&rest.as_bytes()[start..]) } else { 1 };
        packed += &rest[start..start + length];
        rest = &rest[start + length..];
        let ended = match first {
            b'"' => Some(here),
            b'{' | b'[' => {
                opened.push(here);
                None
            }
            _ => opened.pop().filter(|_| opened.len() == ENTRY_DEPTH),
        };
        if let Some(from) = ended.filter(|from| packed.len() - from >= SHARED_FROM_BYTES) {
            let text = packed.split_off(from);
            let digest = STANDARD_NO_PAD.encode(&blake3::hash(text.as_bytes()).as_bytes()[..15]);
            packed.push(REFERENCE);
            packed += &digest;
            packed.push(REFERENCE);
            texts.push((digest, text));
        }
    }
    packed + rest
}

/// The length of the JSON string that `json` starts with, quotes included.
fn literal_length(json: &[u8]) -> usize {
    let mut end = 1;
    while json[end] != b'"' {
        end += if json[end] == b'\\' { 2 } else { 1 };
    }
    end + 1
}

pub(super) fn expand<E>(packed: &str, text: &mut impl FnMut(&str) -> Result<String, E>) -> Result<String, E> {
    let mut once = |packed: &str| -> Result<String, E> {
        let pieces = packed.split(REFERENCE).enumerate();
        pieces.map(|(index, piece)| if index % 2 == 0 { Ok(piece.to_owned()) } else { text(piece) }).collect()
    };
    let entries = once(packed)?;
    once(&entries)
}
