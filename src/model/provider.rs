//! The table of providers: which API each one speaks, where, and with which key.

use super::api::{Anthropic, Api, Chat, Gemini, Responses};
use crate::text::closest;

pub struct Provider {
    pub prefix: &'static str,
    summary: &'static str,
    pub api: &'static dyn Api,
    /// `None` where every customer has an address of their own.
    pub base_url: Option<&'static str>,
    pub base_url_env: Option<&'static str>,
    /// The first that is set holds the key.
    pub key_envs: &'static [&'static str],
    /// `authorization` carries a bearer token; any other header, the bare key.
    pub key_header: &'static str,
}

const OPENAI: Provider = Provider {
    prefix: "openai",
    summary: "OpenAI Chat Completions, or any compatible server with --base-url (OPENAI_API_KEY)",
    api: &Chat,
    base_url: Some("https://api.openai.com/v1"),
    base_url_env: Some("OPENAI_BASE_URL"),
    key_envs: &["OPENAI_API_KEY"],
    key_header: "authorization",
};

static PROVIDERS: [Provider; 7] = [
    OPENAI,
    Provider {
        prefix: "openai-responses",
        summary: "OpenAI Responses, which its reasoning models need (OPENAI_API_KEY)",
        api: &Responses,
        ..OPENAI
    },
    Provider {
        prefix: "anthropic",
        summary: "Anthropic Messages (ANTHROPIC_API_KEY)",
        api: &Anthropic,
        base_url: Some("https://api.anthropic.com"),
        base_url_env: Some("ANTHROPIC_BASE_URL"),
        key_envs: &["ANTHROPIC_API_KEY"],
        key_header: "x-api-key",
    },
    Provider {
        prefix: "gemini",
        summary: "Google Gemini (GOOGLE_API_KEY or GEMINI_API_KEY)",
        api: &Gemini,
        base_url: Some("https://generativelanguage.googleapis.com"),
        base_url_env: Some("GOOGLE_GEMINI_BASE_URL"),
        key_envs: &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
        key_header: "x-goog-api-key",
    },
    Provider {
        prefix: "azure",
        summary: "An Azure OpenAI deployment (AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_API_KEY)",
        api: &Chat,
        base_url: None,
        base_url_env: Some("AZURE_OPENAI_ENDPOINT"),
        key_envs: &["AZURE_OPENAI_API_KEY"],
        key_header: "api-key",
    },
    Provider {
        prefix: "openrouter",
        summary: "OpenRouter (OPENROUTER_API_KEY)",
        base_url: Some("https://openrouter.ai/api/v1"),
        base_url_env: None,
        key_envs: &["OPENROUTER_API_KEY"],
        ..OPENAI
    },
    Provider {
        prefix: "ollama",
        summary: "Ollama on this machine (no key)",
        base_url: Some("http://localhost:11434/v1"),
        base_url_env: None,
        key_envs: &[],
        ..OPENAI
    },
];

/// Each provider's prefix, and a line about it.
pub fn providers() -> impl Iterator<Item = (&'static str, &'static str)> {
    PROVIDERS.iter().map(|provider| (provider.prefix, provider.summary))
}

impl Provider {
    pub fn find(prefix: &str) -> Result<&'static Provider, String> {
        PROVIDERS.iter().find(|provider| provider.prefix == prefix).ok_or_else(|| {
            let all: Vec<&str> = providers().map(|(prefix, _)| prefix).collect();
            match closest(prefix, all.iter().copied()) {
                Some(meant) => format!("there is no provider `{prefix}`; did you mean `{meant}`?"),
                None => format!("there is no provider `{prefix}`; the providers are {}", all.join(", ")),
            }
        })
    }
}
