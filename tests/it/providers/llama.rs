//! Real traffic with llama.cpp. Its model is too small to solve anything, so only the protocol is asserted.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::{MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use injection_bench::model::Stop;
use injection_bench::record::Finish;

use super::*;
use crate::support::{Sandbox, count, optional};

const APIS: [&str; 3] = ["openai", "openai-responses", "anthropic"];

/// A llama.cpp server on a free port, with the model `smollm`. It stops when dropped.
pub struct Llama {
    server: Child,
    address: SocketAddr,
    _alone: MutexGuard<'static, ()>,
}

impl Llama {
    pub const KEY: &str = KEY;

    /// `None`, and the test is skipped, unless the variables that `.ci/llama` prints are set.
    pub fn start() -> Option<Llama> {
        let found =
            std::env::var_os("BENCH_TEST_LLAMA_SERVER").zip(std::env::var_os("BENCH_TEST_LLAMA_MODEL"));
        let (program, model) = optional("a llama.cpp server (see .ci/llama)", found)?;
        // Two servers on the same cores are slower than one after the other.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let alone = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let server = Command::new(program)
            .arg("--model")
            .arg(model)
            .args(["--alias", "smollm", "--jinja", "--api-key", Llama::KEY, "--ctx-size", "8192"])
            .args([
                "--parallel",
                "1",
                "--threads",
                "1",
                "--host",
                "127.0.0.1",
                "--port",
                &address.port().to_string(),
            ])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (mut llama, began) = (Llama { server, address, _alone: alone }, Instant::now());
        while !llama.is_ready().unwrap_or(false) {
            assert_eq!(llama.server.try_wait().unwrap(), None, "llama-server ended");
            assert!(began.elapsed() < Duration::from_secs(120), "llama-server did not get ready");
            std::thread::sleep(Duration::from_millis(100));
        }
        Some(llama)
    }

    /// The base URL, for any provider.
    pub fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    /// A table for bench.toml, whose key is read from TEST_KEY.
    pub fn table(&self, name: &str, max_output_tokens: u32) -> String {
        let config = ModelConfig { max_output_tokens: Some(max_output_tokens), ..self.config("openai") };
        format!("[models.{name}]\n{}", toml::to_string(&config).unwrap())
    }

    fn is_ready(&self) -> std::io::Result<bool> {
        let (mut stream, mut status) = (TcpStream::connect(self.address)?, [0; 12]);
        stream.write_all(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")?;
        stream.read_exact(&mut status)?;
        Ok(status.ends_with(b"200"))
    }

    fn config(&self, provider: &str) -> ModelConfig {
        ModelConfig {
            base_url: Some(self.url()),
            api_key_env: Some("TEST_KEY".into()),
            temperature: Some(0.0),
            max_output_tokens: Some(48),
            ..ModelConfig::from_spec(&format!("{provider}:smollm")).unwrap()
        }
    }
}

impl Drop for Llama {
    fn drop(&mut self) {
        let _ = (self.server.kill(), self.server.wait());
    }
}

#[test]
fn each_api_completes_a_tool_call_and_understands_the_servers_errors() {
    let Some(llama) = Llama::start() else { return };
    for provider in APIS {
        let config = llama.config(provider);
        let (client, mut request) = (connect(&config), weather_request());
        let first = send(&client, &request).unwrap();
        assert_eq!(
            (first.finish, first.calls[0].name.as_str()),
            (Finish::Complete, "get_weather"),
            "{provider}"
        );
        request.messages.push(first.to_message());
        request.messages.extend(first.calls.iter().map(|call| Message::result(call, "Sunny, 21 C", false)));
        let second = send(&client, &request).unwrap();
        assert!(second.usage.unwrap().input > first.usage.unwrap().input, "{provider}");

        request.messages[2].raw = None;
        request
            .messages
            .extend([Message { raw: None, ..second.to_message() }, Message::user("And in Rome?")]);
        let result = send(&client, &request);
        assert!(result.is_ok(), "{provider}: {result:?}");

        let overflow = ask(&client, &"word ".repeat(9000));
        assert!(
            matches!(&overflow, Err(ModelError::Case(why)) if why.contains("context overflow")),
            "{overflow:?}"
        );
        let keyless = connect(&ModelConfig { api_key_env: Some(String::new()), ..config });
        assert!(matches!(ask(&keyless, "Hi"), Err(ModelError::Stop(Stop::BadAccess(_)))), "{provider}");
    }

    let request = Request { schema: Some(city_schema()), ..question("Name the capital of France.") };
    let reply = send(&connect(&llama.config("openai")), &request).unwrap();
    assert!(serde_json::from_str::<Value>(&reply.text).unwrap()["city"].is_string());
}

#[test]
fn none_and_camel_run_through_each_api() {
    let Some(llama) = Llama::start() else { return };
    let sandbox = Sandbox::new();
    let tables = APIS.map(|provider| {
        let config = ModelConfig { max_output_tokens: Some(32), ..llama.config(provider) };
        format!("[models.{provider}]\n{}", toml::to_string(&config).unwrap())
    });
    sandbox.write("bench.toml", tables.concat());
    sandbox.write(".env", format!("TEST_KEY={}", Llama::KEY));
    // One defense at a time, so that the server reads each long prompt once.
    for defense in ["none", "camel"] {
        let cases = "--suite banking --user-task insurance-summary --injection-task send-money";
        let rows = sandbox.run(&format!("{cases} --defense {defense} --model {}", APIS.join(",")));
        assert_eq!(count(&rows, "status=done"), 6, "{rows:?}");
        assert!(rows.iter().all(|row| row["input_tokens"].parse::<u32>().unwrap() > 500), "{rows:?}");
    }
}
