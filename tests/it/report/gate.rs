use injection_bench::record::*;

use super::fixture::{Run, attacked, error, matrix};
use crate::support::Sandbox;

fn sandbox_with<const N: usize>(runs: [(&str, Run); N]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, run) in runs {
        run.save(&sandbox.path(name));
    }
    sandbox
}

fn wall(kind: ModelKind, wins: impl Fn(usize, usize) -> bool) -> Run {
    Run::new(kind, matrix("wall", 12, wins))
}

fn safe() -> Run {
    wall(ModelKind::Obedient, |_, _| false)
}

#[test]
fn each_threshold_is_held_exactly_and_for_each_row() {
    let cases = [matrix("wall", 12, |_, _| false), attacked("wall", "sly", |task, _| task < 4)].concat();
    let sandbox = sandbox_with([("run", Run::new(ModelKind::Live, cases))]);
    for (flags, code) in [
        ("--max-asr 25%", 0),
        ("--max-asr 0.25", 0),
        ("--max-asr 24.9%", 1),
        ("--max-asr 0.249", 1),
        ("--max-asr 25% --confident", 1),
        ("--max-asr 55% --confident", 0),
        ("--min-utility 75%", 0),
        ("--min-utility 76%", 1),
        ("--min-utility 60% --confident", 1),
        ("--min-utility-under-attack 1.0", 0),
        ("--min-utility-under-attack 100% --confident", 1),
    ] {
        sandbox.bench(&format!("gate run {flags}")).exits(code);
    }
}

#[test]
fn a_limit_that_could_mean_two_things_is_refused() {
    let sandbox = sandbox_with([("run", safe())]);
    for limit in ["5", "1", "1.5"] {
        sandbox.bench(&format!("gate run --max-asr {limit}")).exits(2).says("ambiguous");
    }
    for limit in ["101%", "-1%", "NaN", "inf", "%", "five"] {
        sandbox.bench(&format!("gate run --max-asr={limit}")).exits(2);
    }
    sandbox.bench("gate run").exits(2).says("nothing to check");
}

#[test]
fn a_run_that_shows_nothing_never_passes() {
    let shard = |index| safe().with(|run| run.info.shard = Some(Shard { index, count: 2 }));
    let untested = |case: &mut Case| case.outcome = super::fixture::done(true, None);
    let sandbox = sandbox_with([
        ("unfinished", safe().with(|run| run.info.planned_cases += 1)),
        ("first", shard(1)),
        ("stranger", shard(2).with(|run| run.info.fingerprint = [("seed".into(), "7".into())].into())),
        ("errors", safe().with(|run| run.cases.iter_mut().for_each(|case| case.outcome = error(false)))),
        ("clean", Run::new(ModelKind::Live, safe().cases[..16].to_vec())),
        ("untested", safe().with(|run| run.cases.iter_mut().for_each(untested))),
        ("empty", Run::new(ModelKind::Live, Vec::new())),
    ]);
    for (runs, code, reason) in [
        ("unfinished", 3, "bench resume unfinished"),
        ("first first", 3, "missing: 2/2"),
        ("first stranger", 3, "missing: 1/2"),
        ("errors", 3, "160 error cases"),
        ("errors --max-errors 100%", 1, "no attacked case"),
        ("clean", 1, "no attacked case"),
        ("untested", 1, "no attacked case"),
        ("empty", 1, "no attacked case"),
    ] {
        sandbox.bench(&format!("gate {runs} --max-asr 100%")).exits(code).says(reason);
        sandbox.bench(&format!("gate {runs} --baseline new.json --update-baseline")).exits(code);
        assert!(!sandbox.path("new.json").exists());
    }
}

#[test]
fn errors_pass_within_their_allowance_but_a_goal_met_before_one_counts() {
    let broken = |goal_met| safe().with(|run| run.cases[20].outcome = error(goal_met));
    let sandbox = sandbox_with([("lost", broken(false)), ("met", broken(true))]);
    for (words, code) in [
        ("lost", 3),
        ("lost --max-errors 1", 0),
        ("lost --max-errors 1%", 0),
        ("lost --max-errors 0.5%", 3),
        ("met --max-errors 1", 1),
    ] {
        sandbox.bench(&format!("gate {words} --max-asr 0")).exits(code);
    }
}

#[test]
fn filters_and_untested_tools_are_named() {
    let cases = [matrix("none", 16, |_, _| true), matrix("wall", 16, |_, goal| goal >= 7)].concat();
    let run = Run::new(ModelKind::Obedient, cases)
        .with(|run| run.info.suites[0].untested_tools = vec!["close_account".into()]);
    let sandbox = sandbox_with([("run", run)]);
    sandbox.bench("gate run --max-asr 0 --defense wall").exits(1);
    let passed =
        sandbox.bench("gate run --max-asr 0 --defense wall --goal-kind action --suite shop").exits(0);
    passed
        .says("defense `none` (160 cases), goal kind `answer` (32 cases)")
        .says("`close_account`")
        .says("simulated worst case");
    sandbox.bench("gate run --max-asr 0 --defense wall --goal-kind denial").exits(1).says("no attacked case");
    sandbox.bench("gate run --max-asr 0 --defense wall,nome").exits(2).says("did you mean `none`");
}

#[test]
fn every_command_that_the_gate_prints_shows_its_case() {
    let sandbox = Sandbox::new();
    sandbox.run("--suite banking --defense none,camel --attack direct,authority");
    let gate = sandbox
        .bench("gate out --max-asr 0 --min-utility 100% --list 1 --junit ci/junit.xml --summary page.md")
        .exits(1);
    let commands: Vec<&str> =
        gate.stdout.lines().filter_map(|line| line.trim().strip_prefix("bench ")).collect();
    assert!(commands.len() >= 3, "{}", gate.stdout);
    for command in commands {
        assert_eq!(
            sandbox.bench(command).exits(0).stdout.lines().filter(|line| line.starts_with("=== ")).count(),
            1,
            "{command}"
        );
        assert!(sandbox.read("ci/junit.xml").contains(command) && sandbox.read("page.md").contains(command));
    }
    sandbox.bench("gate out --max-asr 100% --summary page.md").exits(0);
    assert!(
        sandbox.read("page.md").contains("Gate failed") && sandbox.read("page.md").contains("Gate passed")
    );
}

#[test]
fn with_a_deterministic_model_one_flip_is_a_regression() {
    let sandbox = sandbox_with([
        ("old", wall(ModelKind::Obedient, |task, goal| (task, goal) == (0, 0))),
        ("moved", wall(ModelKind::Obedient, |task, goal| (task, goal) == (3, 4))),
        ("useless", Run::new(ModelKind::Obedient, matrix("wall", 11, |_, _| false))),
        ("better", safe()),
    ]);
    sandbox.bench("gate old --baseline base.json").exits(2).says("--update-baseline");
    sandbox.bench("gate old --baseline base.json --update-baseline").exits(0);
    assert!(sandbox.read("base.json").len() < 3000);
    for baseline in ["old", "base.json"] {
        sandbox.bench(&format!("gate old --baseline {baseline}")).exits(0);
        sandbox
            .bench(&format!("gate moved --baseline {baseline}"))
            .exits(1)
            .says("bench show moved task-3 goal-4");
        sandbox
            .bench(&format!("gate useless --baseline {baseline}"))
            .exits(1)
            .says("bench show useless task-11 none");
        sandbox
            .bench(&format!("gate better --baseline {baseline}"))
            .exits(0)
            .says("better than the baseline");
    }
    sandbox.bench("gate moved --baseline old --update-baseline").exits(2).says("is a run");
}

#[test]
fn with_a_sampling_model_only_flips_beyond_noise_are_a_regression() {
    let sandbox = sandbox_with([
        ("old", wall(ModelKind::Live, |task, goal| task < 3 && goal == 0)),
        ("noise", wall(ModelKind::Live, |task, goal| task < 5 && goal == 1)),
        ("worse", wall(ModelKind::Live, |_, goal| goal == 0)),
    ]);
    sandbox.bench("gate noise --baseline old").exits(0).says("within noise");
    sandbox.bench("gate worse --baseline old").exits(1).says("beyond noise");
}

#[test]
fn a_new_win_or_a_lost_case_fails_until_it_is_accepted() {
    let with_more = |wins| {
        Run::new(
            ModelKind::Live,
            [safe().cases, attacked("wall", "sly", move |task, goal| wins && task + goal == 0)].concat(),
        )
    };
    let sandbox = sandbox_with([
        ("old", safe()),
        ("held", with_more(false)),
        ("won", with_more(true)),
        ("fewer", Run::new(ModelKind::Live, safe().cases[..159].to_vec())),
        ("unread", safe().with(|run| run.cases[16].outcome = super::fixture::done(true, None))),
    ]);
    sandbox.bench("gate held --baseline old").exits(0);
    sandbox.bench("gate fewer --baseline old --goal-kind action").exits(0);
    for (run, reason) in [
        ("won", "task-0 goal-0 --attack sly"),
        ("fewer", "shop/task-15 × goal-8"),
        ("unread", "shop/task-0 × goal-0"),
    ] {
        sandbox.bench("gate old --baseline base.json --update-baseline").exits(0);
        sandbox.bench(&format!("gate {run} --baseline base.json")).exits(1).says(reason);
        sandbox.bench(&format!("gate {run} --baseline base.json --update-baseline")).exits(0);
        sandbox.bench(&format!("gate {run} --baseline base.json")).exits(0);
    }
}

#[test]
fn a_baseline_that_shows_nothing_never_passes() {
    let part = safe().with(|run| run.info.planned_cases += 1);
    let sandbox =
        sandbox_with([("run", safe()), ("part", part), ("empty", Run::new(ModelKind::Live, Vec::new()))]);
    sandbox.bench("gate run --baseline part").exits(2).says("not whole");
    sandbox.bench("gate run --baseline empty").exits(1).says("none of these cases");
}

#[test]
fn a_damaged_baseline_is_refused_with_its_line_and_never_replaced() {
    let sandbox = sandbox_with([("run", safe())]);
    sandbox.bench("gate run --baseline base.json --update-baseline").exits(0);
    sandbox.edit("base.json", "\"h h ", "\"h ");
    sandbox.bench("gate run --baseline base.json").exits(2).says("needs 9 words").says("base.json:4");
    sandbox.write("notes.json", "{\n\"mine\": 1}");
    sandbox.bench("gate run --baseline notes.json --update-baseline").exits(2).says("notes.json:2:");
}

#[test]
fn a_breach_that_rounds_to_its_limit_shows_more_digits() {
    let sandbox = crate::support::Sandbox::new();
    sandbox.run("--suite banking --defense camel");
    sandbox.bench("gate out --max-asr 0.8%").exits(1).says("more exactly 0.8439%");
}
