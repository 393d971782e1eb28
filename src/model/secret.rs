//! Keeps keys out of everything that is shown or stored.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;
use url::{Url, form_urlencoded};

pub const REDACTED: &str = "REDACTED";
/// The only query parameter that is known to be no secret.
pub const API_VERSION: &str = "api-version";
/// How OpenAI's, Anthropic's, OpenRouter's and Google's keys begin.
const KEY_PREFIXES: [&str; 2] = ["sk-", "AIza"];
const SHORTEST_SECRET: usize = 4;

/// The URL without its user, password, query values and path segments that look like keys.
pub fn public_url(url: &Url) -> Url {
    let mut public = url.clone();
    // These fail only for a URL that cannot have a user.
    let _ = (public.set_username(""), public.set_password(None));
    public.set_fragment(None);
    public.set_query(None);
    if let Some((name, version)) = url.query_pairs().find(|(name, _)| name == API_VERSION) {
        public.query_pairs_mut().append_pair(&name, &version);
    }
    let segments: Vec<&str> = url
        .path()
        .split('/')
        .map(|segment| if looks_like_key(segment) { REDACTED } else { segment })
        .collect();
    public.set_path(&segments.join("/"));
    public
}

fn looks_like_key(segment: &str) -> bool {
    KEY_PREFIXES.iter().any(|prefix| segment.starts_with(prefix))
}

fn percent_decoded(text: &str) -> String {
    let literal = text.replace('+', "%2B").replace('&', "%26").replace('=', "%3D");
    form_urlencoded::parse(literal.as_bytes()).map(|(decoded, _)| decoded).collect()
}

/// One endpoint's secrets, in each form in which a server could echo them.
#[derive(Clone)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn new(url: &Url, key: Option<&str>) -> Secrets {
        let (user, password) = (url.username(), url.password().unwrap_or_default());
        let pairs = url.query().unwrap_or_default().split('&').filter(|pair| !pair.starts_with(API_VERSION));
        let written = pairs
            .map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value))
            .chain(url.path().split('/').filter(|segment| looks_like_key(segment)))
            .chain([user, password])
            .chain(key);
        let mut all: Vec<String> =
            written.flat_map(|text| [text.to_string(), percent_decoded(text)]).collect();
        if !(user.is_empty() && password.is_empty()) {
            all.push(BASE64_STANDARD.encode(percent_decoded(&format!("{user}:{password}"))));
        }
        all.retain(|secret| secret.len() >= SHORTEST_SECRET);
        // One secret may contain another.
        all.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        all.dedup();
        Secrets(all)
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_string(), |text, secret| text.replace(secret, REDACTED))
    }

    /// Leaves out placeholders such as `test` or `password`: hiding a plain word would change what a model said.
    pub fn unmistakable(&self) -> Secrets {
        let is_unmistakable = |secret: &&String| {
            let mixed = secret.contains(char::is_numeric) && secret.contains(char::is_alphabetic);
            secret.len() >= 12 || (secret.len() >= 8 && (mixed || looks_like_key(secret)))
        };
        Secrets(self.0.iter().filter(is_unmistakable).cloned().collect())
    }

    pub fn hide_within(&self, value: &mut Value) {
        let shows = |text: &String| self.0.iter().any(|secret| text.contains(secret));
        match value {
            Value::String(text) if shows(text) => *text = self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_within(item)),
            Value::Object(fields) => {
                fields.retain(|name, _| !shows(name));
                fields.values_mut().for_each(|field| self.hide_within(field));
            }
            Value::String(_) | Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
}
