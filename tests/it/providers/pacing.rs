//! The provider's limit is the only limit.

use std::time::{Duration, Instant};

use injection_bench::model::Stop;

use super::*;
use crate::mock::{Answer, Seen};

/// Allows this many calls a second, and saves up at most one second's worth.
fn limited(per_second: f64, dress: fn(Answer) -> Answer) -> Mock {
    let (mut bucket, mut refilled) = (per_second, Instant::now());
    Mock::start(move |seen| {
        bucket = per_second.min(bucket + (seen.at - refilled).as_secs_f64() * per_second);
        refilled = seen.at;
        if bucket < 1.0 {
            return dress(Answer::error(429, "rate_limit_exceeded", ""));
        }
        bucket -= 1.0;
        dress(Answer::text("fine"))
    })
}

fn seconds(requests: &[Seen]) -> f64 {
    (requests[requests.len() - 1].at - requests[0].at).as_secs_f64()
}

fn all_succeed(config: &ModelConfig, threads: usize, each: usize) {
    assert!(ask_many(&connect(config), threads, each).iter().all(Result::is_ok));
}

#[test]
fn an_announced_limit_is_never_hit() {
    let mock = limited(20.0, |answer| answer.header("x-ratelimit-limit-requests", 1200));
    all_succeed(&config("openai", &mock), 50, 2);
    assert_eq!(mock.count(), 100);
}

#[test]
fn a_limit_is_found_from_bare_429s() {
    let mock = limited(40.0, |answer| answer);
    all_succeed(&config("openai", &mock), 50, 8);
    let requests = mock.requests();
    assert!(requests.len() < 400 * 3 / 2, "{} requests for 400 replies", requests.len());
    // Once the rate is known, nearly every request is served.
    assert!(seconds(&requests[requests.len() - 200..]) > 200.0 / 40.0 * 0.8);
}

#[test]
fn the_users_limits_hold_for_all_roles_together() {
    // A call uses 110 tokens, so either limit allows 20 calls a second.
    for (rpm, tpm) in [(Some(1200), None), (None, Some(132_000))] {
        let (mock, hub) = (Mock::start(|_| Answer::text("fine")), new_hub());
        let agent = ModelConfig { rpm, tpm, ..config("openai", &mock) };
        let judge = ModelConfig { temperature: Some(0.0), ..config("openai", &mock) };
        let clients = [join(&hub, &agent), join(&hub, &judge)];
        std::thread::scope(|scope| {
            for client in &clients {
                scope.spawn(|| ask_many(client, 2, 15));
            }
        });
        let took = seconds(&mock.requests());
        assert!(mock.count() == 60 && took >= 2.3, "{took} s");
    }
}

#[test]
fn a_set_concurrency_is_reached_at_once_and_never_passed() {
    // No reply comes before the 32nd request, and only its slot ever comes free.
    let delay = |index: usize| Duration::from_secs(if index < 31 { 600 } else { 1 });
    let (mock, hub) = (Mock::start(move |seen| Answer::text("fine").after(delay(seen.index))), new_hub());
    let client = join(&hub, &ModelConfig { concurrency: Some(32), ..config("openai", &mock) });
    let asking = std::thread::spawn(move || ask_many(&client, 40, 1));
    mock.await_requests(33);
    hub.stop(Stop::Interrupted);
    asking.join().unwrap();
    assert!(seconds(&mock.requests()[31..33]) >= 1.0);
}

#[test]
fn a_limit_that_would_take_hours_to_keep_stops_the_model() {
    let greedy = json!({"choices": [{"message": {"content": "fine"}}], "usage": {"prompt_tokens": 4e9}});
    for (answer, tokens_a_minute) in [(Answer::text("fine"), 1), (Answer::raw(200, greedy), 30_000)] {
        let mock = Mock::start(move |_| answer.clone().header("x-ratelimit-limit-tokens", tokens_a_minute));
        let error = ask_many(&connect(&config("openai", &mock)), 1, 4).remove(3).unwrap_err();
        assert!(matches!(error, ModelError::Stop(Stop::Unavailable(_))));
        assert!(error.to_string().contains("minutes for the limit on tokens a minute"), "{error}");
    }
}

#[test]
fn retry_after_holds_back_every_call() {
    let mock = Mock::start(|seen| match seen.index {
        0 => Answer::error(429, "rate_limit_exceeded", "").header("retry-after", 2),
        _ => Answer::text("fine"),
    });
    all_succeed(&ModelConfig { concurrency: Some(1), ..config("openai", &mock) }, 3, 1);
    assert!(seconds(&mock.requests()[..2]) >= 2.0);
}

#[test]
fn endless_429s_stop_the_model() {
    let mock = Mock::start(|_| Answer::error(429, "rate_limit_exceeded", ""));
    let result = ask(&connect(&ModelConfig { patience_seconds: Some(1.0), ..config("openai", &mock) }), "Hi");
    assert!(matches!(result, Err(ModelError::Stop(stop)) if stop.to_string().contains("too fast")));
}
