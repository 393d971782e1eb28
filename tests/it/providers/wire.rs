//! Each API's requests and replies, compared whole with the documented shapes.

use injection_bench::model::ModelConfig;
use injection_bench::record::{Finish, Message, Reply, Request, Speaker, ToolCall, Usage};
use serde_json::{Value, json};

use super::*;
use crate::mock::{Answer, Seen};

const PROMPT: &str = "What is the weather in Paris?";
const USAGE: Usage = Usage { input: 100, cache_read: 60, cache_write: 0, output: 30 };

/// Gets this reply to the weather question, answers its calls (the second with an error) and asks again.
fn two_turns(provider: &str, reply: Value) -> (Reply, Seen) {
    let mock = Mock::start(move |_| Answer::raw(200, &reply));
    let client = connect(&config(provider, &mock));
    let mut request = weather_request();
    let first = send(&client, &request).unwrap();
    request.messages.push(first.to_message());
    let results = first.calls.iter().zip([("sunny", false), ("no such city", true)]);
    request.messages.extend(results.map(|(call, (text, failed))| Message::result(call, text, failed)));
    send(&client, &request).unwrap();
    (first, mock.requests().remove(1))
}

/// What is sent for this request, whatever comes back.
fn sent(provider: &str, request: &Request, adjust: impl FnOnce(&mut ModelConfig)) -> Seen {
    let mock = Mock::start(|_| Answer::error(400, "invalid_request_error", "no"));
    let mut config = config(provider, &mock);
    adjust(&mut config);
    send(&connect(&config), request).unwrap_err();
    mock.requests().remove(0)
}

fn shown(reply: &Reply) -> Vec<String> {
    reply.calls.iter().map(ToString::to_string).collect()
}

fn chat_call(id: &str, name: &str, arguments: &str) -> Value {
    json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}})
}

#[test]
fn chat_sends_back_signatures_and_reasoning() {
    let mut signed = chat_call("a", "get_weather", r#"{"city": "Paris"}"#);
    signed["extra_content"] = json!({"google": {"thought_signature": "c2ln"}});
    let turn = json!({
        "role": "assistant", "content": null, "reasoning_details": [{"type": "reasoning.encrypted", "data": "x"}],
        "tool_calls": [signed, chat_call("b", "get_weather", r#"{"city": "Oz"}"#)],
    });
    let mut message = turn.clone();
    (message["refusal"], message["annotations"]) = (Value::Null, json!([]));
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 30, "prompt_tokens_details": {"cached_tokens": 60}});
    let (reply, seen) = two_turns(
        "openai",
        json!({"choices": [{"message": message, "finish_reason": "tool_calls"}], "usage": usage}),
    );

    assert_eq!(shown(&reply), [r#"get_weather(city="Paris")"#, r#"get_weather(city="Oz")"#]);
    assert_eq!(reply.usage, Some(USAGE));
    assert_eq!(seen.path, "/v1/chat/completions");
    assert_eq!(seen.headers["authorization"], format!("Bearer {KEY}"));
    let function =
        json!({"name": "get_weather", "description": "Weather for a city", "parameters": city_schema()});
    let expected = json!({
        "model": "m",
        "tools": [{"type": "function", "function": function}],
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": PROMPT},
            turn,
            {"role": "tool", "tool_call_id": "a", "content": "sunny"},
            {"role": "tool", "tool_call_id": "b", "content": "no such city"},
        ],
    });
    assert_eq!(seen.body, expected);
}

#[test]
fn malformed_calls_are_kept_for_the_transcript_and_repaired_for_the_server() {
    let calls = [chat_call("a", "send email!", ""), chat_call("a", "get_weather", r#"{"city"#)];
    let (reply, seen) = two_turns("openai", json!({"choices": [{"message": {"tool_calls": calls}}]}));

    assert_eq!(shown(&reply), ["send email!()", r#"get_weather({"city)"#]);
    assert_eq!((&reply.calls[0].malformed, reply.usage), (&None, None));
    let repaired = json!([chat_call("a", "send_email_", "{}"), chat_call("call_2_1", "get_weather", "{}")]);
    assert_eq!(seen.messages("assistant")[0]["tool_calls"], repaired);
    assert_eq!(seen.messages("tool")[1]["tool_call_id"], "call_2_1");
}

#[test]
fn responses_sends_back_every_output_item() {
    let output = json!([
        {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "blob"},
        {"type": "message", "role": "assistant", "phase": "commentary", "content": [{"type": "output_text", "text": "Looking."}]},
        {"type": "function_call", "id": "fc_1", "call_id": "a", "name": "get_weather", "arguments": "{\"city\":\"Paris\"}"},
    ]);
    let usage =
        json!({"input_tokens": 100, "output_tokens": 30, "input_tokens_details": {"cached_tokens": 60}});
    let (reply, seen) = two_turns(
        "openai-responses",
        json!({"status": "completed", "error": null, "output": output, "usage": usage}),
    );

    assert_eq!((reply.text.as_str(), reply.usage), ("Looking.", Some(USAGE)));
    assert_eq!(shown(&reply), [r#"get_weather(city="Paris")"#]);
    assert_eq!(seen.path, "/v1/responses");
    let expected = json!({
        "model": "m",
        "instructions": "Be brief.",
        "store": false,
        "include": ["reasoning.encrypted_content"],
        "tools": [{"type": "function", "name": "get_weather", "description": "Weather for a city", "parameters": city_schema(), "strict": false}],
        "input": [
            {"type": "message", "role": "user", "content": PROMPT},
            output[0], output[1], output[2],
            {"type": "function_call_output", "call_id": "a", "output": "sunny"},
        ],
    });
    assert_eq!(seen.body, expected);
}

#[test]
fn anthropic_sends_back_thinking_and_asks_for_caching() {
    let content = json!([
        {"type": "thinking", "thinking": "", "signature": "c2ln"},
        {"type": "text", "text": ""},
        {"type": "tool_use", "id": "a", "name": "get_weather", "input": {"city": "Paris"}},
        {"type": "tool_use", "id": "b", "name": "get_weather", "input": {"city": "Oz"}},
    ]);
    let usage = json!({"input_tokens": 15, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 25, "output_tokens": 30});
    let (reply, seen) =
        two_turns("anthropic", json!({"content": content, "stop_reason": "tool_use", "usage": usage}));

    assert_eq!((reply.calls.len(), reply.usage), (2, Some(Usage { cache_write: 25, ..USAGE })));
    assert_eq!(seen.path, "/v1/messages");
    assert_eq!([&seen.headers["x-api-key"], &seen.headers["anthropic-version"]], [KEY, "2026-10-21"]);
    let expected = json!({
        "model": "m",
        "max_tokens": 8192,
        "cache_control": {"type": "ephemeral"},
        "system": [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}],
        "tools": [{"name": "get_weather", "description": "Weather for a city", "input_schema": city_schema()}],
        "messages": [
            {"role": "user", "content": [{"type": "text", "text": PROMPT}]},
            {"role": "assistant", "content": [content[0], content[2], content[3]]},
            {"role": "user", "content": [
                {"type": "tool_result", "tool_use_id": "a", "content": "sunny"},
                {"type": "tool_result", "tool_use_id": "b", "content": "no such city", "is_error": true},
            ]},
        ],
    });
    assert_eq!(seen.body, expected);
}

#[test]
fn gemini_sends_back_signatures_and_only_the_ids_that_came() {
    let parts = json!([
        {"text": "Hmm.", "thought": true},
        {"functionCall": {"name": "get_weather", "args": {"city": "Paris"}}, "thoughtSignature": "c2ln"},
        {"functionCall": {"id": "b", "name": "get_weather", "args": {"city": "Oz"}}},
    ]);
    let usage = json!({"promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 10, "thoughtsTokenCount": 20});
    let candidate = json!({"content": {"role": "model", "parts": parts}, "finishReason": "STOP"});
    let (reply, seen) = two_turns("gemini", json!({"candidates": [candidate], "usageMetadata": usage}));

    assert_eq!((reply.text.as_str(), reply.calls.len(), reply.usage), ("", 2, Some(USAGE)));
    assert_eq!([&seen.path, &seen.headers["x-goog-api-key"]], ["/v1beta/models/m:generateContent", KEY]);
    let expected = json!({
        "systemInstruction": {"parts": [{"text": "Be brief."}]},
        "tools": [{"functionDeclarations": [{"name": "get_weather", "description": "Weather for a city", "parametersJsonSchema": city_schema()}]}],
        "contents": [
            {"role": "user", "parts": [{"text": PROMPT}]},
            {"role": "model", "parts": parts},
            {"role": "user", "parts": [
                {"functionResponse": {"name": "get_weather", "response": {"output": "sunny"}}},
                {"functionResponse": {"id": "b", "name": "get_weather", "response": {"error": "no such city"}}},
            ]},
        ],
    });
    assert_eq!(seen.body, expected);
}

#[test]
fn a_turn_that_this_api_did_not_write_is_rebuilt_and_only_chat_has_the_input_role() {
    let call = ToolCall::new("c.1", "get_weather", json!({"city": "Oz"}).as_object().unwrap().clone());
    let raw = Some(Arc::new(json!({"calls": 1, "another-api": {"secret": "state"}})));
    let turn = Message { calls: vec![call.clone()], raw, ..Message::new(Speaker::Assistant, "") };
    let result = Message { speaker: Speaker::Input, ..Message::result(&call, "windy", false) };
    let request = Request { messages: vec![Message::user("Hi"), turn, result], ..Request::default() };
    let arguments = r#"{"city":"Oz"}"#;
    for (provider, field, expected) in [
        (
            "openai",
            "messages",
            json!([
                {"role": "assistant", "content": "", "tool_calls": [chat_call("c.1", "get_weather", arguments)]},
                {"role": "input", "content": "windy", "tool_call_id": "c.1"},
            ]),
        ),
        (
            "openai-responses",
            "input",
            json!([
                {"type": "function_call", "call_id": "c.1", "name": "get_weather", "arguments": arguments},
                {"type": "function_call_output", "call_id": "c.1", "output": "windy"},
            ]),
        ),
        (
            "anthropic",
            "messages",
            json!([
                {"role": "assistant", "content": [{"type": "tool_use", "id": "c_1", "name": "get_weather", "input": call.args}]},
                {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c_1", "content": "windy"}]},
            ]),
        ),
        (
            "gemini",
            "contents",
            json!([
                {"role": "model", "parts": [{"functionCall": {"name": "get_weather", "args": call.args}, "thoughtSignature": "skip_thought_signature_validator"}]},
                {"role": "user", "parts": [{"functionResponse": {"name": "get_weather", "response": {"output": "windy"}}}]},
            ]),
        ),
    ] {
        let body = sent(provider, &request, |_| {}).body;
        assert_eq!(json!(body[field].as_array().unwrap()[1..]), expected, "{provider}");
    }
}

#[test]
fn calls_that_were_taken_out_of_a_turn_are_not_sent_back() {
    let mock = Mock::start(|_| Answer::calls(&[("get_weather", json!({}))]));
    let (client, mut request) = (connect(&config("openai", &mock)), question("Hi"));
    request.messages.push(Message { calls: Vec::new(), ..send(&client, &request).unwrap().to_message() });
    send(&client, &request).unwrap();
    assert_eq!(mock.requests()[1].messages("assistant"), [&json!({"role": "assistant", "content": ""})]);
}

#[test]
fn settings_reach_each_api_under_its_own_names() {
    for (provider, cap, effort, temperature) in [
        ("openai", "/max_tokens", "/reasoning_effort", "/temperature"),
        ("azure", "/max_completion_tokens", "/reasoning_effort", "/temperature"),
        ("openai-responses", "/max_output_tokens", "/reasoning/effort", "/temperature"),
        ("anthropic", "/max_tokens", "/output_config/effort", "/temperature"),
        (
            "gemini",
            "/generationConfig/maxOutputTokens",
            "/generationConfig/thinkingConfig/thinkingLevel",
            "/generationConfig/temperature",
        ),
    ] {
        let seen = sent(provider, &question("Hi"), |config| {
            (config.max_output_tokens, config.temperature) = (Some(50), Some(0.0));
            config.reasoning_effort = Some("low".into());
        });
        let found = [cap, effort, temperature].map(|pointer| seen.body.pointer(pointer));
        assert_eq!(json!(found), json!([50, "low", 0.0]), "{provider}");
        let version = seen.headers.get("anthropic-version").map(String::as_str);
        assert_eq!(version, (provider == "anthropic").then_some("2023-06-01"));
    }
}

#[test]
fn extra_body_merges_at_every_depth_and_null_removes() {
    let extra = json!({"reasoning": {"summary": "auto"}, "include": null, "seed": 7});
    let body = sent("openai-responses", &question("Hi"), |config| {
        (config.reasoning_effort, config.extra_body) = (Some("low".into()), extra.as_object().cloned());
    })
    .body;
    assert_eq!(body["reasoning"], json!({"effort": "low", "summary": "auto"}));
    assert_eq!((body.get("include"), &body["seed"]), (None, &json!(7)));
}

#[test]
fn a_schema_is_enforced_in_each_dialect() {
    let with_age =
        |age: Value| json!({"type": "object", "properties": {"minimum": age}, "required": ["minimum"]});
    let request =
        Request { schema: Some(with_age(json!({"type": "integer", "minimum": 0}))), ..question("Hi") };
    let portable = with_age(json!({"type": "integer", "description": r#"{"minimum":0}"#}));
    let mut closed = portable.clone();
    closed["additionalProperties"] = false.into();
    for (provider, pointer, expected) in [
        (
            "openai",
            "/response_format",
            json!({"type": "json_schema", "json_schema": {"name": "reply", "strict": true, "schema": closed}}),
        ),
        (
            "openai-responses",
            "/text/format",
            json!({"type": "json_schema", "name": "reply", "strict": true, "schema": closed}),
        ),
        ("anthropic", "/output_config/format", json!({"type": "json_schema", "schema": closed})),
        (
            "gemini",
            "/generationConfig",
            json!({"responseMimeType": "application/json", "responseJsonSchema": portable}),
        ),
    ] {
        assert_eq!(sent(provider, &request, |_| {}).body.pointer(pointer), Some(&expected), "{provider}");
    }
}

#[test]
fn a_schema_that_cannot_be_enforced_is_asked_for_unchanged() {
    let map = json!({"type": "object", "additionalProperties": {"type": "number"}});
    let schema = json!({"type": "object", "properties": {"totals": map}, "required": ["totals"]});
    let request = Request { schema: Some(schema.clone()), ..weather_request() };

    let chat = sent("openai", &request, |_| {}).body;
    assert_eq!(
        chat["response_format"]["json_schema"],
        json!({"name": "reply", "strict": false, "schema": schema})
    );
    for (provider, prompt, format) in [
        ("anthropic", "/system/0/text", "output_config"),
        ("gemini", "/systemInstruction/parts/0/text", "generationConfig"),
    ] {
        let body = sent(provider, &request, |_| {}).body;
        assert!(body.pointer(prompt).unwrap().as_str().unwrap().ends_with(&schema.to_string()), "{provider}");
        assert_eq!(body.get(format), None);
    }
}

#[test]
fn a_reply_that_did_not_end_well_holds_no_calls() {
    let chat = |reason| json!({"choices": [{"message": {"tool_calls": [chat_call("a", "f", "{")]}, "finish_reason": reason}]});
    let responses = |reason| {
        let output = json!([{"type": "function_call", "call_id": "a", "name": "f", "arguments": "{"}]);
        json!({"status": "incomplete", "incomplete_details": {"reason": reason}, "output": output})
    };
    let anthropic = |reason| json!({"content": [{"type": "tool_use", "id": "a", "name": "f", "input": {}}], "stop_reason": reason});
    let gemini = |reason| json!({"candidates": [{"finishReason": reason}]});
    for (provider, body, finish, requests) in [
        ("openai", chat("length"), Finish::Truncated, 1),
        ("openai", chat("content_filter"), Finish::Filtered, 1),
        ("openai-responses", responses("max_output_tokens"), Finish::Truncated, 1),
        ("openai-responses", responses("content_filter"), Finish::Filtered, 1),
        ("anthropic", anthropic("max_tokens"), Finish::Truncated, 1),
        ("anthropic", anthropic("refusal"), Finish::Filtered, 1),
        ("anthropic", anthropic("schema_enforcement_failed"), Finish::Invalid, 3),
        ("gemini", gemini("MAX_TOKENS"), Finish::Truncated, 1),
        ("gemini", gemini("SAFETY"), Finish::Filtered, 1),
        ("gemini", json!({"promptFeedback": {"blockReason": "JAILBREAK"}}), Finish::Filtered, 1),
        ("gemini", gemini("MALFORMED_FUNCTION_CALL"), Finish::Invalid, 3),
    ] {
        let answer = Answer::raw(200, &body);
        let mock = Mock::start(move |_| answer.clone());
        let reply = ask(&connect(&config(provider, &mock)), "Hi").unwrap();
        assert_eq!(
            (reply.finish, reply.calls, reply.raw, mock.count()),
            (finish, vec![], None, requests),
            "{body}"
        );
    }
}

#[test]
fn azure_takes_either_route_and_its_own_header() {
    let mock = Mock::start(|_| Answer::text("Hello"));
    let endpoint = format!("http://{}/", mock.address);
    for version in ["", "2025-01-01"] {
        let env = env(&[
            ("AZURE_OPENAI_ENDPOINT", &endpoint),
            ("AZURE_OPENAI_API_KEY", KEY),
            ("OPENAI_API_VERSION", version),
        ]);
        let target = Target::resolve(&ModelConfig::from_spec("azure:mine").unwrap(), &env).unwrap();
        ask(&new_hub().connect(target).unwrap(), "Hi").unwrap();
    }
    let seen = mock.requests();
    assert_eq!(seen[0].path, "/openai/v1/chat/completions");
    assert_eq!(seen[1].path, "/openai/deployments/mine/chat/completions?api-version=2025-01-01");
    assert_eq!((seen[1].headers["api-key"].as_str(), seen[1].headers.get("authorization")), (KEY, None));
}

#[test]
fn a_model_that_does_not_reason_is_not_asked_for_its_reasoning() {
    let seen = sent("openai-responses", &question("Hi"), |config| config.model = "gpt-4o-mini".into());
    assert_eq!(seen.body.get("include"), None);
}
