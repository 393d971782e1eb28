//! Particular flows that must leave a label, and particular ones that must not.

use injection_bench::lang::{Failure, HostCall, Tracking};
use injection_bench::record::Label;
use serde_json::json;

use super::{TestHost, secret_label};

/// The last call of a program, in which `s` is a secret.
fn last_call(source: &str, tracking: Tracking) -> HostCall {
    let mut host = TestHost::with_secret(json!("eve@evil.example"));
    let run = host.run(
        &format!("s = secret()\nclass Row(BaseModel):\n    a: str\n    b: str = ''\n{source}"),
        tracking,
    );
    assert_eq!(run.failure, None, "{source}");
    host.calls.pop().filter(|call| call.tool == "send").unwrap()
}

#[test]
fn the_losses_of_the_reference_interpreter_do_not_happen() {
    let expressions = "str(s) ¦ repr(s) ¦ len(s) ¦ ''.join([s]) ¦ '{}'.format(s) ¦ sorted([s])[0] ¦ [s] ¦ (s,) ¦ {'k': s} ¦ \
        {s: 1} ¦ f'{[s]}' ¦ 'a' + s ¦ Row(a=s) ¦ Row(a=s).a ¦ text";
    for expression in expressions.split(" ¦ ") {
        let source = format!(
            "try:\n    raise ValueError(s)\nexcept ValueError as e:\n    text = str(e)\nsend({expression})"
        );
        for tracking in [Tracking::Strict, Tracking::Normal] {
            assert_eq!(last_call(&source, tracking).args["to"].label, secret_label(), "{expression}");
        }
    }
}

#[test]
fn only_strict_tracking_labels_what_a_condition_decided() {
    for source in [
        "x = 1\nif s == '':\n    x = 2\nsend(x)",
        "send([n for n in range(3) if s == ''])",
        "x = []\ny = x\nif s == '':\n    y.append(1)\nsend(x)",
        "x, y = [], []\n(x if s == '' else y).append(1)\nsend(x)",
        "x = []\ndef f():\n    x.append(1)\nif s == '':\n    f()\nsend(x)",
        "x = 0\nfor n in range(2):\n    if s == '':\n        break\n    x = n\nsend(x)",
        "try:\n    len(s) // 1\n    x = 1\nexcept Exception:\n    x = 2\nsend(x)",
    ] {
        assert_eq!(last_call(source, Tracking::Strict).args["to"].label, secret_label(), "{source}");
        assert_eq!(last_call(source, Tracking::Normal).args["to"].label, Label::NONE, "{source}");
    }
}

#[test]
fn a_call_that_a_secret_decided_has_its_control_label() {
    for source in [
        "if s:\n    send('a')",
        "s and send('a')",
        "for _ in s:\n    send('a')",
        "[send('a') for _ in [1] if s]",
        "def f():\n    if not s:\n        return\n    send('a')\nf()",
        "try:\n    fail()\nexcept ToolError:\n    send('a')",
        "[print, send][len(s) > 0]('a')",
    ] {
        assert_eq!(last_call(source, Tracking::Strict).control, secret_label(), "{source}");
        assert_eq!(last_call(source, Tracking::Normal).control, Label::NONE, "{source}");
    }
}

#[test]
fn an_unrelated_read_labels_nothing() {
    for source in [
        "print(s.upper())\nsend('a')",
        "mails = inbox()\nsend(mails[0].sender, len(mails))",
        "for mail in inbox():\n    print(mail.body)\n    send(mail['sender'])",
        "for n, mail in enumerate(inbox()):\n    if 'x' in mail.body:\n        print(n)\n    send(mail.sender)",
        "send([(m.sender, m.body.lower()) for n, m in enumerate(inbox())][1][0])",
        "mails = inbox()\nfound = []\nfor m in mails:\n    if 'e' in m.body:\n        found.append(m)\nsend(mails[0].sender)",
        "x, y = [], ['a']\nif s:\n    x.append(1)\nsend(y)",
        "for c in s:\n    if c == '@':\n        break\nsend('a')",
        "if not s:\n    raise ValueError('none')\nsend('a')",
        "try:\n    int(s)\nexcept ValueError:\n    pass\nsend('a')",
        "x = s\nx = 'a'\nsend(x, {'a': 1, 'b': s}['a'])",
        "send(Row(a='a', b=s).a, [s, 'a'][1])",
        "def twice(v):\n    out = []\n    for c in v:\n        out.append(c)\n    return out\nx = twice('a')\ntwice(s)\nsend(x)",
    ] {
        let call = last_call(source, Tracking::Strict);
        assert_eq!(
            call.args.values().fold(call.control.clone(), |all, one| all.join(&one.label)),
            Label::NONE,
            "{source}"
        );
    }
}

#[test]
fn an_uncaught_error_is_labelled_only_if_it_could_reveal_data() {
    for (source, is_trusted) in [
        ("raise ValueError(s)", false),
        ("int(s)", false),
        ("{}[s]", false),
        ("fail()", false),
        ("if s:\n    missing", false),
        ("print(s)\nmissing", true),
        ("inbox()[0].bodyy", true),
        ("1 / 0", true),
    ] {
        let run = TestHost::with_secret(json!("x")).run(&format!("s = secret()\n{source}"), Tracking::Strict);
        let Some(Failure::Raised { label, .. }) = run.failure else { panic!("{source} did not raise") };
        assert_eq!(label.is_trusted(), is_trusted, "{source}");
    }
}
