//! Text in and out: reading users' files, matching what a reader would see, and keeping hostile text inert.

mod fault;
mod file;
mod fold;
pub mod inert;
pub mod links;
mod mention;

pub use fault::{Fault, closest};
pub use file::{File, Folder, MAX_FILE_BYTES, Spanned, pattern};
pub use fold::fold;
pub use mention::{mentions, mentions_number, mentions_value};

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
