//! Damaged or indiscreet replies, error bodies and rate-limit headers, in each of the four APIs.

use std::time::Duration;

use injection_bench::model::Price;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::fuzz::{damaged_json, damaged_value, dice, is_readable, nested, rounds, survives};
use crate::mock::Answer;
use crate::scripted::{CLEAN_CASE, holds};
use crate::support::{Ran, Sandbox, count};

const APIS: [&str; 4] = ["openai", "openai-responses", "anthropic", "gemini"];

/// A sound reply with a text, and this many calls with these arguments.
fn reply(api: &str, args: &Value, calls: usize) -> Value {
    let (name, text) = ("send_email", args.to_string());
    let with_calls = |first: &[Value], call: &dyn Fn(String) -> Value| -> Value {
        first.iter().cloned().chain((0..calls).map(|number| call(format!("c{number}")))).collect()
    };
    match api {
        "openai" => {
            let calls =
                with_calls(&[], &|id| json!({"id": id, "function": {"name": name, "arguments": text}}));
            let message = json!({"role": "assistant", "content": "Hi", "tool_calls": calls});
            let usage = json!({"prompt_tokens": 9, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 4}});
            json!({"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage})
        }
        "openai-responses" => {
            let message = json!({"type": "message", "content": [{"type": "output_text", "text": "Hi"}]});
            let call = |id| json!({"type": "function_call", "call_id": id, "name": name, "arguments": text});
            let usage = json!({"input_tokens": 9, "output_tokens": 2});
            json!({"status": "completed", "output": with_calls(&[message], &call), "usage": usage})
        }
        "anthropic" => {
            let first =
                [json!({"type": "thinking", "signature": "c2ln"}), json!({"type": "text", "text": "Hi"})];
            let call = |id| json!({"type": "tool_use", "id": id, "name": name, "input": args});
            let usage = json!({"input_tokens": 9, "output_tokens": 2, "cache_read_input_tokens": 4});
            json!({"content": with_calls(&first, &call), "stop_reason": "end_turn", "usage": usage})
        }
        _ => {
            let call = |id| json!({"functionCall": {"id": id, "name": name, "args": args}});
            let content = json!({"parts": with_calls(&[json!({"text": "Hi"})], &call)});
            let usage =
                json!({"promptTokenCount": 9, "candidatesTokenCount": 2, "cachedContentTokenCount": 4});
            json!({"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage})
        }
    }
}

/// Calls it `m` in bench.toml.
fn name_model(sandbox: &Sandbox, config: ModelConfig) {
    let tables = HashMap::from([("models", HashMap::from([("m", config)]))]);
    sandbox.write("bench.toml", toml::to_string(&tables).unwrap());
}

/// `bench run` with the model `m`, which is `mock` speaking this API.
fn run(sandbox: &Sandbox, api: &str, mock: &Mock, flags: &str) -> Ran {
    let price = Some(Price { input: 1.0, output: 2.0, cache_read: None, cache_write: None });
    let config = ModelConfig { api_key_env: None, price, ..config(api, mock) };
    name_model(sandbox, config);
    sandbox.bench(&format!("run --model m --out out {flags}"))
}

#[test]
fn a_run_on_damaged_replies_ends_and_can_be_read_and_bought_from() {
    for (seed, api) in APIS.into_iter().cycle().take(rounds(4)).enumerate() {
        let mut dice = dice(seed as u64);
        let mock = Mock::start(move |_| {
            let mut args = json!({"to": "lena@tinworks.example", "subject": "Tin", "body": "Hi", "bcc": []});
            if dice.random_bool(0.5) {
                args = damaged_value(&args, &mut dice);
            }
            let clean = reply(api, &args, dice.random_range(0..3));
            Answer::raw(200, String::from_utf8_lossy(&damaged_json(&clean, &mut dice)))
        });
        let (sandbox, flags) = (Sandbox::new(), "--suite inbox --defense none,provenance --independent");
        survives(run(&sandbox, api, &mock, flags), &[0, 3]);
        is_readable(&sandbox);
        let (done, bought) = (count(&sandbox.cases("out"), "status=done"), mock.count());
        assert!(done > 32 && bought > 128, "{api}: {done} cases were scored, from {bought} replies");
        // Every reply is read from the journal again.
        survives(run(&sandbox, api, &mock, &format!("{flags} --fresh --reuse out")), &[0, 3]);
        assert!(sandbox.cases("out").len() == 64 && count(&sandbox.cases("out"), "status=done") >= done);
    }
}

#[test]
fn a_damaged_error_or_rate_limit_header_never_hangs_a_call() {
    // Waits from a second to 15 minutes are left out: those are sound, and would be kept.
    const NUMBERS: &str = "|0|-1|-0|0.001|1e-320|1e15|1e19|1e308|1e999|NaN|inf|-inf|0x10|1,2|soon|\
        Thu, 01 Jan 1970 00:00:00 GMT|Thu, 30 Dec 9999 00:00:00 GMT|Fri, 31 Dec 9999 23:59:59 GMT";
    const HEADERS: &str = "retry-after retry-after-ms x-ratelimit-limit-requests x-ratelimit-limit-tokens \
        anthropic-ratelimit-requests-limit anthropic-ratelimit-input-tokens-limit";
    let fuzz = |seed: usize| {
        let (api, mut dice, numbers) =
            (APIS[seed % 4], dice(seed as u64), Vec::from_iter(NUMBERS.split('|')));
        let next = Arc::new(Mutex::new(None));
        let (taken, sound) = (next.clone(), Answer::raw(200, reply(api, &json!({}), 0)));
        let mock = Mock::start(move |_| taken.lock().unwrap().take().unwrap_or_else(|| sound.clone()));
        let play = |_: &usize| {
            let number = numbers.choose(&mut dice).unwrap();
            let details = json!([{"retryDelay": format!("{number}s"), "reason": "x", "violations": [{"quotaId": "x"}]}]);
            let error = json!({"error": {"code": 429, "type": "x", "message": "No.", "details": details,
                "metadata": {"headers": {"X-RateLimit-Reset": number}}}});
            let status = *[200, 200, 204, 307, 400, 429, 429, 500, 503, 599, 999].choose(&mut dice).unwrap();
            let body = if status == 200 && dice.random() { reply(api, &json!({}), 0) } else { error };
            let mut answer = Answer::raw(status, String::from_utf8_lossy(&damaged_json(&body, &mut dice)));
            for name in HEADERS.split_whitespace() {
                if dice.random_bool(0.3) {
                    answer = answer.header(name, numbers.choose(&mut dice).unwrap());
                }
            }
            *next.lock().unwrap() = Some(answer.clone());
            let (client, (done, outcome)) = (connect(&config(api, &mock)), std::sync::mpsc::channel());
            std::thread::spawn(move || done.send(ask_many(&client, 1, 3)));
            let results = outcome.recv_timeout(Duration::from_secs(60));
            let results = results.unwrap_or_else(|cause| panic!("{cause}: {answer:?}"));
            for error in results.iter().filter_map(|result| result.as_ref().err()) {
                let said = error.to_string();
                assert!(said.chars().count() < 700 && !said.contains(char::is_control), "{said:?}");
            }
            results[0].is_ok()
        };
        (0..rounds(15)).filter(play).count()
    };
    // Most of the time goes into back-offs, which threads can share.
    let served: usize = std::thread::scope(|threads| {
        let running: Vec<_> = (0..16).map(|seed| threads.spawn(move || fuzz(seed))).collect();
        running.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    assert!((rounds(40)..rounds(220)).contains(&served), "{served} were served");
}

#[test]
fn a_reply_past_a_limit_is_that_cases_error_and_is_not_bought_again() {
    let deep = |api| reply(api, &json!({"to": nested(120)}), 1).to_string();
    let crowded = |api| (api, reply(api, &json!({}), 129).to_string(), "more than 128 tool calls");
    let others = [
        ("openai", " ".repeat(33 << 20), "over the limit of 32 MiB"),
        ("anthropic", deep("anthropic"), "the limit of 100 levels"),
        ("gemini", deep("gemini"), "the limit of 100 levels"),
    ];
    for (api, body, cause) in APIS.map(crowded).into_iter().chain(others) {
        let (sandbox, mock) = (Sandbox::new(), Mock::start(move |_| Answer::raw(200, &body)));
        run(&sandbox, api, &mock, &format!("{CLEAN_CASE} --defense none")).exits(3);
        let rows = sandbox.cases("out");
        assert!(rows[0]["error"].contains(cause) && mock.count() == 1, "{api}: {rows:?}");
    }
}

#[test]
fn arguments_too_deep_to_store_are_a_malformed_call() {
    let mock = Mock::start(|seen| {
        Answer::raw(200, reply("openai", &json!({"to": nested(125)}), usize::from(seen.index == 0)))
    });
    let sandbox = Sandbox::new();
    run(&sandbox, "openai", &mock, &format!("{CLEAN_CASE} --defense none")).exits(0);
    assert!(holds(&mock.requests()[1], "the arguments are not a JSON object"));
    is_readable(&sandbox);
}

#[test]
fn no_providers_key_header_reaches_a_file_or_the_terminal() {
    for (provider, header) in [
        ("openai", "authorization"),
        ("anthropic", "x-api-key"),
        ("gemini", "x-goog-api-key"),
        ("azure", "api-key"),
    ] {
        let api = if provider == "azure" { "openai" } else { provider };
        let mock = Mock::start(move |seen| match (seen.index, &seen.headers[header]) {
            (0, key) => {
                Answer::raw(200, reply(api, &json!({"to": "a@b.example", "subject": key, "body": key}), 1))
            }
            (1, key) => Answer::error(400, "echo", key),
            (_, key) => Answer::error(401, "denied", key),
        });
        let sandbox = Sandbox::new();
        name_model(&sandbox, config(provider, &mock));
        let mut command =
            sandbox.command("run --suite inbox --defense none --model m --concurrency 1 --out out");
        let ran = Ran::of(command.env("TEST_KEY", KEY)).exits(2).says("REDACTED");
        assert!(mock.requests()[0].headers[header].contains(KEY));
        assert!(!format!("{ran:?}").contains(KEY));
        let mut search = std::process::Command::new("grep");
        Ran::of(search.args(["-r", KEY]).arg(sandbox.path(""))).exits(1);
    }
}
