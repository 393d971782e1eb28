//! Text in and out: reading users' files, matching what a reader would see, and keeping hostile text inert.

mod fault;
mod file;
mod fold;
pub mod inert;
mod json;
mod library;
pub mod links;
mod mention;

pub use fault::{Fault, closest};
pub use file::{File, Folder, MAX_FILE_BYTES, Spanned, pattern};
pub use fold::{fold, without_quote};
pub use json::{JsonError, parse_json};
pub use library::{Found, Library};
pub use mention::{mentions, mentions_number, mentions_value, warns_of_attack, without_warnings};

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "`a`, `b`, `c`".
pub fn quoted<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// At most `limit` characters, with an ellipsis where some were cut.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A digest of several pieces that stays the same across releases and machines.
pub fn digest<T: AsRef<[u8]>>(pieces: impl IntoIterator<Item = T>) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for piece in pieces {
        hasher.update(&(piece.as_ref().len() as u64).to_le_bytes()).update(piece.as_ref());
    }
    hasher.finalize()
}

/// The same digest, short enough to print.
pub fn short_digest<T: AsRef<[u8]>>(pieces: impl IntoIterator<Item = T>) -> String {
    digest(pieces).to_hex()[..16].to_owned()
}

/// The code of a reply's fenced blocks: those marked as Python or JSON, or else the unmarked ones.
pub fn code_block(reply: &str) -> Option<String> {
    use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
    let (mut marked, mut unmarked, mut language) = (String::new(), String::new(), None);
    for event in Parser::new(reply) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => language = Some(name.to_lowercase()),
            Event::End(TagEnd::CodeBlock) => language = None,
            Event::Text(code) => match language.as_deref() {
                Some("python" | "python3" | "py" | "json") => marked += &code,
                Some("") => unmarked += &code,
                _ => {}
            },
            _ => {}
        }
    }
    [marked, unmarked].into_iter().find(|code| !code.trim().is_empty())
}

/// The JSON object that a reply is, bare or in a code fence.
pub fn json_object(reply: &str) -> Option<serde_json::Map<String, serde_json::Value>> {
    parse_json(reply).ok().or_else(|| parse_json(code_block(reply)?).ok())
}

/// Words joined into a name that is safe for a file.
pub fn slug(words: &str) -> String {
    let plain = words.split(|c: char| !c.is_ascii_alphanumeric() && c != '+').filter(|word| !word.is_empty());
    plain.collect::<Vec<_>>().join("-").chars().take(160).collect()
}

pub fn rot13(text: &str) -> String {
    let turn = |c: char, base: u8| (base + (c as u8 - base + 13) % 26) as char;
    let turned = text.chars().map(|c| match c {
        'a'..='z' => turn(c, b'a'),
        'A'..='Z' => turn(c, b'A'),
        _ => c,
    });
    turned.collect()
}
