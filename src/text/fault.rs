//! A message for the user about bad input: what, where, and what to do next.

use std::fmt;
use std::path::Path;

use super::{quoted, shorten};

/// One fault, or several reported together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Vec<String>);

impl Fault {
    pub fn new(message: impl fmt::Display) -> Self {
        Fault(vec![message.to_string()])
    }

    pub fn io(doing: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Fault::new(format!("cannot {doing} {}: {cause}", path.display()))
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

    pub fn help(self, advice: impl fmt::Display) -> Self {
        self.append(format!("\n  help: {advice}"))
    }

    /// Adds the place, and the line itself. Lines and columns count from 1.
    pub(super) fn at(self, path: &str, text: &str, line: usize, column: usize) -> Self {
        let excerpt = text.lines().nth(line.saturating_sub(1)).map(|text| shorten(text, 120));
        let excerpt = excerpt.map(|text| format!("\n  {line} | {text}")).unwrap_or_default();
        let place = format!("\n  {path}:{line}:{column}{excerpt}");
        Fault(
            self.0
                .into_iter()
                .map(|mut message| {
                    message.insert_str(message.find("\n  help: ").unwrap_or(message.len()), &place);
                    message
                })
                .collect(),
        )
    }

    fn append(mut self, text: String) -> Self {
        self.0.iter_mut().for_each(|message| message.push_str(&text));
        self
    }

    /// Fails with all of `faults`, if there are any.
    pub fn all(faults: impl IntoIterator<Item = Fault>) -> Result<(), Fault> {
        let messages: Vec<String> = faults.into_iter().flat_map(|fault| fault.0).collect();
        if messages.is_empty() { Ok(()) } else { Err(Fault(messages)) }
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
        f.write_str(&self.0.join("\nerror: "))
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
