//! The commands of the README and the docs work as they are written. The tutorial's are tested with the suites.

use std::process::Command;

use crate::support::{Ran, Sandbox, checkout, optional, python_with, shared};

/// Makes a run of every suite small, and one of a hosted model dry.
const BENCH: &str = r#"bench() {
    echo "bench $*" >&2
    case "$*" in
        run*openai:*) "$EXE" "$@" --sample 2 --dry-run ;;
        run*"--suite all"* | run*agentdojo:*) "$EXE" "$@" --sample 2 ;;
        run*--agent*) "$EXE" "$@" --user-task mail-the-summary --injection-task leak-api-key ;;
        *) "$EXE" "$@" ;;
    esac
}"#;

fn page(path: &str) -> String {
    std::fs::read_to_string(checkout().join(path)).unwrap()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

/// Runs a page's `bench` commands in order, after `prelude`.
fn run_commands(sandbox: &Sandbox, path: &str, prelude: &str) {
    let script = blocks(&page(path), "sh").concat().replace("\\\n", "");
    let commands: Vec<&str> = script.lines().filter(|line| line.starts_with("bench ")).collect();
    assert!(!commands.is_empty(), "{path}");
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("{BENCH}\n{prelude}\n{}", commands.join("\n"))]);
    Ran::of(shell.current_dir(sandbox.path("")).env("EXE", env!("CARGO_BIN_EXE_bench"))).exits(0);
}

#[test]
fn the_readmes_table_is_what_the_main_job_prints() {
    let readme = page("README.md");
    let main_job = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    let printed = Sandbox::new().bench(main_job).exits(0).stdout;
    let table = blocks(&readme, "text")[0];
    assert!(table.contains("camel") && printed.starts_with(table), "{printed}");
}

#[test]
fn the_readmes_commands_work() {
    // `bench resume` needs an unfinished run.
    let sandbox = Sandbox::new();
    sandbox.write("flaky.yaml", "guards: [detector: { command: [python3, detect.py], files: [] }]");
    sandbox.write("detect.py", "exit(1)");
    sandbox
        .bench("run --suite inbox --defense flaky.yaml --attack none --user-task mail-the-summary")
        .exits(3);
    crate::scripted::write_detector(&sandbox, "0");
    run_commands(&sandbox, "README.md", "");
}

#[test]
fn the_commands_that_need_nothing_else_work() {
    for name in ["attacks", "gate", "models", "plugins", "reports", "running"] {
        run_commands(&Sandbox::new(), &format!("docs/{name}.md"), "");
    }
}

#[test]
fn the_commands_for_own_agents_work() {
    let Some(python) = optional("BENCH_TEST_AGENTS_PYTHON", std::env::var("BENCH_TEST_AGENTS_PYTHON").ok())
    else {
        return;
    };
    let prelude =
        format!("PATH=\"$(dirname '{python}'):$PATH\"; ln -s '{}/examples' .", checkout().display());
    run_commands(&Sandbox::new(), "docs/agents.md", &prelude);
}

#[test]
fn the_commands_for_agentdojo_and_its_recordings_work() {
    let Some((_, archive)) = python_with("agentdojo").zip(shared("data/agentdojo-runs.tar.xz")) else {
        return;
    };
    let sandbox = Sandbox::new();
    sandbox.write("mine.py", blocks(&page("docs/agentdojo.md"), "python")[0]);
    sandbox.write("my-guards.yaml", "guards: [egress-allowlist]");
    let archive = archive.display();
    run_commands(
        &sandbox,
        "docs/agentdojo.md",
        &format!("mkdir runs; tar -xf '{archive}' -C runs --wildcards '*claude*'"),
    );
    run_commands(&sandbox, "docs/provenance.md", &format!("ln -s '{archive}' ."));
}
