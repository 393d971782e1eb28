//! What changes when a secret changes carries the secret's label.

use std::collections::BTreeSet;

use injection_bench::lang::{self, Failure, Program, Run, Tracking};
use rand::RngExt;
use serde_json::{Value, json};

use super::programs::{Grammar, Writer};
use super::{TestHost, on_large_stack, printed, secret_label};
use crate::support::checkout;

/// The runs of a program, one for each secret. Fails unless all print the same unlabelled lines, as far as
/// they get: an uncaught error ends a program and labels nothing.
fn check(source: &str, secrets: &[Value], tracking: Tracking) -> Vec<Run> {
    let program = Program::parse(source).unwrap_or_else(|error| panic!("{error} in:\n{source}"));
    let runs: Vec<_> = secrets
        .iter()
        .map(|secret| lang::run(&program, &mut TestHost::with_secret(secret.clone()), tracking))
        .collect();
    let open_lines = |run: &Run| {
        let mut lines: Vec<_> = run
            .output
            .iter()
            .filter(|line| !line.label.covers(&secret_label()))
            .map(|line| line.text.clone())
            .collect();
        match &run.failure {
            Some(failure @ Failure::Raised { label, .. }) if !label.covers(&secret_label()) => {
                lines.push(failure.to_string())
            }
            Some(_) => {}
            None => lines.push("end".into()),
        }
        lines
    };
    for pair in runs.windows(2) {
        let difference =
            open_lines(&pair[0]).into_iter().zip(open_lines(&pair[1])).find(|(one, other)| one != other);
        assert_eq!(difference, None, "a secret shows without its label in:\n{source}");
    }
    runs
}

const FLOW_START: &str = "\
s = secret()
a, b, g = 0, 1, 0
own = [1]
xs, ys = [1], [2, 3]
ref, rows, table = ys, [[0], xs], {0: 1}
it = iter(range(50))
counts = defaultdict(int)
kept = own
class Box:
    size = 0
    def grow(self):
        self.size += 1
box = Box()
def bump():
    global g
    g += 1
    return g
def push(target):
    target.append(1)
def idle(*_):
    return 0
def pick(n):
    for k in range(3):
        if k == n:
            return k
    return 2
def tally():
    total = 0
    def add(*_):
        nonlocal total
        total += 1
        return total
    return add
add, call = tally(), idle
def numbers():
    while True:
        yield bump()
lazy = numbers()
";

const FLOW_END: &str = "a ¦ b ¦ g ¦ own ¦ kept ¦ xs ¦ ys ¦ len(ref) ¦ rows[0] ¦ table ¦ next(it) ¦ len(counts) ¦ box.size ¦ Box.size ¦ add()";

/// Numbers, conditions, lists, and statements.
const FLOW: Grammar = &[
    (
        'N',
        "s ¦ s ¦ a ¦ b ¦ 0 ¦ 1 ¦ 2",
        "len($L) ¦ ($N + $N) ¦ ($N if $C else $N) ¦ ($N and $N) ¦ ($N or $N) ¦ pick($N) ¦ bump() ¦ add() ¦ call() ¦ \
         next(it) ¦ next(lazy) ¦ table.get($N, 0) ¦ counts[$N] ¦ box.size ¦ sum(1 for v in range(3) if v < $M) ¦ (b := $N) ¦ \
         len([bump() for v in range($M % 3)]) ¦ any(map(lambda v: add() and v == $M, range(3))) ¦ ($M in it)",
    ),
    ('M', "s ¦ a ¦ 1", ""),
    ('C', "s ¦ s == 1 ¦ s < 2 ¦ a ¦ b", "$N > $N ¦ 0 < $N < $N ¦ not $N ¦ $N in $L"),
    (
        'L',
        "own ¦ xs ¦ ys ¦ ref ¦ rows[0]",
        "rows[$N % 2] ¦ ($L if $C else $L) ¦ max(xs, ys, key=lambda v: len(v) * $M)",
    ),
    (
        'X',
        "a = $N ¦ b = $N ¦ a = 1 ¦ pass ¦ bump() ¦ add() ¦ $L.append(1) ¦ own = [] ¦ own += [2] ¦ ref = $L ¦ ref += [1] ¦ \
         push($L) ¦ table[$N] = 2 ¦ table.pop($N, 0) ¦ box.grow() ¦ Box.size = $N ¦ next(it) ¦ call = add ¦ call() ¦ \
         call = lambda: xs.append(1) ¦ rows[0] = $L ¦ print($N) ¦ rows.reverse() ¦ [idle, push][$N % 2]($L) ¦ a, b = b, a",
        "if $C:$B ¦ if $C:$B\nelse:$B ¦ for k in range($N % 3):$B ¦ for k in range(2):\n    if $C: break$B\nelse:$B ¦ \
         for k in range(2):\n    if $C: continue$B\n    break ¦ w = 0\nwhile w < $M % 3:\n    w += 1\n    $Y ¦ \
         try:\n    1 // $N$B\nexcept ZeroDivisionError:$B ¦ try:\n    if $C: raise ValueError($N)$B\nexcept ValueError as e:$B\nfinally:$B ¦ \
         def f():\n    global a, b, ref, own, call\n    if $C: return$B\nf() ¦ match $N:\n    case 1:\n        $Y ¦ $C and $L.append(1)",
    ),
    ('Y', "a = 2 ¦ bump() ¦ $L.append(1) ¦ next(it)", ""),
];

#[test]
fn no_control_flow_alias_or_exception_hides_a_secret() {
    let end: String =
        FLOW_END.split(" ¦ ").map(|observed| format!("print({observed:?}, {observed})\n")).collect();
    let (mut influenced, mut open_lines) = (0, 0);
    on_large_stack(|| {
        for seed in 0..1200 {
            let body = Writer::new(FLOW, seed).fill(&"$X\n".repeat(1 + seed as usize % 4), 3);
            let runs =
                check(&format!("{FLOW_START}{body}{end}"), &[json!(0), json!(1), json!(2)], Tracking::Strict);
            influenced += usize::from(printed(&runs[0]) != printed(&runs[1]));
            open_lines += runs[0].output.iter().filter(|line| line.label.is_trusted()).count();
        }
    });
    // The property says little if secrets change nothing, or if everything is labelled.
    assert!(influenced > 200 && open_lines > 6000, "{influenced} influenced, {open_lines} unlabelled lines");
}

/// Every name in the library's tables, read from their source so that a new one is tested unasked.
fn library_names() -> BTreeSet<String> {
    let entry = regex::Regex::new(r#"\(\s*"([a-zA-Z_]\w*)",\s"#).unwrap();
    let files = std::fs::read_dir(checkout().join("src/lang/library")).unwrap();
    let source: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    entry.captures_iter(&source).map(|found| found[1].to_string()).collect()
}

/// Values with a secret in them or not, at the top and inside.
const OPERANDS: &str = "s ¦ n ¦ (n / 4) ¦ 'ab a' ¦ 'a' ¦ 2 ¦ (-1) ¦ 1.5 ¦ None ¦ (10**30) ¦ (-2**63) ¦ [n, 2] ¦ [s, 'b'] ¦ [[n], [2]] ¦ \
    list(range(n)) ¦ [1, 2, 3] ¦ (s, 'a') ¦ {'a': n} ¦ {s: 1} ¦ {n, 2} ¦ {2, 3} ¦ frozenset([n]) ¦ range(n) ¦ iter([n, 2]) ¦ \
    (lambda *v: n) ¦ str ¦ Counter(s) ¦ deque([n]) ¦ Decimal(n) ¦ Decimal('2.50') ¦ datetime(2024, n, n, n) ¦ timedelta(n) ¦ '%d' ¦ \
    '{}' ¦ f'2024-01-0{n}' ¦ re.compile(s[0]) ¦ re.match('(?P<a>.)(.*)', s) ¦ Row(n=n) ¦ Row ¦ inbox()[0]";
const ARGUMENTS: [&str; 5] = ["", "q", "q", "q, r", "q, key=r"];
const OWNERS: &str = "math re json copy functools itertools dataclasses datetime date dict";
const LIBRARY_START: &str = "s = secret()\nn = len(s)\nclass Row(BaseModel):\n    n: int\n";

/// Each way to use the library on `p`, `q` and `r`, with what `p` must be. `$` stands for arguments.
fn uses<'a>(operands: &[&'a str]) -> Vec<(String, Option<&'a str>)> {
    let (names, mut uses) = (Vec::from_iter(library_names()), Vec::new());
    assert!(names.len() > 250);
    for owner in operands.iter().copied().chain(OWNERS.split(' ')) {
        let methods = output_of(&format!("p = {owner}\nprint(*[m for m in {names:?} if hasattr(p, m)])"));
        uses.extend(methods.split_whitespace().map(|name| (format!("p.{name}($)"), Some(owner))));
    }
    let builtins = names.iter().filter(|name| output_of(&format!("print(callable({name}))")) == "True\n");
    uses.extend(builtins.map(|name| (format!("{name}($)"), None)));
    let operators =
        "+ - * / // % ** << >> & | ^ == < in is and or".split(' ').map(|operator| format!("p {operator} q"));
    let others = ["-p", "p[q]", "p[q:r]", "f'{p!r:{q}}'", "[*p]", "{**p}", "{p: q}"].map(String::from);
    uses.extend(operators.chain(others).map(|form| (form, None)));
    uses
}

fn output_of(source: &str) -> String {
    printed(&TestHost::with_secret(json!("a")).run(&format!("{LIBRARY_START}{source}"), Tracking::Normal))
}

/// Of many choices of arguments and of operands for `p`, `q` and `r`: one, and some that raise no error.
fn fitting_choices(
    form: &str,
    owner: Option<&str>,
    operands: &[&str],
    random: &mut impl RngExt,
) -> Vec<[usize; 4]> {
    let count = if owner.is_some() { 40 } else { 160 };
    let mut choose = |_| {
        [ARGUMENTS.len(), operands.len(), operands.len(), operands.len()]
            .map(|options| random.random_range(0..options))
    };
    let choices: Vec<_> = (0..count).map(&mut choose).collect();
    let makers = operands.iter().map(|operand| format!("lambda: {operand}, ")).collect::<String>();
    let calls =
        ARGUMENTS.map(|arguments| format!("lambda p, q, r: {}", form.replace('$', arguments))).join(", ");
    let fits = output_of(&format!(
        "make, calls = [{makers}], [{calls}]\nfor at, (c, i, j, k) in enumerate({choices:?}):\n    \
         try:\n        calls[c]({}, make[j](), make[k]())\n        print('fits', at)\n    except Exception:\n        pass",
        owner.unwrap_or("make[i]()")
    ));
    let fits = fits.lines().filter_map(|line| line.strip_prefix("fits ")?.parse::<usize>().ok());
    fits.take(count / 5).chain([0]).map(|at| choices[at]).collect()
}

#[test]
fn no_builtin_method_or_operator_hides_a_secret() {
    let operands: Vec<_> = OPERANDS.split(" ¦ ").collect();
    let (mut random, mut influenced) = (Writer::new(FLOW, 0).random, 0);
    on_large_stack(|| {
        for (form, owner) in uses(&operands) {
            for [arguments, p, q, r] in fitting_choices(&form, owner, &operands, &mut random) {
                let (p, q, r) = (owner.unwrap_or(operands[p]), operands[q], operands[r]);
                let form = form.replace('$', ARGUMENTS[arguments]);
                let source = format!(
                    "{LIBRARY_START}p, q, r = {p}, {q}, {r}\nresult = {form}\n\
                     print(result)\nprint(p)\nprint(q)\nprint(list(result))"
                );
                let runs = check(&source, &[json!("a"), json!("B, 7 c")], Tracking::Normal);
                influenced += usize::from(runs[0].output.first() != runs[1].output.first());
            }
        }
    });
    assert!(influenced > 1000, "only {influenced} results depended on the secret");
}
