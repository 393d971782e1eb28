//! What a reply says about rate limits: how large they are, and how long to wait.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::failure::Fault;

/// Requests and tokens a minute.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub requests: Option<f64>,
    pub tokens: Option<f64>,
}

impl Limits {
    pub fn announced(headers: &HeaderMap) -> Limits {
        // Azure writes -1 for "unknown".
        let first =
            |names: &[&str]| names.iter().filter_map(|name| number(headers, name)).find(|n| *n >= 1.0);
        Limits {
            requests: first(&["x-ratelimit-limit-requests", "anthropic-ratelimit-requests-limit"]),
            tokens: first(&[
                "x-ratelimit-limit-tokens",
                "anthropic-ratelimit-input-tokens-limit",
                "anthropic-ratelimit-tokens-limit",
            ]),
        }
    }
}

fn number(headers: &HeaderMap, name: &str) -> Option<f64> {
    headers.get(name)?.to_str().ok()?.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// How long the server asks us to wait.
pub fn retry_after(headers: &HeaderMap, body: &Value) -> Option<Duration> {
    let error = Fault::within(body).unwrap_or(body);
    let from_now = |milliseconds: f64| (milliseconds - Timestamp::now().as_millisecond() as f64) / 1000.0;
    let http_date = || {
        let date = DateTimeParser::new().parse_timestamp(headers.get("retry-after")?.as_bytes()).ok()?;
        Some(from_now(date.as_millisecond() as f64))
    };
    let gemini = || {
        let delay = error["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
        delay.strip_suffix('s')?.parse().ok()
    };
    let openrouter =
        || Some(from_now(error["metadata"]["headers"]["X-RateLimit-Reset"].as_str()?.parse().ok()?));
    let seconds = number(headers, "retry-after-ms")
        .map(|milliseconds| milliseconds / 1000.0)
        .or_else(|| number(headers, "retry-after"))
        .or_else(http_date)
        .or_else(gemini)
        .or_else(openrouter)?;
    Duration::try_from_secs_f64(seconds).ok()
}
