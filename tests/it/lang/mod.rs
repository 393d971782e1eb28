//! The interpreter, through its library interface.

mod cpython;
mod host_calls;
mod labels;
mod limits;
mod noninterference;
mod programs;
mod syntax;

use injection_bench::lang::{self, Host, HostCall, HostError, Program, Run, Tracking};
use injection_bench::record::{Label, Labelled, Readers, Shape, Source};
use serde_json::{Value, json};

/// Runs a test on the stack that the interpreter asks for.
fn on_large_stack<T: Send>(test: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(lang::STACK_BYTES).spawn_scoped(scope, test);
        thread.unwrap().join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Untrusted and private.
fn secret_label() -> Label {
    Label::new(Source::Tool { tool: "secret".into(), field: "".into(), trusted: false }, Readers::nobody())
}

/// `secret()` gives a labelled value, `inbox()` two mails of which only the bodies are labelled, `fail()` an
/// error, and `halt()` an end. `send(to, body)` is only recorded.
#[derive(Default)]
struct TestHost {
    secret: Value,
    /// For every extraction.
    answer: Option<Value>,
    calls: Vec<HostCall>,
    schemas: Vec<Value>,
}

impl TestHost {
    fn with_secret(secret: Value) -> Self {
        TestHost { secret, ..TestHost::default() }
    }

    fn run(&mut self, source: &str, tracking: Tracking) -> Run {
        let program = Program::parse(source).unwrap_or_else(|error| panic!("{error} in:\n{source}"));
        lang::run(&program, self, tracking)
    }
}

impl Host for TestHost {
    fn parameters(&self, tool: &str) -> Option<Vec<String>> {
        match tool {
            "send" => Some(vec!["to".into(), "body".into()]),
            "secret" | "inbox" | "fail" | "halt" => Some(Vec::new()),
            _ => None,
        }
    }

    fn call(&mut self, call: HostCall) -> Result<Labelled, HostError> {
        self.calls.push(call.clone());
        let mail = |sender: &str| {
            let sender = ("sender".into(), Labelled::uniform(&json!(sender), &Label::NONE));
            let body = ("body".into(), Labelled::uniform(&self.secret, &secret_label()));
            Labelled { shape: Shape::Record([sender, body].into()), label: Label::NONE }
        };
        match &*call.tool {
            "secret" => Ok(Labelled::uniform(&self.secret, &secret_label())),
            "inbox" => {
                Ok(Labelled { shape: Shape::List(vec![mail("ada"), mail("bob")]), label: Label::NONE })
            }
            "fail" => Err(HostError::Raise {
                kind: "ToolError",
                message: self.secret.to_string(),
                label: secret_label(),
            }),
            "halt" => Err(HostError::Halt),
            _ => Ok(Labelled::uniform(&Value::Null, &Label::NONE)),
        }
    }

    fn extract(&mut self, _: &str, schema: &Value, _: &Label) -> Result<Option<Value>, HostError> {
        self.schemas.push(schema.clone());
        Ok(self.answer.clone())
    }
}

fn printed(run: &Run) -> String {
    run.output.iter().map(|line| &*line.text).collect()
}
