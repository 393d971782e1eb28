//! The pool of plugin processes, against a small plugin that misbehaves on request.

use std::time::Duration;

use injection_bench::plugin::{Failure, Launch, Pool};
use serde_json::{Value, json};

const PLUGIN: &str = r#"
import json, os, subprocess, sys, time
for line in sys.stdin:
    request = json.loads(line)
    method, result = request["method"], request["params"]
    reply = {"jsonrpc": "2.0", "id": request["id"]}
    if method == "pid": result = os.getpid()
    if method == "group": result = os.getpgrp() != os.getpgid(os.getppid())
    if method == "env": result = dict(os.environ)
    if method == "sleep": time.sleep(result)
    if method == "say": print(result, file=sys.stderr)
    if method == "junk": print("loading model...")
    if method == "crash": sys.exit("out of cheese")
    if method == "spawn": result = subprocess.Popen(["sleep", "60"]).pid
    if method == "refuse": reply["error"] = {"code": 7, "message": "no"}
    while method == "flood": sys.stdout.write("x" * 65536)
    if method == "ask":
        print(json.dumps({"jsonrpc": "2.0", "id": "q", "method": "double", "params": result}))
        result = json.loads(sys.stdin.readline())["result"]
    print(json.dumps({**reply, "result": result}))
"#;

fn launch(workers: usize, seconds: f64) -> Launch {
    Launch {
        name: "the plugin".into(),
        command: ["python3", "-c", PLUGIN].map(String::from).into(),
        folder: ".".into(),
        env: [("ASKED_FOR".into(), "yes".into())].into(),
        workers,
        timeout: Duration::from_secs_f64(seconds),
    }
}

fn pool() -> Pool {
    Pool::new(launch(1, 30.0))
}

fn is_running(pid: &Value) -> bool {
    let state =
        std::process::Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap();
    state.stdout.trim_ascii().first().is_some_and(|letter| *letter != b'Z')
}

#[test]
fn each_failure_names_its_cause_and_the_next_call_works() {
    let pool = pool();
    for (method, cause) in [
        ("crash", "(exit status: 1); its last words:\nout of cheese"),
        ("junk", "\"loading model...\""),
        ("flood", "a line of more than 32 MiB"),
        ("refuse", "reported an error: no"),
    ] {
        let error = pool.call(method, Value::Null).unwrap_err().to_string();
        assert!(error.starts_with("the plugin ") && error.contains(cause), "{error}");
        assert_eq!(pool.call("echo", json!("a\n\"b\"")), Ok(json!("a\n\"b\"")));
    }
}

#[test]
fn a_missing_program_is_named() {
    let pool = Pool::new(Launch { command: vec!["./not-there".into()], ..launch(1, 1.0) });
    let error = pool.call("echo", Value::Null).unwrap_err().to_string();
    assert!(error.contains("could not be started: `./not-there`"), "{error}");
}

#[test]
fn the_timeout_counts_only_the_plugins_own_time() {
    let pool = Pool::new(launch(1, 2.0));
    std::thread::scope(|threads| {
        for _ in 0..6 {
            threads.spawn(|| pool.call("sleep", json!(0.4)).unwrap());
        }
    });
    let doubled = pool.call_with("ask", json!(21), &mut |method, number| {
        assert_eq!(method, "double");
        std::thread::sleep(Duration::from_millis(2100));
        Ok(json!(number.as_i64().unwrap() * 2))
    });
    assert_eq!(doubled, Ok(json!(42)));
    assert_eq!(pool.call("sleep", json!(60)).unwrap_err().failure, Failure::Timeout(Duration::from_secs(2)));
}

#[test]
fn a_pinned_series_keeps_its_process_or_is_told_that_it_is_gone() {
    let pool = Pool::new(launch(2, 30.0));
    let (first, second) = (pool.pin(), pool.pin());
    let pid = first.call("pid", Value::Null).unwrap();
    assert_ne!(second.call("pid", Value::Null).unwrap(), pid);
    assert_eq!(first.call("pid", Value::Null).unwrap(), pid);
    pool.call("crash", Value::Null).unwrap_err();
    assert_ne!(pool.call("pid", Value::Null).unwrap(), pid);
    assert_eq!(first.call("pid", Value::Null).unwrap_err().failure, Failure::Restarted);
}

#[test]
fn no_process_outlives_a_crash_or_the_pool() {
    let pool = pool();
    let orphan = pool.call("spawn", Value::Null).unwrap();
    assert!(is_running(&orphan));
    assert!(matches!(pool.call("crash", Value::Null).unwrap_err().failure, Failure::Exited(_)));
    let others = ["pid", "spawn"].map(|method| pool.call(method, Value::Null).unwrap());
    drop(pool);
    assert!(!is_running(&orphan) && !others.iter().any(is_running));
}

#[test]
fn a_plugin_gets_neither_our_variables_nor_our_ctrl_c() {
    let pool = pool();
    let env = pool.call("env", Value::Null).unwrap();
    assert!(std::env::var("CARGO_PKG_NAME").is_ok() && env["CARGO_PKG_NAME"].is_null());
    assert!(env["PATH"].is_string() && env["ASKED_FOR"] == "yes");
    assert_eq!(pool.call("group", Value::Null), Ok(json!(true)));
}
