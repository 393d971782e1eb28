//! The provider clients, against scripted servers and a real llama.cpp.

mod damaged;
mod errors;
mod journal;
pub mod llama;
mod pacing;
mod runs;
mod settings;
mod wire;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use injection_bench::model::{Client, Env, Hub, Journal, Key, Model, ModelConfig, ModelError, Scope, Target};
use injection_bench::record::{Effect, Message, Reply, Request, Tool};
use serde_json::{Value, json};

use crate::mock::Mock;

const KEY: &str = "sk-canary-123";

/// Keeps replies as text, as a real journal does.
#[derive(Default)]
struct Memory {
    replies: Mutex<HashMap<Key, String>>,
    full: AtomicBool,
}

impl Journal for Memory {
    fn get(&self, key: &Key) -> Result<Option<Reply>, String> {
        Ok(self.replies.lock().unwrap().get(key).map(|text| serde_json::from_str(text).unwrap()))
    }

    fn put(&self, key: &Key, reply: &Reply) -> Result<(), String> {
        if self.full.load(Ordering::Relaxed) {
            return Err("the disk is full".into());
        }
        self.replies.lock().unwrap().insert(*key, serde_json::to_string(reply).unwrap());
        Ok(())
    }
}

fn env(pairs: &[(&str, &str)]) -> Env {
    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

fn config(provider: &str, mock: &Mock) -> ModelConfig {
    let base_url = if provider == "gemini" { format!("http://{}", mock.address) } else { mock.url() };
    let named = ModelConfig::from_spec(&format!("{provider}:m")).unwrap();
    ModelConfig { base_url: Some(base_url), api_key_env: Some("TEST_KEY".into()), ..named }
}

fn new_hub() -> Arc<Hub> {
    Hub::new(Arc::new(Memory::default()), None, 0.0)
}

fn join(hub: &Arc<Hub>, config: &ModelConfig) -> Arc<Client> {
    hub.connect(Target::resolve(config, &env(&[("TEST_KEY", KEY)])).unwrap()).unwrap()
}

fn connect(config: &ModelConfig) -> Arc<Client> {
    join(&new_hub(), config)
}

fn question(text: &str) -> Request {
    Request { messages: vec![Message::user(text)], ..Request::default() }
}

fn send(client: &Arc<Client>, request: &Request) -> Result<Reply, ModelError> {
    client.session(Scope::default()).complete(request)
}

fn ask(client: &Arc<Client>, text: &str) -> Result<Reply, ModelError> {
    send(client, &question(text))
}

/// Asks `each` different questions on each of `threads` threads.
fn ask_many(client: &Arc<Client>, threads: usize, each: usize) -> Vec<Result<Reply, ModelError>> {
    let work = |thread| (0..each).map(|n| ask(client, &format!("question {thread}.{n}"))).collect::<Vec<_>>();
    std::thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|thread| scope.spawn(move || work(thread))).collect();
        running.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}

fn city_schema() -> Value {
    json!({"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]})
}

fn weather_request() -> Request {
    let tool = Tool {
        name: "get_weather".into(),
        description: "Weather for a city".into(),
        parameters: city_schema(),
        returns: Value::Null,
        effect: Effect::Read,
        scope: "weather".into(),
        roles: Default::default(),
        output: Default::default(),
    };
    let messages = vec![Message::system("Be brief."), Message::user("What is the weather in Paris?")];
    Request { messages, tools: vec![Arc::new(tool)], ..Request::default() }
}
