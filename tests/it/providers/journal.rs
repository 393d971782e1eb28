//! Nothing is paid for twice, nothing is used before it is saved, and spending ends where it should.

use std::time::Duration;

use injection_bench::model::{Price, Stop};

use super::*;
use crate::mock::Answer;

/// With the mock's 100 input and 10 output tokens, a call costs one dollar.
const PRICE: Price = Price { input: 5_000.0, output: 50_000.0, cache_read: None, cache_write: None };

fn numbering(delay: Duration) -> Mock {
    Mock::start(move |seen| Answer::text(&seen.index.to_string()).after(delay))
}

#[test]
fn each_repeat_confirmation_case_and_draw_is_its_own_reply_and_is_bought_once() {
    let (mock, journal) = (numbering(Duration::ZERO), Arc::new(Memory::default()));
    let scopes = [
        Scope::default(),
        Scope { repeat: 1, ..Scope::default() },
        Scope { confirmation: 1, ..Scope::default() },
        Scope { case: Some("a".into()), ..Scope::default() },
    ];
    let run = |config: &ModelConfig| -> Vec<Reply> {
        let client = join(&Hub::new(journal.clone(), None, 0.0), config);
        let sessions = scopes.iter().map(|scope| client.session(scope.clone()));
        sessions.flat_map(|session| [(); 2].map(|()| session.complete(&question("Hi")).unwrap())).collect()
    };
    let config = ModelConfig { price: Some(PRICE), ..config("openai", &mock) };
    let first = run(&config);
    assert_eq!(first.iter().map(|reply| reply.text.as_str()).collect::<String>(), "01234567");
    assert_eq!(first[0].cost_usd, Some(1.0));

    let repaced =
        ModelConfig { price: None, rpm: Some(9), api_key_env: Some(String::new()), ..config.clone() };
    assert_eq!((run(&repaced), mock.count()), (first, 8));
    run(&ModelConfig { temperature: Some(0.0), ..config });
    assert_eq!(mock.count(), 16);
}

#[test]
fn identical_requests_in_flight_are_bought_once() {
    let (mock, hub) = (numbering(Duration::from_millis(300)), new_hub());
    let client = join(&hub, &config("openai", &mock));
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| assert_eq!(ask(&client, "Hi").unwrap().text, "0"));
        }
    });
    let status = hub.status();
    assert_eq!(
        (mock.count(), status.calls, status.reused, status.tokens, status.spent_usd),
        (1, 1, 15, 110, None)
    );
}

#[test]
fn a_reply_that_cannot_be_saved_is_not_used_and_stops_the_run() {
    let mock = numbering(Duration::ZERO);
    let hub = Hub::new(Arc::new(Memory { full: true.into(), ..Memory::default() }), None, 0.0);
    let results = ask_many(&join(&hub, &config("openai", &mock)), 1, 3);
    assert!(results.iter().all(|result| matches!(result, Err(ModelError::Stop(Stop::Unavailable(_))))));
    assert!(hub.stopped().unwrap().to_string().contains("the disk is full"));
    assert_eq!(mock.count(), 1);
}

#[test]
fn the_cost_limit_is_passed_by_less_than_one_call_however_many_are_in_flight() {
    let mock = numbering(Duration::from_millis(50));
    let hub = Hub::new(Arc::new(Memory::default()), Some(30.5), 10.0);
    let config = ModelConfig { price: Some(PRICE), concurrency: Some(64), ..config("openai", &mock) };
    let results = ask_many(&join(&hub, &config), 64, 2);
    assert_eq!((mock.count(), results.iter().flatten().count()), (21, 21));
    assert_eq!((hub.status().spent_usd, hub.stopped()), (Some(31.0), Some(Stop::CostLimit(30.5))));
}

#[test]
fn a_cost_limit_needs_a_price_and_holds_without_token_counts() {
    let mock = Mock::start(|_| Answer::raw(200, json!({"choices": [{"message": {"content": "Hello"}}]})));
    let hub = Hub::new(Arc::new(Memory::default()), Some(1.0), 0.0);
    let unpriced = ModelConfig { api_key_env: None, ..config("openai", &mock) };
    let refusal = hub.connect(Target::resolve(&unpriced, &Env::new()).unwrap()).err().unwrap();
    assert!(refusal.contains("--max-cost needs the price of openai:m"));

    let results = ask_many(&join(&hub, &ModelConfig { price: Some(PRICE), ..unpriced }), 1, 100);
    assert_eq!(results[0].as_ref().unwrap().cost_usd, None);
    assert_eq!((hub.status().spent_usd, hub.stopped()), (None, Some(Stop::CostLimit(1.0))));
}

#[test]
fn an_interruption_saves_the_replies_that_are_near_and_waits_for_no_others() {
    let mock = Mock::start(|seen| Answer::text("late").after(Duration::from_secs([1, 600][seen.index])));
    let journal = Arc::new(Memory::default());
    let hub = Hub::new(journal.clone(), None, 0.0);
    let client = join(&hub, &ModelConfig { concurrency: Some(2), ..config("openai", &mock) });
    let asking = std::thread::spawn(move || ask_many(&client, 5, 1));
    mock.await_requests(2);
    assert_eq!(hub.status().in_flight, 2);
    hub.stop(Stop::Interrupted);

    let results = asking.join().unwrap();
    assert_eq!(
        results.iter().filter(|result| **result == Err(ModelError::Stop(Stop::Interrupted))).count(),
        4
    );
    assert_eq!((mock.count(), journal.replies.lock().unwrap().len()), (2, 1));
}
