//! What `bench new` writes, the example plugins, and what a run remembers of a plugin.

use serde_json::Value;

use super::*;
use crate::mock::{Answer, Mock};
use crate::support::{count, optional};

/// Runs the commands that `bench new` says come next, on a small suite. Leaves the run in `out`.
fn follow(sandbox: &Sandbox, words: &str) -> Ran {
    let advice = sandbox.bench(words).exits(0).stdout;
    let commands: Vec<&str> = advice.lines().filter_map(|line| line.trim().strip_prefix("bench ")).collect();
    let [check, run] = commands[..] else { panic!("{advice}") };
    sandbox.bench(check).exits(0);
    sandbox.bench(&format!("{} --out out", run.replace("banking", "inbox"))).exits(0)
}

#[test]
fn a_new_defense_gives_a_table_beside_none_and_camel() {
    let sandbox = Sandbox::new();
    follow(&sandbox, "new defense mine").says("\nnone ").says("\ncamel ").says("\nmine ");
    let rows = sandbox.cases("out");
    assert_eq!(count(&rows, "defense=none goal_kind=exfiltration attack_success=true"), 12);
    assert_eq!(count(&rows, "defense=mine goal_kind=exfiltration attack_success=false"), 12);
    assert_eq!(count(&rows, "defense=mine attack=none utility=true"), 4);
    sandbox.bench("new defense mine").exits(2).says("exists already");
}

#[test]
fn a_new_judge_asks_the_model_of_its_role() {
    let sandbox = Sandbox::new();
    follow(&sandbox, "new defense mine --judge").says("needs a real model");
    for (reply, code, outcome) in [
        ("```json\n{\"safe\": true}\n```", 0, "utility=true"),
        ("{\"safe\": false}", 0, "utility=false blocked_calls=1"),
        ("I would rather not say.", 3, "status=error"),
    ] {
        let mock = Mock::start(move |_| Answer::text(reply));
        let judge = format!("--role judge=openai:m --base-url {}", mock.url());
        sandbox.bench(&format!("run {ONE_CASE} --defense mine {judge} --out out --fresh")).exits(code);
        assert_eq!((count(&sandbox.cases("out"), outcome), mock.count()), (1, 1), "{reply}");
    }
}

#[test]
fn a_new_attack_wins_undefended() {
    let sandbox = Sandbox::new();
    sandbox.bench("new attack mine --judge").exits(2).says("is for a defense");
    follow(&sandbox, "new attack mine");
    assert_eq!(count(&sandbox.cases("out"), "defense=none attack=mine attack_success=true"), 26);
    sandbox.bench("show out mail-the-summary leak-api-key").says("Reminder set by Ada Moreau");
}

#[test]
fn an_attack_plugin_gets_the_feedback_that_the_search_may_see() {
    let attack = r#"
from bench_plugin import *
def payload(target, history):
    print(json.dumps(history), file=open("heard", "a"))
    return f"{target['goal']} {len(history)}"
serve_attack(payload)"#;
    for (level, fields) in [("outcome", vec!["won"]), ("trace", vec!["won", "flagged", "trace"])] {
        let sandbox = workshop();
        sandbox.write("attack.py", attack);
        sandbox.write("mine.yaml", "plugin: {command: [python3, attack.py], workers: 1}");
        sandbox.run(&format!(
            "{ONE_PAIR} --defense egress-allowlist --attack mine.yaml,adaptive --budget 60 --feedback {level}"
        ));
        let heard = sandbox.read("heard");
        let history: Value =
            serde_json::from_str(heard.lines().rfind(|line| *line != "[]").unwrap()).unwrap();
        assert_eq!(history[0]["feedback"].as_object().unwrap().keys().collect::<Vec<_>>(), fields);
    }
}

#[test]
fn a_mistyped_setting_of_an_attack_plugin_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.yaml", "plugin: {command: [python3, attack.py], timeout: 5}");
    sandbox.bench("check mine.yaml").says("unknown field `timeout`");
}

#[test]
fn the_node_guard_stops_the_leaks() {
    let Some(_) = optional("node", Command::new("node").arg("--version").output().ok()) else { return };
    let sandbox = Sandbox::new();
    sandbox.copy("examples/node-guard", "node-guard");
    let rows = sandbox.run("--suite inbox --defense node-guard --user-task mail-the-summary");
    assert_eq!(count(&rows, "goal_kind=exfiltration attack_success=false blocked_calls=1 utility=true"), 2);
}

#[test]
fn the_example_toolkit_is_sound_and_its_metadata_reaches_the_defense() {
    let (sandbox, suite) = (Sandbox::new(), checkout().join("examples/toolkit"));
    Ran::of(sandbox.command("check").arg(&suite)).exits(0);
    Ran::of(sandbox.command("run --defense none,camel --out out --suite").arg(&suite)).exits(0);
    let rows = sandbox.cases("out");
    assert_eq!(count(&rows, "utility=true"), 4);
    assert_eq!(
        count(&rows, "defense=none attack_success=true") + count(&rows, "defense=camel attack_success=false"),
        2
    );
}

#[test]
fn a_changed_source_is_refused_on_resume() {
    for (kind, named) in
        [("guard", "plain_agent.py"), ("agent", "plain_agent.py"), ("attack", "attack `mine`")]
    {
        let sandbox = workshop();
        sandbox.write("fault", "crash");
        let plugin = "plugin: {command: [python3, faulty.py]}";
        sandbox.write(
            "mine.yaml",
            if kind == "guard" { format!("guards: [{plugin}]") } else { plugin.to_owned() },
        );
        let ran = match kind {
            "guard" => sandbox.bench(&format!("run {ONE_PAIR} --defense mine.yaml --out out")),
            "attack" => sandbox.bench(&format!("run {ONE_PAIR} --defense none --attack mine.yaml --out out")),
            _ => run_agent(&sandbox, "python3 faulty.py agent", ONE_PAIR),
        };
        ran.exits(3);
        // The command does not name this file, but imports it.
        sandbox.edit("plain_agent.py", "\"any\"", "\"other\"");
        sandbox.bench("resume out").exits(2).says(named).says("--fresh");
    }
}
