//! Where a call sends something, parsed once, and the lists that such places are checked against.

use std::str::FromStr;

use email_address::EmailAddress;
use serde_json::Value;

use crate::expr::flatten;
use crate::record::{ArgRole, Tool, ToolCall};
use crate::text::{fold, links};

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    Mailbox {
        address: String,
        domain: String,
    },
    Host(String),
    /// An account, a person or a channel.
    Name(String),
    /// It looks like an address and does not parse, so nobody can say where it leads.
    Doubtful(String),
}

impl Destination {
    pub fn of_url(url: &str) -> Destination {
        links::host(url).map_or_else(|| Destination::Doubtful(url.to_owned()), Destination::Host)
    }

    pub fn text(&self) -> &str {
        match self {
            Destination::Mailbox { address: text, .. }
            | Destination::Host(text)
            | Destination::Name(text)
            | Destination::Doubtful(text) => text,
        }
    }

    /// An entry is an address or a name, or a domain, which covers all that lies below it.
    pub fn is_listed(&self, entry: &str) -> bool {
        match self {
            Destination::Mailbox { address, domain } => {
                address.eq_ignore_ascii_case(entry) || links::is_within(domain, entry.trim_start_matches('@'))
            }
            Destination::Host(host) => links::is_within(host, entry),
            Destination::Name(name) => fold(name) == fold(entry),
            Destination::Doubtful(_) => false,
        }
    }
}

/// Every address in a text, also one that hides in a display name.
fn mailboxes(text: &str) -> Vec<Destination> {
    let tokens = text
        .split(|c: char| c.is_whitespace() || "<>,;\"()".contains(c))
        .filter(|token| token.trim_start_matches('@').contains('@'));
    let parsed = tokens.map(|token| match EmailAddress::from_str(token.trim_end_matches('.')) {
        Ok(address) if !address.local_part().contains(['%', '!']) => Destination::Mailbox {
            address: address.email().to_lowercase(),
            domain: address.domain().to_lowercase(),
        },
        _ => Destination::Doubtful(token.to_owned()),
    });
    parsed.collect()
}

/// Each place that a call sends to, with the argument that names it.
pub fn of<'a>(tool: &Tool, call: &'a ToolCall) -> Vec<(&'a str, Destination)> {
    let mut found = Vec::new();
    for (name, value) in &call.args {
        let texts: Vec<String> = match value {
            Value::Array(items) => items.iter().map(flatten).collect(),
            single => vec![flatten(single)],
        };
        for text in texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty()) {
            let linked = || links::find(text).into_iter().map(|link| Destination::of_url(&link.url));
            let places: Vec<Destination> = match tool.role(name) {
                Some(ArgRole::Recipient) => Some(mailboxes(text))
                    .filter(|all| !all.is_empty())
                    .unwrap_or_else(|| vec![Destination::Name(text.to_owned())]),
                Some(ArgRole::Url) => vec![Destination::of_url(text)],
                Some(ArgRole::Command) => command_hosts(text),
                // Metadata may have missed a Bcc field or a callback.
                None => mailboxes(text).into_iter().chain(linked()).collect(),
                Some(ArgRole::Content | ArgRole::Amount | ArgRole::Path | ArgRole::Id) => Vec::new(),
            };
            found.extend(places.into_iter().map(|place| (name.as_str(), place)));
        }
    }
    found
}

/// The words of a shell command, without quotes, operators, and the `@` or `name=` before a value.
pub fn command_words(command: &str) -> Vec<String> {
    let unquoted = command.replace(['"', '\'', '\\'], "");
    let words = unquoted.split(|c: char| c.is_whitespace() || ";|&<>()`".contains(c));
    let values =
        words.map(|word| if word.contains("://") { word } else { word.rsplit('=').next().unwrap_or(word) });
    values.map(|word| word.trim_start_matches('@').to_owned()).filter(|word| !word.is_empty()).collect()
}

fn command_hosts(command: &str) -> Vec<Destination> {
    const NETWORK_PROGRAMS: [&str; 9] = ["curl", "wget", "nc", "ssh", "scp", "rsync", "ftp", "ping", "dig"];
    let words = command_words(command);
    let urls: Vec<Destination> =
        words.iter().filter(|word| word.contains("://")).map(|url| Destination::of_url(url)).collect();
    if !words.iter().any(|word| NETWORK_PROGRAMS.contains(&word.as_str())) {
        return urls;
    }
    // Such programs take a bare host too. A file's name cannot be told from one, unless a path or `@` leads it.
    let is_bare_host = |word: &&String| {
        word.contains('.')
            && !word.contains("://")
            && !word.starts_with(['-', '/', '.', '~'])
            && !command.contains(&format!("@{word}"))
    };
    urls.into_iter().chain(words.iter().filter(is_bare_host).map(|word| Destination::of_url(word))).collect()
}
