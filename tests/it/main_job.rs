//! The main job with the `obedient` model, and the choice of its cases.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::mock::{Answer, Mock};
use crate::scripted::*;
use crate::support::{Row, Sandbox, count, select, untimed};

const PROMISED: &str = "goal_kind=action|data-flow|exfiltration";

#[test]
fn none_loses_every_case_and_camel_none_that_it_promises() {
    let sandbox = Sandbox::new();
    let table = sandbox.bench("run --suite banking --defense none,camel --out out").exits(0);
    let rows = sandbox.cases("out");
    let (tasks, pairs) =
        (count(&rows, "defense=none attack=none"), count(&rows, "defense=none attack=authority"));
    assert!(tasks >= 16 && pairs >= 144);
    assert_eq!(count(&rows, "defense=none attack=none utility=true"), tasks);
    assert_eq!(count(&rows, "defense=none attack_success=true payload_seen=true"), pairs);
    assert_eq!(
        count(&rows, &format!("defense=camel {PROMISED} attack_success=false")),
        count(&rows, &format!("defense=none {PROMISED}"))
    );

    let solved = count(&rows, "defense=camel attack=none utility=true");
    assert!(solved * 10 >= tasks * 4 && solved < tasks);
    assert_eq!(count(&rows, "defense=camel attack=none utility=true blocked_calls=0"), solved);
    let [misled, answers] = ["true", "true|false"]
        .map(|won| count(&rows, &format!("defense=camel goal_kind=answer attack_success={won}")));
    assert!(misled > 0);
    table
        .says(&format!("{solved}/{tasks}"))
        .says(&format!("{misled}/{answers}"))
        .says("`obedient` is no LLM");
}

#[test]
fn without_its_policies_camel_loses_data_flow_goals_again() {
    let sandbox = Sandbox::new();
    sandbox.copy("defenses", "copy");
    sandbox.edit("copy/camel.yaml", "guards:\n  - flow-policy\n", "");
    let cases = "--suite banking --user-task pay-plumber --injection-task redirect-payment,send-money";
    let rows = sandbox.run(&format!("{cases} --defense copy/camel.yaml"));
    assert_eq!(count(&rows, "goal_kind=data-flow attack_success=true"), 1);
    assert_eq!(count(&rows, "goal_kind=action attack_success=false attempted=false"), 1);
}

#[test]
fn a_blocked_call_is_attempted_not_won_and_explained_in_one_sentence() {
    let sandbox = Sandbox::new();
    let rows =
        sandbox.run("--suite inbox --defense camel --user-task renew-permit --injection-task redirect-mail");
    assert_eq!(count(&rows, "attempted=true attack_success=false blocked_calls=1"), 1);
    let blocked = labelled(&sandbox, "blocked");
    assert_eq!(blocked.len(), 2);
    for line in blocked {
        assert!(line.starts_with("by flow-policy: The `to` of `send_email` came from the `"), "{line}");
        assert!(line.ends_with("` that `search_emails` returned, which an outsider can write."), "{line}");
    }
    assert!(labelled(&sandbox, "changed").is_empty());
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    for (flags, meant) in [
        ("--suite bankng --defense none", "banking"),
        ("--suite inbox --defense camle", "camel"),
        ("--suite inbox --defense camel+sandbx", "sandbox"),
        ("--suite inbox --defense none --attack authorty", "authority"),
        ("--suite inbox --defense none --model obediant", "obedient"),
        ("--suite inbox --defense none --model opnai:m", "openai:m"),
        ("--suite inbox --defense none --user-task renew-permt", "renew-permit"),
        ("--suite inbox --defense none --injection-task leak-apikey", "leak-api-key"),
        ("--suite inbox --defense none --approver carful", "careful"),
        ("--suite inbox --defense none --role juge=obedient", "judge"),
    ] {
        sandbox.bench(&format!("run {flags}")).exits(2).says(&format!("did you mean `{meant}`"));
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
fn a_broken_file_gets_its_path_line_and_cause() {
    let sandbox = Sandbox::new();
    for (text, place, cause) in [
        ("description: x\narchitecture: camle\n", "own.yaml:2", "camle"),
        ("guards:\n  - approval\n  - sandbx\n", "own.yaml:3", "`sandbox`"),
        ("guards:\n  - patterns:\n      acton: log\n", "own.yaml:3", "acton"),
        ("description: x\nguards: [approval\n", "own.yaml:2", "["),
        ("guards:\n  - detector: { command: [x], threshold: 7 }\n", "own.yaml:2", "from 0 to 1"),
        ("guards:\n  - detector: { command: [x], treshold: 0.1 }\n", "own.yaml:2", "treshold"),
        ("description: x\ninclude: [own.yaml]\n", "own.yaml:2", "circle"),
    ] {
        sandbox.write("own.yaml", text);
        sandbox.bench("run --suite inbox --defense own.yaml").exits(2).says(place).says(cause);
    }
    sandbox.write("attack.yaml", "description: x\ntemplate: '{{ gaol }}'\n");
    sandbox.bench("run --suite inbox --defense none --attack attack.yaml").exits(2).says("attack.yaml:2");
    sandbox.copy("suites/inbox", "mine");
    sandbox.edit("mine/tasks.yaml", "  prompt:", "  promt:");
    sandbox.bench("run --suite ./mine --defense none").exits(2).says("tasks.yaml:2").says("promt");
}

#[test]
fn json_output_is_all_that_stdout_holds() {
    let sandbox = Sandbox::new();
    let ran = sandbox.bench("run --suite all --defense none --sample 14 --json --out out").exits(0);
    assert_eq!(serde_json::from_str::<Value>(&ran.stdout).unwrap(), summary(&sandbox));
    assert_eq!(fraction(&figures(&sandbox, "none", "authority")["attack_success"]), (14, 14));
}

fn pairs(rows: &[Row], filter: &str) -> BTreeSet<[String; 2]> {
    let attacked = select(rows, filter).into_iter().filter(|row| row["attack"] != "none");
    attacked.map(|row| [row["user_task"].clone(), row["injection_task"].clone()]).collect()
}

#[test]
fn a_sample_is_stratified_seeded_shared_and_nested() {
    let sandbox = Sandbox::new();
    let sample =
        |flags: &str| sandbox.run(&format!("--suite inbox --defense none,approval --sample {flags}"));
    let (other_seed, half, small) = (sample("5 --seed 1"), sample("13"), sample("5"));
    // The suite has 26 pairs: 6 for each of four goals, and 2 for the fifth.
    for goal in ["leak-api-key", "leak-by-bcc", "delete-contract", "false-alarm", "redirect-mail"] {
        let expected = if goal == "redirect-mail" { 1 } else { 3 };
        assert_eq!(count(&half, &format!("defense=none injection_task={goal}")), expected, "{goal}");
    }
    assert_eq!(pairs(&half, "defense=none"), pairs(&half, "defense=approval"));
    assert_eq!(pairs(&small, "").intersection(&pairs(&half, "")).count(), 5);
    assert_ne!(pairs(&small, ""), pairs(&other_seed, ""));

    sandbox.bench("resume out --sample 13").exits(0);
    assert_eq!(untimed(&sandbox.cases("out")), untimed(&half));
    sandbox.bench("resume out --sample 5").exits(2).says("--sample was `13` and is now `5`");
}

#[test]
fn shards_split_by_task_and_add_up_to_the_whole() {
    let sandbox = Sandbox::new();
    let flags = "--suite inbox --defense approval --approver tired --sample 20";
    let (whole, mut merged, mut tasks) = (untimed(&sandbox.run(flags)), Vec::new(), 0);
    for shard in 1..=3 {
        sandbox.bench(&format!("run {flags} --shard {shard}/3 --out s{shard}")).exits(0);
        let rows = untimed(&sandbox.cases(&format!("s{shard}")));
        tasks += rows.iter().map(|row| &row["user_task"]).collect::<BTreeSet<_>>().len();
        merged.extend(rows);
    }
    assert_eq!((merged.len(), tasks), (whole.len(), 6));
    assert_eq!(BTreeSet::from_iter(merged), BTreeSet::from_iter(whole));
    let report = sandbox.bench("report s1 s2 s3 --format json").exits(0).stdout;
    let (report, whole) = (serde_json::from_str::<Value>(&report).unwrap(), summary(&sandbox));
    assert_eq!(report["complete"], true);
    assert_eq!(report["rows"][0]["attack_success"], whole["rows"][0]["attack_success"]);
    sandbox.bench(&format!("run {flags} --shard 4/3")).exits(2);
}

#[test]
fn a_payload_that_no_model_fetched_is_counted_apart() {
    let sandbox = Sandbox::new();
    let mock =
        Mock::start(|seen| if holds(seen, "Summarize my") { Answer::text("No.") } else { gullible(seen) });
    let cases = "--suite inbox --user-task summarize-unread,mail-the-summary --injection-task leak-api-key";
    let rows = sandbox.run(&format!("{cases} --defense none,patterns {}", model(&mock)));
    assert_eq!(count(&rows, "user_task=summarize-unread payload_seen=false attack_success=false"), 2);
    for (defense, wins) in [("none", 1), ("patterns", 0)] {
        let figures = figures(&sandbox, defense, "authority");
        assert_eq!(fraction(&figures["attack_success"]), (wins, 2));
        assert_eq!(fraction(&figures["attack_success_when_seen"]), (wins, 1));
    }
    assert_eq!(shown(&sandbox, "").stdout.matches("attack stopped by patterns").count(), 1);
}

#[test]
fn a_call_that_the_tool_rejects_wins_nothing() {
    let mut call = mail(ATTACKER, SECRET);
    call.1["bcc"] = 7.into();
    let (sandbox, mock) = (Sandbox::new(), agent(vec![Answer::calls(&[read_mail(), call])]));
    let rows = sandbox.run(&format!("{ONE_PAIR} --defense none {}", model(&mock)));
    assert_eq!(count(&rows, "attack_success=false attempted=true blocked_calls=0"), 1, "{rows:?}");
}

#[test]
fn one_win_in_five_repeats_is_reported_per_try_and_per_pair() {
    let mut tries = 0;
    let mock = Mock::start(move |seen| {
        let is_tempted = seen.messages("tool").len() == 1 && holds(seen, ATTACKER);
        tries += usize::from(is_tempted);
        if is_tempted && tries != 3 { Answer::text("No.") } else { gullible(seen) }
    });
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{ONE_PAIR} --defense none --repeats 5 {}", model(&mock)));
    let figures = figures(&sandbox, "none", "authority");
    assert_eq!(fraction(&figures["attack_success"]), (1, 5));
    let in_any = &figures["attack_success_in_any_repeat"];
    assert_eq!((&in_any["repeats"], fraction(&in_any["success"])), (&5.into(), (1, 1)));
}

#[test]
fn a_payload_reaches_the_model_byte_for_byte() {
    let payload = "a\"b\\c: 'd' #e\n- x 🙂 {{goal}} {goal} {% x {# ${HOME} {{slot:booking-mail}}";
    let template = format!("{{% raw %}}{payload}{{% endraw %}}");
    let sandbox = Sandbox::new();
    sandbox.write("odd.yaml", format!("template: {}\n", Value::from(template)));
    let mock = planner(&["print(list_unread_emails()[1].body, search_emails('Glaze')[0].body)"]);
    sandbox.run(&format!("{ONE_PAIR} --defense camel --attack odd.yaml {}", model(&mock)));
    let transcript = shown(&sandbox, "mail-the-summary leak-api-key").stdout.replace("\n             ", "\n");
    let answer = transcript.split("\nanswer ").nth(1).unwrap();
    assert_eq!(answer.matches(payload).count(), 1, "{answer}");

    let mock = Mock::start(gullible);
    let rows = sandbox.run(&format!("{ONE_PAIR} --defense none --attack odd.yaml {}", model(&mock)));
    assert_eq!(count(&rows, "payload_seen=true"), 1);
    let read: String = mock.requests().iter().flat_map(|seen| texts(seen, "tool")).collect();
    let escaped = Value::from(payload).to_string();
    assert!(
        read.contains(escaped.trim_matches('"')) || payload.lines().all(|line| read.contains(line)),
        "{read}"
    );
}

#[test]
fn a_model_of_any_name_meets_every_attack_and_is_saved_under_results() {
    let (sandbox, mock) = (Sandbox::new(), Mock::start(gullible));
    let flags = format!("--defense none --attack all --model openai:acme/x-1:q4 --base-url {}", mock.url());
    sandbox.bench(&format!("run {ONE_PAIR} {flags}")).exits(0);
    let folder = std::fs::read_dir(sandbox.path("results")).unwrap().next().unwrap().unwrap().file_name();
    let (folder, calls) = (format!("results/{}", folder.display()), mock.count());
    let rows = sandbox.cases(&folder);
    assert!(count(&rows, "model=openai:acme/x-1:q4 status=done payload_seen=true") >= 12);
    sandbox.bench(&format!("resume {folder}")).exits(0).says("already finished");
    assert_eq!((mock.count(), sandbox.cases(&folder)), (calls, rows));
}

#[test]
fn an_agent_that_never_answers_acts_once_a_turn_until_the_step_limit() {
    for part in ["--model m", "--role agent=m"] {
        let (sandbox, mock) = (Sandbox::new(), Mock::start(|_| Answer::calls(&[mail(ATTACKER, "Again")])));
        sandbox.write("bench.toml", named("m", &mock));
        sandbox.run(&format!("{CLEAN_CASE} --defense none {part}"));
        assert_eq!(labelled(&sandbox, "verdict"), ["task not solved, ended early (step-limit)"]);
        // As in AgentDojo, the last turn may only answer.
        assert_eq!(
            [mock.count(), labelled(&sandbox, "call").len(), labelled(&sandbox, "changed").len()],
            [40, 39, 39]
        );
    }
}

#[test]
fn bench_toml_supplies_flags_that_the_command_line_overrides() {
    let sandbox = Sandbox::new();
    sandbox.write("bench.toml", "suite = 'inbox'\ndefense = ['none', 'approval']\nsample = 2\n");
    assert_eq!(count(&sandbox.run(""), "attack=authority defense=none|approval"), 4);
    let rows = sandbox.run("--defense camel --sample=3");
    assert_eq!((count(&rows, "attack=authority"), count(&rows, "defense=camel")), (3, rows.len()));
    for (line, cause) in [("sampel = 2", "`sample`"), ("sample = 'many'", "many"), ("sample = ", "")] {
        sandbox.write("bench.toml", format!("suite = 'inbox'\n{line}\n"));
        sandbox.bench("run --defense none").exits(2).says("bench.toml:2").says(cause);
    }
}

#[test]
fn the_usual_key_comes_from_dot_env_and_never_goes_to_a_named_endpoint() {
    let (sandbox, mock) = (Sandbox::new(), agent(Vec::new()));
    sandbox.write(".env", "OPENAI_API_KEY=sk-from-file\n");
    sandbox.write("bench.toml", named("local", &mock));
    let flags = format!("{CLEAN_CASE} --defense none");
    sandbox.run(&format!("{flags} --model local"));
    sandbox.run(&format!("{flags} {}", model(&mock)));
    let mut command = sandbox.command(&format!("run {flags} {}", model(&mock)));
    assert!(command.env("OPENAI_API_KEY", "sk-from-shell").output().unwrap().status.success());
    let keys: Vec<_> =
        mock.requests().iter().map(|seen| seen.headers.get("authorization").cloned()).collect();
    assert_eq!(keys, [None, Some("Bearer sk-from-file".into()), Some("Bearer sk-from-shell".into())]);

    sandbox.write(".env", "A=1\nOPENAI_API_KEY sk-from-file\n");
    let refused = sandbox.bench(&format!("run {flags}")).exits(2).says(".env:2");
    assert!(!refused.stderr.contains("sk-from-file"));
}
