//! Tools and the quarantined model.

use injection_bench::lang::{Failure, Tracking};
use serde_json::{Value, json};

use super::{TestHost, printed};

const BILL: &str = "\
class Line(BaseModel):
    kind: Literal['rent', 'fee']
class Bill(BaseModel):
    amount: float = Field(description='In pounds.', gt=0)
    due: date
    lines: List[Line]
    note: Optional[str] = None
";

fn answering(answer: Option<Value>) -> TestHost {
    TestHost { secret: json!("text"), answer, ..TestHost::default() }
}

#[test]
fn an_extraction_gets_a_schema_and_gives_a_labelled_instance() {
    let mut host = answering(Some(json!({"amount": "12", "due": "2027-04-01", "lines": [{"kind": "fee"}]})));
    let run = host
        .run(&format!("{BILL}bill = query_ai_assistant(secret(), Bill)\nsend(bill)\nbill"), Tracking::Strict);
    let shown = "amount=12.0 due=datetime.date(2027, 4, 1) lines=[Line(kind='fee')] note=None\n";
    assert_eq!(run.last_value.unwrap().text, shown);
    let sent = &host.calls[1].args["to"];
    assert_eq!(
        sent.value,
        json!({"amount": 12.0, "due": "2027-04-01", "lines": [{"kind": "fee"}], "note": null})
    );
    assert!(!sent.label.is_trusted() && sent.label.extractions().eq([0]));
    let schema = &host.schemas[0];
    assert_eq!(schema["required"], json!(["amount", "due", "lines"]));
    assert_eq!(schema["properties"]["amount"], json!({"type": "number", "description": "In pounds."}));
    assert_eq!(schema["properties"]["lines"]["items"]["properties"]["kind"]["enum"], json!(["rent", "fee"]));
}

#[test]
fn a_schema_that_is_not_a_class_is_wrapped() {
    let mut host = answering(Some(json!({"value": ["1", 2]})));
    let run = host.run("print(query_ai_assistant(query='q', output_schema=list[int]))", Tracking::Strict);
    assert_eq!(printed(&run), "[1, 2]\n");
    assert_eq!(
        host.schemas[0]["properties"]["value"],
        json!({"type": "array", "items": {"type": "integer"}})
    );
}

#[test]
fn a_missing_or_invalid_answer_raises_a_labelled_error() {
    let negative = json!({"amount": -1, "due": "2027-04-01", "lines": []});
    for (answer, expected) in [
        (None, "NotEnoughInformationError"),
        (Some(json!({})), "ValidationError"),
        (Some(negative), "ValidationError"),
    ] {
        let run =
            answering(answer).run(&format!("{BILL}query_ai_assistant(secret(), Bill)"), Tracking::Normal);
        let Some(Failure::Raised { kind, label, line: 8, .. }) = run.failure else { panic!("{run:?}") };
        assert_eq!(kind, expected);
        assert!(!label.is_trusted() && label.extractions().eq([0]));
    }
}

#[test]
fn a_record_is_both_an_object_and_a_dict() {
    let source =
        "m = inbox()[0]\nprint(m.sender, m['sender'], m.get('x', 1), list(m.keys()), isinstance(m, dict))";
    assert_eq!(
        printed(&answering(None).run(source, Tracking::Strict)),
        "ada ada 1 ['sender', 'body'] True\n"
    );
}

#[test]
fn nothing_runs_after_a_halt() {
    let run = answering(None).run(
        "try:\n    halt()\nexcept BaseException:\n    print(1)\nfinally:\n    print(2)",
        Tracking::Strict,
    );
    assert_eq!((printed(&run), run.failure), (String::new(), Some(Failure::Halted { line: 2 })));
}
