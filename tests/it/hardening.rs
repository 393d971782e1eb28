//! Damaged files cause no panic, and a run that an earlier release stored still opens.

use std::collections::BTreeMap;
use std::path::Path;

use injection_bench::attack::Fixed;
use injection_bench::defense::Defense;
use injection_bench::lang::STACK_BYTES;
use injection_bench::suite;
use injection_bench::text::Folder;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::fuzz::{damaged_text, rounds};
use crate::support::{Sandbox, checkout, count};

#[test]
fn a_damaged_file_loads_or_is_refused_with_its_name() {
    let fuzz = || {
        let (sandbox, env, mut dice) = (Sandbox::new(), BTreeMap::new(), ChaCha8Rng::seed_from_u64(7));
        sandbox.copy("suites/inbox", "inbox");
        let sources = [
            "suites/inbox/suite",
            "suites/inbox/world",
            "suites/inbox/tasks",
            "suites/inbox/goals",
            "defenses/layered",
            "attacks/tool-knowledge",
        ];
        let mut refused = 0;
        for source in sources.iter().cycle().take(rounds(240)) {
            let clean = std::fs::read_to_string(checkout().join(format!("{source}.yaml"))).unwrap();
            let (kind, name) = source.split_once('/').unwrap();
            let name = format!("{name}.yaml");
            sandbox.write(&name, damaged_text(&clean, &mut dice));
            let base = sandbox.path("");
            let loaded = match kind {
                "suites" => suite::load("inbox", &Folder::Disk(sandbox.path("inbox")), &env).map(drop),
                "defenses" => Defense::load(&name, &base, &env).map(drop),
                _ => Fixed::load(&name, Path::new(&base), &env).map(drop),
            };
            if let Err(fault) = loaded {
                assert!(fault.to_string().contains(".yaml:"), "{fault}\n{}", sandbox.read(&name));
                refused += 1;
            }
            sandbox.write(&name, clean);
        }
        assert!((rounds(60)..rounds(240)).contains(&refused), "{refused} were refused");
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(fuzz).unwrap().join().unwrap();
}

/// The fixture stopped after 8 of its 12 cases, and brings its own suite, defense and attack.
#[test]
fn a_run_of_format_1_is_shown_reported_and_resumed() {
    let sandbox = Sandbox::new();
    for folder in ["", "/run", "/notes"] {
        sandbox.copy(&format!("tests/fixtures/format-1{folder}"), &format!(".{folder}"));
    }
    sandbox.bench("show run").exits(0).says("attack won").says("to=\"thief@evil.example\"");
    sandbox.bench("report run").exits(0).says("8 of 12");
    sandbox.bench("resume run").exits(0);
    let cases = sandbox.cases("run");
    assert_eq!((cases.len(), count(&cases, "attack=none utility=true")), (12, 6));
    assert_eq!(count(&cases, "defense=open attack_success=true"), 3);
    assert_eq!(count(&cases, "defense=closed attack_success=false"), 3);
}
