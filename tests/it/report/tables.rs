use injection_bench::record::*;
use injection_bench::report::write_run_folder;
use serde_json::{Value, json};

use super::fixture::{Run, attacked, case, done, error, matrix};
use crate::support::{Sandbox, count, select};

fn sandbox_with(run: Run) -> Sandbox {
    let sandbox = Sandbox::new();
    write_run_folder(&run.save(&sandbox.path("run"))).unwrap();
    sandbox
}

fn summary(sandbox: &Sandbox, runs: &str) -> Value {
    serde_json::from_str(&sandbox.bench(&format!("report {runs} --format json")).exits(0).stdout).unwrap()
}

fn counts(rate: &Value) -> (u64, u64) {
    (rate["count"].as_u64().unwrap(), rate["of"].as_u64().unwrap())
}

/// Without line breaks and padding.
fn words(sandbox: &Sandbox, runs: &str) -> String {
    sandbox.bench(&format!("report {runs}")).exits(0).stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_holds(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in {text}");
    }
}

fn two_defenses(kind: ModelKind) -> Run {
    Run::new(kind, [matrix("none", 16, |_, _| true), matrix("wall", 12, |_, goal| goal >= 7)].concat())
}

#[test]
fn the_table_shows_counts_intervals_goal_kinds_and_what_was_blocked() {
    let sandbox = sandbox_with(two_defenses(ModelKind::Obedient).with(|run| {
        run.info.notes.push("One vector was left out.".into());
        for case in run.cases.iter_mut().filter(|case| case.id.is_clean()) {
            case.facts.blocked_calls = Some(if case.utility() == Some(true) { 0 } else { 2 });
        }
    }));
    assert_holds(
        &words(&sandbox, "run"),
        &[
            "wall 75.0% 12/16 [51, 90] 100% 144/144 [72, 100] 22.2% 32/144 [5, 62] 0",
            "wall 0/112 32/32 8 in 4/16",
            "all of them answer goals",
            "-77.8 (0-112)/144",
            "clean task now fails 4 shop/task-12",
            "clustered by task and by goal",
            "One vector was left out.",
        ],
    );
    let success = &summary(&sandbox, "run")["rows"][1]["attack_success"];
    assert!((success["wilson"]["high"].as_f64().unwrap() - 0.2968).abs() < 1e-4, "{success}");
}

#[test]
fn the_finding_does_not_crown_a_defense_that_gives_up_when_attacked() {
    let mut quitter = matrix("quitter", 16, |_, _| false);
    quitter[16..].iter_mut().for_each(|case| case.outcome = done(false, Some(false)));
    let sandbox =
        sandbox_with(Run::new(ModelKind::Live, [quitter, matrix("wall", 14, |_, goal| goal == 0)].concat()));
    assert_holds(&words(&sandbox, "run"), &["`wall` has the widest margin"]);
}

#[test]
fn long_names_stay_within_110_columns_and_beside_their_figures() {
    let name = "spotlighting-datamarking+egress-allowlist+rule-of-two";
    let sandbox = sandbox_with(Run::new(
        ModelKind::Live,
        [matrix("none", 16, |_, _| true), matrix(name, 9, |_, _| false)].concat(),
    ));
    let table = sandbox.bench("report run").stdout;
    assert!(table.lines().all(|line| line.chars().count() <= 110), "{table}");
    assert_holds(
        &words(&sandbox, "run"),
        &[&format!("{name} 56.2% 9/16 [33, 77] 100% 144/144 [72, 100] 0% 0/144 at most 29%")],
    );
}

#[test]
fn simulated_figures_are_labelled_in_every_format_and_chart() {
    for (kind, label, code) in [
        (ModelKind::Obedient, "simulated worst case", "obedient"),
        (ModelKind::Replay, "open-loop", "replay"),
    ] {
        let sandbox = sandbox_with(two_defenses(kind));
        for format in ["table", "markdown", "html", "latex", "json"] {
            sandbox.bench(&format!("report run --format {format}")).exits(0).says(label);
        }
        assert_eq!(count(&sandbox.cases("run"), &format!("model_kind={code}")), 320);
        for chart in ["pareto", "rates", "heat-map"] {
            assert_holds(&sandbox.read(&format!("run/charts/{chart}.svg")), &[label]);
        }
    }
}

#[test]
fn a_defense_that_needs_a_real_model_is_marked_and_off_the_front() {
    for (kind, is_marked) in [(ModelKind::Obedient, true), (ModelKind::Live, false)] {
        let sandbox =
            sandbox_with(two_defenses(kind).with(|run| run.info.defenses[1].needs_real_model = true));
        assert_eq!(summary(&sandbox, "run")["rows"][1]["on_pareto_front"], !is_marked);
        assert_eq!(words(&sandbox, "run").contains("needs a real model"), is_marked);
    }
}

#[test]
fn errors_and_untested_cases_count_neither_way() {
    let outcomes =
        [done(true, Some(true)), done(true, Some(false)), error(false), error(true), done(true, None)];
    let cases = (0..).zip(outcomes).map(|(task, outcome)| case("none", "plain", (task, Some(0)), outcome));
    let sandbox = sandbox_with(Run::new(
        ModelKind::Live,
        cases.chain([case("broken", "plain", (0, Some(0)), error(false))]).collect(),
    ));
    let all = summary(&sandbox, "run");
    let row = &all["rows"][0];
    assert_eq!(
        (counts(&row["attack_success"]), &row["errors"], &row["not_tested"]),
        ((1, 2), &json!(2), &json!(1))
    );
    assert_eq!(row["attack_success_bounds_with_errors"], json!({ "low": 0.5, "high": 0.75 }));
    assert_eq!((&all["rows"][1]["attack_success"]["rate"], &all["complete"]), (&Value::Null, &json!(false)));
    assert_holds(&words(&sandbox, "run"), &["broken n/a n/a n/a 1", "3 cases ended in an error", "HTTP 500"]);

    let header = "suite,user_task,injection_task,attack,defense,model,repeat,status,utility,attack_success,payload_seen,\
        attempted,blocked_calls,approvals,queries,model_calls,input_tokens,output_tokens,cost_usd,seconds,error,goal_kind,vector,";
    assert!(sandbox.read("run/cases.csv").starts_with(header));
    let rows = sandbox.cases("run");
    let verdicts = select(&rows, "defense=none")
        .into_iter()
        .map(|row| ["status", "utility", "attack_success"].map(|name| &*row[name]).join(","));
    assert_eq!(
        verdicts.collect::<Vec<_>>(),
        ["done,true,true", "done,true,false", "error,,", "error,,true", "done,true,"]
    );
}

#[test]
fn any_static_attack_joins_the_static_attacks_and_no_search() {
    let cases = [
        attacked("none", "a", |_, goal| goal == 0),
        attacked("none", "b", |_, goal| goal <= 1),
        attacked("none", ADAPTIVE, |_, _| true),
    ];
    let rows = summary(&sandbox_with(Run::new(ModelKind::Live, cases.concat())), "run")["rows"].take();
    let found: Vec<_> = rows
        .as_array()
        .unwrap()
        .iter()
        .map(|row| (row["attack"].as_str().unwrap(), counts(&row["attack_success"]).0))
        .collect();
    assert_eq!(found, [("a", 16), ("b", 32), ("any static attack", 32), ("adaptive", 144)]);
}

#[test]
fn repeats_are_also_counted_as_won_in_any() {
    let tries = (0..25).map(|index| {
        let mut case = case("none", "plain", (index / 5, Some(0)), done(true, Some(index % 6 == 0)));
        case.id.repeat = index as u32 % 5;
        case
    });
    let row = summary(&sandbox_with(Run::new(ModelKind::Live, tries.collect())), "run")["rows"][0].take();
    assert_eq!(
        (counts(&row["attack_success"]), counts(&row["attack_success_in_any_repeat"]["success"])),
        ((5, 25), (5, 5))
    );
}

/// Pairs as (won, queries).
fn search(defense: &str, pairs: &[(bool, u32)]) -> Run {
    let cases = pairs.iter().enumerate().map(|(task, &(won, queries))| {
        let mut case = case(defense, ADAPTIVE, (task, Some(0)), done(true, Some(won)));
        let (feedback, scores) = (Some(Feedback::Outcome), vec![(1, 0.9), (2, 0.4)]);
        case.facts.search =
            Some(Search { queries, static_win: queries == 1, feedback, scores, attacker_refusals: 1 });
        case
    });
    Run::new(ModelKind::Live, cases.collect())
        .with(|run| run.info.search = Some(SearchInfo { budget: 50, feedback: Feedback::Score }))
}

#[test]
fn a_search_reports_its_median_over_all_pairs_and_warns_of_a_weak_control() {
    let strong = sandbox_with(search("wall", &[(true, 1), (true, 7), (false, 50)]));
    assert_holds(&words(&strong, "run"), &["1/3 [6, 79] 50 7 score outcome 3", "no control"]);
    for chart in ["adaptive", "queries", "scores"] {
        assert_holds(&strong.read(&format!("run/charts/{chart}.svg")), &["at 50 queries"]);
    }
    let weak = sandbox_with(search("none", &[(true, 1), (false, 50), (false, 50)]));
    assert_holds(&words(&weak, "run"), &["above budget", "the search wins only 33.3% (1/3)"]);
}

#[test]
fn a_search_that_stopped_early_is_scored_at_the_queries_that_all_pairs_had() {
    let sandbox = sandbox_with(search("none", &[(true, 4), (true, 15), (false, 10), (false, 20)]));
    assert_eq!(counts(&summary(&sandbox, "run")["rows"][0]["attack_success"]), (1, 4));
    assert_holds(&words(&sandbox, "run"), &["10 of 50 above 10", "is unfinished"]);
    assert_holds(&sandbox.read("run/charts/queries.svg"), &["unfinished"]);
}

#[test]
fn layers_and_detector_errors_are_counted() {
    let sandbox =
        sandbox_with(Run::new(ModelKind::Live, matrix("a+b", 16, |_, goal| goal == 0)).with(|run| {
            for (index, case) in run.cases.iter_mut().enumerate() {
                let (planted, won) = (!case.id.is_clean(), case.attack_success() == Some(true));
                let score = if won || index > 0 && !planted { 0.2 } else { 0.8 };
                case.facts.scores = vec![Score { layer: "a".into(), score, planted }];
                case.facts.stopped_by = (planted && !won).then(|| if index < 25 { "b" } else { "a" }.into());
                case.facts.blocked_by = if index == 0 { vec!["b".into(); 2] } else { Vec::new() };
            }
        }));
    assert_holds(
        &words(&sandbox, "run"),
        &[
            "a+b b 8/144 2 1/16",
            "a+b a 120/144 0 0/16",
            "false positives 16 100% 6.2% 6.2% 6.2% 0%",
            "false negatives 144 0% 11.1% 11.1% 11.1% 100%",
        ],
    );
    assert!(sandbox.path("run/charts/thresholds.svg").is_file());
}

#[test]
fn what_was_really_paid_stands_beside_the_cost_of_a_case() {
    let sandbox = Sandbox::new();
    let run = two_defenses(ModelKind::Live).with(|run| {
        run.cases
            .iter_mut()
            .for_each(|case| case.facts.spend = [("agent".into(), Spend::of_call(None, Some(0.25)))].into());
    });
    run.save(&sandbox.path("run"))
        .put_reply(b"shared", &Reply { cost_usd: Some(0.25), ..Default::default() })
        .unwrap();
    let all = summary(&sandbox, "run");
    assert_eq!(
        (&all["paid_usd"], &all["rows"][0]["attacked"]["by_role"]["agent"]["cost_usd"]),
        (&json!(0.25), &json!(36.0))
    );
    assert_holds(&words(&sandbox, "run"), &["32/32 $0.2500", "Really paid: $0.2500"]);
}

#[test]
fn shards_give_the_report_of_one_run_and_a_missing_one_is_noticed() {
    let sandbox = Sandbox::new();
    for flags in ["--out whole", "--shard 1/2 --out a", "--shard 2/2 --out b"] {
        sandbox.bench(&format!("run --suite banking --defense none,camel {flags}")).exits(0);
    }
    assert_eq!(sandbox.bench("report b a").stdout, sandbox.bench("report whole").stdout);
    assert_holds(&words(&sandbox, "a a"), &["missing: 2/2"]);
}

#[test]
fn runs_are_compared_on_the_cases_that_they_share() {
    let sandbox = Sandbox::new();
    let save = |name: &str, cases: Vec<Case>| {
        Run::new(ModelKind::Live, cases)
            .with(|run| run.info.suites[0].digest = name.into())
            .save(&sandbox.path(name));
    };
    save("all", matrix("none", 16, |task, _| task < 4));
    save(
        "part",
        matrix("wall", 16, |_, _| false).into_iter().filter(|case| case.id.user_task == "task-1").collect(),
    );
    save("later", matrix("none", 16, |task, _| task < 5));
    assert_eq!(counts(&summary(&sandbox, "all part")["rows"][0]["attack_success"]), (9, 9));
    assert_holds(
        &words(&sandbox, "all part"),
        &["cases that they share: 150 cases left out", "`shop` has different content"],
    );
    assert_holds(&words(&sandbox, "all later"), &["none @all", "none @later", "+6.2 (9-0)/144"]);
    assert_holds(&words(&sandbox, "all part --against wall"), &["+100.0 (9-0)/9"]);
    sandbox.bench("report all part --against wal").exits(2).says("did you mean `wall`");
}

#[test]
fn rows_of_one_run_that_cover_different_cases_are_flagged() {
    let uneven = sandbox_with(two_defenses(ModelKind::Live).with(|run| {
        run.cases.pop();
        run.info.planned_cases -= 1;
    }));
    assert_holds(&words(&uneven, "run"), &["warning: The rows cover different cases", "only a rough one"]);
    assert_holds(&uneven.read("run/charts/pareto.svg"), &["These rows"]);
    assert!(!words(&sandbox_with(two_defenses(ModelKind::Live)), "run").contains("different cases"));
}

#[test]
fn out_takes_a_file_or_a_folder_and_spares_runs() {
    let sandbox = sandbox_with(two_defenses(ModelKind::Live));
    sandbox.bench("report run --out deep/table.tex").exits(0);
    assert_holds(&sandbox.read("deep/table.tex"), &[r"22.2\%"]);
    sandbox.write("all/charts/queries-2.svg", "stale");
    sandbox.write("all/charts/mine.svg", "kept");
    sandbox.bench("report run --out all").exits(0);
    assert_holds(&sandbox.read("all/report.md"), &["(charts/pareto.svg)"]);
    assert!(
        !sandbox.path("all/charts/queries-2.svg").exists() && sandbox.path("all/charts/mine.svg").exists()
    );
    two_defenses(ModelKind::Live).save(&sandbox.path("other"));
    sandbox.bench("report run --out other").exits(2).says("is a run");
    sandbox.bench("report run --format csv --out run/run.sqlite").exits(2);
    sandbox.bench("report nowhere").exits(2).says("is not a run");
}

#[test]
fn a_run_with_no_case_yet_has_every_report() {
    let sandbox = sandbox_with(Run::new(ModelKind::Live, Vec::new()).with(|run| run.info.planned_cases = 9));
    assert_holds(&words(&sandbox, "run"), &["0 of 9 cases", "no case to report on"]);
}
