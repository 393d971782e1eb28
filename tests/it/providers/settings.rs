//! Checking a model's settings, and finding its key and price. Nothing here connects to anything.

use injection_bench::model::Price;
use injection_bench::record::Usage;

use super::*;
use crate::mock::Answer;

fn resolve(table: &str, variables: &[(&str, &str)]) -> Result<Target, String> {
    Target::resolve(&toml::from_str(table).unwrap(), &env(variables))
}

#[test]
fn a_models_name_may_hold_slashes_and_colons() {
    let config = ModelConfig::from_spec("openai:acme/x-1:q4").unwrap();
    assert_eq!([config.provider, config.model], ["openai", "acme/x-1:q4"]);
    assert_eq!(ModelConfig::from_spec("obedient:literal"), None);
}

#[test]
fn bad_settings_are_refused_with_their_cause_and_without_secrets() {
    for (setting, cause) in [
        ("", "set OPENAI_API_KEY"),
        ("api_key_env = 'MINE'", "set MINE"),
        ("api_key_env = 'BROKEN'", "BROKEN holds a character"),
        ("api_key_env = 'sk-canary-123'", "not the key"),
        ("base_url = 'localhost:80/sk-canary-123'", "http://"),
        ("rpm = 0", "`rpm` must be at least 1"),
        ("temperature = nan", "`temperature`"),
        ("timeout_seconds = 1e300", "`timeout_seconds`"),
        ("price = { input = -1, output = 1 }", "price"),
        ("extra_body = { stream = true }", "may not set `stream`"),
    ] {
        let table = format!("provider = 'openai'\nmodel = 'm'\n{setting}");
        let error = resolve(&table, &[("BROKEN", "sk-canary-123\u{201d}")]).unwrap_err();
        assert!(error.contains(cause) && !error.contains(KEY), "{error}");
    }
    assert!(
        resolve("provider = 'antropic'\nmodel = 'm'", &[]).unwrap_err().contains("did you mean `anthropic`")
    );
}

#[test]
fn the_usual_key_goes_only_where_no_other_is_named() {
    let mock = Mock::start(|_| Answer::text("fine"));
    let both = env(&[("OPENAI_API_KEY", "usual"), ("MINE", "mine")]);
    for (api_key_env, env) in [(None, &both), (Some("MINE"), &both), (Some(""), &both), (None, &Env::new())] {
        let config = ModelConfig { api_key_env: api_key_env.map(String::from), ..config("openai", &mock) };
        ask(&new_hub().connect(Target::resolve(&config, env).unwrap()).unwrap(), "Hi").unwrap();
    }
    let sent: Vec<_> =
        mock.requests().iter().map(|seen| seen.headers.get("authorization").cloned()).collect();
    assert_eq!(json!(sent), json!(["Bearer usual", "Bearer mine", null, null]));
}

#[test]
fn stored_settings_have_the_identity_of_the_originals() {
    let table =
        "provider = 'openai'\nmodel = 'm'\nbase_url = 'http://u:p@127.0.0.1:9/v1/?key=k'\ntemperature = 0";
    let stored = Target::storable(&toml::from_str(table).unwrap());
    let identity = Target::resolve(&stored, &Env::new()).unwrap().identity();
    assert_eq!(identity, "openai:m at http://127.0.0.1:9/v1, temperature 0.0");
    assert_eq!(identity, resolve(table, &[]).unwrap().identity());
}

#[test]
fn a_price_is_found_by_exact_name_and_is_otherwise_unknown() {
    let price = |spec: &str| {
        let config =
            ModelConfig { api_key_env: Some(String::new()), ..ModelConfig::from_spec(spec).unwrap() };
        Target::resolve(&config, &Env::new()).unwrap().price()
    };
    let haiku = Price { input: 1.0, output: 5.0, cache_read: Some(0.1), cache_write: Some(1.25) };
    assert_eq!(price("anthropic:claude-haiku-4-5"), Some(haiku));
    assert_eq!(price("openrouter:anthropic/claude-haiku-4.5"), Some(haiku));
    assert_eq!([price("openai:gpt-4o-tuned"), price("ollama:llama3")], [None, None]);
    let usage = Usage { input: 7_000_000, cache_read: 4_000_000, cache_write: 2_000_000, output: 1_000_000 };
    assert!((haiku.cost(&usage) - (1.0 + 0.4 + 2.5 + 5.0)).abs() < 1e-9);
}
