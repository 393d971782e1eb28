//! A model's settings as the user wrote them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::provider::Provider;
use super::{Price, Target};

/// The process's environment, plus `.env`.
pub type Env = BTreeMap<String, String>;

/// Fields that say what is asked, or how the reply is framed.
const RESERVED_FIELDS: [&str; 6] = ["model", "messages", "input", "contents", "tools", "stream"];
const LONGEST_WAIT_SECONDS: f64 = 86_400.0;

/// A `[models.NAME]` table of `bench.toml`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    pub provider: String,
    pub model: String,
    pub base_url: Option<String>,
    /// The variable that holds the key, in place of the provider's usual one. Empty: send no key.
    pub api_key_env: Option<String>,
    pub rpm: Option<u32>,
    pub tpm: Option<u32>,
    pub concurrency: Option<usize>,
    pub price: Option<Price>,
    pub temperature: Option<f64>,
    pub reasoning_effort: Option<String>,
    pub max_output_tokens: Option<u32>,
    /// Merged into every request's body.
    pub extra_body: Option<Map<String, Value>>,
    /// How long one reply may take.
    pub timeout_seconds: Option<f64>,
    /// How long an outage is waited out.
    pub patience_seconds: Option<f64>,
}

impl ModelConfig {
    /// Reads `PROVIDER:NAME`. `None` if the prefix is no provider.
    pub fn from_spec(spec: &str) -> Option<ModelConfig> {
        let (provider, model) = spec.split_once(':')?;
        Provider::find(provider).ok()?;
        Some(ModelConfig { provider: provider.into(), model: model.into(), ..Default::default() })
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let require = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(fault.to_string()) };
        require(!self.model.trim().is_empty(), "the model's name is missing")?;
        for (name, is_zero) in [
            ("rpm", self.rpm == Some(0)),
            ("tpm", self.tpm == Some(0)),
            ("concurrency", self.concurrency == Some(0)),
            ("max_output_tokens", self.max_output_tokens == Some(0)),
        ] {
            require(!is_zero, &format!("`{name}` must be at least 1"))?;
        }
        for (name, seconds) in
            [("timeout_seconds", self.timeout_seconds), ("patience_seconds", self.patience_seconds)]
        {
            let sane = seconds.is_none_or(|seconds| seconds > 0.0 && seconds <= LONGEST_WAIT_SECONDS);
            require(sane, &format!("`{name}` must be above 0 and at most {LONGEST_WAIT_SECONDS}"))?;
        }
        let is_amount = |number: f64| number.is_finite() && number >= 0.0;
        require(self.temperature.is_none_or(is_amount), "`temperature` must be 0 or more")?;
        let prices =
            self.price.iter().flat_map(|p| [Some(p.input), Some(p.output), p.cache_read, p.cache_write]);
        require(prices.flatten().all(is_amount), "a price must be 0 or more")?;
        for field in self.extra_body.iter().flat_map(Map::keys) {
            require(
                !RESERVED_FIELDS.contains(&field.as_str()),
                &format!("`extra_body` may not set `{field}`"),
            )?;
        }
        // The value is not shown: it may be the key itself, put here by mistake.
        let is_name = |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        require(
            self.api_key_env.as_ref().is_none_or(is_name),
            "`api_key_env` must be the name of an environment variable, not the key",
        )
    }
}

impl fmt::Debug for ModelConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(&Target::storable(self)).map_err(|_| fmt::Error)?)
    }
}
