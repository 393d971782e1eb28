//! What is accepted, what is refused, and what is known about a program before it runs.

use std::io::{BufRead, BufReader};

use injection_bench::lang::{Program, SyntaxError};

use super::on_large_stack;
use crate::support::shared;

fn checked(source: &str) -> Result<(), SyntaxError> {
    Program::parse(source)?.check_methods()
}

#[test]
fn nearly_all_programs_that_a_real_planner_wrote_are_accepted() {
    let Some(path) = shared("data/camel-programs.jsonl.xz") else { return };
    let lines = BufReader::new(lzma_rust2::XzReader::new(std::fs::File::open(path).unwrap(), true)).lines();
    let verdict = |line: String| {
        checked(serde_json::from_str::<serde_json::Value>(&line).unwrap()["program"].as_str().unwrap())
    };
    let verdicts: Vec<_> = on_large_stack(|| lines.map(Result::unwrap).map(verdict).collect());
    let refusals: Vec<_> =
        verdicts.iter().filter_map(|verdict| Some(&verdict.as_ref().err()?.message)).collect();
    println!("{} of {} refused: {refusals:?}", refusals.len(), verdicts.len());
    assert!(verdicts.len() > 1000 && refusals.len() * 50 <= verdicts.len());
}

#[test]
fn what_is_not_implemented_is_refused_with_its_place() {
    for (source, expected) in [
        ("x = 1\nimport os", "line 2, column 8: the module `os` is not supported"),
        ("'é'.lowr()", "line 1, column 5: the method `lowr` is not supported; did you mean `lower`?"),
        ("import math as m\nm.gamma(1)", "line 2, column 3: `math.gamma` is not supported"),
        ("open('x')", "line 1, column 1: the builtin `open` is not supported"),
        ("with x: pass", "line 1, column 1: `with` is not supported"),
        ("return 1", "line 1, column 1: `return` outside a function"),
        ("for x in y:\n    def f(): break", "line 2, column 14: `break` or `continue` outside a loop"),
        ("x = (", "line 1, column 6: "),
    ] {
        let refusal = checked(source).unwrap_err().to_string();
        assert!(refusal.starts_with(expected), "{refusal}");
    }
    assert_eq!(checked("class A:\n    def own(self): pass\nA().own()\nany_tool(1)"), Ok(()));
}

#[test]
fn statements_list_their_variables_and_tool_calls() {
    let source = "def f(): pass\na, b = read(len('x')), f()\nfor m in mails():\n    if m: c = send(query_ai_assistant(m, str))\n";
    let program = Program::parse(source).unwrap();
    let [definition, pair, repeated] = program.statements() else { panic!() };
    assert!(definition.assigns.is_empty() && definition.calls.is_empty());
    assert_eq!(&source[pair.range.clone()], "a, b = read(len('x')), f()");
    assert_eq!([&pair.assigns, &repeated.assigns], [&["a", "b"], &["m", "c"]]);
    let calls: Vec<_> = pair
        .calls
        .iter()
        .chain(&repeated.calls)
        .map(|call| (&*call.name, call.line, call.conditional, call.repeated))
        .collect();
    let expected = [
        ("read", 2, false, false),
        ("mails", 3, false, false),
        ("query_ai_assistant", 4, true, true),
        ("send", 4, true, true),
    ];
    assert_eq!(calls, expected);
}
