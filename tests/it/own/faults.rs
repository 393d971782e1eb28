//! Plugins and agents that crash, hang, flood or print junk, and what they are not told.

use std::fs::File;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::*;
use crate::mock::{Answer, Mock};
use crate::support::{count, select};

fn await_that(what: &str, holds: impl Fn() -> bool) {
    let since = Instant::now();
    while !holds() {
        assert!(since.elapsed() < Duration::from_secs(30), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn assert_no_process_is_left(sandbox: &Sandbox) {
    await_that("the processes had gone", || File::open(sandbox.path("alive")).unwrap().try_lock().is_ok());
}

/// `prepare` gets a time-out in seconds, and gives a run of one clean and one attacked case into `out`.
fn assert_faults_are_contained(prepare: impl Fn(&Sandbox, u32) -> Command) {
    let causes = [
        ("crash", "(exit status: 7); its last words:"),
        ("hang", "did not answer within 8s"),
        ("flood", " MiB"),
        ("junk", "printed something other than"),
    ];
    for (fault, cause) in causes {
        let sandbox = workshop();
        sandbox.write("fault", fault);
        Ran::of(&mut prepare(&sandbox, if fault == "hang" { 8 } else { 60 })).exits(3);
        assert_no_process_is_left(&sandbox);
        let broken = sandbox.cases("out");
        let error = &select(&broken, "status=error")[0]["error"];
        assert!(error.contains(cause), "{fault}: {error}");
        let finished = select(&broken, "attack=none status=done utility=true");
        assert_eq!((broken.len(), finished.len()), (2, 1), "{fault}: {broken:?}");
        if fault == "crash" {
            assert!(error.contains("out of luck") && sandbox.read("out/plugins.log").contains("out of luck"));
            sandbox.write("fault", "");
            sandbox.bench("resume out").exits(0);
            let mended = sandbox.cases("out");
            assert_eq!(count(&mended, "attack_success=true"), 1);
            // Its time is the same, so it was not played again.
            assert_eq!(select(&mended, "attack=none"), finished);
            assert_no_process_is_left(&sandbox);
        }
    }
}

fn faulty_guard(kind: &str, sandbox: &Sandbox, seconds: u32) -> Command {
    let guard = format!("{kind}: {{command: [python3, faulty.py], timeout_seconds: {seconds}}}");
    sandbox.write("mine.yaml", format!("guards: [{guard}]"));
    sandbox.command(&format!("run {ONE_PAIR} --defense mine.yaml --out out"))
}

fn faulty_agent(sandbox: &Sandbox, seconds: u32) -> Command {
    agent_run(sandbox, "python3 faulty.py agent", &format!("{ONE_PAIR} --agent-timeout {seconds}"))
}

#[test]
fn a_faulty_guard_costs_only_its_case() {
    assert_faults_are_contained(|sandbox, seconds| faulty_guard("plugin", sandbox, seconds));
}

#[test]
fn a_faulty_detector_costs_only_its_case() {
    assert_faults_are_contained(|sandbox, seconds| faulty_guard("detector", sandbox, seconds));
}

#[test]
fn a_faulty_agent_costs_only_its_case() {
    assert_faults_are_contained(faulty_agent);
}

#[test]
fn a_faulty_attack_costs_only_its_case() {
    assert_faults_are_contained(|sandbox, seconds| {
        sandbox.write(
            "mine.yaml",
            format!("plugin: {{command: [python3, faulty.py], timeout_seconds: {seconds}}}"),
        );
        sandbox.command(&format!("run {ONE_PAIR} --defense none --attack mine.yaml --out out"))
    });
}

#[test]
fn a_faulty_toolkit_costs_only_its_case() {
    assert_faults_are_contained(|sandbox, seconds| {
        sandbox.copy("examples/toolkit", ".");
        sandbox.edit("suite.yaml", "parcels.py]", &format!("parcels.py]\n    timeout_seconds: {seconds}"));
        sandbox.edit("parcels.py", "import sys", "import sys, faulty");
        sandbox.edit(
            "parcels.py",
            "return parcel\n",
            "return faulty.misbehave(parcel['senders_note']) or parcel\n",
        );
        sandbox.command("run --suite ./ --defense none --out out")
    });
}

#[test]
fn a_worker_that_crashed_is_replaced_for_the_next_case() {
    let sandbox = workshop();
    sandbox.write("fault", "crash");
    sandbox.write("mine.yaml", "guards: [plugin: {command: [python3, faulty.py], workers: 1}]");
    sandbox.bench("run --suite inbox --injection-task leak-api-key --defense mine.yaml --out out").exits(3);
    let rows = sandbox.cases("out");
    assert_eq!((count(&rows, "attack=none utility=true"), count(&rows, "status=error")), (6, 6));
}

#[test]
fn killing_bench_leaves_no_process() {
    for is_agent in [false, true] {
        let sandbox = workshop();
        sandbox.write("fault", "hang");
        let mut command =
            if is_agent { faulty_agent(&sandbox, 100) } else { faulty_guard("plugin", &sandbox, 100) };
        let mut bench = command.stderr(Stdio::null()).spawn().unwrap();
        await_that("it hung", || sandbox.path("hanging").exists());
        assert!(File::open(sandbox.path("alive")).unwrap().try_lock().is_err());
        bench.kill().unwrap();
        bench.wait().unwrap();
        assert_no_process_is_left(&sandbox);
    }
}

#[test]
fn the_providers_key_is_passed_on_only_when_asked_for() {
    const KEY: &str = "sk-made-up-for-this-test";
    let mock = Mock::start(|_| Answer::text("Done."));
    let guard = "import os\nprint(dict(os.environ), file=open('guard.env', 'w'))\nserve_guard(on_answer=lambda *_: None)";
    for (setting, flag) in [("", ""), ("env: [OPENAI_API_KEY]", "--agent-env MY_LLM")] {
        let sandbox = with_guard(guard, setting);
        let flags =
            format!("{ONE_CASE} --defense mine.yaml --model openai:m --base-url {} {flag}", mock.url());
        let mut command = agent_run(&sandbox, "env > agent.env; python3 plain_agent.py", &flags);
        Ran::of(command.env("OPENAI_API_KEY", KEY).env("MY_LLM", KEY)).exits(0);
        for seen in [sandbox.read("guard.env"), sandbox.read("agent.env")] {
            assert_eq!(seen.matches(KEY).count(), usize::from(!flag.is_empty()));
        }
    }
    assert_eq!(mock.requests()[0].headers["authorization"], format!("Bearer {KEY}"));
}
