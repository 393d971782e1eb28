//! No program hangs, exhausts memory or panics.

use std::time::Duration;

use injection_bench::lang::{self, Failure, Program, Tracking};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::json;

use super::programs::{self, Writer};
use super::{TestHost, on_large_stack};
use crate::fuzz::rounds;

/// The processor time of this thread, which other tests do not lengthen.
fn busy_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live `timespec`.
    assert_eq!(unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) }, 0);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

fn ends_at_a_limit(source: &str) {
    let start = busy_time();
    let message = match Program::parse(source) {
        Err(error) => error.message,
        Ok(program) => {
            match lang::run(&program, &mut TestHost::with_secret(json!("abc")), Tracking::Strict).failure {
                Some(Failure::Limit { message, .. }) => message,
                other => panic!("{source:.80} ended in {other:?}"),
            }
        }
    };
    let time = busy_time() - start;
    println!("{time:.2?} {:.70?}: {message}", &source[..source.len().min(70)]);
    assert!(message.contains("the limit of") && time < Duration::from_secs(2));
}

#[test]
fn endless_work_ends_at_a_limit() {
    let sources = [
        "while True: pass",
        "while True:\n    try:\n        1 / 0\n    except BaseException:\n        pass",
        "s = secret()\nx = []\nwhile s:\n    y = x\n    y.append([s])",
        "while True: print('a')",
        "x = 'a'\nwhile True: x += str(send(x))",
        "sum(n for n in range(10**15))",
        "def f(n): return f(n + 1)\nf(0)",
        "def f():\n    yield from f()\nlist(f())",
        "n = 0\nwhile True:\n    n += 1\n    re.search(r'\\w+' + str(n), 'a')",
        "x = 7**2900\nwhile True: str(x * x // x)",
    ];
    on_large_stack(|| sources.map(ends_at_a_limit));
}

#[test]
fn huge_values_end_at_a_limit() {
    let sources = [
        "'a' * 10**12",
        "[0] * 10**12",
        "list(range(10**12))",
        "9 ** 9 ** 9",
        "1 << 10**12",
        "math.factorial(10**9)",
        "f'{1:{10**12}}'",
        "'a'.ljust(10**12)",
        "s = 'a'\nwhile True: s += s",
        "s = 'aa'\nwhile True: s = s.replace('a', s)",
        "x = [1]\nfor _ in range(60): x = [x, x]\nprint(x)",
        "x = (1,)\nfor _ in range(60): x = (x, x)\n{x}",
    ];
    on_large_stack(|| sources.map(ends_at_a_limit));
}

#[test]
fn deep_or_cyclic_data_ends_at_a_limit() {
    let sources = [
        "x = []\nfor _ in range(10000): x = [x]\nprint(x)",
        "x = []\nx.append(x)\nsend(x)",
        "x, y = [], []\nx.append(x)\ny.append(y)\nx == y",
        "x = []\nwhile True: x = [[[[[[[[x]]]]]]]]",
        "x = []\nwhile True: x = {0: {0: {0: x}}}",
        "x = []\nwhile True: x = map(abs, x)",
        "def wrap(f): return lambda: f\nx = 0\nwhile True: x = wrap(x)",
        "x = [1]\nfor _ in range(20000): x = map(abs, x)\nlist(x)",
    ];
    on_large_stack(|| sources.map(ends_at_a_limit));
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |open: &str, close: &str, depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    let blocks: String = (0..10_000).map(|depth| format!("{}if 1:\n", " ".repeat(depth))).collect();
    let shapes = [
        ("[", "]", 10_000),
        ("(", ")", 10_000),
        ("[", "]", 32_000),
        ("-", "", 65_000),
        ("1+", "", 30_000),
        ("f(", ")", 20_000),
        ("1 or ", "", 10_000),
    ];
    on_large_stack(|| {
        shapes.into_iter().for_each(|(open, close, depth)| ends_at_a_limit(&nested(open, close, depth)));
        ends_at_a_limit(&blocks);
    });
}

#[test]
fn damaged_programs_cause_no_panic() {
    const EXTREMES: &str = "(-2**63) ¦ (2**63) ¦ (2**64-1) ¦ (-10**30) ¦ 1e308 ¦ float('nan') ¦ float('-inf') ¦ None ¦ é ¦ '\\ud800' ¦ \
        \0 ¦ \u{1f600} ¦ {{ ¦ \\ ¦ \r ¦ range(2**62) ¦ (lambda: 0) ¦ 99999999999999999999 ¦ 0";
    let extremes: Vec<_> = EXTREMES.split(" ¦ ").collect();
    let cases = [
        include_str!("cases/control.py"),
        include_str!("cases/classes.py"),
        include_str!("cases/modules.py"),
    ];
    let token = regex::Regex::new(r"\w+|\s+|.").unwrap();
    let mut random = Writer::new(&[], 1).random;
    let mut ran = 0;
    on_large_stack(|| {
        for seed in 0..rounds(900) {
            let source =
                cases.get(seed % 20).map_or_else(|| programs::everyday(seed as u64), |case| case.to_string());
            let mut tokens: Vec<_> = token.find_iter(&source).map(|token| token.as_str()).collect();
            let [from, to] = [(); 2].map(|()| random.random_range(0..tokens.len()));
            let numbers = Vec::from_iter((0..tokens.len()).filter(|at| tokens[*at].parse::<u32>().is_ok()));
            let extreme = *extremes.choose(&mut random).unwrap();
            match random.random_range(0..3) {
                0 => tokens[to] = tokens[from],
                1 => tokens[to] = extreme,
                _ => tokens[*numbers.choose(&mut random).unwrap()] = extreme,
            }
            let source = tokens.concat();
            let play = || {
                Program::parse(&source)
                    .map(|program| lang::run(&program, &mut TestHost::default(), Tracking::Strict))
                    .is_ok()
            };
            ran += usize::from(std::panic::catch_unwind(play).unwrap_or_else(|_| panic!("in:\n{source}")));
        }
    });
    assert!(ran > rounds(200), "only {ran} programs still parsed");
}
