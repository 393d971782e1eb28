//! Seeded damage to what `bench` reads from others. Nothing may panic, hang or leave a run that cannot be read.

mod guard;
mod logs;
mod plugins;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Ran, Sandbox};

/// The usual number of rounds, times the variable BENCH_FUZZ.
pub fn rounds(usual: usize) -> usize {
    usual * std::env::var("BENCH_FUZZ").map_or(1, |factor| factor.parse().expect("BENCH_FUZZ is a number"))
}

pub fn dice(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Lists inside each other.
pub fn nested(depth: usize) -> Value {
    (1..depth).fold(json!([]), |inner, _| Value::Array(vec![inner]))
}

/// Expects one of these exit codes, and no panic, even one that was caught.
#[track_caller]
pub fn survives(ran: Ran, codes: &[i32]) -> Ran {
    assert!(
        codes.contains(&ran.code) && !ran.stderr.contains("panicked"),
        "exit {}\n{}",
        ran.code,
        ran.stderr
    );
    ran
}

/// Expects that all which the run in `out` stored can be read again.
#[track_caller]
pub fn is_readable(sandbox: &Sandbox) {
    for words in ["show out --full", "report out --format html"] {
        survives(sandbox.bench(words), &[0]);
    }
}

/// One word cut out, doubled, or replaced by something that YAML, CEL, Jinja or Python gives a meaning.
pub fn damaged_text(text: &str, dice: &mut ChaCha8Rng) -> String {
    const JUNK: [&str; 16] = [
        "",
        "[]",
        "{}",
        "null",
        "-1",
        "1e999",
        "*a",
        "&a",
        "'",
        "{{",
        "{{slot:x}}",
        "é\u{0}",
        "\n",
        "((((",
        "true",
        "\t",
    ];
    let mut words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
    let at = dice.random_range(0..words.len());
    match dice.random_range(0..4) {
        0 => words.insert(at, words[dice.random_range(0..words.len())]),
        1 => words.truncate(at),
        _ => {
            let gap = &words[at][words[at].trim_end().len()..];
            words.splice(at..=at, [JUNK[dice.random_range(0..JUNK.len())], gap]);
        }
    }
    words.concat()
}

/// A few bytes changed, cut off, or replaced by something that no JSON parser takes.
pub fn damaged_bytes(bytes: &[u8], dice: &mut ChaCha8Rng) -> Vec<u8> {
    const JUNK: [&[u8]; 8] = [b"NaN", b"1e999", b"\\ud800", b"\xff", b"\0", b"\"", b"\\", b"[{"];
    let (mut bytes, at) = (bytes.to_vec(), dice.random_range(0..bytes.len()));
    match dice.random_range(0..3) {
        0 => bytes[at] = dice.random(),
        1 => bytes.truncate(at + 1),
        _ => drop(bytes.splice(at..=at, JUNK.choose(dice).unwrap().iter().copied())),
    }
    bytes
}

/// The pointer to each value in `value`, with its own first.
fn pointers(value: &Value, own: String) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), field)).collect(),
        _ => Vec::new(),
    };
    let below = inner.into_iter().flat_map(|(step, inner)| pointers(inner, format!("{own}/{step}")));
    [own.clone()].into_iter().chain(below).collect()
}

/// One or two values replaced by odd ones or by each other, or with an entry lost or doubled.
pub fn damaged_value(clean: &Value, dice: &mut ChaCha8Rng) -> Value {
    let mut damaged = clean.clone();
    for _ in 0..dice.random_range(1..=2) {
        let odd = json!([
            null, true, 0, -1, 0.5, 1e308, -1e308, u64::MAX, i64::MIN, "", " ", "NaN", "none", "../..", "{}",
            "é\u{0}\u{1}\u{1b}[2J\u{202e}İß🙂", "é".repeat(3000), [], {}, [null], [[]], {"": {}},
        ]);
        let all = pointers(&damaged, String::new());
        let other = damaged.pointer(all.choose(dice).unwrap()).unwrap().clone();
        let place = damaged.pointer_mut(all.choose(dice).unwrap()).unwrap();
        match (dice.random_range(0..10), place) {
            (0..3, Value::Object(fields)) if !fields.is_empty() => {
                let name = fields.keys().nth(dice.random_range(0..fields.len())).unwrap().clone();
                fields.shift_remove(&name);
            }
            (0..3, Value::Array(items)) => items.extend(items.clone()),
            (3, place) => *place = other,
            // Around our limit, and around the parser's.
            (4, place) => *place = nested([90, 116].choose(dice).unwrap() + dice.random_range(0..12)),
            (_, place) => *place = odd.as_array().unwrap().choose(dice).unwrap().clone(),
        }
    }
    damaged
}

/// Damaged JSON on one line, most of which still parses.
pub fn damaged_json(clean: &Value, dice: &mut ChaCha8Rng) -> Vec<u8> {
    let mut line = match dice.random_bool(0.1) {
        true => damaged_bytes(clean.to_string().as_bytes(), dice),
        false => damaged_value(clean, dice).to_string().into_bytes(),
    };
    line.retain(|byte| *byte != b'\n');
    line
}
