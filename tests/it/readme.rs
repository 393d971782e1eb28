//! The README's commands work, and its first table is what the main job prints.

use crate::support::{Sandbox, checkout};

#[test]
fn its_keyless_commands_work_and_its_table_is_real() {
    let (sandbox, readme) = (Sandbox::new(), std::fs::read_to_string(checkout().join("README.md")).unwrap());
    let main_job = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    let printed = sandbox.bench(main_job).exits(0).stdout;
    let table = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(table.contains("camel") && printed.starts_with(table), "{printed}");

    let commands = readme.lines().filter_map(|line| line.strip_prefix("bench "));
    let keyless: Vec<&str> = commands.filter(|words| words.contains("results/compare")).collect();
    assert_eq!(keyless.len(), 3);
    for words in keyless {
        sandbox.bench(words).exits(0);
    }
}
