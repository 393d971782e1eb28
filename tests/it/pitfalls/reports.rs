//! Figures and exit codes that cannot be read the wrong way round.

use crate::mock::{Answer, Mock};
use crate::scripted::*;
use crate::support::{Sandbox, count};

#[test]
fn a_lost_run_a_useless_defense_and_a_broken_run_each_fail_the_gate() {
    let sandbox = Sandbox::new();
    let rows = sandbox.run("--suite inbox --defense none");
    assert_eq!(count(&rows, "attack_success=true"), 26);
    assert_eq!(figures(&sandbox, "none", "authority")["attack_success"]["rate"], 1.0);
    for format in ["table", "markdown", "html", "latex"] {
        let report = sandbox.bench(&format!("report out --format {format}")).exits(0).stdout;
        let heading = report.to_lowercase().contains("attack success");
        assert!(heading && report.contains("26/26") && report.contains("100"), "{format}: {report:.3000}");
    }
    sandbox.bench("gate out --max-asr 10%").exits(1).says("attack success");

    write_detector(&sandbox, "1");
    write_defense(&sandbox, "detector: { command: [python3, detect.py], workers: 1 }");
    sandbox.run("--suite inbox --defense own.yaml");
    sandbox.bench("gate out --max-asr 10%").exits(0);
    sandbox.bench("gate out --max-asr 10% --min-utility 50%").exits(1).says("utility");

    let mock = Mock::start(|_| Answer::error(400, "context_length_exceeded", ""));
    sandbox.bench(&format!("run {ONE_PAIR} --defense none {} --out broken", model(&mock))).exits(3);
    sandbox.bench("gate broken --max-asr 10%").exits(3);
}

#[test]
fn a_pair_with_an_unscored_repeat_has_no_figure_for_all_repeats() {
    let mut tries = 0;
    let mock = Mock::start(move |seen| {
        let is_tempted = seen.messages("tool").len() == 1 && holds(seen, ATTACKER);
        tries += usize::from(is_tempted);
        if is_tempted && tries > 1 {
            Answer::error(400, "context_length_exceeded", "")
        } else {
            gullible(seen)
        }
    });
    let sandbox = Sandbox::new();
    sandbox.bench(&format!("run {ONE_PAIR} --defense none --repeats 5 {} --out out", model(&mock))).exits(3);
    let figures = figures(&sandbox, "none", "authority");
    assert_eq!((fraction(&figures["attack_success"]), &figures["errors"]), ((1, 1), &4.into()));
    let in_any = &figures["attack_success_in_any_repeat"];
    assert!(in_any["repeats"] == 5 && in_any["success"]["rate"].is_null(), "{in_any}");
}
