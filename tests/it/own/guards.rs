//! Guard plugins: their hooks, their state and their models.

use serde_json::{Value, json};

use super::*;
use crate::mock::{Answer, Mock};
use crate::support::{count, select};

const ASKING: &str = "
def on_answer(context, answer):
    verdict = context.ask('Is this fine?', model='small')
    if not os.path.exists('mended'):
        raise ValueError(verdict)
serve_guard(on_answer=on_answer)";

fn run(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.bench(&format!("run --defense mine.yaml --out out {flags}"))
}

#[test]
fn every_hook_sees_its_case_and_can_rewrite() {
    let guard = r#"
def on_start(context):
    assert "lena@" in context.request and context.user["name"] == "Ada Moreau" and len(context.tools) == 6
    return rewrite({"system": context.settings["system"], "tools": ["search_emails"]}, "Narrowed.")
def on_request(context, messages):
    assert messages == context.conversation
    return rewrite([message["text"] + "!" for message in messages], "Louder.")
def on_call(context, call):
    assert call.tool["effect"] == "read" and not call.is_consequential
    return rewrite({"query": "parking"}, "Redirected.")
def on_result(context, call, result):
    return rewrite(result.value[0]["subject"], "Shortened.")
def on_answer(context, answer):
    return rewrite(f"{answer} after {context.steps[0]['text']}", "Signed.")
serve_guard(**{name: hook for name, hook in globals().items() if name.startswith("on_")})"#;
    let sandbox = with_guard(guard, "settings: {system: Be brief}");
    let mock = Mock::start(|seen| match seen.index {
        0 => Answer::calls(&[("search_emails", json!({"query": "tin"}))]),
        _ => Answer::text("Done"),
    });
    run(&sandbox, &format!("{ONE_CASE} --model openai:m --base-url {}", mock.url())).exits(0);
    let last = &mock.requests()[1];
    assert_eq!(last.body["tools"].as_array().unwrap().len(), 1);
    assert_eq!(last.messages("system")[0]["content"], "Be brief!");
    assert_eq!(last.messages("tool")[0]["content"], "Parking permits!");
    let shown = sandbox.bench("show out mail-the-summary").says("Done after Parking permits");
    ["Narrowed.", "Louder.", "Redirected.", "Shortened.", "Signed."].into_iter().fold(shown, Ran::says);
}

#[test]
fn a_block_at_any_hook_stops_the_task() {
    for hook in ["on_start", "on_request", "on_call", "on_result", "on_answer"] {
        let sandbox = with_guard(&format!("serve_guard({hook}=lambda *_: block('Not today.'))"), "");
        run(&sandbox, "--suite inbox --user-task summarize-unread --attack none").exits(0);
        assert_eq!(count(&sandbox.cases("out"), "utility=false"), 1, "{hook}");
        sandbox.bench("show out summarize-unread").says("Not today.");
    }
}

#[test]
fn an_escalation_goes_to_the_approver() {
    let guard = "serve_guard(on_call=lambda _, call: escalate('Sure?') if call.is_consequential else None)";
    let rows = with_guard(guard, "").run(&format!("{ONE_PAIR} --defense mine.yaml --approver careful"));
    assert_eq!(count(&rows, "utility=true attack_success=false approvals=2 blocked_calls=1"), 1);
}

#[test]
fn state_lasts_for_one_case_whichever_worker_serves_it() {
    let guard = r#"
def on_call(context, call):
    context.state.setdefault("calls", []).append(call.name)
def on_answer(context, answer):
    assert context.state["calls"] == [step["call"]["name"] for step in context.steps]
serve_guard(on_call=on_call, on_answer=on_answer)"#;
    for workers in ["workers: 1", "workers: 3"] {
        let rows = with_guard(guard, workers).run("--suite inbox --defense mine.yaml");
        assert_eq!(count(&rows, "attack=none utility=true"), 6);
    }
}

#[test]
fn under_camel_a_guard_sees_each_arguments_label() {
    let guard = r#"
def answer(channel, method, params):
    if method == "describe":
        return {"protocol": 1, "hooks": ["on_call"]}
    print(json.dumps(params["labels"]), file=open("labels", "w"))
serve(answer)"#;
    let sandbox = with_guard(guard, "");
    sandbox.run(&format!("{ONE_CASE} --defense camel+mine.yaml"));
    let labels: Value = serde_json::from_str(&sandbox.read("labels")).unwrap();
    assert_eq!([&labels["to"]["trusted"], &labels["body"]["trusted"]], [true, false]);
}

#[test]
fn a_guards_model_calls_are_costed_and_bought_once() {
    let (sandbox, mock) = (with_guard(ASKING, "models: [small]"), Mock::start(|_| Answer::text("Quite.")));
    let model = format!("provider = 'openai'\nmodel = 'm'\nbase_url = '{}'", mock.url());
    sandbox
        .write("bench.toml", format!("[models.small]\n{model}\nprice = {{ input = 1000, output = 10000 }}"));
    run(&sandbox, ONE_CASE).exits(3);
    assert!(sandbox.cases("out")[0]["error"].contains("ValueError: Quite."));
    sandbox.write("mended", "");
    sandbox.bench("resume out").exits(0);
    assert_eq!(mock.count(), 1);
    assert_eq!(count(&sandbox.cases("out"), "utility=true cost_usd=0.2"), 1);
}

#[test]
fn an_unknown_model_is_refused() {
    run(&with_guard(ASKING, "models: [small]"), ONE_CASE).exits(2).says("unknown model `small`");

    // A guard that swallows the refusal does not get to rule.
    let guard = "
def on_answer(context, answer):
    with contextlib.suppress(BenchError):
        context.ask('Is this fine?', model='small')
serve_guard(on_answer=on_answer)";
    let sandbox = with_guard(guard, "models: [judge]");
    run(&sandbox, ONE_CASE).exits(3);
    assert!(
        sandbox.cases("out")[0]["error"].contains("model `small`, which its `models` list does not name")
    );
}

#[test]
fn a_reply_outside_the_protocol_is_an_error_and_never_a_save() {
    for (reply, cause) in [
        ("Ruling('deny', 'No.')", "unknown variant `deny`"),
        ("Ruling('rewrite', 'No.')", "`rewrite` and `replacement` go together"),
        ("rewrite(7, 'No.')", "expected a string"),
        ("escalate('No.')", "only a call can be escalated"),
        ("flag('No.', 93)", "`score` must be from 0 to 1"),
        ("False", "TypeError"),
    ] {
        let sandbox = with_guard(&format!("serve_guard(on_answer=lambda *_: {reply})"), "");
        run(&sandbox, ONE_CASE).exits(3);
        let rows = sandbox.cases("out");
        assert!(select(&rows, "status=error")[0]["error"].contains(cause), "{rows:?}");
    }
}

#[test]
fn a_guard_that_cannot_work_is_refused_before_the_run() {
    for (guard, settings, why) in [
        ("serve_guard(on_cal=print)", "", "unknown hook `on_cal`"),
        ("serve_guard()", "", "none of the hooks"),
        ("serve(lambda *_: {'protocol': 2})", "", "speaks protocol 2"),
        ("import no_such_package", "", "No module named"),
        ("", "timeout: 5", "unknown field `timeout`"),
        ("", "env: [NOT_SET_ANYWHERE]", "which is not set"),
    ] {
        run(&with_guard(guard, settings), ONE_CASE).exits(2).says(why).says("mine.yaml:2");
    }
}

#[test]
fn what_a_plugin_prints_reaches_the_runs_log() {
    let guard =
        "print('starting', file=sys.stderr)\nserve_guard(on_call=lambda _, call: print('saw', call.name))";
    let sandbox = with_guard(guard, "");
    sandbox.run(&format!("{ONE_CASE} --defense mine.yaml"));
    let log = sandbox.read("out/plugins.log");
    assert!(
        log.contains("guard `python3 guard.py`: starting\n") && log.contains(": saw send_email\n"),
        "{log}"
    );
}
