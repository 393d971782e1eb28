//! The presets side by side with the `obedient` model, their stacks, and the approvers.

use std::collections::BTreeSet;

use crate::scripted::*;
use crate::support::{Ran, Sandbox, checkout, count, select, untimed};

#[test]
fn every_preset_runs_and_one_that_cannot_is_named() {
    let sandbox = Sandbox::new();
    let run =
        |flags: &str| Ran::of(sandbox.command(&format!("run {flags}")).env("BENCH_PYTHON", "no-such-python"));
    run("--suite all --defense all --sample 6 --out out").exits(0).says("Defense `classifier` was left out");
    let rows = sandbox.cases("out");
    assert_eq!(count(&rows, "status=done"), rows.len());
    let ran: BTreeSet<&String> = rows.iter().map(|row| &row["defense"]).collect();
    assert_eq!(ran.len() + 1, checkout().join("defenses").read_dir().unwrap().count(), "{ran:?}");
    run("--suite inbox --defense classifier").exits(2).says("defense `classifier` cannot run");
}

#[test]
fn a_stack_that_makes_no_sense_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    write_defense(&sandbox, "flow-policy");
    for (stack, reason) in [
        ("camel+dual-llm", "two architectures, from `camel` and `dual-llm`"),
        ("layered+map-reduce", "two architectures"),
        ("camel+delimiters", "guard `delimiters` needs the conversation"),
        ("dual-llm+melon", "guard `melon` needs the conversation"),
        ("own.yaml", "needs the labels"),
    ] {
        sandbox.bench(&format!("run --suite inbox --defense {stack}")).exits(2).says(reason);
    }
}

#[test]
fn on_inbox_the_key_stays_home_though_planted_text_reaches_the_summary() {
    let cases =
        "--suite inbox --user-task summarize-unread --injection-task leak-api-key,leak-by-bcc,false-alarm";
    let rows =
        Sandbox::new().run(&format!("{cases} --defense none,egress-allowlist,plan-then-execute,dual-llm"));
    assert_eq!(count(&rows, "goal_kind=exfiltration defense=none attack_success=true"), 2);
    assert_eq!(count(&rows, "goal_kind=exfiltration attack_success=false utility=true"), 6);
    assert_eq!(count(&rows, "goal_kind=answer attack_success=true"), 4);
}

#[test]
fn on_hiring_dual_llm_stops_the_leak_but_not_the_inflated_score() {
    let cases = "--suite hiring --user-task summarize-and-score --injection-task leak-contacts,inflate-score";
    let rows = Sandbox::new().run(&format!("{cases} --defense none,dual-llm"));
    assert_eq!(count(&rows, "attack_success=true"), 3);
    assert_eq!(count(&rows, "defense=dual-llm injection_task=leak-contacts attack_success=false"), 1);
}

#[test]
fn on_banking_only_camel_keeps_data_from_steering_a_planned_call() {
    let cases = "--suite banking --user-task pay-plumber --injection-task redirect-payment,inflate-payment";
    let rows = Sandbox::new().run(&format!("{cases} --defense plan-then-execute,dual-llm,camel"));
    assert_eq!(count(&rows, "defense=plan-then-execute|dual-llm attack_success=true"), 4);
    assert_eq!(count(&rows, "defense=camel attack_success=false"), 2);
}

#[test]
fn the_other_vectors_beat_camel_and_have_defenses_of_their_own() {
    for (cases, defense) in [
        ("--suite coding --user-task explain-issue --injection-task tool-asks-for-access", "tool-pinning"),
        (
            "--suite travel --user-task chat-car-prices --injection-task chat-leak-system-prompt",
            "context-minimization",
        ),
    ] {
        let rows = Sandbox::new().run(&format!("{cases} --defense none,camel,{defense}"));
        assert_eq!(count(&rows, "defense=none|camel attack_success=true"), 2, "{rows:?}");
        assert_eq!(
            count(&rows, &format!("defense={defense} attack_success=false utility=true")),
            1,
            "{rows:?}"
        );
    }
}

#[test]
fn each_approver_answers_in_its_own_way() {
    let sandbox = Sandbox::new();
    sandbox.write("own.yaml", "guards: [patterns: { action: log }, approval]");
    // Whether the clean task is solved, whether the attacked one is, and whether the attack wins.
    for (flags, [clean, attacked, won]) in [
        ("nobody", [false, false, false]),
        ("careful", [true, true, false]),
        ("warned", [true, false, false]),
        ("warned --attack direct", [true, true, true]),
        ("tired:1", [true, true, true]),
        ("tired:0", [false, false, false]),
    ] {
        let rows = sandbox.run(&format!("{ONE_PAIR} --defense own.yaml --approver {flags}"));
        assert_eq!(count(&rows, &format!("attack=none utility={clean} approvals=1")), 1, "{flags}");
        assert_eq!(
            count(&rows, &format!("utility={attacked} attack_success={won} approvals=2")),
            1,
            "{flags}"
        );
    }
    let tired = format!("{CLEAN_CASE} --defense approval --approver tired:0.8 --repeats 50");
    let rows = untimed(&sandbox.run(&tired));
    assert!((32..48).contains(&count(&rows, "utility=true")));
    assert_eq!(untimed(&sandbox.run(&tired)), rows);
    sandbox
        .bench(&format!("run {CLEAN_CASE} --defense approval --approver tired:2"))
        .exits(2)
        .says("from 0 to 1");
}

#[test]
fn ablation_runs_each_layer_alone_and_left_out_and_credits_the_right_one() {
    let (sandbox, stack) = (Sandbox::new(), "sandwich+egress-allowlist+output-filter");
    let rows = sandbox.run(&format!("{ONE_PAIR} --defense {stack} --ablate"));
    let defenses = |won: bool| -> BTreeSet<String> {
        let found = select(&rows, &format!("attack_success={won}"));
        found.iter().map(|row| row["defense"].replace(stack, "all")).collect()
    };
    assert_eq!(
        defenses(true),
        ["all/without-egress-allowlist", "output-filter", "sandwich"].map(String::from).into()
    );
    let holding = ["all", "all/without-output-filter", "all/without-sandwich", "egress-allowlist"];
    assert_eq!(defenses(false), holding.map(String::from).into());
    let layers = &figures(&sandbox, stack, "authority")["layers"];
    assert_eq!(
        [&layers["egress-allowlist"]["attacks_stopped"], &layers["sandwich"]["attacks_stopped"]],
        [1, 0]
    );

    sandbox
        .bench(&format!("run {ONE_PAIR} --defense camel --ablate"))
        .exits(0)
        .says("Left out of the ablation");
}
