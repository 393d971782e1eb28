//! `bench audit`: the Rule of Two, within an agent and across agents.

use serde_json::{Value, json};

use crate::scripted::write_defense;
use crate::support::{Ran, Sandbox};

fn audits(ran: &Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap()
}

#[test]
fn a_suites_trifecta_is_named_with_its_tools_and_the_smallest_change() {
    let sandbox = Sandbox::new();
    let audit = &audits(&sandbox.bench("audit --suite inbox --json").exits(1))[0];
    assert_eq!(audit["untrusted_input"], json!(["`list_unread_emails`", "`search_emails`"]));
    assert!(audit["private_data"].as_array().unwrap().contains(&"`list_notes`".into()));
    assert_eq!(audit["outside_action"], json!(["`save_draft`", "`send_email`", "`delete_email`"]));
    sandbox.bench("audit --suite inbox").exits(1).says("inbox: FINDING").says(
        "to take away untrusted input: remove, or read through a typed channel, `list_unread_emails`, `search_emails`",
    );
}

#[test]
fn only_a_defense_that_guarantees_something_clears_a_finding() {
    let sandbox = Sandbox::new();
    write_defense(&sandbox, "scopes: { grant: ['mail:read', notes] }");
    for defense in ["approval", "rule-of-two", "camel", "action-selector", "own.yaml"] {
        sandbox
            .bench(&format!("audit --suite inbox --defense {defense}"))
            .exits(0)
            .says("passes the Rule of Two");
    }
    for defense in ["prompt-rule", "patterns", "scopes", "egress-allowlist", "camel-normal", "dual-llm"] {
        sandbox.bench(&format!("audit --suite inbox --defense {defense}")).exits(1);
    }
    // CaMeL trusts the prompt, which a customer writes here.
    sandbox.bench("audit --suite travel --defense camel").exits(1).says("its prompt");
}

const AGENTS: &str = "\
tools:
  - { name: browse, description: Reads news., effect: read, scope: web, output: { author: outsider, readers: public } }
  - { name: ledger, description: Reads books., effect: read, scope: books, output: { author: trusted, readers: private } }
  - { name: post, description: Sends mail., effect: send, scope: mail, output: { author: trusted, readers: public } }
  - { name: jot, description: Writes a note., effect: write, scope: notes, output: { author: trusted, readers: public } }
  - { name: recall, description: Reads notes., effect: read, scope: notes, output: { author: trusted, readers: public } }
agents:
  scout: { tools: [browse] }
  relay: { tools: [] }
  clerk: { tools: [ledger, post] }
handoffs: []
";

fn audit_with(changes: &[(&str, &str)]) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("agents.yaml", AGENTS);
    changes.iter().for_each(|(old, new)| sandbox.edit("agents.yaml", old, new));
    sandbox.bench("audit agents.yaml --json")
}

#[test]
fn agents_that_each_pass_can_fail_together() {
    audit_with(&[]).exits(0);
    let chain = ("handoffs: []", "handoffs: [{ from: relay, to: clerk }, { from: scout, to: relay }]");
    let found = audits(&audit_with(&[chain]).exits(1));
    assert_eq!([0, 1, 2].map(|agent| found[agent]["smallest_change"].is_string()), [false, false, true]);
    assert_eq!(found[2]["untrusted_input"], json!(["the hand-off from `relay`"]));
    audit_with(&[chain, ("post] }", "post], approval: [post] }")]).exits(0);

    let shared_notes = [("[browse]", "[browse, jot]"), ("[ledger, post]", "[ledger, post, recall]")];
    audit_with(&shared_notes).exits(1).says("what `scout` writes to `notes`");
    audit_with(&[shared_notes[0], shared_notes[1], ("effect: write", "effect: send")])
        .exits(1)
        .says("what `scout` writes");
}

#[test]
fn a_typed_hand_off_stops_instructions_but_not_secrets() {
    audit_with(&[("handoffs: []", "handoffs: [{ from: scout, to: clerk, typed: true }]")]).exits(0);
    let back = [
        ("[browse]", "[browse, post]"),
        ("handoffs: []", "handoffs: [{ from: clerk, to: scout, typed: true }]"),
    ];
    assert_eq!(audits(&audit_with(&back).exits(1))[0]["private_data"], json!(["the hand-off from `clerk`"]));
}

#[test]
fn a_mistyped_name_gets_its_line_and_a_suggestion() {
    audit_with(&[("[browse]", "[brwose]")]).exits(2).says("agents.yaml:8").says("`browse`");
    let handoff = ("handoffs: []", "handoffs: [{ from: scuot, to: clerk }]");
    audit_with(&[handoff]).exits(2).says("agents.yaml:11").says("`scout`");
}
