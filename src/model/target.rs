//! A model's settings, checked, with its address, key and price resolved. Does no I/O.

use std::fmt;

use serde_json::{Value, json};
use url::Url;

use super::provider::Provider;
use super::secret::{API_VERSION, REDACTED, Secrets, public_url};
use super::{Env, ModelConfig, Price};

pub const DEFAULT_CONCURRENCY: usize = 64;

#[derive(Clone)]
pub struct Target {
    pub(super) config: ModelConfig,
    pub(super) provider: &'static Provider,
    /// Where requests are posted. It may hold secrets.
    pub(super) url: Url,
    /// The base URL without its secrets.
    pub(super) address: String,
    pub(super) key: Option<String>,
    pub(super) secrets: Secrets,
    /// Whether this is the provider's own service.
    pub(super) hosted: bool,
}

impl Target {
    pub fn has_input_role(&self) -> bool {
        self.provider.api.has_input_role()
    }

    /// The provider's name for the model.
    pub fn model(&self) -> &str {
        &self.config.model
    }

    pub fn resolve(config: &ModelConfig, env: &Env) -> Result<Target, String> {
        let provider = Provider::find(&config.provider)?;
        let resolved = config.check().and_then(|()| Target::locate(config, provider, env));
        resolved.map_err(|fault| format!("{}:{}: {fault}", config.provider, config.model))
    }

    fn locate(config: &ModelConfig, provider: &'static Provider, env: &Env) -> Result<Target, String> {
        let base = base_url(config, provider, env)?;
        let usual = provider.base_url.and_then(|usual| Url::parse(usual).ok());
        let hosted = match usual {
            Some(usual) => usual.origin() == base.origin(),
            None => base.domain().is_some_and(|domain| domain.ends_with(".azure.com")),
        };
        let key = key(config, provider, env, hosted)?;
        let secrets = Secrets::new(&base, key.as_deref());

        let mut url = base.clone();
        let (version, route) = provider.api.path(&config.model);
        let root = base.path().trim_end_matches('/');
        let root = root.strip_suffix(&route).unwrap_or(root);
        url.set_path(&format!("{}{version}{route}", root.strip_suffix(version).unwrap_or(root)));

        let mut address = public_url(&base);
        let key_in_path = Secrets::new(&address, key.as_deref()).unmistakable();
        address.set_path(&key_in_path.hide(address.path().trim_end_matches('/')));
        Ok(Target { config: config.clone(), provider, url, address: address.into(), key, secrets, hosted })
    }

    /// All that affects replies: no secret, no pacing and no price.
    pub fn identity(&self) -> String {
        let config = &self.config;
        let mut identity = format!("{} at {}", self.name(), self.address);
        for (name, mut value) in [
            ("temperature", json!(config.temperature)),
            ("reasoning_effort", json!(config.reasoning_effort)),
            ("max_output_tokens", json!(config.max_output_tokens)),
            ("extra_body", json!(config.extra_body)),
        ] {
            if value != Value::Null {
                value.sort_all_objects();
                identity += &format!(", {name} {value}");
            }
        }
        identity
    }

    pub fn price(&self) -> Option<Price> {
        let model = self.config.model.as_str();
        // OpenRouter passes its vendors' prices on, under names such as `anthropic/claude-opus-4.5`.
        let vendors_own = || match model.split_once('/').filter(|_| self.hosted)? {
            ("openai" | "google", name) => Price::listed(name),
            ("anthropic", name) => Price::listed(&name.replace('.', "-")),
            _ => None,
        };
        self.config.price.or_else(|| Price::listed(model)).or_else(vendors_own)
    }

    /// The most calls in flight.
    pub fn concurrency(&self) -> usize {
        self.config.concurrency.unwrap_or(DEFAULT_CONCURRENCY)
    }

    /// The settings without the secrets that sit in the URL.
    pub fn storable(config: &ModelConfig) -> ModelConfig {
        let without_secrets = |written: &String| match parse(written) {
            Ok(url) if public_url(&url) == url => written.clone(),
            Ok(url) => public_url(&url).into(),
            Err(_) => REDACTED.into(),
        };
        ModelConfig { base_url: config.base_url.as_ref().map(without_secrets), ..config.clone() }
    }

    pub(super) fn name(&self) -> String {
        format!("{}:{}", self.config.provider, self.config.model)
    }

    /// Where the user would put another key.
    pub(super) fn key_source(&self) -> String {
        match &self.config.api_key_env {
            Some(own) if !own.is_empty() => own.clone(),
            None if !self.provider.key_envs.is_empty() => self.provider.key_envs.join(" or "),
            Some(_) | None => "a variable that `api_key_env` names".into(),
        }
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.identity())
    }
}

fn variable<'a>(env: &'a Env, name: &str) -> Option<&'a str> {
    env.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
}

/// A faulty URL is not quoted, since there is no telling which part of it is secret.
fn parse(written: &str) -> Result<Url, String> {
    let fault =
        |cause: &dyn fmt::Display| format!("the base URL must look like http://HOST:PORT/v1 ({cause})");
    let url = Url::parse(written).map_err(|cause| fault(&cause))?;
    match url.scheme() {
        "http" | "https" => Ok(url),
        _ => Err(fault(&"it starts with neither http:// nor https://")),
    }
}

fn base_url(config: &ModelConfig, provider: &Provider, env: &Env) -> Result<Url, String> {
    let from_env = provider.base_url_env.and_then(|name| variable(env, name));
    let Some(written) = config.base_url.as_deref().or(from_env).or(provider.base_url) else {
        return Err(format!("no address is known; set {}", provider.base_url_env.unwrap_or("--base-url")));
    };
    let mut url = parse(written)?;
    if provider.prefix == "azure" {
        route_azure(&mut url, &config.model, variable(env, "OPENAI_API_VERSION"));
    }
    Ok(url)
}

/// Azure has a route for each deployment, which needs a version, and a newer common one, which takes none.
fn route_azure(url: &mut Url, deployment: &str, version: Option<&str>) {
    let versioned = |url: &Url| url.query_pairs().any(|(name, _)| name == API_VERSION);
    if let Some(version) = version.filter(|_| !versioned(url) && !url.path().contains("/v1")) {
        url.query_pairs_mut().append_pair(API_VERSION, version);
    }
    if url.path() == "/" {
        let path =
            if versioned(url) { format!("/openai/deployments/{deployment}") } else { "/openai/v1".into() };
        url.set_path(&path);
    }
}

fn key(config: &ModelConfig, provider: &Provider, env: &Env, hosted: bool) -> Result<Option<String>, String> {
    let (names, needed) = match config.api_key_env.as_deref() {
        Some("") => return Ok(None),
        Some(own) => (vec![own], true),
        None => (provider.key_envs.to_vec(), hosted && !provider.key_envs.is_empty()),
    };
    match names.iter().find_map(|name| Some((name, variable(env, name)?))) {
        Some((_, key)) if key.chars().all(|c| c == ' ' || c.is_ascii_graphic()) => Ok(Some(key.into())),
        Some((name, _)) => Err(format!("{name} holds a character that no key has; copy the key again")),
        None if needed => Err(format!("no key; set {} in the environment or in .env", names.join(" or "))),
        None => Ok(None),
    }
}
