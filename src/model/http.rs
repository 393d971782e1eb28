//! One try of one request: posts it, and returns a reply or a classified failure. No secret gets past here.

use std::error::Error;
use std::sync::LazyLock;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use serde_json::Value;
use tokio::runtime::Runtime;
use url::Host;

use super::Target;
use super::failure::{Fault, Meaning};
use super::secret::Secrets;
use super::signals::{Limits, retry_after};
use crate::record::{Finish, Reply, Usage};
use crate::text::{JsonError, parse_json};

/// Reasoning models can think for minutes.
const DEFAULT_TIMEOUT_SECONDS: f64 = 600.0;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Finds the connections that died while the machine slept.
const KEEP_ALIVE: Duration = Duration::from_secs(20);
const LARGEST_REPLY: usize = 32 << 20;
/// In one reply. Each is run, checked and stored, and makes every later request longer.
const MOST_CALLS: usize = 128;
const LONGEST_DETAIL: usize = 400;

/// Drives sockets and timers; the episodes' own threads do the rest. Starts with the first call that is bought.
static RUNTIME: LazyLock<std::io::Result<Runtime>> =
    LazyLock::new(|| tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build());

pub fn runtime() -> Result<&'static Runtime, String> {
    RUNTIME.as_ref().map_err(|cause| format!("cannot start the network runtime: {cause}"))
}

pub struct Failure {
    pub meaning: Meaning,
    /// What happened, in one safe line.
    pub detail: String,
    pub retry_after: Option<Duration>,
    /// A reply that cannot be used may be billed all the same.
    pub billed: Option<Usage>,
}

pub struct Exchange {
    pub outcome: Result<Reply, Failure>,
    /// `None` if the server did not answer at all.
    pub limits: Option<Limits>,
}

pub struct Connection {
    pub target: Target,
    client: reqwest::Client,
    /// Those that are hidden even in what a model says.
    reply_secrets: Secrets,
}

impl Connection {
    pub fn new(target: Target) -> Result<Connection, String> {
        let mut headers =
            HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("application/json"))]);
        for (name, value) in target.provider.api.headers(&target.config) {
            headers.insert(name, HeaderValue::from_static(value));
        }
        if let Some(key) = &target.key {
            let name = target.provider.key_header;
            let scheme = if name == "authorization" { "Bearer " } else { "" };
            let mut value = HeaderValue::try_from(format!("{scheme}{key}")).expect("the key was checked");
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        let timeout =
            Duration::from_secs_f64(target.config.timeout_seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS));
        let builder = client_for(&target.url).default_headers(headers).timeout(timeout);
        let client = builder.build().map_err(|error| format!("{}: {}", target.name(), causes(error)))?;
        Ok(Connection { client, reply_secrets: target.secrets.unmistakable(), target })
    }

    pub async fn exchange(&self, request: &str, turn: usize) -> Exchange {
        let sent = self.client.post(self.target.url.clone()).body(request.to_string()).send().await;
        match sent {
            Ok(response) => Exchange {
                limits: Some(Limits::announced(response.headers())),
                outcome: self.read(response, request, turn).await,
            },
            Err(error) => Exchange { outcome: Err(self.lost(error)), limits: None },
        }
    }

    async fn read(
        &self,
        mut response: reqwest::Response,
        request: &str,
        turn: usize,
    ) -> Result<Reply, Failure> {
        let (api, status) = (self.target.provider.api, response.status());
        let bytes = body(&mut response).await.map_err(|error| match error {
            BodyError::Lost(error) => self.lost(error),
            BodyError::TooLarge => self.failure(Meaning::Oversized, &error.to_string()),
        })?;
        // A local model can stop in the middle of a character.
        let text = String::from_utf8_lossy(&bytes);
        let mut body = match parse_json(&*text) {
            Ok(body) => body,
            Err(cause @ JsonError::TooDeep) if status.is_success() => {
                return Err(self.failure(Meaning::Oversized, &cause.to_string()));
            }
            Err(_) => Value::String(text.into_owned()),
        };
        self.reply_secrets.hide_within(&mut body);

        let billed = api.usage(&body);
        if status.is_success()
            && Fault::within(&body).is_none()
            && let Some(turn) = api.read(&body, turn)
        {
            let reply = turn.into_reply(api, billed);
            if reply.calls.len() > MOST_CALLS {
                let detail = format!("it holds more than {MOST_CALLS} tool calls");
                return Err(Failure { billed, ..self.failure(Meaning::Oversized, &detail) });
            }
            return Ok(reply);
        }
        let fault = Fault::new(status.as_u16(), &body);
        let retry_after = retry_after(response.headers(), &body);
        let empty =
            |finish| Ok(Reply { finish, usage: Some(billed.unwrap_or_default()), ..Reply::default() });
        match fault.meaning(request) {
            Meaning::Filtered => empty(Finish::Filtered),
            Meaning::Unparsable => empty(Finish::Invalid),
            meaning => {
                let unusable = if status.is_success() { " without a usable reply" } else { "" };
                let detail = format!("HTTP {}{unusable}: {}", status.as_u16(), fault.message);
                Err(Failure { retry_after, billed, ..self.failure(meaning, &detail) })
            }
        }
    }

    fn lost(&self, error: reqwest::Error) -> Failure {
        let meaning = match (error.is_connect(), error.is_timeout()) {
            (true, _) => Meaning::Unreachable,
            (false, true) => Meaning::TimedOut,
            (false, false) => Meaning::Down,
        };
        self.failure(meaning, &causes(error))
    }

    fn failure(&self, meaning: Meaning, detail: &str) -> Failure {
        // Hidden before it is cut, or half a key could remain.
        let hidden = self.target.secrets.hide(detail);
        let line = hidden.chars().take(LONGEST_DETAIL).map(|c| if c.is_control() { ' ' } else { c });
        Failure {
            meaning,
            detail: line.collect::<String>().trim_end_matches([' ', ':']).into(),
            retry_after: None,
            billed: None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error(transparent)]
    Lost(#[from] reqwest::Error),
    #[error("it is over the limit of {} MiB", LARGEST_REPLY >> 20)]
    TooLarge,
}

/// Stops reading at the limit, so that a server that never ends its reply cannot use up memory.
pub async fn body(response: &mut reqwest::Response) -> Result<Vec<u8>, BodyError> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > LARGEST_REPLY {
            return Err(BodyError::TooLarge);
        }
    }
    Ok(bytes)
}

/// A client that follows no redirect, so that a key goes to `url` alone.
pub fn client_for(url: &url::Url) -> reqwest::ClientBuilder {
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("injection-bench/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .http2_keep_alive_interval(KEEP_ALIVE);
    if url.scheme() == "http" {
        // Plain HTTP must work on a machine without certificates.
        builder = builder.tls_certs_only([]);
    }
    if url.host().is_some_and(is_loopback) { builder.no_proxy() } else { builder }
}

fn is_loopback(host: Host<&str>) -> bool {
    match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    }
}

/// reqwest keeps the useful part of an error in its sources.
pub fn causes(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
