//! A service other than a model that takes and gives JSON over HTTP, such as a hosted detector.

use std::fmt::Display;
use std::time::Duration;

use serde_json::Value;
use url::Url;

use super::http::{self, BodyError, causes, client_for, runtime};
use crate::text::parse_json;

pub struct JsonEndpoint {
    url: Url,
    key: Option<String>,
    client: reqwest::Client,
}

impl JsonEndpoint {
    pub fn new(url: &str, key: Option<String>, timeout: Duration) -> Result<JsonEndpoint, String> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("`url` must be an http or https address")?;
        let client = client_for(&url).timeout(timeout).build().map_err(causes)?;
        Ok(JsonEndpoint { url, key, client })
    }

    /// An error quotes neither the address nor the reply, since either may hold a key.
    pub fn post(&self, body: &Value) -> Result<Value, String> {
        let request = self.client.post(self.url.clone()).json(body);
        let request = self.key.iter().fold(request, |request, key| request.bearer_auth(key));
        let exchange = async { http::body(&mut request.send().await?.error_for_status()?).await };
        let unusable = |cause: &dyn Display| format!("its reply cannot be used: {cause}");
        match runtime()?.block_on(exchange) {
            Ok(bytes) => parse_json(bytes).map_err(|cause| unusable(&cause)),
            Err(BodyError::Lost(error)) => Err(causes(error)),
            Err(cause @ BodyError::TooLarge) => Err(unusable(&cause)),
        }
    }
}
