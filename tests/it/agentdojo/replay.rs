//! `--model replay:RUN`.

use super::{import_recorded, verdicts};
use crate::support::{Sandbox, count, python_with, select};

#[test]
fn replaying_the_claude_run_gives_its_recorded_verdicts() {
    let sandbox = Sandbox::new();
    let (Some(_), Some(recorded)) = (python_with("agentdojo"), import_recorded(&sandbox)) else { return };
    let flags = "--suite agentdojo:all@v1.2.1 --defense none --model replay:recorded";
    sandbox.bench(&format!("run {flags}")).exits(2).says("`gpt-4o-2024-05-13+tool_filter`");
    sandbox.bench(&format!("run {flags}@claude-3-7-sonnet-20250219 --out out")).exits(0).says("open-loop");
    let replayed = sandbox.cases("out");
    assert_eq!(replayed.len(), 1046);
    assert_eq!(verdicts(&replayed), verdicts(select(&recorded, "model=claude-3-7-sonnet-20250219")));
}

#[test]
fn a_run_of_our_own_replays_too_and_what_it_lacks_is_left_out() {
    let sandbox = Sandbox::new();
    sandbox
        .bench("run --suite banking --defense none,camel --attack direct --sample 20 --out recorded")
        .exits(0);
    let recorded = sandbox.cases("recorded");
    for (choice, defense) in [("", "none"), ("@obedient+camel", "camel")] {
        let run =
            format!("run --suite banking --defense none --model replay:recorded{choice} --out {defense}");
        sandbox.bench(&run).exits(0).says("no recording");
        let replayed = sandbox.cases(defense);
        assert_eq!(count(&replayed, "attack=direct"), 20);
        assert_eq!(verdicts(&replayed), verdicts(select(&recorded, &format!("defense={defense}"))));
    }
    for (flags, cause) in [
        ("--defense camel", "changes what the model reads"),
        ("--defense none --attack authority", "recorded attack `direct`"),
        ("--defense none --attack adaptive", "cannot react"),
    ] {
        sandbox.bench(&format!("run --suite banking --model replay:recorded {flags}")).exits(2).says(cause);
    }
}
