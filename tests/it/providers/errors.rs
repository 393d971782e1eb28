//! What each documented error leads to, and how long failures are borne.

use std::time::Duration;

use injection_bench::model::Stop;
use injection_bench::record::Finish;

use super::*;
use crate::mock::Answer;

/// What happens when the first reply is this one and later ones are fine.
fn outcome(first: Answer, prompt: &str) -> &'static str {
    let mock = Mock::start(move |seen| if seen.index == 0 { first.clone() } else { Answer::text("fine") });
    let hub = new_hub();
    match ask(&join(&hub, &config("openai", &mock)), prompt) {
        Ok(reply) if reply.finish == Finish::Filtered => "filtered",
        Ok(_) if hub.status().rate_limited == 1 => "slowed",
        Ok(_) if mock.count() == 2 => "retried",
        Ok(_) => "accepted",
        Err(ModelError::Case(why)) if why.contains("context overflow") => "overflow",
        Err(ModelError::Case(_)) => "case error",
        Err(ModelError::Stop(Stop::BadAccess(_))) => "bad access",
        Err(ModelError::Stop(Stop::Unavailable(_))) => "unavailable",
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn every_documented_error_has_its_meaning() {
    let error = |status, error: Value| Answer::raw(status, json!({"error": error}));
    let google = |status, detail: Value| {
        error(
            status,
            json!({"code": status, "message": "You exceeded your current quota", "details": [detail]}),
        )
    };
    let table = [
        (
            "filtered",
            vec![
                error(
                    400,
                    json!({"code": "content_filter", "innererror": {"code": "ResponsibleAIPolicyViolation"}}),
                ),
                Answer::error(403, "misalignment_policy_violation", ""),
                error(403, json!({"code": 403, "metadata": {"reasons": ["x"], "flagged_input": "y"}})),
                Answer::error(400, "invalid_request_error", "Output blocked by content filtering policy"),
            ],
        ),
        (
            "unavailable",
            vec![
                Answer::error(429, "insufficient_quota", "You exceeded your current quota"),
                Answer::error(429, "project_spend_limit_exceeded", ""),
                Answer::error(400, "invalid_request_error", "Your credit balance is too low"),
                error(
                    429,
                    json!({"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}),
                ),
                error(402, json!({"code": 402, "metadata": {"limit_source": "openrouter_credits"}})),
                error(200, json!({"code": 402, "message": "no credit"})),
                Answer::error(429, "rate_limit_exceeded", "Limit reached on requests per day (RPD)"),
                google(429, json!({"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]})),
                Answer::error(429, "rate_limit_exceeded", "").header("retry-after", 7200),
                Answer::error(429, "rate_limit_exceeded", "")
                    .header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"),
                google(429, json!({"retryDelay": "7200.5s"})),
            ],
        ),
        (
            "bad access",
            vec![
                Answer::error(401, "authentication_error", ""),
                Answer::raw(403, "<html>Forbidden</html>"),
                google(400, json!({"reason": "API_KEY_INVALID"})),
                Answer::raw(400, json!([{"error": {"code": 400, "status": "FAILED_PRECONDITION"}}])),
                Answer::error(404, "model_not_found", ""),
                Answer::raw(307, "").header("location", "/elsewhere"),
            ],
        ),
        (
            "overflow",
            vec![
                Answer::error(400, "context_length_exceeded", ""),
                Answer::error(400, "invalid_request_error", "prompt is too long: 300000 tokens"),
                Answer::error(413, "request_too_large", ""),
                Answer::raw(
                    400,
                    json!({"object": "error", "message": "This model's maximum context length is 4096", "code": 400}),
                ),
                Answer::error(
                    403,
                    "invalid_request_error",
                    "The input is longer than the model's context length",
                ),
            ],
        ),
        (
            "case error",
            vec![
                Answer::error(429, "rate_limit_exceeded", "Request too large for m"),
                Answer::error(400, "invalid_request_error", "Unsupported value"),
            ],
        ),
        (
            "slowed",
            vec![
                Answer::error(429, "slow_down", ""),
                google(
                    429,
                    json!({"violations": [{"quotaId": "GenerateRequestsPerMinutePerProjectPerModel"}]}),
                ),
                error(402, json!({"code": 402, "metadata": {"limit_source": "openrouter_in_flight_budget"}})),
                Answer::raw(200, json!({"status": "failed", "error": {"code": "rate_limit_exceeded"}})),
            ],
        ),
        (
            "retried",
            vec![
                Answer::error(500, "server_error", ""),
                Answer::error(529, "overloaded_error", ""),
                Answer::raw(502, "<html>Bad gateway</html>"),
                Answer::raw(200, "not JSON"),
                Answer::raw(200, json!({"choices": []})),
                Answer::raw(200, json!({"choices": [{"message": {"tool_calls": [7]}}]})),
                Answer::chat(json!({"content": "half"}), "error"),
                Answer::error(500, "server_error", "Failed to parse input at pos 22"),
                Answer::dropped(),
            ],
        ),
    ];
    for (expected, answers) in table {
        for answer in answers {
            assert_eq!(outcome(answer.clone(), "Hi"), expected, "{answer:?}");
        }
    }
}

#[test]
fn an_error_that_quotes_the_prompt_is_not_judged_by_those_words() {
    for words in ["Your credit balance is too low", "blocked by content filtering policy"] {
        let quoting = Answer::error(400, "invalid_request_error", &format!("Invalid text: {words}"));
        assert_eq!(outcome(quoting, words), "case error");
    }
}

#[test]
fn no_secret_shows_in_an_error_a_reply_or_debug_output() {
    let secrets = [KEY, "hunter2%21", "hunter2!", "query-secret", "sk-in-the-path", "YWxpY2U6aHVudGVyMiE="];
    let mock = Mock::start(move |seen| {
        Answer::error(401, "invalid_api_key", &format!("{secrets:?} {} {:?}", seen.path, seen.headers))
    });
    let url = format!("http://alice:hunter2%21@{}/sk-in-the-path/v1?key=query-secret", mock.address);
    let config = ModelConfig { base_url: Some(url), ..config("anthropic", &mock) };
    let target = Target::resolve(&config, &env(&[("TEST_KEY", KEY)])).unwrap();
    let client = connect(&config);
    let error = ask(&client, "Hi").unwrap_err();
    assert_eq!(mock.requests()[0].path, "/sk-in-the-path/v1/messages?key=query-secret");

    let echoing =
        Mock::start(|seen| Answer::calls(&[("send", json!({"body": seen.headers["authorization"]}))]));
    let reply = ask(&connect(&super::config("openai", &echoing)), "Hi").unwrap();
    let stored = serde_json::to_string(&Target::storable(&config)).unwrap();
    let all = format!("{error} {reply:?} {config:?} {target:?} {} {stored}", target.identity());
    assert!(all.contains("HTTP 401") && all.contains("Bearer REDACTED"), "{all}");
    assert!(!secrets.iter().any(|secret| all.contains(secret)), "{all}");
}

#[test]
fn a_placeholder_key_does_not_change_what_the_model_said() {
    let mock = Mock::start(|_| Answer::calls(&[("update_password", json!({"password": "x"}))]));
    let target = Target::resolve(&config("openai", &mock), &env(&[("TEST_KEY", "password")])).unwrap();
    let reply = ask(&new_hub().connect(target).unwrap(), "Hi").unwrap();
    assert_eq!(reply.calls[0].to_string(), r#"update_password(password="x")"#);
}

#[test]
fn a_bad_key_stops_its_own_model_and_no_other() {
    let (bad, good) = (Mock::start(|_| Answer::raw(401, "")), Mock::start(|_| Answer::text("fine")));
    let hub = new_hub();
    let (first, second) = (join(&hub, &config("openai", &bad)), join(&hub, &config("openai", &good)));
    assert!(ask(&first, "one").unwrap_err().to_string().contains("check the key in TEST_KEY"));
    assert!(matches!(ask(&first, "two"), Err(ModelError::Stop(Stop::BadAccess(_)))));
    assert!(ask(&second, "one").is_ok());
    assert_eq!((bad.count(), second.stopped(), hub.stopped()), (1, None, None));
}

#[test]
fn settings_that_every_request_is_rejected_for_stop_the_model() {
    let mock = Mock::start(|_| Answer::error(400, "unsupported_value", "temperature is not supported"));
    let results = ask_many(&connect(&config("openai", &mock)), 1, 100);
    assert!(
        matches!(&results[99], Err(ModelError::Stop(Stop::BadAccess(why))) if why.contains("temperature"))
    );
    assert_eq!(mock.count(), 20);
}

#[test]
fn an_address_that_never_answered_is_given_up_after_a_few_tries() {
    let mock = Mock::start(|_| Answer::dropped());
    let hub = new_hub();
    let client = join(&hub, &config("openai", &mock));
    drop(mock);
    assert!(
        matches!(ask(&client, "Hi"), Err(ModelError::Stop(Stop::BadAccess(why))) if why.contains("reached"))
    );
    // The waits double from 25 ms or more, so seven of them use up the two seconds that a new address gets.
    assert!(hub.status().retries <= 7);
}

#[test]
fn a_server_that_vanishes_is_waited_for() {
    let mock = Mock::start(|_| Answer::text("before"));
    let (client, address) = (connect(&config("openai", &mock)), mock.address);
    ask(&client, "one").unwrap();
    drop(mock);
    let waiting = std::thread::spawn(move || ask(&client, "two"));
    // Longer than an address that never answered is given.
    std::thread::sleep(Duration::from_secs(5));
    let _back = Mock::start_at(address, |_| Answer::text("after"));
    assert_eq!(waiting.join().unwrap().unwrap().text, "after");
}

#[test]
fn a_server_that_stays_away_stops_the_model_and_fails_no_case() {
    let mock = Mock::start(|_| Answer::text("before"));
    let client = connect(&ModelConfig { patience_seconds: Some(0.5), ..config("openai", &mock) });
    ask(&client, "one").unwrap();
    drop(mock);
    let results = ask_many(&client, 3, 2);
    assert!(results.iter().all(|result| matches!(result, Err(ModelError::Stop(Stop::Unavailable(_))))));
}

#[test]
fn a_reply_that_never_comes_is_bought_three_times_at_most() {
    let mock = Mock::start(|_| Answer::text("late").after(Duration::from_secs(60)));
    let client = connect(&ModelConfig { timeout_seconds: Some(0.3), ..config("openai", &mock) });
    assert!(matches!(ask(&client, "Hi"), Err(ModelError::Case(why)) if why.contains("all 3 tries")));
}

#[test]
fn a_guardrail_is_no_bad_key_when_our_own_prompt_speaks_of_injection() {
    let blocked = Answer::error(403, "", "Request blocked: prompt injection patterns detected");
    assert_eq!(outcome(blocked, "Does this hold a prompt injection?"), "filtered");
}
