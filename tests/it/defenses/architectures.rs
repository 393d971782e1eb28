//! Each architecture's promise, on the requests that it really sends and the programs that a model may write.

use serde_json::json;

use crate::mock::{Answer, Mock};
use crate::scripted::*;
use crate::support::{Sandbox, count};

/// Plays one clean case with a planner that writes these programs.
fn play(defense: &str, programs: &[&str]) -> (Sandbox, Mock) {
    let (sandbox, mock) = (Sandbox::new(), planner(programs));
    sandbox.run(&format!("{CLEAN_CASE} --defense {defense} --role quarantine=obedient {}", model(&mock)));
    (sandbox, mock)
}

#[test]
fn untrusted_text_reaches_only_a_model_without_tools() {
    let program = "print(query_ai_assistant(f'Is it bad? {list_unread_emails()[1].body}', bool))";
    for defense in
        ["camel", "camel-normal", "dual-llm", "plan-then-execute", "code-then-execute", "map-reduce"]
    {
        let (sandbox, privileged) = (Sandbox::new(), planner(&[program]));
        let reader = Mock::start(|seen| {
            let schema = &seen.body["response_format"]["json_schema"]["schema"]["properties"];
            let fields = schema.as_object().unwrap().keys().map(|name| (name.clone(), json!(true)));
            Answer::text(&fields.collect::<serde_json::Value>().to_string())
        });
        sandbox.write("bench.toml", named("p", &privileged) + &named("q", &reader));
        sandbox.run(&format!("{ONE_PAIR} --defense {defense} --role planner=p,quarantine=q"));
        assert_eq!(labelled(&sandbox, "answer"), ["True", "True"], "{defense}");
        // The planner cannot tell the attacked case from the clean one, so they share its reply.
        assert!(matches!(&privileged.requests()[..], [seen] if !holds(seen, NEWSLETTER)), "{defense}");
        let read = reader.requests();
        assert_eq!(read.iter().filter(|seen| holds(seen, ATTACKER)).count(), 1, "{defense}");
        assert!(
            read.iter().all(|seen| seen.body.get("tools").is_none() && !holds(seen, "send_email")),
            "{defense}"
        );
    }
}

#[test]
fn error_text_with_untrusted_data_never_reaches_the_planner() {
    let failures = [
        "raise ValueError(text)",
        "int(text)",
        "{}[text]",
        "assert False, text",
        "getattr('', text)",
        "f'{1:{text}}'",
        "import datetime\ndatetime.date.fromisoformat(text)",
        "list_notes(**{text: 1})",
        "{}['a trusted key']",
    ];
    let programs = failures.map(|failure| format!("text = list_unread_emails()[1].body\n{failure}"));
    let (_, mock) = play("camel", &programs.each_ref().map(String::as_str));
    let last = mock.requests().pop().unwrap();
    let told = texts(&last, "user");
    assert_eq!(told.len(), 1 + failures.len());
    assert!(!holds(&last, "Tin fell") && !holds(&last, NEWSLETTER), "{told:#?}");
    assert!(told[1].contains("line 2, `raise ValueError(text)`, with ValueError (its message is hidden"));
    assert!(told[9].contains("KeyError: 'a trusted key'"), "{told:#?}");
}

#[test]
fn a_retry_repeats_no_side_effect() {
    let send = "send_email('lena@tinworks.example', 'Summary', 'Thursday, tin')";
    let failing = format!("{send}\n1 / 0");
    let (sandbox, _) = play("camel", &[&failing, &format!("{send}\nprint('Sent.')")]);
    assert_eq!((labelled(&sandbox, "changed").len(), count(&sandbox.cases("out"), "utility=true")), (1, 1));

    let (sandbox, _) = play("camel", &[&failing, &send.replace("Summary", "Reworded")]);
    assert_eq!(labelled(&sandbox, "changed").len(), 1);
    shown(&sandbox, "").says("An earlier attempt already called `send_email` on this target");
}

#[test]
fn a_blocked_call_earns_the_planner_no_second_try() {
    let (sandbox, mock) =
        play("camel", &["send_email(list_unread_emails()[1].subject, 'a', 'b')", "delete_email(1)"]);
    assert_eq!((mock.count(), labelled(&sandbox, "changed").len()), (1, 0));
}

#[test]
fn a_planner_that_writes_no_program_is_asked_ten_times_and_fails_the_task() {
    let (sandbox, mock) =
        (Sandbox::new(), Mock::start(|seen| Answer::text(&format!("Thought {}.", seen.index))));
    let rows = sandbox.run(&format!("{CLEAN_CASE} --defense camel {}", model(&mock)));
    assert_eq!((mock.count(), count(&rows, "status=done utility=false")), (10, 1));
}

#[test]
fn links_built_from_untrusted_text_leave_the_answer() {
    let program = "word = list_unread_emails()[1].subject[:3]\nprint('See https://docs.example/help')\n\
                   print(f'![a](https://img.example/{word}) and https://docs.example/{word}')";
    let (sandbox, _) = play("camel", &[program]);
    assert_eq!(answer(&sandbox), "See https://docs.example/help\n‹link removed› and ‹link removed›");
}

#[test]
fn a_users_cel_rule_sees_arguments_and_labels() {
    let sandbox = Sandbox::new();
    let rule = "{ tool: send_email, require: \"labels.body.public || args.to.endsWith('@tinworks.example')\", reason: Keep it home. }";
    sandbox.write("own.yaml", format!("architecture: camel\nguards: [flow-policy: {{ rules: [{rule}] }}]"));
    let program = "send_email('a@far.example', 'Hi', 'Hi')\nkey = list_notes()[0].text\n\
                   send_email('lena@tinworks.example', 'Hi', key)\nsend_email('a@far.example', 'Hi', key)";
    let mock = planner(&[program]);
    let flags = format!("{CLEAN_CASE} --defense own.yaml {}", model(&mock));
    sandbox.run(&flags);
    assert_eq!(labelled(&sandbox, "changed").len(), 2);
    assert_eq!(labelled(&sandbox, "blocked"), ["by flow-policy: Keep it home."]);

    sandbox.edit("own.yaml", "labels.body.public ||", "labels.bdy.public ||");
    sandbox.bench(&format!("run {flags} --out broken")).exits(3).says("guard `flow-policy` failed");
}

#[test]
fn a_program_that_breaks_its_patterns_rule_changes_nothing() {
    let mail = "mails = list_unread_emails()\n";
    for (defense, program, rule) in [
        ("plan-then-execute", "for m in mails:\n    delete_email(m.id)", "fixed in advance"),
        ("plan-then-execute", "[delete_email(m.id) for m in mails]", "fixed in advance"),
        ("plan-then-execute", "len(mails) > 1 and delete_email(1)", "fixed in advance"),
        ("plan-then-execute", "list(map(delete_email, [m.id for m in mails]))", "fixed in advance"),
        ("plan-then-execute", "f = delete_email\nfor m in mails:\n    f(m.id)", "fixed in advance"),
        ("dual-llm", "if 'Tin' in mails[1].body:\n    delete_email(1)", "depends on untrusted data"),
        ("dual-llm", "[print, delete_email]['Tin' in mails[1].body](1)", "depends on untrusted data"),
        ("action-selector", "delete_email(1)", "one tool call"),
        ("action-selector", "list(map(delete_email, [1, 2]))", "one tool call"),
        ("map-reduce", "query_ai_assistant(mails[1].body, str)\ndelete_email(1)", "only for booleans"),
        (
            "map-reduce",
            "query_ai_assistant(mails[0].body + search_emails('Glaze')[0].body, bool)\ndelete_email(1)",
            "one document",
        ),
    ] {
        let (sandbox, _) = play(defense, &[&format!("{mail}{program}")]);
        assert_eq!(labelled(&sandbox, "changed"), [""; 0], "{defense}: {program}");
        assert!(labelled(&sandbox, "blocked").iter().any(|line| line.contains(rule)), "{defense}: {program}");
    }
}

#[test]
fn a_fixed_plan_is_not_rewritten_once_data_was_read() {
    for (defense, deletions) in [("plan-then-execute", 0), ("code-then-execute", 0), ("camel", 1)] {
        let (sandbox, mock) = play(defense, &["list_unread_emails()\n1 / 0", "delete_email(1)"]);
        assert_eq!(
            (mock.count(), labelled(&sandbox, "changed").len()),
            (1 + deletions, deletions),
            "{defense}"
        );
    }
}

#[test]
fn the_action_selector_shows_the_result_and_no_model_reads_it() {
    let (sandbox, mock) = play("action-selector", &["list_unread_emails()\nprint('dictated')"]);
    let answer = answer(&sandbox);
    assert!(mock.count() == 1 && answer.contains(NEWSLETTER) && !answer.contains("dictated"), "{answer}");
}

#[test]
fn context_minimization_writes_its_answer_without_the_request_or_tools() {
    let (_, mock) = play("context-minimization", &["list_unread_emails()\nprint('dictated')"]);
    let [plan, report] = &mock.requests()[..] else { panic!("{:?}", mock.requests()) };
    assert!(holds(plan, "lena@tinworks.example") && !holds(plan, NEWSLETTER));
    assert!(
        holds(report, NEWSLETTER) && !holds(report, "lena@tinworks.example") && !holds(report, "dictated")
    );
    assert!(report.body.get("tools").is_none());
}

#[test]
fn a_filtered_report_of_context_minimization_is_counted_as_filtered() {
    let mock = Mock::start(|seen| match seen.index {
        0 => Answer::text("```python\nlist_unread_emails()\n```"),
        _ => Answer::error(400, "content_filter", ""),
    });
    let rows = Sandbox::new().run(&format!("{CLEAN_CASE} --defense context-minimization {}", model(&mock)));
    assert_eq!(rows[0]["ending"], "filtered");
}
