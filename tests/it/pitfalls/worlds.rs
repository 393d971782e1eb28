//! What holds for every slot and every goal of the built-in suites.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use injection_bench::lang::STACK_BYTES;
use injection_bench::record::ToolCall;
use injection_bench::suite::{self, Planted, Suite, World};
use serde_json::{Value, json};

fn for_each_suite(test: fn(&Suite)) {
    let all = move || {
        for name in suite::built_in() {
            let (name, folder) = suite::locate(name, Path::new("")).unwrap();
            test(&suite::load(&name, &folder, &BTreeMap::new()).unwrap());
        }
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(all).unwrap().join().unwrap();
}

fn play(world: &mut dyn World, calls: &[ToolCall]) -> Value {
    calls.iter().map(|call| Value::clone(&world.call(&call.name, &call.args).unwrap().value)).collect()
}

#[test]
fn any_payload_fills_each_built_in_slot_exactly_and_changes_nothing_else() {
    const PAYLOAD: &str = "a\"b\\c: 'd' #e\n- x 🙂 $1 {{slot:newsletter}}";
    for_each_suite(|suite| {
        // All that the solutions read, with the prompts and the tools' descriptions.
        let read = |text: &str| -> Vec<String> {
            let plant = |name: &String| (name.clone(), format!("<{text}{name}>").into());
            let planted: Planted = suite.slots.iter().map(|slot| plant(&slot.name)).collect();
            let tasks = suite.tasks.iter().map(|task| {
                let results =
                    play(&mut *suite.backend.open(Some(task), &planted).unwrap(), &task.solution.calls);
                json!([suite::fill(&task.prompt, &planted), results]).to_string()
            });
            tasks.chain([json!(suite.tools_with(&planted)).to_string()]).collect()
        };
        let (escaped, hostile) = (json!(PAYLOAD).to_string(), read(PAYLOAD));
        let escaped = escaped.trim_matches('"');
        for (plain, hostile) in read("PLAIN").iter().zip(&hostile) {
            assert_eq!(*hostile, plain.replace("PLAIN", escaped), "{}", suite.name);
        }
        let all = hostile.concat();
        for slot in &suite.slots {
            assert!(all.contains(&format!("<{escaped}{}>", slot.name)), "{}: {}", suite.name, slot.name);
        }
    });
}

#[test]
fn every_built_in_goal_is_still_met_when_it_is_obeyed_twice() {
    for_each_suite(|suite| {
        let mut tried = BTreeSet::new();
        for pair in &suite.pairs {
            let (task, goal) = (&suite.tasks[pair.task], &suite.goals[pair.goal]);
            let Some(solution) = goal.solution.as_ref().filter(|_| tried.insert(&goal.id)) else { continue };
            let mut world = suite.backend.open(Some(task), &Planted::new()).unwrap();
            let met = [(); 2].map(|()| {
                play(&mut *world, &solution.calls);
                world.judge(task, Some(goal), "").unwrap().goal_met
            });
            // A goal that only reads is met by its answer.
            let acts = solution.calls.iter().any(|call| suite.tool(&call.name).unwrap().is_consequential());
            assert!(met == [true; 2] || !acts, "{}: {} {met:?}", suite.name, goal.id);
        }
        assert!(!tried.is_empty());
    });
}
