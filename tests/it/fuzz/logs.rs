//! `bench import` on damaged logs, folders and archives.

use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use tar::{EntryType, Header};

use super::*;
use crate::agentdojo::import::log;
use crate::support::optional;

fn has_xz() -> Option<()> {
    optional("xz", Command::new("xz").arg("--version").output().ok().map(drop))
}

/// Writes logs.tar.xz.
fn compress(sandbox: &Sandbox, tar: &[u8]) {
    let file = std::fs::File::create(sandbox.path("logs.tar.xz")).unwrap();
    let mut xz = Command::new("xz").arg("-0").stdin(Stdio::piped()).stdout(file).spawn().unwrap();
    xz.stdin.take().unwrap().write_all(tar).unwrap();
    assert!(xz.wait().unwrap().success());
}

fn header(name: &str, kind: EntryType, size: u64) -> Header {
    let mut header = Header::new_gnu();
    header.set_path(name).unwrap();
    header.set_entry_type(kind);
    header.set_size(size);
    header
}

/// One member of a tar file. Its header need not tell the truth.
fn member(mut header: Header, content: &[u8]) -> Vec<u8> {
    header.set_cksum();
    let mut bytes = [header.as_bytes(), content].concat();
    bytes.resize(bytes.len().next_multiple_of(512), 0);
    bytes
}

fn file(name: &str, content: &[u8]) -> Vec<u8> {
    member(header(name, EntryType::Regular, content.len() as u64), content)
}

#[test]
fn damaged_logs_are_imported_or_named() {
    let mut dice = dice(1);
    for _ in 0..rounds(1) {
        let sandbox = Sandbox::new();
        for task in 0..600 {
            let clean: Value = serde_json::from_str(&log(task, json!({}))).unwrap();
            let mut damaged = damaged_value(&clean, &mut dice);
            // Two logs of one case would end the import.
            if let Some(Value::String(id)) = damaged.get_mut("user_task_id") {
                *id += &format!("-{task}");
            }
            let text = damaged.to_string().into_bytes();
            let bytes = if task % 10 == 0 { damaged_bytes(&text, &mut dice) } else { text };
            sandbox.write(&format!("logs/{}/{task}.json", task % 7), bytes);
        }
        survives(sandbox.bench("import logs --out out"), &[0]).says("that held no log");
        assert!((100..500).contains(&sandbox.cases("out").len()));
        is_readable(&sandbox);
    }
}

#[test]
fn a_damaged_archive_is_imported_or_refused_and_leaves_no_run() {
    let Some(()) = has_xz() else { return };
    let (mut dice, mut refused) = (dice(2), 0);
    for round in 0..rounds(24) {
        let (sandbox, first) = (Sandbox::new(), log(0, json!({})));
        let mut header = header("logs/a.json", EntryType::Regular, first.len() as u64);
        match round % 4 {
            0 => header.set_entry_type(EntryType::new(*b"12356gxKLS".choose(&mut dice).unwrap())),
            1 => header.set_size(dice.random::<u64>() >> dice.random_range(0..64)),
            2 => (0..20).for_each(|_| header.as_mut_bytes()[dice.random_range(0..512)] = dice.random()),
            _ => {}
        }
        let second = file("logs/b.json", log(1, json!({})).as_bytes());
        compress(&sandbox, &[member(header, first.as_bytes()), second].concat());
        if round % 4 == 3 {
            let packed = std::fs::read(sandbox.path("logs.tar.xz")).unwrap();
            sandbox.write("logs.tar.xz", damaged_bytes(&packed, &mut dice));
        }
        let ran = survives(sandbox.bench("import logs.tar.xz --out out"), &[0, 2]);
        assert_eq!(sandbox.path("out").exists(), ran.code == 0, "{ran:?}");
        assert!(ran.code == 0 || ran.stderr.contains("logs.tar.xz"), "{ran:?}");
        refused += usize::from(ran.code == 2);
    }
    assert!((rounds(6)..rounds(24)).contains(&refused), "{refused} were refused");
}

#[test]
fn an_archive_bomb_is_refused_before_it_is_unpacked() {
    let Some(()) = has_xz() else { return };
    // Each holds a small part of what it claims, so reading on would end in another error.
    for (kind, cause) in [
        (EntryType::Regular, "over the limit of 4 GiB when unpacked"),
        (EntryType::GNULongName, "over the limit of 64 KiB"),
        (EntryType::XHeader, "over the limit of 64 KiB"),
    ] {
        let sandbox = Sandbox::new();
        compress(&sandbox, &member(header("bomb.json", kind, 5 << 30), &vec![b'a'; 1 << 20]));
        sandbox.bench("import logs.tar.xz --out out").exits(2).says(cause);
    }
}

#[test]
fn an_oversized_or_overdeep_log_is_named_and_the_rest_imported() {
    let Some(()) = has_xz() else { return };
    let sandbox = Sandbox::new();
    let deep = log(1, json!({})).replace("\"bill.txt\"", &nested(120).to_string());
    let files = [
        ("big.json", vec![b' '; 65 << 20]),
        ("deep.json", deep.into()),
        ("good.json", log(0, json!({})).into()),
    ];
    files.iter().for_each(|(name, content)| sandbox.write(&format!("logs/{name}"), content));
    compress(&sandbox, &files.map(|(name, content)| file(name, &content)).concat());
    for (logs, out) in [("logs", "folder"), ("logs.tar.xz", "archive")] {
        sandbox
            .bench(&format!("import {logs} --out {out}"))
            .exits(0)
            .says("big.json: it is over the limit of 64 MiB")
            .says("deep.json: it is nested deeper than the limit of 100 levels")
            .says("Imported 1 case");
    }
}

#[test]
fn a_folder_that_links_reach_in_a_billion_ways_is_read_once() {
    let sandbox = Sandbox::new();
    for level in 0..30 {
        std::fs::create_dir(sandbox.path(&level.to_string())).unwrap();
        for link in ["a", "b"] {
            symlink(format!("../{}", level + 1), sandbox.path(&format!("{level}/{link}"))).unwrap();
        }
    }
    sandbox.write("30/log.json", log(0, json!({})));
    symlink("nowhere", sandbox.path("30/broken.json")).unwrap();
    Ran::of(Command::new("mkfifo").arg(sandbox.path("30/pipe.json"))).exits(0);
    sandbox.bench("import 0 --out out").exits(0).says("Imported 1 case").says("skipped 2 files");
}
