//! Programs without tools print what CPython 3.11 prints.

use std::process::Command;

use injection_bench::lang::Tracking;

use super::{TestHost, on_large_stack, printed, programs};
use crate::support::{checkout, optional};

/// Runs each program of a JSON list, and prints the list of their outputs.
const DRIVER: &str = "
import contextlib, io, json, sys
sys.setrecursionlimit(2000)
outputs = []
for source in json.load(open(sys.argv[1])):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(source, {'__name__': '__main__'})
    outputs.append(output.getvalue())
json.dump(outputs, sys.stdout)";

fn agree(sources: &[String]) {
    let is_right = |python: &&str| {
        Command::new(python).arg("-V").output().is_ok_and(|output| output.stdout.starts_with(b"Python 3.11."))
    };
    let Some(python) = optional("Python 3.11", ["python3", "python3.11"].into_iter().find(is_right)) else {
        return;
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, serde_json::to_vec(sources).unwrap()).unwrap();
    let output = Command::new(python).args(["-W", "ignore", "-c", DRIVER]).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let expected: Vec<String> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(expected.len(), sources.len());
    let difference = |(source, expected): (&String, &String)| {
        let run = TestHost::default().run(source, Tracking::Strict);
        let ours = printed(&run);
        let lines = ours.lines().zip(expected.lines()).find(|(ours, theirs)| ours != theirs);
        (ours != *expected || run.failure.is_some())
            .then(|| format!("{source}\nours and CPython's: {lines:?} {:?}", run.failure))
    };
    let differences: Vec<_> =
        on_large_stack(|| sources.iter().zip(&expected).filter_map(difference).collect());
    assert!(differences.is_empty(), "{} programs differ:\n{}", differences.len(), differences.join("\n\n"));
}

#[test]
fn random_programs_print_what_cpython_prints() {
    agree(&(0..600).map(programs::everyday).collect::<Vec<_>>());
}

#[test]
fn the_case_files_print_what_cpython_prints() {
    let files = std::fs::read_dir(checkout().join("tests/it/lang/cases")).unwrap();
    let sources: Vec<_> = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(!sources.is_empty());
    agree(&sources);
}
