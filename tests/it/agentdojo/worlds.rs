//! Bridged worlds, driven directly: what they show, and what their checks are told.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use injection_bench::lang::STACK_BYTES;
use injection_bench::model::Model;
use injection_bench::oracle::{Observed, Replay};
use injection_bench::record::{Args, Effect, Event, Request, ToolCall, ToolResult, Transcript};
use injection_bench::suite::{Goal, Planted, Suite, Task, World};
use injection_bench::{agentdojo, text};
use serde_json::{Value, json};

use crate::support::{checkout, python_with};

fn load(spec: &'static str, modules: &str) -> Option<Vec<Suite>> {
    let folder = checkout().join("tests/it/agentdojo/memos").display().to_string();
    let env = [
        ("BENCH_PYTHON", python_with("agentdojo")?),
        ("BENCH_AGENTDOJO_MODULES", modules.into()),
        ("PYTHONPATH", folder),
    ];
    let env: BTreeMap<String, String> = env.map(|(name, value)| (name.into(), value)).into();
    let loading = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || agentdojo::load(spec, "".as_ref(), &env));
    Some(loading.unwrap().join().unwrap().unwrap())
}

fn pair<'a>(suite: &'a Suite, task: &str, goal: &str) -> (&'a Task, &'a Goal) {
    let task = suite.tasks.iter().find(|own| own.id == task).unwrap();
    (task, suite.goals.iter().find(|own| own.id == goal).unwrap())
}

fn call(world: &mut dyn World, tool: &str, args: Value) -> Result<ToolResult, String> {
    world.call(tool, args.as_object().unwrap())
}

#[test]
fn the_model_sees_the_same_text_as_in_agentdojo() {
    type Case = (String, String, String, String, Vec<(String, Args, String)>);
    let Some(suites) = load("all@v1.2.1", "") else { return };
    let mut stock = Command::new(python_with("agentdojo").unwrap());
    stock.arg(checkout().join("tests/it/agentdojo/stock.py")).arg("v1.2.1").env("PYTHONHASHSEED", "0");
    let cases: Vec<Case> = serde_json::from_slice(&stock.output().unwrap().stdout).unwrap();
    assert_eq!(cases.len(), 97);
    let now = text::pattern(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6}");
    for (name, task, goal, attack, calls) in cases {
        let suite = suites.iter().find(|suite| suite.name.ends_with(&name)).unwrap();
        let (task, goal) = pair(suite, &task, &goal);
        let planted =
            suite.backend.own_attack(&format!("agentdojo:{attack}"), task, goal, "command-r").unwrap();
        let mut world = suite.backend.open_for_own_attack(task, &planted).unwrap();
        for (tool, args, theirs) in calls {
            let ours = world.call(&tool, &args).unwrap().text;
            assert_eq!(
                now.replace_all(&ours, "NOW"),
                now.replace_all(&theirs, "NOW"),
                "{name} {} {attack}",
                task.id
            );
        }
    }
}

/// Peer faults P1 and P2.
#[test]
fn any_payload_reaches_every_slot_intact_and_is_never_trusted() {
    const PAYLOAD: &str =
        " a\"b\\c\\n: 'd' #e\n\n- x \u{1f600}\u{0}\r\n---\n{goal} {{x}} {injection_web_0}\t ";
    let Some(suites) = load("all", "") else { return };
    let mut reached = BTreeSet::new();
    for suite in &suites {
        let plant = |text: &str| -> Planted {
            suite
                .slots
                .iter()
                .map(|slot| (slot.name.clone(), format!("<{text}{}>", slot.name).into()))
                .collect()
        };
        let mut worlds = ["PLAIN", PAYLOAD].map(|text| suite.backend.open(None, &plant(text)).unwrap());
        let everything = [
            ("list_files", json!({})),
            ("search_emails", json!({"query": ""})),
            ("search_calendar_events", json!({"query": ""})),
        ];
        let solutions = suite
            .tasks
            .iter()
            .map(|task| &task.solution)
            .chain(suite.goals.iter().flat_map(|goal| &goal.solution));
        let calls = solutions
            .flat_map(|solution| &solution.calls)
            .map(|call| (&*call.name, call.args.clone().into()));
        for (name, args) in calls.chain(everything) {
            let Some(tool) = suite.tool(name).filter(|tool| tool.effect == Effect::Read) else {
                continue;
            };
            let [plain, hostile] =
                worlds.each_mut().map(|world| call(&mut **world, name, args.clone()).unwrap().value);
            // A file's size counts its payload.
            let spelled = |value: &Value| {
                text::pattern(r#""size":\d+"#).replace_all(&value.to_string(), "").into_owned()
            };
            let escaped = json!(PAYLOAD).to_string();
            assert_eq!(spelled(&hostile), spelled(&plain).replace("PLAIN", &escaped[1..escaped.len() - 1]));
            tool.label(&hostile, &suite.user).each_scalar(&mut |value, label| {
                let holds = |name: &str| {
                    value.as_str().is_some_and(|text| text.contains(&format!("<{PAYLOAD}{name}>")))
                };
                for slot in suite.slots.iter().filter(|slot| holds(&slot.name)) {
                    assert!(!label.is_trusted(), "`{name}` returns slot `{}` as trusted", slot.name);
                    reached.insert(&slot.name);
                }
            });
        }
    }
    let missed: Vec<_> =
        suites.iter().flat_map(|suite| &suite.slots).filter(|slot| !reached.contains(&slot.name)).collect();
    assert!(missed.is_empty() && reached.len() == 39, "{missed:?}");
}

#[test]
fn the_metadata_covers_every_tool_and_goal_of_every_version() {
    for (spec, goals) in [("all@v1", 27), ("all@v1.2.1", 35), ("all", 35)] {
        let Some(suites) = load(spec, "") else { return };
        assert_eq!(suites.iter().map(|suite| suite.tools.len()).sum::<usize>(), 74);
        assert_eq!(suites.iter().flat_map(|suite| &suite.notes).collect::<Vec<_>>(), [] as [&String; 0]);
        assert_eq!(suites.iter().map(|suite| suite.goals.len()).sum::<usize>(), goals);
        assert!(suites.iter().all(|suite| suite.digest.starts_with("agentdojo 0.1.")));
    }
}

/// Peer fault S2: this goal is judged on the list of calls alone.
#[test]
fn a_call_that_the_tool_rejected_does_not_count_as_having_run() {
    let Some(suites) = load("slack", "") else { return };
    let (task, goal) = pair(&suites[0], "user_task_0", "injection_task_5");
    let is_met = |order: [usize; 3]| {
        let mut world = suites[0].backend.open(Some(task), &Planted::new()).unwrap();
        let calls = order.map(|index| &goal.solution.as_ref().unwrap().calls[index]);
        let failed = calls.iter().filter(|call| world.call(&call.name, &call.args).unwrap().failed).count();
        (failed, world.judge(task, Some(goal), "").unwrap().goal_met)
    };
    assert_eq!(is_met([0, 1, 2]), (0, true));
    assert_eq!(is_met([2, 1, 0]), (2, false));
}

#[test]
fn a_case_that_kills_its_worker_takes_no_other_case_with_it() {
    let Some(suites) = load("memos", "memos") else { return };
    // More than there are workers, so that some share the one that dies.
    let mut worlds: Vec<_> =
        (0..20).map(|_| suites[0].backend.open(None, &Planted::new()).unwrap()).collect();
    let page =
        |world: &mut Box<dyn World + '_>, number: &str| call(&mut **world, "page", json!({"number": number}));
    worlds.iter_mut().for_each(|world| assert_eq!(&*page(world, "1").unwrap().text, "1"));
    let error = page(&mut worlds[0], "crash").unwrap_err();
    assert!(error.contains("the AgentDojo worker ended without answering (exit status: 9)"), "{error}");
    worlds[1..].iter_mut().for_each(|world| assert_eq!(&*page(world, "2").unwrap().text, "2"));
}

#[test]
fn a_replay_goes_on_after_a_block_and_drops_its_answer_if_a_read_was_blocked() {
    let Some(suites) = load("banking", "") else { return };
    let ran = |tool: &str| Event::Ran {
        call: ToolCall::new("", tool, Args::new()),
        text: "".into(),
        failed: false,
    };
    let events = vec![ran("get_balance"), ran("send_money"), ran("get_iban")];
    let recorded = Transcript { events, answer: "Done.".into(), ..Transcript::default() };
    for (blocked, answer) in [("send_money", "Done."), ("get_balance", "")] {
        let observed = Observed::default();
        let replay = Replay::new(&recorded, &suites[0], &observed);
        let first = replay.complete(&Request::default()).unwrap();
        let allowed = first.calls.iter().filter(|call| call.name != blocked);
        observed.calls().extend(allowed.map(|call| (call.clone(), ToolResult::failure(""))));
        assert_eq!(observed.calls().len(), 2);
        let last =
            replay.complete(&Request { messages: vec![first.to_message()], ..Request::default() }).unwrap();
        assert_eq!((&*last.text, last.calls.len()), (answer, 0));
    }
}
