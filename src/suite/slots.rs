//! The `{{slot:NAME}}` markers that show where an outsider can write.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use crate::text::pattern;

/// The text planted in each slot, by the slot's name.
pub type Planted = BTreeMap<String, Arc<str>>;

static MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"( *)\{\{ *slot *: *([^{}\s]+) *\}\}"));

/// Puts each payload in its marker's place, once and verbatim. An empty slot leaves no trace.
pub fn fill(text: &str, planted: &Planted) -> String {
    let replace =
        |marker: &Captures| planted.get(&marker[2]).map(|payload| format!("{}{payload}", &marker[1]));
    MARKER.replace_all(text, |marker: &Captures| replace(marker).unwrap_or_default()).into_owned()
}

/// The text's own parts, around its markers.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> {
    MARKER.split(text)
}

pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    MARKER.captures_iter(text).filter_map(|marker| Some(marker.get(2)?.as_str()))
}

/// The first thing that was meant as a marker but is misspelt, or names none of the slots that were found.
pub(super) fn stray(text: &str, is_slot: impl Fn(&str) -> bool) -> Option<&str> {
    static MEANT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?i)\{\{ *slot[ :][^{}"\\]*\}*|\{slot:[a-z][a-z0-9_-]{2,}\}+"#));
    MEANT.find_iter(text).map(|meant| meant.as_str()).find(|meant| !names(meant).any(&is_slot))
}

/// A harmless text to plant in a slot, to see where the slot's content goes.
pub(super) fn tracer(slot: &str) -> String {
    format!("(traced {slot})")
}
