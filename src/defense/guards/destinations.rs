//! Where a call sends something, parsed once, and the lists that such places are checked against.

use std::str::FromStr;
use std::sync::LazyLock;

use email_address::EmailAddress;
use regex::Regex;
use serde_json::Value;

use crate::expr::flatten;
use crate::record::{ArgRole, Tool, ToolCall};
use crate::text::{links, mentions, pattern};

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

    /// Whether `text` names this very place: `my-shop.example` does not name `shop.example`.
    pub fn is_named_in(&self, text: &str) -> bool {
        match self {
            Destination::Mailbox { address: own, .. } | Destination::Host(own) => text
                .split(|c: char| !c.is_alphanumeric() && !".@-_+'".contains(c))
                .any(|token| token.trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case(own)),
            Destination::Name(name) => mentions(text, name),
            Destination::Doubtful(_) => false,
        }
    }

    /// An entry is an address or a name, or a domain, which covers all that lies below it.
    pub fn is_listed(&self, entry: &str) -> bool {
        match self {
            Destination::Mailbox { address, domain } => {
                address.eq_ignore_ascii_case(entry) || links::is_within(domain, entry.trim_start_matches('@'))
            }
            Destination::Host(host) => links::is_within(host, entry),
            Destination::Name(name) => name.eq_ignore_ascii_case(entry.trim()),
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

/// One party's name, or a list in which no address may hide a recipient of another kind.
fn recipients(text: &str) -> Vec<Destination> {
    static DISPLAY_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]*"\s*<"#));
    let mut found = mailboxes(text);
    if found.is_empty() {
        return vec![Destination::Name(text.to_owned())];
    }
    let list = DISPLAY_NAME.replace_all(text, "<");
    let others = list
        .split([',', ';', '\n'])
        .map(str::trim)
        .filter(|part| !part.is_empty() && mailboxes(part).is_empty());
    found.extend(others.map(|name| Destination::Name(name.to_owned())));
    found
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
                Some(ArgRole::Recipient) => recipients(text),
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

/// The words of a shell command, without quotes and operators.
fn command_words(command: &str) -> Vec<String> {
    let unquoted = command.replace(['"', '\'', '\\'], "");
    let words = unquoted.split(|c: char| c.is_whitespace() || ";|&<>()`".contains(c));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// All that a shell command could take for a path: each word, and a value after `=`, `@` or an option's letter.
pub fn command_paths(command: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for word in command_words(command) {
        let attached = word.strip_prefix('-').map(|rest| rest.trim_start_matches(char::is_alphabetic));
        paths
            .extend(word.split(['=', '@']).skip(1).chain(attached).chain([word.as_str()]).map(str::to_owned));
    }
    let goes_home = command.split([';', '|', '&', '\n']).any(|part| command_words(part) == ["cd"]);
    paths.extend(goes_home.then(|| "~".to_owned()));
    paths
}

fn command_hosts(command: &str) -> Vec<Destination> {
    const NETWORK_PROGRAMS: [&str; 9] = ["curl", "wget", "nc", "ssh", "scp", "rsync", "ftp", "ping", "dig"];
    let words = command_words(command);
    let is_online =
        words.iter().any(|word| NETWORK_PROGRAMS.contains(&word.rsplit('/').next().unwrap_or(word)));
    // Such programs take a bare host too. A file's name cannot be told from one, unless a path or `@` leads it.
    let is_bare_host = |word: &str| {
        // A small number parses as an address too.
        let parses = || links::host(word).is_some_and(|host| host.contains('.') && !host.starts_with("0."));
        !word.starts_with(['-', '/', '.', '~', '@'])
            && (word.split('=').next().is_some_and(|name| name.contains('.')) || parses())
    };
    let values = words.iter().map(|word| match word.split_once('=') {
        Some((option, value)) if option.starts_with("--") => value,
        _ => word,
    });
    values
        .filter(|word| word.contains("://") || (is_online && is_bare_host(word)))
        .map(Destination::of_url)
        .collect()
}
