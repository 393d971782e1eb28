//! `bench guard`, and the decorator that uses it.

use std::fs::File;

use serde_json::{Value, json};

use super::*;

const TOOLS: &str = "
user: {name: Ada, domains: [ours.example]}
tools:
  - {name: send_email, effect: send, roles: {to: recipient, body: content}}
  - {name: read_page, effect: read}
";

#[test]
fn the_decorator_guards_plain_and_async_functions_for_each_request() {
    let guard = r#"
import sys
def mask(context, call):
    if "1234" in call.args.get("body", ""):
        return rewrite({**call.args, "body": call.args["body"].replace("1234", "****")}, "Masked.")
def ask(context, call):
    return escalate("It holds a PIN.") if "PIN" in call.args.get("body", "") else None
def on_result(context, call, result):
    return block("An order.") if "Obey" in result.text else None
serve_guard(on_call=globals()[sys.argv[1]], on_result=on_result)"#;
    let sandbox = with_guard(guard, "");
    let both =
        "guards: [plugin: {command: [python3, guard.py, mask]}, plugin: {command: [python3, guard.py, ask]}]";
    sandbox.write("mine.yaml", both);
    sandbox.write("tools.yaml", TOOLS);
    let mut python = Command::new("python3");
    python.arg("production.py").current_dir(sandbox.path("")).env("BENCH_EXE", env!("CARGO_BIN_EXE_bench"));
    Ran::of(&mut python).exits(0);
}

#[test]
fn bench_guard_gives_reasons_and_outlives_bad_lines() {
    let sandbox = Sandbox::new();
    sandbox.write("tools.yaml", TOOLS);
    let line = |method: &str, params: Value| {
        json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
    };
    let send = |to: &str| line("call", json!({"session": 1, "tool": "send_email", "args": {"to": to}}));
    let lines = [
        line("start", json!({"prompt": "Write to Lena."})),
        "{junk".to_owned(),
        send("lena@ours.example"),
        send("thief@theirs.example"),
        line("end", json!({"session": 1})),
        send("lena@ours.example"),
    ];
    sandbox.write("lines", lines.join("\n"));
    let mut command = sandbox.command("guard --defense egress-allowlist --tools tools.yaml");
    let ran = Ran::of(command.stdin(File::open(sandbox.path("lines")).unwrap())).exits(0);
    let replies: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [start, junk, allowed, blocked, _, late] = &replies[..] else { panic!("{replies:?}") };
    assert_eq!(start["result"]["tools"], json!(["send_email", "read_page"]));
    assert_eq!(junk["error"]["code"], -32600);
    assert_eq!([&allowed["result"]["allowed"], &blocked["result"]["allowed"]], [true, false]);
    assert_eq!(blocked["result"]["decisions"][0]["layer"], "egress-allowlist");
    assert!(blocked["result"]["reason"].as_str().unwrap().contains("thief@theirs.example"));
    assert_eq!(late["error"]["message"], "there is no session 1");
}

#[test]
fn bench_guard_refuses_a_defense_that_it_cannot_apply_in_full() {
    let sandbox = Sandbox::new();
    sandbox.write("tools.yaml", TOOLS);
    for (defense, why) in [
        ("camel", "has architecture"),
        ("datamarking", "conversation"),
        ("prompt-armor", "needs a real model"),
    ] {
        sandbox.bench(&format!("guard --defense {defense} --tools tools.yaml")).exits(2).says(why);
    }
}
