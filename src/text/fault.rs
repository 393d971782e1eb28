//! A message for the user about bad input: what, where, and what to do next.

use std::fmt;
use std::path::Path;

use super::{quoted, shorten};

/// One fault, or several reported together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    messages: Vec<String>,
    is_unreadable: bool,
    is_placed: bool,
}

impl Fault {
    pub fn new(message: impl fmt::Display) -> Self {
        Fault { messages: vec![message.to_string()], is_unreadable: false, is_placed: false }
    }

    pub fn io(doing: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Fault::new(format!("cannot {doing} {}: {cause}", path.display())).unreadable()
    }

    /// Marks the fault of a file that could not be read or parsed at all.
    pub(super) fn unreadable(self) -> Self {
        Fault { is_unreadable: true, ..self }
    }

    pub fn is_unreadable(&self) -> bool {
        self.is_unreadable
    }

    /// A name that is none of `known`, with the likeliest meaning.
    pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Fault::new(format!("unknown {kind} `{name}`")).suggest(name, known)
    }

    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        match closest(name, known.iter().copied()) {
            Some(meant) => self.help(format!("did you mean `{meant}`?")),
            None if known.is_empty() => self,
            None => self.help(format!("choose from {}", shorten(&quoted(known), 600))),
        }
    }

    pub fn help(mut self, advice: impl fmt::Display) -> Self {
        self.messages.iter_mut().for_each(|message| *message += &format!("\n  help: {advice}"));
        self
    }

    /// Adds the place, and the line itself, unless the fault has a more exact one. Lines and columns count from 1.
    pub(super) fn at(mut self, path: &str, text: &str, line: usize, column: usize) -> Self {
        if std::mem::replace(&mut self.is_placed, true) {
            return self;
        }
        let excerpt = text.lines().nth(line.saturating_sub(1)).map(|text| shorten(text, 120));
        let excerpt = excerpt.map(|text| format!("\n  {line} | {text}")).unwrap_or_default();
        for message in &mut self.messages {
            let before_help = message.find("\n  help: ").unwrap_or(message.len());
            message.insert_str(before_help, &format!("\n  {path}:{line}:{column}{excerpt}"));
        }
        self
    }

    /// Fails with all of `faults`, if there are any.
    pub fn all(faults: impl IntoIterator<Item = Fault>) -> Result<(), Fault> {
        let merged = faults.into_iter().reduce(|mut all, next| {
            all.messages.extend(next.messages);
            Fault { is_unreadable: all.is_unreadable || next.is_unreadable, ..all }
        });
        merged.map_or(Ok(()), Err)
    }

    /// All the values, or all the faults.
    pub fn gather<T>(results: impl IntoIterator<Item = Result<T, Fault>>) -> Result<Vec<T>, Fault> {
        let mut faults = Vec::new();
        let values =
            results.into_iter().filter_map(|result| result.map_err(|f| faults.push(f)).ok()).collect();
        Fault::all(faults).map(|()| values)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.messages.join("\nerror: "))
    }
}

impl std::error::Error for Fault {}

/// The candidate that a mistyped name most likely meant.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&name, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.78)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
