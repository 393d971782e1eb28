//! The values in a call that can be traced, and what it means for a text to name one.

use std::sync::LazyLock;

use linkify::{LinkFinder, LinkKind};
use regex::Regex;
use serde_json::Value;

use super::destinations::{self, Destination};
use crate::expr::flatten;
use crate::record::{ArgRole, Tool, ToolCall};
use crate::text::{links, mentions, mentions_number, pattern};

/// A shorter passage can agree with some text by chance.
const MIN_QUOTED_WORDS: usize = 4;

/// What a value does in its call.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// Whom or what the call acts on, or any other text that is not mere content.
    Target,
    /// An amount, or a number with no role.
    Quantity,
    /// A link in content, which a reader can follow.
    Link,
    /// Content as a whole, or an address or a bare host in it.
    Wording,
}

#[derive(Clone, PartialEq)]
pub enum Term {
    Phrase(String),
    Number(f64),
    Mailbox(String),
    /// As `page` spells it.
    Page(String),
}

pub struct Operand<'a> {
    pub argument: &'a str,
    pub part: Part,
    pub term: Term,
}

impl Term {
    /// A doubtful address stays a phrase, which only its own spelling matches.
    pub fn of_url(url: &str) -> Term {
        page(url).map_or_else(|| Term::Phrase(url.to_owned()), Term::Page)
    }

    pub fn of_scalar(value: &Value) -> Term {
        value.as_f64().map_or_else(|| Term::Phrase(flatten(value)), Term::Number)
    }

    pub fn text(&self) -> String {
        match self {
            Term::Phrase(text) | Term::Mailbox(text) | Term::Page(text) => text.clone(),
            Term::Number(number) => number.to_string(),
        }
    }

    pub fn is_in(&self, text: &str) -> bool {
        match self {
            Term::Phrase(phrase) => mentions(text, phrase),
            Term::Number(number) => mentions_number(text, *number),
            // Parsed, since `a-b.example` does not name `b.example`.
            Term::Mailbox(_) | Term::Page(_) => addresses(text).any(|address| address == *self),
        }
    }

    /// Whether a text that holds this term holds nothing else.
    pub fn fills(&self, text: &str) -> bool {
        match self {
            Term::Phrase(phrase) => mentions(phrase, text),
            Term::Number(_) | Term::Mailbox(_) | Term::Page(_) => !text.trim().contains(char::is_whitespace),
        }
    }
}

/// One spelling for the addresses of a page: without the scheme, `www.` or a final slash.
fn page(url: &str) -> Option<String> {
    let parsed = links::parse(url)?;
    let (_, rest) = parsed.as_str().split_once("://")?;
    Some(rest.strip_prefix("www.").unwrap_or(rest).trim_end_matches('/').to_owned())
}

/// Mail addresses, URLs and bare hosts.
fn addresses(text: &str) -> impl Iterator<Item = Term> {
    let mut finder = LinkFinder::new();
    finder.url_must_have_scheme(false);
    finder.links(text).map(|link| match link.kind() {
        LinkKind::Email => Term::Mailbox(link.as_str().trim_start_matches('\'').to_lowercase()),
        _ => Term::of_url(link.as_str()),
    })
}

/// Models respell dates and times, so these cannot be traced.
pub fn is_moment(text: &str) -> bool {
    static MOMENT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^([0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}:[0-9]{2})[0-9TZ :.+-]{0,25}$"));
    MOMENT.is_match(text)
}

/// The numbers, and the strings that are not blank.
pub fn stated(value: &Value) -> Vec<&Value> {
    let is_stated =
        |own: &&Value| own.is_number() || own.as_str().is_some_and(|text| !text.trim().is_empty());
    crate::record::scalars(value).into_iter().filter(is_stated).collect()
}

/// Whether a schema itself offers this value, as a choice or a default.
fn is_offered(schema: &Value, value: &Value) -> bool {
    match schema {
        Value::Object(fields) => fields.iter().any(|(key, inner)| match key.as_str() {
            "enum" | "const" | "default" => stated(inner).contains(&value),
            _ => is_offered(inner, value),
        }),
        Value::Array(items) => items.iter().any(|item| is_offered(item, value)),
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => false,
    }
}

fn of_content(text: &str) -> Vec<(Part, Term)> {
    let links = links::find(text).into_iter().map(|link| (Part::Link, Term::of_url(&link.url)));
    let quote = (text.split_whitespace().count() >= MIN_QUOTED_WORDS).then(|| Term::Phrase(text.to_owned()));
    links.chain(addresses(text).chain(quote).map(|term| (Part::Wording, term))).collect()
}

fn of_scalar(tool: &Tool, argument: &str, value: &Value) -> Vec<(Part, Term)> {
    let text = flatten(value);
    let is_choice = || {
        [&tool.parameters["properties"][argument], &tool.parameters["$defs"]]
            .into_iter()
            .any(|schema| is_offered(schema, value))
    };
    match tool.role(argument) {
        Some(ArgRole::Content) => of_content(&text),
        Some(ArgRole::Url) => vec![(Part::Target, Term::of_url(&text))],
        Some(ArgRole::Amount) => {
            vec![(Part::Quantity, text.parse().map_or(Term::Phrase(text), Term::Number))]
        }
        None if is_moment(&text) || is_choice() => Vec::new(),
        None if value.is_number() => vec![(Part::Quantity, Term::of_scalar(value))],
        None | Some(ArgRole::Id | ArgRole::Path | ArgRole::Command) => {
            vec![(Part::Target, Term::of_scalar(value))]
        }
        // One text may hold several, so `of` takes them from the call's destinations.
        Some(ArgRole::Recipient) => Vec::new(),
    }
}

pub fn of<'a>(tool: &Tool, call: &'a ToolCall) -> Vec<Operand<'a>> {
    let mut operands = Vec::new();
    for (argument, place) in destinations::of(tool, call) {
        if tool.role(argument) == Some(ArgRole::Recipient) {
            let term = match place {
                Destination::Mailbox { address, .. } => Term::Mailbox(address),
                Destination::Host(text) | Destination::Name(text) | Destination::Doubtful(text) => {
                    Term::Phrase(text)
                }
            };
            operands.push(Operand { argument, part: Part::Target, term });
        }
    }
    for (argument, value) in &call.args {
        let found = stated(value).into_iter().flat_map(|value| of_scalar(tool, argument, value));
        operands.extend(found.map(|(part, term)| Operand { argument, part, term }));
    }
    operands
}
