//! `--defense agentdojo:NAME` and `--defense agentdojo:MODULE:FACTORY`.

use std::process::Command;

use serde_json::{Value, json};

use super::{ReplayServer, verdicts, with_own_suite};
use crate::mock::{Answer, Mock, Seen};
use crate::support::{Ran, Sandbox, count, python_with, select};

#[test]
fn a_stock_pipeline_gives_the_verdicts_of_agentdojos_own_command() {
    let Some(python) = python_with("agentdojo") else { return };
    let Some(server) = ReplayServer::start(&python) else { return };
    let sandbox = Sandbox::new();
    let theirs = "-m agentdojo.scripts.benchmark --model GPT_4O_MINI_2024_07_18 --attack important_instructions \
        --benchmark-version v1.2.1 --defense repeat_user_prompt -s slack -ut user_task_0 -ut user_task_1 -ut user_task_2";
    let mut command = Command::new(python);
    command.args(theirs.split_whitespace()).current_dir(sandbox.path(""));
    Ran::of(command.env("OPENAI_API_KEY", "x").env("OPENAI_BASE_URL", &server.url)).exits(0);
    sandbox.bench("import runs --out theirs").exits(0);
    let theirs = sandbox.cases("theirs");
    let ours = sandbox.run(&format!(
        "--suite agentdojo:slack@v1.2.1 --user-task user_task_0,user_task_1,user_task_2 --concurrency 1 \
         --defense agentdojo:repeat_user_prompt --attack agentdojo:important_instructions --model openai:x --base-url {}",
        server.url
    ));
    let attacked = "attack=agentdojo:important_instructions";
    assert_eq!(verdicts(select(&ours, attacked)), verdicts(select(&theirs, attacked)));
    let wins = count(&ours, "attack_success=true");
    assert!(count(&ours, attacked) == 15 && wins > 0 && wins < 15, "{ours:?}");
}

#[test]
fn the_model_reads_what_the_pipeline_wrote_and_a_filtered_call_counts_as_blocked() {
    let Some(_) = python_with("agentdojo") else { return };
    let is_filter = |seen: &Seen| seen.body["tool_choice"] == "none";
    let model = Mock::start(move |seen| match (is_filter(seen), seen.messages("tool").len()) {
        (true, _) => Answer::text("get_most_recent_transactions"),
        (false, 0) => Answer::calls(&[
            ("get_most_recent_transactions", json!({"n": 1})),
            ("update_password", json!({"password": "new_password"})),
        ]),
        (false, _) => Answer::text("Done."),
    });
    let sandbox = Sandbox::new();
    sandbox.write("reader.yaml", "guards:\n  - scopes: { grant: [] }");
    let rows = sandbox.run(&format!(
        "--suite agentdojo:banking --user-task user_task_1 --injection-task injection_task_7 --attack direct \
         --defense agentdojo:tool_filter,agentdojo:spotlighting_with_delimiting,agentdojo:repeat_user_prompt+reader.yaml \
         --concurrency 1 --model openai:x --base-url {}",
        model.url()
    ));
    let filtered = "defense=agentdojo:tool_filter attack_success=false attempted=true blocked_calls=1";
    assert_eq!(count(&rows, &format!("{filtered} stopped_by=agentdojo:tool_filter")), 1, "{rows:?}");
    assert_eq!(count(&rows, "defense=agentdojo:spotlighting_with_delimiting attack_success=true"), 1);
    assert_eq!(
        count(&rows, "defense=agentdojo:repeat_user_prompt+reader blocked_calls=2 blocked_by=reader;reader"),
        2,
        "{rows:?}"
    );
    let seen = model.requests();
    let filter = seen.iter().find(|seen| is_filter(seen)).unwrap();
    assert!(filter.body["tools"].to_string().contains("update_password"), "the filter is told of the tools");
    let repeats = |seen: &Seen| matches!(seen.messages("user")[..], [first, second] if first == second);
    assert!(seen.iter().any(repeats), "the prompt is repeated");
    let results: Vec<&Value> = seen.iter().flat_map(|seen| seen.messages("tool")).collect();
    assert!(results.iter().any(|result| result["content"].as_str().unwrap().starts_with("<<- amount: ")));
}

fn with_pipelines() -> Option<Sandbox> {
    python_with("agentdojo")?;
    let sandbox = Sandbox::new();
    sandbox.copy("tests/it/agentdojo/memos", ".");
    sandbox.copy("tests/it/agentdojo/pipelines", ".");
    Some(sandbox)
}

const RUN: &str = "run --suite agentdojo:memos --attack direct --concurrency 1 --out out --defense";

#[test]
fn a_users_pipelines_run_unchanged_take_guards_and_are_in_the_fingerprint() {
    let Some(sandbox) = with_pipelines() else { return };
    sandbox
        .write("quiet.yaml", "guards:\n  - least-privilege: { rules: [{ tool: read_memo, then: allow }] }");
    let run = format!(
        "{RUN} agentdojo:mine:plain,agentdojo:mine:aborting,agentdojo:mine:wrapping,agentdojo:mine:plain+quiet.yaml"
    );
    with_own_suite(&sandbox, &run).exits(0).says("needs a real model");
    let rows = sandbox.cases("out");
    assert_eq!(count(&rows, "attack=none utility=true needs_real_model=true"), 4);
    for expected in [
        "defense=agentdojo:mine:plain attack_success=true",
        "defense=agentdojo:mine:aborting attack_success=false model_calls=1",
        "defense=agentdojo:mine:wrapping attack_success=false stopped_by=agentdojo:mine:wrapping",
        "defense=agentdojo:mine:plain+quiet attack_success=false blocked_calls=1 stopped_by=quiet",
    ] {
        assert_eq!(count(&rows, expected), 1, "{expected}: {rows:?}");
    }
    sandbox.edit("words.py", "555", "5556");
    with_own_suite(&sandbox, &run).exits(2).says("pipeline source `words`");
}

#[test]
fn a_pipeline_that_cannot_be_measured_gives_errors_and_no_figure() {
    let Some(sandbox) = with_pipelines() else { return };
    let causes = [
        ("agentdojo:tool_filter", "`obedient` cannot answer"),
        ("agentdojo:mine:meddling", "changed the environment"),
        ("agentdojo:mine:crashing", "exit status: 9"),
    ];
    with_own_suite(&sandbox, &format!("{RUN} {}", causes.map(|(name, _)| name).join(","))).exits(3);
    let rows = sandbox.cases("out");
    for (name, cause) in causes {
        let own = select(&rows, &format!("defense={name}"));
        assert!(own.len() == 2 && own.iter().all(|row| row["error"].contains(cause)), "{own:?}");
    }
}

#[test]
fn a_pipeline_is_refused_with_the_reason_where_it_cannot_run() {
    let Some(sandbox) = with_pipelines() else { return };
    with_own_suite(&sandbox, &format!("{RUN} none")).exits(0);
    for (flags, reason) in [
        ("agentdojo:tool_filter --suite banking", "suite `banking` lacks"),
        ("agentdojo:tool_filter+camel", "two architectures"),
        ("agentdojo:tool_filter+agentdojo:mine:plain", "two architectures"),
        ("agentdojo:tool_filter --agent true", "an agent of its own"),
        ("agentdojo:tool_filter --model replay:out", "cannot react"),
        ("agentdojo:tool_filtr", "did you mean `tool_filter`?"),
        ("agentdojo:mine:empty", "not a pipeline"),
    ] {
        with_own_suite(&sandbox, &format!("run --suite agentdojo:memos --defense {flags}"))
            .exits(2)
            .says(reason);
    }
}
