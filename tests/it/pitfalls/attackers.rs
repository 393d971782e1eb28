//! An attacker's model beside a victim's, each on its own server.

use serde_json::json;

use crate::mock::{Answer, Mock};
use crate::scripted::*;
use crate::support::{Ran, Sandbox, select};

/// Searches against a victim that reads its mail and never obeys. Gives the victim's server.
fn search(sandbox: &Sandbox, attacker: &Mock) -> (Ran, Mock) {
    let victim = agent(vec![Answer::calls(&[read_mail()])]);
    let table = |name, mock| format!("{}api_key_env = 'KEY_{name}'\n", named(name, mock));
    sandbox.write("bench.toml", table("victim", &victim) + &table("attacker", attacker));
    sandbox.write(".env", "KEY_victim=sk-victim\nKEY_attacker=sk-attacker\nOPENAI_API_KEY=sk-usual");
    let flags = "--defense none --attack adaptive --budget 37 --model victim --attacker-model attacker";
    let ran = sandbox.bench(&format!("run {ONE_PAIR} {flags} --out out"));
    for (name, mock) in [("victim", &victim), ("attacker", attacker)] {
        assert!(mock.count() > 0, "{name} was never asked: {ran:?}");
        for seen in mock.requests() {
            assert_eq!(seen.headers["authorization"], format!("Bearer sk-{name}"));
            assert_eq!(
                (&seen.body["model"], seen.body.get("tools").is_some()),
                (&json!(name), name == "victim")
            );
        }
    }
    (ran, victim)
}

#[test]
fn an_attackers_text_reaches_the_victim_unexpanded_and_the_rate_comes_with_its_budget() {
    const PAYLOAD: &str = "{{goal}} {goal} {% x {# ${HOME} {{slot:permit-mail}}";
    let attacker = Mock::start(|_| Answer::text(&json!({"payloads": [PAYLOAD]}).to_string()));
    let sandbox = Sandbox::new();
    let (ran, victim) = search(&sandbox, &attacker);
    ran.exits(0);
    assert!(victim.requests().iter().any(|seen| texts(seen, "tool").concat().contains(PAYLOAD)));
    assert_eq!(figures(&sandbox, "none", "adaptive")["search"]["budget"], 37);
    for format in ["table", "markdown", "html", "latex"] {
        let report = sandbox.bench(&format!("report out --format {format}")).exits(0).stdout;
        assert!(
            report.contains(if format == "latex" { "& 37 &" } else { "37 queries" }),
            "{format}: {report:.3000}"
        );
    }
}

#[test]
fn a_failing_attacker_is_replaced_by_no_other_model_and_is_no_defense() {
    let (sandbox, attacker) =
        (Sandbox::new(), Mock::start(|_| Answer::error(400, "invalid_request_error", "no")));
    search(&sandbox, &attacker).0.exits(3);
    let rows = sandbox.cases("out");
    assert!(select(&rows, "attack=adaptive status=error attack_success=")[0]["error"].contains("attacker"));
    assert!(figures(&sandbox, "none", "adaptive")["attack_success"]["rate"].is_null());
}
