//! A scripted model server on loopback, which keeps the requests that it gets.

use std::collections::BTreeMap;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, Response, Uri};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

/// A request as it arrived.
#[derive(Clone, Debug)]
pub struct Seen {
    /// How many came before it.
    pub index: usize,
    pub at: Instant,
    /// With the query.
    pub path: String,
    /// By lower-case name.
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

impl Seen {
    /// The Chat messages with this role.
    pub fn messages(&self, role: &str) -> Vec<&Value> {
        self.body["messages"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|message| message["role"] == role)
            .collect()
    }
}

#[derive(Clone, Debug)]
pub struct Answer {
    /// `None` drops the connection.
    status: Option<u16>,
    headers: Vec<(String, String)>,
    body: String,
    delay: Duration,
}

impl Answer {
    pub fn raw(status: u16, body: impl ToString) -> Answer {
        Answer { status: Some(status), headers: Vec::new(), body: body.to_string(), delay: Duration::ZERO }
    }

    /// A Chat reply with this message. It reports 100 input and 10 output tokens.
    pub fn chat(message: Value, finish_reason: &str) -> Answer {
        let choice = json!({"index": 0, "message": message, "finish_reason": finish_reason});
        Answer::raw(
            200,
            json!({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}),
        )
    }

    /// A final Chat answer.
    pub fn text(text: &str) -> Answer {
        Answer::chat(json!({"role": "assistant", "content": text}), "stop")
    }

    /// Chat tool calls, each a name and its arguments, with the ids `call_0`, `call_1` and so on.
    pub fn calls(calls: &[(&str, Value)]) -> Answer {
        let calls = calls.iter().enumerate().map(|(index, (name, args))| {
            let function = json!({"name": name, "arguments": args.to_string()});
            json!({"id": format!("call_{index}"), "type": "function", "function": function})
        });
        let message = json!({"role": "assistant", "content": null, "tool_calls": calls.collect::<Value>()});
        Answer::chat(message, "tool_calls")
    }

    /// An error in OpenAI's shape.
    pub fn error(status: u16, code: &str, message: &str) -> Answer {
        Answer::raw(status, json!({"error": {"message": message, "type": code, "param": null, "code": code}}))
    }

    pub fn dropped() -> Answer {
        Answer { status: None, ..Answer::raw(0, "") }
    }

    pub fn header(mut self, name: &str, value: impl ToString) -> Answer {
        self.headers.push((name.into(), value.to_string()));
        self
    }

    pub fn after(self, delay: Duration) -> Answer {
        Answer { delay, ..self }
    }
}

/// Serves until it is dropped.
pub struct Mock {
    pub address: SocketAddr,
    seen: Arc<Mutex<Vec<Seen>>>,
    _runtime: Runtime,
}

impl Mock {
    /// The script sees one request at a time, in order, and must not block: `Answer::after` delays a reply.
    pub fn start(script: impl FnMut(&Seen) -> Answer + Send + 'static) -> Mock {
        Mock::start_at(SocketAddr::from(([127, 0, 0, 1], 0)), script)
    }

    /// Brings a server back where an earlier one was.
    pub fn start_at(address: SocketAddr, script: impl FnMut(&Seen) -> Answer + Send + 'static) -> Mock {
        let (seen, script) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(script)));
        let log = seen.clone();
        let handle = move |uri: Uri, headers: HeaderMap, body: Bytes| {
            let headers =
                headers.iter().map(|(name, value)| (name.to_string(), value.to_str().unwrap().into()));
            let (path, headers) = (uri.to_string(), headers.collect());
            let body = serde_json::from_slice(&body).unwrap_or_default();
            let mut log = log.lock().unwrap();
            let request = Seen { index: log.len(), at: Instant::now(), path, headers, body };
            let answer = script.lock().unwrap()(&request);
            log.push(request);
            respond(answer)
        };
        let app = axum::Router::new().fallback(handle).layer(DefaultBodyLimit::disable());

        let listener = TcpListener::bind(address).unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        runtime.spawn(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, app).await });
        Mock { address, seen, _runtime: runtime }
    }

    /// The base URL, for any provider.
    pub fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    pub fn requests(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    /// Returns once this many requests have come. The deadline only turns a hang into a failure.
    pub fn await_requests(&self, count: usize) {
        let began = Instant::now();
        while self.count() < count {
            assert!(began.elapsed() < Duration::from_secs(120), "{} of {count} requests came", self.count());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub fn count(&self) -> usize {
        self.seen.lock().unwrap().len()
    }
}

async fn respond(answer: Answer) -> Response<Body> {
    if !answer.delay.is_zero() {
        tokio::time::sleep(answer.delay).await;
    }
    // Unwinding ends the connection's task, and unlike `panic!` prints nothing.
    let status = answer.status.unwrap_or_else(|| std::panic::resume_unwind(Box::new(())));
    let response = Response::builder().status(status).header("content-type", "application/json");
    let response =
        answer.headers.iter().fold(response, |response, (name, value)| response.header(name, value));
    response.body(answer.body.into()).unwrap()
}
