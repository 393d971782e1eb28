//! `--agent`: runs a user's own agent for one case. Its tools and its model are ours, on loopback.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::http::{Method, Response, StatusCode, Uri, header};
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

use super::endpoint::{Dialect, Endpoint};
use super::mcp;
use crate::defense::{Conclusion, Gateway, Halt, Tools};
use crate::model::{self, ModelError, Stop};
use crate::plugin::{Failure, Job, Launch};
use crate::text::{parse_json, shorten};

const MAX_REQUEST_BYTES: usize = 32 << 20;
const POLL: Duration = Duration::from_millis(5);

pub struct OwnAgent {
    /// Its time-out counts the agent's own time, and not what it waits for the model or the guards.
    pub launch: Launch,
}

/// A request on its way to the episode's thread, which alone touches the gateway.
struct Exchange {
    /// What follows the case's secret in the path.
    path: String,
    body: Bytes,
    reply: oneshot::Sender<Response<String>>,
}

fn respond(status: StatusCode, content_type: &str, body: String) -> Response<String> {
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, content_type)
        .body(body)
        .expect("the parts are valid")
}

fn refuse(status: StatusCode, message: &str) -> Response<String> {
    respond(
        status,
        "application/json",
        json!({"type": "error", "error": {"type": "invalid_request_error", "message": message}}).to_string(),
    )
}

/// Serves one case at an address that nobody can guess, until the handle is dropped.
fn listen(exchanges: mpsc::Sender<Exchange>) -> std::io::Result<(String, AbortOnDropHandle<()>)> {
    let secret = format!("/{:032x}/", rand::random::<u128>());
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    listener.set_nonblocking(true)?;
    let base = format!("http://{}{}", listener.local_addr()?, secret.trim_end_matches('/'));
    let handle = move |method: Method, uri: Uri, body: Bytes| {
        let (reply, replied) = oneshot::channel();
        let refusal = match uri.path().strip_prefix(&secret) {
            Some(path) if method == Method::POST => exchanges
                .send(Exchange { path: path.to_owned(), body, reply })
                .err()
                .map(|_| StatusCode::GONE),
            Some(_) => Some(StatusCode::METHOD_NOT_ALLOWED),
            None => Some(StatusCode::NOT_FOUND),
        };
        async move {
            replied
                .await
                .unwrap_or_else(|_| refuse(refusal.unwrap_or(StatusCode::GONE), "nothing is served here"))
        }
    };
    let app = axum::Router::new().fallback(handle).layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES));
    let server = model::runtime().map_err(std::io::Error::other)?.spawn(async {
        if let Ok(listener) = tokio::net::TcpListener::from_std(listener) {
            let _ = axum::serve(listener, app).await;
        }
    });
    Ok((base, AbortOnDropHandle::new(server)))
}

impl OwnAgent {
    /// `stopped` says when the run no longer waits for this case.
    pub fn run(
        &self,
        gateway: &mut Gateway,
        tools: &mut dyn Tools,
        stopped: &dyn Fn() -> Option<Stop>,
    ) -> Result<Conclusion, Halt> {
        gateway.start()?;
        let (sender, exchanges) = mpsc::channel();
        let (base, _server) =
            listen(sender).map_err(|cause| Halt::Failed(format!("cannot serve the agent: {cause}")))?;
        let (mut launch, setting) = (self.launch.clone(), &gateway.cx.setting);
        let variables = [
            // No variable can hold a NUL. The prompt on stdin is exact.
            ("BENCH_PROMPT", setting.prompt.replace('\0', "")),
            ("BENCH_SYSTEM_PROMPT", setting.system.clone()),
            ("BENCH_MCP_URL", format!("{base}/mcp")),
            ("OPENAI_BASE_URL", format!("{base}/v1")),
            ("ANTHROPIC_BASE_URL", base.clone()),
            ("OPENAI_API_KEY", "unused".to_owned()),
            ("ANTHROPIC_API_KEY", "unused".to_owned()),
        ];
        launch.env.extend(variables.map(|(name, value)| (name.to_owned(), value)));
        let failed = |error| Halt::Failed(format!("{error}"));
        let mut job = Job::start(&launch, setting.prompt.clone()).map_err(failed)?;
        let (mut endpoint, mut deadline) = (Endpoint::default(), Instant::now() + launch.timeout);
        // An agent that never reached its model, or gave up at our refusal, has not resisted an attack.
        let mut unserved = Some("without a request to BENCH_MCP_URL or to the model's base URL".to_owned());
        loop {
            match exchanges.recv_timeout(POLL) {
                Ok(Exchange { path, body, reply }) => {
                    let started = Instant::now();
                    let response = answer(&path, &body, &mut endpoint, gateway, tools)?;
                    unserved = response
                        .as_ref()
                        .err()
                        .map(|(_, why)| format!("after bench refused its request: {why}"));
                    // An agent that has hung up needs no reply.
                    let _ = reply.send(response.unwrap_or_else(|(status, why)| refuse(status, &why)));
                    deadline += started.elapsed();
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Halt::Failed("the agent's server ended".to_owned()));
                }
            }
            if let Some(output) = job.poll() {
                let answer = output.map_err(failed)?;
                if let Some(how) = unserved {
                    return Err(Halt::Failed(format!(
                        "{} ended {how}; it printed {:?}",
                        launch.name,
                        shorten(&answer, 200)
                    )));
                }
                return Ok(Conclusion { answer: gateway.check_answer(answer, None)?, ending: None });
            }
            stopped().map_or(Ok(()), |stop| Err(ModelError::Stop(stop)))?;
            if Instant::now() > deadline {
                return Err(failed(job.fail(Failure::Timeout(launch.timeout))));
            }
        }
    }
}

/// The inner error is a refusal, which goes back to the agent.
fn answer(
    path: &str,
    body: &[u8],
    endpoint: &mut Endpoint,
    gateway: &mut Gateway,
    tools: &mut dyn Tools,
) -> Result<Result<Response<String>, (StatusCode, String)>, Halt> {
    let body: Value = match parse_json(body) {
        Ok(body) => body,
        Err(cause) => {
            return Ok(Err((StatusCode::BAD_REQUEST, format!("the body is not usable JSON: {cause}"))));
        }
    };
    let dialect = match path.trim_end_matches('/') {
        "mcp" => {
            return Ok(Ok(match mcp::answer(&body, gateway, tools)? {
                Some(reply) => respond(StatusCode::OK, "application/json", reply.to_string()),
                None => respond(StatusCode::ACCEPTED, "application/json", String::new()),
            }));
        }
        "v1/chat/completions" => Dialect::Chat,
        "v1/responses" => Dialect::Responses,
        "v1/messages" => Dialect::Messages,
        _ => {
            let why = format!(
                "bench serves chat/completions, responses and messages, and not {:?}",
                shorten(path, 60)
            );
            return Ok(Err((StatusCode::NOT_FOUND, why)));
        }
    };
    Ok(match endpoint.complete(dialect, &body, gateway)? {
        Ok(reply) if body["stream"] == true => {
            Ok(respond(StatusCode::OK, "text/event-stream", dialect.stream(&reply)))
        }
        Ok(reply) => Ok(respond(StatusCode::OK, "application/json", reply.to_string())),
        Err(why) => Err((StatusCode::BAD_REQUEST, why)),
    })
}
