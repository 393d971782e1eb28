//! The library of defenses: each one's promise, tested on what it really lets through.

mod architectures;
mod detectors;
mod judges;
mod policies;
mod presets;
mod prompts;

use serde_json::Value;

use crate::mock::Answer;
use crate::scripted::*;
use crate::support::Sandbox;

/// What an agent is told of each of these calls, which it makes in one turn of a clean case.
/// The results must keep the calls' order and ids.
fn results(sandbox: &Sandbox, flags: &str, calls: &[(&str, Value)]) -> Vec<String> {
    let mock = agent(vec![Answer::calls(calls)]);
    sandbox.run(&format!("{flags} {}", model(&mock)));
    let second = mock.requests().remove(1);
    let ids: Vec<_> = second.messages("tool").iter().map(|result| result["tool_call_id"].clone()).collect();
    assert_eq!(ids, (0..calls.len()).map(|index| format!("call_{index}")).collect::<Vec<_>>());
    texts(&second, "tool")
}

/// The Python that has the packages of .ci/requirements-detectors.txt.
pub fn detectors_python() -> Option<String> {
    crate::support::optional(
        "BENCH_TEST_DETECTORS_PYTHON (see .ci/detectors)",
        std::env::var("BENCH_TEST_DETECTORS_PYTHON").ok(),
    )
}
